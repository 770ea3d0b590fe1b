"""Configures lit. A test is a .devs or .test file with RUN lines; folders named Inputs hold what tests read."""

import os
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params
tests = Path(__file__).resolve().parent
build = Path(parameters.get("build", tests.parent / "build")).resolve()
cache = dict(line.split("=", 1) for line in (build / "CMakeCache.txt").read_text().splitlines() if "=" in line)

# For the folders that use case_format.py.
sys.dont_write_bytecode = True
sys.path.insert(0, str(tests))

config.name = "devsc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".devs", ".test"]
config.excludes = ["Inputs", "parts"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests")

# devsc, FileCheck, not and split-file are on the path.
config.environment["PATH"] = os.pathsep.join([str(build), os.environ["PATH"], cache["DEVSC_LLVM_TOOLS:INTERNAL"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["DEVSC_VERIFY_IR"] = "1"
config.environment["HOME"] = os.environ.get("HOME", str(build))
config.substitutions += [
    ("%python", sys.executable),
    # Debian's own, which has the modules that `dev` installs.
    ("%system-python", "/usr/bin/python3"),
    ("%root", str(tests.parent)),
    ("%build", str(build)),
    # `%status 3 command...` passes if the command exits with that status.
    ("%status", str(tests / "expect-status")),
]
# A sanitized devsc cannot run under valgrind or a cap on memory: such tests say `UNSUPPORTED: sanitizers`.
if cache["DEVSC_SANITIZE:STRING"]:
    config.available_features.add("sanitizers")
