"""The progress meter. A preloaded library makes the clock race, so that every command is long."""

import contextlib
import fcntl
import os
import pty
import re
import signal
import subprocess
import termios
import tty

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import HANG_SECONDS

ROWS = pa.table({"n": range(40_000)})
ERASE = "\r\033[K"
LINE = re.compile(
    r"\r\033\[K\033\[\?7l(?:([█·]{20}) +(\d+)%  )?(\d+) rows read, (\d+) kept\033\[\?7h"
)


@pytest.fixture
def start(tamis, faults):
    """Starts a scan whose standard error is a terminal, and by default its standard output too."""

    @contextlib.contextmanager
    def start(*arguments, **options):
        screen, device = pty.openpty()
        tty.setraw(device)
        options = {"stdout": device, "stderr": device} | options
        command = [tamis.path, "scan", "--threads=1", *map(str, arguments)]
        env = os.environ | faults | {"FAULT_CLOCK": "1"}
        with open(screen, "rb", 0) as shown, subprocess.Popen(command, env=env, **options) as run:
            os.close(device)
            yield run, shown

    return start


def rest_of(screen):
    shown = b""
    with contextlib.suppress(OSError):  # which ends a terminal that no process has open
        while part := screen.read(4096):
            shown += part
    return shown.decode()


@pytest.fixture
def show(start):
    def show(*arguments, status=0, **options):
        with start(*arguments, **options) as (process, screen):
            shown = rest_of(screen)
            assert process.wait(HANG_SECONDS) == status
        return shown

    return show


@pytest.fixture
def parquet(tmp_path):
    pq.write_table(ROWS, tmp_path / "in.parquet", row_group_size=10_000)
    return tmp_path / "in.parquet"


@pytest.mark.parametrize(("where", "share"), [("n % 2 = 0", 0.5), ("n % 7 = n % 5 + 9", 0)])
def test_an_export_shows_how_far_it_is(show, parquet, tmp_path, where, share):
    shown = show(parquet, "--where", where, "--output", tmp_path / "out.arrow")
    steps = {(int(read), int(kept)): (bar, n) for bar, n, read, kept in LINE.findall(shown)}
    for read, percent in (10_000, 25), (20_000, 50), (30_000, 75):
        assert steps[read, read * share] == (("█" * (percent // 5)).ljust(20, "·"), str(percent))
    assert LINE.sub("", shown) == ERASE
    assert shown.endswith(ERASE)
    assert len(pa.ipc.open_file(tmp_path / "out.arrow").read_all()) == len(ROWS) * share


def test_rows_that_are_redirected_to_a_file_get_none_of_it(show, parquet, tmp_path):
    with open(tmp_path / "out", "wb") as out:
        assert LINE.search(show(parquet, stdout=out))
    assert (tmp_path / "out").read_text() == "".join(f'{{"n":{n}}}\n' for n in range(len(ROWS)))


def test_a_count_follows_the_wiped_line(show, parquet):
    shown = show(parquet, "--where", "n % 2 = 0", "--count")
    assert "20000 rows read, 10000 kept" in shown
    assert shown.endswith(f"{ERASE}20000\n")


def test_it_never_mixes_with_rows(show, parquet):
    few = parquet, "--where", "n % 9000 = 0"
    for shown in show(*few), show(*few, "--output", "/dev/stdout"):
        assert "(5 rows)" in shown
        assert "\033" not in shown
    assert show(*few, stdout=subprocess.PIPE) == ""


def test_only_a_terminal_gets_it(tamis, parquet, tmp_path, faults):
    env = faults | {"FAULT_CLOCK": "1"}
    assert tamis.text("scan", parquet, "--output", tmp_path / "out", env=env) == ""


def test_a_job_in_the_background_shows_none(show, parquet, tmp_path):
    def leave_the_foreground():
        fcntl.ioctl(2, termios.TIOCSCTTY)
        if child := os.fork():
            os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os.setpgid(0, 0)

    options = {"start_new_session": True, "preexec_fn": leave_the_foreground}
    assert show(parquet, "--output", tmp_path / "out", **options) == ""


def test_an_error_follows_the_wiped_line(show, save, tmp_path):
    path = save(ROWS, stream=True, batch_rows=10_000)
    path.write_bytes(path.read_bytes()[:-1000])
    with open(path, "rb") as cut:
        shown = show("-", "--output", tmp_path / "out", stdin=cut, status=1)
    assert LINE.search(shown)
    assert re.fullmatch("tamis: standard input: .*\n", shown.rpartition(ERASE)[2])


@pytest.mark.parametrize("flag", ["--count", "--output=out"])
def test_ctrl_c_wipes_it(start, save, tmp_path, flag):
    without_end_marker = save(ROWS, stream=True, batch_rows=10_000).read_bytes()[:-8]
    options = {"stdin": subprocess.PIPE, "cwd": tmp_path}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with start("-", flag, **options) as (process, screen):
        process.stdin.write(without_end_marker)
        process.stdin.flush()
        shown = ""
        while not re.search("[1-4]0000 kept", shown):
            shown += screen.read(4096).decode()
        process.send_signal(signal.SIGINT)
        shown += rest_of(screen)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
    assert "%" not in shown
    assert shown.endswith(ERASE)
