"""Applies the TextMate grammar to .devs files, and prints each coloured piece with its scope.

It fails if a word is left without a scope or marked invalid, if a comment never ends, or if the grammar does not know
a word of the parser's. The grammar keeps to what Python's regular expressions share with an editor's.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parents[2] / "grammar"
TEXT = (FOLDER / "devs.tmLanguage.json").read_text()
GRAMMAR = json.loads(TEXT)
Rule = dict[str, Any]
Piece = tuple[str, str]


def rules_in(group: Rule) -> Iterator[Rule]:
    for entry in group.get("patterns", []):
        rule = GRAMMAR["repository"][entry["include"][1:]] if "include" in entry else entry
        yield from [rule] if "match" in rule or "begin" in rule else rules_in(rule)


def split_by_captures(found: re.Match[str], rule: Rule) -> Iterator[Piece]:
    at = found.start()
    for number, capture in rule.get("captures", {}).items():
        if found[int(number)]:
            yield found.string[at:found.start(int(number))], rule.get("name", "")
            yield found[int(number)], capture["name"]
            at = found.end(int(number))
    yield found.string[at:found.end()], rule.get("name", "")


def colour(line: str, open_rules: list[Rule]) -> Iterator[Piece]:
    """The earliest match wins, and among those the end of the open rule, then the first rule."""
    at = 0
    while True:
        inside = open_rules[-1]
        closing = [{"match": inside["end"], "name": inside["name"], "closes": True}] if "end" in inside else []
        matches = [(found, rule) for rule in [*closing, *rules_in(inside)]
                   if (found := re.compile(rule.get("match") or rule["begin"]).search(line, at))]
        outer = inside["name"] if closing else ""
        if not matches:
            yield line[at:], outer
            return
        found, rule = min(matches, key=lambda match: match[0].start())
        yield line[at:found.start()], outer
        yield from split_by_captures(found, rule)
        at = found.end()
        if "begin" in rule:
            open_rules.append(rule)
        elif "closes" in rule:
            open_rules.pop()


def main(paths: list[Path]) -> int:
    parser_words = set(re.findall(r"'([a-z]+)'", (FOLDER / "Devs.g4").read_text()))
    known = set(re.findall(r"[a-z]+", TEXT.replace("\\\\b", " ")))
    faults = [f"the grammar lacks `{word}`" for word in sorted(parser_words - known)]
    files = [file for path in paths for file in (sorted(path.rglob("*.devs")) if path.is_dir() else [path])]
    for file in files:
        open_rules = [GRAMMAR]
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            pieces = [(text, scope.removesuffix(".devs")) for text, scope in colour(line, open_rules) if text.strip()]
            print(" ".join(f"{text}‹{scope}›" for text, scope in pieces if scope))
            faults += [f"{file}:{number}: `{text}` is {scope or 'not coloured'}" for text, scope in pieces
                       if scope.startswith("invalid") or (not scope and re.search(r"\w", text))]
        faults += [f"{file}: {rule['name']} never ends" for rule in open_rules[1:]]
    print(*faults, sep="\n", file=sys.stderr)
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
