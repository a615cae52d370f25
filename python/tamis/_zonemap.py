"""Zonemaps."""

from collections.abc import Iterable
from typing import Literal

from tamis import _core
from tamis._arguments import invalid, names, positive_or_default
from tamis._source import (
    PathLike,
    SourceLike,
    Stored,
    Version,
    check_version,
    is_dataset,
    open_path,
    open_source,
    read_dataset,
    without_rows,
)


def _open_columns(source: SourceLike, columns: tuple[str, ...], version: Version) -> _core.Source:
    check_version(source, version)
    if type(source) is _core.Array:  # ruling out the other kinds takes longer than a small build
        return _core.source_of_batches(source.schema, (source,))
    if not is_dataset(source):
        return open_source(source, version=version)
    draft = _core.plan_scan(without_rows(source), columns=columns)
    return read_dataset(source, draft.reads_column)


def build_zonemap(
    source: SourceLike,
    columns: Iterable[str],
    rows_per_zone: int = 8192,
    threads: int | None = None,
    *,
    fragments: Iterable[int] | None = None,
    version: Version = None,
    previous: _core.Zonemap | None = None,
) -> _core.Zonemap:
    """Finds the bounds of some columns in each zone of rows, for scan() to skip zones by.

    `fragments` lists the ids of those to cover, so that parts can be built apart and merged.
    Files that `previous` still covers, with the same columns and zone size, are not read.
    A zonemap of data in memory holds only for that same data.
    """
    columns = names(columns)
    zone = positive_or_default("rows_per_zone", rows_per_zone)
    crew = positive_or_default("threads", threads)
    opened = _open_columns(source, columns, version)
    return _core.build_zonemap(opened, columns, zone, crew, fragments, previous)


def store_zonemap(
    path: Stored,
    columns: Iterable[str],
    name: str | None = None,
    *,
    rows_per_zone: int = 8192,
    layout: Literal["consolidated", "segments"] = "consolidated",
    index: PathLike | None = None,
    threads: int | None = None,
    version: Version = None,
) -> dict[str, int]:
    """Builds a zonemap that every later scan of the path uses, and tells what that took.

    It replaces the one of the same name, by default that of its columns, and reuses its zones for
    the fragments that have not changed. It is stored beside the data, or in the folder `index`.
    """
    if layout not in ("consolidated", "segments"):
        raise invalid(f"the layout is {layout!r}, not 'consolidated' or 'segments'")
    zone = positive_or_default("rows_per_zone", rows_per_zone)
    crew = positive_or_default("threads", threads)
    source = open_path(path, index, version)
    return _core.store_build(source, name, names(columns), layout == "segments", zone, crew)


def list_zonemaps(
    path: Stored, *, index: PathLike | None = None, version: Version = None
) -> _core.Stream:
    """An Arrow stream with a row for each stored zonemap."""
    return _core.store_list(open_path(path, index, version))


def load_zonemap(
    path: Stored, name: str | None = None, *, index: PathLike | None = None, version: Version = None
) -> _core.Zonemap:
    """A stored zonemap. The only one needs no name."""
    return _core.store_load(open_path(path, index, version), name)


def drop_zonemap(
    path: Stored, name: str | None = None, *, index: PathLike | None = None, version: Version = None
) -> None:
    """Removes a stored zonemap. The only one needs no name."""
    _core.store_drop(open_path(path, index, version), name)
