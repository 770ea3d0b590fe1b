"""The bank's customers were seen to wait for a minute on average. How long does a teller take for each?

    python3 examples/hosts/calibrate.py
"""

import statistics
from pathlib import Path

import devsc
from scipy.optimize import brentq

OBSERVED_WAIT = 60.0
bank = devsc.load(Path(__file__).parents[1] / "bank.devs")


def mean_wait(service: float) -> float:
    """Every call sees the same twenty days of customers, so the curve is smooth enough to search."""
    return statistics.fmean(bank.run(service=service, replication=day).reports["wait"] for day in range(20))


service = brentq(lambda guess: mean_wait(guess) - OBSERVED_WAIT, 60, 600, xtol=0.01)
print(f"a mean service of {service:.0f} s gives a wait of {mean_wait(service):.0f} s")
