"""An experiment is run by the command line's own code, in a process of its own."""

from __future__ import annotations

import functools
import io
import json
import re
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

    def __init__(self, table: str, report: dict[str, Any], texts: list[str], swept: Mapping[str, Any]) -> None:
        """`swept` has the value that each file of a sweep stands for."""
        for point in report["points"]:
            point["parameters"] = {name: swept.get(label, label) for name, label in point["parameters"].items()}
        self._table = table
        self._swept = {json.dumps(path, ensure_ascii=False): value for path, value in swept.items()}
        self._texts = texts
        self.report = report
        """What `--report` writes."""

    @functools.cached_property
    def table(self) -> "pandas.DataFrame":
        """A row for each run."""
        import pandas

        columns = pandas.read_csv(io.StringIO(self._table), nrows=0).columns
        missing = {name: [] if name in self._texts else ["", "nan"] for name in columns}
        table = pandas.read_csv(io.StringIO(self._table), dtype=dict.fromkeys(self._texts, str), na_values=missing,
                                keep_default_na=False, float_precision="round_trip")
        for name in columns[:len(self.report["points"][0]["parameters"])]:
            table[name] = [self._swept.get(label, label) for label in table[name]]
        return table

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
        files: dict[str, str] = {}

        def spelled(name: str, value: Any) -> str:
            """As an option takes it. A value in a file keeps its type, whatever it holds."""
            if types.get(name, "") is None:
                return str(value)
            path = f"{folder}/{len(files)}.json"
            files[path] = _native.to_json(compiled, name, value)
            Path(path).write_text(files[path], encoding="utf-8")
            return f"@{path}"

        for name, value in values.items():
            words += [] if name in axes else ["--set", f"{name}={spelled(name, value)}"]
        for name, swept in axes.items():
            words += ["--sweep", f"{name}=" + ",".join(spelled(name, value) for value in swept)]
        table, report = Path(folder, "table.csv"), Path(folder, "report.json")
        home = Path(__file__).parents[1]
        done = subprocess.run([sys.executable, "-c", COMMAND, home, "run", *words, "--quiet",
                               "--table", table, "--report", report],
                              stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
        own_file = rf'["@]?({re.escape(folder)}/\d+\.json)"?'
        said = re.sub(own_file, lambda found: files[found[1]][:80], done.stderr).rstrip()
        if done.returncode != 0 and not ("--keep-going" in words and report.exists()):
            raise ERRORS.get(done.returncode, Error)(said)
        if said:
            warnings.warn(said, ModelWarning, stacklevel=3)
        _, _, _, parameters, _, _, _, reports = _native.describe(compiled)
        texts = [name for name, kind in {**parameters, **reports}.items() if kind == "string"]
        return Study(table.read_text(encoding="utf-8"), json.loads(report.read_text(encoding="utf-8")), texts,
                     {path: json.loads(text) for path, text in files.items()})
