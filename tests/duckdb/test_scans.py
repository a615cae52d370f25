"""Sources, order, estimates, errors and interrupts."""

import json
import os
import subprocess
import threading

import duckdb
import lance
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from extension import EXTENSION, connect, rows_delivered, scan, scans_in

ROWS = 1_000_000


def numbers(start, end):
    n = pa.arange(start, end)
    return pa.table({"n": n, "odd": pc.bit_wise_and(n, 1)})


def write_stream(table, path):
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table, 30_000)


def write_folder(table, path):
    path.mkdir()
    for start in range(0, len(table), 70_000):
        pq.write_table(table.slice(start, 70_000), path / f"{start:08}.parquet")


WRITERS = {
    "row groups": lambda table, path: pq.write_table(table, path, row_group_size=40_000),
    "one row group": lambda table, path: pq.write_table(table, path, row_group_size=ROWS),
    "folder": write_folder,
    "lance": lambda table, path: lance.write_dataset(table, path, max_rows_per_file=850_000),
    "stream": write_stream,
}


@pytest.fixture(scope="module", params=WRITERS)
def large(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "data"
    WRITERS[request.param](numbers(0, ROWS), path)
    return path


@pytest.fixture
def small(tmp_path):
    pq.write_table(numbers(0, 10), tmp_path / "small.parquet")
    return tmp_path / "small.parquet"


def column(database, sql):
    return database.sql(sql).to_arrow_table().column(0).combine_chunks()


def test_threads_keep_the_order_of_rows(database, large):
    assert column(database, f"FROM {scan(large)}") == pa.arange(0, ROWS)
    database.execute(f"CREATE TABLE t AS FROM {scan(large)} WHERE odd = 1 AND n > 150000")
    assert column(database, "FROM t") == pa.arange(150_001, ROWS, 2)
    window = f"FROM {scan(large)} WHERE odd = 0 LIMIT 3 OFFSET 400000"
    assert column(database, window).to_pylist() == [800_000, 800_002, 800_004]


def test_the_planner_gets_an_estimate(database, large):
    [(_, plan)] = database.execute(f"EXPLAIN (FORMAT JSON) FROM {scan(large)}").fetchall()
    [node] = scans_in(json.loads(plan))
    assert int(node["extra_info"]["Estimated Cardinality"]) == ROWS


def test_counts_and_empty_results(database, large):
    assert database.execute(f"SELECT count(*) FROM {scan(large)}").fetchall() == [(ROWS,)]
    assert database.execute(f"FROM {scan(large)} WHERE n < 0").fetchall() == []


def test_a_file_without_rows(database, small):
    pq.write_table(numbers(0, 0), small)
    assert database.execute(f"FROM {scan(small)}").fetchall() == []


def damage(path, column):
    chunk = pq.read_metadata(path).row_group(0).column(column)
    with open(path, "r+b") as file:
        file.seek(chunk.dictionary_page_offset)
        file.write(b"\xff" * chunk.total_compressed_size)


def test_only_the_columns_of_the_query_are_read(database, small):
    damage(small, 0)
    assert database.execute(f"SELECT sum(odd) FROM {scan(small)}").fetchall() == [(5,)]
    with pytest.raises(duckdb.InvalidInputException, match=r'small\.parquet.*"n"'):
        database.execute(f"FROM {scan(small)}").fetchall()
    assert database.execute("SELECT 1").fetchall() == [(1,)]


def test_patterns_lists_and_partitions(database, tmp_path):
    for day in range(3):
        (tmp_path / f"day={day}").mkdir()
        pq.write_table(numbers(10 * day, 10 * day + 10), tmp_path / f"day={day}/it's.parquet")
    files = sorted(map(str, tmp_path.glob("*/*")))
    for path in [str(tmp_path), f"{tmp_path}/*/*.parquet", files, files[1:2]]:
        sql = "SELECT n FROM tamis_scan(path := ?) WHERE day = 1 AND odd = 1"
        assert database.execute(sql, [path]).fetchall() == [(n,) for n in range(11, 20, 2)]
        assert rows_delivered(database) == 5


def test_versions_tags_and_deletions_of_lance(database, tmp_path):
    dataset = lance.write_dataset(numbers(0, 10), tmp_path)
    dataset.tags.create("first", 1)
    dataset.delete("odd = 1")
    for more, expected in [("", 5), (", version := 1", 10), (", tag := 'first'", 10)]:
        sql = f"SELECT count(*) FROM tamis_scan(path := ?{more})"
        assert database.execute(sql, [str(tmp_path)]).fetchall() == [(expected,)]


@pytest.mark.parametrize("form", ["{}/fifo", "file:{}/fifo", "FILE://localhost{}/fif%6F"])
def test_a_pipe_is_refused(database, tmp_path, form):
    os.mkfifo(tmp_path / "fifo")
    with pytest.raises(duckdb.NotImplementedException, match=r"a pipe.*/fif"):
        database.sql(f"FROM {scan(form.format(tmp_path))}")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ("path := 'missing.parquet'", duckdb.IOException, "missing.parquet"),
        (f"path := '{__file__}'", duckdb.InvalidInputException, "test_scans.py"),
        ("path := NULL", duckdb.BinderException, "a string or a list of strings"),
        ("path := 7", duckdb.BinderException, "a string or a list of strings"),
        ("path := []", duckdb.BinderException, "a string or a list of strings"),
        ("path := ['a', NULL]", duckdb.BinderException, "a string or a list of strings"),
        ("path := 'a' || chr(0)", duckdb.BinderException, "NUL"),
        ("", duckdb.BinderException, "path"),
    ],
)
def test_wrong_arguments(arguments, error, message, database):
    with pytest.raises(error, match=message):
        database.execute(f"FROM tamis_scan({arguments})")


