"""A model's file, compiled once for each set of values that must be compiled in."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _cache, _native, _study
from ._simulation import Result, Simulation
from ._study import Study
from ._support import CompileError, InputError, ModelWarning, Path, Time, plain


def as_json(value: Any) -> str:
    def fully_plain(part: Any) -> Any:
        if (simpler := plain(part)) is part:
            raise InputError(f"{part!r} cannot be a parameter's value")
        return simpler

    return json.dumps(value, default=fully_plain)


class Build:
    """A model with some values compiled in. Its code is made when it is first needed."""

    def __init__(self, compiled: _native.Compiled) -> None:
        self.compiled = compiled
        (self.name, self.messages, self._sources, self.parameters, self.settable, self.inputs, self.outputs,
         self.reports) = _native.describe(compiled)
        self._is_loaded = False

    def start(self, values: dict[str, Any], seed: int | None, replication: int | None,
              checkpoint: bytes | None = None, called: str = "") -> Simulation:
        if not self._is_loaded:
            _native.load(self.compiled, _cache.code_of(self.compiled, self._sources))
            self._is_loaded = True
        return Simulation(self.compiled, _native.start(self.compiled, values, seed, replication, checkpoint, called))


def read_checkpoint(checkpoint: bytes | Path) -> tuple[bytes, str]:
    if isinstance(checkpoint, bytes):
        return checkpoint, "the checkpoint"
    with open(checkpoint, "rb") as file:
        return file.read(), os.fspath(checkpoint)


class Model:
    """What `load` gives. A parameter is a keyword argument, or goes in `params` if an option has its name."""

    def __init__(self, path: Path, root: str, semantics: str, imports: Iterable[Path], link: Iterable[Path],
                 values: dict[str, Any]) -> None:
        self._path = os.path.abspath(path)
        self._root, self._semantics, self._values = root, semantics, values
        self._imports = [os.path.abspath(each) for each in imports]
        self._links = [os.path.abspath(each) for each in link]
        self._builds: dict[str, Build] = {}
        self._first: Build | None = None
        self._stand_ins: dict[str, Any] = {}  # for the parameters that have no default, so that the model compiles
        try:
            self._first = self._build(values)
        except CompileError as error:
            # The first run gives the parameters that have no default.
            if str(error).count("error: ") != str(error).count("or pass --set "):
                raise

    def _build(self, compiled_in: dict[str, Any]) -> Build:
        """Text is read as --set reads it, and any other value as JSON."""
        settings, files = [], {}
        for name, value in sorted(compiled_in.items()):
            is_code = self._first is not None and self._first.parameters.get(name, "") is None
            if isinstance(value, str) and (is_code or self._first is None):
                settings.append(f"{name}={value}")
                continue
            settings.append(f"{name}=@<{name}>.json")
            text = _native.to_json(self._first.compiled, name, value) if self._first else as_json(value)
            files[f"<{name}>.json"] = text
        key = repr((settings, files))
        if key not in self._builds:
            build = Build(_native.compile(os.fsencode(self._path), self._root, self._semantics,
                                          map(os.fsencode, self._imports), map(os.fsencode, self._links), settings,
                                          files, None, ""))
            if build.messages and not self._builds:
                warnings.warn(build.messages.rstrip(), ModelWarning, stacklevel=4)
            self._builds[key] = build
        return self._builds[key]

    def _prepare(self, given: Mapping[str, Any]) -> tuple[Build, dict[str, Any]]:
        """The build for these values, and those of them that the run sets."""
        if self._first is None:
            self._first = self._build({**self._values, **given})
            self._stand_ins = dict(given)
        first = self._first
        fixed = {name: value for name, value in given.items() if name not in first.settable}
        stand_ins = {name: value for name, value in self._stand_ins.items() if name in given}
        is_first = not fixed and len(stand_ins) == len(self._stand_ins)
        build = first if is_first else self._build({**self._values, **stand_ins, **fixed})
        return build, {name: value for name, value in given.items() if name not in fixed}

    def _described(self) -> Build:
        return self._first or self._prepare({})[0]

    @property
    def name(self) -> str:
        return self._described().name

    @property
    def parameters(self) -> dict[str, str | None]:
        """The type of each; None for a function or a model."""
        return dict(self._described().parameters)

    @property
    def inputs(self) -> dict[str, str | None]:
        """The type of each; None for a signal."""
        return dict(self._described().inputs)

    @property
    def outputs(self) -> dict[str, str | None]:
        return dict(self._described().outputs)

    def start(self, *, seed: int = 0, replication: int = 0, params: Mapping[str, Any] | None = None,
              **named: Any) -> Simulation:
        build, values = self._prepare({**(params or {}), **named})
        return build.start(values, seed, replication)

    def run(self, *, until: Time | None = None, seed: int = 0, replication: int = 0,
            inputs: Iterable[tuple[Time, str, Any]] = (), report_all: bool = False,
            params: Mapping[str, Any] | None = None, **named: Any) -> Result:
        """One whole run. Each of `inputs` is a time, a port and a value."""
        simulation = self.start(seed=seed, replication=replication, params={**(params or {}), **named})
        for at, port, value in inputs:
            simulation.send(port, value, at)
        return simulation._result(simulation.run_until(until), report_all)

    def load(self, checkpoint: bytes | Path, *, seed: int | None = None, replication: int | None = None) -> Simulation:
        """Goes on from a checkpoint, which must be of this model's files."""
        contents, called = read_checkpoint(checkpoint)
        compiled = _native.compile(os.fsencode(self._path), self._root, self._semantics,
                                   map(os.fsencode, self._imports), map(os.fsencode, self._links), [], {}, contents,
                                   called)
        return Build(compiled).start({}, seed, replication, contents, called)

    def experiment(self, *, sweep: Mapping[str, Iterable[Any]] | None = None, replications: int | None = None,
                   until: Time | None = None, seed: int | None = None, jobs: int | None = None,
                   precision: Mapping[str, Any] | None = None, keep_going: bool = False, report_all: bool = False,
                   resume: Path | None = None, params: Mapping[str, Any] | None = None, **named: Any) -> Study:
        """Runs every combination of the swept values, on all cores."""
        axes = {name: list(values) for name, values in (sweep or {}).items()}
        given = {**(params or {}), **named}
        if empty := [name for name, values in axes.items() if not values]:
            raise InputError(f"the sweep of `{empty[0]}` has no values")
        first = self._first or self._prepare({**given, **{name: values[0] for name, values in axes.items()}})[0]
        options = [("--model", self._root or None), ("--semantics", self._semantics or None),
                   ("--replications", replications), ("--until", None if until is None else plain(until)),
                   ("--seed", seed), ("--jobs", jobs), ("--resume", resume and os.path.abspath(resume)),
                   *(("-I", folder) for folder in self._imports), *(("--link", file) for file in self._links),
                   *(("--precision", f"{name}={plain(goal)}") for name, goal in (precision or {}).items())]
        words = [self._path, *["--keep-going"] * keep_going, *["--report-all"] * report_all]
        words += [word for option, value in options if value is not None for word in (option, str(value))]
        return _study.perform(first.compiled, first.parameters, words, {**self._values, **given}, axes)


def load(path: Path, *, model: str = "", semantics: Literal["", "classic", "parallel"] = "",
         imports: Iterable[Path] = (), link: Iterable[Path] = (), params: Mapping[str, Any] | None = None,
         **named: Any) -> Model:
    """Compiles a model, or takes its code from the cache. Parameters that are given here become its defaults."""
    if semantics not in ("", "classic", "parallel"):
        raise InputError(f"semantics is `classic` or `parallel`, not `{semantics}`")
    return Model(path, model, semantics, imports, link, {**(params or {}), **named})


def resume(checkpoint: bytes | Path, *, seed: int | None = None, replication: int | None = None,
           link: Iterable[Path] = ()) -> Simulation:
    """Goes on from a checkpoint, with the model that it holds."""
    contents, called = read_checkpoint(checkpoint)
    compiled = _native.compile(b"", "", "", [], map(os.fsencode, link), [], {}, contents, called)
    return Build(compiled).start({}, seed, replication, contents, called)
