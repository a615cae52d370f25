"""Random filters give the same rows through each door as the engine gives without Tamis.
TAMIS_TEST_FILTERS sets how many go through each."""

import os
import random
from types import SimpleNamespace

import datafusion
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from random_engine_filters import N_ROWS, as_polars, as_pyarrow, as_sql, make_table, random_filter
from tamis.engines._table import Table

N_FILTERS = int(os.environ.get("TAMIS_TEST_FILTERS", "200"))


def duckdb_on(dataset):
    database = duckdb.connect(config={"threads": 1})
    database.register("t", dataset)

    def ids(node):
        where = as_sql(node).replace("decode(", "unhex(").replace(", 'hex')", ")")
        return sorted(database.execute(f"SELECT id FROM t WHERE {where}").fetchall())

    return ids


def datafusion_on(dataset):
    context = datafusion.SessionContext(datafusion.SessionConfig().with_target_partitions(1))
    context.register_dataset("t", dataset)
    query = "SELECT id FROM t WHERE {}".format
    return lambda node: sorted(context.sql(query(as_sql(node))).to_pydict()["id"])


def polars_on(frame):
    return lambda node: frame.filter(as_polars(node)).select("id").collect()["id"].to_list()


def pyarrow_on(dataset):
    return lambda node: dataset.to_table(["id"], as_pyarrow(node))["id"].to_pylist()


def where_on(data, spell):
    def ids(node):
        return pa.table(tamis.scan(data.path, spell(node), ["id"], **data.options))[
            "id"
        ].to_pylist()

    return ids


# Each gives the engine through Tamis, the engine without it, and the least share of the filters
# that must drop rows within the scan.
DOORS = {
    "DuckDB": lambda d: (duckdb_on(d.ours), duckdb_on(d.theirs), 0.2),
    "DataFusion": lambda d: (datafusion_on(d.ours), datafusion_on(d.theirs), 0.2),
    "Polars": lambda d: (*(polars_on(pl.scan_pyarrow_dataset(s)) for s in (d.ours, d.theirs)), 0.2),
    "pyarrow": lambda d: (pyarrow_on(d.ours), pyarrow_on(d.theirs), 0.5),
    "scan_polars": lambda d: (
        polars_on(tamis.scan_polars(d.path, **d.options)),
        polars_on(pl.DataFrame(d.table).lazy()),
        0.4,
    ),
    "where of pyarrow": lambda d: (where_on(d, as_pyarrow), pyarrow_on(d.theirs), 0.5),
    "where of Polars": lambda d: (
        where_on(d, as_polars),
        polars_on(pl.DataFrame(d.table).lazy()),
        0.4,
    ),
}


@pytest.fixture
def scans(monkeypatch):
    """The scans that read the source, before any library tests their rows."""
    started, start = [], Table._start

    def record(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(Table, "_start", record)
    return started


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    "options",
    [{}, {"float_order": "ieee", "time_zone": "Asia/Tokyo", "batch_size": 100}],
    ids=["defaults", "options"],
)
def test_rows_are_the_engines_own(door, options, scans, tmp_path):
    rng = random.Random(f"{door} {options}")
    table, path = make_table(rng), tmp_path / "t.parquet"
    pq.write_table(table, path, row_group_size=N_ROWS // 2)
    table = pq.read_table(path)  # DataFusion reads whatever lies under a null struct.
    data = SimpleNamespace(table=table, path=path, options=options, theirs=ds.dataset(table))
    data.ours = tamis.dataset(path, **options)
    ours, theirs, least_share = DOORS[door](data)

    n_compared = n_pushed = 0
    while n_compared < N_FILTERS // 2:
        node = random_filter(rng)
        try:
            expected = theirs(node)
        except (Exception, pl.exceptions.PanicException):  # The engine refuses these types.
            continue
        scans.clear()
        assert ours(node) == expected, node
        n_compared += 1
        n_pushed += bool(scans) and scans[-1].stats["rows_out"] < N_ROWS
    print(f"{door}: {n_pushed} of {n_compared} dropped rows in the scan")
    assert n_pushed >= least_share * n_compared
