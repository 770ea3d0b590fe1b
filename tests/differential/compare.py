"""Generates programs, runs each on the reference interpreter and as native code, and compares what they give."""

import argparse
import json
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from generator.profiles import GROUPS, NAMES
from generator.program import Program, generate
from outcome import Outcome, count_settled_outputs, difference

ROOT = "Top"
MODEL = ["model.devs", "--model", ROOT]
TIMED_OUT = 124


@dataclass
class Verdict:
    seed: int
    profile: str
    schedule: str = "unknown"
    ending: str = "finished"
    transitions: int | None = None
    fault: str | None = None


class Trial:
    """One program in a folder of its own, which also gets a script of the commands that were run."""

    def __init__(self, devsc: str, program: Program, folder: Path) -> None:
        self.devsc, self.program, self.folder = devsc, program, folder
        (folder / "model.devs").write_text(program.source, encoding="utf-8")
        (folder / "input.csv").write_text(program.segment, encoding="utf-8")

    def execute(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        with (self.folder / "commands.sh").open("a") as script:
            print(shlex.join(command), file=script)
        try:
            return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", errors="replace",
                                  stdin=subprocess.DEVNULL, timeout=600)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, TIMED_OUT, "", "it did not end")

    def run(self, name: str, command: list[str], traced: bool = False) -> Outcome:
        report, trace = self.folder / f"{name}.json", self.folder / f"{name}.trace.csv"
        done = self.execute([*command, *self.program.options, "--quiet", "--input", "input.csv",
                             "--report", report.name, *["--trace", trace.name] * traced])
        (self.folder / f"{name}.out").write_text(done.stdout, encoding="utf-8")
        (self.folder / f"{name}.err").write_text(done.stderr, encoding="utf-8")
        return Outcome(done.returncode, done.stdout, done.stderr, _text(report), _text(trace) if traced else None)

    def simulate(self, name: str, *options: str, traced: bool = False) -> Outcome:
        return self.run(name, [self.devsc, "run", *MODEL, *options], traced)

    def build_and_run(self) -> Outcome:
        built = self.execute([self.devsc, "build", *MODEL, "-o", "program"])
        if built.returncode:
            return Outcome(built.returncode, "", built.stderr, "", None)
        return self.run("built", ["./program"])

    def save_and_resume(self, seed: int, end: Decimal) -> Outcome:
        """Both parts as one run. The second has neither the model's file nor the options that it was compiled with."""
        dice = random.Random(seed)
        engines = dice.sample([["--engine", "reference"], ["-O0"], ["-O0", "--trace", "part.csv"], ["-O1"]], 2)
        pairs = self.program.options[:-1] if "--report-all" in self.program.options else self.program.options
        given = dict(zip(pairs[::2], pairs[1::2]))
        times = [Decimal(row.split(",")[0]) for row in self.program.segment.splitlines()[1:] if row[:1].isdigit()]
        moment = dice.choice([dice.randint(0, min(int(end), 12)), *[time for time in times if time <= end][:2]])
        options = list(self.program.options)
        if "--until" not in given:
            options += ["--until", ""]
        options[options.index("--until") + 1] = str(moment)
        first = self.execute([self.devsc, "run", *MODEL, *engines[0], *options, "--quiet", "--input", "input.csv",
                              "--save", "saved.ckpt"])
        kept = [word for name in ("--until", "--max-instant") if name in given for word in (name, given[name])]
        second = self.execute([self.devsc, "run", "--resume", "saved.ckpt", *engines[1], *kept, "--quiet", "--input",
                               "input.csv", "--report", "resumed.json", *self.program.options[len(pairs):]])
        return Outcome(second.returncode, first.stdout + second.stdout.partition("\n")[2], first.stderr + second.stderr,
                       _text(self.folder / "resumed.json"), None)

    def schedule(self) -> str:
        found = re.search(r"schedule: (\w+)", self.execute([self.devsc, "dump", *MODEL, "closure"]).stdout)
        return found[1] if found else "unknown"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


