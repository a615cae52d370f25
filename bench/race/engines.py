"""A table in each engine's own memory."""

from collections.abc import Callable
from typing import Any

import datafusion
import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import tamis


def is_string(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_string_view(kind))


def with_strings(table: pa.Table, kind: pa.DataType) -> pa.Table:
    fields = [f.with_type(kind) if is_string(f.type) else f for f in table.schema]
    return table.cast(pa.schema(fields))


def layouts(table: pa.Table) -> list[tuple[str, pa.Table]]:
    """For an engine that takes strings either way."""
    if not any(is_string(field.type) for field in table.schema):
        return [("flat", table)]
    return [("offsets", table), ("views", with_strings(table, pa.string_view()))]


def _names(column: pa.ChunkedArray) -> list[str]:
    return list(column.chunk(0).dictionary.to_pylist())


def _dictionaries(table: pa.Table) -> list[str]:
    return [field.name for field in table.schema if pa.types.is_dictionary(field.type)]


def in_tamis(table: pa.Table) -> tamis.Array:
    return tamis.Array(table.to_batches()[0])


def in_polars(table: pa.Table) -> pl.DataFrame:
    enums = [pl.col(name).cast(pl.Enum(_names(table[name]))) for name in _dictionaries(table)]
    return pl.DataFrame(table).with_columns(enums).rechunk()


def in_duckdb(table: pa.Table, threads: int, compress: bool = False) -> duckdb.DuckDBPyConnection:
    """With a table `t` of DuckDB's own."""
    database = duckdb.connect(config={"threads": threads})
    if compress:
        database.execute("ATTACH ':memory:' AS compressed (COMPRESS); USE compressed")
    enums = {name: f"{name}::ENUM{tuple(_names(table[name]))}" for name in _dictionaries(table)}
    columns = ", ".join(f"{enums.get(name, name)} AS {name}" for name in table.column_names)
    database.register("source", table)
    database.execute(f"CREATE TABLE t AS SELECT {columns} FROM source")
    if compress:
        database.execute("CHECKPOINT")
    return database


def in_datafusion(table: pa.Table, threads: int, query: str) -> Callable[[], list[Any]]:
    """A parsed query on a table `t`, with a partition for each thread. Each call optimizes it."""
    config = datafusion.SessionConfig().with_target_partitions(threads).with_batch_size(65536)
    context = datafusion.SessionContext(config)
    batches = table.to_batches(65536)
    context.register_record_batches("t", [batches[i::threads] for i in range(threads)])
    return context.sql(query).collect


def suits_numpy(table: pa.Table) -> bool:
    return not any(is_string(f.type) or pa.types.is_decimal(f.type) for f in table.schema)


def in_numpy(column: pa.ChunkedArray) -> tuple[Any, Any]:
    """The values, and which are valid or None. Dates and dictionaries become their integers."""
    array = column.chunk(0)
    if pa.types.is_dictionary(array.type):
        array = array.indices
    if pa.types.is_date32(array.type):
        array = array.cast(pa.int32())
    if not array.null_count:
        return np.asarray(array), None
    # A NaN fails every comparison, so floats need no second array.
    if pa.types.is_floating(array.type):
        return np.asarray(array), None
    return np.asarray(array.fill_null(0)), np.asarray(array.is_valid())
