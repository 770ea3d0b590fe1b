"""One run of a model."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._support import Event, Path, Time


@dataclass(frozen=True)
class Result:
    """A run that is over."""

    reports: dict[str, Any]
    events: list[Event] = field(repr=False)
    end_time: float
    steps: int
    transitions: int


class Simulation:
    """A run that the caller drives. `Model.start` makes one."""

    def __init__(self, compiled: _native.Compiled, run: _native.Run) -> None:
        self._compiled = compiled
        self._run = run
        self._earlier: list[Event] = []

    def send(self, port: str, value: object = None, at: Time | None = None) -> None:
        """Runs up to `at`, which is now by default, and sends an input. The next call that gives events has those."""
        _native.send(self._run, port, value, at)

    def run_until(self, until: Time | None = None) -> list[Event]:
        """Takes every step up to and including this time, or the model's own end, and gives the outputs."""
        events = _native.run_until(self._run, until)
        return self._after_earlier(events) if self._earlier else events

    def step(self) -> list[Event]:
        """Takes the next step, if there is one, and gives the outputs."""
        events = _native.step(self._run)
        return self._after_earlier(events) if self._earlier else events

    def _after_earlier(self, events: list[Event]) -> list[Event]:
        events, self._earlier = self._earlier + events, []
        return events

    @property
    def now(self) -> float:
        return _native.now(self._run)

    @property
    def next(self) -> float:
        """When the next step is due, or infinity."""
        return _native.next(self._run)

    @property
    def stopped(self) -> bool:
        """Whether `stop` has run."""
        return _native.progress(self._run)[2]

    @property
    def reports(self) -> dict[str, Any]:
        """The root's, as of now."""
        return _native.reports(self._run, False)

    def _result(self, events: list[Event], report_all: bool) -> Result:
        steps, transitions, _ = _native.progress(self._run)
        return Result(_native.reports(self._run, report_all), events, self.now, steps, transitions)

    def clone(self, *, seed: int | None = None, replication: int | None = None) -> "Simulation":
        """An independent copy. With another seed or replication, it draws other numbers from here on."""
        copy = Simulation(self._compiled, _native.clone(self._run))
        copy._earlier = list(self._earlier)
        if seed is not None or replication is not None:
            copy.reseed(seed, replication)
        return copy

    def reseed(self, seed: int | None = None, replication: int | None = None) -> None:
        """Draws other numbers from here on. What is None stays as it is."""
        run = _native.start(self._compiled, {}, seed, replication, _native.save(self._run), "reseed")
        self._earlier += _native.take_events(self._run)
        self._run = run

    def save(self, path: Path | None = None) -> bytes:
        """Gives a checkpoint, and with a path also writes it there, atomically."""
        checkpoint = _native.save(self._run)
        if path is not None:
            _native.write_file(os.fsencode(path), checkpoint)
        return checkpoint
