"""Atomic models. Each keeps a rolling hash `h` of all it sees, and falls silent after a number of `turns`."""

from dataclasses import dataclass, replace

from .datatypes import BOOL, INT, REAL, TIME, Type, list_of
from .declarations import define
from .expressions import expected, expression
from .scope import COUPLING, EXTERNAL, INIT, INTERNAL, LIFETIME, OUTPUT, PURE, Function, Port, Scope, Variable, World
from .statements import Lines, block, braces, emit, record


@dataclass(frozen=True)
class Model:
    """What a coupled model needs to know of a child. Every model takes `id`, `period` and `weigh`."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    atomics: int = 1
    is_atomic: bool = True
    extra_arguments: str = ""


PARAMETERS = "id: int, period: time, weigh: fn(int) -> int = triple"
WEIGH = Function("weigh", (Variable("x", INT),), INT, LIFETIME, by_name=False)


def port_types(world: World) -> list[Type | None]:
    """A few types for all the ports of a program, so that most pairs of ports can be coupled plainly."""
    if world.profile.payload == "any":
        return [None, INT, INT, REAL, world.any_type(), world.types[-1]]
    return [{"signal": None, "real": REAL}.get(world.profile.payload, INT)]


def make_ports(world: World, stem: str, types: list[Type | None]) -> tuple[Port, ...]:
    dice = world.dice
    return tuple(Port(dice.name(stem), dice.choice(types), dice.choice([0, 0, 0, 1, 3]) * world.profile.port_arrays)
                 for _ in range(dice.choice([1, 1, 2, 3])))


class AtomicWriter:
    external = EXTERNAL  # what a handler may do
    taking = "h = fold(h, x); if held.len() < 2 { held.push(x); }"  # what a generic model does with an input `x`

    def __init__(self, file: Scope, types: list[Type | None], passive: bool) -> None:
        self.world, self.dice, self.profile = file.world, file.world.dice, file.world.profile
        self.passive = passive
        self.generic = self.profile.bags == "mixed" and self.profile.payload == "any" and self.dice.chance(0.25)
        self.inputs, self.outputs = make_ports(self.world, "i", types), make_ports(self.world, "o", types)
        self.scope = replace(file.seeing(Variable("id", INT)), outputs=self.outputs)

    def imitate(self, model: Model) -> None:
        """Takes the ports of another model, and no others."""
        self.generic = False
        self.inputs, self.outputs = model.inputs, model.outputs
        self.scope = replace(self.scope, outputs=self.outputs)

    def write(self) -> tuple[list[Model], Lines]:
        """The text, and the model once for each set of type arguments."""
        name = self.dice.name("A")
        body = [port.declare("in") for port in self.inputs] + [port.declare("out") for port in self.outputs]
        body += self.state() + self.functions() + self.behaviour() + self.receiving() + self.results()
        if not self.generic:
            return [Model(name, self.inputs, self.outputs)], braces(f"atomic {name}({PARAMETERS})", body)
        body += ["in put: T;", "out got: T;", "state held: list<T>;", "report held;"]
        models = [Model(f"{name}<{of}>", (*self.inputs, Port("put", of)), (*self.outputs, Port("got", of)),
                        extra_arguments=f", fold = mix{self.world.types.index(of)}")
                  for of in (INT, self.world.any_type())]
        return models, braces(f"atomic {name}<T>(fold: fn(int, T) -> int, {PARAMETERS})", body)

    def within(self, effects: frozenset[str]) -> Scope:
        return replace(self.scope.allowing(effects), digest="h" if "write" in effects else "")

    def state(self) -> Lines:
        derived = Variable(self.dice.name("d"), self.world.any_type())
        lines = [f"let {derived.name} = {expression(replace(self.scope, functions=(), may_fail=False), derived.type)};",
                 "assert period >= 0;", f"state h = id % 1000 + {self.dice.choice(['uniform_int(0, 999)', '1'])};",
                 "state turns = 0;"]
        self.scope = replace(self.scope.seeing(derived, Variable("h", INT), Variable("turns", INT)),
                             functions=(*self.scope.functions, WEIGH))
        for _ in range(self.dice.randint(0, self.profile.statements + 1)):
            variable = Variable(self.dice.name("s"), self.world.any_type(), True, True)
            start = f" = {expected(self.within(LIFETIME), variable.type)}" if self.dice.chance(0.7) else ""
            line = f"state {variable.name}: {variable.type}{start};"
            at_once = self.profile.values and self.dice.chance(0.3)
            lines += [f"report {line}"] if at_once else [line, f"report {variable.name};"]
            self.scope = self.scope.seeing(variable)
        return lines

    def functions(self) -> Lines:
        lines: Lines = []
        callable_from_all = replace(self.scope, digest="h")
        for _ in range(self.dice.randint(0, self.profile.statements - 1)):
            effects = self.dice.choice([PURE, INIT, INIT, OUTPUT, INTERNAL, EXTERNAL])
            function, text = define(callable_from_all, self.dice.name("a"), effects)
            self.scope = replace(self.scope, functions=(*self.scope.functions, function))
            lines += text
        return lines

    def lifetime(self) -> str:
        """A finite one, or a window."""
        profile, scope = self.profile, self.within(LIFETIME)
        if profile.schedule == "lockstep":
            return profile.lifetime
        if scope.hazard():
            return "(h % 23 - 1) * 1s"
        if profile.lifetime_bits:
            spread = f"tick * ((1 << h % {profile.lifetime_bits}) - {self.dice.choice(['0', 'h % 2', 'turns % 2'])})"
            return self.dice.choice([spread, spread, f"(h % 4 == 0 ? {spread} : tick * (h % 70))"])
        if profile.stirs_senders:
            # The calendar gives its events in order, but for those that were scheduled in the step before.
            return "(h % 3 == 0 ? 1s : 0s)"
        forms = ["1s", "period", "h % 3 * 1s", "(h % 4 + 1) * 500ms", "(id % 3 + 1) * period", "choose(0, 2) * 1s",
                 "exponential(1s)", f"abs({expression(scope, TIME)})", "(h % 5 == 0 ? 0s : 2s)"]
        windows = ["between(1s, 1s + h % 3 * tick)", "between(0, period)"]
        return self.dice.choice(forms + windows if profile.open_ties and not profile.parallel else forms)

    def behaviour(self) -> Lines:
        dice = self.dice
        lines = braces("init", block(self.within(INIT))) if dice.chance(0.3) else []
        if self.passive:
            return lines
        asleep = f"turns >= {dice.choice([3, 8, 20, 40])}" + dice.choice(["", "", " || h % 7 == 0"])
        if self.profile.stirs_senders:
            asleep = "turns >= 12 || h % 4 == 0"
        lifetime = self.lifetime()
        if "between" in lifetime or dice.chance(0.7):
            lines.append(f"ta = {asleep} ? inf : {lifetime};")
        else:
            lines += braces("ta", [f"if {asleep} {{ return inf; }}", f"return {lifetime};"])
        speaking = self.within(OUTPUT)
        sent = [emit(speaking, port) for port in self.outputs]
        sent = [f"if h % 3 != 0 {{ {line} }}" if dice.chance(0.3) else line for line in sent]
        sent += ["for x in held { emit got(x); }"] * self.generic
        lines += braces("output", sent + (block(speaking, 1) if dice.chance(0.5) else []))
        turn = ["turns += 1;", f"h = {self.world.mix('h', 'now', TIME)};"] + ["held.clear();"] * self.generic
        return lines + braces("internal", turn + self.code(INTERNAL))

    def code(self, effects: frozenset[str], *variables: Variable) -> Lines:
        wanted = self.profile.is_small or self.dice.chance(0.6)
        return block(self.within(effects).seeing(*variables)) if wanted else []

    def timing(self) -> Lines:
        """The start of an external event: it notes the clocks, and decides whether to keep."""
        scope = self.within(EXTERNAL)
        clocks = [clock for clock in ("elapsed", "remaining") if clock in scope.effects and self.dice.chance(0.5)]
        lines = [line for clock in clocks for line in record(scope, Variable(clock, TIME))]
        endings = ["restart;", "if h % 2 == 0 { keep; }"] + ["keep;"] * (not self.profile.stirs_senders)
        return [*lines, self.dice.choice(endings)]

    def handler(self, port: Port) -> Lines:
        index = [Variable("lane", INT)] if port.length else []
        value = [Variable("value", port.type)] if port.type and self.dice.chance(0.9) else []
        head = f"external {port.name}{'[lane]' * len(index)}{'(value)' * len(value)}"
        notes = [line for each in index + value for line in record(self.within(self.external), each)]
        notes.append(f"h = mix(h, {self.inputs.index(port)});")
        return braces(head, notes + self.timing() + self.code(self.external, *index, *value))

    def whole_bag(self, effects: frozenset[str]) -> Lines:
        scope, lines, readable = self.within(effects), [], []
        for port in self.inputs:
            bag = f"{port.name}[lane]" if port.length else port.name
            use = self.dice.choice(["counted", "summed", "listed", "listed"])
            use = use if self.profile.bags == "mixed" else self.profile.bags
            if port.type is None or use == "counted" or (use == "summed" and port.type not in (INT, REAL)):
                note = self.dice.choice([f"h = mix(h, {bag}.len());"] * 3 + [f"if !{bag}.empty() {{ h += 1; }}"])
            elif use == "summed":
                note = record(scope, Variable(f"sum({bag})", port.type))[0]
            else:
                note = f"for each in {bag} {{ {record(scope, Variable('each', port.type))[0]} }}"
                if not port.length and list_of(port.type) in self.world.types:
                    readable.append(Variable(bag, list_of(port.type)))
            lines.append(f"for lane in 0..{port.name}.len() {{ {note} }}" if port.length else note)
        lines += [f"for x in put {{ {self.taking} }}"] * self.generic
        return lines + (self.timing() if "keep" in effects else ["turns += 1;"]) + self.code(effects, *readable)

    def receiving(self) -> Lines:
        bags = self.profile.bags
        if bags != "handled" and (self.dice.chance(0.35) or (bags != "mixed" and self.profile.payload != "signal")):
            lines = braces("external", self.whole_bag(self.external))
        else:
            lines = [line for port in self.inputs for line in self.handler(port)]
            lines += [f"external put(x) {{ {self.taking} }}"] * self.generic
        return lines + self.confluent()

    def confluent(self) -> Lines:
        return self.dice.first_possible([
            (2, lambda: []),
            (1, lambda: ["confluent external first;"]),
            (self.profile.bags != "handled", lambda: braces("confluent", self.whole_bag(INTERNAL))),
        ])

    def results(self) -> Lines:
        of = self.world.any_type()
        lines = ["report digest = mix(h, turns);", f"report last = {expression(self.within(COUPLING), of)};"]
        if self.dice.chance(0.2):
            always = "h % 41 != 0" if self.profile.hazards else "h >= 0"
            lines.append(f"invariant {always} || {expression(self.within(PURE), BOOL, 1)};")
        return lines
