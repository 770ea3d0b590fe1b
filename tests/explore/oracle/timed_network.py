"""Seeded random networks that keep timestamps and run processes, with properties, and their .devs source.

Every component has a signal `i` and a signal `o`, a phase `s`, and two instants `a` and `b`. Times are in seconds.
"""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from network import INF

PHASES = 3
LONGEST_TEST = 2
MOST_HELPERS = 2


class Test(NamedTuple):
    subject: str  # now - a, now - b, a - b, elapsed or sigma - elapsed
    relation: str
    seconds: int


class Action(NamedTuple):
    """Sets the phase by the test, and then does `change`, which is one of CHANGES."""

    test: Test | None
    if_so: int
    if_not: int
    change: str
    seconds: int


class Instruction(NamedTuple):
    kind: str  # wait, until a, try, act or emit
    lo: int = 0
    hi: int = 0
    action: Action | None = None  # of a `try`, when the flag comes in time


CHANGES = {
    "": "",
    "stamp a": "a = now + {0}s;",
    "stamp b": "b = now + {0}s;",
    "copy": "b = a;",
    "swap": "let old = a; a = b; b = old;",
    "queue": "if a <= now + 1s {{ a = max(a, now) + {0}s; }}",
    "earlier": "b = min(a, b);",
}
LIFETIMES = {"a": "max(a - now, 0s)", "by a": "between(0s, max(a - now, 0s))",
             "from a": "between(max(a - now, 0s), max(a - now, 1s) + 1s)", "sigma": "sigma"}


@dataclass
class Plain:
    """A model with `ta`."""

    lifetimes: list[tuple[int, int] | str]
    emits: list[bool]
    internal: list[Action]
    external: list[Action]
    on_input: list[str]  # keep, restart, or what becomes of sigma: goes on, tops up


@dataclass
class Story:
    """A model in process form."""

    main: list[Instruction]  # over and over
    helper: list[Instruction]
    on_input: str  # flag, renew, spawn or reply
    external: Action


@dataclass
class Property:
    goal: list[tuple[int, int]]  # these components are in these phases
    trigger: list[tuple[int, int]] = field(default_factory=list)
    limit: int | None = None
    apart: tuple[int, int] | None = None  # the goal is also that this component's a - b is more than this


@dataclass
class TimedNetwork:
    atoms: list[Plain | Story]
    links: list[tuple[int, int]]
    select_any: bool
    listener: int | None  # gets the root's input
    properties: list[Property]


class TimedGenerator:
    def __init__(self, seed: int):
        self.dice = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def action(self, phase: int, subjects: list[str], changes: list[str]) -> Action:
        dice = self.dice
        test = Test(dice.choice(subjects), dice.choice(["<", "<=", ">", ">=", "=="]), dice.randint(0, LONGEST_TEST))
        return Action(test if self.chance(0.4) else None, (phase + 1) % PHASES, dice.randrange(PHASES),
                      dice.choice(changes), dice.randint(0, 2))

    def window(self) -> tuple[int, int]:
        lo = self.dice.choice([0, 1, 1, 2])
        return lo, INF if self.chance(0.08) else max(1, lo + self.dice.choice([0, 1, 1, 2]))

    def atom(self) -> Plain | Story:
        dice = self.dice
        two = self.chance(0.3)
        subjects = ["now - a", "now - b", "a - b"] if two else ["now - a"]
        changes = list(CHANGES) if two else dice.choice([[""], ["", "stamp a"], ["", "stamp a", "stamp a", "queue"]])
        if self.chance(0.45):
            def program(kinds: list[str]) -> list[Instruction]:
                made = []
                for phase, kind in enumerate(kinds):
                    made += [Instruction(kind, *self.window(), self.action(phase, subjects, changes)),
                             Instruction("act", action=self.action(phase, subjects, changes))]
                    made += [Instruction("emit")] * self.chance(0.5)
                return made
            waits = ["wait", *dice.choices(["wait", "until a", "try", "try"], k=dice.randint(1, 2))]
            return Story(program(waits), program(["wait"]), dice.choice(["flag", "flag", "renew", "spawn", "reply"]),
                         self.action(0, subjects, changes)._replace(if_so=-1, if_not=dice.choice([-1, 0, 1])))
        phases = range(PHASES)
        if self.chance(0.3):
            return Plain(["sigma"] * PHASES, [self.chance(0.6) for _ in phases],
                         [self.action(phase, subjects, changes) for phase in phases],
                         [self.action(phase, ["elapsed", "sigma - elapsed"], changes) for phase in phases],
                         dice.choices(["goes on", "goes on", "tops up"], k=PHASES))
        others: list[tuple[int, int] | str] = ["a", "a", "by a", "from a", (INF, INF)]
        return Plain([dice.choice(others) if phase and self.chance(0.5) else self.window() for phase in phases],
                     [self.chance(0.6) for _ in phases],
                     [self.action(phase, [*subjects, "elapsed"], changes) for phase in phases],
                     [self.action(phase, [*subjects, "elapsed"], changes) for phase in phases],
                     dice.choices(["keep", "restart"], k=PHASES))

    def network(self) -> TimedNetwork:
        dice = self.dice
        atoms = [self.atom() for _ in range(dice.choice([2, 2, 2, 3]))]
        places = range(len(atoms))

        def phases(count: int) -> list[tuple[int, int]]:
            return [(atom, dice.randrange(PHASES)) for atom in dice.sample(places, count)]

        trigger = phases(1)
        properties = [Property(phases(2)), Property(phases(1), apart=(dice.choice(places), dice.randint(0, 1))),
                      Property([(atom, (phase + 1) % PHASES) for atom, phase in trigger], trigger),
                      Property(phases(1), phases(dice.randint(1, 2)), dice.randint(1, 8))]
        links = [(source, target) for source in places for target in places if source != target and self.chance(0.5)]
        return TimedNetwork(atoms, links, self.chance(0.3), dice.choice(places) if self.chance(0.1) else None,
                            properties)


