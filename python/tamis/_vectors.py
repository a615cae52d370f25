"""Columns of embedding vectors: their types, conversion, and decoding to a matrix."""

from typing import Literal, NamedTuple, Self

from tamis import _core
from tamis._arguments import element_name, invalid
from tamis._arrow import ArrowArray, ArrowSchema, ArrowStream, import_array_or_stream, import_arrays


class VectorType(NamedTuple):
    """A parsed vector descriptor, such as `VECTOR(96, DOUBLE)`. str() gives the text back."""

    dimension: int
    element: str = "float32"

    @classmethod
    def parse(cls, descriptor: str) -> Self:
        """Parses a vector descriptor. Raises Error if the text is not one."""
        return cls(*_core.parse_vector(descriptor))

    def __str__(self) -> str:
        return _core.print_vector(self.dimension, element_name(self.element))


def _is_selected(flag: object) -> bool:
    """Accepts NumPy's booleans too, which are not instances of bool."""
    if flag is None or isinstance(flag, bool) or getattr(flag, "dtype", None) == "bool":
        return bool(flag)
    raise TypeError("a selection has a boolean for each row")


def _booleans(selection: object) -> object:
    """Converts a selection to what the C extension takes: Arrow arrays, or a buffer of bools."""
    if hasattr(selection, "__arrow_c_array__") or hasattr(selection, "__arrow_c_stream__"):
        return import_arrays(selection)[1]
    if isinstance(selection, list | tuple):
        return memoryview(bytes(map(_is_selected, selection))).cast("?")
    return selection


def decode_vectors(
    array: ArrowArray | ArrowStream,
    dtype: object = "float32",
    out: object = None,
    *,
    selection: object = None,
    column: str | None = None,
    descriptor: str | VectorType | None = None,
    fill: float | None = None,
) -> _core.Matrix:
    """Decodes a vector column to a (rows, dimension) matrix. numpy.asarray() needs no copy of it.

    - `array`: the column, or a table or struct that has it under the name `column`.
    - `dtype`: float32 or float64.
    - `out`: a writable buffer of that type, whose first rows are filled.
    - `selection`: a boolean for each row. Only the true rows are decoded.
    - `descriptor`: the vector type of a binary column whose metadata does not give one.
    - `fill`: the value to put for a null vector or element. Without it, a null is an error.
    """
    element = element_name(dtype)
    if isinstance(dtype, str) and column is None and element not in ("float32", "float64"):
        raise invalid(
            f"the dtype is {dtype!r}, not 'float32' or 'float64': "
            f"if that is a column, pass column={dtype!r}"
        )
    schema, parts = import_arrays(array)
    selected = None if selection is None else _booleans(selection)
    described = None if descriptor is None else str(descriptor)
    return _core.decode_vectors(schema, parts, element, out, selected, column, described, fill)


def prepare_vectors(schema: ArrowSchema, target: Literal["lance", "parquet"]) -> _core.Schema:
    """Returns the schema that stores a table's vectors in Lance or Parquet as Hudi does.

    convert_vectors() converts the data to that schema.
    """
    if target not in ("lance", "parquet"):
        raise invalid(f"the target is {target!r}, not 'lance' or 'parquet'")
    return _core.prepare_vectors(schema, target == "parquet")


def restore_vectors(schema: ArrowSchema) -> _core.Schema:
    """Undoes prepare_vectors() for a schema that was read: vector fields get descriptors again."""
    return _core.restore_vectors(schema)


def convert_vectors(
    data: ArrowArray | ArrowStream, schema: ArrowSchema
) -> _core.Array | _core.Stream:
    """Converts data to a schema or type that differs from its own only in the vector columns.

    An array gives an array, and a batch gives a batch. A stream or a table gives a stream, whose
    batches are converted as they are read.
    """
    return _core.convert_vectors(import_array_or_stream(data), schema)
