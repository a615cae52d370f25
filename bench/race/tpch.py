"""The tables and the queries of TPC-H, for the engines that embed Tamis."""

import functools
import subprocess
import sys
from pathlib import Path

TABLES = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"]
QUERIES = range(1, 23)
# The queries that spend most of their time in a filtered scan.
SCAN_QUERIES = [6, 12, 14, 19]
SCALE = 1.0  # 6 million rows of lineitem


def parquet_tables(folder: Path, scale: float = SCALE) -> dict[str, Path]:
    """The file of each table, as tpchgen-cli writes it by default. The first call makes them."""
    tables = folder / f"tpch-{scale:g}"
    if not tables.exists():
        partial = tables.with_name(f"{tables.name}.partial")
        generator = Path(sys.executable).with_name("tpchgen-cli")
        options = ["--scale-factor", str(scale), "--output-dir", str(partial)]
        subprocess.run([generator, "parquet", *options], check=True, capture_output=True)
        partial.rename(tables)
    return {name: tables / f"{name}.parquet" for name in TABLES}


@functools.cache
def query(number: int) -> str:
    """The SQL, as DuckDB's source package has it. It names the tables as TABLES does."""
    fetch = Path(__file__).parents[2] / "engines/duckdb/fetch"
    folder = subprocess.check_output([fetch, sys.executable], text=True).rstrip("\n")
    return Path(folder, f"q{number:02}.sql").read_text().rstrip("; \n")
