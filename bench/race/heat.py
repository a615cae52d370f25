"""One heat of the race, in a process of its own, as engines size their pools when they start.

Usage: python -m race.heat FOLDER ROWS THREADS PATTERN. Prints a line of JSON for each workload.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa

from race import (
    batches,
    computed,
    datasets,
    duckdb_extension,
    parquet_scans,
    polars_queries,
    predicates,
    vectors,
    vortex_scans,
    zonemaps,
)
from race.contest import Workload, contest
from race.data import Setting

GROUPS: dict[str, Callable[[Setting], Iterator[Workload]]] = {
    "Predicate to bitmap": predicates.workloads,
    "Filter a batch": batches.workloads,
    "Computed filters": computed.workloads,
    "Join keys": computed.join_keys,
    "Zonemap": zonemaps.workloads,
    "Vectors": vectors.workloads,
    "Parquet, snappy": partial(parquet_scans.scans, "snappy"),
    "Parquet, zstd": partial(parquet_scans.scans, "zstd"),
    "Parquet, plain queries": parquet_scans.plain_scans,
    "Lance scans": datasets.scans,
    "Lance against Vortex": vortex_scans.workloads,
    "Lance index": datasets.indexes,
    "In Polars, scans": partial(polars_queries.workloads, True),
    "In Polars, other queries": partial(polars_queries.workloads, False),
    "In DuckDB, scans": duckdb_extension.scan_queries,
    "In DuckDB, other queries": duckdb_extension.other_queries,
}


def main() -> None:
    setting = Setting(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
    pa.set_cpu_count(setting.threads)
    for group, workloads in GROUPS.items():
        for workload in workloads(setting):
            if re.search(sys.argv[4], f"{group}: {workload.name}"):
                result = {"group": group, "name": workload.name, "engines": contest(workload)}
                print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
