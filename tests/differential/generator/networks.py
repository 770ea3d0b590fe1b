"""Coupled models: irregular hierarchies, grids and recursive trees."""

from collections.abc import Sequence
from dataclasses import dataclass

from .atomics import PARAMETERS, Model, make_ports
from .datatypes import BOOL, INT, REAL, Type, list_of, optional_of
from .expressions import expected, expression
from .scope import COUPLING, LIFETIME, Port, Scope, Variable
from .statements import Lines, braces


@dataclass(frozen=True)
class Child:
    name: str
    model: Model
    length: int = 0  # of a component array
    first: int = 0  # its lowest index

    def elements(self) -> list[str]:
        return [f"{self.name}[{self.first + at}]" for at in range(self.length)] or [self.name]


def can_feed(sent: Type | None, taken: Type | None) -> bool:
    return taken in (None, sent, sent and optional_of(sent)) or (sent, taken) == (INT, REAL)


class CoupledWriter:
    def __init__(self, file: Scope, types: list[Type | None], is_root: bool) -> None:
        self.world, self.dice, self.profile = file.world, file.world.dice, file.world.profile
        self.scope = file.seeing(Variable("id", INT))
        self.is_root = is_root
        self.name = "Top" if is_root else self.dice.name("C")
        self.inputs = make_ports(self.world, "i", types) if self.profile.takes_inputs or not is_root else ()
        self.outputs = make_ports(self.world, "o", types) if self.profile.root_outputs or not is_root else ()
        self.plain_couplings: set[tuple[str, ...]] = set()

    def finish(self, body: Lines, atomics: int, constants: str = "") -> tuple[Model, Lines]:
        parameters = "id: int = 1, period: time = 1s" if self.is_root else PARAMETERS
        ports = [port.declare("in") for port in self.inputs] + [port.declare("out") for port in self.outputs]
        lines = braces(f"coupled {self.name}({parameters}{constants})", ports + body)
        return Model(self.name, self.inputs, self.outputs, atomics, is_atomic=False), lines

    def instance(self, model: Model, *indices: str) -> str:
        dice = self.dice
        identity = "id"
        if not self.profile.uniform_parameters:
            identity = f"({' + '.join(['id * 5', str(dice.randrange(9)), *indices])}) % 1000"
        weigh = dice.choice(["", "", ", weigh = triple" if self.is_root else ", weigh = weigh"])
        if dice.chance(0.25):
            argument = Variable(dice.name("x"), INT)
            inside = self.scope.seeing(argument, *(Variable(index, INT) for index in indices))
            weigh = f", weigh = fn({argument.name}) => {expression(inside.allowing(LIFETIME), INT, 1)}"
        return f"{model.name}(id = {identity}, period = period{weigh}{model.extra_arguments})"

    def end(self, owner: str, port: Port) -> str:
        index = f"[{self.dice.randrange(port.length)}]" if port.length else ""
        return f"{owner}.{port.name}{index}" if owner else port.name + index

    def couple(self, sender: str, source: Port, targets: list[tuple[str, tuple[Port, ...]]], *indices: str) -> Lines:
        """One coupling from a port to a port of each target; nothing if it would repeat an earlier one."""
        dice, plain = self.dice, self.profile.plain_couplings
        named = [Variable(dice.name("x"), source.type)] if source.type else []
        scope = self.scope.seeing(*named, *(Variable(index, INT) for index in indices)).allowing(COUPLING)
        condition = f" if {expression(scope, BOOL, 1)} || id % 2 == 0" if not plain and dice.chance(0.15) else ""
        ends, computes = [], bool(condition)
        for receiver, ports in targets:
            fitting = [port for port in ports if can_feed(source.type, port.type)]
            port = dice.choice(fitting if fitting and dice.chance(0.8) else ports)
            key = (sender.partition("[")[0], source.name, receiver.partition("[")[0], port.name)
            if port.type and (port not in fitting or (not plain and dice.chance(0.15))):
                ends.append(f"{self.end(receiver, port)}({expected(scope, port.type, 1)})")
                computes = True
            elif key not in self.plain_couplings:
                self.plain_couplings.add(key)
                ends.append(self.end(receiver, port))
        value = f"({named[0].name})" if named and computes else ""
        return [f"{self.end(sender, source)}{value} -> {', '.join(ends)}{condition};"] if ends else []

    def connect(self, sender: Child | None, receivers: list[Child | None]) -> Lines:
        """Couples a sender to receivers, of which None is the model itself. Those of one length share a loop."""
        by_count: dict[int, list[Child | None]] = {}
        for each in receivers:
            by_count.setdefault(max(party.length if party else 0 for party in (sender, each)), []).append(each)
        return [line for count, group in by_count.items() for line in self.connect_in_loop(sender, group, count)]

    def connect_in_loop(self, sender: Child | None, receivers: list[Child | None], count: int) -> Lines:
        dice = self.dice
        index = dice.name("j")

        def element(child: Child | None, shift: int) -> str:
            if child is None or not child.length:
                return child.name if child else ""
            return f"{child.name}[{child.first} + ({index} + {shift}) % {child.length}]"

        source = dice.choice(sender.model.outputs if sender else self.inputs)
        targets = [(element(each, 1), each.model.inputs if each else self.outputs) for each in receivers]
        lines = self.couple(element(sender, 0), source, targets, *[index] * bool(count))
        if count and not self.profile.uniform_fan_out:
            lines = braces(f"if {index} % 3 != 1", lines)
        return braces(f"for {index} in 0..{count}", lines) if count else lines

    def selection(self, children: list[Child], dynamic: Sequence[str] = ()) -> Lines:
        dice = self.dice
        singles = [element for child in children for element in child.elements()]
        listed = [dice.choice([child.name, dice.choice(child.elements())])
                  for child in dice.sample(children, dice.randint(1, len(children)))]
        for name in dynamic:
            listed.insert(dice.randint(0, len(listed)), name)
        orders: list[Lines] = [[], ["select any;"], [f"select {', '.join(listed)};"]]
        lines = dice.choices(orders, [1, self.profile.open_ties, 2])[0]
        if len(singles) > 1 and self.profile.open_ties and dice.chance(0.7):
            sets = {tuple(sorted(dice.sample(singles, dice.randint(2, min(4, len(singles)))))) for _ in range(5)}
            lines += [f"select {dice.choice(tied)} when {', '.join(tied)};" for tied in sorted(sets)]
        return lines

    def hierarchy(self, parts: list[tuple[Model, int]]) -> tuple[Model, Lines]:
        """A model with a component, or an array of so many, for each part."""
        dice = self.dice
        children = [Child(dice.name("c"), model, length, dice.choice([0, 0, 1])) for model, length in parts]
        body: Lines = []
        for child in children:
            index = [dice.name("j")] * bool(child.length)
            size = f"[{index[0]} in {child.first}..{child.first + child.length}]" if index else ""
            line = f"component {child.name}{size} = {self.instance(child.model, *index)};"
            body += braces("if 1 < 2", [line]) if dice.chance(0.1) else [line]
        couplings = [self.connect(None, [dice.choice(children)]) for _ in self.inputs]
        couplings += [self.connect(dice.choice(children), [None]) for _ in self.outputs]
        for child in children * 2:
            others: list[Child | None] = [
                each for each in children if each != child or self.profile.parallel or child.length > 1]
            others += [None] * bool(self.outputs)
            receivers = dice.sample(others, min(dice.randint(1, 2), len(others)))
            couplings.append(self.connect(child, receivers))
        dice.shuffle(couplings)
        body += [line for coupling in couplings for line in coupling] + self.selection(children)
        digests = [self.world.mix("0", f"[x.digest for x in {child.name}]", list_of(INT))
                   if child.length else f"{child.name}.digest" for child in children]
        body.append(f"report digest = {self.world.mix('0', '[' + ', '.join(digests) + ']', list_of(INT))};")
        for child in children:
            if child.model.is_atomic and dice.chance(0.15):
                always = "% 53 != 0" if self.profile.hazards else ">= 0"
                body.append(f"invariant {dice.choice(child.elements())}.h {always};")
        return self.finish(body, sum(child.model.atomics * max(child.length, 1) for child in children))

    def grid(self, cell: Model, rows: int, columns: int) -> tuple[Model, Lines]:
        """A torus, in which every cell has the same fan-out, or a grid with edges. Both sizes are at least 3."""
        dice = self.dice
        body = [f"component cell[r in 0..rows, c in 0..columns] = {self.instance(cell, 'r', 'c')};"]
        neighbours: Lines = []
        offsets = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)
                   if down or right or self.profile.parallel]
        for down, right in dice.sample(offsets, dice.choice([4, 8] if self.profile.stirs_senders else [1, 2, 4, 8])):
            self.plain_couplings.clear()
            target = f"cell[(r + {down}) % rows, (c + {right}) % columns]"
            lines = self.couple("cell[r, c]", dice.choice(cell.outputs), [(target, cell.inputs)], "r", "c")
            inside = f"if r + {down} >= 0 && c + {right} < columns && (r + c) % 5 != 4"
            neighbours += lines if self.profile.uniform_fan_out else braces(inside, lines)
        body += braces("for r in 0..rows", braces("for c in 0..columns", neighbours))
        for port in self.inputs:
            body += braces("for each in cell", self.couple("", port, [("each", cell.inputs)]))
        if self.outputs:
            tapped = self.couple("each", dice.choice(cell.outputs), [("", self.outputs)])
            body += braces("for each in cell", tapped)
        body += dice.choice([[], ["select any;"] * self.profile.open_ties, ["select cell[1, 1], cell[0, 2];"]])
        body.append(f"report digest = {self.world.mix('0', '[x.digest for x in cell]', list_of(INT))};")
        return self.finish(body, rows * columns * cell.atomics,
                           f", const rows: int = {rows}, const columns: int = {columns}")

    def tree(self, leaf: Model, depth: int, width: int) -> tuple[Model, Lines]:
        """A model that holds a leaf and, down to a depth, copies of itself."""
        itself = Model(self.name, self.inputs, self.outputs)
        own, below = Child("leaf", leaf), Child("below", itself, width)
        deeper = [f"component below[j in 0..{width}] = {self.name}(id, period, weigh, depth - 1);"]
        deeper += self.connect(own, [below]) + self.connect(below, [own, None]) + self.connect(None, [below])
        body = [f"component leaf = {self.instance(leaf)};", *braces("if depth > 0", deeper)]
        body += self.connect(None, [own]) + self.connect(own, [None]) + self.selection([own, below])
        body.append(f"report digest: int = {self.world.mix('leaf.digest', '[x.digest for x in below]', list_of(INT))};")
        atomics = leaf.atomics * sum(width ** level for level in range(depth + 1))
        return self.finish(body, atomics, f", const depth: int = {depth}")
