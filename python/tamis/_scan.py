"""Scans."""

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NoReturn

from tamis import _core
from tamis._arguments import element_name, names, positive_or_default
from tamis._dataset import prune_partitions, read_dataset, refuse_fragments, without_rows
from tamis._source import PathLike, SourceLike, Version, open_for_scans


def refuse_numpy(name: str) -> NoReturn:
    """For __array__, without which pandas.DataFrame() makes a cell of each batch."""
    raise TypeError(
        f"a {name} is an Arrow stream: use pandas.DataFrame.from_arrow({name}), "
        f"or pyarrow.table({name})"
    )


class Scan:
    """The rows of a source that pass a filter. See scan().

    pyarrow, Polars and DuckDB read it directly, and iterating over it gives its batches. Each
    reading is a new run, which a source that is itself a stream allows only once.
    """

    def __init__(
        self,
        plan: _core.Plan,
        replan: Callable[[], _core.Plan] | None = None,
        version: int | None = None,
    ) -> None:
        self._plan = plan
        self._replan = replan
        self._version = version

    def _for_run(self) -> _core.Plan:
        if self._replan:
            self._plan = self._replan()
        return self._plan

    @property
    def schema(self) -> _core.Schema:
        """The schema of the output."""
        return self._plan.schema()

    @property
    def version(self) -> int | None:
        """The version of the Lance dataset that every run reads."""
        return self._version

    @property
    def stats(self) -> dict[str, int]:
        """What the latest run has read, skipped and delivered."""
        return self._plan.stats()

    def count(self) -> int:
        """The number of rows. Reads only what the filter needs."""
        return self._for_run().count()

    def explain(self) -> str:
        """The plan in words."""
        return (self._replan() if self._replan else self._plan).explain()

    def __repr__(self) -> str:
        return f"<tamis.Scan, to read as with pyarrow.table(), of the columns\n{self.schema}>"

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        refuse_numpy("scan")

    def __iter__(self) -> Iterator[_core.Array]:
        return self._for_run().stream()

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._for_run().stream().__arrow_c_stream__(requested_schema)


def query_arguments(
    columns: Iterable[str] | None,
    batch_size: int | None,
    vectors: object,
    fragments: Iterable[int] | None,
    zonemap: object,
    index: PathLike | bool,
) -> dict[str, object]:
    """Those that the extension spells differently."""
    if isinstance(zonemap, bool):
        raise TypeError("zonemap takes a tamis.Zonemap; to use no stored ones, pass index=False")
    return {
        "zonemap": zonemap,
        "columns": None if columns is None else names(columns),
        "batch_size": positive_or_default("batch_size", batch_size),
        "vectors": None if vectors is None else element_name(vectors),
        "fragments": None if fragments is None else tuple(fragments),
        "ignore_stored": index is False,
    }


def pass_on_warnings(warning: Callable[[int], str | None]) -> None:
    """To whoever called our caller."""
    for index in itertools.count():
        if (text := warning(index)) is None:
            return
        warnings.warn(text, RuntimeWarning, stacklevel=3)


def scan(
    source: SourceLike,
    where: str | None = None,
    columns: Iterable[str] | None = None,
    limit: int | None = None,
    offset: int = 0,
    version: Version = None,
    zonemap: _core.Zonemap | None = None,
    batch_size: int | None = None,
    threads: int | None = None,
    *,
    float_order: Literal["sql", "ieee"] = "sql",
    widen_structs: bool = False,
    vectors: object = None,
    fragments: Iterable[int] | None = None,
    index: PathLike | bool = True,
    validate: bool = False,
    max_buffer_size: int | None = None,
) -> Scan:
    """Plans a scan, and reads no rows yet.

    `source` is a path, a LanceDataset, Arrow data or a pyarrow dataset. `where` is a SQL predicate,
    in which a time without an offset is UTC, whatever the column's zone. A name in `columns` such
    as "m.b" keeps only that field of its struct, or all of them with `widen_structs`. `offset` and
    `limit` count the rows that pass. `version` is a number or a tag of a Lance dataset.

    `vectors` presents vector columns as fixed-size lists of "float32", of "float64", or of what is
    "stored". A plain list, whose schema gives no dimension, is left as it is: decode_vectors() and
    convert_vectors() take those.

    `fragments` lists the ids of those to scan. `index` is the folder of stored zonemaps if they are
    not beside the data, or False to use none. `validate` checks the offsets, views and codes of
    Arrow data, as those of files always are. `max_buffer_size` is the most bytes that one buffer of
    a Lance or IPC file may decompress to, by default 2 GiB.
    """
    plan = partial(
        _core.plan_scan,
        **query_arguments(columns, batch_size, vectors, fragments, zonemap, index),
        where=where,
        limit=limit,
        offset=offset,
        threads=positive_or_default("threads", threads),
        float_order=float_order,
        widen_structs=widen_structs,
    )
    opened = open_for_scans(source, version, index, validate, max_buffer_size)
    if not isinstance(opened, _core.Source):
        refuse_fragments(fragments)
        draft = plan(without_rows(opened))
        # A zonemap goes by the numbers of the batches, which leaving out files would shift.
        if where is not None and zonemap is None:
            opened = prune_partitions(opened, where, float_order)
        read = partial(read_dataset, opened, for_zonemap=zonemap is not None, validate=validate)
        return Scan(draft, lambda: plan(read(draft.reads_column)))
    planned = plan(opened)
    pass_on_warnings(planned.warning)
    return Scan(planned, version=opened.version() or None)
