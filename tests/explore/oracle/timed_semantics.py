"""What a network of timed_network.py can do, one concrete state at a time, with any number of ticks to a second."""

import operator
from collections.abc import Iterator
from typing import NamedTuple

from network import INF
from timed_network import LONGEST_TEST, MOST_HELPERS, Action, Plain, Property, Story, TimedNetwork

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


class Wait(NamedTuple):
    """A lifetime, or what a process waits for, as the ticks that are left."""

    lo: int
    hi: int
    is_window: bool
    is_main: bool = True
    at: int = 0  # the instruction that waits


class Local(NamedTuple):
    s: int = 0
    a: int = 0  # now - a
    b: int = 0
    elapsed: int = 0
    sigma: int = 0
    flag: bool = False
    held: int = 0
    waits: tuple[Wait, ...] = ()  # the oldest process first


State = tuple[Local, ...]


class Move(NamedTuple):
    mover: int | None  # none for an input
    target: State


class TimedSemantics:
    def __init__(self, network: TimedNetwork, ticks_per_second: int):
        self.network = network
        self.second = ticks_per_second

    def ticks(self, time: int) -> int:
        return min(time * self.second, INF)

    def act(self, local: Local, action: Action | None) -> Local:
        assert action
        a, b, ahead = local.a, local.b, self.ticks(action.seconds)
        holds = True
        if action.test:
            subjects = {"now - a": a, "now - b": b, "a - b": b - a, "elapsed": local.elapsed,
                        "sigma - elapsed": local.sigma - local.elapsed}
            holds = RELATIONS[action.test.relation](subjects[action.test.subject], self.ticks(action.test.seconds))
        phase = action.if_so if holds else action.if_not
        a, b = {"": (a, b), "stamp a": (-ahead, b), "stamp b": (a, -ahead), "copy": (a, a), "swap": (b, a),
                "queue": (min(a, 0) - ahead if a >= -self.second else a, b), "earlier": (a, max(a, b))}[action.change]
        return local._replace(s=local.s if phase < 0 else phase, a=a, b=b)

    def restarted(self, model: Plain, local: Local) -> Local:
        lifetime, until_a = model.lifetimes[local.s], max(-local.a, 0)
        if isinstance(lifetime, str):
            lo, hi = {"a": (until_a, until_a), "by a": (0, until_a), "sigma": (local.sigma, local.sigma),
                      "from a": (until_a, max(until_a, self.second) + self.second)}[lifetime]
        else:
            lo, hi = map(self.ticks, lifetime)
        return local._replace(elapsed=0, waits=(Wait(lo, hi, lo < hi),))

    def run(self, model: Story, local: Local, place: int, is_main: bool, at: int) -> Local:
        """Runs a process from an instruction to its next wait, which takes this place. What it emits is held."""
        program = model.main if is_main else model.helper
        waits: tuple[Wait, ...] = ()
        while not waits and (is_main or at < len(program)):
            at %= len(program)
            kind, lo, hi, action = program[at]
            if kind == "emit":
                local = local._replace(held=local.held + 1)
            elif kind == "act" or (kind == "try" and local.flag):
                local = self.act(local._replace(flag=local.flag and kind == "act"), action)
            else:
                lo, hi = {"wait": (self.ticks(lo), self.ticks(hi)), "try": (self.ticks(lo),) * 2,
                          "until a": (max(-local.a, 0),) * 2}[kind]
                waits = (Wait(lo, hi, lo < hi, is_main, at),)
            at += 1
        return local._replace(waits=local.waits[:place] + waits + local.waits[place + 1:])

    def start(self) -> State:
        return tuple(self.restarted(model, Local(sigma=self.ticks(2))) if isinstance(model, Plain)
                     else self.run(model, Local(), 0, True, 0) for model in self.network.atoms)

    def receive(self, model: Plain | Story, local: Local) -> Local:
        if isinstance(model, Plain):
            how, left = model.on_input[local.s], local.sigma - local.elapsed
            local = self.act(local, model.external[local.s])
            sigma = {"goes on": left, "tops up": min(left + self.second, self.ticks(2))}.get(how, local.sigma)
            return local if how == "keep" else self.restarted(model, local._replace(sigma=sigma))
        local = self.act(local, model.external)
        if model.on_input == "reply":
            return local._replace(held=local.held + 1)
        if model.on_input == "flag":
            at, local = local.waits[0].at, local._replace(flag=True)
            return self.run(model, local, 0, True, at) if model.main[at].kind == "try" else local
        if model.on_input == "renew":
            local = local._replace(waits=local.waits[:1])
        return local if len(local.waits) > MOST_HELPERS else self.run(model, local, len(local.waits), False, 0)

    def own_event(self, model: Plain | Story, local: Local, ending: list[int]) -> tuple[Local, int]:
        """The state after it, and how many signals it sends."""
        if isinstance(model, Plain):
            after = self.act(local, model.internal[local.s])._replace(sigma=self.ticks(2))
            return self.restarted(model, after), model.emits[local.s]
        if ending[:1] == [0] and model.main[local.waits[0].at].kind == "try":
            ending = [*ending[1:], 0]  # an `after` comes last
        count = len(local.waits)
        for place in ending:
            place -= (count - len(local.waits)) * (place > 0)
            local = self.run(model, local, place, local.waits[place].is_main, local.waits[place].at + 1)
        return local._replace(held=0), local.held

    def step(self, state: State, mover: int, ending: list[int]) -> Move:
        atoms = list(state)
        atoms[mover], sent = self.own_event(self.network.atoms[mover], state[mover], ending)
        for source, target in self.network.links * sent:
            if source == mover:
                atoms[target] = self.receive(self.network.atoms[target], atoms[target])
        return Move(mover, tuple(atoms))

    def moves(self, state: State) -> Iterator[Move]:
        for atom, local in enumerate(state):
            due = [place for place, wait in enumerate(local.waits) if wait.hi == 0 and not wait.is_window]
            if due or local.held:
                yield self.step(state, atom, due)
                if not self.network.select_any:
                    break
        for atom, local in enumerate(() if any(each.held for each in state) else state):
            for place, wait in enumerate(local.waits):
                if wait.is_window and wait.lo == 0:
                    yield self.step(state, atom, [place])
        if (listener := self.network.listener) is not None:
            after = self.receive(self.network.atoms[listener], state[listener])
            yield Move(None, (*state[:listener], after, *state[listener + 1:]))

    def wait(self, state: State, ticks: int) -> State | None:
        if ticks and any(local.held or any(wait.hi < ticks for wait in local.waits) for local in state):
            return None
        long = self.ticks(LONGEST_TEST) + 1  # past every test, one age is as good as another

        def aged(model: Plain | Story, local: Local) -> Local:
            shift = ticks - max(0, min(local.a, local.b) + ticks - long)
            a, b = local.a + shift, local.b + shift
            oldest = max(min(a, b), 0) + long
            waits = tuple(wait._replace(lo=wait.lo if wait.lo == INF else max(wait.lo - ticks, 0),
                                        hi=wait.hi if wait.hi == INF else wait.hi - ticks) for wait in local.waits)
            elapsed = min(local.elapsed + ticks, long) if isinstance(model, Plain) else 0
            return Local(local.s, min(a, oldest), min(b, oldest), elapsed, local.sigma, local.flag, local.held, waits)
        return tuple(map(aged, self.network.atoms, state))

    def is_goal(self, asked: Property, state: State) -> bool:
        if asked.apart and state[asked.apart[0]].b - state[asked.apart[0]].a <= self.ticks(asked.apart[1]):
            return False
        return all(state[atom].s == phase for atom, phase in asked.goal)

    @staticmethod
    def is_trigger(asked: Property, state: State) -> bool:
        return all(state[atom].s == phase for atom, phase in asked.trigger)
