"""Code that uses optionals, enums with data, `defer`, lambdas that read their scope, and the small built-ins."""

from dataclasses import replace

from .datatypes import BOOL, INT, STRING, Type, list_of, optional_of
from .dice import Dice, Option
from .expressions import Expressions, expected, expression, loop_head
from .places import find_place
from .scope import LIFETIME, BlockWriter, Scope, Variable
from .statements import Lines, Statements, block, braces, record

VALUES_PRELUDE = """\
fn some<T>(x: T) -> T? { return x; }
fn none_like<T>(x: T) -> T? { return none; }
fn read_like<T>(text: string, x: T) -> T? { return parse(text); }
fn clip<T>(xs: list<T>) -> list<T> { return xs[0..min(xs.len(), 7)]; }""".split("\n")

FORMS = {
    "bool": ("all([{bool}, {bool}])", "any([{bool}, {bool}])", "{string}.contains({string})",
             "{string}.starts_with({string})", "{string}.ends_with({string})"),
    "int": ("({string}.len() % 101)", "(wrapping_add(unlimited, {int}) % 1009)",
            "(wrapping_mul({int}, 0x5851f42d4c957f2d) % 1009)"),
    "time": ("({int} % 3 * 2w % 11s)",),
    "string": ('(" " + {string} + "\\t").trim()', "str({int})[0..1]"),
    "list<int>": ("clip({string}.bytes())",),
    "list<string>": ('clip({string}.split("a"))', "clip({string}.words())", 'clip(({string} + "\\n\\nb").lines())'),
}


def pattern(dice: Dice, member: Type, bound: float = 0.7) -> tuple[str, list[Variable]]:
    """A pattern for a member of an enum with data, and the locals that it makes."""
    head = f".{member.name.partition('.')[2]}"
    fields = [Variable(dice.name("b") if dice.chance(bound) else "_", part) for part in member.parts]
    named = [each for each in fields if each.name != "_"]
    has_brackets = named or (fields and dice.chance(0.5))
    return f"{head}({', '.join(each.name for each in fields)})" if has_brackets else head, named


def _arms(dice: Dice, of: Type) -> list[tuple[str, list[Variable]]]:
    members = dice.sample(of.parts, len(of.parts))
    cut = dice.randint(1, len(members))
    rest = ", ".join(f".{member.name.partition('.')[2]}" for member in members[cut:])
    return [pattern(dice, member) for member in members[:cut]] + ([(dice.choice([rest, "_"]), [])] if rest else [])


def _any_of_kind(scope: Scope, *kinds: str) -> Type | None:
    found = [of for of in scope.world.types if of.kind in kinds]
    return scope.world.dice.choice(found) if found else None


def reading_lambda(scope: Scope, takes: Type | None, gives: Type) -> str:
    argument = [Variable(scope.world.dice.name("x"), takes)] if takes else []
    inside = scope.changing_nothing(LIFETIME).seeing(*argument)
    body = expression(inside, gives, 1)
    if takes and gives == INT:
        body = f"{scope.world.mix(body + ' % 5', argument[0].name, takes)} % 3"  # with many ties
    return f"fn({''.join(each.name for each in argument)}) => {body}"


def _key(scope: Scope, item: Type) -> str:
    of = scope.world.dice.choice([INT, scope.world.dice.choice([of for of in scope.world.types if of.ordered])])
    return f"by = {reading_lambda(scope, item, of)}"


def deferred(scope: Scope, depth: int, *first: str) -> Lines:
    inside = replace(scope, effects=scope.effects - {"wait"}, in_loop=False, in_defer=True)
    return braces("defer", [*first, *block(inside, depth)])


