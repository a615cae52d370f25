"""Filtering a batch: from a predicate on one column to the rows that pass, in all columns."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import tamis

from race import engines
from race.contest import TAMIS, Entrant, Workload
from race.data import Setting, generated

COLUMNS = {
    "numbers": ["key", "int64", "float64_nulls"],
    "strings": ["key", "mode", "text_nulls"],
    "string views": ["key", "mode", "text_nulls"],
}
PERCENTS_KEPT = [1, 50, 95]


def _as_table(result: Any, schema: pa.Schema) -> pa.Table:
    if isinstance(result, dict):
        result = {name: pa.array(values, from_pandas=True) for name, values in result.items()}
    elif isinstance(result, list):
        result = pa.Table.from_batches(map(pa.record_batch, result))
    return pa.table(result).cast(schema)


def _numpy_idioms(table: pa.Table, percent: int) -> Iterator[tuple[str, str, Any]]:
    columns = {name: engines.in_numpy(table[name])[0] for name in table.column_names}

    def take() -> dict[str, Any]:
        rows = np.flatnonzero(columns["key"] < percent)
        return {name: values.take(rows) for name, values in columns.items()}

    def mask() -> dict[str, Any]:
        kept = columns["key"] < percent
        return {name: values[kept] for name, values in columns.items()}

    yield "NumPy", "take", take
    yield "NumPy", "mask", mask


def _idioms(
    kind: str, table: pa.Table, percent: int, threads: int
) -> Iterator[tuple[str, str, Any]]:
    """Of the engines that can return the table's own layout."""
    where, batch, bound = f"key < {percent}", table.to_batches()[0], pa.scalar(percent, pa.int32())
    query, ours = f"SELECT * FROM t WHERE {where}", engines.in_tamis(table)

    yield TAMIS, "apply", partial(tamis.Filter(where, table.schema).apply, ours)
    if threads > 1:
        yield TAMIS, "scan", partial(list, tamis.scan(ours, where, threads=threads))
    yield "DataFusion", "collect", engines.in_datafusion(table, threads, query)
    if kind != "string views":
        duck = engines.in_duckdb(table, threads)
        yield "pyarrow", "filter", lambda: batch.filter(pc.less(batch["key"], bound))
        yield "DuckDB", "to Arrow", lambda: duck.sql(query).to_arrow_table()
    if kind != "strings":
        frame = engines.in_polars(table)
        yield "Polars", "filter", partial(frame.filter, pl.col("key") < percent)
    if kind == "numbers":
        yield from _numpy_idioms(table, percent)


def _enter(setting: Setting, kind: str, percent: int) -> list[Entrant]:
    table = generated(setting, COLUMNS[kind])
    expected = table.filter(pc.field("key") < percent)
    order = [(name, "ascending") for name in table.column_names]

    def is_right(engine: str, result: Any) -> bool:
        found = _as_table(result, expected.schema)
        if engine == "DataFusion" and setting.threads > 1:  # its partitions end in any order
            return bool(found.sort_by(order) == expected.sort_by(order))
        return bool(found == expected)

    if kind == "string views":
        table = engines.with_strings(table, pa.string_view())
    idioms = _idioms(kind, table, percent, setting.threads)
    return [Entrant(engine, idiom, run, partial(is_right, engine)) for engine, idiom, run in idioms]


def workloads(setting: Setting) -> Iterator[Workload]:
    for kind in COLUMNS:
        for percent in PERCENTS_KEPT:
            yield Workload(f"{kind}, {percent}% kept", partial(_enter, setting, kind, percent))
