"""A bad parameter must be reported at the user's line, and a bad value in a run must name the component."""

import subprocess
import sys
from pathlib import Path

MODULES = ["source", "queue", "route", "timing", "qss", "chance", "graph", "stats"]
IMPORTS = "".join(f"import std.{name}; " for name in MODULES)
SECOND = "fn(_) => 1s"

BAD_PARAMETERS = {
    "Clock(0)": "period must",
    "Clock(1s, first = -1s)": "first must",
    "Source<int>(fn() => 1s, fn(n) => n, limit = -1)": "limit must",
    "Schedule<int>([Timed(2s, 1), Timed(1s, 1)])": "in order of time",
    "Schedule<int>([Timed(-1s, 1)])": "time must not be negative",
    "Schedule<int>([Timed(1s, 1)], repeat = 0)": "repeat must be above",
    "Schedule<int>([Timed(1s, 1), Timed(5s, 1)], repeat = 3s)": "repeat must be at least",
    "Arrivals<int>([], 1h, fn(n) => n)": "rates must not be empty",
    "Arrivals<int>([1, -1], 1h, fn(n) => n)": "rates must be finite and not negative",
    "Arrivals<int>([1], 0, fn(n) => n)": "period must",
    "Replay<int>([1, -2], fn(n) => n * 1s)": "negative time, -2s, for item 1",
    "Shortest<int>(0)": "ways must",
    f"Channel<int>({SECOND}, loss = 0.5, may_lose = true)": "not both",
    f"Station<int>({SECOND}, servers = -1)": "servers must",
    f"Station<int>({SECOND}, capacity = -1)": "capacity must",
    f"Station<int>({SECOND}, warmup = -1s)": "warmup must",
    "Queue<int>(capacity = -1)": "capacity must",
    "Resource<int>(0)": "capacity must",
    f"Sink<int>({SECOND}, warmup = -1s)": "warmup must",
    "Switch<int>(0, fn(n) => n)": "ways must",
    "RoundRobin<int>(-1)": "ways must",
    "Join<int>(0)": "ways must",
    "Batch<int>(0)": "size must",
    "Batch<int>(2, timeout = -1s)": "timeout must",
    "Timer(-1s)": "duration must",
    f"Channel<int>({SECOND}, loss = 1.5)": "loss must",
    "Breakdown(fn() => 1s, fn() => 1s, warmup = -1s)": "warmup must",
    "Integrator(0, quantum = 0)": "quantum must",
    "Integrator(0, 1, order = 3)": "order must",
    "Sum([])": "weights must",
    "Product(tolerance = 0)": "tolerance must",
    "Constant(infinity)": "value must",
    "Crossing(0, hysteresis = -1)": "hysteresis must",
}

# Each of these is sent -1 on the port named.
BAD_VALUES = {
    ("Station<int>(fn(n) => n * 1s)", "in"): "service gave a negative time",
    (f"Station<int>({SECOND}, patience = fn(n) => n * 1s)", "in"): "patience gave a negative time",
    (f"Station<int>({SECOND}, priority = fn(n) => sqrt(n))", "in"): "priority gave NaN",
    (f"Station<int>({SECOND})", "staff"): "staff must not be negative",
    ("Delay<int>(fn(n) => n * 1s)", "in"): "delay gave a negative time",
    ("Resource<int>(2, fn(_) => 3)", "acquire"): "amount gave 3",
    ("Resource<int>(2)", "release"): "a release of 1 with 0 in use",
    ("Resource<int>(2, patience = fn(n) => n * 1s)", "acquire"): "patience gave a negative time",
    ("Resource<int>(2, priority = fn(n) => sqrt(n))", "acquire"): "priority gave NaN",
    ("Switch<int>(2, fn(n) => n)", "in"): "pick gave -1",
    ("Channel<int>(fn(n) => n * 1s)", "in"): "latency gave a negative time",
}

# Each of these gives a `Map` its real.
BAD_CALLS = {
    "seconds(next_arrival([-1], 1h))": "rates must",
    "pick([1.0; 0])": "at least one sample",
    "empirical([1, sqrt(-1)])": "cannot order NaN",
    "erlang(0, 1)": "shape >= 1",
    "beta(0, 1)": "beta(a, b) needs",
    "pert(1, 0, 2)": "lo <= mode <= hi",
    "pareto(0)": "pareto(a) needs",
    "binomial(-1, 0.5)": "binomial(n, p) needs",
    "geometric(0)": "geometric(p) needs",
    "truncated_normal(0, 1, 2, 1)": "truncated_normal(mean, sd, lo, hi) needs",
    "distances([Edge(0, 1, -1)], 0)[0]": "a weight must not be negative",
    "distances([Edge(0, -1, 1)], 0)[0]": "numbered from 0",
    "Histogram(1, 1).edges()[0]": "lo < hi",
    "ByPeriod(5h, repeat = 1d).counts()[0]": "whole number of periods",
}
BAD_VALUES |= {(f"Map<int, real>(fn(_) => {call})", "in"): message for call, message in BAD_CALLS.items()}


def fails(model: Path, members: str, command: list[str], status: int, needles: list[str]) -> bool:
    model.write_text(f"{IMPORTS}\ncoupled M {{\n{members}\n}}\n")
    done = subprocess.run(["devsc", *command, str(model)], capture_output=True, text=True)
    if done.returncode == status and all(needle in done.stderr for needle in needles):
        return True
    print(f"{members}\nshould end with status {status} and say {needles}; got {done.returncode}:\n{done.stderr}")
    return False


def main(model: Path) -> int:
    results = [fails(model, f"component part = {part};", ["check"], 1, [f"{model}:3:", message])
               for part, message in BAD_PARAMETERS.items()]
    results += [fails(model, f"component part = {part}; component clock = Clock(1s); clock.tick -> part.{port}(-1);",
                      ["run", "--engine", "reference", "--until", "5s"], 3, ["in part at 1s", message])
                for (part, port), message in BAD_VALUES.items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
