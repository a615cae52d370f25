"""Opens a snapshot of an Iceberg table: pyiceberg lists its files, and the library reads them.

pyiceberg never sees the filter. The library judges each file by the bounds in its manifest.
pyiceberg and pyarrow are optional, so each function imports them when it is called.
"""

import errno
import operator
import os
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import urlparse

from tamis import _core
from tamis._arguments import failure, positive_or_default, unsupported
from tamis._storage import adapt, new_handle, redact, secrets_in

# The members of tamis_file_field.
_Facts: TypeAlias = tuple[int, bytes | None, bytes | None, bytes | None, bool, bool, bool, int, int]


class _Field(NamedTuple):
    """A field of a primitive type, as the snapshot's schema has it."""

    id: int
    name: str
    type: Any
    kind: str  # the name of the type, without its parameters
    is_column: bool
    default: bytes | None


class _Spec(NamedTuple):
    """The places in a file's partition that tell of fields, by the ids of those."""

    identities: dict[int, int]
    buckets: dict[int, tuple[int, int]]  # each with the number of buckets


@contextmanager
def _reading(place: str, io: Any) -> Iterator[None]:
    """Turns what pyiceberg and pyarrow raise into an error that names the place, and no secret."""
    try:
        yield
    except (_core.Error, MemoryError):
        raise
    except Exception as cause:
        number = errno.EIO if isinstance(cause, OSError) else errno.EINVAL
        number = errno.ENOENT if isinstance(cause, FileNotFoundError) else number
        raise failure(number, f"{place}: {redact(cause, secrets_in(io.properties))}") from None


def _choose_snapshot(table: Any, name: str, version: int | str | None) -> Any:
    """Returns pyiceberg's scan of a version."""
    if version is None:
        return table.scan()
    if isinstance(version, str):
        snapshot, what = table.snapshot_by_name(version), f"tag or branch {version!r}"
    else:
        snapshot, what = table.snapshot_by_id(operator.index(version)), f"snapshot {version}"
    if snapshot is None:
        raise failure(errno.ENOENT, f"{name}: there is no {what}")
    return table.scan(snapshot_id=snapshot.snapshot_id)


