"""Holds the samples in a report of Inputs/draws.devs against their distribution functions."""

import json
import math
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import NormalDist

# The Dvoretzky-Kiefer-Wolfowitz bound: a right generator exceeds it once in so many samples.
FALSE_ALARM = 1e-4


def uniform(x: float, lo: float, hi: float) -> float:
    return (x - lo) / (hi - lo)


def lognormal(x: float, mean: float, sd: float) -> float:
    variance = math.log(1 + (sd / mean) ** 2)
    return NormalDist(math.log(mean) - variance / 2, math.sqrt(variance)).cdf(math.log(x))


def triangular(x: float, lo: float, mode: float, hi: float) -> float:
    if x < mode or mode == hi:
        return (x - lo) ** 2 / ((hi - lo) * (mode - lo))
    return 1 - (hi - x) ** 2 / ((hi - lo) * (hi - mode))


def gamma(x: float, shape: float, scale: float) -> float:
    """The series of the lower incomplete gamma function."""
    x /= scale
    term = math.exp(shape * math.log(x) - x - math.lgamma(shape + 1))
    total, k = 0.0, 0
    while k < x or term > 1e-12:
        total, k = total + term, k + 1
        term *= x / (shape + k)
    return total


def poisson(x: float, mean: float) -> float:
    return sum(math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in range(int(x) + 1))


CONTINUOUS: dict[str, Callable[..., float]] = {
    "uniform": uniform,
    "exponential": lambda x, mean: 1 - math.exp(-x / mean),
    "normal": lambda x, mean, sd: NormalDist(mean, sd).cdf(x),
    "lognormal": lognormal,
    "triangular": triangular,
    "gamma": gamma,
    "weibull": lambda x, shape, scale: 1 - math.exp(-math.pow(x / scale, shape)),
}
DISCRETE: dict[str, Callable[..., float]] = {
    "uniform_int": lambda x, lo, hi: uniform(x + 1, lo, hi + 1),
    "discrete": lambda x, *weights: sum(weights[:int(x) + 1]) / sum(weights),
    "poisson": poisson,
}


def distance(name: str, sample: list[float]) -> float:
    """Kolmogorov's: the widest gap between the sample's distribution function and the law's."""
    law, *numbers, _ = name.split()
    parameters = [float(number) for number in numbers]
    widest, seen = 0.0, 0
    for x, count in sorted(Counter(sample).items()):
        at = (CONTINUOUS | DISCRETE)[law](x, *parameters)
        below = DISCRETE[law](x - 1, *parameters) if law in DISCRETE else at
        if law in DISCRETE and at <= below and below < 1 - 1e-9:
            return 1  # a value that cannot occur
        widest = max(widest, abs(below - seen / len(sample)), abs(at - (seen + count) / len(sample)))
        seen += count
    return widest


def main(report: Path) -> int:
    samples = dict(json.loads(report.read_text())["reports"]["samples"])
    fits = {name.split()[0] for name in samples} == CONTINUOUS.keys() | DISCRETE.keys()
    for name, sample in samples.items():
        gap, bound = distance(name, sample), math.sqrt(math.log(2 / FALSE_ALARM) / (2 * len(sample)))
        print(f"{name}: {gap:.4f} {'<' if gap < bound else 'is not below'} {bound:.4f}")
        fits = fits and gap < bound
    return 0 if fits else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
