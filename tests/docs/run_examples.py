"""Runs the examples of Markdown pages, each page in a scratch folder that holds a copy of examples/.

A fenced block that opens with a language and a file name (```devs shop.devs) is saved under that name. In a ```console
block, each line that starts with `$ ` is run by bash, and the lines after it must be its standard output and standard
error together. A line `...` stands for any lines, and `...` within a line for any text. Other blocks are not run.

A block that is named after a file of examples/ must quote that file. `./dev run` skips the build: it is `devsc run`.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FENCE = re.compile(r"^ *(?P<fence>`{3,})(?P<info>[^`\n]*)\n(?P<body>.*?)^ *(?P=fence) *$", re.MULTILINE | re.DOTALL)


def commands(block: str) -> Iterator[tuple[str, list[str]]]:
    """Each command, with the lines that a final backslash joins to it, and its expected output."""
    for found in re.finditer(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        yield found[1], found[2].rstrip().splitlines()


def matches(expected: list[str], output: str) -> bool:
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else
                      ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n" for line in expected)
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in output.rstrip().splitlines())) is not None


def run_page(page: Path, folder: Path) -> tuple[int, int]:
    """How many commands were run, and how many of them gave something else."""
    shutil.copytree(EXAMPLES, folder / "examples")
    (folder / "dev").symlink_to(shutil.which("devsc") or sys.exit("devsc is not on the path"))
    text = page.read_text(encoding="utf-8")
    ran = failed = 0
    for block in FENCE.finditer(text):
        words, body = block["info"].split(), textwrap.dedent(block["body"])
        line = text.count("\n", 0, block.start()) + 1
        if len(words) == 2 and words[1].startswith("examples/"):
            if not matches(body.splitlines(), (folder / words[1]).read_text(encoding="utf-8")):
                ran, failed = ran + 1, failed + 1
                print(f"{page}:{line}: this is not what {words[1]} says")
        elif len(words) == 2:
            (folder / words[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / words[1]).write_text(body, encoding="utf-8")
        for command, expected in commands(body) if words == ["console"] else ():
            output = subprocess.run(["bash", "-c", command], cwd=folder, stdin=subprocess.DEVNULL, errors="replace",
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8").stdout
            ran += 1
            if not matches(expected, output):
                failed += 1
                print(f"{page}:{line}: $ {command}", "--- expected", *expected, "--- but got", output, sep="\n")
    return ran, failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path, help="files or folders")
    parser.add_argument("--without", nargs="+", default=[], metavar="NAME", help="pages that another test runs")
    options = parser.parse_args()
    ran = failed = 0
    for given in options.pages:
        for page in sorted(given.rglob("*.md")) if given.is_dir() else [given]:
            if page.name in options.without:
                continue
            with tempfile.TemporaryDirectory() as scratch:
                counts = run_page(page, Path(scratch))
            ran, failed = ran + counts[0], failed + counts[1]
    print(f"{ran - failed} passed, {failed} failed")
    return 1 if failed or not ran else 0


if __name__ == "__main__":
    sys.exit(main())
