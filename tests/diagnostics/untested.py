"""Fails if a row of the table of diagnostics is expected by no test in this folder."""

import re
import sys
from pathlib import Path

from expect import read_sections


def main(table: Path) -> int:
    rows = re.findall(r"^\s*X\((\w+), (?:Error|Warning|Usage),", table.read_text(encoding="utf-8"), re.MULTILINE)
    names = {re.sub(r"(?<=.)(?=[A-Z])", "-", row).lower() for row in rows}
    tested = {message.name for test in Path(__file__).parent.glob("*.devs")
              for section in read_sections(test).values() for message in section.expectations()}
    for name in sorted(names - tested):
        print(f"no test triggers [{name}]")
    return 1 if not names or names - tested else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
