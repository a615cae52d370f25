"""Opens whatever a user passes as a source: a path, a LanceDataset, Arrow data or a dataset."""

import copy
import errno
import hashlib
import operator
import os
import sys
from collections.abc import Sequence, Sized
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeGuard

from tamis import _core
from tamis._arguments import failure, invalid, positive_or_default
from tamis._arrow import ArrowArray, ArrowStream, Batches, import_arrays
from tamis._checkout import Checkout, at_number, check_out, find_location, not_local
from tamis._dataset import IDENTITY_SIZE
from tamis._iceberg import open_table
from tamis._reopen import reopen
from tamis._storage import Remote, locate, without_secrets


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


class IcebergTable(Protocol):
    """A pyiceberg.table.Table."""

    def current_snapshot(self) -> Any: ...


class _ReadOptions(NamedTuple):
    max_buffer_size: int | None
    memory_map: bool


PathLike: TypeAlias = str | bytes | os.PathLike[str]
Data: TypeAlias = ArrowArray | ArrowStream
Stored: TypeAlias = PathLike | Sequence[PathLike] | LanceDataset | Remote
SourceLike: TypeAlias = Stored | Data | Sequence[Data] | Dataset | IcebergTable
Version: TypeAlias = int | str | None
Identity: TypeAlias = str | bytes | None


def _is_instance(source: object, module_name: str, class_name: str) -> bool:
    """Like isinstance(), but does not import the class's module."""
    return isinstance(source, getattr(sys.modules.get(module_name), class_name, ()))


def _is_lance(source: object) -> TypeGuard[LanceDataset]:
    """Tests for a plain LanceDataset. Default scan options or a custom scanner may change rows."""
    if not _is_instance(source, "lance", "LanceDataset"):
        return False
    is_plain = getattr(type(source), "scanner", None) is sys.modules["lance"].LanceDataset.scanner
    return is_plain and not getattr(source, "_default_scan_options", None)


def is_iceberg(source: object) -> TypeGuard[IcebergTable]:
    return _is_instance(source, "pyiceberg.table", "Table")


def changes_in_place(source: object) -> bool:
    """Tests for pandas data, which lends its NumPy arrays to Arrow and may still write to them."""
    if isinstance(source, list | tuple):
        return any(map(changes_in_place, source))
    return _is_instance(source, "pandas", "DataFrame") or _is_instance(source, "pandas", "Series")


def is_dataset(source: object) -> TypeGuard[Dataset]:
    return _is_instance(source, "pyarrow._dataset", "Dataset") and not _is_lance(source)


def _is_in_memory(source: object) -> bool:
    """Tests for data with a length. A DuckDB relation has one too, but runs its query for it."""
    return isinstance(source, Sized) and "duckdb" not in type(source).__module__


def _import_batches(source: object) -> Batches | None:
    """Returns None for anything but Arrow data in memory."""
    if isinstance(source, Batches):
        return source
    if isinstance(source, list | tuple):
        items = source
    elif hasattr(source, "__arrow_c_array__") or (
        hasattr(source, "__arrow_c_stream__") and _is_in_memory(source)
    ):
        items = [source]
    else:
        return None
    if not items:
        raise invalid("an empty list of batches or paths has no schema")
    if any(map(is_path, items)):
        raise TypeError("a list holds either paths or Arrow data, not both")
    parts = [import_arrays(item) for item in items]
    return Batches(parts[0][0], tuple(batch for _, batches in parts for batch in batches))


def _encode(path: PathLike, what: str = "path") -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise invalid(f"the {what} has a NUL character")
    return encoded


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | bytes | os.PathLike)


def _is_path_list(source: object) -> TypeGuard[Sequence[PathLike]]:
    return isinstance(source, list | tuple) and bool(source) and all(map(is_path, source))


def is_stored(source: object) -> TypeGuard[Stored]:
    return (
        isinstance(source, Remote) or is_path(source) or _is_path_list(source) or _is_lance(source)
    )


def on_filesystem(source: Any, filesystem: object = None) -> Any:
    """Binds paths to the file system that was given, or that their URIs name."""
    if is_path(source):
        return locate(os.fsdecode(source), filesystem) or source
    if _is_path_list(source):
        return locate(tuple(map(os.fsdecode, source)), filesystem) or source
    if filesystem is not None:
        raise invalid(f"a filesystem is for paths, and the source is a {type(source).__name__}")
    return source


def bind_source(source: Any, filesystem: object) -> tuple[Any, Any]:
    """Returns the source to open, and a picklable form that no later change to `source` affects."""
    bound = on_filesystem(source, filesystem)
    if _is_lance(source) or is_iceberg(source):
        return bound, copy.copy(source)
    if is_stored(source) or is_dataset(source):
        return bound, tuple(source) if isinstance(source, list) else source
    imported = _import_batches(source) or source
    return imported, imported


