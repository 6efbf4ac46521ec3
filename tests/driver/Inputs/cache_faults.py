"""Build one program into a cache of its own, under one fault after another."""

import os
import re
import resource
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

gort, folder = sys.argv[1], Path(sys.argv[2])
cache = folder / "cache"
(folder / "leaf").mkdir(parents=True)
(folder / "go.mod").write_text("module m\n")
(folder / "leaf/leaf.go").write_text("package leaf\nvar Values = []int{6, 7}\n")
(folder / "main.go").write_text(
    'package main\nimport "m/leaf"\nfunc main() { println(leaf.Values[0] * leaf.Values[1]) }\n'
)
os.chdir(folder)
os.environ["GORTCACHE"] = str(cache)


def start(output, **options):
    return subprocess.Popen([gort, "build", "-x", "-o", output], stderr=subprocess.PIPE, text=True, **options)


def finish(build, output):
    steps = build.communicate()[1]
    assert build.returncode == 0, steps
    assert subprocess.run([folder / output], capture_output=True, check=True).stderr == b"42\n"
    return steps


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


def entries():
    return set(cache.glob("??/*"))


build = start("program", preexec_fn=limit_file_size)
last_line = build.communicate()[1].splitlines()[-1]
print(f"full disk: status {build.returncode}: {last_line}")
assert not Path("program").exists()

# Each of these dies while it holds the lock of the package that it has just begun.
for step in ("lower", "optimize", "emit"):
    build = start("program")
    next(line for line in build.stderr if f"ms  {step} " in line)
    build.kill()
    assert build.wait() == -signal.SIGKILL
print("killed: some builds ended early")

builds = {name: start(name) for name in ("one", "two", "three")}
steps = "".join(finish(build, name) for name, build in builds.items())
print(f"at once: each package was optimized {max(Counter(re.findall(r'optimize (.*)', steps)).values())} time")

# Only the entries of the program's own packages are damaged, since the library takes long to compile again.
library = entries()
Path("leaf/leaf.go").write_text("package leaf\nvar Values = []int{21, 2}\n")
finish(start("program"), "program")
own = sorted(entries() - library)
assert {path.suffix for path in own} == {".o", ".exports", ".hash", ".summary"}

damages = {
    "truncated": lambda data, other: data[: len(data) // 2],
    "emptied": lambda data, other: b"",
    "flipped": lambda data, other: bytes(byte ^ (byte == 21) for byte in data),
    "swapped": lambda data, other: other,
    "removed": lambda data, other: None,
}
for name, damage in damages.items():
    for path in own:
        other = next(entry for entry in library if entry.suffix == path.suffix)
        damaged = damage(path.read_bytes(), other.read_bytes())
        path.unlink()
        if damaged is not None:
            path.write_bytes(damaged)
        finish(start("program"), "program")
        if not path.exists():
            path.write_bytes(b"")
    print(f"{name}: right")

notes = own[0].parent / "notes.txt"
notes.write_text("not an entry")
subprocess.run([gort, "clean", "-cache"], check=True)
print(f"cleaned: {len(entries() - {notes})} entries, other file {'kept' if notes.exists() else 'lost'}")
