"""One use of each interface of Spark. `./dev spark-smoke` runs it on an earlier release."""

from pyspark.sql import functions as f


def test_each_interface(spark, tmp_path):
    path = str(tmp_path / "rows")
    spark.range(0, 1000, 1, 4).selectExpr(
        "id",
        "CAST(id / 8 AS DECIMAL(9, 3)) AS price",
        "timestamp_seconds(id * 3600) AS at",
        "named_struct('name', concat('n', id), 'tags', array(id, NULL)) AS nest",
        "map('k', id) AS pairs",
    ).write.parquet(path)
    ours, theirs = spark.read.format("tamis").load(path), spark.read.parquet(path)
    keys = f.broadcast(theirs.where("price < 1").select("id"))

    spark.sql(f"CREATE INDEX ids ON tamis.`{path}` USING zonemap (id) OPTIONS (rows_per_zone = 50)")
    for query in [
        lambda frame: frame,
        lambda frame: frame.where("price > 120 OR NOT at > '1970-01-02'").select("nest.tags"),
        lambda frame: frame.where("nest.name LIKE 'n7%'").selectExpr("count(*)"),
        lambda frame: frame.where("id = 5").limit(3),
        lambda frame: frame.join(keys, "id"),
    ]:
        assert sorted(query(ours).collect()) == sorted(query(theirs).collect()) != []
    spark.sql(f"DROP INDEX ids ON tamis.`{path}`")

    plan = spark.sql(f"EXPLAIN SELECT * FROM tamis.`{path}` WHERE id < 3 OR id > 7").first()[0]
    assert '("id" < 3) OR ("id" > 7)' in plan
