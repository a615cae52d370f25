"""Registers format("tamis") in a Spark session, with the Java class that makes pushdown safe."""

import tempfile
import threading
import warnings
from importlib import resources
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from tamis.spark._source import PlannedSource, TamisSource

_PLANNER = "tamis.DefaultSource"
# The planner extends Spark's internal classes, so it is used only where it is tested.
_PLANNER_FITS = "4.3."
_installing = threading.Lock()


def _install_planner(jvm: Any) -> None:
    """Compiles DefaultSource.java against the Spark that runs, and loads it into the driver."""
    utils = jvm.org.apache.spark.util.Utils
    if utils.classIsLoadable(_PLANNER):
        return
    loader = utils.getContextOrSparkClassLoader()
    compiler = jvm.org.codehaus.janino.SimpleCompiler()
    compiler.setParentClassLoader(loader)
    compiler.cook(resources.files(__package__).joinpath("DefaultSource.java").read_text())
    classes = dict(compiler.getBytecodes())

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tamis").mkdir()
        for name, code in classes.items():
            Path(folder, name.replace(".", "/") + ".class").write_bytes(code)
        loader.addURL(jvm.java.io.File(folder).toURI().toURL())
        for name in classes:
            loader.loadClass(name)


def _why_no_planner(spark: SparkSession) -> str | None:
    """Tries to install the Java class. Returns None on success, or else the cause of failure."""
    if not spark.version.startswith(_PLANNER_FITS):
        return f"it is version {spark.version}, not {_PLANNER_FITS}x"
    if not hasattr(spark, "_jvm"):
        return "it is reached through Spark Connect"
    try:
        with _installing:
            _install_planner(spark._jvm)
    except (Py4JError, PySparkException) as error:
        return str(error).partition("\n\tat ")[0]
    return None


def _register_planned(spark: SparkSession) -> None:
    """Spark refuses a name that the thread's active session has, even if that is another."""
    sessions = spark._jvm.org.apache.spark.sql.classic.SparkSession
    active = sessions.getActiveSession()
    sessions.setActiveSession(spark._jsparkSession)
    try:
        spark.dataSource.register(PlannedSource)
    finally:
        sessions.setActiveSession(active.get() if active.isDefined() else None)


def register(spark: SparkSession) -> None:
    """Lets the session read with spark.read.format("tamis").

    Warns if filters cannot be pushed down safely on this Spark, which then applies them itself.
    """
    if reason := _why_no_planner(spark):
        spark.dataSource.register(TamisSource)
        warnings.warn(
            "this Spark will push neither filters nor columns down to Tamis, "
            f"so pass the options `where` and `columns`: {reason}",
            RuntimeWarning,
            stacklevel=2,
        )
    else:
        _register_planned(spark)
