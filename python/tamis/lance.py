"""Builds zonemap indexes in Lance's own format, for Lance's scanner. Needs the extra `lance`."""

import copy
import errno
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

try:
    import lance
    import pyarrow as pa
    import pyarrow.compute as pc
    from lance.bitmap import Bitmap
    from lance.file import LanceFileWriter
except ModuleNotFoundError as error:
    # The distribution that is called `lance` is another project.
    raise ModuleNotFoundError(
        f"tamis.lance needs {error.name}, from pylance: pip install 'tamis[lance]'", name=error.name
    ) from error

from tamis._arguments import invalid
from tamis._checkout import folder_of, not_local
from tamis._core import Error, Zonemap, version
from tamis._source import PathLike
from tamis._zonemap import build_zonemap

__all__ = ["compute_zones", "create_index", "publish_index"]

DatasetLike: TypeAlias = PathLike | lance.LanceDataset

_FILE = "zonemap.lance"
_DETAILS = ("/lance.table.ZoneMapIndexDetails", b"")
# Version 1 counts the NaNs of each sign, which are one value to Tamis.
_INDEX_VERSION = 0
_MAX_ROWS_PER_ZONE = 2**32 - 1


def _open(dataset: DatasetLike) -> lance.LanceDataset:
    if isinstance(dataset, lance.LanceDataset):
        return dataset
    return lance.dataset(os.fsdecode(dataset))


def _check_visible(dataset: lance.LanceDataset, segments: list[lance.Index]) -> None:
    """Checks that pylance sees the new files. After a chdir, a relative path may name a copy."""
    if os.path.isabs(dataset.uri) or ":" in dataset.uri:
        return
    paths = "\n".join(dataset.all_files().read_all()["path"].to_pylist())
    if not all(segment.uuid in paths for segment in segments):
        raise not_local(dataset)


def _field(dataset: lance.LanceDataset, column: str) -> Any:
    field: Any = dataset.lance_schema.field(column)
    if field is None:
        raise invalid(f"{dataset.uri} has no column {column!r}")
    kind = field.to_arrow().type
    is_json = field.metadata.get("ARROW:extension:name") == "lance.json"
    types = pa.types
    # Lance keeps no bounds for these, or orders what it stores rather than what we read.
    if (
        types.is_nested(kind)
        or types.is_null(kind)
        or types.is_dictionary(kind)
        or types.is_fixed_size_binary(kind)
        or isinstance(kind, pa.BaseExtensionType)
        or is_json
    ):
        name = "extension<arrow.json>" if is_json else kind
        raise invalid(f"Lance cannot prune by the bounds of {column!r}, whose type is {name}")
    return field


def _as_lance_zones(zones: Any, kind: Any, rows_per_zone: int) -> Any:
    """Converts zones to the rows of an index file. Drops fragments that Lance cannot describe."""
    # A string may have no short upper bound, and Lance takes a null one to be below every prefix.
    unbounded = zones.filter(pc.and_(zones["min"].is_valid(), zones["max"].is_null()))
    zones = zones.filter(~pc.field("fragment_id").isin(unbounded["fragment_id"]))

    least, greatest = zones["min"].cast(kind), zones["max"].cast(kind)
    if pa.types.is_floating(kind):
        # Lance puts NaN above every number, and bounds a zone of nothing else by it.
        nan = pa.array([float("nan")]).cast(kind)[0]
        has_nan = pc.greater(zones["nan_count"], 0)
        least = pc.if_else(pc.and_(has_nan, least.is_null()), nan, least)
        greatest = pc.if_else(has_nan, nan, greatest)

    counts = [pa.field(name, pa.uint32(), False) for name in ("null_count", "nan_count")]
    places = [
        pa.field(name, pa.uint64(), False) for name in ("fragment_id", "zone_start", "zone_length")
    ]
    # The mark tells our scans that this is not the work of Lance's first builder.
    metadata = {"rows_per_zone": str(rows_per_zone), "tamis": version}
    schema = pa.schema([("min", kind), ("max", kind), *counts, *places], metadata)
    return pa.table([least, greatest, *(zones[f.name] for f in counts + places)], schema=schema)


def _write_segment(
    dataset: lance.LanceDataset, folder: Path, name: str, field: Any, zones: Any
) -> lance.Index:
    folder.mkdir(parents=True)
    with LanceFileWriter(str(folder / _FILE), zones.schema, version="2.0") as writer:
        writer.write_batch(zones)
    return lance.Index(
        uuid=folder.name,
        name=name,
        fields=[field.id()],
        dataset_version=dataset.version,
        fragment_ids=Bitmap(zones["fragment_id"].unique().to_pylist()),
        index_version=_INDEX_VERSION,
        files=[lance.IndexFile(_FILE, (folder / _FILE).stat().st_size)],
        index_details=_DETAILS,
    )


