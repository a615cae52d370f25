"""TPC-H on Parquet in DuckDB: through the Tamis extension, against DuckDB's own reader."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from race import tpch
from race.contest import TAMIS, Entrant, Workload
from race.data import Setting

EXTENSION = Path(__file__).parents[2] / "build/duckdb/tamis.duckdb_extension"
READERS = {"DuckDB": "read_parquet({})", TAMIS: "tamis_scan(path := {})"}


def _database(setting: Setting, reader: str) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={"threads": setting.threads, "allow_unsigned_extensions": True}
    )
    database.load_extension(str(EXTENSION))
    for name, path in tpch.parquet_tables(setting.folder).items():
        database.execute(
            f"CREATE VIEW {name} AS FROM {reader.format(duckdb.ConstantExpression(str(path)))}"
        )
    return database


def _rows(database: duckdb.DuckDBPyConnection, sql: str) -> list[Any]:
    return database.execute(sql).fetchall()


def _enter(setting: Setting, number: int) -> list[Entrant]:
    runs = {
        engine: partial(_rows, _database(setting, reader), tpch.query(number))
        for engine, reader in READERS.items()
    }
    expected = runs["DuckDB"]()
    return [Entrant(engine, "SQL", run, expected.__eq__) for engine, run in runs.items()]


def _workloads(setting: Setting, numbers: Iterable[int]) -> Iterator[Workload]:
    for number in numbers if setting.has_real_data else []:
        yield Workload(f"query {number} in DuckDB", partial(_enter, setting, number))


def scan_queries(setting: Setting) -> Iterator[Workload]:
    return _workloads(setting, tpch.SCAN_QUERIES)


def other_queries(setting: Setting) -> Iterator[Workload]:
    return _workloads(setting, (n for n in tpch.QUERIES if n not in tpch.SCAN_QUERIES))
