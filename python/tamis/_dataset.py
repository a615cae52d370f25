"""Reads a pyarrow dataset as a source: prunes its partitions, and reads only the needed columns.

pyarrow is optional, so each function imports it when it is called.
"""

import errno
import hashlib
import os
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Literal

from tamis import _core
from tamis._arguments import failure, invalid
from tamis._checkout import PylanceRows, fingerprint_of
from tamis._file_batches import as_fragment
from tamis._files import TICK, content_on_tmpfs, is_settled, state_of, time_to_settle
from tamis._pushdown import Pushdown
from tamis._readahead import own_filter, read_ahead

IDENTITY_SIZE = 16


class _NoIdentity(Exception):
    """A change to the dataset's rows could not be detected, so no zonemap can be trusted."""


def _filesystem_and_path(file: Any) -> tuple[Any, str]:
    """Unwraps any SubTreeFileSystem, which would hide the exact times of a local file."""
    filesystem, path = file.filesystem, file.path
    while filesystem.type_name == "subtree":
        filesystem, path = filesystem.base_fs, filesystem.base_path + path
    return filesystem, path


def _state_of_file(file: Any) -> tuple[Any, ...]:
    filesystem, path = _filesystem_and_path(file)
    if filesystem.type_name == "local":
        return os.path.abspath(path), *state_of(path)
    info = filesystem.get_file_info(path)
    return filesystem.type_name, None, path, info.size, info.mtime_ns


class _FileTracker:
    """Computes the identity of a dataset, and later checks that its files have not changed."""

    def __init__(self) -> None:
        self._states: dict[tuple[str, str], tuple[Any, ...]] = {}

    def _settled_state(self, file: Any) -> tuple[Any, ...]:
        """Returns a file's state once any later write would change it. Waits one tick at most."""
        filesystem, path = _filesystem_and_path(file)
        for is_last_try in False, True:
            now, state = time.time_ns(), _state_of_file(file)
            if state[-1] is None:
                break
            wait = time_to_settle(state[-1], now)
            if is_settled(state[1:], now) if filesystem.type_name == "local" else wait <= 0:
                self._states[filesystem.type_name, path] = state
                if filesystem.type_name == "local" and (content := content_on_tmpfs(path)):
                    return *state, content
                return state
            if is_last_try or not 0 < wait <= TICK:
                break
            time.sleep(wait / 1e9)
        raise _NoIdentity

    def _fingerprint(self, dataset: Any) -> Iterator[object]:
        """Yields everything that decides the dataset's batches."""
        import pyarrow.dataset as ds

        kind = type(dataset)
        if kind is PylanceRows:
            yield repr((fingerprint_of(dataset.dataset), dataset.fragment_ids))
            return
        if kind.__module__ != ds.Dataset.__module__:
            raise _NoIdentity
        yield kind.__name__, dataset.schema.serialize().to_pybytes()
        yield own_filter(dataset)
        yield dataset.partition_expression
        if kind is ds.FileSystemDataset:
            for file in dataset._get_fragments(None):
                if file.buffer is None:
                    yield self._settled_state(file)
                else:
                    yield hashlib.blake2b(file.buffer).digest()
                yield [(group.id, group.num_rows) for group in getattr(file, "row_groups", ())]
                yield file.partition_expression
                yield file.format
        elif kind is ds.UnionDataset:
            yield from map(self._digest, dataset.children)
        elif kind is getattr(ds, "FilteredDataset", None):
            yield self._digest(dataset.child)
            yield dataset.filter_expression
        else:
            raise _NoIdentity

    def _digest(self, dataset: Any) -> bytes:
        import pyarrow as pa

        digest = hashlib.blake2b(pa.__version__.encode(), digest_size=IDENTITY_SIZE)
        for part in self._fingerprint(dataset):
            digest.update(pickle.dumps(part))
        return digest.digest()

    def identify(self, dataset: Any) -> bytes | None:
        """Returns the identity that a zonemap must match, or None if there is no reliable one."""
        import pyarrow as pa

        unreadable = OSError, pa.ArrowException, pickle.PickleError, TypeError, AttributeError
        try:
            return self._digest(dataset)
        except (_NoIdentity, *unreadable):  # The run reports such a file, if it gets there.
            return None

    def check(self, file: Any) -> None:
        if file.buffer is not None:
            return
        filesystem, path = _filesystem_and_path(file)
        if _state_of_file(file) != self._states[filesystem.type_name, path]:
            raise failure(errno.ESTALE, f"{file.path}: it changed while it was read")


