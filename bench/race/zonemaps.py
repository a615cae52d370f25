"""The least value, the greatest and the number of nulls in each zone of a column."""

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

ROWS_PER_ZONE = 8192
COLUMNS = {
    "int32": "int32",
    "float64, nulls": "float64_nulls",
    "decimal128": "decimal",
    "strings": "text",
}


def _by_arrow(slices: list[pa.Array]) -> list[tuple[Any, int]]:
    return [(pc.min_max(part), part.null_count) for part in slices]


def _of_arrow(zones: list[tuple[Any, int]]) -> list[tuple[Any, ...]]:
    return [(*bounds.as_py().values(), nulls) for bounds, nulls in zones]


def _of_table(result: Any) -> list[tuple[Any, ...]]:
    """The other columns, in the order of the first."""
    table = pa.Table.from_batches(result) if isinstance(result, list) else pa.table(result)
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return [row[1:] for row in sorted(rows)]


def _of_tamis(zonemap: tamis.Zonemap) -> list[tuple[Any, ...]]:
    return _of_table(pa.table(zonemap.zones()).select(["zone_start", "min", "max", "null_count"]))


def _by_numpy(zones: Any) -> tuple[Any, Any, Any]:
    if zones.dtype.kind != "f":
        return zones.min(axis=1), zones.max(axis=1), np.zeros(len(zones), int)
    nulls = np.count_nonzero(np.isnan(zones), axis=1)
    return np.fmin.reduce(zones, axis=1), np.fmax.reduce(zones, axis=1), nulls


def _idioms(column: pa.Array, threads: int) -> Iterator[tuple[str, str, Any, Any]]:
    """With what turns each answer into tuples. A peer that groups is given each row's zone."""
    rows = min(ROWS_PER_ZONE, len(column))
    starts = range(0, len(column), rows)
    plain = pa.table({"x": column})
    table = plain.append_column("zone", pa.array(np.arange(len(column), dtype=np.int32) // rows))
    query = "SELECT zone, min(x) AS a, max(x) AS b, count(*) - count(x) AS c FROM t GROUP BY zone"

    for idiom, form in engines.layouts(plain):
        build = partial(tamis.build_zonemap, engines.in_tamis(form), "x", ROWS_PER_ZONE, threads)
        yield TAMIS, idiom, build, _of_tamis
    yield (
        "pyarrow",
        "slices",
        partial(_by_arrow, [column.slice(i, rows) for i in starts]),
        _of_arrow,
    )

    frame, x = engines.in_polars(table).set_sorted("zone"), pl.col("x")
    parts = [frame["x"].slice(i, rows) for i in starts]
    statistics = {"a": x.min(), "b": x.max(), "c": x.null_count()}
    yield "Polars", "group_by", lambda: frame.group_by("zone").agg(**statistics), _of_table
    yield "Polars", "slices", lambda: [(s.min(), s.max(), s.null_count()) for s in parts], list

    duck = engines.in_duckdb(table, threads)
    yield "DuckDB", "GROUP BY", lambda: duck.sql(query).to_arrow_table(), _of_table
    for idiom, form in engines.layouts(table):
        yield "DataFusion", idiom, engines.in_datafusion(form, threads, query), _of_table
    if engines.suits_numpy(plain):
        zones = engines.in_numpy(plain["x"])[0].reshape(-1, rows)
        yield "NumPy", "reshape", partial(_by_numpy, zones), lambda r: list(zip(*r, strict=True))


def _enter(setting: Setting, name: str) -> list[Entrant]:
    column = generated(setting, [name])[0].chunk(0)
    slices = [column.slice(i, ROWS_PER_ZONE) for i in range(0, len(column), ROWS_PER_ZONE)]
    expected = _of_arrow(_by_arrow(slices))

    def is_right(as_tuples: Any, result: Any) -> bool:
        return bool(as_tuples(result) == expected)

    return [
        Entrant(engine, idiom, run, partial(is_right, as_tuples))
        for engine, idiom, run, as_tuples in _idioms(column, setting.threads)
    ]


def workloads(setting: Setting) -> Iterator[Workload]:
    for name, column in COLUMNS.items():
        yield Workload(name, partial(_enter, setting, column))
