"""TPC-H in Polars, with tamis.scan_polars() and with its own reader. Each call opens the files."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import tamis
from polars.testing import assert_frame_equal

from race import tpch
from race.contest import TAMIS, Entrant, Workload
from race.data import Setting


def _run(
    sql: str, files: dict[str, Path], read: Callable[[Path], pl.LazyFrame], engine: Any
) -> pl.DataFrame:
    context = pl.SQLContext({name: read(path) for name, path in files.items()})
    return context.execute(sql, eager=False).collect(engine=engine)


def _agrees(expected: pl.DataFrame, result: pl.DataFrame) -> bool:
    """Polars rounds the products and quotients of decimals to fewer digits than DuckDB."""
    one, other = (
        frame.select(pl.nth(i).alias(str(i)) for i in range(frame.width)).with_columns(
            pl.selectors.numeric().cast(pl.Float64)
        )
        for frame in (expected, result)
    )
    try:
        assert_frame_equal(one, other, rel_tol=1e-5, abs_tol=0.01)
    except AssertionError:
        return False
    return True


def _enter(setting: Setting, number: int) -> list[Entrant]:
    sql, tables = tpch.query(number), tpch.parquet_tables(setting.folder)
    files = {name: path for name, path in tables.items() if re.search(rf"\b{name}\b", sql)}
    database = duckdb.connect()
    for name, path in files.items():
        database.read_parquet(str(path)).create_view(name)
    agrees = partial(_agrees, database.sql(sql).pl())
    readers: dict[str, Callable[[Path], pl.LazyFrame]] = {
        TAMIS: partial(tamis.scan_polars, threads=setting.threads),
        "Polars": pl.scan_parquet,
    }
    return [
        Entrant(name, engine, partial(_run, sql, files, read, engine), agrees)
        for name, read in readers.items()
        for engine in ["in-memory", "streaming"]
    ]


def workloads(are_scans: bool, setting: Setting) -> Iterator[Workload]:
    for number in tpch.QUERIES if setting.has_real_data else []:
        if (number in tpch.SCAN_QUERIES) == are_scans:
            yield Workload(f"Polars, query {number}", partial(_enter, setting, number))
