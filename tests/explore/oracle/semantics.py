"""What a generated network can do, one concrete total state at a time. It knows nothing of zones."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from network import INF, LONGEST_ELAPSED, WHEN_DUE, Atomic, Coupled, Effect, Network


class Total(NamedTuple):
    s: int
    lo: int
    hi: int
    te: int


class State(NamedTuple):
    atoms: tuple[Total, ...]
    stopped: bool = False


class Step(NamedTuple):
    movers: tuple[int, ...]
    inputs: tuple[bool, ...]
    outputs: tuple[bool, ...]
    target: State | None  # none if it ends in an error


class Partial(NamedTuple):
    """One component in the middle of a step."""

    total: Total
    stops: bool = False
    failed: bool = False


Bags = dict[str, list[bool]]  # by path; the root's outputs are under ""


class Semantics:
    def __init__(self, network: Network, ticks_per_second: int = 1, all_ties: bool = False):
        self.network = network
        self.second = ticks_per_second
        self.all_ties = all_ties
        self.paths = list(network.atoms())
        self.models = list(network.atoms().values())
        self.clauses = [(atom, states) for atom, model in enumerate(self.models) for states in model.accepting]

    def unmet(self, state: State) -> set[int]:
        return {at for at, (atom, states) in enumerate(self.clauses) if state.atoms[atom].s not in states}

    def is_deadlock(self, state: State) -> bool:
        excused = self.network.listens or state.stopped or (bool(self.clauses) and not self.unmet(state))
        return not excused and all(total.lo == INF for total in state.atoms)

    def restarted(self, model: Atomic, s: int) -> Total:
        lo, hi = (min(bound * self.second, INF) for bound in model.lifetimes[s])
        return Total(s, lo, hi, 0)

    def checked(self, state: State) -> State | None:
        forbidden = self.network.forbidden
        return None if forbidden and all(state.atoms[self.paths.index(path)].s == s for path, s in forbidden) else state

    def starts(self) -> list[State | None]:
        choices = [[self.restarted(model, s) for s in model.starts] for model in self.models]
        return [self.checked(State(totals)) for totals in itertools.product(*choices)]

    def wait(self, state: State, ticks: int) -> State | None:
        if state.stopped:
            return state
        if any(total.te + ticks > total.hi for total in state.atoms):
            return None

        def aged(model: Atomic, total: Total) -> Total:
            # Past every bound that it is compared with, one age is as good as another.
            oldest = max(total.hi if total.hi < INF else total.lo % INF,
                         LONGEST_ELAPSED * self.second * bool(model.late))
            return total._replace(te=min(total.te + ticks, oldest))
        return State(tuple(map(aged, self.models, state.atoms)))

    def selected(self, model: Coupled, prefix: str, imminent: set[str]) -> list[str]:
        paths = [prefix + child.name for child in model.children]
        due = [at for at, path in enumerate(paths) if any((atom + ".").startswith(path + ".") for atom in imminent)]
        if frozenset(due) in model.rules:
            due = [model.rules[frozenset(due)]]
        elif not (model.select_any or (self.all_ties and not model.listed)):
            due = [at for at in model.listed + due if at in due][:1]
        chosen = []
        for at in due:
            child = model.children[at]
            chosen += [paths[at]] if isinstance(child, Atomic) else self.selected(child, paths[at] + ".", imminent)
        return chosen

    def send(self, scopes: list[Coupled], source: int | None, value: bool, bags: Bags) -> None:
        """Follows the couplings of the innermost scope from a child's output, or from its own input."""
        model = scopes[-1]
        for link in model.links:
            if link.source != source or link.only not in (None, value):
                continue
            carried = value != link.negates
            if link.target is None and len(scopes) == 1:
                bags.setdefault("", []).append(carried)
            elif link.target is None:
                self.send(scopes[:-1], scopes[-2].children.index(model), carried, bags)
            elif isinstance(child := model.children[link.target], Coupled):
                self.send([*scopes, child], None, carried, bags)
            else:
                bags.setdefault(".".join([*(scope.name for scope in scopes[1:]), child.name]), []).append(carried)

    def emit(self, atom: int, value: bool, bags: Bags) -> None:
        scopes = [self.network.root]
        for name in self.paths[atom].split(".")[:-1]:
            scopes += [child for child in scopes[-1].children if isinstance(child, Coupled) and child.name == name]
        self.send(scopes, scopes[-1].children.index(self.models[atom]), value, bags)

    def effects(self, model: Atomic, total: Total, value: bool | None) -> list[Effect]:
        if value is None:
            return model.internal[total.s]
        if total.s in model.late:
            elapsed, effect = model.late[total.s]
            if total.te >= (total.hi if elapsed == WHEN_DUE else elapsed * self.second):
                return [effect]
        return model.external[total.s][value]

    def transitions(self, atom: int, total: Total, moves: bool, bag: list[bool]) -> set[Partial]:
        model = self.models[atom]
        internal: list[bool | None] = [None] * moves
        ways = {Partial(total)}
        for event in [*bag, *internal] if model.external_first else [*internal, *bag]:
            ways = {Partial(way.total._replace(s=effect.state) if effect.keeps else self.restarted(model, effect.state),
                            way.stops or effect.stops, way.failed or effect.fails)
                    for way in ways for effect in self.effects(model, way.total, event)}
        return ways

    def perform(self, state: State, movers: tuple[int, ...], inputs: tuple[bool, ...]) -> Iterator[Step]:
        for emitted in itertools.product(*(self.models[atom].outputs[state.atoms[atom].s] for atom in movers)):
            bags: Bags = {}
            for value in inputs:
                self.send([self.network.root], None, value, bags)
            for atom, values in zip(movers, emitted):
                for value in values:
                    self.emit(atom, value, bags)
            ways = [sorted(self.transitions(atom, total, atom in movers, bags.get(self.paths[atom], [])))
                    for atom, total in enumerate(state.atoms)]
            for parts in itertools.product(*ways):
                target = State(tuple(part.total for part in parts), any(part.stops for part in parts))
                failed = any(part.failed for part in parts)
                yield Step(movers, inputs, tuple(bags.get("", [])), None if failed else self.checked(target))

    @staticmethod
    def imminent(state: State) -> tuple[int, ...]:
        return tuple(atom for atom, total in enumerate(state.atoms) if total.lo == total.hi == total.te)

    def internal_steps(self, state: State) -> list[Step]:
        if state.stopped:
            return []
        imminent = self.imminent(state)
        if self.network.parallel:
            return list(self.perform(state, imminent, ())) if imminent else []
        chosen = self.selected(self.network.root, "", {self.paths[atom] for atom in imminent})
        movers = [self.paths.index(path) for path in chosen]
        movers += [atom for atom, total in enumerate(state.atoms) if total.lo < total.hi and total.lo <= total.te]
        return [step for atom in movers for step in self.perform(state, (atom,), ())]

    def input_steps(self, state: State, inputs: tuple[bool, ...]) -> list[Step]:
        if state.stopped or not self.network.listens:
            return []
        return list(self.perform(state, self.imminent(state) if self.network.parallel else (), inputs))

    def free_steps(self, state: State) -> list[Step]:
        inputs = [] if self.network.parallel else self.input_steps(state, (False,)) + self.input_steps(state, (True,))
        return self.internal_steps(state) + inputs
