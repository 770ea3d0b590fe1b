"""Runs a program and measures what it used."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

Command = Sequence[str | Path]
CXX = ["g++", "-std=c++17", "-O3", "-march=native", "-DNDEBUG"]


@dataclass(frozen=True)
class Usage:
    seconds: float  # CPU time, with that of its children
    peak_bytes: int  # never below this script's own, which a child inherits
    output: str


def measure(command: Command) -> Usage:
    """Ends the benchmark if the command fails."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        child = subprocess.Popen(command, stdout=out, stderr=err, env={**os.environ, "SC_COPYRIGHT_MESSAGE": "DISABLE"})
        _, child.returncode, usage = os.wait4(child.pid, 0)
        out.seek(0)
        err.seek(0)
        if child.returncode:
            sys.exit(f"{Path(command[0]).name} failed: {' '.join(err.read().split())[:300]}")
        return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, out.read())


def race(commands: Sequence[Command], runs: int) -> list[Usage]:
    """The fastest run of each command. They take turns, so that a busy spell on the machine slows all alike."""
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [min(usages, key=attrgetter("seconds")) for usages in zip(*rounds)]
