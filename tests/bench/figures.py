"""The costs that are not a model's speed against its twin: the library, start-up, scale, streaming and search."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from processes import CXX, Command, measure, race
from workloads import HERE, Bench, checksums, require_equal

MIB = 1 << 20


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    bound: float | None = None
    detail: str = ""


def ratio(name: str, ours: float, theirs: float, bound: float, unit: str = "s") -> Figure:
    return Figure(name, ours / theirs, bound, f"{ours:.3f} {unit} against {theirs:.3f} {unit}")


def yardstick(bench: Bench) -> Command:
    """What a modeller who writes C++ waits for before each run."""
    return [*CXX, HERE / "baseline" / "tandem.cpp", "-o", bench.scratch / "yardstick"]


def library(bench: Bench) -> list[Figure]:
    programs = [bench.scratch / "Library", bench.scratch / "Plain"]
    for program in programs:
        measure([bench.devsc, "build", HERE / "mm1-twice.devs", "--model", program.name,
                 "--cpu", "native", "-o", program])
    ours, plain = race([[program, "--quiet", "--report", f"{program}.json"] for program in programs], bench.runs)
    require_equal("library", *(checksums(program.with_suffix(".json")) for program in programs))
    return [ratio("M/M/1 from the library / as plain models", ours.seconds, plain.seconds, 2)]


def embedded(bench: Bench) -> list[Figure]:
    program, archive, host = (bench.scratch / name for name in ("tandem", "libtandem.a", "tandem-host"))
    report = program.with_suffix(".json")
    build: Command = [bench.devsc, "build", HERE / "tandem.devs", "--cpu", "native"]
    measure([*build, "-o", program])
    measure([*build, "--lib", "static", "-o", archive])
    measure(["cc", "-O2", "-I", bench.scratch, HERE / "tandem_host.c", archive, "-lm", "-o", host])
    ours, alone = race([[host], [program, "--quiet", "--report", report]], bench.runs)
    require_equal("embedded", ours.output.split(), checksums(report))
    return [ratio("tandem driven by run_until / as an executable", ours.seconds, alone.seconds, 1.2)]


def latency(bench: Bench) -> list[Figure]:
    shop = HERE.parent.parent / "examples" / "shop.devs"
    line: Command = [bench.devsc, "run", HERE / "line.devs", "--until", "1s"]
    small, large, compiler = race([[bench.devsc, "run", shop], line, yardstick(bench)], bench.runs)
    return [ratio("devsc run shop.devs / g++ on tandem.cpp", small.seconds, compiler.seconds, 0.5),
            ratio("devsc run line.devs / g++ on tandem.cpp", large.seconds, compiler.seconds, 2)]


def million(bench: Bench) -> list[Figure]:
    def build(side: int) -> Command:
        program = bench.scratch / f"torus-{side}"
        return [bench.devsc, "build", HERE / "torus.devs", "--set", f"side={side}", "-o", program]

    large, small, compiler = race([build(1024), build(256), yardstick(bench)], min(bench.runs, 2))
    # Every node is served several times by then, so the schedule has reached its working size.
    running = measure([bench.scratch / "torus-1024", "--quiet", "--until", "5ms"])
    return [
        ratio("build a million components / g++ on tandem.cpp", large.seconds, compiler.seconds, 20),
        ratio("build a million components / build 65,536", large.seconds, small.seconds, 20),
        Figure("MiB to build a million components", large.peak_bytes / MIB, 2e9 / MIB),
        Figure("bytes for each of them while running", running.peak_bytes / 1024**2, 128, "the whole process"),
    ]


def write_rows(path: Path, count: int) -> None:
    with path.open("w") as file:
        file.write("time,port,value\n")
        file.writelines(f"{row // 1000}.{row % 1000:03},in,{row}\n" for row in range(count))


def rows(bench: Bench) -> list[Figure]:
    program, given, written = bench.scratch / "relay", bench.scratch / "in.csv", bench.scratch / "out.csv"
    measure([bench.devsc, "build", HERE / "relay.devs", "--cpu", "native", "-o", program])
    usages = []
    for count in (500_000, 5_000_000):
        write_rows(given, count)
        usages += race([[program, "--quiet", "--input", given, "--output", written]], min(bench.runs, 3))
        with written.open("rb") as file:
            if sum(1 for _ in file) != count + 1:
                sys.exit(f"rows: {count} rows went in, but another number came out")
    few, many = usages
    return [
        ratio("memory for 5 million rows / for 500,000", many.peak_bytes / MIB, few.peak_bytes / MIB, 1.1, "MiB"),
        Figure("million rows a second, in and out", 5 / many.seconds),
    ]


def verify(bench: Bench) -> list[Figure]:
    def fischer(processes: int) -> Command:
        model = HERE.parent / "conformance" / "verify" / "fischer.devs"
        return [bench.devsc, "verify", model, "--check", "safety", "--set", f"n={processes}"]

    measure(yardstick(bench))
    ours, twin = race([fischer(8), [bench.scratch / "yardstick"]], bench.runs)
    return [
        ratio("verify Fischer for 8 / the tandem twin's run", ours.seconds, twin.seconds, 10),
        Figure("MiB to verify it for 9", measure(fischer(9)).peak_bytes / MIB, 1e9 / MIB),
    ]


def protocols(bench: Bench) -> list[Figure]:
    measure(yardstick(bench))
    figures = []
    for name, size, bound in [("fischer", 9, 17), ("csma", 10, 25), ("train-gate", 6, 2), ("fddi", 10, 15)]:
        model = HERE / "verify" / f"{name}.devs"
        ours = measure([bench.devsc, "verify", model, "--check", "safety", "--set", f"n={size}"])
        (twin,) = race([[bench.scratch / "yardstick"]], 3)
        figures.append(ratio(f"verify {name} for {size} / the tandem twin's run", ours.seconds, twin.seconds, bound))
    return figures


def growth(bench: Bench) -> list[Figure]:
    """A model's line `//$ 3000: run --trace t.vcd` gives the smaller size and the command."""
    def seconds(model: Path, size: int, verb: str, *options: str) -> float:
        given: Command = [model, "--set", f"n={size}"]
        if verb == "accept":
            measure([bench.devsc, "run", *given, "--segment", bench.scratch / "own.csv"])
            options = ("own.csv",)
        placed = [str(bench.scratch / word) if "." in word else word for word in options]
        return measure([bench.devsc, verb, *given, *placed]).seconds

    figures = []
    for model in sorted((HERE / "growth").glob("*.devs")):
        size, command = model.read_text().partition("\n")[0].removeprefix("//$").split(":")
        small, large = (seconds(model, times * int(size), *command.split()) for times in (1, 10))
        figures.append(ratio(f"ten times {model.stem}", large, max(small, 0.03), 15))
    return figures


def accept(bench: Bench) -> list[Figure]:
    log = bench.scratch / "log.csv"
    usages = []
    for count in (100_000, 1_000_000):
        write_rows(log, count // 2)
        measure([bench.devsc, "run", HERE / "relay.devs", "--input", log, "--segment", bench.scratch / "both.csv",
                 "--output", "/dev/null"])
        usages.append(measure([bench.devsc, "accept", HERE / "relay.devs", bench.scratch / "both.csv"]))
    few, many = usages
    return [
        ratio("memory to accept a million rows / 100,000", many.peak_bytes / MIB, few.peak_bytes / MIB, 1.1, "MiB"),
        Figure("million rows accepted a second", 1 / many.seconds),
    ]


FIGURES: dict[str, Callable[[Bench], list[Figure]]] = {
    "library": library,
    "embedded": embedded,
    "latency": latency,
    "million": million,
    "rows": rows,
    "verify": verify,
    "protocols": protocols,
    "accept": accept,
    "growth": growth,
}