def judge(trial: Trial, verdict: Verdict, options: argparse.Namespace) -> str | None:
    def due(every: int) -> bool:
        """An odd interval meets each of 4 or 20 profiles in turn."""
        return every > 0 and verdict.seed % every == 0

    traced = due(options.trace_every)
    wanted = trial.simulate("reference", "--engine", "reference", traced=traced)
    if wanted.failure:
        verdict.ending = "failed at time 0" if wanted.failure["time"] == "0" else "failed later"
        trace = wanted.trace or trial.simulate("steps", "--engine", "reference", traced=True).trace
        wanted = replace(wanted, settled_outputs=count_settled_outputs(trace or "", ROOT))
    elif wanted.status == 0:
        verdict.transitions = json.loads(wanted.report)["transitions"]
    else:
        errors = [line for line in wanted.stderr.splitlines() if "error" in line]
        return f"reference: exit status {wanted.status}: {errors[:2] or wanted.stderr[-300:]}"
    if options.reference_only:
        return None
    verdict.schedule = trial.schedule()
    runs = {"O0": trial.simulate("O0", "-O0")}
    if due(options.optimise_every):
        runs["O3"] = trial.simulate("O3", "-O3")
    if traced:  # Tracing changes the code that is generated, so the traced run is one more.
        runs["traced"] = trial.simulate("traced", "-O1", traced=True)
    if due(options.change_every):
        runs["changed"] = trial.run("changed", ["env", "DEVSC_CHANGE_CODE=1", trial.devsc, "run", *MODEL])
    if due(options.build_every):
        runs["built"] = trial.build_and_run()
    if due(options.resume_every) and not wanted.failure:
        end = json.loads(wanted.report, parse_float=Decimal)["end_time"]
        runs["resumed"] = trial.save_and_resume(verdict.seed, end)
    return next((f"{name}: {why}" for name, got in runs.items() if (why := difference(wanted, got))), None)


def try_seed(seed: int, options: argparse.Namespace) -> Verdict:
    program = generate(seed, options.profile)
    verdict = Verdict(seed, program.profile.name)
    with tempfile.TemporaryDirectory() as scratch:
        verdict.fault = judge(Trial(options.devsc, program, Path(scratch)), verdict, options)
        if verdict.fault or options.keep_all:
            kept = shutil.copytree(scratch, options.keep / str(seed), dirs_exist_ok=True)
            print(f"seed {seed} ({verdict.profile}, kept in {kept}): {verdict.fault or 'agrees'}", flush=True)
    return verdict


def summarise(verdicts: list[Verdict]) -> None:
    for title, values in (("profiles", [each.profile for each in verdicts]),
                          ("schedules", [each.schedule for each in verdicts]),
                          ("runs", [each.ending for each in verdicts])):
        print(f"{title}: {', '.join(f'{name} {count}' for name, count in sorted(Counter(values).items()))}")
    if lengths := [each.transitions for each in verdicts if each.transitions is not None]:
        print(f"transitions of a finished run: median {statistics.median_low(lengths)}, most {max(lengths)}")
    faults = sum(each.fault is not None for each in verdicts)
    print(f"{len(verdicts) - faults} passed, {faults} failed")


def find_program(name: str) -> str:
    return str(Path(shutil.which(name) or name).resolve())


def seed_range(text: str) -> range:
    first, _, end = text.partition("..")
    return range(int(first), int(end or int(first) + 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", type=find_program)
    parser.add_argument("seeds", type=seed_range, help="N, or FIRST..END without END")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--profile", choices=[*NAMES, *GROUPS], help="one, or a group; default: each in turn")
    parser.add_argument("--keep", type=Path, default=Path("build/differential"), help="where failing programs go")
    parser.add_argument("--keep-all", action="store_true", help="keep those that pass as well")
    parser.add_argument("--optimise-every", type=int, default=1, metavar="N", help="-O3, the slowest, for each Nth")
    parser.add_argument("--build-every", type=int, default=11, metavar="N", help="also build each Nth; 0 for none")
    parser.add_argument("--trace-every", type=int, default=3, metavar="N", help="also trace each Nth; 0 for none")
    parser.add_argument("--change-every", type=int, default=13, metavar="N",
                        help="also run each Nth on a draft that soon changes to optimised code; 0 for none")
    parser.add_argument("--resume-every", type=int, default=3, metavar="N",
                        help="also save each Nth on the way, and resume it on another engine; 0 for none")
    parser.add_argument("--reference-only", action="store_true", help="only see that the programs compile and run")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(lambda seed: try_seed(seed, options), options.seeds))
    summarise(verdicts)
    return 1 if not verdicts or any(each.fault for each in verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
