"""Stored zonemaps: whatever happens to the data or the store, a scan gives pyarrow's rows."""

import errno
import os
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest
import tamis
from helpers import read

ROWS = 100
WHERE, EXPRESSION = "day >= 25 AND day < 32", (pc.field("day") >= 25) & (pc.field("day") < 32)
each_layout = pytest.mark.parametrize("layout", ["consolidated", "segments"])
pytestmark = pytest.mark.filterwarnings("error")


def write(path, first_day, rows=ROWS):
    """Ten rows a day. Writing over a file keeps its inode."""
    days = pa.array([first_day + row // 10 for row in range(rows)], pa.int64())
    box = pa.StructArray.from_arrays(
        [pa.array([row // 50 for row in range(rows)], pa.int8())], ["half"]
    )
    table = pa.table({"day": days, "box": box})
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=33)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    for part in range(6):
        write(tmp_path / f"data/part-{part}.arrow", 10 * part)
    return tmp_path / "data"


def store_of(folder):
    return folder / "_tamis/zonemaps"


def checked_stats(folder, **options):
    scan = tamis.scan(folder, WHERE, **options)
    expected = ds.dataset(folder, format="arrow").to_table().filter(EXPRESSION)
    assert scan.count() == expected.num_rows
    assert read(scan) == expected
    return scan.stats


def listing(folder, **options):
    return {row["name"]: row for row in read(tamis.list_zonemaps(folder, **options)).to_pylist()}


@each_layout
@pytest.mark.parametrize("threads", [1, 3, 16])
def test_scans_find_and_use_it(folder, layout, threads):
    report = tamis.store_zonemap(folder, "day", rows_per_zone=20, layout=layout, threads=threads)
    size = sum(file.stat().st_size for file in store_of(folder).iterdir())
    assert report == {"fragments": 6, "fragments_reused": 0, "rows_read": 600, "bytes": size}
    assert listing(folder)["day"] == {
        **{"name": "day", "columns": "day", "layout": layout, "rows_per_zone": 20, "zones": 30},
        **{"bytes": size, "fragments": 6, "fragments_covered": 6, "problem": None},
    }
    assert (len(os.listdir(store_of(folder))) == 1) == (layout == "consolidated")
    assert (
        tamis.load_zonemap(folder).to_bytes() == tamis.build_zonemap(folder, "day", 20).to_bytes()
    )

    stats = checked_stats(folder)
    assert (stats["fragments_read"], stats["rows_read"]) == (2, 80)
    assert checked_stats(folder, index=False)["fragments_read"] == 6

    counted = tamis.scan(folder, "day >= 10 AND day < 34")
    assert (counted.count(), counted.stats["rows_read"]) == (240, 0)


def test_other_readers_pass_over_it(folder):
    tamis.store_zonemap(folder, "day")
    tamis.store_zonemap(folder / "part-0.arrow", "day")
    arrow = ds.dataset(folder, format="arrow")
    assert arrow.count_rows() == 600
    assert pl.read_ipc(folder / "*.arrow").height == tamis.scan(folder).count() == 600


def test_a_single_file_has_a_store_of_its_own(folder):
    tamis.store_zonemap(folder / "part-2.arrow", "day", rows_per_zone=10)
    scan = tamis.scan(folder / "part-2.arrow", WHERE)
    assert (read(scan).num_rows, scan.stats["rows_read"]) == (50, 50)
    assert listing(folder) == listing(folder / "part-3.arrow") == {}


def test_a_store_elsewhere_keeps_other_files(folder, tmp_path):
    index = tmp_path / "my/indexes"
    tamis.store_zonemap(folder, "day", index=index, layout="segments")
    others = ["notes.txt", "mine.segment", "Upper.zonemap", ".zonemap"]
    for name in others:
        (index / name).write_text("mine")
    assert not (folder / "_tamis").exists()
    assert checked_stats(folder, index=index)["fragments_read"] == 2
    tamis.drop_zonemap(folder, index=index)
    assert sorted(os.listdir(index)) == sorted(others)
    with pytest.warns(RuntimeWarning, match="absent"):
        checked_stats(folder, index=tmp_path / "absent")


def test_names_replace_or_coexist_and_prune_together(folder):
    tamis.store_zonemap(folder, "day", rows_per_zone=50)
    tamis.store_zonemap(folder, "DAY", rows_per_zone=30, layout="segments")
    tamis.store_zonemap(folder, ["box.half"], "../Half é/\x1b", rows_per_zone=25)
    tamis.store_zonemap(folder, ["day", "box.half"], rows_per_zone=1000)
    assert {name: row["rows_per_zone"] for name, row in listing(folder).items()} == {
        "../Half é/\x1b": 25,
        "day": 30,
        "day,box.half": 1000,
    }
    scan = tamis.scan(folder, "day BETWEEN 23 AND 25 AND box.half = 1")
    assert (read(scan).num_rows, scan.stats["rows_read"]) == (10, 10)
    assert "zonemap 'day' on day: skips 5 of 6 fragments; rows: 570 skipped" in scan.explain()
    assert "\x1b" not in scan.explain()

    with pytest.raises(tamis.Error, match=r"name one of the zonemaps: .*'day'"):
        tamis.drop_zonemap(folder)
    with pytest.raises(tamis.Error, match="no zonemap is named 'night'") as caught:
        tamis.drop_zonemap(folder, "night")
    assert caught.value.errno == errno.ENOENT
    for name in listing(folder):
        tamis.drop_zonemap(folder, name)
    assert os.listdir(store_of(folder)) == []


def rewrite_with_the_same_size_and_time(path):
    before = path.stat()
    write(path, 25)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def swap(first, second):
    first.rename(first.with_name("_"))
    second.rename(first)
    first.with_name("_").rename(second)


@each_layout
@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (lambda folder: write(folder / "part-9.arrow", 27), 1),
        (lambda folder: write(folder / "a-first.arrow", 27), 1),
        (lambda folder: write(folder / "part-7.arrow", 0, rows=0), 1),
        (lambda folder: (folder / "part-0.arrow").unlink(), 0),
        (lambda folder: rewrite_with_the_same_size_and_time(folder / "part-5.arrow"), 1),
        (lambda folder: shutil.copy2(folder / "part-2.arrow", folder / "part-0.arrow"), 1),
        (lambda folder: swap(folder / "part-0.arrow", folder / "part-3.arrow"), 2),
    ],
)
def test_changed_files_are_scanned_and_a_rebuild_reads_only_them(folder, layout, change, changed):
    tamis.store_zonemap(folder, "day", layout=layout)
    change(folder)
    row = listing(folder)["day"]
    assert row["fragments"] - row["fragments_covered"] == changed
    assert checked_stats(folder)["fragments_read"] <= 2 + changed

    report = tamis.store_zonemap(folder, "day", layout=layout)
    assert report["fragments"] - report["fragments_reused"] == changed
    assert report["rows_read"] <= ROWS * changed
    assert tamis.load_zonemap(folder).to_bytes() == tamis.build_zonemap(folder, "day").to_bytes()
    checked_stats(folder)


def test_any_history_of_changes_and_builds(folder):
    draw = random.Random(1)
    for _ in range(60):
        path, share = folder / f"part-{draw.randint(1, 8)}.arrow", draw.random()
        if share < 0.5:
            write(path, draw.randint(0, 50), draw.choice([0, 40, ROWS]))
        elif share < 0.7:
            path.unlink(missing_ok=True)
        else:
            layout = draw.choice(["consolidated", "segments"])
            tamis.store_zonemap(
                folder, "day", draw.choice("ab"), rows_per_zone=draw.choice([7, 50]), layout=layout
            )
        checked_stats(folder)


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def make_later(path):
    data = path.read_bytes()
    path.write_bytes(data[:8] + b"\2" + data[9:])


@pytest.mark.parametrize(
    ("layout", "suffix"),
    [("consolidated", "zonemap"), ("segments", "zonemap"), ("segments", "segment")],
)
@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip, "damaged"),
        (make_later, "format version 2"),
        (lambda path: path.write_bytes(b""), "no zonemap of Tamis"),
        (lambda path: (path.unlink(), os.mkfifo(path)), "not a regular file"),
    ],
)
def test_an_unreadable_one_is_skipped_with_a_warning(folder, layout, suffix, harm, message):
    tamis.store_zonemap(folder, "day", layout=layout, threads=1)
    harm(next(store_of(folder).glob("*." + suffix)))
    with pytest.warns(RuntimeWarning, match=f"the zonemap 'day' is not used: .*{message}"):
        assert checked_stats(folder)["fragments_read"] == 6
    assert message in listing(folder)["day"]["problem"]
    assert tamis.store_zonemap(folder, "day")["fragments_reused"] == 0
    assert os.listdir(store_of(folder)) == ["day.zonemap"]


