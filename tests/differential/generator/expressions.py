"""Expressions of a wanted type. Numbers are folded back into a small range, so that runs last."""

from dataclasses import replace

from .datatypes import BOOL, INT, REAL, STRING, TIME, Type, list_of, literal
from .dice import Option
from .places import Place, find_place
from .scope import PURE, Function, Scope, Variable


def expression(scope: Scope, of: Type, depth: int = 2) -> str:
    return Expressions(scope, depth).make(of)


def expected(scope: Scope, of: Type, depth: int = 2) -> str:
    """An expression for a place that states its type, where literals may be terser and an int may be a real."""
    dice = scope.world.dice
    if of.kind == "optional" and dice.chance(0.4):
        return expression(scope, of.parts[0], depth) if dice.chance(0.7) else "none"
    if dice.chance(0.12):
        if of.kind == "variant":
            return literal(dice, of).removeprefix(of.name)
        if of.kind == "enum":
            return f".{dice.choice(of.labels)}"
        if of == REAL:
            return expression(scope, INT, depth)
        return {"list": "[]", "map": "[:]", "time": "0"}.get(of.kind, "zero()")
    return expression(scope, of, depth)


def arms(scope: Scope, of: Type) -> list[str]:
    """The patterns of a `match` that covers the type."""
    if of.kind == "enum":
        first, *others = (f".{label}" for label in of.labels)
        return scope.world.dice.choice([[first, *others], [", ".join(others), first], [others[0], "_"]])
    return {"bool": ["false", "true"], "int": ["0", "-1, 2, 3", "_"], "string": ['"a", ""', '"zeta"', "_"]}[of.kind]


def subject_type(scope: Scope) -> Type:
    return scope.world.dice.choice([of for of in scope.world.types if of.kind in ("enum", "bool", "int", "string")])


def call(scope: Scope, function: Function, depth: int) -> Place | None:
    """A call, with the guards of its receiver; None if it is not allowed here."""
    callee = Place(function.name, INT)
    if function.owner:
        receiver = find_place(scope, lambda of: of == function.owner, writable="write" in function.effects)
        if receiver is None:
            return None
        callee = replace(receiver, text=f"{receiver.text}.{function.name}")
    elif not function.effects <= scope.effects:
        return None
    return replace(callee, text=f"{callee.text}({arguments(scope, function, depth)})")


def arguments(scope: Scope, function: Function, depth: int) -> str:
    dice = scope.world.dice
    count = len(function.parameters)
    positional = dice.randint(0, count) if function.by_name and dice.chance(0.5) else count
    named = [each for at, each in enumerate(function.parameters)
             if at >= positional and (at < function.required or dice.chance(0.5))]
    dice.shuffle(named)
    given = [expected(scope, each.type, depth) for each in function.parameters[:positional]]
    return ", ".join(given + [f"{each.name} = {expected(scope, each.type, depth)}" for each in named])


