"""Counts the rows that pass filters which compute something, on tables in each engine's memory."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import tamis

from race import engines
from race.contest import TAMIS, Entrant, Workload
from race.data import Setting, lineitem

LABELS = "labels"
N_KEYS = 2_000_000


class Test(NamedTuple):
    columns: list[str]
    sql: str
    polars: pl.Expr
    datafusion: str | None = None  # if it spells the filter differently


TESTS = {
    "arithmetic on two columns": Test(
        ["l_partkey", "l_suppkey"],
        "l_partkey * 2 + l_suppkey > 40000",
        pl.col("l_partkey") * 2 + pl.col("l_suppkey") > 40000,
    ),
    "decimal arithmetic": Test(
        ["l_extendedprice", "l_discount"],
        "l_extendedprice * l_discount > 2000",
        pl.col("l_extendedprice").cast(pl.Decimal(38, 4)) * pl.col("l_discount") > 2000,
    ),
    "`month()`": Test(
        ["l_shipdate"],
        "month(l_shipdate) = 3",
        pl.col("l_shipdate").dt.month() == 3,
        "date_part('month', l_shipdate) = 3",
    ),
    "ILIKE": Test(
        ["l_comment"],
        "l_comment ILIKE '%SPECIAL%'",
        pl.col("l_comment").str.contains("(?i)SPECIAL"),
    ),
    "regular expression": Test(
        ["l_comment"],
        "regexp_matches(l_comment, 'special.*(requests|deposits)')",
        pl.col("l_comment").str.contains("special.*(requests|deposits)"),
        "regexp_like(l_comment, 'special.*(requests|deposits)')",
    ),
    "`list_contains`": Test([LABELS], "list_contains(labels, 7)", pl.col(LABELS).list.contains(7)),
}


def _labels(rows: int) -> pa.Table:
    """Lists of up to 8 integers below 100."""
    random = np.random.default_rng(0)
    offsets = np.concatenate([[0], random.integers(0, 9, rows).cumsum()]).astype(np.int32)
    items = random.integers(0, 100, offsets[-1], np.int32)
    return pa.table({LABELS: pa.ListArray.from_arrays(offsets, items)})


def _entrants(
    table: pa.Table, test: Test, threads: int
) -> Iterator[tuple[str, str, Callable[[], Any]]]:
    def execute(duck: Any) -> Any:
        return duck.execute("EXECUTE query").fetchall()[0][0]

    def first_value(collect: Callable[[], list[Any]]) -> Any:
        return collect()[0][0][0].as_py()

    count = "SELECT count(*) FROM t WHERE "
    for idiom, compress in [("count", False), ("count, compressed", True)]:
        duck = engines.in_duckdb(table, threads, compress)
        yield "DuckDB", idiom, partial(execute, duck.execute(f"PREPARE query AS {count}{test.sql}"))
    frame = engines.in_polars(table)
    lazy = frame.lazy().filter(test.polars).select(pl.len())
    yield "Polars", "count", lambda: lazy.collect().item()
    yield "Polars", "sum", lambda: frame.select(test.polars.sum()).item()
    for idiom, form in engines.layouts(table):
        collect = engines.in_datafusion(form, threads, count + (test.datafusion or test.sql))
        yield "DataFusion", f"count, {idiom}", partial(first_value, collect)
        scan = tamis.scan(engines.in_tamis(form), test.sql, threads=threads)
        yield TAMIS, f"count, {idiom}", scan.count


def _enter(setting: Setting, test: Test) -> list[Entrant]:
    is_generated = test.columns == [LABELS]
    table = _labels(setting.rows) if is_generated else lineitem(setting.folder).select(test.columns)
    entries = list(_entrants(table, test, setting.threads))
    expected = entries[0][2]()
    return [Entrant(*entry, lambda count: count == expected) for entry in entries]


def _enter_keys(rows: int, extent: int) -> list[Entrant]:
    """Builds the set and probes it in each call. Half of the rows are keys."""
    random = np.random.default_rng(0)
    keys = random.integers(0, extent, N_KEYS)
    values = np.where(
        random.random(rows) < 0.5, random.choice(keys, rows), random.integers(0, extent, rows)
    )
    batch, value_set = pa.record_batch({"k": values}), pa.array(keys)
    expected = pa.array(np.isin(values, keys))

    def ours() -> Any:
        return tamis.Filter("k IN $1", batch.schema, params=[value_set]).mask(batch)

    theirs: Callable[[], Any] = partial(pc.is_in, batch["k"], value_set)
    runs = [(TAMIS, ours), ("pyarrow", theirs)]
    return [
        Entrant(engine, "mask", run, lambda mask: pa.array(mask) == expected)
        for engine, run in runs
    ]


def join_keys(setting: Setting) -> Iterator[Workload]:
    for name, extent in (
        [("dense", 10 * N_KEYS), ("sparse", 2**62)] if setting.has_real_data else []
    ):
        yield Workload(f"two million {name} keys", partial(_enter_keys, setting.rows, extent))


def workloads(setting: Setting) -> Iterator[Workload]:
    for name, test in TESTS.items() if setting.has_real_data else ():
        yield Workload(name, partial(_enter, setting, test))