def seconds(time: int) -> str:
    return "inf" if time == INF else f"{time}s"


def window_source(lo: int, hi: int) -> str:
    return seconds(lo) if lo == hi else f"between({seconds(lo)}, {seconds(hi)})"


def action_source(action: Action | None) -> str:
    assert action
    if_so, if_not = ("s" if phase < 0 else phase for phase in (action.if_so, action.if_not))
    test = "{} {} {}s".format(*action.test) if action.test else "true"
    change = CHANGES[action.change].format(action.seconds)
    return f"if {test} {{ s = {if_so}; }} else {{ s = {if_not}; }} if true {{ {change} }}"


def instruction_source(instruction: Instruction) -> str:
    kind, lo, hi, action = instruction
    if kind == "try":
        return f"try {{ wait until flag; flag = false; {action_source(action)} }} after {lo}s {{ }}"
    if kind == "act":
        return action_source(action)
    return {"wait": f"wait {window_source(lo, hi)};", "until a": "wait max(a - now, 0s);", "emit": "emit o;"}[kind]


def atom_members(atom: Plain | Story) -> list[str]:
    if isinstance(atom, Story):
        main, helper = ("\n    ".join(map(instruction_source, program)) for program in (atom.main, atom.helper))
        on_input = {"flag": "flag = true;", "renew": "latest.cancel(); latest = start helper();", "reply": "emit o;",
                    "spawn": f"if helpers < {MOST_HELPERS} {{ helpers += 1; start helper(); }}"}[atom.on_input]
        return ["state flag = false;", "state helpers = 0;", "state latest: task;",
                f"process main() {{ while true {{\n    {main}\n  }} }}",
                f"process helper() {{\n    {helper}\n    {'helpers -= 1;' * (atom.on_input == 'spawn')}\n  }}",
                "init { start main(); }", f"external i {{ {action_source(atom.external)} {on_input} }}"]

    def by_phase(bodies: list[str]) -> str:
        return " else ".join(f"if s == {phase} {{\n    {body}\n  }}" for phase, body in enumerate(bodies))

    ends = {"keep": "keep;", "restart": "restart;", "goes on": "sigma -= elapsed;",
            "tops up": "sigma = min(remaining + 1s, 2s);"}
    lifetimes = [LIFETIMES[each] if isinstance(each, str) else window_source(*each) for each in atom.lifetimes]
    return ["state sigma = 2s;",
            "ta = " + "".join(f"s == {phase} ? {text} : " for phase, text in enumerate(lifetimes)) + "inf;",
            f"output {{ if {str(atom.emits).lower()}[s] {{ emit o; }} }}",
            f"internal {{ {by_phase([action_source(each) for each in atom.internal])} sigma = 2s; }}",
            "external i { "
            + by_phase([action_source(a) + ends[end] for a, end in zip(atom.external, atom.on_input)]) + " }"]


def property_source(asked: Property) -> str:
    def all_of(phases: list[tuple[int, int]]) -> str:
        return " && ".join(f"c{atom}.s == {phase}" for atom, phase in phases)

    if not asked.trigger:
        apart = " && c{0}.a - c{0}.b > {1}s".format(*asked.apart) if asked.apart else ""
        return f"reachable {all_of(asked.goal)}{apart}"
    return f"{all_of(asked.trigger)} leadsto {all_of(asked.goal)}" + (f" within {asked.limit}s" if asked.limit else "")


def timed_source(network: TimedNetwork) -> str:
    text = "resolution 1ms;\n"
    for at, atom in enumerate(network.atoms):
        members = ["in i;", "out o;", "state s = 0;", "state a: time;", "state b: time;", *atom_members(atom)]
        text += f"atomic C{at} {{\n  " + "\n  ".join(members) + "\n}\n"
    members = [f"component c{at} = C{at}();" for at in range(len(network.atoms))]
    members += [f"c{source}.o -> c{target}.i;" for source, target in network.links]
    members += ["in i;", f"i -> c{network.listener}.i;"] * (network.listener is not None)
    members += ["select any;"] * network.select_any
    members += [f"property p{at}: {property_source(asked)};" for at, asked in enumerate(network.properties)]
    return text + "coupled Root {\n  " + "\n  ".join(members) + "\n}\n"
