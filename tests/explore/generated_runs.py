"""Holds accept and verify to the runs of generated programs, which use far more of the language than the oracle's.

A run's segment is never rejected, and a model whose run fails is never safe, unless by the overflow of a statistic.
"""

import argparse
import itertools
import re
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from generator.program import generate

BOUND = ["--max-states", "300"]
# Each way through the choices of one event is tried, and a loop of processes can have millions. Those say nothing.
MOST_CPU_SECONDS = 8
ALWAYS_EXCUSED = re.compile("range of time|time does not advance")
OVERFLOW = re.compile("overflow|does not fit")


def outcomes(devsc: str, seed: int, profile: str, folder: Path) -> list[str]:
    """Those that are wrong begin with WRONG."""
    def cap_search() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))

    def call(*words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([devsc, *words], cwd=folder, capture_output=True, encoding="utf-8", errors="replace",
                              preexec_fn=cap_search if words[0] == "accept" else None)

    program = generate(seed, profile)
    (folder / "model.devs").write_text(program.source, encoding="utf-8")
    (folder / "input.csv").write_text(program.segment, encoding="utf-8")

    def given(*flags: str) -> list[str]:
        return [word for pair in itertools.pairwise(program.options) if pair[0] in flags for word in pair]

    model = ["model.devs", "--model", "Top", *given("--set")]
    run = call("run", *model, *given("--seed", "--until", "--max-instant"), "--engine", "reference",
               "--input", "input.csv", "--segment", "run.csv")
    found = []
    if run.returncode == 0:
        done = call("accept", *model, "run.csv", *given("--seed"), *BOUND)
        is_right = done.returncode in (0, 5, -signal.SIGKILL) or "every row is explained" in done.stdout
        said = done.stdout + done.stderr[-300:]
        found.append(f"accept exits with {done.returncode}" if is_right else f"WRONG: {said}")
    done = call("verify", *model, "--check", "safety", *BOUND)
    is_in_report = "report" in run.stderr.split("error:")[-1]
    is_excused = ALWAYS_EXCUSED.search(run.stderr) or (OVERFLOW.search(run.stderr) and "leaving out" in done.stdout)
    is_unsafe = run.returncode == 3 and not is_excused and not is_in_report
    is_right = done.returncode in (4, 5) or (done.returncode == 0 and not is_unsafe)
    found.append(f"verify exits with {done.returncode}" + " after a failed run" * is_unsafe if is_right else
                 f"WRONG: {done.stdout}{done.stderr[-300:]}{run.stderr[-300:]}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", help="the compiler's command, or its absolute path")
    parser.add_argument("seeds", type=int, nargs=2, help="the first, and the one after the last")
    parser.add_argument("--profile", default="ta", help="one of the generator's, or a group of them")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(*args.seeds):
            for outcome in outcomes(args.devsc, seed, args.profile, Path(scratch)):
                if outcome.startswith("WRONG"):
                    print(f"seed {seed}: {outcome}", flush=True)
                tally[outcome.split(":")[0]] += 1
    for outcome, count in sorted(tally.items()):
        print(f"{count:6}  {outcome}")
    return 1 if tally["WRONG"] or not tally["accept exits with 0"] else 0


if __name__ == "__main__":
    sys.exit(main())
