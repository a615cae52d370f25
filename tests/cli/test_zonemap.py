"""tamis zonemap, and what a crash or a full disk leaves of a store."""

import errno
import json
import os
import pty
import shutil
import signal
import subprocess

import pyarrow as pa
import pytest

WHERE = "day BETWEEN 25 AND 31"
ROWS = list(range(250, 320))
each_layout = pytest.mark.parametrize("layout", ["consolidated", "segments"])


@pytest.fixture
def folder(save):
    for part in range(4):
        ids = range(100 * part, 100 * part + 100)
        columns = {"id": ids, "day": [i // 10 for i in ids], "dice": [i % 6 or None for i in ids]}
        path = save(pa.table(columns), f"data/part-{part}.arrow", batch_rows=30)
    return path.parent


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def fragments_read(tamis, folder, *options):
    """Once it has checked the rows, and that there is no warning."""
    done = tamis.run("scan", folder, "--where", WHERE, "--stats", *options)
    assert [row["id"] for row in lines(done.stdout)] == ROWS
    return json.loads(done.stderr)["fragments_read"]


def build(tamis, folder, *options, **settings):
    return tamis.run("zonemap", "build", folder, "--column", "day", *options, **settings)


@each_layout
def test_build_list_scan_explain_drop(tamis, folder, layout):
    built = build(tamis, folder, "--column", "id", "--rows-per-zone", 20, "--layout", layout)
    assert built.stdout.startswith(b"fragments: 4 read, 0 reused; rows read: 400; bytes stored: ")
    assert built.stderr == b""
    (row,) = lines(tamis.text("zonemap", "list", folder))
    assert (row["name"], row["columns"], row["layout"], row["zones"]) == (
        "day,id",
        "day, id",
        layout,
        20,
    )

    assert fragments_read(tamis, folder) == 2
    assert fragments_read(tamis, folder, "--no-index") == 4
    assert tamis.stats(folder, "--where", "day >= 12", "--count")["rows_read"] == 0
    assert (
        "zonemap 'day,id' on day, id: skips 2 of 4 fragments; "
        "rows: 320 skipped, 60 accepted, 20 to test\n"
    ) in tamis.text("explain", folder, "--where", WHERE)

    assert tamis.text("zonemap", "drop", folder, "--name", "day,id") == ""
    assert fragments_read(tamis, folder) == 4
    assert "no zonemap is stored" in tamis.error("zonemap", "show", folder)


def test_a_store_elsewhere(tamis, folder, tmp_path):
    build(tamis, folder, "--index", tmp_path / "index")
    assert fragments_read(tamis, folder) == 4
    assert fragments_read(tamis, folder, "--index", tmp_path / "index") == 2


def test_show_draws_the_ranges(tamis, folder):
    build(tamis, folder, "--rows-per-zone", 100)
    tamis.run("zonemap", "build", folder, "--column", "dice", "--rows-per-zone", 100)
    bars = ["·" * (10 * part) + "█" * 10 + "·" * (30 - 10 * part) for part in range(4)]
    assert tamis.text("zonemap", "show", folder, "--name", "day").splitlines() == [
        "day (int64): 0 to 39",
        "fragment   first row  range",
        *(f"{i:8}           0  {bar}  {10 * i} to {10 * i + 9}" for i, bar in enumerate(bars)),
        "A test for one value leaves about 1 of 4 zones to read.",
    ]
    assert tamis.text(
        "zonemap", "show", folder, "--column", "dice", "--sample", 1
    ).splitlines() == [
        "dice (int64): 1 to 5; one zone in 4 is drawn",
        "fragment   first row  range",
        f"       0           0  {'█' * 40}  1 to 5, 17 null",
        "A test for one value leaves about 4 of 4 zones to read.",
    ]
    assert lines(tamis.text("zonemap", "show", folder, "--name", "day", "--format", "jsonl"))[
        3
    ] == {
        **{"fragment_id": 3, "zone_start": 0, "zone_length": 100, "min": 30, "max": 39},
        **{"null_count": 0, "nan_count": 0},
    }
    assert tamis.error("zonemap", "show", folder) == "name one of the zonemaps: 'day', 'dice'"


def test_a_column_is_enough_to_show(tamis, folder):
    build(tamis, folder)
    tamis.run("zonemap", "build", folder, "--column", "id", "--column", "dice", "--name", "two")
    for column in ["dice", "id", "DAY"]:
        chart = tamis.text("zonemap", "show", folder, "--column", column)
        assert chart.startswith(f"{column.lower()} (int64)")
        assert chart.count("(int64)") == 1
    (folder / "_tamis/zonemaps/day.zonemap").write_text("junk")
    assert "is no zonemap" in tamis.error("zonemap", "show", folder, "--column", "day")


@pytest.mark.parametrize(
    ("outlier", "values"),
    [
        ("", [f"https://example.com/items/{i:08}" for i in range(999)]),
        (-(2**63), [2**62 + i for i in range(999)]),
        (-1e300, [(i - 500) / 7 for i in range(999)]),
    ],
)
def test_an_outlier_does_not_hide_that_a_column_is_sorted(tamis, save, outlier, values):
    shuffled = [values[i * 100 % 999] for i in range(999)]
    path = save(pa.table({"up": [outlier, *values], "mixed": [outlier, *shuffled]}))
    tamis.run("zonemap", "build", path, "--column=up", "--column=mixed", "--rows-per-zone", 100)
    assert "about 1 of 10 zones" in tamis.text("zonemap", "show", path, "--column", "up")
    assert "about 9 of 10 zones" in tamis.text("zonemap", "show", path, "--column", "mixed")


def test_a_store_among_the_data_is_refused(tamis, folder):
    (folder.parent / "link").symlink_to(folder)
    for index in ["data", "data/", "data/zones", "./data//a/b", "link/zones", "data/../data/z"]:
        done = build(tamis, folder, "--index", index, cwd=folder.parent, status=1)
        assert b"would be taken for data" in done.stderr
    assert len(os.listdir(folder)) == 4
    for index in ["data/_zones", "data/.zones/a", "data/a/_zones", "data-zones", "."]:
        build(tamis, folder, "--index", index, cwd=folder.parent)
        assert fragments_read(tamis, folder, "--index", folder.parent / index) == 2


def test_a_name_is_text(tamis, folder):
    name = os.fsdecode(b"caf\xe9")
    assert "not UTF-8" in tamis.error("zonemap", "build", folder, "--column=day", "--name", name)
    build(tamis, folder, "--name", "café")
    store = folder / "_tamis/zonemaps"
    shutil.copy(store / "caf%c3%a9.zonemap", store / "caf%e9.zonemap")
    assert [row["name"] for row in lines(tamis.text("zonemap", "list", folder))] == ["café"]


def test_show_copes_with_any_values(tamis, save):
    nan, inf = float("nan"), float("inf")
    path = save(
        pa.table(
            {
                "f": [-inf, 1.7e308, -1.7e308, nan],
                "s": ["\x1b[2J", "é", None, ""],
                "n": pa.nulls(4, "int8"),
            }
        )
    )
    columns = ["--column", "f", "--column", "s", "--column", "n"]
    tamis.run("zonemap", "build", path, *columns, "--rows-per-zone", 1)
    chart = tamis.text("zonemap", "show", path)
    assert "\x1b" not in chart
    assert chart.count("█") == 6
    assert f"{'·' * 39}█  1.7e+308\n" in chart or f"{'·' * 39}█  1.7e308\n" in chart
    assert "no values, 1 NaN" in chart


def test_a_damaged_zonemap_is_a_warning(tamis, folder):
    build(tamis, folder)
    (folder / "_tamis/zonemaps/day.zonemap").write_text("junk")
    done = tamis.run("scan", folder, "--where", WHERE, "--count")
    assert done.stdout == b"70\n"
    assert done.stderr.startswith(b"tamis: warning: the zonemap 'day' is not used: ")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--column", "dya"], 1, "'day'"),
        (["--column", "day", "--rows-per-zone", 0], 2, "at least 1"),
        (["--column", "day", "--layout", "flat"], 2, "segments|consolidated"),
        ([], 2, "--column is missing"),
    ],
)
def test_bad_requests_fail_before_any_work(tamis, folder, arguments, status, message):
    assert message in tamis.error("zonemap", "build", folder, *arguments, status=status)
    assert not (folder / "_tamis").exists()


