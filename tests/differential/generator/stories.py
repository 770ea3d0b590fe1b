"""Atomic models in process form. All come to rest: `fuel` bounds their starts, and `turns` their handlers."""

from dataclasses import replace

from .atomics import AtomicWriter
from .datatypes import INT, literal
from .declarations import define
from .expressions import arguments
from .resources import declare_desk, resource_members, resource_statements
from .scope import HANDLER, LIFETIME, PROCESS, PURE, STORY_INIT, Function, Scope, Variable, World
from .statements import Lines, block, braces, emit, record
from .waits import CREW, farewells, mark, start, story_statements, waiting_expressions

PRELUDE = """\
fn mark(h: int, place: int) -> int { return mix(mix(h, place), ticks(now)); }
fn mix_task(h: int, t: task) -> int { return mix(h, t.done() ? 1 : 0); }
fn slowly<T>(x: T, d: time) -> T { wait d; return x; }
fn later<T>(d: time, f: fn() -> T) -> T { wait d; return f(); }
fn in_time<T>(x: T, late: T, d: time) -> T { try { return slowly(x, 1s); } after d { } return late; }
fn as_soon_as(holds: fn() -> bool) { wait until holds(); }""".split("\n")

# Each model uses only some features, since the compiler leaves out what a model does not need. These need no state:
STATELESS = ("until", "sleep", "after", "when", "defer", "operands", "between", "draws")
LIBRARY = ("pools", "store", "tank", "work")
FEATURES = (*STATELESS, *LIBRARY, "level", "crew", "cancel", "desks")


def _some_features(world: World) -> frozenset[str]:
    dice, profile = world.dice, world.profile
    share = dice.choice([0.4, 0.8, 0.95, 0.95])
    chances = {feature: share for feature in FEATURES}
    chances |= {feature: 0.55 if profile.name == "resources" else 0 for feature in LIBRARY}
    chances["between"] = share * (profile.open_ties and not profile.parallel)
    chances["desks"] = share * bool(world.waiting_methods)
    chances["level"] = chances["crew"] = max(share, 0.8)
    return frozenset({"waits", *(feature for feature in FEATURES if dice.chance(chances[feature]))})


def declare_waiting_library(file: Scope) -> tuple[Scope, Lines]:
    """What waits but stands before the models."""
    world, dice = file.world, file.world.dice
    world.expressions.append(waiting_expressions)
    world.statements += [story_statements, resource_statements]
    lines = ["import std.process;"] * (world.profile.name == "resources") + PRELUDE
    outside = replace(file, features=_some_features(world) & {"waits", *STATELESS})
    if dice.chance(0.7 if world.profile.name == "frames" else 0.2):
        world.waiting_methods, text = declare_desk(outside)
        lines += text
    if dice.chance(0.3):
        function, text = define(outside, dice.name("g"), LIFETIME | {"wait"})
        return replace(file, functions=(*file.functions, function)), lines + text
    return file, lines