def test_a_lost_segment_is_a_warning(folder):
    tamis.store_zonemap(folder, "day", layout="segments")
    next(store_of(folder).glob("*.segment")).unlink()
    with pytest.warns(RuntimeWarning, match=r"\.segment: cannot open"):
        checked_stats(folder)


def test_the_segments_of_a_later_version_are_kept(folder):
    tamis.store_zonemap(folder, "day", layout="segments")
    make_later(store_of(folder) / "day.zonemap")
    before = set(os.listdir(store_of(folder)))
    tamis.store_zonemap(folder, "box.half")
    assert before < set(os.listdir(store_of(folder)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "dya"}, "'day'"),
        ({"columns": "box"}, "has no order"),
        ({"columns": []}, "at least one column"),
        ({"columns": "day", "rows_per_zone": 0}, "rows_per_zone"),
        ({"columns": "day", "name": ""}, "name is empty"),
        ({"columns": "day", "name": "n" * 300}, "name is too long"),
        ({"columns": "day", "layout": "flat"}, "layout"),
    ],
)
def test_bad_requests_fail_before_any_work(folder, options, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.store_zonemap(folder, **options)
    assert not (folder / "_tamis").exists()


@each_layout
def test_a_corrupt_file_fails_the_build_and_leaves_the_old_zonemap(folder, layout):
    tamis.store_zonemap(folder, "day", layout=layout)
    before = sorted(os.listdir(store_of(folder))), tamis.load_zonemap(folder).to_bytes()
    (folder / "part-4.arrow").write_bytes(b"ARROW1\0\0 and no more")
    with pytest.raises(tamis.Error, match=r"part-4\.arrow"):
        tamis.store_zonemap(folder, "day", rows_per_zone=5, layout=layout, threads=3)
    assert (sorted(os.listdir(store_of(folder))), tamis.load_zonemap(folder).to_bytes()) == before


def test_two_builders_race_a_reader(folder):
    tamis.store_zonemap(folder, "day")
    expected = ds.dataset(folder, format="arrow").to_table().filter(EXPRESSION)
    finished = threading.Event()

    def build(layouts):
        for turn in range(40):
            layout = layouts[turn % len(layouts)]
            tamis.store_zonemap(folder, "day", rows_per_zone=5 + turn % 3, layout=layout, threads=2)

    def scan():
        while True:
            planned = tamis.scan(folder, WHERE)
            assert read(planned) == expected
            assert planned.stats["fragments_read"] == 2, "there is always a whole zonemap"
            if finished.is_set():
                return

    with ThreadPoolExecutor(3) as pool:
        reader = pool.submit(scan)
        try:
            list(pool.map(build, [["segments"], ["segments", "consolidated"]]))
        finally:
            finished.set()
        reader.result()
    tamis.store_zonemap(folder, "day")
    assert os.listdir(store_of(folder)) == ["day.zonemap"]


def test_a_relative_path_outlasts_a_change_of_directory(tmp_path, monkeypatch):
    for place, first_day in [("here", 20), ("there", 0)]:
        (tmp_path / place / "data").mkdir(parents=True)
        for part in range(2):
            write(tmp_path / place / f"data/{part}.arrow", first_day + 10 * part)
    monkeypatch.chdir(tmp_path / "here")
    expected = ds.dataset("data", format="arrow").to_table(filter=EXPRESSION)
    scan = tamis.scan("data", WHERE)
    monkeypatch.chdir(tmp_path / "there")
    assert read(scan) == expected
