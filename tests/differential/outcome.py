"""What one run of a program gave, and whether two runs agree as far as the language defines them."""

import csv
import io
import re
from dataclasses import dataclass
from decimal import Decimal

csv.field_size_limit(1 << 30)
RUN_FAILED = 3
FAILURE = re.compile(r"^\S+: error: (?P<cause>.*) \(in (?P<path>\S+) at (?P<time>[\d.]+)s\)$", re.MULTILINE)
PRINT = re.compile(r"^(?P<time>[\d.]+)s (?P<path>\S+): .*$", re.MULTILINE)
Event = tuple[Decimal, str]


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str
    report: str
    trace: str | None
    settled_outputs: int = 0  # in a run that failed, how many outputs came from steps before the failing one

    @property
    def failure(self) -> re.Match[str] | None:
        return FAILURE.search(self.stderr) if self.status == RUN_FAILED else None

    def sequences(self, with_trace: bool) -> dict[str, list[Event]]:
        """The events whose order is defined: the outputs, and the prints and traced rows of each component."""
        found = {"outputs": [(Decimal(row[0]), ",".join(row)) for row in _rows(self.stdout)[1:]]}
        for line in PRINT.finditer(self.stderr):
            found.setdefault(f"prints of {line['path']}", []).append((Decimal(line["time"]), line[0]))
        if with_trace and self.trace:
            for row in csv.DictReader(io.StringIO(self.trace)):
                event = (Decimal(row["time"]), ",".join(row.values()))
                found.setdefault(f"trace of {row['component']}", []).append(event)
        return found


def _rows(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text)))


def count_settled_outputs(trace: str, root: str) -> int:
    """A step's rows are its messages and then its transitions, so the last run of messages may be the failing step."""
    settled = seen = 0
    after_transition = True
    for row in csv.DictReader(io.StringIO(trace)):
        is_message = row["event"] in ("input", "output")
        if is_message and after_transition:
            settled = seen
        seen += row["event"] == "output" and row["component"] == root
        after_transition = not is_message
    return settled


def _sequences_differ(wanted: list[Event], got: list[Event], failed_at: Decimal | None) -> str | None:
    for at, (one, other) in enumerate(zip(wanted, got)):
        if one != other:
            return f"event {at} is {other[1][:200]!r}, not {one[1][:200]!r}"
    # The failing step may have got further in one engine.
    surplus = wanted[len(got):] + got[len(wanted):]
    return None if all(time == failed_at for time, _ in surplus) else f"{len(got)} events, not {len(wanted)}"


def _failures_differ(wanted: re.Match[str], got: re.Match[str]) -> bool:
    if wanted["time"] != got["time"]:
        return True
    if wanted["cause"].startswith("time does not advance") and got["cause"].startswith("time does not advance"):
        return False  # any components of the loop may be named
    # Which of one step's errors is reported is open between components, but not within one.
    return wanted["path"] == got["path"] and wanted[0] != got[0]


def difference(wanted: Outcome, got: Outcome) -> str | None:
    if wanted.status != got.status:
        return f"exit status {got.status}, not {wanted.status}: {(got.stderr or wanted.stderr)[-400:]}"
    failed_at = None
    if wanted.failure:
        if not got.failure or _failures_differ(wanted.failure, got.failure):
            return f"the error is {(got.failure or [got.stderr[-400:]])[0]!r}, not {wanted.failure[0]!r}"
        failed_at = Decimal(wanted.failure["time"])
    with_trace = wanted.trace is not None and got.trace is not None
    ones, others = wanted.sequences(with_trace), got.sequences(with_trace)
    for name in sorted(ones.keys() | others.keys()):
        if why := _sequences_differ(ones.get(name, []), others.get(name, []), failed_at):
            return f"{name}: {why}"
    if len(others["outputs"]) < wanted.settled_outputs:
        return f"only {len(others['outputs'])} of the {wanted.settled_outputs} outputs from before the failing step"
    if wanted.report != got.report:
        at = next((at for at, (a, b) in enumerate(zip(wanted.report, got.report)) if a != b), 0)
        around = slice(max(0, at - 60), at + 60)
        return f"the report has {got.report[around]!r}, not {wanted.report[around]!r}"
    return None
