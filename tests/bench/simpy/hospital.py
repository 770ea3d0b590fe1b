"""hospital.devs in SimPy, in minutes. The argument is the share of the full run to make."""

import math
import random
import sys
from collections.abc import Iterator

import simpy

HOUR, DAY = 60, 1440
env = simpy.Environment()
triage, doctor, scanner, bed, theatre, nurse = (simpy.PriorityResource(env, size) for size in (2, 6, 2, 310, 3, 5))
stays: list[float] = []


def lognormal(mean: float, sd: float) -> float:
    variance = math.log1p((sd / mean) ** 2)
    return random.lognormvariate(math.log(mean) - variance / 2, math.sqrt(variance))


def use(pool: simpy.PriorityResource, work: float, priority: float = 0) -> Iterator[object]:
    with pool.request(priority) as turn:
        yield turn
        yield env.timeout(work)


def stay_on_ward(grade: int) -> Iterator[object]:
    with bed.request(grade) as turn:
        yield turn
        if random.random() < 0.25:
            yield from use(theatre, lognormal(2 * HOUR, HOUR), grade)
        for _ in range(random.randint(1, 6)):
            yield env.timeout(lognormal(DAY, 6 * HOUR))
            yield from use(nurse, random.expovariate(1 / 20))


def patient() -> Iterator[object]:
    came = env.now
    (grade,) = random.choices(range(3), (0.1, 0.3, 0.6))
    yield from use(triage, lognormal(8, 4))
    with doctor.request(grade) as turn:
        if grade == 0:
            yield turn
        else:
            yield turn | env.timeout(random.uniform(10, 90))
        if not turn.triggered:
            return
        yield env.timeout(lognormal(25, 15))
    if random.random() < 0.4:
        yield from use(scanner, lognormal(20, 8), grade)
        yield from use(doctor, random.expovariate(1 / 5), grade - 0.5)
    if random.random() < (0.9, 0.5, 0.15)[grade]:
        yield from stay_on_ward(grade)
    stays.append(env.now - came)


def door() -> Iterator[object]:
    while True:
        yield env.timeout(random.expovariate(1 / 6))
        env.process(patient())


def off_duty(end: float) -> Iterator[object]:
    """A resource cannot be resized, so a doctor who is off duty is held."""
    with doctor.request(-1) as turn:
        yield turn
        yield env.timeout(max(end - env.now, 0))


def roster() -> Iterator[object]:
    while True:
        for doctors in (4, 6, 5):
            for _ in range(6 - doctors):
                env.process(off_duty(env.now + 8 * HOUR))
            yield env.timeout(8 * HOUR)


random.seed(0)
share = float(sys.argv[1])
env.process(door())
env.process(roster())
env.run(until=share * 9000 * DAY)
print(len(stays) / share)
