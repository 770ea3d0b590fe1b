"""Code that uses structs whose methods wait: those of std.process, and a generated one, `Desk`."""

from dataclasses import replace

from .datatypes import BOOL, INT, TIME, Type
from .declarations import define
from .dice import Option
from .expressions import arguments, expected, expression
from .scope import LIFETIME, BlockWriter, Function, Scope, Variable, World
from .statements import Lines, braces
from .waits import StoryStatements, condition, duration, mark, small

DESK = Type("desk", "Desk")


def stored_type(world: World) -> Type:
    return world.types[-1]


def declare_desk(file: Scope) -> tuple[list[Function], Lines]:
    """The struct, which has a rolling hash `g` of its own, and its methods. Each may call the one before it."""
    dice = file.world.dice
    field = Variable(dice.name("f"), file.world.any_type(), True, True)
    inside = replace(file.seeing(field, Variable("g", INT)), digest="g", functions=())
    methods, body = [], ["g: int;", f"{field.name}: {field.type};"]
    for _ in range(dice.randint(1, 2)):
        method, lines = define(inside, dice.name("m"), LIFETIME | {"write", "wait"}, DESK)
        methods.append(method)
        inside = replace(inside, functions=(replace(method, owner=None),))
        body += lines
    mixed = file.world.mix("mix(h, x.g)", f"x.{field.name}", field.type)
    return methods, [*braces("struct Desk", body), f"fn mix_Desk(h: int, x: Desk) -> int {{ return {mixed}; }}"]


def resource_members(scope: Scope) -> Lines:
    dice = scope.world.dice
    members = {
        "desks": ["report state desk: Desk;", "report state desks = [Desk(), Desk(g = 1)];",
                  'report state named = ["a": Desk(), "b": Desk(g = 2)];'],
        "pools": [f"state pools = [Pool(1), Pool(2, preempt = true, warmup = {dice.choice(['0', '2s'])})];",
                  "report pooled = [[p.size(), p.busy(), p.free(), p.waiting()] for p in pools];",
                  "report means = [[p.mean_queue(), p.utilisation()] for p in pools];",
                  "report waits = [p.mean_wait() for p in pools];"],
        "store": [f"state store: Store<{stored_type(scope.world)}> = Store({dice.randint(1, 3)});",
                  "report stored = store.items();", "report mean_length = store.mean_length();"],
        "tank": ["state tank = Tank(5.0, 2.0);", "report filled = tank.level();",
                 "report mean_level = tank.mean_level();"],
    }
    return [line for feature, lines in members.items() if feature in scope.features for line in lines]


class ResourceStatements(StoryStatements):
    def options(self) -> list[Option[Lines]]:
        scope, weight, item = self.scope, self.weight, stored_type(self.world)

        def waiting(call: str) -> Lines:
            return [f"{call};", *mark(scope)]

        return [
            (weight(4, "wait", "desks"), self.call_desk),
            (weight(1.5, "write", "desks"), self.move_desks),
            (weight(5, "wait", "pools"), self.acquire),
            (weight(6, "wait", "pools"), self.use),
            (weight(1.5, "tasks", "pools"), lambda: [
                f"pools[{small(scope, 2)}].resize({small(scope, 4)}, interrupt = {expression(scope, BOOL, 0)});"]),
            (weight(4, "wait", "store"), lambda: waiting(f"store.put({expected(scope, item, 1)})")),
            (weight(2, "wait", "store"), lambda: self.declare(item, "store.get()") + mark(scope)),
            (weight(2, "wait", "store"), lambda: self.take(item)),
            (weight(2, "tasks", "store"), lambda: self.declare(BOOL, f"store.offer({expected(scope, item, 1)})")),
            (weight(6, "wait", "tank"), lambda: waiting(
                f"tank.{self.dice.choice(['put', 'get'])}({small(scope, 3)} + 0.5)")),
            (weight(3, "wait", "work"), lambda: waiting(f"work({duration(scope)}, fn() => {condition(scope)})")),
        ]

    def call_desk(self) -> Lines:
        """Other processes change the receiver meanwhile, unless it is a local."""
        scope, local = self.scope, self.dice.name("v")
        receiver = self.dice.choice(["desk", f"desks[{small(scope, 2)}]", f"desks[{small(scope, 2)}]",
                                     f'named[{small(scope, 2)} == 0 ? "a" : "b"]', local])
        method = self.dice.choice(self.world.waiting_methods)
        made = f"{receiver}.{method.name}({arguments(scope, method, 1)})"
        lines = (self.declare(method.result, made) if method.result else [f"{made};"]) + mark(scope)
        return [f"var {local} = Desk();", *lines, f"h = mix_Desk(h, {local});"] if receiver == local else lines

    def move_desks(self) -> Lines:
        if self.scope.hazard():
            return ["desks = [desk];"]
        return [self.dice.choice(["desks.push_front(desks.pop());", "desks[0] = desk;", 'desk = named["a"];',
                                  "desk.g += 1;", "desks[1].g += 1;", "h = mix_Desk(h, desks[0]);",
                                  "desks = [desks[1], desk];"])]

    def acquire(self) -> Lines:
        pool, units = self.dice.name("v"), self.dice.choice([1, 1, 1, 2])
        return [f"let {pool} = {small(self.scope, 2)};",
                f"pools[{pool}].acquire({units}, priority = {small(self.scope, 3)});",
                f"defer {{ pools[{pool}].release({units}); }}", *mark(self.scope), *self.wait(self.scope, 0)]

    def use(self) -> Lines:
        scope = self.scope
        more = [f"units = 1 + {small(scope, 2)}", f"priority = {small(scope, 3)}", f"patience = {duration(scope)}"]
        given = [duration(scope), *self.dice.sample(more, self.dice.randint(0, 3))]
        return self.declare(TIME, f"pools[{small(scope, 2)}].use({', '.join(given)}) ?? -1s") + mark(scope)

    def take(self, item: Type) -> Lines:
        name, inside = self.dice.name("x"), self.scope.changing_nothing()
        mixed = self.world.mix("0", name, item)
        key = self.dice.choice(["", f", by = fn({name}) => real({mixed} % 2)"])
        fits = f"fn({name}) => {mixed} % 3 != {small(inside, 3)}"
        return self.declare(item, f"store.take({fits}{key})") + mark(self.scope)


def resource_statements(writer: BlockWriter) -> list[Option[Lines]]:
    return ResourceStatements(writer).options()
