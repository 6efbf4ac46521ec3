"""What all lit suites share. Parameters: build=FOLDER (default: build), and all=1 to include the slow tests."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TEST_TIME_LIMIT_S = 1800


def apply(config, lit_config):
    """Set the environment and features of a suite, and return the paths that tests spell as %NAME."""
    folder = Path(lit_config.params.get("build", ROOT / "build")).resolve()
    paths = json.loads((folder / "tests" / "paths.json").read_text())
    paths |= {"root": str(ROOT), "build": str(folder), "gort": str(folder / "bin" / "gort"), "python": sys.executable}

    environment = config.environment
    environment |= {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME", "GORTCACHE") if name in os.environ}
    environment |= {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOENV": "off", "GORTVERIFY": "1"}
    search = [paths.pop("llvm_tools"), environment["PATH"]]
    if Path(paths["gort"]).exists():
        paths["goroot"] = subprocess.check_output([paths["gort"], "env", "GOROOT"], text=True).strip()
        paths["go"] = os.path.join(paths["goroot"], "bin", "go")
        environment["GOROOT"] = paths["goroot"]
        search.insert(0, os.path.dirname(paths["go"]))
    environment["PATH"] = os.pathsep.join(search)

    if lit_config.params.get("all"):
        config.available_features.add("slow")
    if importlib.util.find_spec("psutil") and not lit_config.maxIndividualTestTime:
        lit_config.maxIndividualTestTime = TEST_TIME_LIMIT_S
    config.paths = paths
    return paths


def read_reasons(path):
    """Read lines of the form `NAME: reason` into a dictionary."""
    lines = [line for line in Path(path).read_text().splitlines() if line and not line.startswith("#")]
    return dict(line.split(": ", 1) for line in lines)
