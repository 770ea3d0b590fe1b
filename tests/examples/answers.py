"""Holds the answers of the examples against theory, or against the same model written in SimPy 3.0.11.

A figure from SimPy is the mean of independent runs, with its standard error. A report must be within 4.5 standard
errors of its reference, and each test also checks the answer to the example's question.
"""

import json
import math
import subprocess
import unittest
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Estimate(NamedTuple):
    mean: float
    error: float = 0


def study(example: str, runs: int, *options: str) -> list[dict[str, Estimate]]:
    """The reports of each combination of swept values."""
    command = ["devsc", "run", str(EXAMPLES / f"{example}.devs"), "--replications", str(runs), "--jobs", "1", "--quiet",
               "--report", "-", *options]
    points = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["points"]
    return [{name: Estimate(report["mean"], report["sd"] / math.sqrt(report["n"]))
             for name, report in point["reports"].items()} for point in points]


def birth_death(ratios: list[float]) -> list[float]:
    """The steady state of a chain, from the ratios of the rate into each state from below to the rate back."""
    weights = [1.0]
    for ratio in ratios:
        weights.append(weights[-1] * ratio)
    return [weight / sum(weights) for weight in weights]


class Answers(unittest.TestCase):
    def agree(self, found: Estimate, mean: float, error: float = 0) -> None:
        margin = 4.5 * math.hypot(found.error, error)
        self.assertAlmostEqual(found.mean, mean, delta=margin)
        self.assertLess(margin, 0.5 * mean, "the comparison is too loose to mean anything")

    def test_clinic(self) -> None:
        two, three = study("clinic", 1000, "--sweep", "doctors=2,3")
        self.agree(two["seen"], 66.25, 0.21)
        self.agree(two["lost"], 11.92, 0.18)
        self.agree(three["seen"], 75.65, 0.25)
        self.agree(three["lost"], 2.567, 0.078)
        self.assertGreater(19 * two["lost"].mean, two["seen"].mean)
        self.assertLess(19 * three["lost"].mean, three["seen"].mean)

    def test_call_centre(self) -> None:
        one, two = study("call-centre", 200, "--sweep", "spare=1,2")
        self.agree(one["within_20s"], 0.7438, 0.0033)
        self.agree(one["abandoned"], 0.1072, 0.0015)
        self.agree(two["within_20s"], 0.8391, 0.0026)
        self.agree(two["abandoned"], 0.0629, 0.0012)
        self.assertLess(one["within_20s"].mean, 0.8)
        self.assertGreater(two["within_20s"].mean, 0.8)

    def test_call_centre_in_every_half_hour(self) -> None:
        """Two spare agents are enough for the day as a whole, but not as the morning's peak ends."""
        command = ["devsc", "run", str(EXAMPLES / "call-centre.devs"), "--sweep", "spare=0,1,...,5", "--replications",
                   "3000", "--minimise", "agent_hours", "--subject-to", "level>=0.8", "--quiet", "--report", "-"]
        found = json.loads(subprocess.check_output(command))
        self.assertEqual((found["best"], found["contenders"]), (3, [3]))
        levels = [found["points"][2]["reports"][f"level[{index}]"] for index in range(20)]
        self.assertLess(min(level["mean"] + level["ci95"] for level in levels), 0.8)

    def test_call_centre_at_a_steady_rate(self) -> None:
        """Erlang A: a call a minute, five agents who talk for 4 minutes, and 2 minutes of patience."""
        calls = birth_death([1 / (min(n, 5) / 4 + max(n - 5, 0) / 2) for n in range(1, 60)])
        [steady] = study("call-centre", 20, "--set", "rates=[60.0; 300]", "--set", "redial=0")
        self.agree(steady["abandoned"], sum(chance * max(n - 5, 0) for n, chance in enumerate(calls)) / 2)

    def test_epidemic(self) -> None:
        """While it lasts, each case causes one more: 4 visits of 1/1.1 of an illness must find one susceptible."""
        none, most = study("epidemic", 4, "--sweep", "vaccinated=0,0.8")
        self.agree(none["population"], 4500, 10)
        self.agree(none["susceptible"], 5000 * 1.1 / 4, 40)
        self.assertGreater(none["sick"].mean, 100)
        self.assertEqual(most["sick"].mean, 0)

    def test_packet_network(self) -> None:
        fifo, shortest = study("packet-network", 2, "--sweep", "Discipline=Fifo,ShortestFirst")
        self.agree(fifo["delivered"], 6 * 300 / 0.009, 300)
        self.assertLess(shortest["mean_delay_ms"].mean, 0.9 * fifo["mean_delay_ms"].mean)
        # With no queues, a packet takes the latency and the sending time of each link on its way.
        [idle] = study("packet-network", 4, "--set", "gap=10s", "--until", "10h")
        latency, hops = (7 + 7 + 3 * 5 + 3 * 5 + 9 * 8) / 15, 27 / 15
        self.agree(idle["mean_delay_ms"], latency + hops * 0.008 * (0.3 * 1500 + 0.7 * 64), 0.02)

    def test_machine_shop(self) -> None:
        """Repairs pre-empt upkeep, so the broken presses are a queue with a finite source."""
        weeks = 26
        minutes = weeks * 7 * 24 * 60
        shops = study("machine-shop", 20, "--sweep", "fitters=1,2", "--until", f"{weeks}w")
        for fitters, shop in enumerate(shops, 1):
            broken = birth_death([(11 - n) / 300 / (min(n, fitters) / 30) for n in range(1, 11)])
            self.agree(shop["parts"], sum(chance * (10 - n) for n, chance in enumerate(broken)) * minutes / 10)
            self.agree(shop["upkeep_jobs"], sum(broken[:fitters]) * minutes / 30)
        self.assertAlmostEqual(shops[1]["parts"].mean / shops[0]["parts"].mean, 1.135, delta=0.01)

    def test_hospital(self) -> None:
        today, beds, doctor, _ = study("hospital", 60, "--sweep", "doctors=3,4", "--sweep", "beds=60,64")
        self.agree(today["hours_in_department"], 0.976, 0.017)
        self.agree(today["left_unseen"], 0.0383, 0.0028)
        self.agree(doctor["hours_in_department"], 0.760, 0.013)
        self.agree(doctor["left_unseen"], 0.0354, 0.0016)
        self.agree(beds["hours_in_department"], 0.7816, 0.0061)
        self.agree(beds["left_unseen"], 0.0121, 0.0010)
        self.assertLess(beds["left_unseen"].mean, doctor["left_unseen"].mean / 2)

    def test_ambulance(self) -> None:
        bases = study("ambulance", 20, "--sweep", "new_base=0,1,2,3,4,5,6,7,8,9")
        self.agree(bases[0]["mean_minutes"], 5.660, 0.022)
        self.agree(bases[7]["mean_minutes"], 4.084, 0.023)
        self.agree(bases[8]["mean_minutes"], 4.959, 0.021)
        self.agree(bases[7]["within_10min"], 0.8791, 0.0012)
        self.assertIs(min(bases, key=lambda base: base["mean_minutes"].mean), bases[7])

    def test_job_shop(self) -> None:
        """Each third order needs the lathe for 9 minutes, and each third for 20."""
        in_turn, shortest = study("job-shop", 20, "--sweep", "shortest_first=false,true", "--until", "300d")
        self.agree(in_turn["lathe_busy"], (9 + 20) / 3 / 11)
        self.assertLess(shortest["mean_minutes"].mean, in_turn["mean_minutes"].mean)

    def test_stop_and_wait(self) -> None:
        """With a long timeout, a frame is sent until it and its answer both get through."""
        [patient] = study("stop-and-wait", 20, "--set", "timeout=240ms")
        copies = 1 / 0.9**2
        self.agree(patient["copies_a_frame"], copies)
        self.agree(patient["frames_a_second"], 1 / (0.040 + (copies - 1) * 0.240))


if __name__ == "__main__":
    unittest.main()
