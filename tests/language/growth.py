"""growth.py SECONDS COMMAND...: fails if a run until then needs more memory than a short one."""

import os
import subprocess
import sys

SHORT = 1_000
# Leaking the smallest block at each of 200,000 steps would take three times as much.
SLACK_KIB = 2_000


def peak_kib(command: list[str], until: int) -> int:
    process = subprocess.Popen([*command, "--until", str(until)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"the run until {until} failed")
    return int(usage.ru_maxrss)


def main(until: int, command: list[str]) -> int:
    short, long = peak_kib(command, SHORT), peak_kib(command, until)
    print(f"{short} KiB after {SHORT} steps, {long} KiB after {until}")
    return 1 if long > short + SLACK_KIB else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