def has_several_files(source: object, opened: _core.Source) -> bool:
    """Tests for a folder, a pattern or a list of paths."""
    is_one_file = is_path(source) and os.path.isfile(source)
    return is_stored(source) and not is_one_file and not opened.version()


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
    if version is not None and not (is_stored(source) or is_iceberg(source)):
        raise invalid("this source has no versions")


def hash_identity(source: object, identity: Identity) -> bytes | None:
    if identity is None:
        return None
    if is_stored(source) or is_iceberg(source) or isinstance(source, Checkout):
        raise invalid("files have identities of their own, so they take none")
    if not isinstance(identity, str | bytes):
        raise TypeError(f"an identity is a str or bytes, not {type(identity)}")
    data = identity.encode(errors="surrogatepass") if isinstance(identity, str) else identity
    return hashlib.blake2b(data, digest_size=IDENTITY_SIZE).digest()


def _at_version(dataset: Any, version: Version) -> Any:
    """Returns the LanceDataset of a version number or a tag; for None, the dataset itself."""
    number, _ = _number_and_tag(version)
    if version is None:
        return dataset
    try:
        return at_number(dataset, number) if number else dataset.checkout_version(version)
    except (OSError, ValueError) as cause:
        what = f"version {number}" if number else f"tag {version!r}"
        raise failure(errno.ENOENT, f"{dataset.uri}: there is no {what}: {cause}") from cause


def open_arguments(
    path: Any, index: PathLike | None, version: Version
) -> tuple[bytes | tuple[bytes, ...], bytes | None, int, bytes | None, object]:
    """Returns the path, zonemap folder, version, tag and storage that the C extension opens.

    A LanceDataset gives its local folder, and by default its own version.
    """
    if not is_stored(path):
        raise invalid(
            "only a Lance dataset or the path of files can have stored zonemaps, not a "
            f"{type(path).__name__}: use build_zonemap(), and keep its to_bytes()"
        )
    if _is_lance(path):
        dataset = _at_version(path, version)
        if (location := find_location(dataset)) is None:
            raise not_local(dataset)
        path, version = location.folder, dataset.version
    storage = None
    if isinstance(path := on_filesystem(path), Remote):
        path, storage = path.paths, path.handle
        index = index and without_secrets(os.fsdecode(index))
    paths = tuple(map(_encode, path)) if _is_path_list(path) else _encode(path)
    return paths, None if index is None else _encode(index), *_number_and_tag(version), storage


def open_path(
    path: Any,
    index: PathLike | None,
    version: Version = None,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
) -> _core.Source:
    buffer_limit = positive_or_default("max_buffer_size", max_buffer_size)
    return _core.open_source(*open_arguments(path, index, version), buffer_limit, memory_map)


def _open_lance(
    dataset: Any,
    index: PathLike | None,
    version: Version,
    reading: _ReadOptions,
    fragments: tuple[int, ...] | None,
) -> Checkout:
    dataset = _at_version(dataset, version)
    positive_or_default("max_buffer_size", reading.max_buffer_size)
    options = None if index is None else os.path.abspath(_encode(index)), reading
    return check_out(
        dataset,
        options,
        fragments,
        lambda folder: open_path(folder, index, dataset.version, *reading),
    )


def _open_arrow(source: Any, validate: bool, identity: bytes | None) -> _core.Source:
    if batches := _import_batches(source):
        return _core.source_of_batches(batches.schema, batches.arrays, validate, identity)
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"expected a path, Arrow data or a pyarrow dataset, not {type(source)}")
    return _core.source_of_stream(source, validate, identity)


def open_for_scans(
    source: Any,
    version: Version,
    index: PathLike | bool,
    validate: bool = False,
    max_buffer_size: int | None = None,
    identity: Identity = None,
    fragments: tuple[int, ...] | None = None,
    memory_map: bool = False,
    only_filter: str | None = None,
) -> _core.Source | Checkout | Dataset:
    """Opens a source, so that several scans can share one opening of a stream or a pipe.

    scan() accepts the result as its source. If `fragments` is given, the result is valid only for
    scans of those fragments. If `only_filter` is, it may lack the statistics for other filters.
    """
    source = on_filesystem(source)
    check_version(source, version)
    hashed = hash_identity(source, identity)
    if is_path(index) and not is_stored(source):
        raise invalid("only a file or a folder can have stored zonemaps")
    if isinstance(source, _core.Source | Checkout) or is_dataset(source):
        return source
    folder, reading = index if is_path(index) else None, _ReadOptions(max_buffer_size, memory_map)
    if is_iceberg(source):
        return open_table(source, version, max_buffer_size, memory_map, only_filter)
    if _is_lance(source):
        return _open_lance(source, folder, version, reading, fragments)
    if not is_stored(source):
        return _open_arrow(source, validate, hashed)
    open_anew = partial(open_path, source, folder, version, *reading)
    if fragments is None or isinstance(source, Remote):
        return open_anew()
    return reopen(open_arguments(source, folder, version)[:4], reading, fragments, open_anew)
