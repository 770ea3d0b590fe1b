"""mm1-story.devs in SimPy. The argument is the share of the full run to make."""

import random
import sys
from collections.abc import Iterator

import simpy

env = simpy.Environment()
server = simpy.Resource(env)
served, total = 0, 0.0


def customer() -> Iterator[object]:
    global served, total
    came = env.now
    with server.request() as turn:
        yield turn
        yield env.timeout(random.expovariate(1 / 0.8))
    served += 1
    total += env.now - came


def door() -> Iterator[object]:
    while True:
        yield env.timeout(random.expovariate(1))
        env.process(customer())


random.seed(0)
share = float(sys.argv[1])
env.process(door())
env.run(until=share * 300 * 86400)
print(served / share)
