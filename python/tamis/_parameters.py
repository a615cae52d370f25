"""Puts the values of a filter's parameters into the few forms that the C extension takes."""

import datetime
import decimal
import uuid
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any

from tamis import _core

Params = Mapping[str, object] | Sequence[object] | None

# A shorter array becomes a list, which prunes by each value and suits a column of any type.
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
        if value != value:  # pandas.NaT
            return None
        return value.isoformat(), "TIMESTAMP" if value.utcoffset() is None else "TIMESTAMPTZ"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat(), "DATE" if isinstance(value, datetime.date) else "TIME"
    if isinstance(value, datetime.timedelta):
        nanoseconds = value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
        days, seconds = value.days, value.seconds
        # A timedelta is time that passes, so its days are not those of a calendar.
        return f"{days * 86400 + seconds} seconds {nanoseconds} nanoseconds", "INTERVAL"
    if hasattr(value, "dtype") and hasattr(value, "item"):
        return _numpy_scalar(value)
    if hasattr(value, "as_py"):
        if str(value.type) == "time64[ns]" and value.is_valid:  # as_py() gives microseconds
            return value.cast("string").as_py(), "TIME"
        return _scalar(value.as_py())
    raise TypeError(f"a parameter cannot be a {type(value).__name__}")


def _numpy_scalar(value: Any) -> object:
    kind = getattr(value.dtype, "kind", None)
    if getattr(value, "mask", False):
        return None
    if kind == "f":  # item() leaves a long double as it is
        return float(value.item())
    if kind not in ("m", "M"):
        return _scalar(value.item())
    # item() gives a plain int for some units.
    if value != value:
        return None
    unit = value.dtype.str.strip("]")[-1]  # the last letter, as in "<M8[3D]"
    if kind == "m":
        return str(value.astype("m8[s]") if unit in ("W", "D") else value), "INTERVAL"
    if unit in ("Y", "M", "W", "D"):
        return str(value.astype("M8[D]")), "DATE"
    return str(value), "TIMESTAMP"


class Keys:
    """A long Arrow array and its set, which all the plans of a scan share."""

    def __init__(self, array: Any) -> None:
        self.array = array
        self.capsule = _core.build_set(array)

    def __reduce__(self) -> tuple[type["Keys"], tuple[Any]]:
        return Keys, (self.array,)

    def listed(self) -> list[object]:
        return [_scalar(member) for member in self.array]


def _value(value: Any) -> object:
    if getattr(value, "num_chunks", 0):
        value = value.combine_chunks()
    is_array = isinstance(value, Sized) and hasattr(value, "__arrow_c_array__")
    if is_array and len(value) > _MOST_LISTED and (keys := Keys(value)).capsule:
        return keys
    is_one = isinstance(value, str | bytes | bytearray | memoryview | Mapping)
    if isinstance(value, Iterable) and not is_one and getattr(value, "ndim", 1) != 0:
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
    if params is None:
        return Encoded()
    pairs = params.items() if isinstance(params, Mapping) else enumerate(params, 1)
    return Encoded((str(name), _value(value)) for name, value in pairs)
