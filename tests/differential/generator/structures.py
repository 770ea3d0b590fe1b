"""Coupled models that address their messages, choose their components' models, and make and delete components."""

from dataclasses import replace

from .atomics import Model
from .datatypes import INT, TIME, list_of
from .expressions import expected
from .networks import Child, CoupledWriter, can_feed
from .scope import COUPLING, Port, Variable
from .statements import Lines, braces

MOST_ELEMENTS = 9
INDICES = 13  # so few that they are used again and again

# It asks for several elements in one step, in the order of the requests, but for none twice.
CLERK = """\
atomic Clerk(pause: time) {
  in ask: int;
  out make: int;
  state asked: list<int>;
  ta = asked.empty() ? inf : pause;
  output { for index in asked { emit make(index); } }
  internal { asked.clear(); }
  external ask(index) { if !asked.contains(index) { asked.push(index); } }
}""".split("\n")


class Message:
    """What a coupling can work with: its value, and the indices of the loops around it."""

    def __init__(self, writer: CoupledWriter, port: Port, indices: list[str]) -> None:
        self.dice, self.world, self.port, self.indices = writer.dice, writer.world, port, indices
        self.value = [Variable(self.dice.name("x"), port.type)] if port.type else []
        self.scope = writer.scope.seeing(*self.value, *(Variable(each, INT) for each in indices)).allowing(COUPLING)

    def hash(self) -> str:
        start = f"({' + '.join([str(self.dice.randrange(99)), *self.indices])}) % 1000"
        digest = self.world.mix(start, "now", TIME)
        for each in self.value:
            digest = self.world.mix(digest, each.name, each.type)
        return digest

    def below(self, count: int) -> str:
        return f"{self.hash()} % {count + self.scope.hazard()}"

    def into(self, owner: str, ports: tuple[Port, ...]) -> str:
        port = self.dice.choice(ports)
        lane = f"[{self.below(port.length) if self.dice.chance(0.7) else 0}]" if port.length else ""
        translates = port.type and (not can_feed(self.port.type, port.type) or self.dice.chance(0.3))
        value = f"({expected(self.scope, port.type, 1)})" if port.type and translates else ""
        return f"{owner}{'.' * bool(owner)}{port.name}{lane}{value}"

    def couple(self, sources: list[str], targets: list[str], *conditions: str) -> str:
        # A filter also keeps two couplings that happen to be alike from being refused.
        condition = " && ".join(conditions) or self.dice.choice(["true", f"{self.hash()} % 4 != 0"])
        value = f"({self.value[0].name})" if self.value else ""
        return f"{', '.join(sources)}{value} -> {', '.join(targets)} if {condition};"


