"""Zonemaps."""

from collections.abc import Iterable
from typing import Literal

from tamis import _core
from tamis._arguments import invalid, names, positive_or_default
from tamis._dataset import read_dataset, refuse_fragments, without_rows
from tamis._source import (
    PathLike,
    SourceLike,
    Stored,
    Version,
    check_version,
    is_dataset,
    open_path,
    open_source,
)


def _open_columns(
    source: SourceLike,
    columns: tuple[str, ...],
    fragments: object,
    version: Version,
    max_buffer_size: int | None,
) -> _core.Source:
    check_version(source, version)
    if type(source) is _core.Array:  # ruling out the other kinds takes longer than a small build
        return _core.source_of_batches(source.schema, (source,))
    if not is_dataset(source):
        return open_source(source, version=version, max_buffer_size=max_buffer_size)
    refuse_fragments(fragments)
    draft = _core.plan_scan(without_rows(source), columns=columns)
    return read_dataset(source, draft.reads_column, for_zonemap=True)


def build_zonemap(
    source: SourceLike,
    columns: Iterable[str],
    rows_per_zone: int = 8192,
    threads: int | None = None,
    *,
    fragments: Iterable[int] | None = None,
    version: Version = None,
    previous: _core.Zonemap | None = None,
    max_buffer_size: int | None = None,
) -> _core.Zonemap:
    """Finds the bounds of some columns in each zone of rows, for scan() to skip zones by.

    `fragments` lists the ids of those to cover, so that parts can be built apart and merged.
    Lance and IPC files that `previous` still covers, with the same columns and zone size, are not
    read. `max_buffer_size` is as for scan().

    A zonemap of data in memory holds only for that same data. One of a pyarrow dataset of files
    saves testing rows, not reading them, and is not used once any of the files has changed.
    """
    columns = names(columns)
    zone = positive_or_default("rows_per_zone", rows_per_zone)
    crew = positive_or_default("threads", threads)
    opened = _open_columns(source, columns, fragments, version, max_buffer_size)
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
    max_buffer_size: int | None = None,
) -> dict[str, int]:
    """Builds a zonemap that every later scan of the path uses, and tells what that took.

    It replaces the one of the same name, by default that of its columns, and reuses its zones for
    the fragments that have not changed. It is stored beside the data, or in the folder `index`.
    """
    if layout not in ("consolidated", "segments"):
        raise invalid(f"the layout is {layout!r}, not 'consolidated' or 'segments'")
    zone = positive_or_default("rows_per_zone", rows_per_zone)
    crew = positive_or_default("threads", threads)
    source = open_path(path, index, version, max_buffer_size)
    return _core.store_build(source, name, names(columns), layout == "segments", zone, crew)


def list_zonemaps(
    path: Stored, *, index: PathLike | None = None, version: Version = None
) -> _core.Stream:
    """An Arrow stream with a row for each stored zonemap, as for pyarrow.table()."""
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