class StoryWriter(AtomicWriter):
    external = HANDLER
    taking = "h = fold(h, x); if spend() { start carry(x); }"

    def state(self) -> Lines:
        lines = super().state()
        self.scope = replace(self.scope, features=_some_features(self.world))
        lines += [f"state fuel = {self.dice.choice([4, 12, 30])};",
                  "fn spend() -> bool { fuel -= 1; return fuel >= 0; }"]
        if "level" in self.scope.features:
            lines.append("state level = 0;")
            self.scope = self.scope.seeing(Variable("level", INT))
        if "crew" in self.scope.features:
            lines += [f"state crew: list<task> = [zero(); {CREW}];", "state notes: map<task, int>;",
                      "report by_age = notes.values();", f"report state scores = [0; {CREW}];"]
        count = 0 if self.passive else self.dice.randint(1, 2 if self.profile.name == "frames" else 4)
        self.processes = [self.signature() for _ in range(count)]
        # Only `init` starts the others.
        again = self.processes[:self.dice.randint(0, count) or self.dice.randint(0, count)]
        self.scope = replace(self.scope, processes=tuple(again))
        return lines + resource_members(self.scope)

    def signature(self) -> Function:
        types = [self.dice.choice([INT, self.world.any_type()]) for _ in range(self.dice.randint(0, 2))]
        parameters = tuple(Variable(self.dice.name("p"), of) for of in types)
        return Function(self.dice.name("P"), parameters, None, required=self.dice.randint(1, 2))

    def functions(self) -> Lines:
        lines: Lines = []
        outer = self.scope.functions
        for _ in range(self.dice.randint(0, 2)):
            effects = self.dice.choice([PURE, HANDLER, PROCESS, PROCESS, PROCESS])
            # Each calls only the one before it, which bounds the cost of a call.
            inside = replace(self.scope, digest="h", functions=(*outer, *self.scope.functions[len(outer):][-1:]))
            function, text = define(inside, self.dice.name("a"), effects)
            self.scope = replace(self.scope, functions=(*self.scope.functions, function))
            lines += text
        return lines

    def process(self, process: Function) -> Lines:
        heads = [f"{each.name}: {each.type}{f' = {literal(self.dice, each.type)}' * (at >= process.required)}"
                 for at, each in enumerate(process.parameters)]
        scope = self.within(PROCESS).seeing(*process.parameters)
        late = [line for each in process.parameters if self.dice.chance(0.6) for line in record(scope, each)]
        body = farewells(scope) + mark(scope) + block(scope, 1) + block(scope) + late + mark(scope)
        return braces(f"process {process.name}({', '.join(heads)})", body)

    def pulse(self) -> Lines:
        """Keeps the others going: it makes their conditions true in turn, wakes them, cancels them and starts more."""
        scope = self.within(HANDLER)
        beats = {"level": f"level = (level + 1) % {CREW};", "crew": f"crew[beat % {CREW}].wake();",
                 "tank": "try { tank.put(1.0); } after 0 { }",
                 "pools": "if beat % 4 == 3 { pools[0].resize(1); pools[1].resize(2); }"}
        body = [line for feature, line in beats.items() if feature in scope.features]
        if {"crew", "cancel"} <= scope.features:
            body.append(f"if beat > 0 && h % 3 == 0 {{ crew[div(h, 3) % {CREW}].cancel(); }}")
        if scope.processes:
            body.append(f"if spend() {{ {self.enlisted(start(scope))}; }}")
        self.dice.shuffle(body)
        return braces("process pulse()", braces(f"for beat in 0..{self.dice.choice([6, 14])}", ["wait 1s;", *body]))

    def enlisted(self, started: str) -> str:
        has_room = "crew" in self.scope.features and self.dice.chance(0.7)
        return f"crew[{self.dice.randrange(CREW)}] = {started}" if has_room else started

    def behaviour(self) -> Lines:
        scope = self.within(STORY_INIT)
        lines = [line for process in self.processes for line in self.process(process)]
        lines += ["process carry(x: T) { wait h % 2 * 1s; emit got(x); }"] * self.generic
        crowded = [self.dice.choice(self.processes)] if self.processes and self.dice.chance(0.4) else []
        first = [each for each in self.processes if each not in crowded]
        first += list(scope.processes) * self.dice.randint(0, 2)
        starts = [f"{self.enlisted(f'start {each.name}({arguments(scope, each, 1)})')};" for each in first]
        for process in crowded:
            # So many that the scheduler's heaps and lines are deep, and are cleared of what is stale.
            member = Variable(self.dice.name("i"), INT)
            crowd = self.enlisted(f"start {process.name}({arguments(scope.seeing(member), process, 1)})")
            starts.append(f"for {member.name} in 0..{self.dice.choice([3, 40])} {{ {crowd}; }}")
        if self.processes and self.dice.chance(0.85):
            lines += self.pulse()
            starts.append("start pulse();")
        self.dice.shuffle(starts)
        return lines + braces("init", starts + (block(scope, 0) if self.dice.chance(0.3) else []))

    def timing(self) -> Lines:
        return ["turns += 1;"]

    def code(self, effects: frozenset[str], *variables: Variable) -> Lines:
        scope = self.within(effects).seeing(*variables)
        replies = not self.processes or self.dice.chance(0.3)
        reply = [emit(scope, self.dice.choice(self.outputs))] if replies else []
        return braces("if turns < 20", reply + block(scope, 1))

    def confluent(self) -> Lines:
        return []
