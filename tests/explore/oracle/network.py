"""Seeded random networks of table-driven components, and their .devs source.

Every model has one input `i` and one output `o`, both of type bool. An atomic model's behaviour depends on `s` alone.
"""

import random
from dataclasses import dataclass, field

INF = 10**30
LONGEST_ELAPSED = 3
WHEN_DUE = 0  # in place of a bound on `elapsed`: when `remaining` is 0


@dataclass(frozen=True)
class Effect:
    """One alternative of a transition."""

    state: int
    keeps: bool = False
    stops: bool = False
    fails: bool = False


@dataclass
class Atomic:
    name: str
    starts: list[int]
    lifetimes: list[tuple[int, int]]
    outputs: list[list[list[bool]]]  # by state: alternatives, each a list of values
    internal: list[list[Effect]]
    external: list[list[list[Effect]]]  # by state, then by value
    late: dict[int, tuple[int, Effect]]  # by state: in place of `external`, from this `elapsed` on
    accepting: list[set[int]]
    external_first: bool


@dataclass
class Link:
    source: int | None  # a child, or the model's own port
    target: int | None
    negates: bool = False
    only: bool | None = None


@dataclass
class Coupled:
    name: str
    children: list["Atomic | Coupled"]
    links: list[Link] = field(default_factory=list)
    listed: list[int] = field(default_factory=list)
    select_any: bool = False
    rules: dict[frozenset[int], int] = field(default_factory=dict)


@dataclass
class Network:
    root: Coupled
    parallel: bool
    listens: bool
    all_ties: bool
    forbidden: list[tuple[str, int]]  # the invariant is that these components are not all in these states

    def atoms(self) -> dict[str, Atomic]:
        """By path, in declaration order."""
        def below(model: Coupled, prefix: str) -> dict[str, Atomic]:
            found: dict[str, Atomic] = {}
            for child in model.children:
                path = prefix + child.name
                found |= {path: child} if isinstance(child, Atomic) else below(child, path + ".")
            return found
        return below(self.root, "")


class Generator:
    def __init__(self, seed: int):
        self.dice = random.Random(seed)
        self.parallel = self.chance(0.15)
        self.windows = 0 if self.parallel else self.dice.choice([0, 0.3, 0.6])
        self.readings: list[int] = self.dice.choice([[], [], [WHEN_DUE], list(range(LONGEST_ELAPSED + 1))])
        self.scale = self.dice.choice([1, 1, 2])
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def lifetime(self) -> tuple[int, int]:
        if self.chance(self.windows):
            lo = self.dice.choice([0, 0, 1, 2])
            return lo * self.scale, INF if self.chance(0.15) else (lo + self.dice.choice([1, 1, 2])) * self.scale
        plain = INF if self.chance(0.2) else self.dice.choice([0, 1, 1, 2, 2, 3]) * self.scale
        return plain, plain

    def effects(self, size: int, external: bool) -> list[Effect]:
        return [Effect(self.dice.randrange(size), external and self.chance(0.45), self.chance(0.01), self.chance(0.01))
                for _ in range(self.dice.choice([1, 1, 1, 2]))]

    def atomic(self) -> Atomic:
        dice, size = self.dice, self.dice.choice([2, 3, 3, 4])
        states = range(size)
        internal = [[Effect((state + 1) % size)] if self.chance(0.5) else self.effects(size, False) for state in states]
        return Atomic(
            self.name("a"),
            dice.sample(states, dice.choice([1, 1, 1, 2])),
            [self.lifetime() for _ in states],
            [[[self.chance(0.5) for _ in range(dice.choice([0, 0, 1, 1, 1, 2]))] for _ in range(dice.choice([1, 1, 2]))]
             for _ in states],
            internal,
            [[[Effect(state, True)] if self.chance(0.4) else self.effects(size, True) for _ in "ft"]
             for state in states],
            {state: (dice.choice(self.readings), self.effects(size, True)[0])
             for state in states if self.readings and self.chance(0.3)},
            [set(dice.sample(states, dice.randint(max(1, size - 2), size - 1))) for _ in range(dice.choice([0, 0, 1]))],
            self.chance(0.3))

    def coupled(self, atoms: int, listens: bool) -> Coupled:
        dice = self.dice
        model = Coupled(self.name("c"), [])
        while atoms > 0:
            inner = dice.randint(1, min(atoms, 2)) if self.chance(0.3) else 0
            model.children.append(self.coupled(inner, True) if inner else self.atomic())
            atoms -= max(inner, 1)
        children = range(len(model.children))
        ends: list[int | None] = [None, *children]
        for source in ends if listens else ends[1:]:
            for target in ends:
                to_itself = source == target and (source is None or not self.parallel)
                if not to_itself and self.chance(0.55):
                    only = dice.choice([None, None, None, True, False])
                    model.links.append(Link(source, target, self.chance(0.25), only))
        dice.shuffle(model.links)
        if self.chance(0.35):
            model.listed = dice.sample(children, dice.randint(1, len(children)))
        else:
            model.select_any = self.chance(0.25)
        for _ in range(dice.choice([0, 0, 1, 3]) if len(children) > 1 else 0):
            imminent = dice.sample(children, dice.randint(2, len(children)))
            model.rules[frozenset(imminent)] = imminent[0]
        return model

    def network(self) -> Network:
        listens = self.chance(0.4)
        network = Network(self.coupled(self.dice.choice([2, 3, 3, 4]), listens), self.parallel, listens,
                          self.chance(0.15), [])
        atoms = list(network.atoms().items())
        if self.chance(0.6):
            watched = self.dice.sample(atoms, self.dice.randint(2, len(atoms)))
            network.forbidden = [(path, self.dice.randrange(len(atom.lifetimes))) for path, atom in watched]
        return network


