"""What was made before a fork works in the child, whatever other threads were doing."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PRELUDE = """
import multiprocessing, os, signal, sys, threading, warnings
import pyarrow as pa, tamis

warnings.simplefilter("ignore")
table = pa.table({"n": pa.array(range(200_000)), "s": pa.repeat("oak", 200_000)})
batch = table.to_batches()[0]
WHERE = "n < 3 OR n > 199997 AND s LIKE '%a%'"
ROWS = [0, 1, 2, 199_998, 199_999]

def rows(data):
    return [n for part in data for n in pa.record_batch(part)["n"].to_pylist()]

def in_a_child(check):
    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0, "the child failed or hung"
"""


def run(program, *arguments):
    command = [sys.executable, "-c", PRELUDE + program, *map(os.fspath, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")


def test_everything_works_while_other_threads_use_it(tmp_path):
    program = """
path = sys.argv[1]
with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as file:
    file.write_table(table, 50_000)
zonemap = tamis.build_zonemap(path, ["n"])
scans = [tamis.scan(table, WHERE, threads=2), tamis.scan(path, WHERE, threads=2, zonemap=zonemap)]
shared = tamis.Filter(WHERE, table.schema, columns=iter(["n"]))
held = [list(scan) for scan in scans] + [[shared.apply(batch)]]

def use_filter():
    assert pa.record_batch(shared.apply(batch)).to_pydict() == {"n": ROWS}

def use_scans():
    assert [rows(scan) for scan in scans] == [ROWS, ROWS]

def check():
    use_filter()
    use_scans()
    assert scans[1].stats["rows_out"] == len(ROWS)
    assert rows(tamis.scan(path, WHERE, zonemap=zonemap)) == ROWS
    assert tamis.build_zonemap(path, ["n"]).to_bytes() == zonemap.to_bytes()
    assert [rows(batches) for batches in held] == [ROWS] * 3
    held.clear()
    scans.clear()

def repeat(use):
    while not done:
        use()

done = False
uses = [use_filter, use_filter, use_scans]
threads = [threading.Thread(target=repeat, args=[use]) for use in uses]
for thread in threads:
    thread.start()
try:
    for _ in range(12):
        in_a_child(check)
finally:
    done = True
"""
    run(program, tmp_path / "data.arrow")


def test_ctrl_c_reaches_the_child_of_a_thread():
    """The batches come without Python code, which would see the signal itself."""
    program = """
import itertools

def check():
    endless = pa.RecordBatchReader.from_batches(table.schema, itertools.repeat(batch))
    scan = tamis.scan(endless, "n < 0")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        scan.count()
    except KeyboardInterrupt:
        return
    raise AssertionError

thread = threading.Thread(target=in_a_child, args=[check])
thread.start()
thread.join()
"""
    run(program)
