"""For the build under ThreadSanitizer, which fails a program that has a race."""

import lance
import pytest

from life.sources import FUNCTIONS, WHERE, ids_of, operands, orders, passing, rows_of, save

TABLE = orders(50_000, period=997)


@pytest.mark.parametrize(
    ("job", "format"),
    [("scan-memory", "lz4"), *(("scan", format) for format in ["zstd", "2.0", "2.1", "parquet"])],
)
def test_threads_share_all_that_they_may(run, tmp_path, job, format):
    path = save(TABLE, tmp_path, format)
    if format[0].isdigit():
        lance.dataset(path).delete("m.k = 2")  # rows that do not pass
    done = run("races", job, path, WHERE, "text", threads=4)
    assert rows_of(done) == passing(TABLE).to_pylist()


@pytest.mark.parametrize("format", ["zstd", "2.1", "parquet"])
def test_threads_share_a_hosts_storage_and_what_it_fetches_ahead(run, tmp_path, format):
    done = run("races", "scan", f"host://{save(TABLE, tmp_path, format)}", WHERE, "text", threads=4)
    assert rows_of(done) == passing(TABLE).to_pylist()


def test_threads_share_the_functions_of_a_filter(run, tmp_path):
    table = operands(20_000)
    wheres, tests = zip(*FUNCTIONS.values(), strict=True)
    where = " OR ".join(f"({where})" for where in wheres)
    done = run("races", "scan", save(table, tmp_path, "lz4"), where, "text", threads=4)
    expected = [row for row in table.to_pylist() if any(test(row) for test in tests)]
    assert ids_of(rows_of(done)) == ids_of(expected)
