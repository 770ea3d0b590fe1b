"""Checks that a path which verify has printed is a path of the network, and that it fails as is claimed."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from semantics import Semantics, State, Step

TURNS = 4


@dataclass
class Printed:
    time: int
    movers: tuple[int, ...]
    inputs: tuple[bool, ...]
    states: list[int]  # every component's `s` after it


@dataclass
class Path:
    stem: list[Printed] = field(default_factory=list)
    loop: list[Printed] = field(default_factory=list)
    period: int | None = None
    idles: bool = False


def parse(model: Semantics, text: str) -> Path:
    def ticks(seconds: str) -> int:
        return int(Decimal(seconds) * model.second)

    path = Path()
    states = [-1] * len(model.paths)
    for line in text.splitlines():
        if found := re.fullmatch(r" +([\d.]+)s  (.*)", line):
            states = list(states)
            movers = tuple(map(model.paths.index, re.findall(r"([\w.]+) (?:steps|emits)", found[2])))
            inputs = tuple(value == "true" for value in re.findall(r"input i\((\w+)\)", found[2]))
            (path.stem if path.period is None else path.loop).append(Printed(ticks(found[1]), movers, inputs, states))
        elif found := re.match(r" +([\w.]+): s = (\d+)", line):
            states[model.paths.index(found[1])] = int(found[2])
        elif found := re.fullmatch(r"  then, (?:for ever at this instant|from .*, every (.*)s):", line):
            path.period = ticks(found[1] or "0")
        path.idles |= line.startswith("  then time passes for ever")
    return path


def replays(model: Semantics, check: str, text: str) -> bool:
    path = parse(model, text)
    if check == "safety" and len(path.stem) == 1:
        return None in model.starts()

    def shows(state: State | None, printed: Printed) -> bool:
        return state is not None and [total.s for total in state.atoms] == printed.states

    states = {state for state in model.starts() if state and shows(state, path.stem[0])}
    now = 0

    def steps_for(printed: Printed, time: int, at_once: bool = False) -> list[Step]:
        waited = filter(None, (model.wait(state, time - now) for state in states if time >= now))
        return [step for state in waited for step in model.free_steps(state)
                if (step.movers, step.inputs) == (printed.movers, printed.inputs)
                and not (at_once and (step.inputs or any(state.atoms[atom].hi for atom in step.movers)))]

    def take(printed: Printed, time: int, at_once: bool = False) -> None:
        nonlocal states, now
        states = {step.target for step in steps_for(printed, time, at_once)
                  if step.target and shows(step.target, printed)}
        now = time

    for printed in path.stem[1:-1] if check == "safety" else path.stem[1:]:
        take(printed, printed.time)
    if check == "safety":
        return any(step.target is None for step in steps_for(path.stem[-1], path.stem[-1].time))
    if check == "deadlock":
        return any(map(model.is_deadlock, states))
    if path.idles:
        return any(model.unmet(state) and model.wait(state, 10**6 * model.second) for state in states)
    if path.period is None or not path.loop or (path.period == 0) != (check == "zeno"):
        return False
    unmet = []
    for turn in range(TURNS):
        for printed in path.loop:
            take(printed, printed.time + turn * path.period, check == "zeno")
            unmet += [model.unmet(state) for state in states]
    return bool(states) and (check == "zeno" or bool(set.intersection(*unmet) if check == "liveness" else any(unmet)))
