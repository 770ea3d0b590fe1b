"""Triggers every fault of Inputs/faults.devs on one engine, and fails if the runtime has a fault that is not there."""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODEL = HERE / "Inputs" / "faults.devs"
TABLE = HERE.parents[1] / "runtime" / "kernel" / "faults.h"
MEMORY_CAP = 4 << 30
# Those that need a library or a network of their own: the test of each, and what it looks for.
ELSEWHERE = {
    "CannotParse": ("library/parse.test", "has no reader of cells"),
    "Misaddressed": ("language/addressed-errors.devs", "cannot deliver a message"),
    "SelfAddressed": ("language/addressed-errors.devs", "cannot address itself"),
    "IndexInUse": ("language/dynamic-errors.devs", "that index is in use"),
    "NoSuchElement": ("language/dynamic-errors.devs", "has no element"),
}


def check_all(command: list[str], capped: bool) -> list[str]:
    def cap_memory() -> None:
        if capped:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    def run(which: int) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*command, "--set", f"which={which}", "--max-instant", "50"], capture_output=True,
                              text=True, preexec_fn=cap_memory)

    untested = set(re.findall(r"^\s*X\((\w+),", TABLE.read_text(), re.MULTILINE))
    for name, (test, message) in ELSEWHERE.items():
        if message in (HERE.parent / test).read_text():
            untested.discard(name)
    problems = [] if untested and run(0).returncode == 0 else ["the table is empty, or the model fails unasked"]
    for number, line in enumerate(MODEL.read_text().splitlines(), 1):
        if not (wanted := re.search(r"// fault: (\w+): (.*)", line)):
            continue
        untested.discard(wanted[1])
        if wanted[1] == "OutOfMemory" and not capped:
            continue
        done = run(number)
        # Memory runs out inside the runtime, which knows the transition but not the expression.
        at = r"\d+" if wanted[1] == "OutOfMemory" else number
        message = rf"faults\.devs:{at}:\d+: error: .*{re.escape(wanted[2])}.* \(in \w+\[1\] at 2s\)\n *{at} \|"
        if done.returncode != 3 or not re.search(message, done.stderr):
            problems.append(f"{MODEL}:{number}: exit status {done.returncode}: {done.stderr}")
    return problems + [f"no test triggers {name}" for name in sorted(untested)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["native", "built", "reference"])
    parser.add_argument("--no-cap", action="store_true", help="for sanitizers, which cannot run under a cap on memory")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        command = ["devsc", "run", str(MODEL), "--engine", options.engine, "-O2"]
        if options.engine == "built":
            command = [f"{scratch}/faults"]
            subprocess.run(["devsc", "build", str(MODEL), "-o", *command], check=True)
        problems = check_all(command, not options.no_cap)
    print(*problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
