"""Blocks of statements, as lists of lines. Every loop ends, and no container grows past a few elements."""

from dataclasses import replace

from .datatypes import BOOL, INT, REAL, Type
from .dice import Option
from .expressions import arms, call, expected, expression, loop_head, short_string, subject_type
from .places import Place, find_place
from .scope import Port, Scope, Variable

Lines = list[str]
LONGEST = 9


def braces(head: str, body: Lines) -> Lines:
    return [f"{head} {{", *(f"  {line}" for line in body), "}"]


def block(scope: Scope, depth: int = 2) -> Lines:
    """Some statements, after which the locals that they declared go into the rolling hash."""
    writer = Statements(scope, depth)
    count = scope.world.dice.randint(1, max(1, scope.world.profile.statements + depth - 2))
    lines = [line for _ in range(count) for line in writer.statement()]
    declared = writer.scope.variables[len(scope.variables):]
    # A frame keeps only what is live, so where code waits some locals must die early.
    kept = [local for local in declared if "wait" not in scope.effects or scope.world.dice.chance(0.6)]
    return lines + [line for local in kept for line in record(scope, local)]


def record(scope: Scope, value: Variable) -> Lines:
    return [f"{scope.digest} = {scope.world.mix(scope.digest, value.name, value.type)};"] if scope.digest else []


def emit(scope: Scope, port: Port) -> str:
    index = f"[{expression(scope, INT, 1)} % {port.length + scope.hazard()}]" if port.length else ""
    return f"emit {port.name}{index}{f'({payload(scope, port.type)})' if port.type else ''};"


def payload(scope: Scope, of: Type) -> str:
    dice = scope.world.dice
    match scope.world.profile.payload:
        case "small":
            return dice.choice(["1", "2", "-1", "100", f"{expression(scope, BOOL, 1)} ? 1 : 0"])
        case "int":
            return dice.choice(["h", "id", expected(scope, of)])
        case "huge":
            # A sum of these may overflow on the way, though its total fits.
            return f"(h % 3 - 1) * {dice.choice([2 ** 33, 2 ** 59, 2 ** 60, 2 ** 61, 2 ** 62])}"
        case "real":
            # A sum of these depends on its order.
            return f"h % 1000 / 7 * {dice.choice(['1', '1e-7', '1e5'])}"
    return expected(scope, of)


