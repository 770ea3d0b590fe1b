"""Talks to a running devsc. Each test waits for something that devsc says, never for a time."""

import csv
import json
import os
import pty
import re
import signal
import subprocess
import unittest
from pathlib import Path

MODELS = Path(__file__).parent


class Interactive(unittest.TestCase):
    def start(self, model, *options, stderr=subprocess.PIPE):
        child = subprocess.Popen(["devsc", "run", MODELS / model, *options], stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE, stderr=stderr, text=True)
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def interrupt(self, child):
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        return child.stderr.read()

    def tearDown(self):
        self.assertEqual(list(Path().glob(".*")), [])

    def test_ctrl_c_completes_the_files(self):
        child = self.start("busy.devs", "--output", "/dev/null", "--segment", "all.csv", "--report", "r.json")
        self.assertIn("under way", child.stderr.readline())
        self.assertIn("Busy was interrupted at", self.interrupt(child))
        report = json.loads(Path("r.json").read_text())
        *_, last_output, end = csv.reader(Path("all.csv").read_text().splitlines())
        self.assertEqual(report["reports"]["count"], report["steps"])
        self.assertEqual(int(last_output[2]), (report["steps"] - 1) // 1000)
        self.assertEqual((float(end[0]), end[1]), (report["end_time"], ""))

    def test_a_second_ctrl_c_ends_a_step(self):
        Path("old.csv").write_text("old")
        child = self.start("busy.devs", "--set", "stuck=true", "--output", "old.csv")
        self.assertIn("under way", child.stderr.readline())
        while child.poll() is None:
            child.send_signal(signal.SIGINT)
        self.assertEqual(child.returncode, 130)
        self.assertEqual(Path("old.csv").read_text(), "old")

    def test_termination_leaves_no_temporary(self):
        child = self.start("busy.devs", "--output", "never.csv")
        self.assertIn("under way", child.stderr.readline())
        child.terminate()
        self.assertEqual(child.wait(), -signal.SIGTERM)
        self.assertFalse(Path("never.csv").exists())

    def test_outputs_arrive_while_input_is_awaited(self):
        child = self.start("echo.devs", "--input", "-")
        print("time,port,value\n1,put,5\n3,,", file=child.stdin, flush=True)
        self.assertEqual([child.stdout.readline() for _ in range(2)], ["time,port,value\n", "2,said,5\n"])
        self.assertIn("count  1", self.interrupt(child))

    def test_ctrl_c_keeps_the_finished_runs(self):
        child = self.start("busy.devs", "--until", "3us", "--replications", "1000000000", "--jobs", "1",
                           "--table", "t.csv", "--report", "e.json")
        for _ in range(3):
            self.assertIn("under way", child.stderr.readline())
        child.send_signal(signal.SIGINT)
        self.assertIn("of 1,000,000,000 runs", child.stderr.read())
        self.assertEqual(child.wait(), 130)
        runs = json.loads(Path("e.json").read_text())["points"][0]["reports"]["count"]["n"]
        self.assertGreaterEqual(runs, 2)
        self.assertEqual(Path("t.csv").read_text().split(), ["replication,count", *(f"{n},3000" for n in range(runs))])

    def test_a_terminal_shows_the_time_left(self):
        for model, *options in (["busy.devs", "--until", "1h", "--output", "/dev/null"],
                                ["dice.devs", "--replications", "10000000000"]):
            screen, terminal = pty.openpty()
            child = self.start(model, *options, stderr=terminal)
            os.close(terminal)
            shown = b""
            while not re.search(rb"\r\x1b\[K0%, .* left: ", shown):
                shown += os.read(screen, 4096)
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(), 130)
            os.close(screen)


unittest.main()
