"""Paths as tables in SQL, and their zonemaps as indexes."""

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from frames import TABLE, scan_metrics, write_lance
from pyspark.errors import AnalysisException, PySparkException


@pytest.fixture
def path(tmp_path):
    return write_lance(tmp_path / "it's data", TABLE.select(["id", "geo", "stops"]))


def listed(path):
    return pa.table(tamis.list_zonemaps(path)).select(["name", "layout", "rows_per_zone"])


@pytest.mark.parametrize("layout", ["consolidated", "segments"])
def test_create_and_drop(spark, path, layout):
    table = f"tamis.`{path}`"
    spark.sql(
        f"CREATE INDEX places ON {table} USING zonemap (id, geo.zip) "
        f"OPTIONS (rows_per_zone = 8, layout = '{layout}')"
    )
    assert listed(path).to_pylist() == [{"name": "places", "layout": layout, "rows_per_zone": 8}]
    built, local = tamis.load_zonemap(path), tamis.build_zonemap(path, ["id", "geo.zip"], 8)
    for column in "id", "geo.zip":
        assert pa.table(built.zones(column)) == pa.table(local.zones(column))

    query = spark.sql(f"SELECT id FROM {table} WHERE id = 31")
    assert query.collect() == [(31,)]
    assert scan_metrics(query)["rowsRead"] == 8

    with pytest.raises(AnalysisException, match="INDEX_ALREADY_EXISTS"):
        spark.sql(f"CREATE INDEX places ON {table} USING zonemap (id)")
    spark.sql(f"CREATE INDEX IF NOT EXISTS places ON {table} USING zonemap (id)")
    assert listed(path)["rows_per_zone"].to_pylist() == [8]

    spark.sql(f"DROP INDEX places ON {table}")
    assert not listed(path)
    spark.sql(f"DROP INDEX IF EXISTS places ON {table}")
    with pytest.raises(AnalysisException, match="INDEX_NOT_FOUND"):
        spark.sql(f"DROP INDEX places ON {table}")


def test_the_table_lists_its_indexes(spark, tmp_path):
    path = write_lance(tmp_path, TABLE.select(['odd "name`', "geo"]))
    tamis.store_zonemap(path, ['"odd ""name`"', "geo.pos.lat"], "both")
    table = spark.table(f"tamis.`{path}`")._jdf.queryExecution().optimizedPlan().relation().table()
    (index,) = table.listIndexes()
    assert (index.indexName(), index.indexType()) == ("both", "zonemap")
    names = [list(column.fieldNames()) for column in index.columns()]
    assert names == [['odd "name`'], ["geo", "pos", "lat"]]


def test_an_index_of_times_that_spark_wrote_serves_python_too(spark, tmp_path):
    times = pa.table({"at": pa.array(range(0, 10**9, 10**7), pa.timestamp("us"))})
    path = tmp_path / "times.parquet"
    pq.write_table(times, path, use_deprecated_int96_timestamps=True, store_schema=False)
    spark.sql(f"CREATE INDEX at ON tamis.`{path}` USING zonemap (at) OPTIONS (rows_per_zone = 10)")

    query = spark.sql(f"SELECT * FROM tamis.`{path}` WHERE at = timestamp_seconds(10)")
    assert (len(query.collect()), scan_metrics(query)["rowsRead"]) == (1, 10)
    scan = tamis.scan(path, "at = '1970-01-01 00:00:10'")
    assert (len(pa.table(scan)), scan.stats["rows_read"]) == (1, 10)


@pytest.mark.parametrize(
    ("clause", "message"),
    [
        ("USING btree (id)", "the only type of index is zonemap, not btree"),
        ("USING zonemap (stops)", "stops"),
        ("USING zonemap (id OPTIONS (a = 1))", "takes no options"),
        ("USING zonemap (id) OPTIONS (rows = 8)", "there is no option 'rows'"),
        ("USING zonemap (id) OPTIONS (rows_per_zone = 0)", "rows_per_zone must be a number"),
        ("USING zonemap (id) OPTIONS (layout = 'flat')", "the option layout is 'flat'"),
    ],
)
def test_a_wrong_index(spark, path, clause, message):
    with pytest.raises(PySparkException, match=message):
        spark.sql(f"CREATE INDEX wrong ON tamis.`{path}` {clause}")
    assert not listed(path)


def test_a_failed_task_commits_nothing(spark, path):
    (file,) = lance.dataset(path).get_fragment(1).data_files()
    damaged = path / "data" / file.path
    damaged.write_bytes(b"\xff" * 400 + damaged.read_bytes()[400:])
    with pytest.raises(Exception, match=f"Job aborted.*{file.path}"):
        spark.sql(f"CREATE INDEX i ON tamis.`{path}` (id) OPTIONS (layout = 'segments')")
    assert not [file for file in path.glob("_tamis/**/*") if file.is_file() and file.stat().st_size]


def test_tables(spark, path):
    table = f"tamis.`{path}`"
    lance.dataset(path).delete("id >= 10")
    assert spark.table(table).count() == 10
    assert spark.sql(f"SELECT * FROM {table} VERSION AS OF 1").count() == len(TABLE)
    with pytest.raises(PySparkException, match=r"absent.*No such file"):
        spark.table(f"tamis.`{path}/absent`")
    assert spark.catalog.tableExists(table)
    with pytest.raises(PySparkException, match="the option where works only with"):
        spark.read.option("where", "id < 3").table(table).count()
    with pytest.raises(PySparkException, match="use VERSION AS OF"):
        spark.sql(f"SELECT * FROM {table} TIMESTAMP AS OF '2020-01-01'")
    with pytest.raises(PySparkException, match="makes no tables"):
        spark.sql(f'CREATE TABLE kept USING tamis LOCATION "{path}"')
    with pytest.raises(PySparkException, match="only reads"):
        spark.sql(f"DROP TABLE {table}")
