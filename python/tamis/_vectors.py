"""Columns of embedding vectors."""

from typing import Literal, NamedTuple, Self

from tamis import _core
from tamis._arguments import element_name, invalid
from tamis._arrow import ArrowArray, ArrowSchema, ArrowStream, parts_of, whole_of


class VectorType(NamedTuple):
    """What a descriptor such as `VECTOR(96, DOUBLE)` says. str() gives the descriptor."""

    dimension: int
    element: str = "float32"

    @classmethod
    def parse(cls, descriptor: str) -> Self:
        """Raises Error if the text is no descriptor."""
        return cls(*_core.parse_vector(descriptor))

    def __str__(self) -> str:
        return _core.print_vector(self.dimension, element_name(self.element))


def _is_selected(flag: object) -> bool:
    """NumPy's booleans are no bools."""
    if flag is None or isinstance(flag, bool) or getattr(flag, "dtype", None) == "bool":
        return bool(flag)
    raise TypeError("a selection has a boolean for each row")


def _booleans(selection: object) -> object:
    """Arrow arrays, or a buffer."""
    if hasattr(selection, "__arrow_c_array__") or hasattr(selection, "__arrow_c_stream__"):
        return parts_of(selection)[1]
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
    """A vector column as a (rows, dimension) buffer, which numpy.asarray() takes without a copy.

    `array` is the column, or a table or struct that has it as `column`. `dtype` is float32 or
    float64. `out` is a writable buffer of that type, whose first rows are filled. `selection` has a
    boolean for each row. `descriptor` is for binary that lacks one. A null vector or element is an
    error, unless `fill` stands for it.
    """
    element = element_name(dtype)
    if isinstance(dtype, str) and column is None and element not in ("float32", "float64"):
        raise invalid(
            f"the dtype is {dtype!r}, not 'float32' or 'float64': "
            f"if that is a column, pass column={dtype!r}"
        )
    schema, parts = parts_of(array)
    selected = None if selection is None else _booleans(selection)
    described = None if descriptor is None else str(descriptor)
    return _core.decode_vectors(schema, parts, element, out, selected, column, described, fill)


def prepare_vectors(schema: ArrowSchema, target: Literal["lance", "parquet"]) -> _core.Schema:
    """The schema to write a table with, as Hudi stores vectors. See convert_vectors()."""
    if target not in ("lance", "parquet"):
        raise invalid(f"the target is {target!r}, not 'lance' or 'parquet'")
    return _core.prepare_vectors(schema, target == "parquet")


def restore_vectors(schema: ArrowSchema) -> _core.Schema:
    """The schema of a table that was read, with a descriptor in each vector's field again."""
    return _core.restore_vectors(schema)


def convert_vectors(
    data: ArrowArray | ArrowStream, schema: ArrowSchema
) -> _core.Array | _core.Stream:
    """The data under a schema or type that differs only in its vectors.

    An array or a batch gives one of its kind. A stream or a table gives a stream, whose batches are
    converted as they are read.
    """
    return _core.convert_vectors(whole_of(data), schema)
