"""A lit format for Go's language tests, which it reads in place from GOROOT/test.

cases.txt lists them as `KIND PATH`: those that go itself passes through `go build`, and that need neither cgo, the go
tool, internal packages nor options of the gc compiler.

    run         builds, exits 0, and prints what its .out file holds, or nothing
    rundir      the same for the packages in its .dir folder
    compile     builds
    errorcheck  fails with status 1, and reports exactly the lines marked ERROR

A slice of them runs unless the slow tests are on. The parameter every=N sets its spacing.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import lit.formats
import lit.Test

import settings

SLICE_SPACING = 12
BUILD_LIMIT_S = 1800
RUN_LIMIT_S = 60


def read(path):
    return path.read_text("utf-8", "surrogateescape")


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8", "surrogateescape")


def lay_out(kind, source, scratch):
    """Put the case into the scratch folder, and return what to build."""
    if kind == "rundir":
        write(scratch / "go.mod", "module test\n\ngo 1.26\n")
        for member in source.with_suffix(".dir").glob("*.go"):
            text = re.sub(r'"\./(\w+)"', r'"test/\1"', read(member))
            is_main = re.search(r"^package main\b", text, re.MULTILINE)
            write(scratch / ("" if is_main else member.stem) / member.name, text)
        return "."
    text = source.read_bytes()
    if kind != "run" and not re.search(rb"^func main\(", text, re.MULTILINE):
        text = re.sub(rb"^package main\b", b"package p", text, flags=re.MULTILINE)
    (scratch / source.name).write_bytes(text)
    return source.name


def check(gort, environment, kind, source, scratch):
    """Return what was wrong, if anything."""

    def call(command, limit_s):
        try:
            done = subprocess.run(
                command,
                cwd=scratch,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=limit_s,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return -1, f"no end within {limit_s} s"
        return done.returncode, done.stdout.decode("utf-8", "surrogateescape")

    flags = {"errorcheck": ["-gcflags=-e"], "compile": []}.get(kind, ["-o", "program"])
    status, output = call([gort, "build", *flags, lay_out(kind, source, scratch)], BUILD_LIMIT_S)
    if kind == "errorcheck":
        marked = {n for n, line in enumerate(read(source).split("\n"), 1) if re.search(r"// (GC_)?ERROR ", line)}
        reported = {int(n) for n in re.findall(r"^\S*\.go:(\d+)", output, re.MULTILINE)}
        wrong = f"status {status}, missed {sorted(marked - reported)}, extra {sorted(reported - marked)}\n{output}"
        return None if status == 1 and marked == reported else wrong
    if status != 0:
        return f"the build ended with status {status}:\n{output}"
    if kind == "compile":
        return None
    status, output = call([scratch / "program"], RUN_LIMIT_S)
    golden = source.with_suffix(".out")
    return None if (status, output) == (0, read(golden) if golden.exists() else "") else f"status {status}:\n{output}"


class GoSuiteFormat(lit.formats.TestFormat):
    def getTestsInDirectory(self, suite, path_in_suite, lit_config, local_config):
        folder = Path(suite.getSourcePath(path_in_suite))
        expected_failures = settings.read_reasons(folder / "expected-failures.txt")
        spacing = int(lit_config.params.get("every", 1 if "slow" in local_config.available_features else SLICE_SPACING))
        for line in (folder / "cases.txt").read_text().splitlines()[::spacing]:
            kind, path = line.split()
            test = lit.Test.Test(suite, (*path_in_suite, kind, path), local_config)
            test.xfails = ["*"] if path in expected_failures else []
            yield test

    def execute(self, test, lit_config):
        kind, path = test.path_in_suite[-2:]
        paths = test.config.paths
        with tempfile.TemporaryDirectory() as scratch:
            fault = check(
                paths["gort"], test.config.environment, kind, Path(paths["goroot"], "test", path), Path(scratch)
            )
        return lit.Test.Result(
            lit.Test.FAIL if fault else lit.Test.PASS, (fault or "").encode(errors="replace").decode()
        )
