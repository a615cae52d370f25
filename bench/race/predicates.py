"""From a predicate to a bitmap. Where a peer can count the rows faster, or gives a byte for each,
that stands in for its bitmap."""

import functools
import operator
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import tamis

from race import engines
from race.conditions import Before, Between, Compare, Condition, Contains, In, Prefix, unrolled
from race.contest import TAMIS, Entrant, Workload
from race.data import Setting, flights, generated, lineitem

SHORT_LIST = [17, 420, 1999, 3001, 4242, 7777, 9876]
LONG_LIST = [int(value) for value in np.random.default_rng(0).choice(10_000, 700, replace=False)]

GENERATED: dict[str, Condition] = {
    "int32 `<`": Compare("int32", "<", 5000),
    "int64 range, nulls": Between("int64_nulls", 2500, 7500),
    "float64 range": Between("float64", -50.0, 75.5),
    "float64 range, nulls": Between("float64_nulls", -50.0, 75.5),
    "decimal range": Between("decimal", Decimal("100.00"), Decimal("50000.00")),
    "date range": Between("date", date(1994, 1, 1), date(1994, 12, 31)),
    "int64 IN, 7 values": In("int64", SHORT_LIST),
    "int64 IN, 700 values, nulls": In("int64_nulls", LONG_LIST),
    "string `=`": Compare("mode", "=", "RAIL"),
    "dictionary `=`, nulls": Compare("dictionary_nulls", "=", "RAIL"),
    "prefix": Prefix("text", "care"),
    "contains": Contains("text", "special"),
    "costly conjunct first": Contains("text", "special") & Compare("key", "=", 7),
}

YEAR = date(1994, 1, 1), date(1994, 12, 31)
Q19_QUANTITIES: list[Condition] = [
    Between("l_quantity", Decimal(low), Decimal(low + 10)) for low in (1, 10, 20)
]

# The parts of the queries that are about lineitem.
TPCH: dict[str, Condition] = {
    "TPC-H 6": Between("l_shipdate", *YEAR)
    & Between("l_discount", Decimal("0.05"), Decimal("0.07"))
    & Compare("l_quantity", "<", Decimal(24)),
    "TPC-H 12": In("l_shipmode", ["MAIL", "SHIP"])
    & Before("l_commitdate", "l_receiptdate")
    & Before("l_shipdate", "l_commitdate")
    & Between("l_receiptdate", *YEAR),
    "TPC-H 19": functools.reduce(operator.or_, Q19_QUANTITIES)
    & In("l_shipmode", ["AIR", "AIR REG"])
    & Compare("l_shipinstruct", "=", "DELIVER IN PERSON"),
}

FLIGHTS: dict[str, Condition] = {
    "flights: late from JFK": Compare("dep_delay", ">", 60) & Compare("origin", "=", "JFK"),
    "flights: five airports": In("dest", ["ATL", "BOS", "LAX", "ORD", "SFO"]),
}


def _bitmap_entrants(table: pa.Table, condition: Condition) -> Iterator[tuple[str, str, Any]]:
    for idiom, layout in engines.layouts(table):
        ours = tamis.Filter(condition.sql(), layout.schema)
        yield TAMIS, f"mask, {idiom}", partial(ours.mask, engines.in_tamis(layout))

    frame = engines.in_polars(table)
    for idiom, form in [("", condition), (", IN as OR", unrolled(condition))]:
        if not form:
            continue
        expression = form.polars(pl.col)
        yield "pyarrow", "kernels" + idiom, form.arrow(table)
        yield "Polars", "series" + idiom, partial(form.polars, frame.get_column)
        yield "Polars", "select" + idiom, partial(frame.select, expression)
        if engines.suits_numpy(table):
            yield "NumPy", "bytes" + idiom, form.numpy(table)


def _count_entrants(
    table: pa.Table, condition: Condition, threads: int
) -> Iterator[tuple[str, str, Callable[[], Any]]]:
    query = f"SELECT count(*) FROM t WHERE {condition.sql()}"

    def execute(duck: Any) -> Any:
        return duck.execute("EXECUTE query").fetchall()[0][0]

    for idiom, compress in [("count", False), ("count, compressed", True)]:
        duck = engines.in_duckdb(table, threads, compress).execute(f"PREPARE query AS {query}")
        yield "DuckDB", idiom, partial(execute, duck)

    lazy = engines.in_polars(table).lazy().filter(condition.polars(pl.col)).select(pl.len())
    yield "Polars", "count", lambda: lazy.collect().item()

    def first_value(collect: Callable[[], list[Any]]) -> Any:
        return collect()[0][0][0].as_py()

    for idiom, form in engines.layouts(table):
        collect = engines.in_datafusion(form, threads, query)
        yield "DataFusion", f"count, {idiom}", partial(first_value, collect)
        if threads > 1:
            scan = tamis.scan(engines.in_tamis(form), condition.sql(), threads=threads)
            yield TAMIS, f"count, {idiom}", scan.count


def _as_bools(mask: Any) -> Any:
    if isinstance(mask, pl.DataFrame):
        mask = mask.to_series()
    arrow = mask.to_arrow() if isinstance(mask, pl.Series) else pa.array(mask)
    return np.asarray(arrow.fill_null(False))


def _enter(load: Callable[[list[str]], pa.Table], where: Condition, threads: int) -> list[Entrant]:
    table = load(where.columns())
    expected = _as_bools(where.arrow(table)())
    return [
        *(
            Entrant(*entry, lambda mask: np.array_equal(_as_bools(mask), expected))
            for entry in _bitmap_entrants(table, where)
        ),
        *(
            Entrant(*entry, lambda count: count == expected.sum())
            for entry in _count_entrants(table, where, threads)
        ),
    ]


def workloads(setting: Setting) -> Iterator[Workload]:
    sources: list[tuple[dict[str, Condition], Callable[[list[str]], pa.Table]]] = [
        (GENERATED, partial(generated, setting))
    ]
    if setting.has_real_data:
        sources.append((TPCH, lambda names: lineitem(setting.folder).select(names)))
        sources.append((FLIGHTS, lambda names: flights().select(names)))
    for conditions, load in sources:
        for name, condition in conditions.items():
            yield Workload(name, partial(_enter, load, condition, setting.threads))
