"""Filters Arrow data with SIMD kernels.

- Filter tests the batches that you hold in memory against a SQL predicate.
- scan() streams the rows that pass from Parquet, Lance, Arrow IPC or other Arrow data.
- dataset() and scan_polars() are scans that DuckDB, DataFusion and Polars push their filters into.
- take() reads the rows at the addresses that a scan gave in `_rowaddr`.
- build_zonemap() and store_zonemap() compute the statistics by which scans skip rows.
- plan() and run() spread one scan over many processes.
- decode_vectors() turns a column of embeddings into a matrix.

Results are Arrow data, which pyarrow, Polars and DuckDB read directly. Failures raise Error.
"""

import importlib
from typing import TYPE_CHECKING

from tamis._core import Array, Error, Fallback, Filter, Matrix, Schema, Zonemap, isa, widen_schema
from tamis._core import version as __version__
from tamis._descriptor import Descriptor, plan, run
from tamis._pushdown import Pushdown, split_filter
from tamis._scan import Scan, scan
from tamis._storage import Storage
from tamis._take import take
from tamis._vectors import (
    VectorType,
    convert_vectors,
    decode_vectors,
    prepare_vectors,
    restore_vectors,
)
from tamis._zonemap import build_zonemap, drop_zonemap, list_zonemaps, load_zonemap, store_zonemap
from tamis.engines import dataset, scan_polars

__all__ = [
    "Array",
    "Descriptor",
    "Error",
    "Fallback",
    "Filter",
    "Matrix",
    "Pushdown",
    "Scan",
    "Schema",
    "Storage",
    "VectorType",
    "Zonemap",
    "__version__",
    "build_zonemap",
    "convert_vectors",
    "dataset",
    "decode_vectors",
    "drop_zonemap",
    "isa",
    "list_zonemaps",
    "load_zonemap",
    "plan",
    "prepare_vectors",
    "restore_vectors",
    "run",
    "scan",
    "scan_polars",
    "split_filter",
    "store_zonemap",
    "take",
    "widen_schema",
]

if TYPE_CHECKING:
    # Not in __all__, or `import *` would need the extra.
    from tamis.sql import load as load
    from tamis.sql import optimize_scan as optimize_scan
else:

    def __getattr__(name: str) -> object:
        """These modules need extras, so each is imported at its first use."""
        if name in ("lance", "spark", "sql"):
            return importlib.import_module(f"tamis.{name}")
        if name in ("load", "optimize_scan"):
            return getattr(importlib.import_module("tamis.sql"), name)
        raise AttributeError(f"module 'tamis' has no attribute {name!r}")
