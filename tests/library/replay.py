"""Replays the runs of conformance cases through a library and a C host, and compares them with `devsc run`."""

import argparse
import csv
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from c_values import Header, parse_json

INPUTS = Path(__file__).resolve().parent / "Inputs"
MODEL_FLAGS = ("--model", "--set", "-I")
C_OPTIONS = ("--seed", "--replication", "--max-instant")
# Cloning at each of more steps than this takes too long.
MOST_STEPS_CLONED = 10_000


@dataclass
class Run:
    """What `devsc run` did. Its segment has the inputs with every field spelled out."""

    options: dict[str, str]
    rows: list[list[str]]
    report: str  # empty if the model failed
    stderr: str


def call(command: list[str | Path], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def record(case: Path, semantics: str, scratch: Path) -> dict[tuple[str, ...], list[Run]]:
    """The case's runs that get as far as simulating, by their model options."""
    runs = defaultdict(list)
    given, segment, report = (scratch / name for name in ("in.csv", "segment.csv", "report.json"))
    for check in re.split(r"^//\$ ", case.read_text(encoding="utf-8-sig"), flags=re.M)[1:]:
        verb, *words = (word.replace("%in", str(given)) for word in shlex.split(check.split("\n")[0]))
        pairs = [(flag, value) for flag, value in zip(words, words[1:])
                 if flag in (*MODEL_FLAGS, *C_OPTIONS, "--until", "--input")]
        if verb != "run":
            continue
        given.write_text("".join(re.findall(r"^//< ?(.*\n)", check, re.M)), encoding="utf-8")
        done = call(["devsc", "run", case.name, *(word for pair in pairs for word in pair), "--semantics", semantics,
                     "-O0", "--quiet", "--segment", segment, "--report", report], case.parent)
        if done.returncode in (1, 2):
            continue
        with segment.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file))[1:]
        model = tuple(word for pair in pairs if pair[0] in MODEL_FLAGS for word in pair)
        # A library reads no file of rows, and so has nothing to say about one.
        stderr = re.sub(r".*\.csv:\d+: warning: .*\n", "", done.stderr)
        runs[model].append(Run(dict(pairs), rows, "" if done.returncode else report.read_text("utf-8"), stderr))
    return runs


def split_port(text: str) -> tuple[str, list[str]]:
    name, *index = re.findall(r"\w+", text)
    return name, index


def script(header: Header, run: Run) -> str:
    options = "".join(f", .{flag[2:].replace('-', '_')} = {run.options[flag]}u"
                      for flag in C_OPTIONS if flag in run.options)
    lines = [f"check(m_create(NULL, &(devs_options){{.inputs_first = false{options}}}, &model));"]
    lines += [f"m_on_{port}(model, hear_{port}, NULL);" for port in header.outputs]
    end = "DEVS_INF"
    for time, port, cell in run.rows:
        ticks = header.ticks(time)
        if not port:
            end = str(ticks)
            continue
        name, index = split_port(port)
        if name in header.inputs:
            kind = header.inputs[name]
            value = [header.literal(kind, header.cell(kind, cell))] if kind else []
            arguments = ", ".join([str(ticks), *index, *value])
            lines.append(f"step_to({ticks - header.parallel}); check(m_send_{name}(model, {arguments}));")
    lines.append(f'step_to({end}); check(m_run_until(model, {end})); printf("\\n= %" PRId64, m_now(model));')
    lines += [f'{{ {kind} v; check(m_report_{name}(model, &v)); printf("\\n{name}"); show_{kind}(v); }}'
              for name, kind in header.reports.items()]
    return "\n".join(lines)


def write_scripts(header: Header, runs: list[Run], path: Path) -> None:
    lines = header.printers()
    for port, kind in header.outputs.items():
        parameters = header.callbacks[port]
        shown = ("show_int64_t(index);" if "size_t index" in parameters else "") + (kind and f"show_{kind}(value);")
        lines.append(f'static void hear_{port}{parameters} {{ printf("\\n{port}"); show_devs_time(at); {shown} }}')
    lines += [f"static void script{number}(void) {{\n{script(header, run)}\n}}" for number, run in enumerate(runs)]
    lines.append(f"static void (*scripts[])(void) = {{{', '.join(f'script{n}' for n in range(len(runs)))}}};\n")
    path.write_text("\n".join(lines))


def expected(header: Header, run: Run) -> list[list[str]]:
    lines = []
    for time, port, cell in run.rows:
        if port and (name := split_port(port)[0]) in header.outputs:
            kind = header.outputs[name]
            value = header.words(kind, header.cell(kind, cell))
            lines.append([name, str(header.ticks(time)), *split_port(port)[1], *value])
    if run.report:
        report = parse_json(run.report)
        lines.append(["=", str(header.ticks(report["end_time"]))])
        lines += [[name, *header.words(header.reports[name], value)] for name, value in report["reports"].items()]
    return lines


def compare(header: Header, run: Run, number: int, scratch: Path) -> None:
    short = int(parse_json(run.report)["steps"]) <= MOST_STEPS_CLONED if run.report else "instant" not in run.stderr
    for manner in ["until", "step", "clone"] if short else ["until", "step"]:
        done = call([scratch / "replay", manner, str(number)], scratch)
        # A run whose report fails has no reports at all.
        shown = done.stdout if run.report else done.stdout.partition("\n=")[0]
        got, wanted = [line.split() for line in shown.splitlines()[1:]], expected(header, run)
        if (done.returncode, got, done.stderr.strip()) != (0 if run.report else 3, wanted, run.stderr.strip()):
            sys.exit(f"{run.options}, by {manner}: expected\n{wanted}\n{run.stderr}\n"
                     f"but got status {done.returncode} and\n{got}\n{done.stderr}")


def replay(case: Path, semantics: str, optimisation: str, scratch: Path) -> int:
    """Returns how many runs it has compared."""
    recorded = record(case, semantics, scratch)
    for model, runs in recorded.items():
        built = call(["devsc", "build", case.name, *model, "--semantics", semantics, "-O", optimisation,
                      "--lib", "object", "--prefix", "m", "-o", scratch / "m.o"], case.parent)
        if built.returncode:
            sys.exit(built.stderr)
        header = Header((scratch / "m.h").read_text())
        write_scripts(header, runs, scratch / "script.h")
        subprocess.run(["cc", "-I.", INPUTS / "replay.c", "m.o", "-lm", "-o", "replay"], cwd=scratch, check=True)
        for number, run in enumerate(runs):
            run.stderr = run.stderr.removeprefix(built.stderr)  # the compiler's warnings
            compare(header, run, number, scratch)
    return sum(map(len, recorded.values()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semantics", choices=["classic", "parallel"])
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("-O", default="2", help="how hard to optimise the libraries")
    arguments = parser.parse_args()
    total = 0
    with tempfile.TemporaryDirectory() as scratch:
        for case in arguments.cases:
            print(case.name, flush=True)
            total += replay(case, arguments.semantics, arguments.O, Path(scratch))
    print(f"{total} runs agree")
    return 0 if total else 1


if __name__ == "__main__":
    sys.exit(main())
