"""Builds, stores and loads zonemaps: the statistics by which a scan skips runs of rows."""

import errno
from collections.abc import Callable, Iterable
from typing import Any, Literal

from tamis import _core
from tamis._arguments import fragment_ids, invalid, names, positive_or_default, unsupported
from tamis._checkout import Checkout, PylanceRows
from tamis._dataset import empty_source, read_dataset, refuse_fragments
from tamis._source import (
    Identity,
    PathLike,
    SourceLike,
    Stored,
    Version,
    changes_in_place,
    hash_identity,
    is_iceberg,
    on_filesystem,
    open_for_scans,
    open_path,
)


def _open_columns(dataset: Any, columns: tuple[str, ...], identity: bytes | None) -> _core.Source:
    draft = _core.plan_scan(empty_source(dataset), columns=columns)
    return read_dataset(dataset, draft.reads_column, for_zonemap=True, identity=identity)


def _build_of_checkout(
    checkout: Checkout,
    columns: tuple[str, ...],
    fragments: tuple[int, ...] | None,
    build: Callable[[_core.Source], _core.Zonemap],
) -> _core.Zonemap:
    """Builds from a LanceDataset. Through pylance, zones follow batches and not fragments."""
    if checkout.source:
        try:
            return build(checkout.source)
        except _core.Error as error:
            if error.errno != errno.ENOTSUP or fragments is not None:
                raise
    if fragments is not None:
        raise unsupported(
            f"{checkout.dataset.uri}: Tamis reads this LanceDataset through pylance, so a zonemap "
            "of it cannot be built in parts"
        )
    return build(_open_columns(PylanceRows(checkout.dataset), columns, None))


def build_zonemap(
    source: SourceLike,
    columns: Iterable[str],
    rows_per_zone: int = 8192,
    threads: int | None = None,
    *,
    fragments: Iterable[int] | None = None,
    version: Version = None,
    previous: _core.Zonemap | None = None,
    identity: Identity = None,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
    filesystem: object = None,
) -> _core.Zonemap:
    """Computes the minimum and maximum of some columns in each zone of `rows_per_zone` rows.

    Pass the result to scan(), which then skips the zones in which no row can pass.

    - `fragments`: the ids of the fragments to cover, so that parts can be built separately and
      joined with Zonemap.merge().
    - `previous`: an earlier zonemap with the same columns and zone size. Fragments that have not
      changed since are not read again.
    - `version`, `identity`, `max_buffer_size`, `memory_map`, `filesystem`: as for scan().

    Without an identity, a zonemap of data in memory recognizes that data by its buffers, and keeps
    them alive. A zonemap of a pyarrow dataset of files saves testing rows, but not reading them,
    and is ignored once any of the files has changed.
    """
    source, columns = on_filesystem(source, filesystem), names(columns)
    zone_rows = positive_or_default("rows_per_zone", rows_per_zone)
    n_threads = positive_or_default("threads", threads)
    chosen = fragment_ids(fragments)

    def build(opened: _core.Source) -> _core.Zonemap:
        return _core.build_zonemap(opened, columns, zone_rows, n_threads, chosen, previous)

    if type(source) is _core.Array and version is None and identity is None:
        # Ruling out the other kinds takes longer than a small build.
        return build(_core.source_of_batches(source.schema, (source,)))
    if is_iceberg(source):
        raise unsupported(
            "an Iceberg table takes no zonemap: scans use the bounds in its manifests"
        )
    opened = open_for_scans(
        source, version, True, False, max_buffer_size, identity, chosen, memory_map
    )
    if isinstance(opened, Checkout):
        return _build_of_checkout(opened, columns, chosen, build)
    if not isinstance(opened, _core.Source):
        refuse_fragments(chosen)
        return build(_open_columns(opened, columns, hash_identity(source, identity)))
    if identity is None and changes_in_place(source):
        # A zonemap loaded from bytes recognizes its data by a hash of the values, not by address.
        return _core.Zonemap.from_bytes(build(opened).to_bytes())
    return build(opened)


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
    memory_map: bool = False,
    filesystem: object = None,
) -> dict[str, int]:
    """Builds a zonemap and stores it, so that every later scan of `path` uses it.

    It is stored beside the data, or in the folder `index`. The default `name` is made from the
    columns. A stored zonemap of the same name is replaced, and its zones are reused for the
    fragments that have not changed. Returns counters of the work that was done.
    """
    if layout not in ("consolidated", "segments"):
        raise invalid(f"the layout is {layout!r}, not 'consolidated' or 'segments'")
    zone_rows = positive_or_default("rows_per_zone", rows_per_zone)
    n_threads = positive_or_default("threads", threads)
    source = open_path(on_filesystem(path, filesystem), index, version, max_buffer_size, memory_map)
    return _core.store_build(
        source, name, names(columns), layout == "segments", zone_rows, n_threads
    )


def list_zonemaps(
    path: Stored,
    *,
    index: PathLike | None = None,
    version: Version = None,
    filesystem: object = None,
) -> _core.Stream:
    """Returns an Arrow stream with a row for each stored zonemap. pyarrow.table() reads it."""
    return _core.store_list(open_path(on_filesystem(path, filesystem), index, version))


def load_zonemap(
    path: Stored,
    name: str | None = None,
    *,
    index: PathLike | None = None,
    version: Version = None,
    filesystem: object = None,
) -> _core.Zonemap:
    """Returns a stored zonemap. `name` may be left out if there is only one."""
    return _core.store_load(open_path(on_filesystem(path, filesystem), index, version), name)


def drop_zonemap(
    path: Stored,
    name: str | None = None,
    *,
    index: PathLike | None = None,
    version: Version = None,
    filesystem: object = None,
) -> None:
    """Removes a stored zonemap. `name` may be left out if there is only one."""
    _core.store_drop(open_path(on_filesystem(path, filesystem), index, version), name)
