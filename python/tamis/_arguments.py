"""Checks of the arguments that Python spells differently from C."""

import errno
from collections.abc import Iterable

from tamis._core import Error


def invalid(message: str) -> Error:
    error = Error(message)
    error.errno = errno.EINVAL
    return error


def positive_or_default(name: str, value: int | None) -> int:
    """C asks for the default with 0, and Python with None."""
    if value is not None and value < 1:
        raise invalid(f"{name} must be at least 1, not {value}")
    return value or 0


def names(columns: Iterable[str]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(columns)


def element_name(dtype: object) -> str:
    """From a name, or from a type of Python, NumPy or pyarrow."""
    name = "float64" if dtype is float else getattr(dtype, "__name__", str(dtype)).lower()
    return {"halffloat": "float16", "float": "float32", "double": "float64"}.get(name, name)
