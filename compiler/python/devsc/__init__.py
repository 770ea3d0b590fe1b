"""Compiles and runs discrete-event models in the DEVS formalism. The manual's python.md describes it.

    bank = devsc.load("bank.devs")
    bank.run(tellers=4, until="8h").reports
"""

from ._model import Model, load, resume
from ._simulation import Result, Simulation
from ._study import Study
from ._support import CompileError, Error, Event, InputError, ModelError, ModelWarning, Time

__all__ = ["CompileError", "Error", "Event", "InputError", "Model", "ModelError", "ModelWarning", "Result",
           "Simulation", "Study", "Time", "load", "resume"]