@pytest.mark.parametrize(
    "text", [b"\xff", b"a string that is not inlined \xc3", b"twelve byte\x80"]
)
@pytest.mark.parametrize(
    "shape",
    [
        lambda raw: raw.view(pa.string()),
        lambda raw: raw.cast(pa.binary_view()).view(pa.string_view()),
        lambda raw: raw.view(pa.string()).dictionary_encode(),
        lambda raw: pa.ListArray.from_arrays([0, 1, 3], raw.view(pa.string())),
    ],
)
def test_text_that_is_not_utf8(shape, text, database, tmp_path):
    write_stream(pa.table({"s": shape(pa.array(["é".encode(), None, text]))}), tmp_path / "t")
    with pytest.raises(duckdb.InvalidInputException, match='column "s" has a string that is not'):
        database.execute(f"FROM {scan(tmp_path / 't')}").fetchall()


def test_a_file_that_changes_after_planning(database, small):
    database.execute(f"PREPARE q AS SELECT sum(n) FROM {scan(small)}")
    assert database.execute("EXECUTE q").fetchall() == [(45,)]
    pq.write_table(numbers(0, 20), small)
    with pytest.raises(duckdb.IOException, match=r"small\.parquet"):
        database.execute("EXECUTE q").fetchall()
    assert database.execute(f"SELECT sum(n) FROM {scan(small)}").fetchall() == [(190,)]


def test_a_database_without_access_to_files(database, small):
    database.execute("SET enable_external_access = false")
    with pytest.raises(duckdb.PermissionException, match="enable_external_access"):
        database.execute(f"FROM {scan(small)}")


@pytest.fixture
def endless(tmp_path):
    """Ten billion rows, of which statistics rule out none."""
    options = {"write_statistics": False, "compression": "gzip", "compression_level": 1}
    pq.write_table(numbers(0, 2 * ROWS), tmp_path / "0", **options)
    for number in range(1, 5000):
        (tmp_path / str(number)).hardlink_to(tmp_path / "0")
    pq.write_table(numbers(-1, 0), tmp_path / "last.parquet")
    return tmp_path


@pytest.mark.parametrize("where", ["n >= 0", "n < 0"])
def test_an_interrupt_stops_a_scan(where, endless):
    """Also one in which no row passes before the last, whose function would raise."""
    database = connect(threads=1)
    database.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
    done = threading.Event()

    def interrupt_once_scanning():
        while not done.wait(0.001):
            if database.query_progress() > 0:
                database.interrupt()

    interrupter = threading.Thread(target=interrupt_once_scanning)
    interrupter.start()
    try:
        with pytest.raises(duckdb.InterruptException):
            database.execute(
                f"SELECT sum(if(n < 0, error('the end'), n)) FROM {scan(endless)} WHERE {where}"
            ).fetchall()
    finally:
        done.set()
        interrupter.join()


def test_it_exports_only_its_entry_point_and_needs_no_libtamis():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", EXTENSION], text=True)
    assert [line.split()[-1] for line in symbols.splitlines()] == ["tamis_init_c_api_v2"]
    assert "libtamis" not in subprocess.check_output(["readelf", "-d", EXTENSION], text=True)
