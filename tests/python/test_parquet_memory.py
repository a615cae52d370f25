"""The memory of a scan of Parquet depends on its threads and columns, and not on the file."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.slow

MIB = 1 << 20
ROWS = 16_000_000

# The rows, and the peak of a new process above what it took before. It stalls after one batch.
MEASURE = """
import re, sys, time, tamis

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10

path, where, column, threads = sys.argv[1:]
before, rows = peak(), 0
for batch in tamis.scan(path, where, [column], threads=int(threads)):
    time.sleep(0 if rows else 0.3)
    rows += len(batch)
print(rows, peak() - before)
"""


def measure(*arguments):
    command = [sys.executable, "-c", MEASURE, *map(str, arguments)]
    return map(int, subprocess.check_output(command).split())


@pytest.mark.parametrize("group_rows", [ROWS, 100_000])
def test_pages_do_not_pile_up(tmp_path, group_rows):
    """The pages of each column take 122 MiB."""
    path, numbers = tmp_path / "data.parquet", np.arange(ROWS) % 1000
    table = pa.table({"tested": numbers, "read": numbers})
    pq.write_table(table, path, row_group_size=group_rows, use_dictionary=False)
    for threads in [1, 2]:
        rows, peak = measure(path, "tested < 500", "read", threads)
        assert rows == ROWS // 2
        assert peak < 24 * MIB * threads


def test_a_wide_footer_is_not_parsed_into_a_tree(tmp_path):
    path, numbers = tmp_path / "data.parquet", pa.array(range(8))
    pq.write_table(pa.table({f"c{i}": numbers for i in range(10_000)}), path, row_group_size=2)
    rows, peak = measure(path, "c7 = 5", "c9999", 2)
    assert rows == 1
    assert peak < pq.read_metadata(path).serialized_size + 24 * MIB
