"""A whole test case from a seed: the source, the input segment and the options to run it with."""

import csv
import io
from dataclasses import dataclass

from .atomics import AtomicWriter, Model, make_ports, port_types
from .datatypes import cell
from .declarations import declare_library
from .dice import Dice
from .networks import CoupledWriter
from .profiles import GROUPS, NAMES, STRUCTURE_NAMES, Profile, make_profile
from .scope import World
from .stories import StoryWriter, declare_waiting_library
from .structures import CLERK, StructureWriter
from .values import value_expressions, value_statements

FEW = 16  # the kernel scans so many components one by one,
MOST_SCANNED = 64  # and so many in groups
TICKS_PER_SECOND = {"1ms": 10 ** 3, "1us": 10 ** 6, "1ns": 10 ** 9}


@dataclass(frozen=True)
class Program:
    profile: Profile
    source: str
    segment: str
    options: list[str]


class ModelWriter:
    def __init__(self, world: World) -> None:
        self.dice, self.profile = world.dice, world.profile
        if self.profile.values:
            world.expressions.append(value_expressions)
            world.statements.append(value_statements)
        self.file, self.lines = declare_library(world)
        if self.profile.has_stories:
            self.file, lines = declare_waiting_library(self.file)
            self.lines += lines
        self.types = port_types(world)
        self.models: list[Model] = []

    def add(self, made: tuple[Model, list[str]]) -> Model:
        self.models.append(made[0])
        self.lines += made[1]
        return made[0]

    def add_atomic(self, writer: type[AtomicWriter], passive: bool = False) -> Model:
        models, lines = writer(self.file, self.types, passive).write()
        self.models += models
        self.lines += lines
        return self.dice.choice(models)

    def neighbours(self) -> list[tuple[Model, int]]:
        """Writes the other atomic models, and gives those that the root must hold."""
        if self.profile.name == "mixed":
            writers = [AtomicWriter] + [StoryWriter] * self.dice.randrange(2)
            return [(self.add_atomic(each, self.dice.chance(0.2)), self.dice.choice([0, 2])) for each in writers]
        for _ in range(0 if self.profile.has_stories else self.dice.randint(0, 2)):
            self.add_atomic(AtomicWriter, passive=self.dice.chance(0.25))
        return []

    def coupled(self, is_root: bool = False) -> CoupledWriter:
        return CoupledWriter(self.file, self.types, is_root)

    def parts(self, room: int) -> list[tuple[Model, int]]:
        """Components with at most so many atomics below them. The newest model is preferred, which makes depth."""
        parts: list[tuple[Model, int]] = []
        for _ in range(self.dice.randint(2, 4)):
            if fitting := [model for model in self.models if model.atomics <= room]:
                model = self.dice.choice(fitting) if parts else fitting[-1]
                length = min(self.dice.choice([0, 0, 0, 2, 3, 5]), room // model.atomics)
                parts.append((model, length))
                room -= model.atomics * max(length, 1)
        self.dice.shuffle(parts)
        return parts

    def structure(self) -> Model:
        dice, name = self.dice, self.profile.name
        ports = Model("", make_ports(self.file.world, "i", self.types), make_ports(self.file.world, "o", self.types))
        alike = []
        self.lines += CLERK
        for kind in [StoryWriter if self.profile.has_stories else AtomicWriter, AtomicWriter]:
            writer = kind(self.file, self.types, False)
            writer.imitate(ports)
            models, lines = writer.write()
            alike.append(self.add((models[0], lines)))
        if dice.chance(0.5):
            alike.append(self.add(StructureWriter(self.file, self.types, False).holder(alike)))
        changing = [] if name == "addressed" else [alike[0], *dice.sample(alike, dice.randrange(2))]
        parts = [(dice.choice(alike), length) for length in (dice.choice([0, 2]), dice.choice([2, 3]))]
        if name == "nested" or (name == "addressed" and dice.chance(0.6)):
            inner = self.add(StructureWriter(self.file, self.types, False).network(parts[:1], alike, changing[-1:]))
            parts.append((inner, dice.choice([0, 2])))
            changing = [inner] * bool(changing)
        return self.add(StructureWriter(self.file, self.types, True).network(parts, alike, changing))

    def root(self) -> Model:
        dice, profile = self.dice, self.profile
        if profile.name in STRUCTURE_NAMES:
            return self.structure()
        large = profile.schedule == "calendar" or (profile.schedule == "lockstep" and dice.chance(0.6))
        active = self.add_atomic(StoryWriter if profile.has_stories else AtomicWriter)
        if profile.shape == "grid":
            sizes = (dice.randint(5, 10), dice.randint(8, 10)) if large else (3, dice.randint(3, 5))
            return self.add(self.coupled(True).grid(active, *sizes))
        neighbours = self.neighbours()
        room = 60 if large else 5 if profile.is_small else FEW - 1
        levels = dice.randint(0, 1 if profile.is_small else 4)
        for level in range(levels):
            if dice.chance(0.2):
                self.add(self.coupled().tree(active, *dice.choice([(1, 2), (2, 2), (4, 1)])))
            else:
                self.add(self.coupled().hierarchy(self.parts(max(2, room * (level + 1) // (levels + 1)))))
        crowd = dice.choice([FEW + 1, MOST_SCANNED + 1, 70]) if large else 0
        return self.add(self.coupled(True).hierarchy([*self.parts(room), *neighbours, (active, crowd)]))


def _segment(dice: Dice, root: Model) -> str:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(["time", "port", "value"])
    time = 0.0
    for _ in range(dice.choice([0, 5, 25]) if root.inputs else 0):
        time += dice.choice([0, 0, 0.5, 1, 1, 2.125])
        port = dice.choice(root.inputs)
        name = f"{port.name}[{dice.randrange(port.length)}]" if port.length else port.name
        rows.writerow([time, "", ""] if dice.chance(0.05) else [time, name, cell(dice, port.type)])
    return text.getvalue()


def generate(seed: int, profile_name: str | None = None) -> Program:
    dice = Dice(seed)
    names = GROUPS.get(profile_name, (profile_name,)) if profile_name else NAMES
    profile = make_profile(dice, names[seed % len(names)])
    writer = ModelWriter(World(dice, profile))
    root = writer.root()
    resolution = dice.choice(list(TICKS_PER_SECOND))
    settings = [f"resolution {resolution};", f"semantics {'parallel' if profile.parallel else 'classic'};"]

    options = ["--seed", str(dice.randrange(100)), "--replication", str(dice.randrange(3))]
    if profile.lifetime_bits > 60 and dice.chance(0.8):
        options += ["--until", str(7 * 2 ** 60 // TICKS_PER_SECOND[resolution])]
    elif not profile.lifetime_bits and dice.chance(0.5):
        options += ["--until", dice.choice(["4", "10", "12.5", "1min"])]
    if dice.chance(0.3):
        options += ["--set", f"period={dice.choice(['2s', '250ms'])}", "--set", f"id={dice.randrange(9)}"]
    if profile.hazards and dice.chance(0.2):
        options += ["--max-instant", "40"]
    elif profile.name in STRUCTURE_NAMES:  # elements that make their like can go on for ever
        options += ["--max-instant", "3000"]
    if dice.chance(0.7):
        options.append("--report-all")
    return Program(profile, "\n".join(settings + writer.lines) + "\n", _segment(dice, root), options)
