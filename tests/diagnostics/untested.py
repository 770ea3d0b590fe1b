"""Fails if a row of a table of diagnostics is expected by no test in this folder."""

import re
import sys
from pathlib import Path

from expect import read_sections


def main(tables: Path) -> int:
    rows = [row for table in tables.glob("*.h")
            for row in re.findall(r"^DEVSC_DIAGNOSTIC\((\w+),", table.read_text(encoding="utf-8"), re.MULTILINE)]
    names = {re.sub(r"(?<=.)(?=[A-Z])", "-", row).lower() for row in rows}
    tested = {message.name for test in Path(__file__).parent.glob("*.devs")
              for section in read_sections(test).values() for message in section.expectations()}
    for name in sorted(names - tested):
        print(f"no test triggers [{name}]")
    return 1 if not names or names - tested else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
