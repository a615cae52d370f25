"""Scan descriptors: plan() describes a scan as JSON, and run() runs part of it in any process."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Literal

from tamis import _core
from tamis._arguments import invalid, positive_or_default
from tamis._parameters import Encoded, Keys, Params, encode
from tamis._scan import Scan, emit_warnings, query_arguments
from tamis._source import (
    PathLike,
    Stored,
    Version,
    is_path,
    is_stored,
    on_filesystem,
    open_arguments,
)
from tamis._storage import Remote, locate


@lru_cache(maxsize=2, typed=True)
def _parse(json: str | bytes) -> _core.Descriptor:
    """Cached, since the tasks of one process often bring the same text, each for another split."""
    return _core.Descriptor(json)


@contextlib.contextmanager
def _storage_as_fallback() -> Iterator[None]:
    """An engine may reach a storage that Tamis cannot, and is told so as for any other fallback."""
    try:
        yield
    except _core.Error as error:
        if error.reason != "UNSUPPORTED_STORAGE":
            raise
        fallback = _core.Fallback(f"{error.reason}: {error}")
        fallback.errno, fallback.reason = error.errno, error.reason
        raise fallback from None


class Descriptor:
    """A planned scan of one fixed version of the data. plan() makes one, and it can be pickled.

    Its work is divided into splits: groups of fragments that run() can scan independently.
    """

    def __init__(self, handle: _core.Descriptor, *, shares_cache: bool = False) -> None:
        self._handle = handle
        # A descriptor made for each task would lose its own cache of open datasets every time.
        self._shares_cache = shares_cache

    @staticmethod
    def from_json(json: str | bytes) -> "Descriptor":
        """Parses a descriptor. Raises Fallback if it asks for something that Tamis does not
        support.
        """
        return Descriptor(_parse(json), shares_cache=True)

    def to_json(self) -> str:
        """Returns the descriptor as ASCII text, for run() or from_json()."""
        return self._handle.to_json()

    def extract_split(self, split: int) -> "Descriptor":
        """Returns a descriptor of only that split, which is smaller to send to a task."""
        return Descriptor(self._handle.extract_split(split), shares_cache=True)

    @property
    def version(self) -> int | None:
        """The version of the Lance dataset, or None for other sources."""
        return self._handle.version() or None

    @property
    def splits(self) -> list[list[int]]:
        """The fragment ids of each split. plan() numbers the splits from 0, in this order."""
        return [fragment_ids for _, fragment_ids in self._handle.splits()]

    @property
    def split_indexes(self) -> list[int]:
        """The number that run() takes for each of `splits`. Other planners may use any."""
        return [index for index, _ in self._handle.splits()]

    @cached_property
    def _own_storage(self) -> Remote | None:
        """Another planner's URI may need options that Tamis does not read, so it gets none."""
        fields = json.loads(self.to_json())
        return locate(fields["datasetUri"], None) if fields.get("hostStorage") else None

    def __reduce__(self) -> tuple[Callable[[str], "Descriptor"], tuple[str]]:
        return Descriptor.from_json, (self.to_json(),)


def _storable(params: Params) -> Encoded:
    """A long array would become a set of keys, which a descriptor cannot hold, so it is listed."""
    return Encoded(
        (name, value.listed() if isinstance(value, Keys) else value)
        for name, value in encode(params)
    )


def plan(
    source: Stored,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    limit: int | None = None,
    offset: int = 0,
    *,
    version: Version = None,
    batch_size: int | None = None,
    float_order: Literal["sql", "ieee"] = "sql",
    widen_structs: bool = False,
    vectors: object = None,
    fragments: Iterable[int] | None = None,
    zonemap: _core.Zonemap | None = None,
    index: PathLike | bool = True,
    statistics: bool = True,
    time_zone: str | None = None,
    params: Params = None,
    filesystem: object = None,
) -> Descriptor:
    """Plans a scan of files or a LanceDataset, for run() to execute in this or other processes.

    The descriptor records the current version of the data, and lists the splits that remain after
    zonemaps and the limit are applied. The arguments are those of scan(), but the output has
    Spark's types. Raises Fallback if Tamis cannot run the scan.
    """
    if not is_stored(source):
        raise invalid("only a file or a folder can be planned for other processes")
    with _storage_as_fallback():
        place = open_arguments(
            on_filesystem(source, filesystem), index if is_path(index) else None, version
        )
    handle = _core.plan_descriptor(
        *place,
        **query_arguments(columns, batch_size, vectors, fragments, zonemap, index),
        where=where,
        limit=limit,
        offset=offset,
        float_order=float_order,
        widen_structs=widen_structs,
        ignore_statistics=not statistics,
        time_zone=time_zone,
        params=None if params is None else _storable(params),
    )
    emit_warnings(handle.warning)
    return Descriptor(handle)


def run(
    descriptor: Descriptor | str | bytes,
    split: int | None = None,
    *,
    threads: int | None = None,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
    filesystem: object = None,
    full_batches: bool = False,
) -> Scan:
    """Returns the scan of one split of a descriptor, or by default of all its splits in order.

    `descriptor` may also be its JSON text. Each run delivers at most `limit` rows, so apply the
    limit again after combining several. The options are as for scan(). Raises Fallback if Tamis
    cannot run the scan.
    """
    arguments = dict(locals())
    if not isinstance(descriptor, Descriptor):
        descriptor = Descriptor.from_json(descriptor)
    n_threads = positive_or_default("threads", threads)
    buffer_limit = positive_or_default("max_buffer_size", max_buffer_size)
    start = partial(
        descriptor._handle.scan,
        split,
        n_threads,
        buffer_limit,
        memory_map,
        full_batches,
        descriptor._shares_cache,
    )
    try:
        planned = start(None)
    except _core.Fallback as refusal:  # so a local run need not look into the descriptor
        if refusal.reason != "UNSUPPORTED_STORAGE":
            raise
        with _storage_as_fallback():
            remote = descriptor._own_storage if filesystem is None else locate("", filesystem)
        if remote is None:
            raise
        planned = start(remote.handle)
    emit_warnings(planned.warning)
    result = Scan(planned, version=descriptor.version)
    result._make_again = partial(run, **arguments)
    return result
