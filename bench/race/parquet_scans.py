"""Scans of lineitem in Parquet, from the page cache. Each call opens the file anew."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import chdb.session
import datafusion
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import tamis

from race.contest import TAMIS, Entrant, Workload
from race.data import Setting, lineitem
from race.datasets import SCANS

# Each as that writer does by default, unless its name gives a codec.
WRITERS: dict[str, Callable[[pa.Table, Path], object]] = {
    "snappy": pq.write_table,
    "zstd": partial(pq.write_table, compression="zstd"),
    "DuckDB": lambda table, path: duckdb.from_arrow(table).write_parquet(str(path)),
    "Polars": lambda table, path: pl.DataFrame(table).write_parquet(path),
}

# A filter, the columns to deliver, and a limit.
Query = tuple[str | None, list[str] | None, int | None]
PLAIN_QUERIES: dict[str, Query] = {
    "full scan": (None, None, None),
    "sorted key": ("l_orderkey = 600001", None, None),
    "limit 10": (None, None, 10),
}


def _file(folder: Path, writer: str) -> Path:
    path = folder / f"lineitem-{writer}.parquet"
    if not path.exists():
        WRITERS[writer](lineitem(folder), path)
    return path


def _sql(table: str, query: Query) -> str:
    where, columns, limit = query
    clauses = [f"WHERE {where}" if where else "", f"LIMIT {limit}" if limit else ""]
    return " ".join([f"SELECT {', '.join(columns or ['*'])} FROM {table}", *clauses])


def _in_datafusion(path: Path, query: Query, threads: int, pushes: bool) -> Callable[[], Any]:
    config = datafusion.SessionConfig().with_target_partitions(threads)
    for option in ["pushdown_filters", "reorder_filters"]:
        config = config.set(f"datafusion.execution.parquet.{option}", str(pushes).lower())
    context = datafusion.SessionContext(config).enable_url_table()
    return lambda: pa.RecordBatchReader.from_stream(context.sql(_sql(f"'{path}'", query)))


def _readers(
    path: Path, query: Query, threads: int
) -> Iterator[tuple[str, str, Callable[[], Any]]]:
    """The engine, its idiom, and a call that gives a reader of batches or a whole frame."""
    where, columns, limit = query
    scan = partial(tamis.scan, path, where, columns, limit=limit, threads=threads)
    yield TAMIS, "scan", lambda: pa.RecordBatchReader.from_stream(scan())

    duck = duckdb.connect(config={"threads": threads})
    yield "DuckDB", "SQL", lambda: duck.sql(_sql(f"'{path}'", query)).to_arrow_reader(65536)

    def in_polars(engine: Any) -> pl.DataFrame:
        return pl.scan_parquet(path).sql(_sql("self", query)).collect(engine=engine)

    for engine in ["in-memory", "streaming"]:
        yield "Polars", engine, partial(in_polars, engine)
    for pushes in [False, True]:
        yield "DataFusion", f"pushdown={pushes}", _in_datafusion(path, query, threads, pushes)

    house = chdb.session.Session()
    statement = f"{_sql(f'file({str(path)!r})', query)} SETTINGS max_threads = {threads}"
    yield "chdb", "SQL", lambda: house.query(statement, "ArrowTable")


def _entrant(
    engine: str, idiom: str, read: Callable[[], Any], passing: pa.Table, limit: int | None
) -> Entrant:
    def run() -> int:
        result = read()
        return sum(map(len, result)) if isinstance(result, pa.RecordBatchReader) else len(result)

    def is_right(rows: int) -> bool:
        """Not every peer keeps the order of the rows, so under a limit it may give any of them."""
        table, expected = pa.table(read()).cast(passing.schema), passing.slice(0, limit)
        if engine == TAMIS or table == expected:
            return rows == len(expected) and table == expected
        if limit:
            found = passing.join(table, table.column_names, join_type="left semi")
            expected = found.cast(passing.schema)
        order = [(name, "ascending") for name in table.column_names]
        return rows == (limit or len(passing)) and table.sort_by(order) == expected.sort_by(order)

    return Entrant(engine, idiom, run, is_right)


def _enter(setting: Setting, writer: str, query: Query) -> list[Entrant]:
    """The passing rows are DuckDB's, from the table before it was written."""
    where, columns, limit = query
    table = lineitem(setting.folder)
    schema = table.select(columns or table.column_names).schema
    rows = duckdb.connect().register("t", table).sql(_sql("t", (where, columns, None)))
    passing = rows.to_arrow_table().cast(schema)
    readers = _readers(_file(setting.folder, writer), query, setting.threads)
    return [_entrant(*reader, passing, limit) for reader in readers]


def scans(codec: str, setting: Setting) -> Iterator[Workload]:
    for name, (where, columns) in SCANS.items() if setting.has_real_data else []:
        yield Workload(f"{codec} `{name}`", partial(_enter, setting, codec, (where, columns, None)))


def plain_scans(setting: Setting) -> Iterator[Workload]:
    for writer in ["snappy", "DuckDB", "Polars"] if setting.has_real_data else []:
        for name, query in PLAIN_QUERIES.items():
            label = f"{name}, by {writer.replace('snappy', 'pyarrow')}"
            yield Workload(label, partial(_enter, setting, writer, query))
