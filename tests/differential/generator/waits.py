"""The statements and expressions of processes. Times are mostly a few whole seconds, so that nearly everything ties."""

from dataclasses import replace

from .datatypes import BOOL, INT, TASK, Type
from .dice import Option
from .expressions import arguments, expected, expression
from .places import find_place
from .scope import BlockWriter, Scope, Variable
from .statements import Lines, block, braces, emit, record
from .values import deferred, reading_lambda

CREW = 3  # the length of a model's list of tasks, and the number of values of its `level`


def mark(scope: Scope) -> Lines:
    """Puts this place and the time into the rolling hash, which so depends on the order in which processes go on."""
    dice = scope.world.dice
    draws = "draws" in scope.features and "chance" in scope.effects and dice.chance(0.4)
    place = dice.choice(["uniform_int(0, 999)", "choose(0, 999)"]) if draws else dice.randrange(1000)
    return [f"{scope.digest} = mark({scope.digest}, {place});"] if scope.digest else []


def farewells(scope: Scope) -> Lines:
    """Perhaps some `defer`s that leave a mark, for the start of a block."""
    count = scope.world.dice.choice([0, 1, 1, 2]) if "defer" in scope.features and scope.digest else 0
    return [f"defer {{ {mark(scope)[0]} }}" for _ in range(count)]


def small(scope: Scope, below: int) -> str:
    dice = scope.world.dice
    return str(dice.randrange(below)) if dice.chance(0.5) else f"{expression(scope, INT, 0)} % {below}"


def duration(scope: Scope, endless: float = 0) -> str:
    if scope.hazard():
        return f"({small(scope, 9)} - 1) * 1s"
    dice, draws = scope.world.dice, "chance" in scope.effects
    return dice.first_possible([
        (2, lambda: "0"), (5, lambda: "1s"), (2, lambda: "2s"), (0.5, lambda: "500ms"), (endless, lambda: "inf"),
        (3, lambda: f"{expression(scope, INT, 0)} % 3 * 1s"),
        (draws, lambda: dice.choice(["uniform_int(0, 2) * 1s", "choose(0, 2) * 1s", "exponential(1s)"])),
        (0.5 * ("now" in scope.effects), lambda: "2s - now % 2s"),
    ])


def task(scope: Scope) -> str:
    known = [each.name for each in scope.variables if each.type == TASK] * 2 + ["this_task()"]
    return scope.world.dice.choice(known + [f"crew[{small(scope, CREW)}]"] * 4 * ("crew" in scope.features))


def condition(scope: Scope) -> str:
    dice, features, inside = scope.world.dice, scope.features, scope.changing_nothing()
    state = [each for each in scope.variables if each.is_state]

    def on_state() -> str:
        read = dice.choice(state)
        return f"{scope.world.mix('0', read.name, read.type)} % 3 {dice.choice(['==', '!='])} {small(inside, 3)}"

    tests = [dice.first_possible([
        (5 * ("level" in features), lambda: f"level {dice.choice(['==', '==', '!='])} {small(inside, CREW)}"),
        (2 * ("crew" in features), lambda: f"{task(inside)}.done()"),
        (1.5 * ("crew" in features), lambda: f"crew[{small(inside, CREW)}] {dice.choice(['==', '!='])} this_task()"),
        (3 * ("pools" in features), lambda: f"pools[{small(inside, 2)}].available()"),
        (2 * ("store" in features), lambda: "store.len() > 0"),
        (2 * ("tank" in features), lambda: "tank.level() > 2"),
        (bool(scope.digest), lambda: f"{scope.digest} % 3 == 0"),
        (2 * bool(state), on_state),
        (1.5, lambda: expression(inside, BOOL, 1)),
    ]) for _ in range(dice.choice([1, 1, 2]))]
    return dice.choice([" || ", " || ", " && "]).join(tests)


def start(scope: Scope) -> str:
    process = scope.world.dice.choice(scope.processes)
    return f"start {process.name}({arguments(scope, process, 1)})"


def waiting_expressions(scope: Scope, of: Type, depth: int) -> list[Option[str]]:
    if "wait" not in scope.effects or "operands" not in scope.features:
        return []
    features = scope.features

    def operand() -> str:
        return expression(scope, of, depth - 1)

    return [
        (3, lambda: f"slowly({operand()}, {duration(scope)})"),
        (4 * (of == INT and bool(scope.digest)),
         lambda: f"({scope.digest} % 101 + slowly({operand()}, {duration(scope)}) % 101)"),
        (1, lambda: f"later({duration(scope)}, {reading_lambda(scope, None, of)})"),
        ("after" in features, lambda: f"in_time({operand()}, {operand()}, {duration(scope)})"),
        (2 * (of == BOOL and "sleep" in features), lambda: f"sleep({duration(scope)})"),
    ]


