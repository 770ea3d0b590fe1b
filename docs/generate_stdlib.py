#!/usr/bin/env python3
"""Writes the pages under docs/stdlib/ from the comments in stdlib/*.devs.

A module opens with a `//` comment, and every public declaration, parameter, port, report, field and method has a `///`
comment. A model's parameter stands on a line of its own, a function's head is one line, and members are indented by two
spaces. A module whose name starts with `_` gets no page.
"""

import argparse
import re
import sys
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DECLARATION = re.compile(r"(?P<kind>atomic|coupled|struct) (?P<name>\w+)(?P<signature><[^>]*>)?")
FUNCTION = re.compile(r"(?P<kind>fn) (?P<name>\w+)(?P<signature>.*?) \{")
# The heading of each table, and the lines that go into it. `text` is what the table shows.
MODEL_MEMBERS = {
    "Parameter": re.compile(r"  (?P<text>(?:const )?(?P<name>\w+): .*),$"),
    "Input": re.compile(r"  in (?P<text>(?P<name>\w+).*);$"),
    "Output": re.compile(r"  out (?P<text>(?P<name>\w+).*);$"),
    "Report": re.compile(r"  report (?P<text>(?P<name>\w+))"),
}
STRUCT_MEMBERS = {
    "Field": re.compile(r"  (?P<text>(?P<name>\w+): [^;]*);"),
    "Method": re.compile(r"  fn (?P<text>(?P<name>\w+)\(.*?) \{"),
}
# Spellings that only the source needs.
SHOWN_AS = {"max(ways, 0)": "ways"}
NOTICE = "<!-- Made by docs/generate_stdlib.py from {}. Edit that, and run the script. -->"
INTRODUCTION = """\
# The standard library

Ready parts, written in .devs and built into `devsc`: `import std.queue;`. Each works in classic and in Parallel DEVS.
`T` is your own type. The [tutorial](../tutorial.md) shows them at work, and [ties](../ties.md) says what they do when
events coincide.
"""


@dataclass
class Declaration:
    kind: str
    name: str
    signature: str
    comment: list[str]
    tables: dict[str, list[tuple[str, str]]] = field(default_factory=dict)


@dataclass
class Module:
    name: str
    summary: str
    declarations: list[Declaration]


def read_module(path: Path) -> Module:
    lines = path.read_text(encoding="utf-8").splitlines()
    opening = takewhile(lambda text: text.startswith("//"), lines)
    module = Module(path.stem, "\n".join(line[3:] for line in opening), [])
    comment: list[str] = []
    current = None

    def documented(name: str) -> list[str]:
        if not comment:
            sys.exit(f"{path}:{number}: `{name}` is public, and needs a /// comment")
        return comment

    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("///"):
            comment.append(line.lstrip()[4:])
            continue
        if (found := DECLARATION.match(line) or FUNCTION.match(line)) and not found["name"].startswith("_"):
            declared = Declaration(found["kind"], found["name"], found["signature"] or "", documented(found["name"]))
            module.declarations.append(declared)
            current = None if declared.kind == "fn" else declared
        elif line == "}":
            current = None
        elif current:
            for heading, pattern in (STRUCT_MEMBERS if current.kind == "struct" else MODEL_MEMBERS).items():
                if (found := pattern.match(line)) and not found["name"].startswith("_"):
                    current.tables.setdefault(heading, []).append((found["text"], " ".join(documented(found["name"]))))
        comment = []
    return module


def table(heading: str, rows: list[tuple[str, str]]) -> str:
    text = "\n".join([f"| {heading} | |", "|---|---|", *(f"| `{code}` | {meaning} |" for code, meaning in rows)])
    for written, shown in SHOWN_AS.items():
        text = text.replace(written, shown)
    return text


def module_page(module: Module) -> str:
    blocks = [NOTICE.format(f"stdlib/{module.name}.devs"), f"# std.{module.name}", module.summary]
    for declared in module.declarations:
        blocks.append(f"## {declared.name}")
        blocks.append(f"`{declared.kind} {declared.name}{declared.signature}`")
        blocks.append("\n".join(declared.comment))
        blocks += [table(heading, rows) for heading, rows in declared.tables.items()]
    return "\n\n".join(blocks) + "\n"


def index_page(modules: list[Module]) -> str:
    rows = ["| Module | Holds |", "|---|---|"]
    for module in modules:
        links = (f"[{declared.name}]({module.name}.md#{declared.name.lower()})" for declared in module.declarations)
        rows.append(f"| [`std.{module.name}`]({module.name}.md) | {', '.join(links)} |")
    return f"{NOTICE.format('stdlib/')}\n\n{INTRODUCTION}\n" + "\n".join(rows) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is stale")
    parser.add_argument("--source", type=Path, default=ROOT / "stdlib")
    arguments = parser.parse_args()

    folder = ROOT / "docs" / "stdlib"
    modules = [read_module(path) for path in sorted(arguments.source.glob("[!_]*.devs"))]
    pages = {f"{module.name}.md": module_page(module) for module in modules} | {"README.md": index_page(modules)}
    present = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.md")}
    stale = sorted(name for name in {*pages, *present} if pages.get(name) != present.get(name))
    if arguments.check:
        for name in stale:
            print(f"docs/stdlib/{name} is stale: run docs/generate_stdlib.py")
        return 1 if stale else 0
    folder.mkdir(exist_ok=True)
    for name in stale:
        if name in pages:
            (folder / name).write_text(pages[name], encoding="utf-8")
        else:
            (folder / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
