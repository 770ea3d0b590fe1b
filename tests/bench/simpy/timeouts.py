"""timeouts.devs in SimPy, with events in place of conditions. The argument is the share of the full run to make."""

import random
import sys
from collections.abc import Generator, Iterator

import simpy

env = simpy.Environment()
replies = 0


def draw() -> int:
    return 2 * random.randint(1, 50)


def server(requests: simpy.Store) -> Generator[object, simpy.Event, None]:
    while True:
        answer = yield requests.get()
        try:
            yield env.timeout(draw())
            answer.succeed()
        except simpy.Interrupt:
            pass


def client(exchanges: int) -> Iterator[object]:
    global replies
    requests = simpy.Store(env)
    serving = env.process(server(requests))
    for _ in range(exchanges):
        yield env.timeout(draw())
        answer = env.event()
        requests.put(answer)
        yield answer | env.timeout(81)
        if answer.triggered:
            replies += 1
        else:
            serving.interrupt()


random.seed(0)
share = float(sys.argv[1])
for _ in range(16):
    env.process(client(round(share * 600_000)))
env.run()
print(replies / share)
