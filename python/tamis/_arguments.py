"""Checks users' arguments and converts them for the C extension. Also makes tamis.Error objects."""

import errno
import operator
from collections.abc import Iterable

from tamis._core import Error

_ARROW_NAMES = {"halffloat": "float16", "float": "float32", "double": "float64"}


def failure(number: int, message: str, reason: str | None = None) -> Error:
    error = Error(message)
    error.errno, error.reason = number, reason
    return error


def invalid(message: str) -> Error:
    return failure(errno.EINVAL, message)


def unsupported(message: str) -> Error:
    return failure(errno.ENOTSUP, message)


def positive_or_default(name: str, value: int | None) -> int:
    """Returns the value, or 0 for None, since the C library takes 0 to mean the default."""
    if value is not None and value < 1:
        raise invalid(f"{name} must be at least 1, not {value}")
    return value or 0


def names(columns: Iterable[str]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(columns)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def fragment_ids(fragments: Iterable[int] | None) -> tuple[int, ...] | None:
    return None if fragments is None else tuple(map(operator.index, fragments))


def element_name(dtype: object) -> str:
    """Returns a name such as "float32", given a string or a type of Python, NumPy or pyarrow."""
    if dtype is float:
        return "float64"
    name = (dtype if isinstance(dtype, str) else getattr(dtype, "__name__", str(dtype))).lower()
    return _ARROW_NAMES.get(name, name)
