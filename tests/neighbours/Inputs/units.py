"""Drives the units of fmi.test."""

import csv
import json
import unittest
from os import getcwd
from tempfile import mkdtemp

import fmpy
import fmpy.validation
import numpy
from fmpy.fmi1 import FMICallException
from fmpy.fmi3 import FMU3Slave

KINDS = {"Enumeration": "Int64"}


class Unit:
    def __init__(self, path, early=False, **start):
        description = fmpy.read_model_description(path)
        self.variables = {each.name: each for each in description.modelVariables}
        self.fmu = FMU3Slave(guid=description.guid, unzipDirectory=fmpy.extract(path, mkdtemp(dir=getcwd())),
                             modelIdentifier=description.coSimulation.modelIdentifier)
        self.fmu.instantiate(earlyReturnAllowed=early)
        for name, value in start.items():
            self[name] = value
        self.fmu.enterInitializationMode()
        self.fmu.exitInitializationMode()
        self.time = 0.0

    def function(self, verb, name):
        kind = self.variables[name].type
        return getattr(self.fmu, verb + KINDS.get(kind, kind))

    def __getitem__(self, name):
        return self.function("get", name)([self.variables[name].valueReference])[0]

    def __setitem__(self, name, value):
        self.function("set", name)([self.variables[name].valueReference], [value])

    def step(self, length):
        _, stops, is_early, self.time = self.fmu.doStep(self.time, length)
        return stops, is_early


class Units(unittest.TestCase):
    def test_descriptions_are_valid(self):
        for path in ("plant.fmu", "parallel.fmu", "town.fmu"):
            self.assertEqual(fmpy.validation.validate_fmu(path), [])

    def test_simulation_is_the_run_at_any_step_size(self):
        with open("town.json") as report, open("town.csv") as events:
            reports, served = json.load(report)["reports"], list(csv.DictReader(events))
        changes = numpy.array([(0, 0), (3, 0), (3, 1), (20, 1), (20, 2), (20, 3), (45, 3), (45, 4)],
                              dtype=[("time", numpy.float64), ("hurry", numpy.int64)])
        for size in (1, 0.1):
            unit = Unit("town.fmu", seed=3, clerks=1)
            for step in range(round(60 / size)):
                for value in changes["hurry"][numpy.isclose(changes["time"], step * size)]:
                    unit["hurry"] = int(value)
                    unit.step(0)
                unit.step(size)
            self.assertEqual((unit["lost"], unit["present"], unit["waited"], unit["served.count"]),
                             (reports["lost"], reports["present"], reports["waited"], len(served)))

    def test_fmpy_drives_inputs_at_two_step_sizes(self):
        # FMPy cuts a step short where an input changes.
        inputs = numpy.array([(0, 1), (1.95, 1), (1.95, 7), (5, 7)],
                             dtype=[("time", numpy.float64), ("order.count", numpy.int64)])
        for path in ("plant.fmu", "parallel.fmu"):
            for size in (1, 0.125):
                result = fmpy.simulate_fmu(path, stop_time=5, output_interval=size, input=inputs,
                                           start_values={"period": 0.5}, output=["made.count", "made.due", "beat"])
                self.assertEqual([result[name][-1] for name in ("time", "made.count", "made.due", "beat")],
                                 [5, 7, 2.2, 10])

    def test_every_kind_of_variable(self):
        unit = Unit("plant.fmu", weights="[1.5, 2]")
        self.assertEqual((unit["weight"], unit["label_"], unit["time"], unit["time_"]), (3.5, 'a <"b"> & é', False, 0))
        self.assertEqual(unit["per_beat"], 0)
        for kick in (1, 1, 5, 0, 1):
            unit["kick[1]"] = kick
            unit.step(1)
        unit["mode"], unit["table"], unit["order.note"], unit["order.count"] = 1, '[["b", 2], ["a", 1]]', "é", 4
        unit.step(1)
        self.assertEqual((unit["kicks"], unit["running"], unit["per_beat"]), ("[0,3]", 1, 4))
        self.assertEqual((unit["made.note"], unit["made.count"], unit["made.count_"]), ("é", 4, 1))
        self.assertEqual(unit["echo"], '[["a",1],["b",2]]')
        for name, value in (("mode", 3), ("table", "["), ("period", 2.0), ("beat", 1)):
            self.assertRaises(FMICallException, unit.__setitem__, name, value)

    def test_state_is_saved_and_restored(self):
        unit = Unit("town.fmu")
        unit.step(10)
        state = unit.fmu.getFMUState()
        futures = []
        for hurry in (0, 5, 0):
            unit.fmu.setFMUState(state)
            unit.time, unit["hurry"] = 10.0, hurry
            unit.step(50)
            futures.append((unit["served.count"], unit["served"], unit["waited"]))
        unit.fmu.freeFMUState(state)
        self.assertEqual(futures[0], futures[2])
        self.assertNotEqual(futures[0], futures[1])

    def test_returns_early_at_an_output_and_ends_at_stop(self):
        unit = Unit("plant.fmu", early=True, mode=2)
        self.assertEqual((unit.step(10), unit.time, unit["beat"]), ((False, True), 1, 1))
        self.assertEqual((unit.step(0.5), unit.time), ((False, False), 1.5))
        unit = Unit("plant.fmu", mode=2)
        self.assertEqual((unit.step(100), unit.time), ((True, False), 51))

    def test_failure_is_an_error(self):
        unit = Unit("plant.fmu")
        unit["order.count"] = -1
        self.assertRaises(FMICallException, unit.step, 1)


unittest.main()
