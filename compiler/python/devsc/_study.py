"""An experiment is run by the command line's own code, in a process of its own."""

from __future__ import annotations

import functools
import io
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._support import CompileError, Error, InputError, ModelError, ModelWarning

if TYPE_CHECKING:
    import pandas

# This very package, whatever else the path or the working folder has.
COMMAND = "import sys; sys.path[0] = sys.argv.pop(1); from devsc.__main__ import main; sys.exit(main())"
ERRORS: dict[int, type[BaseException]] = {1: CompileError, 2: InputError, 3: ModelError, 130: KeyboardInterrupt}


class Study:
    """The runs of an experiment. Only `table` and `summary` need pandas."""

    def __init__(self, table: str, report: dict[str, Any], texts: list[str]) -> None:
        self._table = table
        self._texts = texts
        self.report = report
        """What `--report` writes."""

    @functools.cached_property
    def table(self) -> "pandas.DataFrame":
        """A row for each run."""
        import pandas

        columns = pandas.read_csv(io.StringIO(self._table), nrows=0).columns
        missing = {name: [] if name in self._texts else ["", "nan"] for name in columns}
        return pandas.read_csv(io.StringIO(self._table), dtype=dict.fromkeys(self._texts, str), na_values=missing,
                               keep_default_na=False, float_precision="round_trip")

    @functools.cached_property
    def summary(self) -> "pandas.DataFrame":
        """A row for each combination and report, with `mean`, `sd`, `ci95` and `n`."""
        import pandas

        own = ("report", "mean", "sd", "ci95", "n")
        return pandas.DataFrame([
            {**{f"parameter.{name}" if name in own else name: value for name, value in point["parameters"].items()},
             "report": report, **estimate}
            for point in self.report["points"] for report, estimate in point.get("reports", {}).items()])


def perform(compiled: _native.Compiled, types: Mapping[str, str | None], words: list[str], values: Mapping[str, Any],
            axes: Mapping[str, list[Any]]) -> Study:
    with tempfile.TemporaryDirectory() as folder:
        files = 0

        def spelled(name: str, value: Any) -> str:
            """As an option takes it. A value in a file keeps its type, whatever it holds."""
            nonlocal files
            if types.get(name, "") is None:
                return str(value)
            files += 1
            Path(folder, f"{files}.json").write_text(_native.to_json(compiled, name, value), encoding="utf-8")
            return f"@{folder}/{files}.json"

        for name, value in values.items():
            words += [] if name in axes else ["--set", f"{name}={spelled(name, value)}"]
        for name, swept in axes.items():
            words += ["--sweep", f"{name}=" + ",".join(spelled(name, value) for value in swept)]
        table, report = Path(folder, "table.csv"), Path(folder, "report.json")
        home = Path(__file__).parents[1]
        done = subprocess.run([sys.executable, "-c", COMMAND, home, "run", *words, "--quiet",
                               "--table", table, "--report", report],
                              stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
        if done.returncode != 0 and not ("--keep-going" in words and report.exists()):
            raise ERRORS.get(done.returncode, Error)(done.stderr.rstrip())
        if done.stderr:
            warnings.warn(done.stderr.rstrip(), ModelWarning, stacklevel=3)
        _, _, _, parameters, _, _, _, reports = _native.describe(compiled)
        texts = [name for name, kind in {**parameters, **reports}.items() if kind == "string"]
        return Study(table.read_text(encoding="utf-8"), json.loads(report.read_text(encoding="utf-8")), texts)
