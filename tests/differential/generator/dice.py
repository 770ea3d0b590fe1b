"""The one source of randomness and of fresh names for a program."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
Option = tuple[float, Callable[[], T | None]]


class Dice(Random):
    names_given = 0

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def name(self, stem: str) -> str:
        self.names_given += 1
        return f"{stem}{self.names_given}"

    def first_possible(self, options: Sequence[Option[T]]) -> T:
        """Tries the options in a weighted random order. One that does not apply gives None; at least one must apply."""
        left = [option for option in options if option[0] > 0]
        while True:
            at = self.choices(range(len(left)), [weight for weight, _ in left])[0]
            if (made := left.pop(at)[1]()) is not None:
                return made
