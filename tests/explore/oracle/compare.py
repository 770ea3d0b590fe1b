"""Compares devsc verify and devsc accept with a brute-force search, on seeded random networks."""

import argparse
import itertools
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import brute_force
from brute_force import Row
from network import Generator, source
from replay import replays
from semantics import Semantics

CHECKS = ["safety", "zeno", "deadlock", "liveness", "settles"]
UNKNOWABLE = re.compile("`elapsed`|`remaining`|any bag of root inputs")
SEGMENTS = 6
FINE = 1000  # ticks in a second, for what whole seconds cannot decide


class Disagreement(Exception):
    pass


class Trial:
    def __init__(self, devsc: str, seed: int, folder: Path, tally: Counter[str]):
        self.devsc, self.seed, self.folder, self.tally = devsc, seed, folder, tally
        self.network = Generator(seed).network()
        self.dice = random.Random(seed)
        (folder / "coarse.devs").write_text(source(self.network, seed, "1s"))
        (folder / "fine.devs").write_text(source(self.network, seed, "1ms"))

    def run(self, *words: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([self.devsc, *words], cwd=self.folder, capture_output=True, text=True)
        self.require(done.returncode in (0, 4, 5), "an unexpected exit status", done)
        return done

    @staticmethod
    def require(holds: bool, fault: str, done: subprocess.CompletedProcess[str]) -> None:
        if not holds:
            raise Disagreement(f"{fault}\n$ {' '.join(done.args)}\n{done.stdout or done.stderr[-2000:]}")

    def verify(self, file: str, second: int, checks: list[str]
               ) -> tuple[dict[str, str], subprocess.CompletedProcess[str]]:
        """Replays each failure, and the witness of the first."""
        model = Semantics(self.network, second, self.network.all_ties)
        done = self.run("verify", file, "--check", ",".join(checks), "--witness", "witness.csv",
                        *["--all-ties"] * self.network.all_ties)
        head, *sections = done.stdout.split("\n\n")
        verdicts = dict(re.findall(r"^(\w+): (holds|fails|cannot decide|not made)", head, re.M))
        failed = [check for check in checks if verdicts.get(check) == "fails"]
        self.require(list(verdicts) == checks and (done.returncode == 4) == bool(failed), "a malformed verdict", done)
        for check in failed:
            text = next(section for section in sections if section.startswith(check + ":"))
            self.require(replays(model, check, text), f"the path for {check} does not replay", done)
            self.tally["paths replayed"] += 1
        if failed and failed[0] != "safety" and second == 1:
            cells = [line.split(",") for line in (self.folder / "witness.csv").read_text().splitlines()[1:]]
            rows = [Row(int(time), port, value == "true") for time, port, value in cells]
            self.require(bool(brute_force.final_states(model, rows, rows[-1].time)), "the witness is no path", done)
        return verdicts, done

    def compare_verify(self) -> None:
        failing = brute_force.failing_checks(Semantics(self.network, 1, self.network.all_ties))
        verdicts, done = self.verify("coarse.devs", 1, CHECKS)
        for check, verdict in verdicts.items():
            if verdict != "cannot decide":
                self.require((verdict == "fails") == (check in failing), f"brute force disagrees on {check}", done)
            elif UNKNOWABLE.search(done.stdout):
                verdict += " (a reading or a bag)"
            else:
                verdict += " (part of a tick)"
                self.require(check not in failing, f"{check} fails in whole ticks", done)
                finer, _ = self.verify("fine.devs", FINE, [check])
                self.require(finer[check] == "fails", f"{check} is decidable", done)
            self.tally[f"{check}: {verdict}"] += 1

    def walk(self, model: Semantics) -> tuple[list[Row], int | None]:
        """The events of a random path, and the time from which they repeat if the path has come round."""
        state = self.dice.choice(model.starts())
        rows: list[Row] = []
        time, end, repeats = 0, self.dice.randint(1, 12), self.dice.random() < 0.4
        left_at: dict[object, int] = {}
        for _ in range(60):
            if not state or (time == end and not repeats):
                break
            steps = model.internal_steps(state)
            if self.dice.random() < 0.2:
                steps = model.input_steps(state, (self.dice.random() < 0.5,)) or steps
            later = model.wait(state, 1)
            if later and (not steps or self.dice.random() < 0.5):
                if repeats and state in left_at:
                    return [*rows, Row(time, "")], left_at[state]
                left_at[state] = time
                state, time = later, time + 1
            else:
                step = self.dice.choice(steps)
                rows += [Row(time, "i", value) for value in step.inputs]
                rows += [Row(time, "o", value) for value in step.outputs]
                state = step.target
        return [*rows, Row(time, "")], None

    def mutated(self, rows: list[Row]) -> list[Row]:
        *events, end = rows
        if not events or self.dice.random() < 0.2:
            return [*events, Row(end.time + 1, "")]
        at = self.dice.randrange(len(events))
        row = events.pop(at)
        moved = row._replace(time=min(end.time, max(0, row.time + self.dice.choice([-1, 1]))))
        events[self.dice.randint(0, at):0] = self.dice.choice([[], [row], [moved], [row._replace(value=not row.value)]])
        return [*sorted(events, key=lambda event: event.time), end]

    def compare_accept(self) -> None:
        model = Semantics(self.network)
        for _ in range(SEGMENTS):
            rows, repeat_from = self.walk(model)
            rows = self.mutated(rows) if self.dice.random() < 0.5 else rows
            lines = [f"{time},{port},{str(value).lower() * bool(port)}\n" for time, port, value in rows]
            (self.folder / "segment.csv").write_text("time,port,value\n" + "".join(lines))
            repeat = [] if repeat_from is None else ["--repeat-from", str(repeat_from)]
            done = self.run("accept", "coarse.devs", "segment.csv", *repeat)
            accepted = brute_force.accepts(model, rows, repeat_from)
            verdict = {0: "accepted", 4: "rejected", 5: "cannot decide"}[done.returncode]
            if done.returncode != 5:
                self.require(accepted == (done.returncode == 0), "brute force disagrees on\n" + "".join(lines), done)
            elif UNKNOWABLE.search(done.stdout):
                verdict += " (a reading)"
            else:
                verdict += " (part of a tick)"
                self.require(not accepted and "between two ticks" in done.stdout, "it is decidable", done)
            self.tally[f"{'repeating' if repeat else 'finite'} segment: {verdict}"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", help="the compiler's command, or its absolute path")
    parser.add_argument("--networks", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last network's files")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    agreements = disagreements = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in itertools.count(args.first_seed):
            if agreements + disagreements == args.networks:
                break
            trial = Trial(args.devsc, seed, args.keep or Path(scratch), tally)
            try:
                trial.compare_verify()
                trial.compare_accept()
                agreements += 1
            except brute_force.TooLarge:
                tally["networks skipped as too large for brute force"] += 1
            except Disagreement as disagreement:
                print(f"seed {seed}: {disagreement}")
                disagreements += 1
    for outcome, count in sorted(tally.items()):
        print(f"{count:6}  {outcome}")
    print(f"{agreements} networks agree, {disagreements} disagree")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
