"""Runs a model whose events coincide in every order that a part can meet them, and compares its outputs.

The model declares the part under test last, names it `part`, and says `select part;`. It is run as it is (the part
acts before its inputs come), without that line (the inputs overtake it), and in Parallel DEVS (both at once). A line
`// EXPECT port: 2=a 4=b` lists the times and values that a root port must show each time. With `// EXPECT port: *`
it must show what the first run does, which may not be nothing.
"""

import csv
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

SELECT = "select part;"


def events_by_port(source: str, scratch: Path, semantics: str) -> dict[str, list[str]]:
    scratch.write_text(source)
    command = ["devsc", "run", str(scratch), "--semantics", semantics, "--quiet"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    events = defaultdict(list)
    for row in csv.DictReader(output.splitlines()):
        events[row["port"]].append(f"{row['time']}={row['value']}")
    return events


def main(model: Path, scratch: Path) -> int:
    source = model.read_text()
    expected = {port: events.split() for port, events in re.findall(r"// EXPECT (\w+):(.*)", source)}
    assert expected and SELECT in source
    failures = 0
    for order, text, semantics in [("part first", source, "classic"),
                                   ("part last", source.replace(SELECT, ""), "classic"),
                                   ("parallel", source, "parallel")]:
        got = events_by_port(text, scratch, semantics)
        expected = {port: got[port] or ["*"] if events == ["*"] else events for port, events in expected.items()}
        for port in sorted({*got, *expected}):
            if got[port] != expected.get(port):
                print(f"{order}, {port}: expected {expected.get(port)}, got {got[port]}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
