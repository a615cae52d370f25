"""Tamis on Spark: a data source, and zonemaps built by a cluster. Needs the extra `spark`."""

try:
    import pyarrow  # noqa: F401
    import pyspark  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"tamis.spark needs {error.name}: pip install 'tamis[spark]'", name=error.name
    ) from error

from tamis.spark._index import create_index
from tamis.spark._jar import jar_path
from tamis.spark._register import register

__all__ = ["create_index", "jar_path", "register"]
