"""Replicates a model, and holds each report NAME against the report NAME_theory.

The mean must be within twice its 95% half-width of the theory, which a correct model misses about once in 2,000
seeds. The half-width must be under 1.5% of the theory, so that agreement means something.
"""

import json
import subprocess
import sys
from pathlib import Path

REPLICATIONS = 20


def main(model: str, report: Path) -> int:
    subprocess.run(["devsc", "run", model, "--replications", str(REPLICATIONS), "--seed", "1", "--jobs", "1", "--quiet",
                    "--report", str(report)], check=True, stdout=subprocess.DEVNULL)
    reports = json.loads(report.read_text())["points"][0]["reports"]
    names = [name.removesuffix("_theory") for name in reports if name.endswith("_theory")]
    failures = 0
    for name in names:
        mean, half_width, theory = reports[name]["mean"], reports[name]["ci95"], reports[f"{name}_theory"]["mean"]
        agrees = abs(mean - theory) <= 2 * half_width and half_width <= 0.015 * theory
        print(f"{name}: {mean:.5g} +- {half_width:.2g}, in theory {theory:.5g}{'' if agrees else ': FAILED'}")
        failures += not agrees
    return 1 if failures or not names else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
