"""Check the format and style of the project's C, C++, Go and Python. It needs a finished build."""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
RUFF_OPTIONS = ["--config=.ci/pyproject.toml", "--no-cache"]
# Go that is wrong or oddly written on purpose.
ODD_FIXTURES = re.compile(r"tests/(diagnostics|syntax|programs/source-files)/|.*/Inputs/|tests/fuzz/.*\.go$")


def passes(*command: str | Path) -> bool:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


def check_go_format(files: list[str], fix: bool) -> bool:
    listed = subprocess.run(["gofmt", "-w" if fix else "-l", *files], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    for name in listed.stdout.decode().splitlines():
        print(f"{name}: not formatted as gofmt would")
    return listed.returncode == 0 and not listed.stdout


def tidy(source: str, entry: dict[str, str] | None) -> bool:
    """Run clang-tidy, unless it has passed since the file, with all that it includes, was last compiled."""
    if entry is None:
        # Examples and test programs, which are built against the public headers when the tests run.
        flags = ["-std=c11"] if source.endswith(".c") else ["-std=c++20", "-isystem/usr/lib/llvm-22/include"]
        return passes("clang-tidy-22", "--quiet", source, "--", "-Iabi", "-Iruntime", "-Ifrontend-glue", *flags)
    output = re.search(r" -o (\S+)", entry["command"])
    assert output
    compiled = Path(entry["directory"], output[1])
    stamp = compiled.with_suffix(".tidy")
    inputs = (compiled, ROOT / source, ROOT / ".clang-tidy")
    if stamp.exists() and all(path.exists() and path.stat().st_mtime < stamp.stat().st_mtime for path in inputs):
        return True
    if not passes("clang-tidy-22", "--quiet", "-p", BUILD, source):
        return False
    stamp.touch()
    return True


def check_cpp_style(files: list[str]) -> bool:
    entries = {entry["file"]: entry for entry in json.loads((BUILD / "compile_commands.json").read_text())}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda source: tidy(source, entries.get(str(ROOT / source))), files)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all that git does not ignore)")
    parser.add_argument("--fix", action="store_true", help="reformat files, and apply ruff's fixes")
    args = parser.parse_args()
    listing = [
        "git",
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        *(p.resolve() for p in args.paths),
    ]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")

    def ending(*suffixes: str) -> list[str]:
        return sorted({name for name in names if name.endswith(suffixes) and (ROOT / name).exists()})

    results = {}
    if files := ending(".c", ".cpp", ".h"):
        results["clang-format"] = passes("clang-format-22", *(["-i"] if args.fix else ["-n", "-Werror"]), *files)
    if files := [name for name in ending(".go") if not ODD_FIXTURES.match(name)]:
        results["gofmt"] = check_go_format(files, args.fix)
    if files := ending(".py", ".local.cfg"):
        results["ruff format"] = passes("ruff", "format", *RUFF_OPTIONS, *([] if args.fix else ["--diff"]), *files)
        results["ruff"] = passes("ruff", "check", *RUFF_OPTIONS, *(["--fix"] if args.fix else []), *files)
    if files := [name for name in ending(".py") if not name.startswith("tests/") or name.startswith("tests/bench/")]:
        results["mypy"] = passes("mypy", "--config-file=.ci/pyproject.toml", *files)
    if files := ending(".c", ".cpp"):
        results["clang-tidy"] = check_cpp_style(files)
    print("lint: " + ", ".join(f"{tool} {'passed' if ok else 'FAILED'}" for tool, ok in results.items()))
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