class StoryStatements:
    def __init__(self, writer: BlockWriter) -> None:
        self.writer, self.scope, self.depth = writer, writer.scope, writer.depth
        self.world, self.dice = writer.scope.world, writer.scope.world.dice

    def weight(self, weight: float, effect: str, *any_of: str) -> float:
        """0 unless the code may have the effect, and one of the features."""
        allowed = effect in self.scope.effects and (not any_of or not self.scope.features.isdisjoint(any_of))
        return weight * allowed * self.world.profile.story_weight

    def declare(self, of: Type, value: str) -> Lines:
        """A local that the rest of the block sees, and that goes into the hash at once."""
        local = Variable(self.dice.name("v"), of)
        self.writer.scope = self.scope.seeing(local)
        return [f"let {local.name} = {value};", *record(self.scope, local)]

    def options(self) -> list[Option[Lines]]:
        if not self.scope.features:
            return []
        scope, weight, nested = self.scope, self.weight, self.depth > 0
        return [
            (weight(4, "wait"), lambda: self.wait(scope)),
            (weight(3, "wait", "until"), lambda: [f"wait until {condition(scope)};", *mark(scope)]),
            (weight(1, "wait", "until"), self.wait_for_change),
            (weight(1 * ({"crew", "level"} <= scope.features), "wait", "until"), self.wait_for_turn),
            (weight(0.7 * nested, "wait", "when"), self.count_until_stopped),
            (weight(2.5, "wait", "sleep"), self.sleep),
            (weight(4 * nested, "wait", "after", "when"), lambda: self.attempt([], [])),
            (weight(1.5, "wait", "defer"), lambda: self.defer([])),
            (weight(0.7, "write", "defer"), lambda: braces(
                f"if {small(scope, 3)} != 0", farewells(scope) + farewells(scope) + mark(scope))),
            (weight(1.5 * nested, "wait"), self.loop),
            (weight(1.5 * ("crew" in scope.features), "wait", "operands"), self.wait_for_operand),
            (weight(max(2, 8 / (self.world.profile.story_weight or 1)) * nested, "wait"), self.lone_local),
            (weight(2.5 * bool(scope.processes), "tasks"), self.start),
            (weight(3, "tasks", "crew"), self.use_task),
            (weight(2, "write", "level"), lambda: [f"level = (level + 1 + {small(scope, 2)}) % {CREW};"]),
            (weight(1, "emit"), lambda: [emit(scope, self.dice.choice(scope.outputs))]),
        ]

    def wait(self, scope: Scope, endless: float = 0.2) -> Lines:
        time = duration(scope, endless)
        if "between" in scope.features and self.dice.chance(0.4):
            window = self.dice.choice(["between(1s, 1s)", "between(1s, 1s + tick)", "between(0, 0)", "between(0, 2s)"])
            time = self.dice.choice([window, window, f"{expression(scope, BOOL, 0)} ? {window} : {time}"])
        return [f"wait {time};", *mark(scope)]

    def wait_for_change(self) -> Lines | None:
        """Any way of writing a variable must have the condition tested again."""
        state = [each for each in self.scope.variables if each.is_state]
        if not state:
            return None
        watched, before = self.dice.choice(state).name, self.dice.name("v")
        waits = [f"wait until {watched} != {before};", f"as_soon_as(fn() => {watched} != {before});"]
        return [f"let {before} = {watched};", self.dice.choice(waits), *mark(self.scope)]

    def wait_for_turn(self) -> Lines:
        """The condition reads no local, and yet differs among those that wait for it."""
        return [f"crew[h % {CREW}] = this_task();", "wait until crew[level] == this_task();", *mark(self.scope)]

    def count_until_stopped(self) -> Lines:
        """Only the process itself can make the condition of its arm true."""
        count = self.dice.name("n")
        opening = [*self.wait(self.scope, 0), f"{count} += 1;", *self.wait(self.scope)]
        return [f"var {count} = 0;", *self.attempt(opening, [], f"{count} > 0")]

    def wait_for_operand(self) -> Lines:
        """The index and the left operand are found before the wait, and the target after it."""
        return [f"scores[h % {CREW}] += h % 7 + slowly(1, {duration(self.scope)});", *mark(self.scope)]

    def sleep(self) -> Lines:
        enlist = [f"crew[{small(self.scope, CREW)}] = this_task();"] if "crew" in self.scope.features else []
        limit = "" if enlist and self.dice.chance(0.2) else duration(self.scope, 1)
        return enlist + self.declare(BOOL, f"sleep({limit})") + mark(self.scope)

    def attempt(self, opening: Lines, in_arms: Lines, test: str = "") -> Lines:
        """A `try`, with lines to put at the start of its body and of its arms."""
        scope = self.scope
        kinds = sorted(scope.features & {"after", "when"})
        inner, own = block(scope, self.depth - 1), self.wait(scope, endless=4)
        lines = braces("try", farewells(scope) + opening + self.dice.choice([inner + own, own + inner, inner]))
        on_entry = replace(scope, effects=scope.effects - {"wait"})
        for _ in range(self.dice.choice([1, 2, 2, 3])):
            kind = "when" if test else self.dice.choice(kinds)
            head = self.dice.choice(["1s", duration(on_entry, 1)]) if kind == "after" else test or condition(scope)
            more = block(scope, self.depth - 1) if self.dice.chance(0.5) else []
            lines[-1:] = braces(f"}} {kind} {head}", mark(scope) + in_arms + more)
        return lines + mark(scope)

    def defer(self, reading: Lines) -> Lines:
        first = mark(self.scope) + reading
        return deferred(self.scope, self.depth - 1, *first) if self.depth > 0 else braces("defer", first)

    def loop(self) -> Lines:
        index = Variable(self.dice.name("i"), INT)
        inside = replace(self.scope.seeing(index), in_loop=True)
        changing = f"{inside.digest or index.name} % 3"
        jump = [f"if {changing} == 0 {{ {self.dice.choice(['break', 'continue'])}; }}"] * self.dice.randrange(2)
        body = farewells(inside) + self.wait(inside, 0) + jump + block(inside, self.depth - 1)
        end = self.dice.choice(["2", "3", f"1 + {inside.digest or 2} % 3"])
        return braces(f"for {index.name} in 0..{end}", body)

    def lone_local(self) -> Lines:
        """A local that no other code sees, so that only one edge of the flow keeps it alive across a wait."""
        scope, features = self.scope, self.scope.features
        structs = [of for of in self.world.types if of.kind == "struct"]
        local = Variable(self.dice.name("v"), self.dice.choice(structs if self.dice.chance(0.3) else self.world.types))
        first, second = (expected(scope, local.type, 1) for _ in range(2))
        reading, change = record(scope, local), f"{local.name} = {second};"
        test = f"({self.world.mix('0', local.name, local.type)} + {'level' if 'level' in features else 0}) % 3 == 0"
        return [f"var {local.name}: {local.type} = {first};", *self.dice.first_possible([
            ("defer" in features,
             lambda: self.defer(reading) + self.wait(scope, 1) + self.dice.choice([[], [change]])),
            (bool(features & {"after", "when"}), lambda: self.attempt([*self.wait(scope), change], reading)),
            (bool(features & {"after", "when"}), lambda: self.attempt([*self.wait(scope), change], []) + reading),
            ("when" in features, lambda: self.attempt(self.dice.choice([[], [*self.wait(scope), change]]), [], test)),
            (3, lambda: [*self.wait(scope), part, *reading] if (part := self.change_part(local)) else None),
            ({"until", "level"} <= features, lambda: [f"wait until {test};", *mark(scope)]),
            (0.5, lambda: braces(f"for {self.dice.name('i')} in 0..2", [*reading, change, *self.wait(scope)])),
            (0.5, lambda: [*self.wait(scope), f"if {expression(scope, BOOL, 1)} {{ {change} }}", *reading]),
        ])]

    def change_part(self, local: Variable) -> str | None:
        place = find_place(Scope(self.world, (local,)), lambda of: of != local.type)
        if place is None:
            return None
        guard, change = place.guard(self.scope), f"{place.text} = {expected(self.scope, place.type, 0)};"
        return f"if {guard} {{ {change} }}" if guard else change

    def start(self) -> Lines:
        made = start(self.scope)
        if "crew" not in self.scope.features or self.dice.chance(0.3):
            return [f"if spend() {{ {made}; }}"]
        if self.dice.chance(0.5):
            return [f"if spend() {{ crew[{small(self.scope, CREW)}] = {made}; }}"]
        return self.declare(TASK, f"spend() ? {made} : crew[0]")

    def use_task(self) -> Lines:
        one, other = task(self.scope), task(self.scope)
        return self.dice.first_possible([
            (4 * ("sleep" in self.scope.features), lambda: [f"{one}.wake();"]),
            (4 * ("cancel" in self.scope.features), lambda: [f"{one}.cancel();"]),
            (1, lambda: self.declare(BOOL, self.dice.choice([f"{one}.done()", f"{one} < {other}"]))),
            (1, lambda: [f"crew[{small(self.scope, CREW)}] = {one};"]),
            (0.5, lambda: [f"notes[{one}] = h % 100;"]),
            (0.5, lambda: [f"print({one});"]),
        ])


def story_statements(writer: BlockWriter) -> list[Option[Lines]]:
    return StoryStatements(writer).options()
