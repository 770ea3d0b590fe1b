"""Times compiled models beside hand-written C++ that does the same work."""

import json
import math
import sys
from dataclasses import dataclass
from pathlib import Path

from processes import CXX, measure, race

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Bench:
    devsc: str
    models: Path
    scratch: Path
    runs: int


@dataclass(frozen=True)
class Workload:
    model: str
    options: tuple[str, ...] = ()
    twin_arguments: tuple[str, ...] = ()
    bound: float | None = None  # on its ratio, which then counts toward neither the mean nor the worst
    twin: str = ""  # if not the model's own
    share_in_simpy: float | None = None  # of the run; its time is scaled up


@dataclass(frozen=True)
class Timing:
    compiling: float
    ours: float
    twin: float
    systemc: float | None
    simpy: float | None


WORKLOADS = {
    "tandem": Workload("tandem"),
    "tandem-classic": Workload("tandem", ("--semantics", "classic")),
    "torus": Workload("torus"),
    "torus-classic": Workload("torus", ("--semantics", "classic")),
    "life": Workload("life"),
    **{
        kind: Workload("devstone", ("--set", f"kind={kind}", "--set", f"width={size}"), (kind, str(size)))
        for kind, size in [("LI", 400), ("HI", 300), ("HO", 300), ("HOmod", 40)]
    },
    "freight": Workload("freight"),
    "sparse": Workload("sparse"),
    "mm1": Workload("mm1", bound=3.5, twin="mm1-story"),
    "line": Workload("line", bound=6),
    "mm1-story": Workload("mm1-story", bound=3, share_in_simpy=1 / 100),
    "hospital": Workload("hospital", bound=3, share_in_simpy=1 / 30),
    "timeouts": Workload("timeouts", bound=3, share_in_simpy=1 / 50),
    "caches": Workload("caches", bound=8),
    "phold": Workload("phold", bound=2.5, share_in_simpy=1 / 20),
    "colony": Workload("colony", bound=2.5, share_in_simpy=1 / 30),
    "logic": Workload("logic", bound=2.5),
}
GROUPS = {"chance": ["mm1", "line"], "stories": ["mm1-story", "hospital", "timeouts"],
          "networks": ["phold", "colony", "logic"]}
TOLERANCE = 0.03


def checksums(report: Path) -> list[str]:
    return [str(value) for value in json.loads(report.read_text())["reports"].values()]


def agrees(ours: str, theirs: str) -> bool:
    """A twin that draws its own random numbers writes `~` before a result."""
    if theirs.startswith("~"):
        return math.isclose(float(ours), float(theirs[1:]), rel_tol=TOLERANCE)
    return ours == theirs


def require_equal(name: str, ours: list[str], theirs: list[str]) -> None:
    if len(ours) != len(theirs) or not all(map(agrees, ours, theirs)):
        sys.exit(f"{name}: the checksums differ: {ours} against {theirs}")


def time_workload(bench: Bench, name: str, with_peers: bool) -> Timing:
    workload = WORKLOADS.get(name, Workload(name))
    program, report = bench.scratch / "model", bench.scratch / "report.json"
    twin = bench.scratch / f"twin-{workload.model}"
    if not twin.exists():
        measure([*CXX, bench.models / "baseline" / f"{workload.twin or workload.model}.cpp", "-o", twin])
    model = bench.models / f"{workload.model}.devs"
    compiling = measure([bench.devsc, "build", model, *workload.options, "--cpu", "native", "-o", program])
    ours, theirs = race([[program, "--quiet", "--report", report], [twin, *workload.twin_arguments]], bench.runs)
    require_equal(name, checksums(report), theirs.output.split())

    systemc, source = None, bench.models / "systemc" / f"{name}.cpp"
    if with_peers and source.exists():
        measure([*CXX, source, "-lsystemc", "-o", program])
        peer = measure([program])
        require_equal(f"{name} in SystemC", peer.output.split(), theirs.output.split())
        systemc = peer.seconds

    simpy, share = None, workload.share_in_simpy
    if with_peers and share:
        # Debian's own Python is the one that has its SimPy.
        peer = measure(["/usr/bin/python3", HERE / "simpy" / f"{name.replace('-', '_')}.py", str(share)])
        require_equal(f"{name} in SimPy", checksums(report)[:1], [f"~{peer.output}"])
        simpy = peer.seconds / share
    return Timing(compiling.seconds, ours.seconds, theirs.seconds, systemc, simpy)
