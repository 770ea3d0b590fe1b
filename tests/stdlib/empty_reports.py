"""Each report that has nothing to go on keeps its value and warns, and none warns that has something."""

import json
import subprocess
import sys
from pathlib import Path

MODEL = """
import std.queue; import std.source; import std.timing;
coupled M(warmup: time, items: int, servers: int) {{
  component door = Source<int>(fn() => 1s, fn(n) => n, items);
  component part = {part};
  door.out -> {target};
  component other = Delay<int>(fn(_) => 0);
  report value = part.{report};
}}
"""
STATION = ("Station<int>(fn(_) => 1s, servers, warmup = warmup)", "part.in")
QUEUE = ("Queue<int>(warmup = warmup)", "part.in")
RESOURCE = ("Resource<int>(9, warmup = warmup)", "part.acquire")
SINK = ("Sink<int>(fn(_) => 0, warmup)", "part.in")
BREAKDOWN = ("Breakdown(fn() => 1s, fn() => 1s, warmup)", "other.in")

# Each report, with what it says when there are no items and no servers.
REPORTS = {
    (STATION, "served"): None,
    (STATION, "mean_wait"): "no service began",
    (STATION, "mean_queue"): None,
    (STATION, "utilisation"): "no server was there",
    (QUEUE, "mean_length"): None,
    (QUEUE, "dropped"): None,
    (RESOURCE, "utilisation"): None,
    (RESOURCE, "mean_wait"): "nothing was granted",
    (SINK, "count"): None,
    (SINK, "mean_time"): "no item came",
    (SINK, "p95_time"): "no item came",
    (BREAKDOWN, "availability"): None,
}


def agrees(model: Path, warmup: str, load: int, warning: str | None, blank: int) -> bool:
    done = subprocess.run(["devsc", "run", str(model), "--engine", "reference", "--until", "9s", "--quiet",
                           "--report", "-", "--set", f"warmup={warmup}", "--set", f"items={5 * load}",
                           "--set", f"servers={load}"], capture_output=True, text=True, check=True)
    warnings = [line for line in done.stderr.splitlines() if "warning:" in line and "[uncoupled]" not in line]
    value = json.loads(done.stdout)["reports"]["value"]
    if (len(warnings) == 1 and warning in warnings[0] and value == blank) if warning else not warnings:
        return True
    print(model.read_text(), f"with warmup={warmup} and load {load} must warn of {warning}; got {value}:", done.stderr)
    return False


def main(model: Path) -> int:
    results = []
    for ((part, target), report), when_idle in REPORTS.items():
        model.write_text(MODEL.format(part=part, target=target, report=report))
        blank = 1 if report == "availability" else 0
        results += [agrees(model, "2s", 1, None, blank), agrees(model, "0", 0, when_idle, blank),
                    agrees(model, "10s", 1, "did not outlast the warm-up of 10s", blank)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
