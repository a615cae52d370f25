"""DuckDB with the extension that `./dev duckdb` makes, or that TAMIS_DUCKDB names."""

import json
import os
from pathlib import Path

import duckdb

ROOT = Path(__file__).parents[2]
EXTENSION = os.environ.get("TAMIS_DUCKDB", str(ROOT / "build/duckdb/tamis.duckdb_extension"))


def connect(**settings):
    offline = {"autoinstall_known_extensions": False, "allow_unsigned_extensions": True}
    database = duckdb.connect(config=offline | {"threads": 4} | settings)
    database.load_extension(EXTENSION)
    database.execute("SET TimeZone = 'UTC'; SET enable_profiling = 'no_output'")
    return database


def scan(path):
    return f"tamis_scan(path := {duckdb.ConstantExpression(str(path))})"


def scans_in(node):
    if isinstance(node, dict) and node.get("extra_info", {}).get("Function") == "TAMIS_SCAN":
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from scans_in(child)


def rows_delivered(database):
    """How many rows Tamis gave DuckDB in the last query, by DuckDB's profile."""
    profile = json.loads(database.get_profiling_information())
    return sum(node["intermediate_rows"] for node in scans_in(profile))
