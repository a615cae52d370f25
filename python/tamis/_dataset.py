"""pyarrow datasets as sources. Whoever has one has pyarrow, which is imported only then."""

import hashlib
import os
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Literal

from tamis import _core
from tamis._arguments import invalid
from tamis._pushdown import split_filter

_IDENTITY_SIZE = 16
_LONGEST_CLOCK_TICK = 0.01  # seconds


class _Unknowable(Exception):
    """Nothing would tell if the rows changed."""


def _own_filter(dataset: Any) -> Any:
    """What Dataset.filter() was given, which no public attribute tells."""
    return dataset._scan_options.get("filter")


def _state_of_file(filesystem: Any, path: str) -> tuple[object, ...]:
    if filesystem.type_name != "local":
        info = filesystem.get_file_info(path)
        if info.mtime_ns is None:
            raise _Unknowable
        base = getattr(filesystem, "base_path", None)
        return filesystem.type_name, base, path, info.size, info.mtime_ns
    state = os.stat(path)
    # A write within the same tick of the kernel's clock would leave the times as they are.
    if abs(time.time() - state.st_ctime) < _LONGEST_CLOCK_TICK:
        time.sleep(_LONGEST_CLOCK_TICK)
    return os.path.abspath(path), state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns


def _traits(dataset: Any) -> Iterator[object]:
    """All that decides the batches, short of the values of data in memory."""
    import pyarrow.dataset as ds

    kind = type(dataset)
    if kind.__module__ != ds.Dataset.__module__:
        raise _Unknowable
    yield kind.__name__, dataset.schema.serialize().to_pybytes()
    yield _own_filter(dataset)
    yield dataset.partition_expression
    if kind is ds.FileSystemDataset:
        for file in dataset._get_fragments(None):
            yield _state_of_file(file.filesystem, file.path) if file.buffer is None else None
            yield [(group.id, group.num_rows) for group in getattr(file, "row_groups", ())]
            yield file.partition_expression
            yield file.format
    elif kind is ds.UnionDataset:
        for child in dataset.children:
            yield identity_of(child)
    elif kind is getattr(ds, "FilteredDataset", None):
        yield identity_of(dataset.child)
        yield dataset.filter_expression
    elif kind is not ds.InMemoryDataset:
        raise _Unknowable


def identity_of(dataset: Any) -> bytes:
    """What a zonemap is matched by. Where it cannot be told, one that no zonemap has."""
    import pyarrow as pa

    digest = hashlib.blake2b(pa.__version__.encode(), digest_size=_IDENTITY_SIZE)
    try:
        for trait in _traits(dataset):
            digest.update(pickle.dumps(trait))
    except (_Unknowable, OSError, pa.ArrowException, pickle.PickleError, TypeError, AttributeError):
        # A file that cannot be read is reported by the run, if it gets there.
        return os.urandom(_IDENTITY_SIZE)
    return digest.digest()


def _keys_of(files: list[Any], schema: Any) -> Any:
    """A row for each file: what pyarrow makes of its partition, asked of a stand-in in memory."""
    import pyarrow as pa
    import pyarrow.dataset as ds

    sink, ipc = pa.BufferOutputStream(), ds.IpcFileFormat()
    row = pa.record_batch({"": [None]})
    with pa.ipc.new_file(sink, row.schema) as writer:
        writer.write(row)
    data = sink.getvalue()
    stand_ins = [ipc.make_fragment(data, None, file.partition_expression) for file in files]
    return ds.FileSystemDataset(stand_ins, schema, ipc).to_table()


def _may_pass(
    files: list[Any], keys: frozenset[str], schema: Any, where: str, order: Literal["sql", "ieee"]
) -> list[bool]:
    """By the conjuncts that need only the keys, which all these files have."""
    import pyarrow as pa

    known = [field for field in schema if field.name in keys]
    others = [field for field in schema if field.name not in keys]
    # Doubled, another column is ambiguous, and so residual. Left out, its name might match a key's
    # in another case.
    split = split_filter(
        where, pa.schema(known + others + others), float_order=order, portable=False
    )
    if split.pushed is None or not split.pushed_columns:
        return [True] * len(files)
    table = _keys_of(files, pa.schema(known))
    test = _core.Filter(split.pushed, table.schema, order)
    return [flag for row in table.to_batches() for flag in pa.array(test.mask(row)).to_pylist()]


def prune_partitions(dataset: Any, where: str, float_order: Literal["sql", "ieee"]) -> Any:
    """The dataset without the files in which, by their partition keys, no row can pass."""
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
            flags = _may_pass([files[n] for n in numbers], keys, schema, where, float_order)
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
    return pruned if _own_filter(dataset) is None else pruned.filter(_own_filter(dataset))


def refuse_fragments(fragments: object) -> None:
    if fragments is not None:
        raise invalid(
            "the fragments of a pyarrow dataset cannot be chosen, as they are its batches, which "
            "only reading tells: make a dataset of the files that you want"
        )


def without_rows(dataset: Any) -> _core.Source:
    return _core.source_of_batches(_core.Schema(dataset.schema), ())


def read_dataset(
    dataset: Any, is_needed: Callable[[int], bool], *, for_zonemap: bool, validate: bool = False
) -> _core.Source:
    """One pass over the columns that are needed, so that Parquet decodes no others."""
    identity = identity_of(dataset) if for_zonemap else None
    names: list[str] = dataset.schema.names
    needed = [name for position, name in enumerate(names) if is_needed(position)]
    # pyarrow takes a leading dot for a path, and cannot choose among columns of one name.
    by_name = len(set(names)) == len(names) and not any(name.startswith(".") for name in needed)
    reader = dataset.scanner(columns=needed if by_name else None).to_reader()
    return _core.source_of_stream(reader, validate, identity)
