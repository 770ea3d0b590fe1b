"""Runs clang-tidy on the C++ files that are named, with the compile commands in build/.

Most of a file's time goes to the headers that it shares with its neighbours, so the files of a folder are checked
together, as one unit.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_IN_A_UNIT = 24
TIDY = ["clang-tidy-19", "-p", "build", "--quiet", r"--header-filter=/(compiler|runtime|tests)/.*\.(h|cpp)$"]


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


def tidy(unit: list[Path], *options: str) -> subprocess.CompletedProcess[str]:
    joined = [f"--extra-arg={word}" for file in unit[:-1] for word in ("-include", file)]
    return subprocess.run([*TIDY, *options, *joined, unit[-1]], capture_output=True, encoding="utf-8", errors="replace")


def without_clashes(unit: list[Path]) -> list[list[Path]]:
    """Two files may give one name to different things. Merely compiling them finds that in a fifth of the time."""
    if len(unit) == 1 or (compiled := tidy(unit, "--checks=-*,misc-misplaced-const", "--warnings-as-errors=-*",
                                           "--extra-arg=-ferror-limit=0")).returncode == 0:
        return [unit]
    faulty = re.findall(r"^(.*?):\d+:\d+: error", compiled.stdout, re.MULTILINE)
    clashing = [file for file in unit[1:] if str(file) in faulty] or unit[len(unit) // 2:]
    return without_clashes([file for file in unit if file not in clashing]) + without_clashes(clashing)


def passes(unit: list[Path]) -> bool:
    # That check would find the joining itself.
    results = [tidy(part, *["--checks=-bugprone-suspicious-include"] * (len(part) > 1))
               for part in without_clashes(unit)]
    for failed in (result for result in results if result.returncode != 0):
        print(failed.stdout, failed.stderr, sep="", flush=True)
    return all(result.returncode == 0 for result in results)


def main() -> int:
    work = sorted(units([Path(name).resolve() for name in sys.argv[1:]]), key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, work))) else 1


if __name__ == "__main__":
    sys.exit(main())