def _keys_of(files: list[Any], schema: Any) -> Any:
    """Returns a row of partition keys for each file. pyarrow computes them, on in-memory files."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    row = pa.record_batch({"": [None]})
    stand_ins = [as_fragment(row, file.partition_expression) for file in files]
    return ds.FileSystemDataset(stand_ins, schema, ds.IpcFileFormat()).to_table()


def _may_pass(
    files: list[Any],
    keys: frozenset[str],
    schema: Any,
    where: str,
    order: Literal["sql", "ieee"],
    session: dict[str, Any],
) -> list[bool]:
    """Tests each file against the conjuncts that read only `keys`, which all these files have."""
    import pyarrow as pa

    known = [field for field in schema if field.name in keys]
    others = [field for field in schema if field.name not in keys]
    # Listing the other columns twice makes them ambiguous, so their conjuncts are not pushed. If
    # they were left out, a name might match a key that differs only in case.
    fields = pa.schema(known + others + others)
    split = Pushdown(*_core.split_filter(where, fields, order, False, session["params"]))
    if split.pushed is None or not split.pushed_columns:
        return [True] * len(files)
    table = _keys_of(files, pa.schema(known))
    test = _core.Filter(split.pushed, table.schema, order, **session)
    return [flag for row in table.to_batches() for flag in pa.array(test.mask(row)).to_pylist()]


def prune_partitions(
    dataset: Any, where: str, float_order: Literal["sql", "ieee"], session: dict[str, Any]
) -> Any:
    """Returns the dataset without the files whose partition keys let no row pass."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    if type(dataset) is not ds.FileSystemDataset:
        return dataset
    files, schema = list(dataset._get_fragments(None)), dataset.schema
    by_keys = defaultdict(list)
    kept: set[int] = set()
    try:
        for number, file in enumerate(files):
            by_keys[frozenset(ds.get_partition_keys(file.partition_expression))].append(number)
        for keys, numbers in by_keys.items():
            flags = _may_pass(
                [files[n] for n in numbers], keys, schema, where, float_order, session
            )
            kept.update(number for number, flag in zip(numbers, flags, strict=True) if flag)
    except (pa.ArrowException, ValueError, OverflowError):  # a key that Python or its column lacks
        return dataset
    # The files bring their file system. Asking a dataset of buffers for its own crashes pyarrow.
    pruned = ds.FileSystemDataset(
        [files[number] for number in sorted(kept)],
        schema,
        dataset.format,
        root_partition=dataset.partition_expression,
    )
    return pruned if own_filter(dataset) is None else pruned.filter(own_filter(dataset))


def refuse_fragments(fragments: object) -> None:
    if fragments is not None:
        raise invalid(
            "the fragments of a pyarrow dataset cannot be chosen, as they are its batches, which "
            "only reading tells: make a dataset of the files that you want"
        )


def empty_source(dataset: Any) -> _core.Source:
    return _core.source_of_batches(_core.Schema(dataset.schema), ())


def is_pyarrows_own(dataset: Any) -> bool:
    return type(dataset).__module__ == "pyarrow._dataset"


def read_dataset(
    dataset: Any,
    is_needed: Callable[[int], bool],
    *,
    for_zonemap: bool,
    identity: bytes | None = None,
    validate: bool = False,
) -> _core.Source:
    """Returns a source for one pass over the dataset. It reads only the needed columns."""
    check = None
    if for_zonemap and identity is None:
        tracker = _FileTracker()
        identity = tracker.identify(dataset)
        check = tracker.check if identity else None
    names: list[str] = dataset.schema.names
    needed = [name for position, name in enumerate(names) if is_needed(position)]
    # pyarrow takes a leading dot for a path, and cannot choose among columns of one name.
    by_name = len(set(names)) == len(names) and not any(name.startswith(".") for name in needed)
    columns = needed if by_name else None
    if columns == [] and (type(dataset) is PylanceRows or hasattr(dataset, "lance_schema")):
        # pylance cannot read no columns of its legacy format.
        scanner = dataset.scanner(columns=columns, with_row_address=True)
    else:
        scanner = dataset.scanner(columns=columns)
    if not is_pyarrows_own(dataset):
        return _core.source_of_stream(scanner.to_reader(), validate, identity)
    schema = scanner.projected_schema
    if type(dataset).__name__ == "InMemoryDataset" and own_filter(dataset) is None:
        # As a list, its batches are known by their buffers, which they share with the dataset.
        batches = tuple(scanner.to_reader())
        return _core.source_of_batches(_core.Schema(schema), batches, validate, identity)
    stream = _core.stream_of_iterator(schema, read_ahead(dataset, columns, check))
    return _core.source_of_stream(stream, validate, identity)
