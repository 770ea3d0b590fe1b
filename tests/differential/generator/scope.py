"""What code may name and do at one place in a program."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from .datatypes import Type
from .dice import Dice, Option
from .profiles import Profile

# The rows of the language's table of effects. `print` is held to transitions, whose order is defined.
PURE: frozenset[str] = frozenset()
COUPLING = frozenset({"now"})
LIFETIME = COUPLING | {"chance"}
INIT = LIFETIME | {"write", "print"}
OUTPUT = LIFETIME | {"emit", "elapsed", "print"}
INTERNAL = INIT | {"elapsed", "stop"}
EXTERNAL = INTERNAL | {"remaining", "keep"}
STORY_INIT = INIT | {"emit", "tasks"}
HANDLER = STORY_INIT | {"stop"}
PROCESS = HANDLER | {"wait"}


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = False
    is_state: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    result: Type | None
    effects: frozenset[str] = PURE
    required: int = 99  # the parameters from here on have defaults
    by_name: bool = True
    owner: Type | None = None  # the struct of a method, for which "write" means changing that struct


@dataclass(frozen=True)
class Port:
    name: str
    type: Type | None
    length: int = 0  # of a port array

    def declare(self, direction: str) -> str:
        size = f"[{self.length}]" if self.length else ""
        return f"{direction} {self.name}{size}{f': {self.type}' if self.type else ''};"


class BlockWriter(Protocol):
    scope: "Scope"  # a statement that declares a local adds it here
    depth: int


@dataclass
class World:
    """What the whole program shares."""

    dice: Dice
    profile: Profile
    types: list[Type] = field(default_factory=list)  # every part of one of these is among them too
    methods: list[Function] = field(default_factory=list)
    waiting_methods: list[Function] = field(default_factory=list)
    # Further kinds of expression, for a type and a depth, and of statement, which only some profiles have.
    expressions: list[Callable[["Scope", Type, int], list[Option[str]]]] = field(default_factory=list)
    statements: list[Callable[[BlockWriter], list[Option[list[str]]]]] = field(default_factory=list)

    def any_type(self) -> Type:
        return self.dice.choice(self.types)

    def mix(self, digest: str, value: str, of: Type) -> str:
        """Folds a value into a rolling hash."""
        return f"mix{self.types.index(of) if of in self.types else f'_{of}'}({digest}, {value})"


@dataclass(frozen=True)
class Scope:
    world: World
    variables: tuple[Variable, ...] = ()
    functions: tuple[Function, ...] = ()
    effects: frozenset[str] = PURE
    outputs: tuple[Port, ...] = ()
    result: Type | None = None
    in_loop: bool = False
    in_defer: bool = False
    may_fail: bool = True  # false where an error would be a compile error
    digest: str = ""  # the variable that holds the rolling hash, if one can be written here
    features: frozenset[str] = frozenset()  # those of `stories.FEATURES` that this code may use
    processes: tuple[Function, ...] = ()  # those that it may start

    def seeing(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)

    def allowing(self, effects: frozenset[str]) -> "Scope":
        lockstep = self.world.profile.schedule == "lockstep"
        return replace(self, effects=effects - {"remaining"} if lockstep else effects)

    def changing_nothing(self, effects: frozenset[str] = PURE) -> "Scope":
        """For a condition or a lambda."""
        variables = tuple(replace(each, writable=False) for each in self.variables)
        return replace(self, variables=variables, effects=self.effects & effects, digest="")

    def can_write(self, variable: Variable) -> bool:
        return variable.writable and (not variable.is_state or "write" in self.effects)

    def hazard(self) -> bool:
        return self.may_fail and self.world.dice.chance(self.world.profile.hazards)
