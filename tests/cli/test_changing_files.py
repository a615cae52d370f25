"""Files that change under a scan: the result is the old rows or an error, never a mixture."""

import contextlib
import io
import json
import os
import shutil
import subprocess

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from conftest import HANG_SECONDS

ROWS = 9000  # of a file, which is then too large to be read whole
WHERE = "x > 0.25"


def rows(first, is_new):
    """Old and new rows take the same room, and differ in what passes."""
    x = np.random.default_rng(first).random(ROWS)
    names = [f"{row:07}" for row in range(first, first + ROWS)]
    return pa.table({"x": x / 2 if is_new else x, "name": names})


def write_ipc(folder, tables, **options):
    folder.mkdir()
    for number, table in enumerate(tables):
        with pa.ipc.new_file(folder / f"{number}.arrow", table.schema, **options) as writer:
            writer.write_table(table, max_chunksize=ROWS // 2)
    return folder / f"{len(tables) - 1}.arrow"


def write_lance(folder, tables, version):
    dataset = lance.write_dataset(
        pa.concat_tables(tables), folder, max_rows_per_file=ROWS, data_storage_version=version
    )
    return folder / "data" / dataset.get_fragments()[-1].metadata.files[0].path


@pytest.fixture(scope="module", params=["ipc file", "ipc folder", "lance file", "2.0", "2.2"])
def source(request, tmp_path_factory):
    """Its path and its rows; the last of its files, which changes; that file's two versions."""
    root, kind = tmp_path_factory.mktemp("changing"), request.param
    firsts = [0] if kind.endswith("file") else [0, ROWS]
    old = [rows(first, False) for first in firsts]
    new = [*old[:-1], rows(firsts[-1], True)]
    version = "2.1" if kind == "lance file" else kind
    files = [
        write_ipc(root / name, tables)
        if "ipc" in kind
        else write_lance(root / name, tables, version)
        for name, tables in [("old", old), ("new", new)]
    ]
    assert files[0].stat().st_size == files[1].stat().st_size > 64 << 10
    path = files[0] if kind.endswith("file") else root / "old"
    return path, pa.concat_tables(old), files[0], *(file.read_bytes() for file in files)


def count_reads(tamis, changes, log, *arguments):
    log.write_text("")
    tamis.run(*arguments, env=changes | {"CHANGE_LOG": str(log)})
    return len(log.read_text().split())


def delivered(stream):
    """The whole batches before a stream ends or breaks off."""
    batches = []
    with contextlib.suppress(pa.ArrowInvalid, OSError):
        batches.extend(pa.ipc.open_stream(io.BytesIO(stream)))
    return [x for batch in batches for x in batch["x"].to_pylist()]


@pytest.mark.parametrize("how", ["cut", "rewritten", "replaced", "removed"])
@pytest.mark.parametrize(
    ("output", "threads"),
    [("--format=arrow", 1), ("--format=arrow", 4), ("--count", 1), ("--count", 4)],
)
@pytest.mark.slow
def test_a_change_at_each_read(tamis, changes, source, tmp_path, how, output, threads):
    path, table, file, old, new = source
    expected = table.filter(pc.field("x") > 0.25)["x"].to_pylist()
    # Small batches make enough jobs for more threads to start.
    command = ["scan", path, "--where", WHERE, output, f"--threads={threads}"]
    command += ["--batch-size=1024"] if threads > 1 else []
    file.write_bytes(old)
    # A Lance dataset sees its data files only once it has read its manifest.
    first = 1 + (
        path.is_dir()
        and file.suffix == ".lance"
        and count_reads(tamis, changes, tmp_path / "log", "schema", path)
    )
    last = count_reads(tamis, changes, tmp_path / "log", *command)
    errors = changed = 0
    for read in range(first, last + 1):
        file.write_bytes(old)
        (tmp_path / "new").write_bytes(new)
        change = {"CHANGE_AT": str(read), "CHANGE_HOW": how, "CHANGE_PATH": str(file)}
        (tmp_path / "log").write_text("")
        change["CHANGE_LOG"] = str(tmp_path / "log")
        done = subprocess.run(
            [tamis.path, *command],
            env=os.environ | changes | change | {"CHANGE_TO": str(tmp_path / "new")},
            capture_output=True,
            timeout=HANG_SECONDS,
        )
        # On several threads, a run may make fewer reads than the one that was counted.
        changed += len((tmp_path / "log").read_text().split()) >= read
        message = done.stderr.decode()
        assert done.returncode in (0, 1), message
        if done.returncode:
            errors += 1
            assert file.name in message
            assert "changed" in message or (how == "removed" and "No such file" in message)
        if output == "--count":
            assert done.stdout == (b"" if done.returncode else b"%d\n" % len(expected))
        else:
            got = delivered(done.stdout)
            assert got == (expected[: len(got)] if done.returncode else expected)
    # Bytes that change are always noticed; a file that is open outlasts its name.
    assert changed
    assert errors >= changed - 2 if how in ("cut", "rewritten") else errors < changed


def test_a_deletion_file_that_is_replaced(tamis, changes, tmp_path):
    files = []
    for name, row in [("old", ROWS + 1), ("new", ROWS + 2)]:
        write_lance(tmp_path / name, [rows(0, False), rows(ROWS, False)], "2.2")
        lance.dataset(tmp_path / name).delete(f"name = '{row:07}'")
        files += (tmp_path / name / "_deletions").iterdir()
    change = {"CHANGE_AT": "2", "CHANGE_HOW": "replaced"}
    change |= {"CHANGE_PATH": str(files[0]), "CHANGE_TO": str(files[1])}
    message = tamis.error(
        "scan", tmp_path / "old", "--where", WHERE, "--count", "--threads=1", env=changes | change
    )
    assert message.startswith(f"{files[0]}: it changed")


@pytest.mark.parametrize("is_folder", [False, True])
@pytest.mark.parametrize(("age", "covered"), [(0, 0), (1, 0), (-3600, 0), (2, 1), (3600, 1)])
def test_a_file_with_whole_seconds_is_covered_once_it_is_old(
    tamis, changes, tmp_path, is_folder, age, covered
):
    file = write_ipc(tmp_path / "data", [rows(0, False)])
    path, env = file.parent if is_folder else file, changes | {"CHANGE_AGE": str(age)}
    tamis.run("zonemap", "build", path, "--column=x", env=env)
    listed = json.loads(tamis.text("zonemap", "list", path, "--format=jsonl", env=env))
    assert listed["fragments_covered"] == covered
    if not covered:
        # The same size, inode and times, but now every row passes.
        shutil.copyfile(
            write_ipc(tmp_path / "new", [rows(0, False).set_column(0, "x", [[2.0] * ROWS])]), file
        )
        assert tamis.count(path, "--where", "x > 1", env=env) == ROWS
        assert tamis.count(path, "--where", "x > 1", env=env | {"CHANGE_AGE": "9"}) == ROWS


@pytest.mark.parametrize(("age", "wait_ms"), [(0, 2000), (1, 1000), (2, 0), (-3600, 0)])
def test_no_byte_is_read_while_a_write_could_keep_the_times(tamis, changes, tmp_path, age, wait_ms):
    file, log = write_ipc(tmp_path / "data", [rows(0, False)]), tmp_path / "log"
    assert tamis.count(file, env=changes | {"CHANGE_AGE": str(age), "CHANGE_LOG": str(log)}) == ROWS
    assert int(log.read_text().split()[0]) == wait_ms


def test_a_new_file_with_whole_seconds_can_be_planned(tamis, changes, tmp_path):
    write_ipc(tmp_path / "data", [rows(0, False), rows(ROWS, False)])
    plan = tamis.text("plan", tmp_path / "data", env=changes | {"CHANGE_AGE": "0"})
    count = ["run", "-", "--count"]
    assert (
        tamis.text(*count, input=plan.encode(), env=changes | {"CHANGE_AGE": "0"})
        == f"{2 * ROWS}\n"
    )
    assert "changed" in tamis.error(*count, input=plan.encode(), env=changes | {"CHANGE_AGE": "9"})
