"""Filters Arrow data at the speed of memory."""

from tamis._core import Array, Error, Filter, Schema, Zonemap, isa, widen_schema
from tamis._core import version as __version__
from tamis._scan import Scan, scan
from tamis._zonemap import build_zonemap

__all__ = [
    "Array",
    "Error",
    "Filter",
    "Scan",
    "Schema",
    "Zonemap",
    "__version__",
    "build_zonemap",
    "isa",
    "scan",
    "widen_schema",
]
