"""Compares the verdicts and times of properties with a brute-force search, on networks with timestamps and processes.

The search is over a grid of parts of a second. No grid may show more than verify does, and a fine one must show as
much.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, deque
from decimal import Decimal
from pathlib import Path
from typing import Any

from brute_force import Graph, TooLarge, explore, recurs
from network import INF
from timed_network import Property, TimedGenerator, TimedNetwork, timed_source
from timed_semantics import State, TimedSemantics

GRIDS = [2, 3, 5, 8]
MILLISECONDS = 1000
TURNS = 5
MOST_HELD = 50  # inputs at one instant can pile up outputs without end, and a step costs their number


class Disagreement(Exception):
    pass


class Grid:
    def __init__(self, network: TimedNetwork, parts: int):
        model = TimedSemantics(network, parts)

        def edges_of(state: State) -> list[tuple[str, State]]:
            if any(local.held > MOST_HELD for local in state):
                raise TooLarge
            later = model.wait(state, 1)
            return [("step", move.target) for move in model.moves(state)] + ([("tick", later)] if later else [])

        graph = explore([model.start()], edges_of)
        numbers = {state: number for number, state in enumerate(graph)}
        self.model, self.states = model, list(graph)
        self.graph: Graph[int] = {numbers[state]: [(label, numbers[target]) for label, target in edges]
                                  for state, edges in graph.items()}

    def earliest(self, asked: Property) -> int:
        seen, waiting = set(), deque([(0, 0)])
        while waiting:
            time, node = waiting.popleft()
            if self.model.is_goal(asked, self.states[node]):
                return time
            for label, target in [] if node in seen else self.graph[node]:
                waiting.append((time + 1, target)) if label == "tick" else waiting.appendleft((time, target))
            seen.add(node)
        return INF

    def longest(self, asked: Property) -> int:
        """-1 if the trigger is never reached."""
        triggers = [node for node, state in enumerate(self.states) if self.model.is_trigger(asked, state)]
        open_nodes = {node for node, state in enumerate(self.states) if not self.model.is_goal(asked, state)}
        graph = explore(open_nodes.intersection(triggers),
                        lambda node: [edge for edge in self.graph[node] if edge[1] in open_nodes])
        if recurs(graph, lambda *_: True, lambda label, _: label == "tick"):
            return INF
        waited, nodes = 0, set(graph)
        while later := {target for node in nodes for label, target in graph[node] if label == "tick"}:
            waited, nodes = waited + 1, set(explore(later, graph.__getitem__))
        return waited if triggers else -1

    def shows_as_much(self, asked: Property, found: dict[str, Any]) -> bool:
        """Throws if it shows more."""
        parts = self.model.second
        if not asked.trigger:
            ours, claim = -self.earliest(asked), -found.get("earliest", INF)
        else:
            ours, claim = self.longest(asked), found.get("longest", -1) if found["verdict"] == "holds" else INF
            ours = INF if asked.limit and ours > asked.limit * parts else ours
        if "attained" not in found:
            shows_more, agrees = ours > claim, ours == claim
        elif found["attained"]:
            shows_more, agrees = ours > claim * parts, ours == claim * parts
        else:
            shows_more, agrees = ours >= claim * parts, ours > (claim - 1) * parts
        if shows_more:
            raise Disagreement(f"brute force finds {abs(ours)} / {parts}s, and verify says {found}")
        return bool(agrees)


def replays(network: TimedNetwork, asked: Property, text: str) -> bool:
    """Whether a printed path is one of the network, and reaches the goal, or waits for it as long as is claimed."""
    model = TimedSemantics(network, MILLISECONDS)

    def ticks(pattern: str) -> int | None:
        found = re.search(pattern + r"([\d.]+)s", text)
        return int(Decimal(found[1]) * MILLISECONDS) if found else None

    stem, loop = ([(int(Decimal(time) * MILLISECONDS), int(mover) if mover else None)
                   for time, mover in re.findall(r"^ +([\d.]+)s  (?:c(\d) |input)", part, re.M)]
                  for part in text.partition("  then, from")[::2])
    period = ticks("every ") or 0

    def since_after(state: State, since: int | None, time: int) -> int | None:
        if model.is_goal(asked, state):
            return None
        return since if since is not None else time if model.is_trigger(asked, state) else None

    ends, now = {(model.start(), since_after(model.start(), None, 0))}, 0
    for time, mover in stem + [(time + turn * period, mover) for turn in range(TURNS) for time, mover in loop]:
        ends = {(move.target, since_after(move.target, since, time))
                for state, since in ends if time >= now and (later := model.wait(state, time - now))
                for move in model.moves(later) if move.mover == mover}
        now = time
    if not asked.trigger:
        return any(model.is_goal(asked, state) for state, _ in ends)
    waiting = [(state, since) for state, since in ends if since is not None]
    if loop:
        return period > 0 and any(since <= loop[0][0] for _, since in waiting)
    end = ticks("time passes until ") or 10**9
    return any(model.wait(state, end - now) and end - since > model.ticks(asked.limit or 0) for state, since in waiting)


def compare(devsc: str, seed: int, folder: Path, tally: Counter[str]) -> bool:
    """Returns whether every verdict and time was decided."""
    network = TimedGenerator(seed).network()
    grids = {GRIDS[0]: Grid(network, GRIDS[0])}
    (folder / "timed.devs").write_text(timed_source(network))
    names = [f"p{at}" for at in range(len(network.properties))]
    done = subprocess.run([devsc, "verify", "timed.devs", "--check", ",".join(["safety", *names]), "--report",
                           "report.json", "--max-states", "100000"], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 4, 5):
        raise Disagreement(f"exit status {done.returncode}: {done.stderr[-600:]}")
    checks = json.loads((folder / "report.json").read_text())["checks"]
    if checks["safety"]["verdict"] == "fails":
        raise Disagreement("these networks have no errors, but safety fails")
    is_decided = checks["safety"]["verdict"] == "holds"
    for name, asked in zip(names, network.properties):
        found = checks[name]
        tally[f"{'leadsto' if asked.trigger else 'reachable'}: {found['verdict']}"] += 1
        if found["verdict"] == ("fails" if asked.trigger else "holds"):
            path = next(part for part in done.stdout.split("\n\n")[1:] if part.startswith(name + ":"))
            if not replays(network, asked, path):
                raise Disagreement("this does not replay:\n" + path)
            tally["paths replayed"] += 1
        if found["verdict"] == "undecided" or f"{name}: holds" in done.stdout.splitlines():
            is_decided = False
            continue
        for parts in GRIDS:
            grids[parts] = grids.get(parts) or Grid(network, parts)
            if grids[parts].shows_as_much(asked, found):
                break
        else:
            raise Disagreement(f"no grid shows {name}: {found}")
        tally["times compared"] += "attained" in found
    return bool(is_decided)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", help="the compiler's command, or its absolute path")
    parser.add_argument("--networks", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last network's files")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    agreements, disagreements, undecided = 0, 0, []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in itertools.count(args.first_seed):
            if agreements + disagreements == args.networks:
                break
            try:
                undecided += [] if compare(args.devsc, seed, args.keep or Path(scratch), tally) else [seed]
                agreements += 1
            except TooLarge:
                tally["networks skipped as too large for brute force"] += 1
            except Disagreement as disagreement:
                print(f"seed {seed}: {disagreement}", flush=True)
                disagreements += 1
    for outcome, count in sorted(tally.items()):
        print(f"{count:6}  {outcome}")
    print(f"{agreements} networks agree, {disagreements} disagree; "
          f"{len(undecided)} leave something undecided: {undecided}")
    return 1 if disagreements or 20 * len(undecided) > max(args.networks, 20) else 0


if __name__ == "__main__":
    sys.exit(main())
