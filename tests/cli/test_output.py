"""Where the rows go: terminals, files, pipes, and what happens when these fail."""

import errno
import json
import os
import pty
import signal
import subprocess
import tty

import pyarrow as pa
import pytest
from conftest import HANG_SECONDS

SMALL = pa.table({"n": [7, 100], "word": ["a", "bc"]})
AS_TABLE = "  n  word\n---  ----\n  7  a\n100  bc\n(2 rows)\n"
AS_JSONL = '{"n":7,"word":"a"}\n{"n":100,"word":"bc"}\n'
LARGE = pa.table({"n": range(200_000)})  # more than a pipe holds
FORMATS = ["table", "jsonl", "arrow"]


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    tty.setraw(device)
    yield screen, device
    os.close(screen)
    os.close(device)


def test_a_terminal_gets_a_table(tamis, save, terminal):
    screen, device = terminal
    tamis.run("scan", save(SMALL), stdout=device)
    os.write(device, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(screen, 4096)
    assert shown.decode() == AS_TABLE + "$"


def test_a_pipe_gets_json_lines(tamis, save):
    assert tamis.text("scan", save(SMALL)) == AS_JSONL
    assert tamis.text("scan", save(SMALL), "--output", "-") == AS_JSONL


def test_arrow_data_neither_goes_to_nor_comes_from_a_terminal(tamis, save, terminal):
    _, device = terminal
    assert "binary" in tamis.error("scan", save(SMALL), "--format=arrow", stdout=device, status=2)
    assert "terminal" in tamis.error("scan", "-", stdin=device, status=2)


@pytest.mark.parametrize(
    ("name", "flags", "read"),
    [
        ("out.arrow", [], pa.ipc.open_file),
        ("OUT.Feather", [], pa.ipc.open_file),
        ("out.arrows", [], pa.ipc.open_stream),
        ("out.jsonl", ["--format", "arrow"], pa.ipc.open_file),
    ],
)
def test_arrow_files(tamis, save, tmp_path, name, flags, read):
    assert tamis.text("scan", save(SMALL), "--output", tmp_path / name, *flags) == ""
    assert read(tmp_path / name).read_all().equals(SMALL)


@pytest.mark.parametrize(("name", "text"), [("out.txt", AS_TABLE), ("out.jsonl", AS_JSONL)])
def test_text_files(tamis, save, tmp_path, name, text):
    tamis.run("scan", save(SMALL), "--output", tmp_path / name)
    assert (tmp_path / name).read_text() == text


def test_stats_stay_out_of_the_rows(tamis, save):
    done = tamis.run("scan", save(SMALL), "--stats")
    assert done.stdout.decode() == AS_JSONL
    assert done.stderr.count(b"\n") == 1
    assert json.loads(done.stderr)["rows_out"] == 2


OUTPUTS = [["scan", "--format", name] for name in FORMATS] + [["scan", "--count"]]
OUTPUTS += [["schema"], ["explain"], ["plan"], ["zonemap", "build", "--column=n"]]


@pytest.mark.parametrize("command", OUTPUTS, ids=" ".join)
def test_a_closed_pipe_is_no_failure(tamis, save, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert tamis.run(*command, save(LARGE), stdout=pipe).stderr == b""


@pytest.mark.parametrize("command", OUTPUTS, ids=" ".join)
def test_a_full_disk_is_one(tamis, save, command):
    with open("/dev/full", "wb") as full:
        message = tamis.error(*command, save(SMALL), stdout=full)
    assert message == "standard output: cannot write: No space left on device"


def test_stats_that_are_lost_are_a_failure(tamis, save):
    command = [tamis.path, "scan", save(SMALL), "--stats"]
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=full)
    assert (done.returncode, done.stdout.decode()) == (1, AS_JSONL)


@pytest.mark.parametrize("name", FORMATS)
def test_ctrl_c_ends_a_scan_whose_reader_is_slow(tamis, save, name):
    with subprocess.Popen(
        [tamis.path, "scan", save(LARGE), "--format", name],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
        assert process.stderr.read() == b""


def test_an_output_that_cannot_be_created(tamis, save, tmp_path):
    for path, cause in [(tmp_path / "absent/out", "No such file"), (tmp_path, "Is a directory")]:
        message = tamis.error("scan", save(SMALL), "--output", path)
        assert message.startswith(f"{path}: cannot create: {cause}")


@pytest.mark.parametrize(
    ("flags", "words"), [([], b"changed while it was being read"), (["--memory-map"], b"cut short")]
)
def test_a_source_that_shrinks_during_the_scan(tamis, save, flags, words):
    path = save(LARGE)
    command = [tamis.path, "scan", path, "--threads=1", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        os.truncate(path, 0)
        _, message = process.communicate(timeout=HANG_SECONDS)
    assert process.returncode == 1
    assert words in message


@pytest.fixture
def old_output(tmp_path):
    """A file that must still be as it was, and alone in its folder, when the test ends."""
    path = tmp_path / "results/out"
    path.parent.mkdir()
    path.write_text("old")
    yield path
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", FORMATS)
def test_a_disk_that_fills_up_leaves_no_partial_file(tamis, save, old_output, faults, name):
    env = faults | {"FAULT_AT": "2", "FAULT_ERRNO": str(errno.ENOSPC)}
    message = tamis.error("scan", save(LARGE), "--format", name, "--output", old_output, env=env)
    assert message == f"{old_output}: cannot write: No space left on device"


@pytest.mark.parametrize("name", FORMATS)
def test_an_input_that_breaks_off_leaves_no_partial_file(tamis, save, old_output, name):
    cut = save(LARGE, stream=True, batch_rows=50_000).read_bytes()[:-1000]
    message = tamis.error("scan", "-", "--format", name, "--output", old_output, input=cut)
    assert message.startswith("standard input: ")


def parts_that_break_off(save):
    save(LARGE, "parts/a.arrow")
    last = save(LARGE, "parts/b.arrow", stream=True)
    last.write_bytes(last.read_bytes()[:-1000])
    return last


@pytest.mark.parametrize("name", FORMATS)
def test_a_folder_whose_last_file_breaks_off_leaves_no_partial_file(tamis, save, old_output, name):
    odd = parts_that_break_off(save)
    message = tamis.error("scan", odd.parent, "--format", name, "--output", old_output)
    assert message.startswith(f"{odd}: ")


def test_a_stream_of_such_a_folder_cannot_pass_for_whole(tamis, save):
    odd = parts_that_break_off(save)
    stream = tamis.run("scan", odd.parent, "--format", "arrow", status=1).stdout
    with pytest.raises((pa.ArrowInvalid, OSError)):
        pa.ipc.open_stream(stream).read_all()


@pytest.mark.parametrize("feeder_stops", [False, True])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_partial_file(tamis, save, old_output, number, feeder_stops):
    without_end_marker = save(LARGE, stream=True, batch_rows=10_000).read_bytes()[:-8]
    with subprocess.Popen(
        [tamis.path, "scan", "-", "--format=arrow", "--output", old_output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(without_end_marker)
        process.stdin.flush()
        process.send_signal(number)
        if feeder_stops:
            process.stdin.close()
        assert process.wait(HANG_SECONDS) == -number
        assert process.stderr.read() == b""


@pytest.mark.parametrize("command", ["scan", "run"])
def test_full_batches(tamis, save, command):
    query = [save(LARGE, batch_rows=999), "--where", "n % 3 = 0", "--batch-size=30000"]
    plan = tamis.run("plan", *query).stdout
    operands = query if command == "scan" else ["-"]
    stream = tamis.run(command, *operands, "--full-batches", "--format=arrow", input=plan).stdout
    batches = list(pa.ipc.open_stream(stream))
    assert list(map(len, batches)) == [30_000, 30_000, 6667]
    assert pa.Table.from_batches(batches)["n"].to_pylist() == list(range(0, 200_000, 3))
