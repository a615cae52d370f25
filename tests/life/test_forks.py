"""A fork at each point where a scan holds a lock."""

import pyarrow as pa
import pytest

from life.sources import WHERE, orders, passing, rows_of, save


@pytest.mark.parametrize("format", ["zstd", "2.0", "2.1"])
def test_the_child_can_use_what_it_inherits(run, tmp_path, format):
    table = orders(24)
    done = run("forks", "scan", save(table, tmp_path, format), WHERE)
    assert rows_of(done) == passing(table).to_pylist()
    assert int(done.stderr) > 50


def test_the_same_while_threads_are_at_work(run, tmp_path):
    path = save(pa.table({"id": range(100_000)}), tmp_path, "lz4")
    done = run("forks", "scan", path, "id IN (7, 99000)", threads=3)
    assert rows_of(done) == [{"id": 7}, {"id": 99000}]
    assert int(done.stderr) > 10