def test_a_pipe_has_no_store(tamis, folder):
    data = (folder / "part-0.arrow").read_bytes()
    assert "only a file or a folder" in tamis.error(
        "zonemap", "build", "-", "--column", "id", input=data
    )


def test_the_group_needs_a_command(tamis):
    assert "needs one of" in tamis.error("zonemap", status=2)
    assert "zonemap build" in tamis.text("zonemap", "--help")


def test_progress_shows_on_a_terminal_and_is_wiped(tamis, folder, faults):
    """The preloaded library makes the clock race."""
    master, terminal = pty.openpty()
    command = [tamis.path, "zonemap", "build", folder, "--column", "day", "--threads", "1"]
    env = os.environ | faults | {"FAULT_CLOCK": "1"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=env, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"\r\033[K"):
        shown += os.read(master, 4096)
    os.close(master)
    assert b"2 of 4 fragments, 300 rows" in shown


def logged_build(tamis, folder, faults, log, *options):
    log.write_text("")
    build(tamis, folder, *options, env=faults | {"FAULT_LOG": str(log)})
    return log.read_text().splitlines()


def test_each_file_is_synced_before_it_counts(tamis, folder, faults, tmp_path):
    publish = ["write", "sync file", "rename", "sync folder"]
    calls = logged_build(
        tamis, folder, faults, tmp_path / "log", "--layout", "segments", "--threads", 1
    )
    assert calls[:13] == ["mkdir", "sync folder"] * 2 + ["flock"] + publish * 2
    calls = logged_build(tamis, folder, faults, tmp_path / "log")
    assert calls[:8] == ["flock", *publish, "flock", "sync folder", "unlink"]


