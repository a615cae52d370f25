"""Runs SQL queries on one table: Tamis scans, DataFusion does the rest. Needs the extra `sql`."""

try:
    from tamis.sql._load import Loader, load
    from tamis.sql._optimize import ScanPlan, optimize_scan
except ModuleNotFoundError as error:
    if error.name not in ("datafusion", "pyarrow", "sqlglot"):
        raise
    raise ModuleNotFoundError(
        f"tamis.optimize_scan and tamis.load need {error.name}: install the extra, tamis[sql]",
        name=error.name,
    ) from error

__all__ = ["Loader", "ScanPlan", "load", "optimize_scan"]
