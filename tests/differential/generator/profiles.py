"""Kinds of program. Each keeps within the conditions of some of the back end's fast paths."""

from dataclasses import dataclass
from typing import Literal

from .dice import Dice

Schedule = Literal["scan", "calendar", "lockstep"]
Bags = Literal["mixed", "counted", "summed", "listed", "handled"]
Payload = Literal["any", "signal", "small", "int", "huge", "real"]


@dataclass(frozen=True)
class Profile:
    name: str
    schedule: Schedule
    parallel: bool
    shape: Literal["hierarchy", "grid"]
    statements: int  # the most in one block
    bags: Bags
    payload: Payload
    open_ties: bool  # Select rules, `select any` and windows, which rule out a scan
    port_arrays: bool
    root_outputs: bool  # without them, nothing may depend on the order of senders
    uniform_fan_out: bool
    uniform_parameters: bool
    hazards: float  # how often an operation goes without the guard that keeps it from failing
    lifetime: str  # in lockstep, the one finite lifetime
    lifetime_bits: int  # if not 0, lifetimes spread from 0 to 2 ** (lifetime_bits - 1) ticks
    values: bool  # optionals, enums with data, `defer` and the small things
    compound_types: int
    story_weight: float  # of the statements of processes, against ordinary ones

    @property
    def takes_inputs(self) -> bool:
        return self.schedule != "lockstep" or self.lifetime == "0s"

    @property
    def stirs_senders(self) -> bool:
        """Whether components often fall asleep and wake each other, so that a schedule lists them out of order."""
        return self.bags in ("summed", "listed", "handled")

    @property
    def has_stories(self) -> bool:
        return self.story_weight > 0

    @property
    def is_small(self) -> bool:
        """Whether it aims at what happens within a component, so that a few are enough."""
        return self.name in ("code", "values", "order", "frames", "resources")

    @property
    def plain_couplings(self) -> bool:
        return self.payload != "any"


TA_NAMES = ("code", "scan", "calendar", "lockstep", "counted", "summed", "grid", "select", "classic", "listed",
            "handled", "values")
STORY_WEIGHTS = {"order": 6, "frames": 1, "resources": 4, "mixed": 3}
STRUCTURE_NAMES = ("addressed", "dynamic", "nested", "agents")
GROUPS = {"ta": TA_NAMES, "processes": tuple(STORY_WEIGHTS), "structure": STRUCTURE_NAMES}
NAMES = (*TA_NAMES, *STORY_WEIGHTS, *STRUCTURE_NAMES)
BAGS: dict[str, Bags] = {"counted": "counted", "summed": "summed", "listed": "listed", "handled": "handled"}


def make_profile(dice: Dice, name: str) -> Profile:
    schedules: dict[str, list[Schedule]] = {
        "code": ["scan"], "scan": ["scan"], "calendar": ["calendar"], "lockstep": ["lockstep"],
        "select": ["scan"], "classic": ["scan", "calendar"],
        "listed": ["calendar", "lockstep"], "handled": ["calendar", "lockstep"], "values": ["scan"],
        "order": ["scan"], "frames": ["scan"], "resources": ["scan"], "mixed": ["scan", "scan", "calendar"]}
    schedules |= {each: ["scan"] for each in STRUCTURE_NAMES}
    schedule = dice.choice(schedules.get(name, ["scan", "calendar", "lockstep", "lockstep"]))
    bags = BAGS.get(name, "mixed")
    # Senders are sorted for the whole network if anything can tell their order. Here only one kind of receiver can.
    one_observer = bags in ("listed", "handled")
    payloads: dict[Bags, list[Payload]] = {
        "mixed": ["any", "any", "any", "any", "any", "any", "any", "signal"],
        "counted": ["any", "small", "signal"],
        "summed": ["small", "small", "int", "huge", "real"],
        "listed": ["int", "real"],
        "handled": ["int", "int", "real", "signal"],
    }
    statements = {"code": 5, "values": 4, "frames": 4, "order": 3, "resources": 3}.get(name, 2)
    story_weight = 6 if name == "agents" else STORY_WEIGHTS.get(name, 0)
    has_stories = story_weight > 0
    is_structure = name in STRUCTURE_NAMES
    return Profile(
        name=name,
        schedule=schedule,
        parallel=schedule == "lockstep" or one_observer or (name not in ("select", "classic") and dice.chance(0.55)),
        shape="grid" if name == "grid" or (bags != "mixed" and dice.chance(0.8)) else "hierarchy",
        statements=1 if is_structure else statements,
        bags=bags,
        payload=dice.choice(payloads[bags]),
        open_ties=name == "select" or (name != "scan" and dice.chance(0.4)),
        port_arrays=dice.chance(0.7 if bags == "mixed" else 0.25),
        root_outputs=not one_observer and dice.chance(0.7 if bags == "mixed" else 0.3),
        uniform_fan_out=dice.chance(0.5),
        uniform_parameters=dice.chance(0.35),
        hazards=0 if one_observer else dice.choice([0, 0, 0, 0, 0, 0.01, 0.04]),
        lifetime=dice.choice(["1s", "period", "period", "0s"]),
        lifetime_bits=0 if one_observer or has_stories or is_structure else dice.choice(
            [0, 0, 8, 14, 26, 44, 63] if schedule == "calendar" else [0] * 7 + [63]),
        values=name == "values" or (not is_structure and dice.chance(0.6 if has_stories else 0.3)),
        compound_types=2 if name in ("order", "resources") or is_structure else 2 * statements,
        story_weight=story_weight,
    )
