"""The Arrow PyCapsule interface."""

from typing import Any, Protocol

from tamis import _core


class ArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


class ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


def whole_of(data: Any) -> _core.Array | _core.Stream:
    return _core.Array(data) if hasattr(data, "__arrow_c_array__") else _core.Stream(data)


def parts_of(data: Any) -> tuple[_core.Schema, tuple[_core.Array, ...]]:
    if type(data) is _core.Array:
        return data.schema, (data,)
    whole = whole_of(data)
    return whole.schema, (whole,) if isinstance(whole, _core.Array) else tuple(whole)
