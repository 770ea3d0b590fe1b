"""Every example is in the index, and the first command in its opening comment succeeds without a warning."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path


def fault(example: Path, index: str) -> str | None:
    if f"({example.name})" not in index:
        return "is not in README.md"
    opening = re.search(r"^//   (devsc (?:.*\\\n)*.*)", example.read_text(), re.MULTILINE)
    if not opening:
        return "gives no command"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "examples").symlink_to(example.parent.resolve())
        command = shlex.split(opening[1].replace("\\\n//", ""))
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if done.returncode or "warning:" in done.stderr:
        return f"`{opening[1]}` ends with status {done.returncode}:\n{done.stderr}"
    return None


def main(folder: Path) -> int:
    index = (folder / "README.md").read_text()
    faults = {example.name: fault(example, index) for example in sorted(folder.glob("*.devs"))}
    for name, problem in faults.items():
        print(name, problem or "runs")
    return 1 if any(faults.values()) or not faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
