"""Uses the installed package as a modeller would."""

import dataclasses
import datetime
import json
import math
import os
import signal
import subprocess
import threading
import unittest
import warnings
from pathlib import Path

import devsc
import numpy
import pandas

VALUES = """
enum Call { ping, ask(round: int) }
struct Job { id: int; due: time = 5s; tag: string?; }
struct Key { id: int; due: time; }
atomic Values(const lanes: int = 2, jobs: list<Job> = [], until: real = 1.0, twice: real = 2 * until,
              name: string = "") {
  in put[lanes]: map<Key, Call>;
  in fail;
  out got[lanes]: map<Key, Call>;
  external put[lane](table) { emit got[lane](table); }
  external fail { assert false, "as asked"; }
  report jobs;
  report twice;
  report name;
  report width = lanes;
}
"""


def load(text, name="model.devs", **options):
    Path(name).write_text(text)
    return devsc.load(name, **options)


def command_line(*words):
    return json.loads(subprocess.run(["devsc", "run", *words, "--report", "-"], capture_output=True, check=True).stdout)


class Package(unittest.TestCase):
    def test_run_and_experiment_are_the_command_lines(self):
        bank = devsc.load("examples/bank.devs")
        wanted = command_line("examples/bank.devs", "--set", "tellers=3", "--until", "2h", "--seed", "1")
        result = bank.run(tellers=3, until=datetime.timedelta(hours=2), seed=1)
        self.assertEqual((result.reports, result.steps, result.end_time), (wanted["reports"], wanted["steps"], 7200))
        study = bank.experiment(sweep={"tellers": numpy.arange(3, 5), "gap": ["1min", 90]}, replications=5, service=200)
        wanted = command_line("examples/bank.devs", "--sweep", "tellers=3,4", "--sweep", "gap=60,90",
                              "--replications", "5", "--set", "service=200s")
        self.assertEqual(study.report, wanted)
        self.assertEqual(list(study.table.columns), ["tellers", "gap", "replication", "gave_up", "wait", "busy"])
        self.assertEqual(study.table.wait[6], bank.run(tellers=3, gap=90, service=200, replication=1).reports["wait"])
        self.assertEqual(list(study.summary.columns), ["tellers", "gap", "report", "mean", "sd", "ci95", "n"])

    def test_values_go_in_and_come_back(self):
        model = load(VALUES)
        row = dataclasses.make_dataclass("Row", ["id"])
        frame = pandas.DataFrame({"id": [1, 2], "due": pandas.to_timedelta([1.5, None], "s"),
                                  "tag": ["é", None], "x": 0})
        for jobs in (frame, [{"id": 1.0, "due": "1500ms", "tag": "é"}, row(numpy.int8(2))]):
            self.assertEqual(model.run(jobs=jobs).reports["jobs"],
                             [{"id": 1, "due": 1.5, "tag": "é"}, {"id": 2, "due": 5, "tag": None}])
        self.assertEqual(model.run(params={"until": 4}, lanes=3, name="@x").reports,
                         {"jobs": [], "twice": 8, "name": "@x", "width": 3})
        table = {(1, math.inf): "ping", (2, 0.25): {"ask": {"round": 7}}}
        self.assertEqual(model.run(inputs=[(90, "put[1]", table)]).events, [(90, "got[1]", table)])
        self.assertEqual(list(model.experiment(sweep={"name": ["007", "a,b", "NA"]}).table["name"]),
                         ["007", "a,b", "NA"])

    def test_errors_name_their_cause(self):
        self.assertRaisesRegex(devsc.CompileError, "model.devs:1:17: error: expected `time`",
                               load, "atomic A { ta = 1; }")
        self.assertRaisesRegex(devsc.InputError, "nowhere.devs", devsc.load, "nowhere.devs")
        model = load(VALUES)
        for cause, given in {"element 0: id: expected `int`, but found `1.5`": {"jobs": [{"id": 1.5}]},
                             "no field `di`": {"jobs": [{"di": 1}]}, "no parameter `jbos`": {"jbos": []},
                             "no column for the field `id`": {"jobs": pandas.DataFrame({"ID": [1]})}}.items():
            self.assertRaisesRegex(devsc.InputError, cause, model.run, **given)
        simulation = model.start()
        simulation.run_until(10)
        self.assertRaisesRegex(devsc.InputError, "in the past", simulation.send, "fail", at=9)
        self.assertRaisesRegex(devsc.InputError, "index below 2", simulation.send, "put[2]", {})
        self.assertRaisesRegex(devsc.ModelError, "as asked", simulation.send, "fail")
        self.assertRaisesRegex(devsc.ModelError, "as asked", simulation.step)

    def test_parameter_without_a_default(self):
        model = load("atomic A(const n: int, gap: time) { report total = n * gap; }")
        totals = [model.run(n=n, gap=gap).reports["total"] for n, gap in ((2, 1), (2, "1min"), (3, 1))]
        self.assertEqual(totals, [2, 120, 3])
        self.assertRaisesRegex(devsc.CompileError, "gap", model.run, n=2)

    def test_clone_save_and_resume(self):
        town = devsc.load("town.devs", founders=3)
        simulation = town.start(clerks=1, seed=4)
        simulation.send("hurry", 2, at=15)
        same, other = simulation.clone(), simulation.clone(replication=2)
        simulation.save("town.ckpt")
        events = simulation.run_until()
        self.assertEqual(same.run_until("1min"), events)
        later = [event for event in events if event[0] > 15]
        self.assertEqual(town.load("town.ckpt").run_until(), later)
        self.assertEqual(devsc.resume(Path("town.ckpt").read_bytes()).run_until(), later)
        others = other.run_until()
        self.assertEqual([event for event in others if event[0] <= 15], events[:len(events) - len(later)])
        self.assertNotEqual(others, events)
        wanted = command_line("--resume", "town.ckpt", "--replication", "2", "--output", "/dev/null")
        self.assertEqual(other.reports, wanted["reports"])
        self.assertRaisesRegex(devsc.InputError, "another model", load(VALUES).load, "town.ckpt")

    def test_steps(self):
        simulation = devsc.load("examples/shop.devs").start()
        self.assertEqual([(simulation.next, simulation.step()) for _ in range(3)],
                         [(3, []), (6, []), (7, [(7, "waited", 4)])])

    def test_other_threads_run_and_ctrl_c_stops_a_run(self):
        simulation = load("atomic A { state n = 0; ta = tick; internal { n += 1; } }").start()

        def interrupt():
            while True:
                try:
                    simulation.next
                except devsc.InputError:
                    return os.kill(os.getpid(), signal.SIGINT)

        # A job in the background starts with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt).start()
        self.assertRaises(KeyboardInterrupt, simulation.run_until)
        self.assertGreater(simulation.now, 0)

    def test_cache_is_used_and_not_trusted(self):
        folder = Path(os.environ["XDG_CACHE_HOME"], "devsc", "models")
        before = set(folder.glob("*"))
        text = "extern fn erf(x: real) -> real; atomic A { report e = erf(%s); }"
        for argument in (0.5, 0.5, 1.0):
            self.assertEqual(load(text % argument).run().reports["e"], math.erf(argument))
        made = set(folder.glob("*")) - before
        self.assertEqual(len(made), 2)
        for file in made:
            file.write_bytes(file.read_bytes()[:-9])
        self.assertEqual(load(text % 0.5).run().reports["e"], math.erf(0.5))

    def test_warnings(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            load("atomic A { state n: bool?; report big = n ?? 0 > 3; }")
        self.assertEqual([each.category for each in caught], [devsc.ModelWarning])


unittest.main()
