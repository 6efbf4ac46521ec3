"""Run random programs with gort and with go, and fail if their outputs differ. A failing program is kept."""

import argparse
import subprocess
import sys
from pathlib import Path

from generate import Program

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--gort", required=True)
parser.add_argument("--go", required=True)
parser.add_argument("--folder", type=Path, required=True, help="where the programs are written")
parser.add_argument("--first", type=int, default=1, help="the first seed")
parser.add_argument("--count", type=int, default=1)
args = parser.parse_args()


def run(compiler: str, source: Path) -> tuple[int, str]:
    done = subprocess.run(
        [compiler, "run", source.name], cwd=source.parent, capture_output=True, timeout=300, check=False
    )
    return done.returncode, done.stderr.decode(errors="replace")


failures = 0
args.folder.mkdir(parents=True, exist_ok=True)
for seed in range(args.first, args.first + args.count):
    source = args.folder / f"seed{seed}.go"
    source.write_text(Program(seed).text(function_count=6), encoding="utf-8")
    expected, actual = run(args.go, source), run(args.gort, source)
    if expected[0] == 0 and actual == expected:
        source.unlink()
        continue
    failures += 1
    print(f"seed {seed}, kept as {source}\ngo: {expected[1][:600]}\ngort: {actual[1][:600]}", flush=True)
print(f"{args.count - failures} of {args.count} programs agree")
sys.exit(1 if failures else 0)
