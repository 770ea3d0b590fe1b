"""A lit format for cases in the form of conformance/README.md: one that simulates is a test on each engine."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
import lit.util

RUNNER = Path(__file__).resolve().parent / "conformance" / "run.py"


class Cases(lit.formats.ShTest):  # type: ignore[misc]
    """A file without `//$` lines is an ordinary test with RUN lines."""

    def getTestsForPath(self, suite: Any, path: tuple[str, ...], _: Any, config: Any) -> Iterator[Any]:
        source = Path(suite.getSourcePath(path))
        if source.is_dir() or source.suffix not in config.suffixes or source.name in config.excludes:
            return
        text = source.read_text(encoding="utf-8")
        for engine in ["native", "built", "reference"] if "\n//$ run" in text else [""]:
            test = lit.Test.Test(suite, (*path, engine) if engine else path, config)
            test.case = source if "\n//$ " in text else None
            test.engine = engine or "native"
            yield test

    def execute(self, test: Any, lit_config: Any) -> Any:
        if test.case is None:
            return super().execute(test, lit_config)
        command = [sys.executable, str(RUNNER), "devsc", str(test.case), "--engine", test.engine, "--timeout", "600"]
        out, err, status = lit.util.executeCommand(command, cwd=str(RUNNER.parent.parent), env=test.config.environment)
        return lit.Test.Result(lit.Test.FAIL if status else lit.Test.PASS, out + err)
