"""The types of the language, and their values as literals and as cells of a segment file."""

import json
from dataclasses import dataclass

from .dice import Dice


@dataclass(frozen=True)
class Type:
    kind: str
    name: str = ""
    # The element of a list or an optional, a map's key and value, or a struct's fields. An enum with data is a
    # "variant", and has a struct for each member.
    parts: tuple["Type", ...] = ()
    labels: tuple[str, ...] = ()  # a struct's field names or an enum's members

    def __str__(self) -> str:
        if self.kind in ("list", "map"):
            return f"{self.kind}<{', '.join(map(str, self.parts))}>"
        return f"{self.parts[0]}?" if self.kind == "optional" else self.name or self.kind

    @property
    def constructor(self) -> str:
        return self.name.partition("<")[0]

    def holds(self, *kinds: str) -> bool:
        return self.kind in kinds or any(part.holds(*kinds) for part in self.parts)

    @property
    def ordered(self) -> bool:
        return not self.holds("list", "map", "optional")


BOOL, INT, REAL, TIME, STRING = SCALARS = tuple(map(Type, ("bool", "int", "real", "time", "string")))
TASK = Type("task")
WORDS = ("", "a", "b", "ab", "zeta", "a,b", "é", 'say "x"', "=1", "a string too long for any small buffer")


def list_of(element: Type) -> Type:
    return Type("list", parts=(element,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", parts=(key, value))


def optional_of(held: Type) -> Type:
    return Type("optional", parts=(held,))


def pair_of(first: Type, second: Type) -> Type:
    return Type("struct", f"Pair<{first}, {second}>", (first, second), ("first", "second"))


def literal(dice: Dice, of: Type) -> str:
    """A constant whose type is plain from its own text, so a container is never empty."""
    match of.kind:
        case "bool":
            return dice.choice(["true", "false"])
        case "int":
            return dice.choice(["0", "1", "2", "3", "(-1)", "7", "0x1f", "1_000", str(dice.randrange(100))])
        case "real":
            return dice.choice(["0.0", "0.1", "1.5", "(-2.25)", "3e-2", "7.0", f"{dice.uniform(0, 9):.3f}"])
        case "time":
            return dice.choice(["0s", "1s", "2s", "500ms", "1.5s", "7ms"])
        case "string":
            return json.dumps(dice.choice(WORDS), ensure_ascii=False)
        case "enum":
            return f"{of}.{dice.choice(of.labels)}"
        case "struct":
            return f"{of.constructor}({', '.join(literal(dice, part) for part in of.parts)})"
        case "optional":
            return f"{dice.choice(['some', 'some', 'none_like'])}({literal(dice, of.parts[0])})"
        case "variant":
            member = dice.choice(of.parts)
            return literal(dice, member) if member.parts else member.name
    entries = (": ".join(literal(dice, part) for part in of.parts) for _ in range(dice.randint(1, 3)))
    return f"[{', '.join(entries)}]"


def json_value(dice: Dice, of: Type) -> object:
    match of.kind:
        case "bool":
            return dice.chance(0.5)
        case "int":
            return dice.randint(-9, 99)
        case "real" | "time":
            return dice.randrange(40) / 8
        case "string":
            return dice.choice(WORDS)
        case "enum":
            return dice.choice(of.labels)
        case "struct":
            return {label: json_value(dice, part) for label, part in zip(of.labels, of.parts)}
        case "list":
            return [json_value(dice, of.parts[0]) for _ in range(dice.randrange(3))]
        case "optional":
            return json_value(dice, of.parts[0]) if dice.chance(0.7) else None
        case "variant":
            label, member = dice.choice(list(zip(of.labels, of.parts)))
            return {label: json_value(dice, member)} if member.parts else label
    return [[json_value(dice, part) for part in of.parts] for _ in range(dice.randrange(2))]


def cell(dice: Dice, of: Type | None) -> str:
    if of is None:
        return ""
    if of.kind == "optional":
        return cell(dice, of.parts[0]) if dice.chance(0.7) else ""
    value = json_value(dice, of)
    return value if isinstance(value, str) and of != STRING else json.dumps(value)