PRELUDE = """
struct Tagged { value: int; serial: int; stamp: time; }
struct Box {
  value: int;
  writes: int;
  fn put(given: int) { value = given; writes += 1; }
}
fn first(a: int, b: int) -> int { return a; }
fn find(wanted: int, noise: int) -> int {
  var spent = noise;
  for at in 0..9 {
    spent += at;
    if at == wanted { return at; }
  }
  return 0;
}
"""

# Each sets `s` by a detour through state and code that the slicer must partly keep and partly leave out.
ASSIGNMENTS = [
    "s = {0};",
    "s = first({0}, count); count = first(count + 1, s);",
    "box.put({0}); s = box.value; box.put(0); other.put(count);",
    "line.push(Tagged({0}, count, now)); s = line.pop_front().value;",
    "s = find({0}, count);",
    "for at in 0..9 {{ s = at; if at == {0} {{ break; }} count += 1; }}",
    "table[0] = Tagged({0}, count); s = table.remove(0).value; seen[count] = now;",
    "s = [0; {0}].len(); bins[s] += 1;",
    "if count % 2 == 0 {{ busy += now; }} s = {0};",
]


class Writer:
    def __init__(self, seed: int):
        self.dice = random.Random(seed)

    def effect(self, effect: Effect) -> str:
        marks = "keep; " * effect.keeps + "stop; " * effect.stops + "assert false; " * effect.fails
        return marks + self.dice.choice(ASSIGNMENTS).format(effect.state)

    @staticmethod
    def cases(subject: str, bodies: list[str]) -> str:
        arms = [f"{at if at + 1 < len(bodies) else '_'} => {{ {body} }}" for at, body in enumerate(bodies)]
        return f"match {subject} {{\n      " + "\n      ".join(arms) + "\n    }"

    def any_of(self, bodies: list[str]) -> str:
        return bodies[0] if len(bodies) == 1 else f"if choose(0, 1) == 0 {{ {bodies[0]} }} else {{ {bodies[1]} }}"

    def effects(self, effects: list[Effect]) -> str:
        return self.any_of([self.effect(effect) for effect in effects])

    def external(self, model: Atomic, state: int) -> str:
        on_false, on_true = map(self.effects, model.external[state])
        usual = f"if v {{ {on_true} }} else {{ {on_false} }}"
        if state not in model.late:
            return usual
        elapsed, effect = model.late[state]
        condition = "remaining == 0" if elapsed == WHEN_DUE else f"elapsed >= {elapsed}s"
        return f"if {condition} {{ {self.effect(effect)} return; }} {usual}"

    def atomic(self, model: Atomic) -> str:
        def time(seconds: int) -> str:
            return "inf" if seconds == INF else f"{seconds}s"

        states = range(len(model.lifetimes))
        lifetimes = [time(lo) if lo == hi else f"between({time(lo)}, {time(hi)})" for lo, hi in model.lifetimes]
        outputs = [self.any_of(["".join(f"emit o({str(value).lower()}); " for value in values) for values in ways])
                   for ways in model.outputs]
        members = [
            "in i: bool;", "out o: bool;", f"state s = choose({model.starts});",
            "state count = 0;", "state busy: time;", "state box: Box;", "state other: Box;",
            "state line: list<Tagged>;", "state table: map<int, Tagged>;", "state seen: map<int, time>;",
            "state bins = [0; 4];",
            "ta = " + "".join(f"s == {state} ? {text} : " for state, text in enumerate(lifetimes)) + "inf;",
            f"output {{\n    {self.cases('s', outputs)}\n  }}",
            f"internal {{\n    count += 1;\n    {self.cases('s', list(map(self.effects, model.internal)))}\n  }}",
            f"external i(v) {{\n    {self.cases('s', [self.external(model, state) for state in states])}\n  }}",
            *(f"accepting {sorted(states)}.contains(s);" for states in model.accepting),
            *["confluent external first;"] * model.external_first]
        return f"atomic {model.name.upper()} {{\n  " + "\n  ".join(members) + "\n}\n"

    def coupled(self, model: Coupled, listens: bool = True, invariant: str = "") -> str:
        names = [child.name for child in model.children]
        members = ["in i: bool;"] * listens + ["out o: bool;"]
        members += [f"component {name} = {name.upper()}();" for name in names]
        for link in model.links:
            source = "i" if link.source is None else names[link.source] + ".o"
            target = "o" if link.target is None else names[link.target] + ".i"
            condition = {None: "", True: " if v", False: " if !v"}[link.only]
            plain = not link.negates and link.only is None
            members.append(f"{source} -> {target};" if plain else
                           f"{source}(v) -> {target}({'!' * link.negates}v){condition};")
        if model.listed or model.select_any:
            members.append(f"select {', '.join(names[child] for child in model.listed) or 'any'};")
        for imminent, winner in model.rules.items():
            members.append(f"select {names[winner]} when {', '.join(names[child] for child in sorted(imminent))};")
        members += [f"invariant {invariant};"] * bool(invariant)
        inner = [self.atomic(child) if isinstance(child, Atomic) else self.coupled(child) for child in model.children]
        return "".join(inner) + f"coupled {model.name.upper()} {{\n  " + "\n  ".join(members) + "\n}\n"


def source(network: Network, seed: int, resolution: str) -> str:
    invariant = " || ".join(f"{path}.s != {state}" for path, state in network.forbidden)
    return (f"resolution {resolution};\nsemantics {'parallel' if network.parallel else 'classic'};\n" + PRELUDE +
            Writer(seed).coupled(network.root, network.listens, invariant))
