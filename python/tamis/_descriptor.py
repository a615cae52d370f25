"""Scans that are planned in one place and run in many."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal

from tamis import _core
from tamis._arguments import invalid, positive_or_default
from tamis._scan import Scan, pass_on_warnings, query_arguments
from tamis._source import PathLike, Stored, Version, is_path, is_stored, place_of


@lru_cache(maxsize=2, typed=True)
def _parse(json: str | bytes) -> _core.Descriptor:
    """The tasks of one process often bring the same text, each for another split of it."""
    return _core.Descriptor(json)


class Descriptor:
    """A planned scan of pinned data, cut into splits. See plan(). It can be pickled."""

    def __init__(self, handle: _core.Descriptor, *, shares_cache: bool = False) -> None:
        self._handle = handle
        # One that is made for each task would take its open dataset with it.
        self._shares_cache = shares_cache

    @staticmethod
    def from_json(json: str | bytes) -> "Descriptor":
        """Raises Fallback if it asks for what Tamis does not do."""
        return Descriptor(_parse(json), shares_cache=True)

    def to_json(self) -> str:
        """The text for run() or from_json(), in ASCII."""
        return self._handle.to_json()

    def extract_split(self, split: int) -> "Descriptor":
        """A descriptor of that split alone, to send to its task in place of the whole plan."""
        return Descriptor(self._handle.extract_split(split), shares_cache=True)

    @property
    def version(self) -> int | None:
        """The version of the Lance dataset."""
        return self._handle.version() or None

    @property
    def splits(self) -> list[list[int]]:
        """The fragment ids of each split. plan() numbers the splits from 0, in this order."""
        return [fragment_ids for _, fragment_ids in self._handle.splits()]

    @property
    def split_indexes(self) -> list[int]:
        """What run() calls each of those splits. Other planners may number them freely."""
        return [index for index, _ in self._handle.splits()]

    def __reduce__(self) -> tuple[Callable[[str], "Descriptor"], tuple[str]]:
        return Descriptor.from_json, (self.to_json(),)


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
) -> Descriptor:
    """Pins a path or a LanceDataset, and lists the splits that zonemaps and the limit leave.

    The arguments are those of scan(), but the output has Spark's types.
    """
    if not is_stored(source):
        raise invalid("only a file or a folder can be planned for other processes")
    handle = _core.plan_descriptor(
        *place_of(source, index if is_path(index) else None, version),
        **query_arguments(columns, batch_size, vectors, fragments, zonemap, index),
        where=where,
        limit=limit,
        offset=offset,
        float_order=float_order,
        widen_structs=widen_structs,
    )
    pass_on_warnings(handle.warning)
    return Descriptor(handle)


def run(
    descriptor: Descriptor | str | bytes,
    split: int | None = None,
    *,
    threads: int | None = None,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
) -> Scan:
    """The scan of one split, or of all in turn, of a descriptor or its JSON.

    Either has at most `limit` rows, so whoever joins the rows of splits applies the limit again.
    The options are as for scan().
    """
    if not isinstance(descriptor, Descriptor):
        descriptor = Descriptor.from_json(descriptor)
    crew = positive_or_default("threads", threads)
    most = positive_or_default("max_buffer_size", max_buffer_size)
    planned = descriptor._handle.scan(split, crew, most, memory_map, descriptor._shares_cache)
    pass_on_warnings(planned.warning)
    return Scan(planned, version=descriptor.version)