class Statements:
    def __init__(self, scope: Scope, depth: int) -> None:
        self.scope, self.depth, self.dice = scope, depth, scope.world.dice

    def statement(self) -> Lines:
        scope, nested = self.scope, self.depth > 0

        def needing(effect: str, weight: float) -> float:
            return weight if effect in scope.effects else 0

        options: list[Option[Lines]] = [
            (3, self.declare), (4, self.assign), (2, self.update), (5, self.change_container), (3, self.call),
            (2 * nested, self.branch), (1.5 * nested, self.for_loop), (0.6 * nested, self.while_loop),
            (0.8 * nested, self.match), (2.5 if scope.in_loop else 0.5, self.leave), (0.4, self.assertion),
            (needing("emit", 4), lambda: [emit(scope, self.dice.choice(scope.outputs))]),
            (needing("keep", 1), lambda: [f"if {self.value(BOOL)} {{ keep; }}"]),
            (needing("stop", 0.1), lambda: [f"if turns > 3 && h % 17 == 0 && {self.value(BOOL)} {{ stop; }}"]),
            (needing("print", 0.4), lambda: [f'print("saw", {self.value(scope.world.any_type())});']),
            *(option for source in scope.world.statements for option in source(self)),
        ]
        return self.dice.first_possible(options)

    def value(self, of: Type) -> str:
        return expression(self.scope, of)

    def guarded(self, place: Place, statement: str) -> Lines:
        guard = place.guard(self.scope)
        return [f"if {guard} {{ {statement} }}" if guard else statement]

    def declare(self) -> Lines:
        local = Variable(self.dice.name("v"), self.scope.world.any_type(), writable=self.dice.chance(0.7))
        rest = self.dice.first_possible([
            (3, lambda: f" = {self.value(local.type)}"),
            (2, lambda: f": {local.type} = {expected(self.scope, local.type)}"),
            (local.writable, lambda: f": {local.type}"),
        ])
        self.scope = self.scope.seeing(local)
        return [f"{'var' if local.writable else 'let'} {local.name}{rest};"]

    def assign(self) -> Lines | None:
        place = find_place(self.scope, lambda _: True, writable=True)
        return self.guarded(place, f"{place.text} = {expected(self.scope, place.type)};") if place else None

    def update(self) -> Lines | None:
        place = find_place(self.scope, lambda of: of.kind in ("int", "real", "time", "string"), writable=True)
        if place is None:
            return None
        if place.type.kind == "string":
            return self.guarded(place, f"{place.text} += {short_string(self.scope)};")
        modulus = "3s" if place.type.kind == "time" else "13"
        changes = [f"{sign}= {self.value(place.type)} % {modulus}" for sign in "+-"] + [f"%= {modulus}", "*= -1"]
        if place.type != INT:
            changes += ["/= 2", f"*= {self.value(REAL)} % 1"]
        return self.guarded(place, f"{place.text} {self.dice.choice(changes)};")

    def change_container(self) -> Lines | None:
        place = find_place(self.scope, lambda of: of.kind in ("list", "map"), writable=True)
        if place is None:
            return None
        name, key, item = place.text, place.type.parts[0], place.type.parts[-1]
        roomy, value = place.needing(f"{name}.len() < {LONGEST}"), expected(self.scope, item)
        changes = [(place.needing(f"{name}.len() > 4"), ".clear()")]
        if place.type.kind == "map":
            changes += [(roomy, f"[{self.value(key)}] = {value}")] * 4
            changes += [(place.not_empty(), f".remove({name}.keys()[3 % {name}.len()])")]
        else:
            changes += [(roomy, f".push({value})"), (roomy, f".push_front({value})")] * 2
            changes += [(roomy, f".insert(div({name}.len(), 2), {value})"), (place.not_empty(), ".pop_front()")]
            changes += [(place, ".sort()")] * item.ordered
        where, change = self.dice.choice(changes)
        return self.guarded(where, f"{name}{change};")

    def call(self) -> Lines | None:
        functions = [*self.scope.functions, *self.scope.world.methods]
        made = call(self.scope, self.dice.choice(functions), 1) if functions else None
        return self.guarded(made, f"{made.text};") if made else None

    def branch(self) -> Lines:
        lines = braces(f"if {self.value(BOOL)}", block(self.scope, self.depth - 1))
        if self.dice.chance(0.2):
            lines[-1:] = braces(f"}} else if {self.value(BOOL)}", block(self.scope, 0))
        if self.dice.chance(0.4):
            lines[-1:] = braces("} else", block(self.scope, self.depth - 1))
        return lines

    def loop_body(self, variable: Variable) -> Lines:
        inside = replace(self.scope.seeing(variable), in_loop=True)
        return record(inside, variable) + block(inside, self.depth - 1)

    def for_loop(self) -> Lines:
        variable, source = loop_head(self.scope, 1)
        return braces(f"for {variable.name} in {source}", self.loop_body(variable))

    def while_loop(self) -> Lines:
        counter = Variable(self.dice.name("n"), INT)
        head = f"while {counter.name} < 3 && ({self.value(BOOL)} || {counter.name} == 0)"
        return [f"var {counter.name} = 0;", *braces(head, [f"{counter.name} += 1;", *self.loop_body(counter)])]

    def match(self) -> Lines:
        subject = subject_type(self.scope)
        cases = [line for pattern in arms(self.scope, subject)
                 for line in braces(f"{pattern} =>", block(self.scope, 0))]
        return braces(f"match {expression(self.scope, subject, 1)}", cases)

    def leave(self) -> Lines | None:
        result = self.scope.result
        jumps = [] if self.scope.in_defer else [f"return {expected(self.scope, result)}" if result else "return"]
        jumps += ["break", "continue"] * self.scope.in_loop
        return [f"if {self.value(BOOL)} {{ {self.dice.choice(jumps)}; }}"] if jumps else None

    def assertion(self) -> Lines:
        bound = 4 if self.scope.hazard() or self.scope.hazard() else 5
        reason = f', "because " + {short_string(self.scope)}' if self.dice.chance(0.6) else ""
        return [f"assert {self.value(INT)} % 5 < {bound}{reason};"]