def _with_small_offsets(field: Any) -> Any:
    """Replaces pyiceberg's large strings and lists with the types that Parquet is decoded to."""
    import pyarrow as pa

    kind = field.type
    if pa.types.is_struct(kind):
        kind = pa.struct(map(_with_small_offsets, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(_with_small_offsets(kind.key_field), _with_small_offsets(kind.item_field))
    elif pa.types.is_large_list(kind):
        kind = pa.list_(_with_small_offsets(kind.value_field))
    elif pa.types.is_large_string(kind):
        kind = pa.string()
    elif pa.types.is_large_binary(kind):
        kind = pa.binary()
    return field.with_type(kind)


def _as_arrow(kind: str, value: bytes | None) -> bytes | None:
    """Converts a value from Iceberg's bytes, which may be of a type that was promoted since."""
    if value is None:
        return None
    if kind == "decimal" and 0 < len(value) <= 16:
        return int.from_bytes(value, "big", signed=True).to_bytes(16, "little", signed=True)
    if kind == "long" and len(value) == 4:
        return struct.pack("<q", *struct.unpack("<i", value))
    if kind == "double" and len(value) == 4:
        return struct.pack("<d", *struct.unpack("<f", value))
    return value


def _encode(iceberg_type: Any, kind: str, value: Any) -> bytes | None:
    from pyiceberg.conversions import to_bytes

    return None if value is None else _as_arrow(kind, to_bytes(iceberg_type, value))


def _fields_of(parent: Any, name: str, is_schema: bool = False) -> Iterator[_Field]:
    """Yields the primitive fields of the structs at any depth of a type."""
    for member in "element_type", "key_type", "value_type":
        if hasattr(parent, member):
            yield from _fields_of(getattr(parent, member), name)
    for field in getattr(parent, "fields", ()):
        if field.field_type.is_primitive:
            kind = str(field.field_type).partition("(")[0]
            default = _encode(field.field_type, kind, field.initial_default)
            yield _Field(field.field_id, field.name, field.field_type, kind, is_schema, default)
        elif field.initial_default is None:
            yield from _fields_of(field.field_type, name)
        else:
            raise unsupported(
                f"{name}: the default of {field.name!r} is a struct, a list or a map, "
                "which is not supported"
            )


def _names_of(mapped: Iterable[Any]) -> Iterator[tuple[int, str]]:
    for field in mapped:
        if field.field_id is not None:
            yield from ((field.field_id, name) for name in field.names)
        yield from _names_of(field.fields)


def _read_spec(partition_spec: Any) -> _Spec:
    from pyiceberg.transforms import BucketTransform, IdentityTransform

    spec = _Spec({}, {})
    for place, field in enumerate(partition_spec.fields):
        if isinstance(field.transform, IdentityTransform):
            spec.identities[field.source_id] = place
        elif isinstance(field.transform, BucketTransform):
            spec.buckets[field.source_id] = place, field.transform.num_buckets
    return spec


def _bucket_of(file: Any, place: int, count: int) -> tuple[int, int]:
    """A file of nulls is in no bucket."""
    return (0, 0) if file.partition[place] is None else (file.partition[place], count)


def _facts_of(file: Any, fields: list[_Field], spec: _Spec) -> Iterator[_Facts]:
    lower, upper = file.lower_bounds or {}, file.upper_bounds or {}
    nulls, nans = file.null_value_counts or {}, file.nan_value_counts or {}
    for number, _, iceberg_type, kind, is_column, constant in fields:
        low, high = _as_arrow(kind, lower.get(number)), _as_arrow(kind, upper.get(number))
        n_nulls, n_nans = nulls.get(number), nans.get(number)
        if kind == "uuid":  # Java has ordered them as signed numbers.
            low = high = None
        if number in spec.identities:
            constant = _encode(iceberg_type, kind, file.partition[spec.identities[number]])
            if is_column and (low is None or high is None):
                low, high, n_nans = constant, constant, 0
                if n_nulls is None:
                    n_nulls = file.record_count if constant is None else 0
        only_nulls = n_nulls == file.record_count
        bucket = _bucket_of(file, *spec.buckets[number]) if number in spec.buckets else (0, 0)
        if constant is not None or low is not None or only_nulls or any(bucket):
            # Writers differ on whether a null struct counts among the nulls of its fields.
            no_nulls = is_column and n_nulls == 0
            yield number, constant, low, high, no_nulls, n_nans == 0, only_nulls, *bucket


def _may_name(where: str, field: _Field) -> bool:
    """Spares converting the bounds of other fields. Quotes in a name may be doubled in the text."""
    return all(word in where.lower() for word in re.findall(r"\w+", field.name.lower()))


def _refuse_unreadable(files: Iterable[Any]) -> None:
    from pyiceberg.manifest import DataFileContent

    for file in files:
        is_data, form = file.content == DataFileContent.DATA, file.file_format.name
        if file.content == DataFileContent.EQUALITY_DELETES:
            raise unsupported(f"{file.file_path}: equality deletes are not supported")
        if form != "PARQUET" and (is_data or form != "PUFFIN"):
            what = "data" if is_data else "delete"
            raise unsupported(f"{file.file_path}: {what} files in {form} are not supported")
        if file.key_metadata:
            raise unsupported(f"{file.file_path}: encrypted files are not supported")


def _delete_files(scan: Any) -> Iterator[Any]:
    """Yields all that the snapshot lists, whichever data files they apply to."""
    from pyiceberg.manifest import ManifestContent

    snapshot = scan.snapshot()
    for manifest in snapshot.manifests(scan.io) if snapshot else ():
        if manifest.content == ManifestContent.DELETES:
            yield from (entry.data_file for entry in manifest.fetch_manifest_entry(scan.io))


def _plan_files(scan: Any, name: str) -> list[Any]:
    if "encryption.key-id" in scan.table_metadata.properties:
        raise unsupported(f"{name}: encrypted tables are not supported")
    try:
        tasks = list(scan.plan_files())
    except (ValueError, NotImplementedError):  # as pyiceberg raises for equality deletes
        _refuse_unreadable(_delete_files(scan))
        raise
    _refuse_unreadable(file for task in tasks for file in (task.file, *task.delete_files))
    # pyiceberg finds the deletes of a partition by comparing its values, so it would miss these.
    has_nan = any(value != value for task in tasks for value in task.file.partition)
    if has_nan and next(_delete_files(scan), None) is not None:
        raise unsupported(f"{name}: delete files are not supported where a partition is NaN")
    return tasks


def _int64(positions: Any) -> Any:
    import pyarrow as pa

    positions = positions.cast(pa.int64())
    return positions.combine_chunks() if isinstance(positions, pa.ChunkedArray) else positions


def _by_file(paths: Any, positions: Any) -> dict[str, list[Any]]:
    """`paths` is a dictionary array. It should be sorted, which makes one run of each path."""
    import pyarrow.compute as pc

    runs, start, found = pc.run_end_encode(paths.indices), 0, defaultdict(list)
    for code, end in zip(runs.values.to_pylist(), runs.run_ends.to_pylist(), strict=True):
        found[paths.dictionary[code].as_py()].append(positions[start:end])
        start = end
    return found


def _read_vectors(contents: bytes) -> dict[str, list[Any]]:
    from pyiceberg.table.deletion_vector import deletion_vectors_from_puffin_file
    from pyiceberg.table.puffin import PuffinFile

    puffin = PuffinFile(contents)
    # pyiceberg ignores the checksums. Each blob has a length, the vector, and the CRC-32 of that.
    for blob in map(puffin.get_blob_payload, puffin.footer.blobs):
        if zlib.crc32(blob[4:-4]) != int.from_bytes(blob[-4:], "big"):
            raise ValueError("a deletion vector does not match its checksum")
    vectors = deletion_vectors_from_puffin_file(puffin)
    return {each.referenced_data_file: [_int64(each.to_vector())] for each in vectors}


def _read_delete_file(io: Any, file: Any) -> dict[str, list[Any]]:
    """Returns Arrow arrays of deleted positions for each data file that it names."""
    import pyarrow.parquet as pq

    with _reading(file.file_path, io), io.new_input(file.file_path).open() as stream:
        if file.file_format.name == "PUFFIN":
            return _read_vectors(stream.read())
        rows = pq.ParquetFile(stream, read_dictionary=["file_path"]).read(
            ["file_path", "pos"], use_threads=False
        )
        if rows["file_path"].null_count or rows["pos"].null_count:
            raise ValueError("a deleted position or its file is null")
        return _by_file(rows["file_path"].combine_chunks(), _int64(rows["pos"]))


class _Deletions:
    """Reads each delete file once, when a run first opens a data file that it applies to."""

    def __init__(self, io: Any, tasks: list[Any]) -> None:
        self._files = [(task.file.file_path, task.delete_files) for task in tasks]
        self._read = cache(lambda file: _read_delete_file(io, file))

    def __call__(self, index: int) -> Any:
        """Returns the deleted positions of a data file, as a buffer of int64."""
        import pyarrow as pa

        path, delete_files = self._files[index]
        parts = [part for file in delete_files for part in self._read(file).get(path, ())]
        positions = pa.concat_arrays([pa.array([], pa.int64()), *parts])
        return positions.buffers()[1][: 8 * len(positions)]


def _filesystem_of(io: Any, location: str) -> tuple[Any, str]:
    """Returns the file system with which a FileIO reads a location, and its root as a URI."""
    uri = urlparse(location)
    root = (
        f"{uri.scheme}://{uri.netloc}/" if "://" in location else location.partition("/")[0] + "/"
    )
    if hasattr(io, "fs_by_scheme"):
        return io.fs_by_scheme(*io.parse_location(location, io.properties)[:2]), root
    if hasattr(io, "get_fs"):
        return io.get_fs(uri.scheme or "file", uri.hostname), root
    raise unsupported(
        f"{type(io).__name__} is not supported for remote files: use PyArrowFileIO or FsspecFileIO"
    )


def _locate(io: Any, locations: list[str]) -> tuple[list[str], object]:
    """Returns the paths of the data files, and the storage that they lie in unless it is local."""
    from pyiceberg.io.pyarrow import PyArrowFileIO

    parsed = [PyArrowFileIO.parse_location(location, io.properties) for location in locations]
    if all(scheme == "file" for scheme, _, _ in parsed):
        return [path for _, _, path in parsed], None
    one_of_each = {place[:2]: location for place, location in zip(parsed, locations, strict=True)}
    mounts, secrets = {}, list(secrets_in(io.properties))
    for location in one_of_each.values():
        filesystem, root = _filesystem_of(io, location)
        mounts[root], more = adapt(filesystem, {})
        secrets += more
    return locations, new_handle(mounts, secrets)


def open_table(
    table: Any,
    version: int | str | None,
    max_buffer_size: int | None,
    memory_map: bool,
    only_filter: str | None,
) -> _core.Source:
    """Returns a source of a snapshot, which later changes to the table do not affect."""
    import pyarrow as pa

    name = ".".join(table.name())
    scan = _choose_snapshot(table, name, version)
    with _reading(name, scan.io):
        schema, snapshot = scan.projection(), scan.snapshot()
        fields = list(_fields_of(schema, name, is_schema=True))
        tasks = _plan_files(scan, name)
        specs = {number: _read_spec(spec) for number, spec in scan.table_metadata.specs().items()}
        paths, storage = _locate(scan.io, [task.file.file_path for task in tasks])
        if only_filter is not None:
            keys = {number for spec in specs.values() for number in spec.identities}
            fields = [
                field
                for field in fields
                if field.id in keys or field.default is not None or _may_name(only_filter, field)
            ]
        files = tuple(
            (
                os.fsencode(path),
                task.file.record_count,
                bool(task.delete_files),
                tuple(_facts_of(task.file, fields, specs[task.file.spec_id])),
            )
            for path, task in zip(paths, tasks, strict=True)
        )
        return _core.source_of_snapshot(
            _core.Schema(pa.schema(map(_with_small_offsets, schema.as_arrow()))),
            files,
            tuple(_names_of(scan.table_metadata.name_mapping() or ())),
            _Deletions(scan.io, tasks),
            max(snapshot.snapshot_id, 0) if snapshot else 0,
            storage,
            positive_or_default("max_buffer_size", max_buffer_size),
            memory_map,
        )
