"""Runs `devsc check` on a test file, and compares the diagnostics with those written beside its lines.

    let x = 1 + true;  // error: [bad-operands] part of the message  // help: part of the advice

`error:`, `warning:`, `note:` and `help:` must each be met on their line, and any other error or warning fails the test.
`//--- NAME` starts another file. Each .devs file outside parts/ is checked by itself; \\xNN in its text is that byte.
One whose name begins with `run-` is given to `devsc run`.
`// options: ...` adds to the command line, and is the line of errors that blame the command line.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

EXPECTATION = re.compile(r"// (error|warning|note|help): (?:\[([a-z0-9-]+)\] ?)?(.*?)(?=\s*// \w+: |\s*$)")
OPTIONS = re.compile(r"// options: (.*?)(?=\s*// \w+: |\s*$)")
DIAGNOSTIC = re.compile(r"(?:(?P<file>[^:]+):(?P<line>\d+):\d+: | += )?(?P<kind>error|warning|note|help): (?P<text>.*)")


@dataclass(frozen=True)
class Message:
    line: int  # in the test file
    kind: str
    text: str
    name: str = ""

    def is_met_by(self, given: "Message") -> bool:
        return (self.line, self.kind, self.name) == (given.line, given.kind, given.name) and self.text in given.text


@dataclass
class Section:
    offset: int
    lines: list[str]

    def expectations(self) -> list[Message]:
        return [Message(self.offset + number, kind, text, name) for number, line in enumerate(self.lines, 1)
                for kind, name, text in EXPECTATION.findall(line)]

    def options(self) -> tuple[int, list[str]]:
        for number, line in enumerate(self.lines, 1):
            if found := OPTIONS.search(line):
                return self.offset + number, shlex.split(found[1])
        return 0, []

    def save(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        text = "".join(f"{line}\n" for line in self.lines).encode()
        path.write_bytes(re.sub(rb"\\x([0-9a-f]{2})", lambda code: bytes([int(code[1], 16)]), text))


def read_sections(test: Path) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    current = Section(0, [])
    for number, line in enumerate(test.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("//--- "):
            current = sections[line.removeprefix("//--- ")] = Section(number, [])
        else:
            current.lines.append(line)
    return sections or {test.name: current}


def parse(stderr: str, sections: dict[str, Section], options_line: int) -> list[Message]:
    messages: list[Message] = []
    line = options_line
    # A message may go on over several lines, and ends with its name.
    joined = re.sub(r"(error: .*:)\n", r"\1 ", stderr)
    for found in filter(None, map(DIAGNOSTIC.fullmatch, joined.splitlines())):
        at = sections[found["file"]].offset + int(found["line"]) if found["file"] in sections else options_line
        if found["kind"] in ("error", "warning"):
            line = at
            text, _, name = found["text"].rpartition(" [")
            messages.append(Message(line, found["kind"], text or name, name.rstrip("]") if text else ""))
        else:
            messages.append(Message(line if found["kind"] == "help" else at, found["kind"], found["text"]))
    return messages


def main(test: Path) -> int:
    sections = read_sections(test)
    expected = [message for section in sections.values() for message in section.expectations()]
    given: list[Message] = []
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, section in sections.items():
            section.save(Path(scratch, name))
        for name, section in sections.items():
            if not name.endswith(".devs") or name.startswith("parts/"):
                continue
            options_line, options = section.options()
            verb = "run" if name.startswith("run-") else "check"
            done = subprocess.run(["devsc", verb, name, *options], cwd=scratch, capture_output=True,
                                  encoding="utf-8", errors="replace")
            print(done.stderr, end="")
            found = parse(done.stderr, sections, options_line)
            given += found
            errors = {message.line for message in found if message.kind == "error"}
            if done.returncode != (status := 2 if errors == {options_line} else 1 if errors else 0):
                faults.append(f"{test}:{section.offset}: {name} gave exit status {done.returncode}, not {status}")
    for message in expected:
        if met := next(filter(message.is_met_by, given), None):
            given.remove(met)
        else:
            faults.append(f"{test}:{message.line}: missing {message.kind}: [{message.name}] {message.text}")
    faults += [f"{test}:{message.line}: unexpected {message.kind}: [{message.name}] {message.text}"
               for message in given if message.kind in ("error", "warning")]
    print(*faults, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
