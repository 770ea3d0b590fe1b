"""colony.devs in SimPy. The argument is the share of the full run to make. Times are in days."""

import itertools
import random
import sys
from collections.abc import Iterator

import simpy

FOUNDERS = 100_000
REACH = 1 + FOUNDERS // 5
env = simpy.Environment()
sick: dict[int, bool] = {}  # of the living


def recover(ant: int) -> Iterator[object]:
    yield env.timeout(random.expovariate(1 / 6))
    if ant in sick:
        sick[ant] = False


def roam(ant: int) -> Iterator[object]:
    while True:
        yield env.timeout(random.expovariate(1 / 2))
        if ant not in sick:
            return
        offset = random.randrange(-REACH, REACH)
        other = ant + offset + (offset >= 0)
        if sick[ant] and other in sick and not sick[other]:
            sick[other] = True
            env.process(recover(other))


def live(ant: int, youth: float) -> Iterator[object]:
    sick[ant] = random.random() < 0.1
    env.process(roam(ant))
    if sick[ant]:
        env.process(recover(ant))
    yield env.timeout(random.uniform(20, 40) * youth)
    del sick[ant]


def lay() -> Iterator[object]:
    for ant in itertools.count(FOUNDERS):
        yield env.timeout(random.expovariate(FOUNDERS / 30))
        env.process(live(ant, 1))


random.seed(0)
for founder in range(FOUNDERS):
    env.process(live(founder, (founder + 1) / FOUNDERS))
env.process(lay())
env.run(until=float(sys.argv[1]) * 240)
print(len(sick))
