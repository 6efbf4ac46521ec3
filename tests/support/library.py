"""A lit format that runs the tests of Go's library packages with `gort test -short`. They are all slow.

Each runs in a network namespace that has only loopback. The tests in expected-failures.txt are skipped, since some of
them end the whole test process.
"""

import os
import subprocess
from pathlib import Path

import lit.formats
import lit.Test

import settings

LOOPBACK_ONLY = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
LOOPBACK_ONLY += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


class LibraryFormat(lit.formats.TestFormat):
    def getTestsInDirectory(self, suite, path_in_suite, lit_config, local_config):
        if "slow" in local_config.available_features:
            for package in Path(suite.getSourcePath(path_in_suite), "packages.txt").read_text().split():
                yield lit.Test.Test(suite, (*path_in_suite, package), local_config)

    def execute(self, test, lit_config):
        *folder, package = test.path_in_suite
        listed = settings.read_reasons(Path(test.suite.getSourcePath(folder), "expected-failures.txt"))
        skipped = [name for owner, name in map(str.split, listed) if owner == package]
        done = subprocess.run(
            [*LOOPBACK_ONLY, test.config.paths["gort"], "test", "-short", f"-skip=^({'|'.join(skipped)})$", package],
            env=test.config.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        code = lit.Test.PASS if done.returncode == 0 else lit.Test.FAIL
        return lit.Test.Result(code, done.stdout.decode(errors="replace"))
