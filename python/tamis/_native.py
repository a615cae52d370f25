"""Opens the files of a pyarrow dataset with Tamis's own reader, where that gives the same rows."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from tamis import _core
from tamis._readahead import own_filter


def _keys_of(folder: str) -> dict[str, str]:
    pairs = (name.partition("=") for name in folder.split("/"))
    return {unquote(key): unquote(value) for key, sign, value in pairs if sign}


def _keys_above(paths: list[str]) -> dict[str, str]:
    """Returns the partitions that Tamis does not read, as they are above the list's folder."""
    shared = os.path.commonpath(map(os.path.dirname, paths))
    while "=" in os.path.basename(shared):
        shared = os.path.dirname(shared)
    return _keys_of(shared)


def _absolute(path: str) -> str:
    """Unlike abspath(), allows for a symbolic link before `..`."""
    return os.path.realpath(path) if ".." in path.split("/") else os.path.abspath(path)


def _has_keys_of_path(file: Any, path: str, names: frozenset[str]) -> bool:
    """Tests that pyarrow gives a file the partitions that Tamis reads from its path."""
    import pyarrow.dataset as ds

    ours = _keys_of(os.path.dirname(path))
    theirs = ds.get_partition_keys(file.partition_expression)
    return theirs.keys() == ours.keys() & names and all(
        ours[key] == "__HIVE_DEFAULT_PARTITION__"
        if value is None
        else ours[key] == str(value)
        or (type(value) is int and ours[key].lstrip("0") == str(value).lstrip("0"))
        for key, value in theirs.items()
    )


def _is_plain(file: Any) -> bool:
    """Tests for the whole of a local Parquet file, read with default options."""
    import pyarrow.dataset as ds

    if type(file.format) is not ds.ParquetFileFormat or not file.format.equals(
        ds.ParquetFileFormat()
    ):
        return False
    if getattr(file.filesystem, "type_name", None) != "local":
        return False
    # Asking for the row groups would read the footer. A pickle names them only if it has been read.
    *_, row_groups = file.__reduce__()[1]
    return row_groups is None or row_groups == list(range(file.metadata.num_row_groups))


def open_natively(
    dataset: Any, open_files: Callable[[list[str]], _core.Source]
) -> _core.Source | None:
    """Returns a source that has each of the dataset's columns, with the same values, or None."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    if type(dataset) is not ds.FileSystemDataset or own_filter(dataset) is not None:
        return None
    files, schema = list(dataset.get_fragments()), dataset.schema
    names = frozenset(schema.names)
    if not files or len(names) < len(schema):
        return None
    try:
        if not all(map(_is_plain, files)):
            return None
        paths = [_absolute(file.path) for file in files]
        if names & _keys_above(paths).keys() or not all(
            _has_keys_of_path(file, path, names) for file, path in zip(files, paths, strict=True)
        ):
            return None
        source = open_files(paths)
        ours = {field.name: field.type for field in pa.schema(source.schema())}
    except (_core.Error, pa.ArrowException, ValueError, OverflowError):  # pyarrow may do better
        return None
    # A filter's name, in another case than the dataset's, could mean a column that this leaves out.
    if {name.lower() for name in ours.keys() - names} & {name.lower() for name in names}:
        return None
    return source if all(ours.get(field.name) == field.type for field in schema) else None


def same_schema(a: _core.Schema, b: _core.Schema) -> bool:
    import pyarrow as pa

    return bool(pa.schema(a).equals(pa.schema(b), check_metadata=True))
