"""A lit format for whole programs, whose expected results were recorded with Go 1.26.

A case is NAME.go, or a module folder NAME/ with a main.go. Its standard output must equal NAME.out, or be empty without
one. Comment lines above its package clause add to that:

    // exit: 2                 exit status; -N means killed by signal N
    // stderr: REGEX           must match somewhere in standard error; may repeat
    // env: KEY=VALUE          may repeat
    // timeout: 30             seconds for one run
    // max-rss-mb: 200         limit on peak resident memory
    // compile-error: REGEX    the build must fail with this message; may repeat

Parameters: procs=1,2,8 gives the values of GOMAXPROCS to run under, and env=KEY=VALUE adds a variable to every run.
"""

import difflib
import os
import re
import signal
import subprocess
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

import lit.formats
import lit.Test

DIRECTIVE = re.compile(r"// (exit|stderr|env|timeout|max-rss-mb|compile-error): (.*)")


class Case:
    def __init__(self, path):
        self.path = path
        self.directives = defaultdict(list)
        source = path / "main.go" if path.is_dir() else path
        for line in source.read_text("utf-8-sig", "replace").splitlines():
            if line.startswith("package "):
                break
            if match := DIRECTIVE.fullmatch(line.strip()):
                self.directives[match[1]].append(match[2])

    def number(self, key, default):
        return int(self.directives[key][0]) if self.directives[key] else default

    def unmatched(self, key, text):
        absent = [pattern for pattern in self.directives[key] if not re.search(pattern, text, re.MULTILINE)]
        return f"no match for {absent[0]!r} in:\n{text}" if absent else None

    def check(self, gort, environment, run_environments):
        """Return what was wrong, if anything."""
        folder, target = (self.path, ".") if self.path.is_dir() else (self.path.parent, self.path.name)
        with tempfile.TemporaryDirectory() as scratch:
            binary = Path(scratch, "program")
            built = subprocess.run(
                [gort, "build", "-o", binary, target], cwd=folder, env=environment, capture_output=True, check=False
            )
            messages = built.stderr.decode(errors="replace")
            if built.returncode != (1 if self.directives["compile-error"] else 0):
                return f"the build ended with status {built.returncode}:\n{messages}"
            if built.returncode != 0:
                return self.unmatched("compile-error", messages)
            for extra in run_environments:
                if fault := self.run(binary, environment | extra):
                    return f"with {extra}: {fault}"
        return None

    def run(self, binary, environment):
        environment = environment | dict(entry.split("=", 1) for entry in self.directives["env"])
        limit_s = self.number("timeout", 30)
        with tempfile.TemporaryDirectory() as cwd, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            child = subprocess.Popen(
                [binary],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            watchdog = threading.Timer(limit_s, os.killpg, (child.pid, signal.SIGKILL))
            watchdog.start()
            _, status, usage = os.wait4(child.pid, 0)
            watchdog.cancel()
            child.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            stdout, stderr = out.read(), err.read().decode(errors="replace")
        if child.returncode == -signal.SIGKILL:
            return f"killed, or no end within {limit_s} s"
        if child.returncode != self.number("exit", 0):
            return f"exit status {child.returncode}:\n{stderr}"
        golden = self.path.with_suffix(".out")
        expected = golden.read_bytes() if golden.exists() else b""
        if stdout != expected:
            sides = [text.decode(errors="replace").splitlines(keepends=True) for text in (expected, stdout)]
            return "\n" + "".join(difflib.unified_diff(*sides, "expected", "printed"))
        peak_mb = usage.ru_maxrss // 1024
        if peak_mb > self.number("max-rss-mb", peak_mb):
            return f"peak memory {peak_mb} MB"
        return self.unmatched("stderr", stderr)


class ProgramFormat(lit.formats.FileBasedTest):
    def getTestsInDirectory(self, suite, path_in_suite, lit_config, local_config):
        folder = Path(suite.getSourcePath(path_in_suite))
        if any((parent / "go.mod").exists() for parent in folder.parents[: len(path_in_suite)]):
            return
        if (folder / "go.mod").exists():
            yield lit.Test.Test(suite, path_in_suite, local_config)
        else:
            for source in sorted(folder.glob("*.go")):
                yield lit.Test.Test(suite, (*path_in_suite, source.name), local_config)

    def execute(self, test, lit_config):
        procs = lit_config.params.get("procs", "1,2,8" if "slow" in test.config.available_features else "2")
        extra = dict([lit_config.params["env"].split("=", 1)]) if "env" in lit_config.params else {}
        runs = [extra | {"GOMAXPROCS": count} for count in procs.split(",")]
        fault = Case(Path(test.getSourcePath())).check(test.config.paths["gort"], test.config.environment, runs)
        return lit.Test.Result(lit.Test.FAIL if fault else lit.Test.PASS, fault or "")
