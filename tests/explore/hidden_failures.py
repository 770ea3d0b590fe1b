"""Hunts for a model that verify proves safe although a run of it fails in code that the search leaves out.

Each model behaves in a few states, and computes with clocks, draws, root inputs and statistics where only a print, a
message or a statistic gets the result. Each operation's line says whether its overflow is excused.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

EXCUSED = "// may overflow"
OVERFLOW = re.compile("overflow|range of time|[0-9] does not fit")

LITERALS = {
    "int": ["0", "1", "2", "-1", "-3", "7", "63", "1000", "3000000000", "4000000000000000000"],
    "real": ["0.0", "0.5", "-1.5", "2.0", "1e9", "1e18", "-1e19", "1e200"],
    "time": ["0s", "1s", "-2s", "1h", "50000d"],
}
DRAWS = {
    "int": ["uniform_int(-5, 5)", "uniform_int(0, 4000000000)", "poisson(3.0)", "choose(0, 3)", "discrete([1.0, 2.0])"],
    "real": ["random()", "exponential(1e308)", "exponential(2.0)", "normal(0.0, 1e18)", "lognormal(1.0, 1e200)",
             "lognormal(5.0, 2.0)", "weibull(0.01, 1.0)", "gamma(2.0, 1e18)", "triangular(0.0, 1e200, 2e200)"],
    "time": ["exponential(100000d)", "exponential(1min)", "normal(0s, 80000d)", "normal(1s, 1s)", "uniform(1s, 2s)",
             "weibull(0.05, 1s)", "gamma(3.0, 40000d)"],
}
INPUTS = {
    "int": ["0", "-1", "5", "4000000000", "9223372036854775807", "-9223372036854775808"],
    "real": ["0", "-2.5", "1e19", "1e308", "-1e308", "inf", "nan"],
    "time": ["0", "3", "-3", "9223372036", "-9223372036", "inf"],
}
# By result. {i}, {r} and {t} stand for operands.
OPERATIONS = {
    "int": ["{i} + {i}", "{i} - {i}", "{i} * {i}", "{i} * {i}", "-{i}", "abs({i})", "{i} % 1000", "{i} % -7",
            "div({i}, -1)", "div({i}, 10)", "min({i}, {i})", "max({i}, {i})", "{i} & {i}", "{i} ^ {i}", "{i} | {i}",
            "{i} << 40", "{i} >> 33", "~{i}", "int({r})", "round({r})", "ticks({t})", "ticks({t})", "sum([{i}, {i}])",
            "twice({i})", "[{i}, {i}][turn % 2]", "repeated({i}, turn)"],
    "real": ["{r} + {r}", "{r} - {r}", "{r} * {r}", "{r} * {r}", "{r} / 0.5", "{r} % 3.0", "real({i})", "seconds({t})",
             "min({r}, {r})", "max([{r}, {r}])", "abs({r})", "sin({r})", "tan({r})", "atan({r})", "sum([{r}, {r}])"],
    "time": ["{t} + {t}", "{t} - {t}", "{t} - {t}", "-{t}", "abs({t})", "{t} * {i}", "{t} * {r}", "{t} / 3", "{t} / -1",
             "{t} % 1s", "min({t}, {t})", "max({t}, {t})", "sum([{t}, {t}])"],
}

MODEL = """\
struct Job {{ born: time; size: int; }}
fn twice(n: int) -> int {{
  return n * 2;{in_calls}
}}
fn repeated(n: int, times: int) -> int {{
  return times == 0 ? 0 : n + repeated(n, times - 1);{in_calls}
}}
atomic Door {{
  out job: Job;
  ta = {gap};
  output {{ emit job(Job(now, {size})); }}
}}
atomic Desk {{
  in job: Job;
  in given: {input};
  out shown: {result};
  state turn = 0;
  state count = 0;
  state busy: time;
  state last: Job;
  state held: {input};
  state statistic: {result};
  ta = {lifetime};
  output {{{output}
  }}
  internal {{
    turn = (turn + 1) % 3;
    count += 1;
    busy += elapsed;{internal}
  }}
  external job(j) {{
    last = j;{job}
    {after_job};
  }}
  external given(v) {{{given}
    held = v;
    keep;
  }}
}}
fn translate(v: {input}) -> {input} {{{coupling}
}}
coupled Top {{
  in given: {input};
  out shown: {result};
  component door = Door();
  component desk = Desk();
  door.job -> desk.job;
  given(v) -> desk.given(translate(v));
  desk.shown -> shown;
}}
"""


@dataclass
class Operand:
    text: str
    type: str
    is_moment: bool = False  # `now` plus something


class Computation:
    """Statements that end in a value of a given type."""

    def __init__(self, dice: random.Random, sources: list[Operand], may_draw: bool, is_statistic: bool) -> None:
        self.dice, self.sources, self.may_draw, self.is_statistic = dice, sources, may_draw, is_statistic
        self.lines: list[str] = []
        self.names = 0

    def say(self, line: str, is_excused: bool = False) -> None:
        self.lines.append(f"{line}  {EXCUSED}" if is_excused or self.is_statistic else line)

    def leaf(self, kind: str) -> Operand:
        sources = [source for source in self.sources if source.type == kind]
        roll = self.dice.random()
        if sources and roll < 0.55:
            return self.dice.choice(sources)
        if self.may_draw and roll < 0.75:
            return self.name(self.dice.choice(DRAWS[kind]), kind)
        return Operand(f"({self.dice.choice(LITERALS[kind])})", kind)

    def name(self, text: str, kind: str, is_moment: bool = False, is_excused: bool = False) -> Operand:
        self.names += 1
        self.say(f"var x{self.names} = {text};", is_excused)
        return Operand(f"x{self.names}", kind, is_moment)

    def value(self, kind: str, depth: int) -> Operand:
        if depth == 0:
            return self.leaf(kind)
        if self.dice.random() < 0.25:
            return self.controlled(kind, depth)
        operands: list[Operand] = []

        def operand(letter: re.Match[str]) -> str:
            wanted = {"i": "int", "r": "real", "t": "time"}[letter[1]]
            operands.append(self.value(wanted, self.dice.randrange(depth)))
            return operands[-1].text

        form = self.dice.choice([form for form in OPERATIONS[kind] if self.may_draw or "turn" not in form])
        text = re.sub(r"\{(.)\}", operand, form)
        adds = kind == "time" and re.search(r" [-+] |sum", form) is not None
        is_moment = kind == "time" and any(one.is_moment for one in operands) and not re.search("^-|[*/%]", form)
        return self.name(text, kind, is_moment, adds and is_moment)

    def controlled(self, kind: str, depth: int) -> Operand:
        first = self.value(kind, depth - 1)
        result = self.name(first.text, kind, first.is_moment)
        tested = self.dice.choice([result, self.leaf(self.dice.choice(list(LITERALS)))])
        relation = self.dice.choice(["<", "<=", "==", "!=", ">", ">="])
        test = f"{tested.text} {relation} {self.leaf(tested.type).text}"
        head = self.dice.choice([f"if {test}", f"if !({test})", "for _ in 0..3", "for _ in 0..70"])
        self.lines.append(head + " {")
        result.is_moment = result.is_moment or kind == "time"
        outside, self.sources = self.sources, self.sources + [result] * 3
        self.lines.append(f"{result.text} = {self.value(kind, self.dice.randint(0, 1)).text};")
        self.lines.append("}")
        self.sources = outside
        return result


def generate(dice: random.Random) -> tuple[str, str]:
    """A model, and the type of its root input."""
    given, result = dice.choice(list(LITERALS)), dice.choice(list(LITERALS))
    site = dice.choice(["output", "output", "internal", "job", "given", "coupling"])
    is_statistic = site in ("internal", "job", "given") and dice.random() < 0.3
    sources = [Operand("v", given)] * 3 if site in ("given", "coupling") else []
    if site != "coupling":
        sources += [Operand("now", "time", True), Operand("elapsed", "time"), Operand("last.born", "time", True),
                    Operand("busy", "time"), Operand("last.size", "int"), Operand("count", "int"),
                    Operand("turn", "int"), Operand("held", given)]
    code = Computation(dice, sources, site != "coupling", is_statistic)
    value = code.value(given if site == "coupling" else result, dice.randint(1, 3)).text
    if site == "coupling":
        code.say(f"return {value};")
    elif site == "output":
        code.say(f"emit shown({value});")
    else:
        printed = dice.choice([value, f"[{value}: 1]"]) if not is_statistic else ""
        code.say(f"statistic += {value};" if is_statistic else f"print({printed});")
    bodies = {"output": "", "internal": "", "job": "", "given": "", "coupling": "\n  return v;"}
    bodies[site] = "".join("\n    " + line for line in code.lines)
    unit = dice.choice(["s", "d"])
    longest = dice.choice([f"40{unit}", f"40{unit}", "inf"])
    source = MODEL.format(**bodies, input=given, result=result, size=dice.choice(DRAWS["int"][:3]),
                          gap=f"between(20{unit}, 30{unit})", lifetime=f"turn == 0 ? 3{unit} : {longest}",
                          after_job=dice.choice(["keep", "restart"]), in_calls=f"  {EXCUSED}" * is_statistic)
    return source, given


def outcome(devsc: str, seed: int, folder: Path) -> str:
    """One that is wrong begins with WRONG."""
    def call(*words: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([devsc, *words], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")

    dice = random.Random(seed)
    source, given = generate(dice)
    (folder / "model.devs").write_text(source, encoding="utf-8")
    verdict = call("verify", "model.devs", "--check", "safety", "--max-states", "3000")
    if verdict.returncode == 4:
        return "fails"
    if verdict.returncode == 5:
        return "undecided, as what is left out may fail" if "this may" in verdict.stdout else "undecided"
    if verdict.returncode != 0:
        return f"WRONG: verify exits with {verdict.returncode}\n{verdict.stderr}{source}"

    unit = 86400 if "30d" in source else 1
    values = INPUTS[given] * 2
    dice.shuffle(values)
    rows = "".join(f"{(row * 100 + dice.randrange(100)) * unit},given,{value}\n" for row, value in enumerate(values))
    (folder / "input.csv").write_text("time,port,value\n" + rows, encoding="utf-8")
    run = call("run", "model.devs", "--engine", "reference", "--input", "input.csv", "--until", f"{3000 * unit}s",
               "--seed", str(seed))
    if run.returncode == 0:
        return "holds"
    error = re.search(r"model\.devs:(\d+):\d+: error: (.*)", run.stderr)
    if error and OVERFLOW.search(error[2]) and EXCUSED in source.splitlines()[int(error[1]) - 1]:
        return "holds, but for an overflow that is excused"
    return f"WRONG: safety holds, but the run fails\n{run.stderr[-400:]}{source}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", help="the compiler's command, or its absolute path")
    parser.add_argument("seeds", type=int, nargs=2, help="the first, and the one after the last")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(*args.seeds):
            found = outcome(args.devsc, seed, Path(scratch))
            if found.startswith("WRONG"):
                print(f"seed {seed}: {found}", flush=True)
            tally[found.split(":")[0]] += 1
    for found, count in sorted(tally.items()):
        print(f"{count:6}  {found}")
    return 1 if tally["WRONG"] or not tally["holds"] else 0


if __name__ == "__main__":
    sys.exit(main())
