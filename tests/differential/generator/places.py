"""Paths into variables, such as `jobs[k % jobs.len()].size`, with the conditions under which they exist."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .datatypes import INT, Type
from .scope import Scope


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    guards: tuple[str, ...] = ()

    def needing(self, guard: str) -> "Place":
        return Place(self.text, self.type, (*self.guards, guard))

    def not_empty(self) -> "Place":
        return self.needing(f"!{self.text}.empty()")

    def guard(self, scope: Scope) -> str:
        return "" if scope.hazard() else " && ".join(self.guards)


def _within(place: Place, index: str) -> Iterator[Place]:
    yield place
    text, parts = place.text, place.type.parts
    if place.type.kind == "struct":
        for label, part in zip(place.type.labels, parts):
            yield from _within(Place(f"{text}.{label}", part, place.guards), index)
    elif place.type.kind in ("list", "map"):
        key = f"{index} % {text}.len()" if place.type.kind == "list" else f"{text}.last_key()"
        yield from _within(Place(f"{text}[{key}]", parts[-1], place.not_empty().guards), index)


def find_place(scope: Scope, wanted: Callable[[Type], bool], writable: bool = False) -> Place | None:
    dice = scope.world.dice
    index = dice.choice(["0", "(-1)", *(each.name for each in scope.variables if each.type == INT)])
    roots = (Place(each.name, each.type) for each in scope.variables if not writable or scope.can_write(each))
    places = [place for root in roots for place in _within(root, index) if wanted(place.type)]
    return dice.choice(places) if places else None
