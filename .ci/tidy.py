"""Runs clang-tidy on the C++ files that are named, with the compile commands in build/.

Most of a file's time goes to the headers that it shares with its neighbours, so the files of a folder are checked
together, as one unit. A unit that fails is split, since two files may clash only by being joined. So a fault is only
ever reported for a file that was checked alone.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_IN_A_UNIT = 16
TIDY = ["clang-tidy-19", "-p", "build", "--quiet", r"--header-filter=/(compiler|runtime|tests|examples)/.*\.(h|cpp)$"]


def units(files: list[Path]) -> list[list[Path]]:
    """Files of one folder that are compiled with the same flags."""
    commands = json.loads(Path("build/compile_commands.json").read_text(encoding="utf-8"))
    flags = {Path(each["file"]).resolve(): each["command"].partition(" -o ")[0] for each in commands}
    alike = defaultdict(list)
    for file in files:
        is_program = re.search(r"^int (sc_)?main\(", file.read_text(encoding="utf-8"), re.MULTILINE)
        alike[file if is_program else file.parent, flags.get(file, file)].append(file)
    return [group[start:start + MOST_IN_A_UNIT] for group in alike.values()
            for start in range(0, len(group), MOST_IN_A_UNIT)]


def passes(unit: list[Path]) -> bool:
    joined = [f"--extra-arg={word}" for file in unit[:-1] for word in ("-include", file)]
    done = subprocess.run([*TIDY, *joined, unit[-1]], capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode == 0:
        return True
    if len(unit) == 1:
        print(done.stdout, done.stderr, sep="", flush=True)
        return False
    named = [file for file in unit if re.search(rf"^{re.escape(str(file))}:\d+:\d+: error", done.stdout, re.MULTILINE)]
    parts = [[file] for file in named or unit] + [[file for file in unit if named and file not in named]]
    return all([passes(part) for part in parts if part])


def main() -> int:
    work = sorted(units([Path(name).resolve() for name in sys.argv[1:]]), key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, work))) else 1


if __name__ == "__main__":
    sys.exit(main())
