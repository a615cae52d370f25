"""From what users pass as a source to one that the library reads."""

import operator
import os
import re
import sys
from collections.abc import Sequence, Sized
from typing import Any, Protocol, TypeAlias, TypeGuard

from tamis import _core
from tamis._arguments import invalid, positive_or_default
from tamis._arrow import ArrowArray, ArrowStream, parts_of


class Dataset(Protocol):
    """A pyarrow.dataset.Dataset."""

    @property
    def schema(self) -> Any: ...

    def scanner(self, *, columns: list[str] | None) -> Any: ...


class LanceDataset(Protocol):
    """A lance.LanceDataset."""

    @property
    def uri(self) -> str: ...

    @property
    def version(self) -> int: ...


PathLike: TypeAlias = str | bytes | os.PathLike[str]
Data: TypeAlias = ArrowArray | ArrowStream
Stored: TypeAlias = PathLike | LanceDataset
SourceLike: TypeAlias = Stored | Data | Sequence[Data] | Dataset
Version: TypeAlias = int | str | None

# The library's advice on Parquet and on partitions, for which Python has a better one.
_FOR_PYARROW = re.compile(
    r"(?:(?<=a Parquet file, not Arrow IPC)|(?<=holds a column, which would be lost)): [^:]*$"
)


def _is_instance(source: object, module_name: str, class_name: str) -> bool:
    """Without importing the module."""
    return isinstance(source, getattr(sys.modules.get(module_name), class_name, ()))


def _is_lance(source: object) -> TypeGuard[LanceDataset]:
    """One with default scan options has other rows or columns than its files."""
    if not _is_instance(source, "lance", "LanceDataset"):
        return False
    return not getattr(source, "_default_scan_options", None)


def is_dataset(source: object) -> TypeGuard[Dataset]:
    return _is_instance(source, "pyarrow._dataset", "Dataset") and not _is_lance(source)


def _is_in_memory(source: object) -> bool:
    """A DuckDB relation has a length, but finds it by running its query."""
    return isinstance(source, Sized) and "duckdb" not in type(source).__module__


def _of_batches(items: Sequence[object], validate: bool) -> _core.Source:
    if not items:
        raise invalid("an empty list of batches has no schema")
    if any(map(is_path, items)):
        raise TypeError("a list of paths is no source: pass their folder, or a pyarrow dataset")
    parts = [parts_of(item) for item in items]
    batches = tuple(batch for _, batches in parts for batch in batches)
    return _core.source_of_batches(parts[0][0], batches, validate)


def _encode(path: PathLike, what: str = "path") -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise invalid(f"the {what} has a NUL character")
    return encoded


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | bytes | os.PathLike)


def is_stored(source: object) -> TypeGuard[Stored]:
    return is_path(source) or _is_lance(source)


def _number_and_tag(version: Version) -> tuple[int, bytes | None]:
    if version is None:
        return 0, None
    if isinstance(version, str):
        return 0, _encode(version, "tag")
    number = operator.index(version)
    if not 0 < number < 2**64:
        raise invalid(f"there can be no version {number}: they count from 1")
    return number, None


def check_version(source: object, version: Version) -> None:
    if version is not None and not is_stored(source):
        raise invalid("this source has no versions")


def folder_of(dataset: Any) -> str:
    """Its `uri` stays the same when another branch is checked out, whose versions count apart."""
    if hasattr(dataset, "branches") and dataset.branches.list():
        batches = dataset.tracked_files(min_version=dataset.version)
        files = (file for batch in batches for file in batch.to_pylist())
        return str(next(file["base_uri"] for file in files if file["type"] == "manifest"))
    return str(dataset.uri)


def place_of(
    path: Any, index: PathLike | None, version: Version
) -> tuple[bytes, bytes | None, int, bytes | None]:
    """Also the folder of a LanceDataset, by default at its version."""
    if not is_stored(path):
        raise invalid(
            "only a Lance dataset or the path of Arrow IPC files can have stored zonemaps, not a "
            f"{type(path).__name__}: use build_zonemap(), and keep its to_bytes()"
        )
    if _is_lance(path):
        version = path.version if version is None else version
        path = path.uri if isinstance(version, str) else folder_of(path)
    return _encode(path), None if index is None else _encode(index), *_number_and_tag(version)


def open_path(
    path: Any, index: PathLike | None, version: Version = None, max_buffer_size: int | None = None
) -> _core.Source:
    most = positive_or_default("max_buffer_size", max_buffer_size)
    return _core.open_source(*place_of(path, index, version), most)


def open_source(
    source: Any,
    index: PathLike | None = None,
    version: Version = None,
    validate: bool = False,
    max_buffer_size: int | None = None,
) -> _core.Source:
    """Anything but a pyarrow dataset."""
    if is_stored(source):
        try:
            return open_path(source, index, version, max_buffer_size)
        except _core.Error as error:
            advice = (
                ': pass pyarrow.dataset.dataset(path, partitioning="hive") in its place, '
                "with format= for files other than Parquet"
            )
            error.args = (_FOR_PYARROW.sub(advice, str(error)),)
            raise
    if isinstance(source, list | tuple):
        return _of_batches(source, validate)
    if hasattr(source, "__arrow_c_array__"):
        return _of_batches([source], validate)
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"expected a path, Arrow data or a pyarrow dataset, not {type(source)}")
    if _is_in_memory(source):
        return _of_batches([source], validate)
    return _core.source_of_stream(source, validate)


def open_for_scans(
    source: Any,
    version: Version,
    index: PathLike | bool,
    validate: bool = False,
    max_buffer_size: int | None = None,
) -> _core.Source | Dataset:
    """The result is a source for scan() in its turn, so that a stream or a pipe is opened once."""
    check_version(source, version)
    if is_path(index) and not is_stored(source):
        raise invalid("only a file or a folder can have stored zonemaps")
    if isinstance(source, _core.Source) or is_dataset(source):
        return source
    folder = index if is_path(index) else None
    return open_source(source, folder, version, validate, max_buffer_size)
