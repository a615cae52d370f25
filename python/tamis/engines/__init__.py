"""Lets other engines push their filters, columns and limits into a scan.

pyarrow and Polars are optional, so each is imported by the first call that needs it.
"""

from typing import TYPE_CHECKING, Any

from tamis._source import SourceLike
from tamis.engines._table import Table

if TYPE_CHECKING:
    from tamis.engines._arrow_dataset import Dataset
    from tamis.engines._lazy_frame import LazyScan


def dataset(source: SourceLike, **options: Any) -> "Dataset":
    """Returns the rows of `scan(source, **options)` as a pyarrow dataset.

    DuckDB, DataFusion, Polars and pyarrow push their filters and columns into it. Its `stats` are
    those of its latest scan.
    """
    from tamis.engines._arrow_dataset import Dataset

    return Dataset(Table.open(source, **options))


def scan_polars(source: SourceLike, **options: Any) -> "LazyScan":
    """Returns the rows of `scan(source, **options)` as a Polars LazyFrame.

    Polars pushes its filters, columns and limits into it. Its `stats` are those of the latest scan
    by any query that was built on it.
    """
    from tamis.engines._lazy_frame import lazy_scan

    return lazy_scan(Table.open(source, **options))
