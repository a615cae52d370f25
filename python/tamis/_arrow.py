"""Imports Arrow data from any library, through the Arrow PyCapsule interface, and pickles it."""

import copyreg
from dataclasses import dataclass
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


def _pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError as cause:
        raise TypeError("Arrow data and schemas can be pickled only with pyarrow") from cause
    return pyarrow


@dataclass(frozen=True)
class Batches:
    """Imported batches, and their schema."""

    schema: _core.Schema
    arrays: tuple[_core.Array, ...]

    @staticmethod
    def from_ipc(data: Any) -> "Batches":
        return Batches(*import_arrays(_pyarrow().ipc.open_stream(data)))

    def __reduce__(self) -> tuple[Any, ...]:
        """pyarrow's own pickle of a slice has the whole array, and its writer garbles some slices.

        A filter's batches are never slices.
        """
        pa, every_row = _pyarrow(), _core.Filter("TRUE", self.schema)
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, pa.schema(self.schema)) as writer:
            for array in self.arrays:
                writer.write_batch(pa.record_batch(every_row.apply(array)))
        return Batches.from_ipc, (sink.getvalue(),)


def _reduce_schema(schema: _core.Schema) -> tuple[Any, ...]:
    return _core.Schema, (_pyarrow().field(schema),)


def _reduce_array(array: _core.Array) -> tuple[Any, ...]:
    pa = _pyarrow()
    data = pa.array(array)
    is_batch = pa.types.is_struct(data.type) and not data.null_count
    return _core.Array, (pa.record_batch(array) if is_batch else data,)


copyreg.pickle(_core.Schema, _reduce_schema)
copyreg.pickle(_core.Array, _reduce_array)
