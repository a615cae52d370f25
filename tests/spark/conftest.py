"""One cluster for all the tests: a driver and two executor processes, on loopback."""

import os
import sys
from pathlib import Path

import pyspark
import pytest
import tamis
from pyspark.sql import SparkSession

LOOPBACK = "127.0.0.1"
# Short runs are over before the optimizing compiler pays.
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.extraJavaOptions": JAVA_OPTIONS,
    "spark.executor.extraJavaOptions": JAVA_OPTIONS,
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.cores.max": "2",
    "spark.task.maxFailures": "2",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
    # Parquet's own pushdown loses the rows of NaN and of ancient dates.
    "spark.sql.parquet.filterPushdown": "false",
    "spark.sql.session.timeZone": "Asia/Kathmandu",
}


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    # Executors work in Spark's home, so they get one that is not the installed package.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    os.environ.update(
        SPARK_HOME=str(home),
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP=LOOPBACK,
        SPARK_LOCAL_HOSTNAME=LOOPBACK,
        PYSPARK_PYTHON=sys.executable,
        PYTHONPATH=str(Path(tamis.__file__).parents[1]),
    )
    settings = SETTINGS | {"spark.sql.warehouse.dir": str(home / "warehouse")}
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
    with builder.getOrCreate() as session:
        tamis.spark.register(session)
        yield session