class Expressions:
    def __init__(self, scope: Scope, depth: int) -> None:
        self.scope, self.depth = scope, depth
        self.world, self.dice = scope.world, scope.world.dice

    def make(self, of: Type) -> str:
        options: list[Option[str]] = [(1, lambda: literal(self.dice, of)), (5, lambda: self.read(of))]
        if self.depth > 0:
            options += [
                (1, lambda: f"({self.sub(BOOL)} ? {self.sub(of)} : {self.sub(of)})"),
                (0.5, lambda: self.match(of)),
                (3, lambda: self.call(of)),
                (1, lambda: self.generic_call(of)),
                (1, lambda: self.look_up(of)),
                (2, lambda: self.take_out(of)),
                (8, lambda: self.operation(of)),
                *(option for source in self.world.expressions for option in source(self.scope, of, self.depth)),
            ]
        return self.dice.first_possible(options)

    def sub(self, of: Type) -> str:
        return expression(self.scope, of, self.depth - 1)

    def fill(self, *forms: str, **given: str) -> str:
        """Picks a form, and puts a new expression in place of each {int}, {real}, {time}, {bool} and {string}."""
        pieces = self.dice.choice(forms).replace("}", "{").split("{")
        pieces[1::2] = [given[hole] if hole in given else self.sub(Type(hole)) for hole in pieces[1::2]]
        return "".join(pieces)

    def guarded(self, place: Place, text: str, of: Type) -> str:
        guard = place.guard(self.scope)
        return f"({guard} ? {text} : {literal(self.dice, of)})" if guard else text

    def read(self, of: Type) -> str | None:
        place = find_place(self.scope, lambda found: found == of)
        return self.guarded(place, place.text, of) if place else None

    def match(self, of: Type) -> str:
        subject = subject_type(self.scope)
        cases = ", ".join(f"{pattern} => {self.sub(of)}" for pattern in arms(self.scope, subject))
        return f"(match {self.sub(subject)} {{ {cases} }})"

    def call(self, of: Type) -> str | None:
        functions = [each for each in (*self.scope.functions, *self.world.methods) if each.result == of]
        made = call(self.scope, self.dice.choice(functions), self.depth - 1) if functions else None
        return self.guarded(made, made.text, of) if made else None

    def generic_call(self, of: Type) -> str:
        argument = Variable(self.dice.name("x"), of)
        inside = Scope(self.world, (argument,), effects=PURE, may_fail=self.scope.may_fail)
        return self.dice.first_possible([
            (1, lambda: f"either({self.sub(BOOL)}, no = {self.sub(of)}, yes = {self.sub(of)})"),
            (1, lambda: f"swap(Pair({self.sub(of)}, {self.sub(self.world.any_type())})).second"),
            (1, lambda: f"twice({self.sub(of)}, fn({argument.name}) => {expression(inside, of, 1)})"),
            (1, lambda: f"descend({self.sub(INT)} % 4, {self.sub(of)}, {self.sub(of)})"),
        ])

    def container(self, *kinds: str, holding: Type | None = None) -> Type | None:
        found = [of for of in self.world.types if of.kind in kinds and holding in (None, of.parts[-1])]
        return self.dice.choice(found) if found else None

    def look_up(self, of: Type) -> str | None:
        source = self.container("list", "map", holding=of)
        if source is None:
            return None
        whole = self.sub(source)
        if source.kind == "map":
            key = self.sub(source.parts[0])
            return f"{whole}[{key}]" if self.scope.hazard() else f"{whole}.get({key}, {self.sub(of)})"
        if self.scope.hazard():
            return f"{whole}[{self.sub(INT)} % 3]"
        if "chance" in self.scope.effects and self.dice.chance(0.3):
            return f"choose(with({whole}, {self.sub(of)}))"
        if (place := find_place(self.scope, lambda found: found == source)) and self.dice.chance(0.5):
            # The list is its value from before the index is evaluated, even if the index changes it.
            return self.guarded(place.not_empty(), f"{place.text}[{self.sub(INT)} % 1]", of)
        return f"element({whole}, {self.sub(INT)}, {self.sub(of)})"

    def take_out(self, of: Type) -> str | None:
        place = find_place(self.scope, lambda found: found.kind in ("list", "map") and found.parts[-1] == of, True)
        if place is None:
            return None
        removals = ["pop()", "pop_front()", f"remove(5 % {place.text}.len())"]
        if place.type.kind == "map":
            removals = [f"remove({place.text}.first_key())", f"remove({place.text}.last_key())"]
        return self.guarded(place.not_empty(), f"{place.text}.{self.dice.choice(removals)}", of)

    def operation(self, of: Type) -> str | None:
        if self.scope.hazard() and of.kind in HAZARDS:
            return self.fill(*HAZARDS[of.kind])
        forms = [form for effect, table in FORMS.items() if not effect or effect in self.scope.effects
                 for form in table.get(of.kind, ())]
        return self.dice.first_possible([
            (3 if forms else 0, lambda: self.fill(*forms)),
            (1, lambda: self.from_other_types(of)),
            (0.001, lambda: literal(self.dice, of)),
        ])

    def from_other_types(self, of: Type) -> str | None:
        other = self.world.any_type()
        match of.kind:
            case "bool":
                return self.test(other)
            case "int" if other.kind in ("list", "map"):
                return f"{self.sub(other)}.len()"
            case "int" if other.kind in ("enum", "variant"):
                return f"int({self.sub(other)})"
            case "int" if self.dice.chance(0.5):
                return f"({self.world.mix('1', self.sub(other), other)} % 101)"
            case "int" | "real" | "time":
                fold = self.dice.choice(["sum", "min", "max"])
                return f"({fold}(with({self.sub(list_of(of))}, {self.sub(of)})) % {MODULUS[of.kind]})"
            case "string":
                return None if other.holds("string") else f"str({self.sub(other)})"
            case "enum":
                return f"{of}({self.sub(INT)} % {len(of.labels) + self.scope.hazard()})"
            case "struct":
                return self.struct(of)
            case "list":
                return self.list(of)
            case "optional" | "variant":
                return None
        entries = (": ".join(map(self.sub, of.parts)) for _ in range(self.dice.randint(1, 3)))
        return f"[{', '.join(entries)}]"

    def test(self, of: Type) -> str:
        if of.kind in ("list", "map") and self.dice.chance(0.6):
            return f"{self.sub(of)}.{self.dice.choice(['empty()', f'contains({self.sub(of.parts[0])})'])}"
        operator = self.dice.choice(["==", "!=", "<", "<=", ">", ">="] if of.ordered else ["==", "!="])
        return f"({self.sub(of)} {operator} {self.sub(of)})"

    def struct(self, of: Type) -> str:
        fields = list(zip(of.labels, of.parts))
        if self.dice.chance(0.5):
            return f"{of.constructor}({', '.join(map(self.sub, of.parts))})"
        given = len(fields) if of.constructor == "Pair" else self.dice.randint(0, len(fields))
        named = (f"{label} = {self.sub(part)}" for label, part in self.dice.sample(fields, given))
        return f"{of.constructor}({', '.join(named)})"

    def list(self, of: Type) -> str:
        item = of.parts[0]
        source = self.container("map", holding=item)
        return self.dice.first_possible([
            (2, lambda: f"[{', '.join(self.sub(item) for _ in range(self.dice.randint(1, 3)))}]"),
            (1, lambda: f"[{self.sub(item)}; {self.sub(INT)} % 4{' - 1' if self.scope.hazard() else ''}]"),
            (3, lambda: self.comprehension(item)),
            (1, lambda: f"with({self.sub(of)}, {self.sub(item)})"),
            (1, lambda: f"{self.sub(source)}.values()" if source else None),
            (1, lambda: f"[{self.sub(item)}: 0, {self.sub(item)}: 1].keys()" if item.ordered else None),
        ])

    def comprehension(self, item: Type) -> str:
        variable, source = loop_head(self.scope, self.depth - 1)
        inside = self.scope.seeing(variable)
        condition = f" if {expression(inside, BOOL, self.depth - 1)}" if self.dice.chance(0.4) else ""
        return f"[{expression(inside, item, self.depth - 1)} for {variable.name} in {source}{condition}]"


