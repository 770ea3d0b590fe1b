"""phold.devs in SimPy. The argument is the share of the full run to make."""

import random
import sys
from collections.abc import Iterator

import simpy

SITES = 10_000
env = simpy.Environment()
pending = [16] * SITES
arrivals = distance = met = 0


def event(site: int) -> Iterator[object]:
    global arrivals, distance, met
    yield env.timeout(0.1 + random.expovariate(1 / 0.9))
    pending[site] -= 1
    to = random.randrange(SITES)
    arrivals += 1
    distance += abs(site - to)
    met += pending[to]
    pending[to] += 1
    env.process(event(to))


random.seed(0)
share = float(sys.argv[1])
for first in range(16 * SITES):
    env.process(event(first % SITES))
env.run(until=share * 120)
print(arrivals / share)
