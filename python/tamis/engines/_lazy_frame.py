"""tamis.scan_polars(): a table as a source of Polars.

An IO source must deliver every column of its predicate. So where Polars has resolvers, one takes
the filters first, and the columns that only they need are never decoded.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from tamis.engines._polars_predicate import PolarsPredicate, empty_frame
from tamis.engines._table import Table

try:
    from polars.lazyframe.resolver import LazyFrameResolver, ResolvedLazyFrameProps
except ImportError:
    LazyFrameResolver = object  # type: ignore[misc, assignment]

# A row group of most writers, so that each is one batch.
_BATCH_ROWS = 1 << 17
_FRAME_BYTES = 1 << 18


class LazyScan(pl.LazyFrame):
    """A LazyFrame whose rows come from Tamis. The frames that are made from it are plain ones."""

    _table: Table

    @property
    def stats(self) -> dict[str, int]:
        """The counters of the latest scan, as Scan.stats. Empty before the first."""
        return self._table.stats

    @classmethod
    def _from_pyldf(cls, ldf: Any) -> pl.LazyFrame:
        return pl.LazyFrame._from_pyldf(ldf)


def _read(
    table: Table, columns: list[str] | None, rest: pl.Expr | None, n_rows: int | None
) -> Iterator[pl.DataFrame]:
    read = columns
    # Polars counts n_rows before the filter, and a scan its limit after.
    if rest is not None and n_rows is None:
        table, is_exact = table.narrowed(PolarsPredicate(rest, is_by_row=True))
        rest = None if is_exact else rest
    if rest is not None and columns is not None:
        read = list(dict.fromkeys([*columns, *rest.meta.root_names()]))
    for batch in table.scan(
        read or None, n_rows, batch_size=table.options["batch_size"] or _BATCH_ROWS
    ):
        frame = pl.DataFrame(batch) if rest is None else pl.DataFrame(batch).filter(rest)
        yield frame if columns is None or read == columns else frame[columns]


def _frames(table: Table, *request: Any) -> Iterator[pl.DataFrame]:
    """Joins small frames, as Polars pays for each. The first go alone, in case they suffice."""
    waiting: list[pl.DataFrame] = []
    size = 0.0
    for number, frame in enumerate(_read(table, *request[:3])):
        waiting.append(frame)
        size += frame.estimated_size()
        if size >= _FRAME_BYTES or 2 * len(waiting) > number:
            yield pl.concat(waiting, rechunk=True) if len(waiting) > 1 else frame
            waiting, size = [], 0
    if waiting:
        yield pl.concat(waiting, rechunk=True)


def _count(
    table: Table, rest: list[pl.Expr], limit: int | None, *_: object
) -> Iterator[pl.DataFrame]:
    """Yields the rows without columns. Polars may keep all those of a source that has any."""
    if not rest:
        yield pl.DataFrame(height=table.scan([], limit).count())
        return
    whole = pl.all_horizontal(rest)
    for frame in _read(table, list(dict.fromkeys(whole.meta.root_names())) or None, whole, limit):
        yield pl.DataFrame(height=len(frame))


class _Resolver(LazyFrameResolver):
    def __init__(self, table: Table, schema: pl.Schema) -> None:
        self._table, self._schema = table, schema

    def schema(self) -> pl.Schema:
        return self._schema

    def cse_eq(self, other: object) -> bool:
        return other is self

    def resolve_lazyframe(
        self,
        *,
        projection: list[str] | None,
        limit: int | None,
        filters: Sequence[Any],
        filter_drop_columns_idx: int | None,
        **_: object,
    ) -> tuple[pl.LazyFrame, "ResolvedLazyFrameProps"]:
        table, rest = self._table, [each.expr for each in filters]
        if limit is None:  # which comes before the filters
            table, rest = _take_exact(table, rest)
        columns = projection and projection[:filter_drop_columns_idx]
        if columns == []:
            frame = register_io_source(partial(_count, table, rest, limit), schema={})
        else:
            frame = _source(table, self._schema)
            frame = frame if limit is None else frame.head(limit)
            frame = frame.filter(rest) if rest else frame
            frame = frame.select(pl.selectors.by_name(columns)) if columns else frame
        return frame, ResolvedLazyFrameProps(applied_filters=range(len(filters)))


def _take_exact(table: Table, filters: list[pl.Expr]) -> tuple[Table, list[pl.Expr]]:
    """Returns the table under the filters that it evaluates exactly, and the others."""
    rest = []
    for expression in filters:
        narrower, is_exact = table.narrowed(PolarsPredicate(expression, is_by_row=True))
        if is_exact:
            table = narrower
        else:
            rest.append(expression)
    return table, rest


def _source(table: Table, schema: pl.Schema) -> pl.LazyFrame:
    return register_io_source(partial(_frames, table), schema=schema)


def lazy_scan(table: Table) -> LazyScan:
    schema = empty_frame(table.schema).schema
    has_resolvers = hasattr(_Resolver, "lazy")
    frame = _Resolver(table, schema).lazy() if has_resolvers else _source(table, schema)
    result = LazyScan.__new__(LazyScan)
    vars(result).update(vars(frame), _table=table)
    return result