def loop_head(scope: Scope, depth: int) -> tuple[Variable, str]:
    dice = scope.world.dice
    source = scope.world.any_type()
    if source.kind in ("list", "map"):
        return Variable(dice.name("x"), source.parts[0]), expression(scope, source, depth)
    return Variable(dice.name("i"), INT), f"{dice.randint(-1, 1)}..{expression(scope, INT, depth)} % 4"


def short_string(scope: Scope) -> str:
    """One that no string variable goes into, so that joining it on cannot double a length."""
    return scope.world.dice.choice([literal(scope.world.dice, STRING), f"str({expression(scope, TIME, 0)})"])


MODULUS = {"int": "10007", "real": "97.5", "time": "11s"}

# By the effect that they need, then by their type.
FORMS: dict[str, dict[str, tuple[str, ...]]] = {
    "": {
        "bool": ("(!{bool})", "({bool} && {bool})", "({bool} || {bool})", "({int} < {int})", "({int} % 3 == 0)",
                 "({int} <= {real})", "({time} > {time})", "({time} != 0)", "({real} / {real} < 1)"),
        "int": ("(({int} + {int}) % 10007)", "(({int} - {int} * {int}) % 1009)", "({int} % (-7))", "(-{int})",
                "(~{int})", "div({int}, abs({int}) + 1)", "div({int}, -3)", "({int} % (abs({int}) + 1))",
                "({int} & {int})", "({int} | {int})", "({int} ^ {int})", "(({int} << {int} % 64) % 1009)",
                "({int} >> {int} % 64)", "min({int}, {int})", "max({int}, {int})", "floor({real})", "ceil({real})",
                "round({real})", "int({real})", "(ticks({time}) % 1013)", "count([{bool}, {bool}])"),
        "real": ("(({real} + {real}) % 97.5)", "(({real} * {real} - {int}) % 64)", "({real} % (-2.5))", "(-{real})",
                 "({int} / (abs({int}) + 1))", "({real} / 3)", "sqrt(abs({real}))", "log(abs({real}) + 1)",
                 "exp({real} % 3)", "pow(abs({real}) % 4, {real} % 3)", "pow({real} % 9, 2)", "sin({real})",
                 "cos({real})", "tan({real} % 1)", "tanh({real})", "atan({real})", "asin({real} % 1)",
                 "acos({real} % 1)", "atan2({real}, {real})", "min({real}, {int})", "max({real}, {real})",
                 "real({int})", "seconds({time})", "({time} / 3s)", "({time} / abs(inf + 1s))",
                 "(pi * ({int} % 5))"),
        "time": ("(({time} + {time}) % 11s)", "({time} - {time} % 2s)", "(-{time})", "({time} * {int} % 7s)",
                 "({int} % 4 * 1s)", "({time} / (abs({int}) + 1))", "({time} / (-3))", "({time} * ({real} % 1))",
                 "({time} / 1.7)", "({time} % (-3s))", "abs({time})", "min({time}, inf + {time})", "max(0, {time})",
                 "(tick * {int} % 5s)"),
        "string": ('({string} + "x")', '("<" + {string})', "(str({int}) + {string})", "str({string})", "str({real})"),
    },
    "now": {"time": ("(now % 13s)",), "bool": ("(now > 3s)",)},
    "elapsed": {"time": ("(elapsed % 13s)",) * 3, "bool": ("(elapsed == 0)",)},
    "remaining": {"time": ("min(remaining, 9s)",) * 3, "bool": ("(remaining == 0)", "(remaining == inf)")},
    "chance": {
        "bool": ("bernoulli(0.4)",),
        "int": ("uniform_int(-3, abs({int}))", "poisson(3)", "poisson(40.5)", "discrete([1, 0.5, abs({real})])",
                "choose(0, {int} % 5)", "choose([{int}, {int}])"),
        "real": ("random()", "uniform(-1, abs({real}))", "exponential(2)", "normal({real}, 1)", "lognormal(2, 0.5)",
                 "triangular(0, 1, 4)", "gamma(0.7, 2)", "weibull(1.5, 2)"),
        "time": ("uniform(0, 2s)", "exponential(1s)", "normal(2s, 1s)", "lognormal(1s, 200ms)",
                 "triangular(0, 1s, 3s)", "gamma(2, 1s)", "weibull(2, 1s)"),
    },
}

# These fail for some values of their operands.
HAZARDS = {
    "int": ("div({int}, {int})", "({int} % {int})", "(({int} + 9223372036854775000) % 7)", "(1 << {int} >> 50)",
            "({int} * 92233720368547758 % 7)", "(int({real} / {real}) % 9)", "ticks({bool} ? inf : 0s)",
            "min([{int}; {int} % 3])"),
    "real": ("(min([log({real}), 1.0]) > 0 ? 1.0 : 2.0)",),
    "time": ("({time} / {int})", "({time} * 92233720368 % 3s)", "({time} % {time})",
             "min(1s, {time} * sqrt({real}))", "min(1s, 1s - ({bool} ? inf : 1s))"),
}
