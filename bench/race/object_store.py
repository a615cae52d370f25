"""Selective scans of 100 files on an S3 server on loopback, which adds 20 ms to its answers.

The server is moto, whose own work for each request takes a few milliseconds of one core. Each call
opens the source anew, with each library's default threads.
"""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import tamis

from race import s3_server
from race.contest import TAMIS
from race.data import lineitem

FILES, DELAY, ROUNDS = 100, 0.02, 5
WHERE, COLUMNS = "l_partkey < 40", ["l_orderkey", "l_comment"]
DELAYS = {"reads": (DELAY, 0.0), "all requests": (DELAY, DELAY)}


def _scans(s3: Any, table: pa.Table) -> dict[str, dict[str, Callable[[], pa.Table]]]:
    rows, filesystem = -(-len(table) // FILES), s3.filesystem()
    for i in range(FILES):
        path = f"bucket/parquet/{i:03}.parquet"
        pq.write_table(table.slice(i * rows, rows), path, filesystem=filesystem)
    uri, options = "s3://bucket/t.lance", {"storage_options": s3.options}
    lance.write_dataset(table, uri, max_rows_per_file=rows, **options)
    place = {"source": "bucket/parquet", "filesystem": filesystem}
    return {
        "Parquet": {
            "pyarrow": lambda: ds.dataset(**place).to_table(COLUMNS, pc.field("l_partkey") < 40),
            TAMIS: lambda: pa.table(tamis.scan(where=WHERE, columns=COLUMNS, **place)),
        },
        "Lance": {
            "pylance": lambda: lance.dataset(uri, **options).to_table(COLUMNS, WHERE),
            TAMIS: lambda: pa.table(tamis.scan(lance.dataset(uri, **options), WHERE, COLUMNS)),
        },
    }


def _seconds(scan: Callable[[], object]) -> float:
    start = time.perf_counter()
    scan()
    return time.perf_counter() - start


def measure(folder: Path) -> Iterator[dict[str, Any]]:
    os.environ.update(s3_server.ENVIRONMENT)
    with s3_server.serve() as s3:
        for form, scans in _scans(s3, lineitem(folder)).items():
            results, answers = {}, []
            for engine, scan in scans.items():
                s3.control()
                answers.append(scan().to_pylist())
                log = s3.control()
                reads = [size for kind, _, size in log if kind == "read"]
                results[engine] = {"requests": len(log), "ranges": len(reads), "bytes": sum(reads)}
            if answers[0] != answers[1]:
                raise SystemExit(f"{form} on S3: the answers differ")
            for name, delays in DELAYS.items():
                s3.control(*delays)
                rounds = [list(map(_seconds, scans.values())) for _ in range(ROUNDS)]
                for engine, times in zip(scans, zip(*rounds, strict=True), strict=True):
                    results[engine][name] = statistics.median(times)
            for engine, result in results.items():
                yield {"form": form, "engine": engine, **result}
