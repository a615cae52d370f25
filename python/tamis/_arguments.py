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
