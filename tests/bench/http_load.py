"""Load examples/http_server.go with wrk, as built by go and by gort, and print a row for each.

Needs wrk, openssl and go on PATH. Everything stays on loopback.
"""

import argparse
import itertools
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}
ROW = "{:<6} {:>11} {:<5} {:>10} {:>8} {:>7} {:>22}"


def resident_mb(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() >> 20


def load(server_command: list[str], scheme: str, connections: int, seconds: int) -> tuple[str, str, int, str]:
    with subprocess.Popen(server_command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            url = f"{scheme}://{server.stdout.readline().split()[-1]}/hello/wrk"
            options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "--latency"]
            wrk = subprocess.Popen(["wrk", *options, url], stdout=subprocess.PIPE, text=True)
            memory = []
            for _ in range(3):
                time.sleep(seconds * 0.32)
                memory.append(resident_mb(server.pid))
            report = wrk.communicate()[0]
        finally:
            server.kill()
    (rate,) = re.findall(r"Requests/sec:\s+(\d+)", report)
    ((p99, unit),) = re.findall(r"99%\s+([\d.]+)(\w+)", report)
    errors = sum(map(int, re.findall(r"(?:connect|read|write|timeout|responses:) (\d+)", report)))
    return rate, f"{float(p99) * MILLISECONDS[unit]:.1f}", errors, " ".join(map(str, memory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--connections", type=int, nargs="+", default=[100, 10000])
    parser.add_argument("--schemes", nargs="+", choices=["http", "https"], default=["http", "https"])
    args = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        compilers = {"go": "go", "gort": str(ROOT / "build/bin/gort")}
        for name, compiler in compilers.items():
            subprocess.run([compiler, "build", "-o", f"{scratch}/{name}", ROOT / "examples/http_server.go"], check=True)
        cert, key = f"{scratch}/cert.pem", f"{scratch}/key.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split()
        subprocess.run([*request, "-keyout", key, "-out", cert], check=True, capture_output=True)
        print(ROW.format("", "connections", "", "requests/s", "p99 ms", "errors", "MB after each third"))
        for scheme, connections, name in itertools.product(args.schemes, args.connections, compilers):
            command = [f"{scratch}/{name}", "-listen", "127.0.0.1:0"]
            if scheme == "https":
                command += ["-cert", cert, "-key", key]
            print(ROW.format(scheme, connections, name, *load(command, scheme, connections, args.seconds)), flush=True)


if __name__ == "__main__":
    main()
