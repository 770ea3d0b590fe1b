"""Shrinks a generated program on which two engines disagree, by taking out blocks and lines while they still do."""

import argparse
import re
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from compare import Trial, find_program
from generator.profiles import GROUPS, NAMES
from generator.program import Program, generate
from outcome import difference

Lines = list[str]
REFUSED = (1, 2)


def disagreement(devsc: str, program: Program, level: str, traced: bool) -> str | None:
    """Its kind: the start of its description, without names and numbers. A program that is refused has none."""
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(devsc, program, Path(scratch))
        wanted = trial.simulate("reference", "--engine", "reference", traced=traced)
        if wanted.status in REFUSED:
            return None
        why = difference(wanted, trial.simulate("compiled", f"-O{level}", traced=traced))
    return why and (found[0] if (found := re.match(r"exit status -?\d+|the error", why)) else "results")


def block_end(lines: Lines, first: int) -> int:
    """The line after the statement or declaration that begins at `first`."""
    depth = 0
    for at in range(first, len(lines)):
        depth += lines[at].endswith("{") - lines[at].lstrip().startswith("}")
        if depth <= 0:
            return at + 1
    return len(lines)


def shrink(lines: Lines, still_fails: Callable[[Lines], bool]) -> Lines:
    """Tries each block before its lines, and later blocks first, since they use the earlier ones."""
    for indent in range(0, max(len(line) - len(line.lstrip()) for line in lines) + 1, 2):
        for first in reversed(range(len(lines))):
            if not re.match(rf" {{{indent}}}[^ }}]", lines[first]):
                continue
            end = block_end(lines, first)
            inside = [line[2:] for line in lines[first + 1:end - 1]]
            bodies: list[Lines] = [[], inside] if indent and inside else [[]]
            attempts = (lines[:first] + body + lines[end:] for body in bodies)
            lines = next(filter(still_fails, attempts), lines)
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devsc", type=find_program)
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path, help="gets the smallest program so far, and its input")
    parser.add_argument("--profile", choices=[*NAMES, *GROUPS])
    parser.add_argument("-O", dest="level", default="0", choices="0123")
    parser.add_argument("--traced", action="store_true")
    options = parser.parse_args()
    program = generate(options.seed, options.profile)
    kind = disagreement(options.devsc, program, options.level, options.traced)
    if kind is None:
        parser.error("the engines do not disagree on this program")
    options.folder.mkdir(parents=True, exist_ok=True)

    def still_fails(lines: Lines) -> bool:
        smaller = replace(program, source="\n".join(lines) + "\n")
        fails = disagreement(options.devsc, smaller, options.level, options.traced) == kind
        if fails:
            Trial(options.devsc, smaller, options.folder)
        return fails

    lines = program.source.splitlines()
    while len(fewer := shrink(lines, still_fails)) < len(lines):
        lines = fewer
    print(f"{len(lines)} lines are left. Run them with --model Top --input input.csv {' '.join(program.options)}")


if __name__ == "__main__":
    main()