@each_layout
@pytest.mark.parametrize("before", [None, "consolidated", "segments"])
@pytest.mark.parametrize(
    "fault", [0, errno.ENOSPC, errno.EROFS], ids=["killed", "full", "read-only"]
)
@pytest.mark.slow
def test_a_build_stopped_at_any_step(tamis, folder, faults, tmp_path, layout, before, fault):
    options = ["--rows-per-zone", 10, "--layout", layout, "--threads", 1]
    store, saved = folder / "_tamis", tmp_path / "saved"
    if before:
        build(tamis, folder, "--rows-per-zone", 50, "--layout", before)
        shutil.copytree(store, saved)
    calls = logged_build(tamis, folder, faults, tmp_path / "log", *options)
    commit = len(calls) - calls[::-1].index("rename")

    for step, call in enumerate(calls, 1):
        shutil.rmtree(store)
        if before:
            shutil.copytree(saved, store)
        env = faults | {"FAULT_AT": str(step), "FAULT_ERRNO": str(fault)}
        # Locks and cleaning up are not needed to succeed.
        is_harmless = call == "flock" or step > commit + 1
        done = build(
            tamis,
            folder,
            *options,
            env=env,
            status=int(not is_harmless) if fault else -signal.SIGKILL,
        )
        assert not fault or is_harmless or os.strerror(fault) in done.stderr.decode()

        is_new = step > commit or (fault and is_harmless)
        found = [
            (row["rows_per_zone"], row["fragments_covered"])
            for row in lines(tamis.text("zonemap", "list", folder))
        ]
        assert found == ([(10, 4)] if is_new else [(50, 4)] if before else []), f"{step}: {call}"
        assert fragments_read(tamis, folder) == (2 if found else 4)
        build(tamis, folder)
        assert os.listdir(store / "zonemaps") == ["day.zonemap"]


def test_a_folder_without_the_right_to_write(tamis, folder):
    build(tamis, folder)
    store = folder / "_tamis/zonemaps"
    store.chmod(0o555)
    # Root writes anywhere, unless it gives up that power.
    command = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    command += [tamis.path, "zonemap", "build", folder, "--column", "day", "--rows-per-zone", "7"]
    done = subprocess.run(command, capture_output=True, text=True)
    if "setpriv:" in done.stderr:
        pytest.skip(done.stderr)
    assert (done.returncode, done.stderr) == (
        1,
        f"tamis: {store}: cannot write: Permission denied\n",
    )
    assert fragments_read(tamis, folder) == 2
    store.chmod(0o755)
