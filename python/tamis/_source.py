"""From what users pass as a source to one that the library reads."""

import os
import sys
from collections.abc import Callable, Sequence, Sized
from typing import Any, Protocol, TypeAlias, TypeGuard

from tamis import _core
from tamis._arguments import invalid
from tamis._arrow import ArrowArray, ArrowStream, parts_of


class Dataset(Protocol):
    """A pyarrow.dataset.Dataset."""

    @property
    def schema(self) -> Any: ...

    def scanner(self, *, columns: list[str] | None) -> Any: ...


PathLike: TypeAlias = str | bytes | os.PathLike[str]
Data: TypeAlias = ArrowArray | ArrowStream
SourceLike: TypeAlias = PathLike | Data | Sequence[Data] | Dataset


def is_dataset(source: object) -> TypeGuard[Dataset]:
    module = sys.modules.get("pyarrow._dataset")
    return module is not None and isinstance(source, module.Dataset)


def without_rows(dataset: Dataset) -> _core.Source:
    return _core.source_of_batches(_core.Schema(dataset.schema), ())


def read_dataset(dataset: Dataset, is_needed: Callable[[int], bool]) -> _core.Source:
    """One pass over the columns that are needed, so that Parquet decodes no others."""
    names: list[str] = dataset.schema.names
    needed = [name for position, name in enumerate(names) if is_needed(position)]
    # pyarrow takes a leading dot for a path, and cannot choose among columns of one name.
    by_name = len(set(names)) == len(names) and not any(name.startswith(".") for name in needed)
    return _core.source_of_stream(dataset.scanner(columns=needed if by_name else None).to_reader())


def _is_in_memory(source: object) -> bool:
    """A DuckDB relation has a length, but finds it by running its query."""
    return isinstance(source, Sized) and "duckdb" not in type(source).__module__


def _of_batches(items: Sequence[object]) -> _core.Source:
    if not items:
        raise invalid("an empty list of batches has no schema")
    if any(map(is_path, items)):
        raise TypeError("a list of paths is no source: pass their folder, or a pyarrow dataset")
    parts = [parts_of(item) for item in items]
    batches = tuple(batch for _, batches in parts for batch in batches)
    return _core.source_of_batches(parts[0][0], batches)


def _encode(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise invalid("the path has a NUL character")
    return encoded


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | bytes | os.PathLike)


def open_path(path: PathLike, index: PathLike | None) -> _core.Source:
    return _core.open_source(_encode(path), None if index is None else _encode(index))


def open_source(source: Any, index: PathLike | None = None) -> _core.Source:
    """Anything but a dataset."""
    if is_path(source):
        return open_path(source, index)
    if isinstance(source, list | tuple):
        return _of_batches(source)
    if hasattr(source, "__arrow_c_array__"):
        return _of_batches([source])
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"expected a path, Arrow data or a pyarrow dataset, not {type(source)}")
    return _of_batches([source]) if _is_in_memory(source) else _core.source_of_stream(source)
