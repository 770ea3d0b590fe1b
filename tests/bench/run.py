#!/usr/bin/env python3
"""Measures devsc, and fails if a figure is past its bound. README.md has the method."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from figures import FIGURES, Figure
from workloads import GROUPS, HERE, WORKLOADS, Bench, time_workload


def parse_arguments() -> argparse.Namespace:
    everything = [*WORKLOADS, *FIGURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc")
    parser.add_argument("names", nargs="*", default=everything,
                        help=f"default: {' '.join(everything)}; groups: {' '.join(GROUPS)}")
    parser.add_argument("--models", type=Path, default=HERE, help="a folder of NAME.devs and baseline/NAME.cpp")
    parser.add_argument("--runs", type=int, default=5, help="the fastest of this many counts")
    parser.add_argument("--peers", "--systemc", action=argparse.BooleanOptionalAction, default=True,
                        help="time SystemC and SimPy too")
    parser.add_argument("--mean", type=float, default=1.4, help="the bound on the geometric mean of the ratios")
    parser.add_argument("--worst", type=float, default=2, help="the bound on each ratio")
    return parser.parse_intermixed_args()


def print_workloads(bench: Bench, names: list[str], with_peers: bool) -> dict[str, float]:
    """Returns each workload's time as a multiple of its twin's."""
    print(f"{'workload':16}{'compile s':>10}{'devsc s':>10}{'by hand s':>11}{'ratio':>8}{'SystemC':>9}{'SimPy':>8}")
    ratios = {}
    for name in names:
        timing = time_workload(bench, name, with_peers)
        ratios[name] = timing.ours / timing.twin
        peer = (f"{timing.systemc / timing.twin:9.1f}" if timing.systemc else
                f"{timing.simpy / timing.twin:17.0f}" if timing.simpy else "")
        print(f"{name:16}{timing.compiling:10.2f}{timing.ours:10.3f}{timing.twin:11.3f}{ratios[name]:8.2f}{peer}",
              flush=True)
    print()
    return ratios


def ratio_figures(ratios: dict[str, float], mean: float, worst: float) -> list[Figure]:
    bounds = {name: WORKLOADS[name].bound for name in ratios if name in WORKLOADS and WORKLOADS[name].bound}
    figures = [Figure(f"{name} against its twin", ratios[name], bound) for name, bound in bounds.items()]
    if others := [ratio for name, ratio in ratios.items() if name not in bounds]:
        figures += [Figure("time against the twins, geometric mean", statistics.geometric_mean(others), mean),
                    Figure("time against the twins, worst", max(others), worst)]
    return figures


def print_figures(figures: list[Figure]) -> int:
    """Returns how many are past their bounds."""
    failures = 0
    for figure in figures:
        failed = figure.bound is not None and figure.value > figure.bound
        bound = "" if figure.bound is None else f"{'OVER' if failed else 'within'} {figure.bound:.4g}"
        print(f"{figure.name:48}{figure.value:9.2f}  {bound:13}{figure.detail}".rstrip(), flush=True)
        failures += failed
    return failures


def main() -> int:
    arguments = parse_arguments()
    names = [name for given in arguments.names for name in GROUPS.get(given, [given])]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.devsc, arguments.models, Path(scratch), arguments.runs)
        if workloads := [name for name in names if name not in FIGURES]:
            ratios = print_workloads(bench, workloads, arguments.peers)
            failures += print_figures(ratio_figures(ratios, arguments.mean, arguments.worst))
        for name in names:
            if name in FIGURES:
                failures += print_figures(FIGURES[name](bench))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
