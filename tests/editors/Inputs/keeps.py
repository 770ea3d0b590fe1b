"""Formats a copy of every model of the project, as it is and with its spaces disturbed."""

import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])
STRING_OR_COMMENT = r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/'


def devsc(*arguments):
    return subprocess.run(["devsc", *arguments], capture_output=True)


def comments_and_strings(text):
    return [each.split() for each in re.findall(STRING_OR_COMMENT, text.decode(errors="replace"))]


def tree(text):
    Path("model.devs").write_bytes(text)
    return devsc("dump", "model.devs", "ast").stdout


def formatted(text):
    Path("model.devs").write_bytes(text)
    done = devsc("format", "model.devs")
    assert done.returncode in (0, 1), done
    return Path("model.devs").read_bytes(), done.returncode == 0


count = 0
for model in sorted(each for folder in ("examples", "stdlib", "tests") for each in (root / folder).rglob("*.devs")):
    text = model.read_bytes()
    once, is_valid = formatted(text)
    if not is_valid:
        assert once == text, model
        continue
    count += 1
    assert formatted(once) == (once, True), model
    assert comments_and_strings(once) == comments_and_strings(text), model
    assert tree(once) == tree(text) != b"", model
    if model.parent == root / "examples":
        assert formatted(re.sub(rb"(?m)^ +", b"\t", text))[0] == text, model
assert count > 400, count
