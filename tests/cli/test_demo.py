"""What the demo claims is what DuckDB finds in the file that it wrote."""

import re
import subprocess

import duckdb
import pyarrow as pa
import pytest


@pytest.mark.slow
def test_demo(tamis, tmp_path, monkeypatch):
    monkeypatch.delenv("TAMIS_ISA", raising=False)
    path = tmp_path / "orders.arrow"
    shown = subprocess.check_output([tamis.path.with_name("tamis-demo"), path], text=True)
    orders = duckdb.connect().from_arrow(pa.ipc.open_file(path).read_all())

    def figure(label):
        return int(re.search(rf"^{label} +(\d+)", shown, re.MULTILINE)[1])

    passing = orders.filter(re.search(r"WHERE (.*)\nLIMIT", shown, re.DOTALL)[1])
    rows = re.findall(r"^ *\d+  2025-.*", shown, re.MULTILINE)
    assert [row.split()[0] for row in rows] == [str(row[0]) for row in passing.limit(8).fetchall()]
    assert figure("passed") == len(passing)
    assert figure("skipped") + figure("read") == len(orders)
    assert figure("skipped") > 0.9 * len(orders)

    counted = len(orders.filter(re.search(r"Counting (.*)", shown)[1]))
    assert [figure(tier) for tier in tamis.tiers] == [counted] * len(tamis.tiers)