class ValueExpressions(Expressions):
    def options(self, of: Type) -> list[Option[str]]:
        forms = FORMS.get(str(of), ())
        return [
            (2 if forms else 0, lambda: self.fill(*forms)),
            (2 if optional_of(of) in self.world.types else 0, lambda: self.unwrap(of)),
            (1, lambda: self.match_data(of)),
            (0.7, lambda: f"twice({self.sub(of)}, {reading_lambda(self.scope, of, of)})"),
            (0.7 if list_of(of) in self.world.types else 0, lambda: self.extreme(of)),
            (8 if of.kind in ("optional", "variant") else 2, lambda: self.of_its_kind(of)),
        ]

    def unwrap(self, of: Type) -> str:
        held = self.sub(optional_of(of))
        if self.scope.hazard():
            return f"{held}.value()"
        return self.dice.choice(["({} ?? {})", "({} ?? {})", "({} ?? some({})).value()"]).format(held, self.sub(of))

    def match_data(self, of: Type) -> str | None:
        subject = _any_of_kind(self.scope, "variant")
        if subject is None:
            return None
        cases = (f"{text} => {expression(self.scope.seeing(*names), of, self.depth - 1)}"
                 for text, names in _arms(self.dice, subject))
        return f"(match {self.sub(subject)} {{ {', '.join(cases)} }})"

    def extreme(self, of: Type) -> str:
        items = self.sub(list_of(of))
        items = items if self.scope.hazard() else f"with({items}, {self.sub(of)})"
        return f"{self.dice.choice(['min', 'max'])}({items}, {_key(self.scope, of)})"

    def of_its_kind(self, of: Type) -> str | None:
        match of.kind:
            case "optional":
                return self.optional(of, of.parts[0])
            case "variant":
                member = self.dice.choice(of.parts)
                return self.struct(member) if member.parts else member.name
            case "struct":
                fields = self.dice.sample(list(zip(of.labels, of.parts)), self.dice.randint(1, len(of.parts)))
                changes = (f"{label} = {expected(self.scope, part, self.depth - 1)}" for label, part in fields)
                return f"{self.sub(of)}.with({', '.join(changes)})"
            case "list":
                return self.dice.first_possible([(1, lambda: f"clip({self.sub(of)} + {self.sub(of)})"),
                                                 (1, lambda: self.slice(of)), (1, lambda: self.pairs(of.parts[0]))])
            case "bool" if tested := _any_of_kind(self.scope, "optional"):
                other = self.dice.choice(["none", self.sub(tested.parts[0])])
                return f"({self.sub(tested)} {self.dice.choice(['==', '!='])} {other})"
            case "string" if self.scope.hazard():
                return f"{self.sub(of)}[0..{self.sub(INT)} % 2]"
        return None

    def optional(self, of: Type, held: Type) -> str:
        searched = self.container("list")
        return self.dice.first_possible([
            (2, lambda: f"some({self.sub(held)})"),
            (1, lambda: f"({self.sub(of)} ?? {self.sub(of)})"),
            (1, lambda: f"({self.sub(BOOL)} ? {self.sub(of)} : none)"),
            (0.5, lambda: f"read_like(str({self.sub(held)}), {self.sub(held)})"),
            (0.5, lambda: f"read_like({self.sub(STRING)}, {self.sub(held)})"),
            (2, lambda: f"{self.sub(searched)}.index_of({self.sub(searched.parts[0])})"
             if searched and held == INT else None),
        ])

    def slice(self, of: Type) -> str | None:
        place = find_place(self.scope, lambda found: found == of)
        if place is None:
            return None
        start = "1" if self.scope.hazard() else f"div({place.text}.len(), 2)"
        return self.guarded(place, f"{place.text}[{start}..{place.text}.len()]", of)

    def pairs(self, item: Type) -> str:
        inside, clauses = self.scope, []
        for _ in range(2):
            variable, source = loop_head(inside, 0)
            inside = inside.seeing(variable)
            clauses.append(f"for {variable.name} in {source}")
            clauses += [f"if {expression(inside, BOOL, 1)}" for _ in range(self.dice.choice([0, 0, 1, 2]))]
        return f"clip([{expression(inside, item, 0)} {' '.join(clauses)}])"


class ValueStatements(Statements):
    def options(self) -> list[Option[Lines]]:
        nested = self.depth > 0
        return [
            (2 * nested, self.if_let), (0.6 * nested, self.while_let), (1.5 * nested, self.match_data),
            (1.5, self.reorder), (0.6, self.change_bits), (1.2 * nested, lambda: deferred(self.scope, self.depth - 1)),
            (0.2 * ("print" in self.scope.effects), lambda: [f'warn("odd " + str({self.value(INT)}));']),
        ]

    def body(self, scope: Scope, names: list[Variable]) -> Lines:
        """A block that reads the names at its start or at its end."""
        reading = [line for name in names for line in record(scope, name)]
        lines = block(scope.seeing(*names), self.depth - 1)
        return self.dice.choice([reading + lines, lines + reading])

    def if_let(self) -> Lines | None:
        of = _any_of_kind(self.scope, "optional", "variant")
        if of is None:
            return None
        held = Variable(self.dice.name("b"), of.parts[0])
        text, names = (held.name, [held]) if of.kind == "optional" else pattern(self.dice, self.dice.choice(of.parts))
        lines = braces(f"if let {text} = {self.value(of)}", self.body(self.scope, names))
        if self.dice.chance(0.4):
            lines[-1:] = braces("} else", block(self.scope, 0))
        return lines

    def while_let(self) -> Lines | None:
        of = _any_of_kind(self.scope, "optional")
        if of is None:
            return None
        first, second, held = self.dice.name("n"), self.dice.name("n"), Variable(self.dice.name("b"), of.parts[0])
        body = [f"{first} = {second};", f"{second} = none;", *self.body(replace(self.scope, in_loop=True), [held])]
        starts = [f"var {name}: {of} = {expected(self.scope, of, 1)};" for name in (first, second)]
        return starts + braces(f"while let {held.name} = {first}", body)

    def match_data(self) -> Lines | None:
        of = _any_of_kind(self.scope, "variant")
        if of is None:
            return None
        cases = [line for text, names in _arms(self.dice, of)
                 for line in braces(f"{text} =>", self.body(self.scope, names))]
        return braces(f"match {expression(self.scope, of, 1)}", cases)

    def reorder(self) -> Lines | None:
        place = find_place(self.scope, lambda of: of.kind == "list", writable=True)
        if place is None:
            return None
        ways = ["reverse()", f"sort({_key(self.scope, place.type.parts[0])})"]
        ways += ["shuffle()"] * ("chance" in self.scope.effects)
        return self.guarded(place, f"{place.text}.{self.dice.choice(ways)};")

    def change_bits(self) -> Lines | None:
        place = find_place(self.scope, lambda of: of == INT, writable=True)
        if place is None:
            return None
        change = f"{self.dice.choice(['&', '|', '^', '<<', '>>'])}= {expression(self.scope, INT, 1)} % 8"
        return self.guarded(place, f"{place.text} &= 1023; {place.text} {change};")


def value_expressions(scope: Scope, of: Type, depth: int) -> list[Option[str]]:
    return ValueExpressions(scope, depth).options(of)


def value_statements(writer: BlockWriter) -> list[Option[Lines]]:
    return ValueStatements(writer.scope, writer.depth).options()