class StructureWriter(CoupledWriter):
    """`alike` has models with the same ports, which can stand in for one another."""

    def chosen(self, child: Child, alike: list[Model]) -> Lines:
        dice = self.dice
        index = [dice.name("j")] * bool(child.length)
        size = f"[{index[0]} in {child.first}..{child.first + child.length}]" if index else ""
        one, other = (self.instance(dice.choice(alike) if child.model in alike else child.model, *index) for _ in "12")
        key = index[0] if index else str(dice.randrange(4))
        head = f"component {child.name}{size} ="
        return dice.choice([
            [f"{head} {one};"],
            [f"{head} {key} % 2 == 0 ? {one} : {other};"],
            [f"{head} match {key} % 3 {{ 0, 2 => {one}, _ => {other} }};"],
            braces(f"if {dice.randrange(2)} == 0", [f"{head} {one};"]) + braces("else", [f"{head} {other};"]),
        ])

    def holder(self, alike: list[Model]) -> tuple[Model, Lines]:
        """A model with the ports of `alike`, around the one that it is given."""
        self.inputs, self.outputs = alike[0].inputs, alike[0].outputs
        body = ["component inner = Inner(id, period, weigh);", "report digest = inner.digest;"]
        for ports, form in ((self.inputs, "{0} -> inner.{0};"), (self.outputs, "inner.{0} -> {0};")):
            for port in ports:
                body += [form.format(f"{port.name}[{lane}]") for lane in range(port.length)] or [form.format(port.name)]
        model, lines = self.finish(body, 1, f", const Inner: model = {self.dice.choice(alike).name}")
        extra = self.dice.choice(["", f", Inner = {self.dice.choice(alike).name}"])
        return replace(model, extra_arguments=extra), lines

    def addressed(self, sender: Child | None, children: list[Child]) -> Lines:
        dice = self.dice
        port = dice.choice(sender.model.outputs if sender else self.inputs)
        index = [dice.name("j")] if sender and sender.length and dice.chance(0.7) else []
        message = Message(self, port, index)
        senders = dice.sample(sender.elements(), min(2, len(sender.elements()))) if sender else [""]
        targets = [message.into("", self.outputs)] if sender and self.outputs and dice.chance(0.3) else []
        receiver = dice.choice(children)
        if receiver != sender or self.profile.parallel or (receiver.length and message.scope.hazard()):
            place = f"[{receiver.first} + {message.below(receiver.length)}]" if receiver.length else ""
            targets.append(message.into(receiver.name + place, receiver.model.inputs))
        elif index:
            step = f"1 + {message.hash()} % {receiver.length - 1}"
            place = f"[{receiver.first} + ({index[0]} + {step}) % {receiver.length}]"
            targets.append(message.into(receiver.name + place, receiver.model.inputs))
        if not targets:
            return []
        if sender and index:
            source = self.end(f"{sender.name}[{sender.first} + {index[0]}]", port)
            return braces(f"for {index[0]} in 0..{sender.length}", [message.couple([source], targets)])
        return [message.couple([self.end(each, port) for each in senders], targets)]

    def changes(self, message: Message, source: str, array: Child, own_index: str = "") -> str:
        """A coupling that makes, deletes or addresses an element."""
        dice, name = self.dice, array.name
        index = f"{message.hash()} % {INDICES} - 3"
        not_itself = [f"{index} != {own_index}"] if own_index and not self.profile.parallel else []
        # Two messages of one step may ask for one index, which ends the run.
        directly = message.couple([source], [f"delete {name}[{index}]", f"new {name}[{index}]()"], "now < 9s")
        return dice.choices([
            directly,
            message.couple([source], [f"{name}_clerk.ask({index})"], "now < 9s"),
            message.couple([source], [f"delete {name}[{index}]"]),
            message.couple([source], [message.into(f"{name}[{index}]", array.model.inputs)], *not_itself),
        ], [1, 12, 5, 8])[0]

    def clerk(self, array: Child) -> Lines:
        dice, name = self.dice, array.name
        given = dice.choice(["", "id = (n + 3) * 17", "period = 500ms, id = 7"])
        new, room = f"new {name}[n]({given})", f"{name}.len() < {MOST_ELEMENTS}"
        return [f"component {name}_clerk = Clerk({dice.choice(['0s', '0s', '500ms'])});",
                f"{name}_clerk.make(n) -> {new}, delete {name}[n] if n % 3 == 0 && {room};",
                f"{name}_clerk.make(n) -> {new} if n % 3 != 0 && {room} && !{name}.contains(n);"]

    def loop(self, array: Child, children: list[Child], arrays: list[Child]) -> Lines:
        dice = self.dice
        index, element = dice.name("j"), dice.name("e")
        body: Lines = []
        for _ in range(dice.randint(1, 3)):
            port = dice.choice(array.model.outputs)
            sent, source = Message(self, port, [index]), self.end(element, port)
            fixed = dice.choice(children)
            told = dice.choice(fixed.model.outputs)
            heard, teller = Message(self, told, [index]), self.end(dice.choice(fixed.elements()), told)
            other, second, neighbour = dice.choice(arrays), dice.name("j"), dice.name("e")
            both = Message(self, port, [index, second])
            outward = [sent.into("", self.outputs)] if self.outputs else []
            body += dice.choice([
                [sent.couple([source], [sent.into(dice.choice(fixed.elements()), fixed.model.inputs), *outward])],
                [sent.couple([source], [f"delete {element}"], f"{sent.hash()} % 3 == 0")],
                [self.changes(sent, source, array, index)],
                [heard.couple([teller], [heard.into(element, array.model.inputs)])],
                [heard.couple([teller], [heard.into("", self.outputs) if self.outputs else f"delete {element}"])],
                braces(f"for ({second}, {neighbour}) in {other.name}",
                       [both.couple([source], [both.into(neighbour, other.model.inputs)])]),
            ])
        return braces(f"for ({index}, {element}) in {array.name}", body)

    def network(self, parts: list[tuple[Model, int]], alike: list[Model], changing: list[Model]) -> tuple[Model, Lines]:
        """A component or an array for each part, and a dynamic array of each model in `changing`."""
        dice = self.dice
        children = [Child(dice.name("c"), model, length, dice.choice([0, 0, 1])) for model, length in parts]
        arrays = [Child(dice.name("d"), model, dice.choice([0, 1, 3, 4]), dice.choice([0, -2])) for model in changing]
        members = [self.chosen(child, alike) for child in children]
        members += [[f"dynamic component {array.name}[k in {array.first}..{array.first + array.length}] = "
                     f"{array.model.name}(id = (id + k * 7) % 1000, period = period{array.model.extra_arguments});"]
                    for array in arrays]
        members += [self.addressed(None, children) for _ in self.inputs]
        members += [self.addressed(child, children) for child in children * 2]
        members += [self.connect(dice.choice(children), [None]) for _ in self.outputs]
        for array in arrays:
            members += [self.clerk(array), *(self.loop(array, children, arrays) for _ in range(2))]
            for sender in [*dice.choices(children, k=4), *[None] * bool(self.inputs)]:
                port = dice.choice(sender.model.outputs if sender else self.inputs)
                source = self.end(dice.choice(sender.elements()) if sender else "", port)
                members.append([self.changes(Message(self, port, []), source, array)])
            if dice.chance(0.3):
                bound = "!= 6" if self.profile.hazards else "< 99"
                members.append([f"invariant [x.id for x in {array.name}].len() {bound};"])
        dice.shuffle(members)
        body = [line for member in members for line in member] + self.selection(children, [a.name for a in arrays])
        digests = [self.world.mix("0", f"[x.digest for x in {child.name}]", list_of(INT))
                   if child.length or child in arrays else f"{child.name}.digest" for child in children + arrays]
        body.append(f"report digest = {self.world.mix('0', '[' + ', '.join(digests) + ']', list_of(INT))};")
        return self.finish(body, sum(child.model.atomics * max(child.length, 1) for child in children + arrays))
