"""The exceptions, and what the native part asks of Python."""

import dataclasses
import datetime
import enum
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

Time = float | str | datetime.timedelta | datetime.datetime
"""Seconds, or text with a unit. A date needs the model's `epoch`."""

Event = tuple[float, str, Any]
"""Its time in seconds, its port and its value."""

Path = str | os.PathLike[str]


class Error(Exception):
    """Carries the compiler's message."""


class CompileError(Error):
    """The model does not compile."""


class InputError(Error, ValueError):
    """A value, a name or a file is wrong."""


class ModelError(Error):
    """The model has failed while it ran."""


class ModelWarning(UserWarning):
    """Of the compiler, or of an experiment."""


class Row(dict[str, Any]):
    """Of a DataFrame, which may have columns that no field takes."""


def plain(value: Any) -> Any:
    """The same value in Python's built-in types, as far as its outermost level goes."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, datetime.timedelta):
        nanoseconds = value // datetime.timedelta(microseconds=1) * 1000 + getattr(value, "nanoseconds", 0)
        return f"{Decimal(nanoseconds).scaleb(-9):f}s"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, (Decimal, Fraction)):
        return float(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "columns") and hasattr(value, "notna"):
        return [Row(row) for row in value.astype(object).where(value.notna(), None).to_dict("records")]
    if hasattr(value, "_asdict"):
        return value._asdict()
    if getattr(getattr(value, "dtype", None), "kind", "") in ("m", "M"):
        # NumPy gives its finest times as bare counts.
        return list(value) if value.ndim else plain(value.astype(f"{value.dtype.kind}8[us]").item())
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else value
