"""Imports Arrow data from any library, through the Arrow PyCapsule interface."""

from typing import Any, Protocol

from tamis import _core


class ArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


def import_array_or_stream(data: Any) -> _core.Array | _core.Stream:
    return _core.Array(data) if hasattr(data, "__arrow_c_array__") else _core.Stream(data)


def import_arrays(data: Any) -> tuple[_core.Schema, tuple[_core.Array, ...]]:
    """Returns the schema and all the arrays of the data. A stream is read to its end."""
    if type(data) is _core.Array:
        return data.schema, (data,)
    whole = import_array_or_stream(data)
    return whole.schema, (whole,) if isinstance(whole, _core.Array) else tuple(whole)
