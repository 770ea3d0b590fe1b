#!/usr/bin/env python3
"""Runs conformance cases against a devsc. README.md describes the cases."""

import argparse
import csv
import io
import json
import math
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path


@dataclass
class Check:
    line: int
    words: list[str]
    input: list[str] = field(default_factory=list)
    stdout: list[str] = field(default_factory=list)
    stderr: list[str] = field(default_factory=list)
    reports: dict[str, object] = field(default_factory=dict)
    status: int = 0


def read_checks(source: list[str]) -> list[Check]:
    checks: list[Check] = []
    for number, line in enumerate(source, 1):
        mark, text = line[:3], line[4:]
        if mark == "//$":
            checks.append(Check(number, shlex.split(text)))
        elif mark == "//<":
            checks[-1].input.append(text)
        elif mark == "//>":
            checks[-1].stdout.append(text)
        elif mark == "//!":
            checks[-1].stderr.append(text)
        elif mark == "//=":
            checks[-1].reports.update(json.loads(text, parse_float=Decimal))
        elif mark == "//?":
            checks[-1].status = int(text)
    return checks


def same(want: object, got: object) -> bool:
    """Equal, but that 2 and 2.0 are one number, and {"about": x, "within": d} is a range."""
    numbers = (int, Decimal)
    if isinstance(want, bool) or isinstance(got, bool):
        return want is got
    if isinstance(want, dict) and want.keys() == {"about", "within"}:
        return isinstance(got, numbers) and bool(math.fabs(got - want["about"]) <= want["within"])
    if isinstance(want, dict) and isinstance(got, dict):
        return list(want) == list(got) and all(same(want[k], got[k]) for k in want)
    if isinstance(want, list) and isinstance(got, list):
        return len(want) == len(got) and all(map(same, want, got))
    return want == got


def member(value: object, path: str) -> object:
    """What a path such as `checks.safety.verdict` leads to, or None. A key may have dots in it."""
    inside = dict(enumerate(value)) if isinstance(value, list) else value if isinstance(value, dict) else {}
    for key, part in inside.items():
        if path == str(key):
            return part
        if path.startswith(f"{key}.") and (found := member(part, path.removeprefix(f"{key}."))) is not None:
            return found
    return None


def rows(text: str) -> list[list[object]]:
    def value(cell: str) -> object:
        try:
            return cell if cell.startswith('"') else json.loads(cell, parse_float=Decimal)
        except ValueError:
            return cell

    return [[*row[:2], *map(value, row[2:])] for row in csv.reader(io.StringIO(text))]


def fault(check: Check, case: Path, source: list[str], args: argparse.Namespace) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        given, report, program = (Path(scratch, n) for n in ("in.csv", "report.json", "model"))
        given.write_text("".join(line + "\n" for line in check.input), encoding="utf-8")
        verb, *options = (word.replace("%in", str(given)) for word in check.words)
        if check.reports:
            options += ["--report", str(report)]
        commands = [[*shlex.split(args.devsc), verb, case.name, *options]]
        if verb == "run" and args.engine == "reference":
            commands[0] += ["--engine", "reference"]
        elif verb == "run" and args.engine == "native":
            commands[0].insert(2, "-O2")  # or a short run might never reach optimised code
        elif verb == "run" and args.engine == "built":
            model = []
            for flag in ("--model", "--set", "--semantics", "--property", "-I"):
                while flag in options:
                    at = options.index(flag)
                    model += [options.pop(at), options.pop(at)]
            build = [*shlex.split(args.devsc), "build", case.name, *model, "-o", str(program)]
            commands = [build, [str(program), *options]]
        for command in commands:
            try:
                done = subprocess.run(command, cwd=case.parent, capture_output=True, timeout=args.timeout,
                                      stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace")
            except subprocess.TimeoutExpired:
                return f"no answer in {args.timeout} s"
            if done.returncode:
                break

        if done.returncode != check.status:
            return f"exit status {done.returncode}, expected {check.status}: {done.stderr.strip()[:300]}"
        expected = list(check.stderr)
        if check.status in (1, 3):
            expected += [f"{case.name}:{n}:" for n, line in enumerate(source, 1) if line.endswith("// ERROR")]
        for text in expected:
            if text not in done.stderr:
                return f"standard error lacks {text!r}: {done.stderr.strip()[:300]}"
        if check.stdout:
            want, got = rows("\n".join(check.stdout)), rows(done.stdout)
            if not same(want, got[: len(want)] if check.status else got):
                return "standard output differs; it was:\n" + done.stdout[:1000]
        if check.reports:
            found = json.loads(report.read_text(encoding="utf-8"), parse_float=Decimal)
            for name, wanted in check.reports.items():
                given = member(found, name[1:]) if name.startswith("$") else found["reports"].get(name)
                if not same(wanted, given):
                    return f"report {name} is {given}, expected {wanted}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", help="the compiler's command")
    parser.add_argument("cases", nargs="*", type=Path, default=[Path(__file__).parent], help="files or folders")
    parser.add_argument("--engine", choices=["native", "built", "reference"], default="native")
    parser.add_argument("--timeout", type=int, default=60)
    args = parser.parse_args()
    if Path(args.devsc).exists():
        args.devsc = shlex.quote(str(Path(args.devsc).resolve()))

    passed = failed = 0
    for case in sorted(p for root in args.cases for p in (root.rglob("*.devs") if root.is_dir() else [root])):
        source = case.read_text(encoding="utf-8-sig").split("\n")
        for check in read_checks(source):
            if why := fault(check, case.resolve(), source, args):
                print(f"{case}:{check.line}: {why}")
            passed, failed = passed + (not why), failed + bool(why)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
