"""Puts the values of a filter's parameters into the few forms that the C extension takes."""

import datetime
import decimal
import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Params = Mapping[str, object] | Sequence[object] | None

# A shorter array becomes a list, which prunes by each of its values, and takes a column of any type.
_MOST_LISTED = 1000


def _scalar(value: Any) -> object:
    """Returns None, a bool, an int64, a float, or a text and the SQL type to cast it to."""
    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else (str(value), "DECIMAL")
    if isinstance(value, str | bytes):
        return value, None
    if isinstance(value, bytearray | memoryview):
        return bytes(value), None
    if isinstance(value, uuid.UUID):
        return str(value), None
    if isinstance(value, decimal.Decimal):
        return str(value), "DECIMAL" if value.is_finite() else "DOUBLE"
    if isinstance(value, datetime.datetime):
        return value.isoformat(), "TIMESTAMP" if value.utcoffset() is None else "TIMESTAMPTZ"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat(), "DATE" if isinstance(value, datetime.date) else "TIME"
    if isinstance(value, datetime.timedelta):
        nanoseconds = value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
        days, seconds = value.days, value.seconds
        # A timedelta is time that passes, so its days are not those of a calendar.
        return f"{days * 86400 + seconds} seconds {nanoseconds} nanoseconds", "INTERVAL"
    if getattr(value, "dtype", None) is not None and value.dtype.kind in "mM":
        # NumPy's item() gives a plain int for some units.
        if value != value:
            return None
        if value.dtype.kind == "M":
            return str(value), "DATE" if value.dtype == "datetime64[D]" else "TIMESTAMP"
        return str(value), "INTERVAL"
    for method in ("as_py", "item"):
        if hasattr(value, method):
            return _scalar(getattr(value, method)())
    raise TypeError(f"a parameter cannot be a {type(value).__name__}")


def _suits_a_set(value: Any) -> bool:
    """Tests for a long Arrow array of a type that tamis_set_new() takes."""
    if not hasattr(value, "__arrow_c_array__") or not hasattr(value, "type"):
        return False
    kinds = (
        "int",
        "uint",
        "date",
        "time",
        "duration",
        "string",
        "binary",
        "large_",
        "fixed_size_b",
    )
    kind = getattr(value.type, "value_type", value.type)
    is_narrow_decimal = getattr(kind, "precision", 19) <= 18
    return len(value) > _MOST_LISTED and (str(kind).startswith(kinds) or is_narrow_decimal)


def _value(value: Any) -> object:
    if hasattr(value, "num_chunks") and value.num_chunks:
        value = value.combine_chunks()
    if _suits_a_set(value):
        return value
    is_text = isinstance(value, str | bytes | bytearray | memoryview)
    if isinstance(value, Iterable) and not is_text and not isinstance(value, Mapping):
        return [_scalar(member) for member in value]
    return _scalar(value)


class Encoded(list[tuple[str, object]]):
    """Names and values. A scan keeps these, since it compiles its filter again for some runs."""


def encode(params: Params) -> Encoded:
    """The values of a sequence have the names "1", "2" and so on."""
    if isinstance(params, Encoded):
        return params
    if isinstance(params, str | bytes):
        raise TypeError("params takes a mapping of names to values, or a sequence of values")
    pairs = params.items() if isinstance(params, Mapping) else enumerate(params or (), 1)
    return Encoded((str(name), _value(value)) for name, value in pairs)
