"""tamis.scan_polars(): a table as a source of Polars."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from tamis.engines._polars_predicate import PolarsPredicate, empty_frame
from tamis.engines._table import Table
from tamis.engines._translation import Translation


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


def _frames(
    table: Table,
    columns: list[str] | None,
    expression: pl.Expr | None,
    n_rows: int | None,
    batch_size: int | None,
) -> Iterator[pl.DataFrame]:
    pushed, read = Translation(is_exact=expression is None), columns
    if expression is not None:
        predicate = PolarsPredicate(expression)
        if n_rows is None:  # Polars counts those before the filter, and a scan's limit after it.
            pushed = table.translate(predicate)
        if columns is not None and not pushed.is_exact:
            read = predicate.columns and list(dict.fromkeys([*columns, *predicate.columns]))
    for batch in table.scan(read or None, pushed, n_rows):
        frame = pl.DataFrame(batch)
        if expression is not None and not pushed.is_exact:
            frame = frame.filter(expression)
        yield frame if columns is None or read == columns else frame.select(pl.col(columns))


def lazy_scan(table: Table) -> LazyScan:
    schema = empty_frame(table.schema).schema
    frame = register_io_source(partial(_frames, table), schema=schema)
    result = LazyScan.__new__(LazyScan)
    vars(result).update(vars(frame), _table=table)
    return result
