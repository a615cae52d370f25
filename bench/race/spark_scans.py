"""Scans of TPC-H's lineitem in Spark: through Tamis, against Spark's own Parquet reader."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import tamis.spark
from pyspark.sql import DataFrame, SparkSession

from race import tpch
from race.contest import time_in_turns
from race.datasets import SCANS
from race.engines import with_strings

LOOPBACK = "127.0.0.1"
# So that Java has compiled each reader's code, and the query's own.
WARMING_RUNS = 3
# A filter, and the columns to read: None for all.
PLAIN_QUERIES: dict[str, tuple[str, list[str] | None]] = {
    "full scan": ("true", None),
    "count": ("true", []),
}


def _lance_copy(parquet: Path) -> Path:
    path = parquet.with_name(f"lineitem-{lance.__version__}.lance")
    if not (path / "_versions").exists():
        lance.write_dataset(with_strings(pq.read_table(parquet), pa.string()), path)
    return path


def _aggregate(frame: DataFrame, where: str, columns: list[str] | None) -> Any:
    """A cheap aggregate that needs every value, so that the time is the scan's."""
    types = dict(frame.dtypes)
    values = [
        f"octet_length({name})" if types[name] == "string" else name
        for name in (types if columns is None else columns)
    ]
    return frame.where(where).selectExpr("count(*)", *(f"max({v})" for v in values)).collect()


def measure(folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    """Each call plans its query anew, on a frame that is loaded once."""
    parquet = tpch.parquet_tables(folder)["lineitem"]
    os.environ["SPARK_LOCAL_IP"] = LOOPBACK
    quiet = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    with SparkSession.builder.master("local[*]").config(map=quiet).getOrCreate() as spark:
        tamis.spark.register(spark)
        frames = {
            "Spark": spark.read.parquet(str(parquet)),
            "Parquet": spark.read.format("tamis").load(str(parquet)),
            "Lance": spark.read.format("tamis").load(str(_lance_copy(parquet))),
        }
        for name, (where, columns) in {**SCANS, **PLAIN_QUERIES}.items():
            if not re.search(pattern, name):
                continue
            runs = [partial(_aggregate, frame, where, columns) for frame in frames.values()]
            results = [run() for run in runs * WARMING_RUNS]
            if any(result != results[0] for result in results):
                raise SystemExit(f"{name}: Tamis disagrees with Spark's own reader")
            seconds = dict(zip(frames, time_in_turns([*runs]), strict=True))
            yield {"name": name, "is_filtered": name in SCANS, "seconds": seconds}
