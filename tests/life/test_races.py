"""For the build under ThreadSanitizer, which fails a program that has a race."""

import lance
import pytest

from life.sources import WHERE, orders, passing, rows_of, save

TABLE = orders(50_000, period=997)


@pytest.mark.parametrize(
    ("job", "format"), [("scan-memory", "lz4"), ("scan", "zstd"), ("scan", "2.0"), ("scan", "2.1")]
)
def test_threads_share_all_that_they_may(run, tmp_path, job, format):
    path = save(TABLE, tmp_path, format)
    if format[0].isdigit():
        lance.dataset(path).delete("m.k = 2")  # rows that do not pass
    done = run("races", job, path, WHERE, "text", threads=4)
    assert rows_of(done) == passing(TABLE).to_pylist()
