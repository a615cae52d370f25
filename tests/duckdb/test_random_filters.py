"""Random filters keep the rows that DuckDB's own readers do, and are evaluated in the scan."""

import os
import random

import duckdb
import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import random_expressions
from extension import connect, rows_delivered, scan
from random_tables import Table

PREDICATES = int(os.environ.get("TAMIS_TEST_PREDICATES", 3000))
PER_TABLE = 25


def numbers(database, table, where):
    """Sorted, as DuckDB turns a long IN list into a join, which may reorder the rows."""
    found = database.execute(f'SELECT "#" FROM {table} WHERE {where}').fetchall()
    return sorted(number for (number,) in found)


class ImportableTable(Table):
    """With only the encodings that DuckDB can read, which are those of plain values."""

    def encoded(self, kind, rows, depth, may_run):
        return super().encoded(kind, rows, min(depth, 1), may_run)


def numbered(table):
    return table.append_column("#", pa.array(range(len(table)), pa.int64()))


def in_parquet(table, path, oracle):
    plain = numbered(table.oracle)
    pq.write_table(plain, path, row_group_size=max(len(plain) // 4, 50), write_page_index=True)
    # DuckDB's reader gives a duration as a number.
    if not any(kind.family == "span" for _, _, kind in table.columns):
        oracle.execute(f"CREATE OR REPLACE TABLE t AS FROM read_parquet('{path}')")
    return scan(path)


def in_lance(table, path, oracle):
    lance.write_dataset(numbered(table.oracle), path, max_rows_per_file=6000)
    return scan(path)


def in_ipc(table, path, oracle):
    """With the values encoded, nested and sliced."""
    with pa.ipc.new_stream(str(path), table.arrow[0].schema) as writer:
        for batch in table.arrow:
            writer.write_batch(batch)
    # DuckDB does not mix its two types of time.
    casts = {pa.time64("ns"): "::TIME"}
    columns = [
        f"{field}{casts.get(kind.type, '')} AS {name}" for field, name, kind in table.columns
    ]
    return f'(SELECT "#", {", ".join(columns)} FROM {scan(path)})'


@pytest.mark.parametrize(
    ("write", "share", "least_pushed"),
    [(in_parquet, 1, 0.75), (in_lance, 4, 0.75), (in_ipc, 4, 0.55)],
)
def test_comparisons(write, share, least_pushed, database, tmp_path):
    oracle = connect(threads=1)
    n_selective = n_exact = 0
    for seed in range(PREDICATES // share // PER_TABLE):
        table, path = ImportableTable(random.Random(seed)), tmp_path / str(seed)
        oracle.register("arrow", numbered(table.oracle))
        oracle.execute("CREATE OR REPLACE TABLE t AS FROM arrow")
        source = write(table, path, oracle)
        for _ in range(PER_TABLE):
            where = table.predicate()[1]
            expected = numbers(oracle, "t", where)
            found = numbers(database, source, where)
            assert found == expected, f"seed {seed}: {where}"
            if 0 < len(expected) < len(table.oracle):
                n_selective += 1
                n_exact += rows_delivered(database) == len(expected)
    # The others have durations, casts between kinds of time, or runs.
    assert n_selective > PREDICATES / share / 3
    assert n_exact > least_pushed * n_selective


@pytest.mark.parametrize("zone", random_expressions.ZONES)
def test_functions_in_a_time_zone(zone, database, tmp_path):
    draw, path = random.Random(zone), tmp_path / "table.parquet"
    pq.write_table(numbered(random_expressions.make_table(draw, 300)), path, row_group_size=100)
    database.execute(f"SET TimeZone = '{zone}'; SET error_on_division_by_zero = false")
    database.execute(f"SET VARIABLE now = TIMESTAMPTZ '{random_expressions.moment(draw)}+00'")
    database.execute(random_expressions.START_OF_HOUR)
    database.execute(f"CREATE TABLE t AS FROM read_parquet('{path}')")
    n_compared = 0
    for _ in range(100):
        where = random_expressions.random_filter(draw)[1]
        try:
            expected = numbers(database, "t", where)
        except (duckdb.OutOfRangeException, duckdb.ConversionException):  # an overflow
            continue
        assert numbers(database, scan(path), where) == expected, where
        n_compared += 1
    assert n_compared > 80
