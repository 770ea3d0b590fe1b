"""The answers of verify and accept, found by visiting every total state, one tick at a time."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from semantics import Semantics, State

Node = TypeVar("Node", bound=Hashable)
Graph = dict[Node, list[tuple[str, Node]]]  # each edge has a label

MOST_EDGES = 60_000


class TooLarge(Exception):
    pass


class Row(NamedTuple):
    time: int
    port: str  # "i", "o", or "" for a null event
    value: bool = False


def explore(starts: Iterable[Node], edges_of: Callable[[Node], list[tuple[str, Node]]]) -> Graph[Node]:
    graph: Graph[Node] = {}
    waiting = list(starts)
    edges = 0
    while waiting:
        node = waiting.pop()
        if node not in graph:
            graph[node] = list(dict.fromkeys(edges_of(node)))
            waiting += [target for _, target in graph[node]]
            edges += len(graph[node])
            if edges > MOST_EDGES:
                raise TooLarge
    return graph


def recurs(graph: Graph[Node], allowed: Callable[[str, Node], bool], *goals: Callable[[str, Node], bool]) -> bool:
    """Whether some unending path of allowed edges meets each goal again and again: a greatest fixed point."""
    edges = [(source, label, target) for source in graph for label, target in graph[source] if allowed(label, target)]
    while edges:
        before = len(edges)
        for goal in goals:
            sources: Graph[Node] = {}
            for source, label, target in edges:
                sources.setdefault(target, []).append((label, source))
            hopeful = explore((source for source, label, target in edges if goal(label, target)),
                              lambda node: sources.get(node, []))
            edges = [edge for edge in edges if edge[2] in hopeful]
        if len(edges) == before:
            break
    return bool(edges)


def failing_checks(model: Semantics) -> set[str]:
    failing = {"safety"} if None in model.starts() else set()

    def edges_of(state: State) -> list[tuple[str, State]]:
        edges = [("tick", later)] if (later := model.wait(state, 1)) else []
        for step in model.free_steps(state):
            forced = not step.inputs and all(state.atoms[atom].lo == state.atoms[atom].hi for atom in step.movers)
            if step.target:
                edges.append(("forced" if forced else "free", step.target))
            else:
                failing.add("safety")
        return edges

    def ticks(label: str, _: State) -> bool:
        return label == "tick"

    def starves(clause: int) -> bool:
        return recurs(graph, lambda _, state: clause in model.unmet(state), ticks)

    graph = explore(filter(None, model.starts()), edges_of)
    verdicts = {
        "zeno": recurs(graph, lambda label, _: label == "forced", lambda *_: True),
        "deadlock": any(map(model.is_deadlock, graph)),
        "liveness": any(map(starves, range(len(model.clauses)))),
        "settles": recurs(graph, lambda *_: True, ticks, lambda _, state: bool(model.unmet(state))),
    }
    return failing | {check for check, fails in verdicts.items() if fails}


Position = tuple[State, int, int]  # the state, the time, and how many rows have been shown


def follow(model: Semantics, rows: list[Row], end: int, repeat_from: int | None = None) -> Graph[Position]:
    """Every path that agrees with the rows so far. One that repeats goes back in time when it has shown them all."""
    rows = [row for row in rows if row.port]
    if model.network.parallel:
        rows.sort(key=lambda row: (row.time, row.port))

    def edges_of(position: Position) -> list[tuple[str, Position]]:
        state, time, shown = position
        due = [row for row in rows[shown:] if row.time == time]
        inputs = tuple(row.value for row in (due if model.network.parallel else due[:1]) if row.port == "i")
        steps = [] if inputs and model.network.parallel else model.internal_steps(state)
        edges = []
        for step in steps + (model.input_steps(state, inputs) if inputs else []):
            events = [Row(time, "i", value) for value in step.inputs]
            events += [Row(time, "o", value) for value in step.outputs]
            if step.target and due[:len(events)] == events:
                edges.append(("step", (step.target, time, shown + len(events))))
        later = None if due else model.wait(state, 1)
        if later and time < end:
            edges.append(("tick", (later, time + 1, shown)))
        elif later and repeat_from is not None:
            edges.append(("tick", (later, repeat_from + 1, sum(row.time <= repeat_from for row in rows))))
        return edges

    return explore(((state, 0, 0) for state in model.starts() if state), edges_of)


def final_states(model: Semantics, rows: list[Row], end: int) -> list[State]:
    events = sum(bool(row.port) for row in rows)
    return [state for state, time, shown in follow(model, rows, end) if (time, shown) == (end, events)]


def accepts(model: Semantics, rows: list[Row], repeat_from: int | None) -> bool:
    if repeat_from is None:
        return any(not model.unmet(state) for state in final_states(model, rows, rows[-1].time))
    return recurs(follow(model, rows, rows[-1].time, repeat_from), lambda _, position: not model.unmet(position[0]),
                  lambda label, _: label == "tick")
