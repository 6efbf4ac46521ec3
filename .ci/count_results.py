"""Print one line that counts the results in lit's JSON report."""

import json
import sys
from collections import Counter
from pathlib import Path

codes = Counter(test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"])
passed = codes.pop("PASS", 0)
skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED", "XFAIL"))
codes.pop("EXCLUDED", 0)
print(f"{passed} passed, {codes.total()} failed, {skipped} skipped")
