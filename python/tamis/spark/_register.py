"""Gives a running Spark session the jar, for programs that did not start it with `--jars`."""

from typing import Any

from pyspark.sql import SparkSession

from tamis.spark._jar import jar_path

_CATALOG = "spark.sql.catalog.tamis"


def _load_into_driver(jvm: Any, jar: str) -> None:
    """`ADD JAR` reaches only the calling thread. All threads ask the loader of the main one."""
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    mutable = jvm.org.apache.spark.util.MutableURLClassLoader._java_lang_class
    while mutable.isInstance(loader.getParent()):
        loader = loader.getParent()
    loader.addURL(jvm.java.io.File(jar).toURI().toURL())


def register(spark: SparkSession) -> None:
    """Lets the session read with spark.read.format("tamis"), and gives it the catalog `tamis`."""
    jar = jar_path()
    if hasattr(spark, "_jvm"):
        _load_into_driver(spark._jvm, jar)
        spark._jsc.addJar(jar)
    else:
        spark.addArtifacts(jar)  # Spark Connect
    if spark.conf.get(_CATALOG, None) is None:
        spark.conf.set(_CATALOG, "tamis.spark.TamisCatalog")
