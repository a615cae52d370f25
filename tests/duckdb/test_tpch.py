"""TPC-H gives the answers of DuckDB's own Parquet reader."""

import os

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from extension import connect, rows_delivered, scan
from race import tpch

SCALE = float(os.environ.get("TAMIS_TEST_SCALE", 0.03))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return tpch.parquet_tables(tmp_path_factory.mktemp("tpch"), SCALE)


def with_views(readers):
    database = connect()
    for name, reader in readers.items():
        database.execute(f"CREATE VIEW {name} AS FROM {reader}")
    return database


@pytest.fixture(scope="module")
def theirs(files):
    return with_views({name: f"read_parquet('{path}')" for name, path in files.items()})


def as_lance(path):
    table = pq.read_table(path)
    fields = [f.with_type(pa.string()) if f.type == pa.string_view() else f for f in table.schema]
    folder = path.with_suffix(".lance")
    lance.write_dataset(table.cast(pa.schema(fields)), folder, max_rows_per_file=120_000)
    return folder


@pytest.fixture(scope="module", params=["parquet", "lance"])
def ours(files, request):
    convert = as_lance if request.param == "lance" else str
    return with_views({name: scan(convert(path)) for name, path in files.items()})


@pytest.mark.parametrize("number", tpch.QUERIES)
def test_query(number, ours, theirs):
    expected = theirs.execute(tpch.query(number)).fetchall()
    assert expected
    assert ours.execute(tpch.query(number)).fetchall() == expected
    assert ours.description == theirs.description


def test_query_6_is_filtered_in_the_scan(ours, theirs):
    where = tpch.query(6).partition("WHERE")[2].replace("< CAST('1995", "<= CAST('1995")
    [(expected,)] = theirs.execute(f"SELECT count(*) FROM lineitem WHERE {where}").fetchall()
    ours.execute(tpch.query(6)).fetchall()
    assert rows_delivered(ours) == expected