def _replaced(
    dataset: lance.LanceDataset, name: str, field: Any, replace: bool
) -> list[lance.Index]:
    """Returns the segments of the existing index of this name, which the commit removes."""
    old = next((index for index in dataset.describe_indices() if index.name == name), None)
    if old is None:
        return []
    if old.fields != [field.id()]:
        raise invalid(f"{dataset.uri} has an index {name!r} of another column")
    if not replace:
        raise invalid(f"{dataset.uri} has an index {name!r} already")
    return [
        lance.Index(
            segment.uuid,
            name,
            old.fields,
            segment.dataset_version_at_last_update,
            segment.fragment_ids,
            segment.index_version,
        )
        for segment in old.segments
    ]


def _current_zones(
    dataset: lance.LanceDataset, column: str, parts: Iterable[Zonemap], rows_per_zone: int
) -> list[Any]:
    """Returns each part's zones for this version, computing again those that are out of date."""
    present = {fragment.fragment_id for fragment in dataset.get_fragments()}
    folder = folder_of(dataset)
    taken: set[int] = set()
    tables = []
    for part in parts:
        ids = present.intersection(pa.table(part.zones(column))["fragment_id"].to_pylist())
        if ids & taken:
            raise invalid(f"fragment {min(ids & taken)} is in more than one segment")
        taken |= ids
        current = build_zonemap(
            folder,
            column,
            rows_per_zone,
            fragments=sorted(ids),
            version=dataset.version,
            previous=part,
        )
        tables.append(pa.table(current.zones()))
    return tables


def compute_zones(
    dataset: DatasetLike,
    column: str,
    *,
    rows_per_zone: int = 8192,
    threads: int | None = None,
    fragments: Iterable[int] | None = None,
) -> Zonemap:
    """Computes a column's zones in all or some fragments, for publish_index(). Writes nothing."""
    dataset = _open(dataset)
    _field(dataset, column)
    return build_zonemap(
        folder_of(dataset),
        column,
        rows_per_zone,
        threads,
        fragments=fragments,
        version=dataset.version,
    )


def publish_index(
    dataset: DatasetLike,
    column: str,
    zones: Zonemap | Iterable[Zonemap],
    name: str | None = None,
    *,
    rows_per_zone: int = 8192,
    replace: bool = True,
) -> lance.LanceDataset:
    """Commits an index with a segment for each zonemap, and returns the dataset's new version.

    Zones that are out of date, or do not have `rows_per_zone` rows, are computed again. Lance scans
    in full the fragments that no zonemap covers.
    """
    dataset = _open(dataset)
    field = _field(dataset, column)
    name = f"{column}_idx" if name is None else name
    if rows_per_zone > _MAX_ROWS_PER_ZONE:
        raise invalid(f"rows_per_zone must be at most {_MAX_ROWS_PER_ZONE}, not {rows_per_zone}")
    replaced = _replaced(dataset, name, field, replace)
    parts = [zones] if isinstance(zones, Zonemap) else zones
    tables = [
        _as_lance_zones(table, field.to_arrow().type, rows_per_zone)
        for table in _current_zones(dataset, column, parts, rows_per_zone)
    ]
    if not tables:
        raise invalid("an index needs at least one zonemap")
    tables = [table for table in tables if table.num_rows] or tables[:1]

    indices = Path(folder_of(dataset), "_indices")
    folders = [indices / str(uuid.uuid4()) for _ in tables]
    try:
        segments = [
            _write_segment(dataset, folder, name, field, table)
            for folder, table in zip(folders, tables, strict=True)
        ]
        _check_visible(dataset, segments)
    except BaseException:
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    # A commit that raises may have happened, so its files are left to Lance's clean-up.
    operation = lance.LanceOperation.CreateIndex(segments, replaced)
    return lance.LanceDataset.commit(dataset, operation, read_version=dataset.version)


def create_index(
    dataset: DatasetLike,
    column: str,
    name: str | None = None,
    *,
    rows_per_zone: int = 8192,
    threads: int | None = None,
    replace: bool = True,
) -> lance.LanceDataset:
    """Computes and commits a zonemap index of a column, and returns the dataset's new version.

    If Tamis cannot read the dataset's files, pylance computes the index instead.
    """
    dataset = _open(dataset)
    try:
        zones = compute_zones(dataset, column, rows_per_zone=rows_per_zone, threads=threads)
        return publish_index(
            dataset, column, zones, name, rows_per_zone=rows_per_zone, replace=replace
        )
    except Error as error:
        if error.errno != errno.ENOTSUP:
            raise
    name = f"{column}_idx" if name is None else name
    _replaced(dataset, name, _field(dataset, column), replace)
    indexed = copy.copy(dataset)
    indexed.create_scalar_index(
        column, "ZONEMAP", name, replace=replace, rows_per_zone=rows_per_zone
    )
    return indexed
