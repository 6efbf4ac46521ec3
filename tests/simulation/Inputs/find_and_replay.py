"""usage: find_and_replay.py GORT MODULE REPLAYS

For each test of the module, find a failing seed and replay it. Prints the test, the seed, and how many of the replays
failed with the same output.
"""

import os
import re
import subprocess
import sys
import tempfile

gort, module, replays = sys.argv[1:]


def call(*command, **variables):
    return subprocess.run(
        command, cwd=module, env=os.environ | variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


with tempfile.TemporaryDirectory() as scratch:
    program = os.path.join(scratch, "bugs.test")
    call(gort, "test", "-c", "-o", program).check_returncode()
    for name in call(program, "-test.list=.").stdout.split():
        search = call(gort, "test", "-sim=1000", "-leaks", f"-run=^{name}$", ".")
        replay = re.search(r"to replay it:\n\tGORTSIM=(\d+) gort (.*)", search.stdout)
        if search.returncode != 1 or not replay:
            sys.exit(f"{name} was not found:\n{search.stdout}")
        if call("sh", "-c", f'"$0" {replay[2]}', gort, GORTSIM=replay[1]).returncode != 1:
            sys.exit(f"the printed command does not replay {name}")
        flags = ["-test.paniconexit0", "-test.timeout=10m0s", f"-test.run=^{name}$"]
        runs = [call(program, *flags, GORTSIM=replay[1], GODEBUG="leaks=2") for _ in range(int(replays))]
        same = sum(run.returncode != 0 and run.stdout == runs[0].stdout for run in runs)
        print(f"{name}: seed {replay[1]}, replayed {same} of {replays}")
