"""Rows so long that the usual batch of them would not fit in memory, or in an array."""

import shutil
import subprocess
import sys

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from helpers import read

pytestmark = pytest.mark.slow

MIB = 1 << 20
TAIL = "log line\n" * 15_500

# The peak of a new process, above what it took before it touched the data.
MEASURE = """
import re, sys, tamis

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10

path, threads, before = sys.argv[1], int(sys.argv[2]), peak()
print(tamis.scan(path, "s LIKE '1 %'", threads=threads).count())
print(sum(len(batch) for batch in tamis.scan(path, threads=threads)))
print(tamis.store_zonemap(path, "s", threads=threads)["rows_read"])
print(peak() - before)
"""


def text(batches, kind="string", distinct=256, **encoding):
    """Of 256 rows and 36 MB each. The rows of the second start with '1 '."""
    field = pa.field("s", kind, metadata={f"lance-encoding:{k}": v for k, v in encoding.items()})
    schema = pa.schema([field])

    def batch(i):
        return pa.record_batch([[f"{i} {j % distinct} {TAIL}" for j in range(256)]], schema=schema)

    usual = batch(0)
    made = (batch(1) if i == 1 else usual for i in range(batches))
    return pa.RecordBatchReader.from_batches(schema, made)


def to_lance(version):
    return lambda rows, path: lance.write_dataset(rows, path, data_storage_version=version)


def to_ipc(whole=False, **options):
    def write(rows, path):
        with pa.ipc.new_file(path, rows.schema, options=pa.ipc.IpcWriteOptions(**options)) as file:
            for batch in rows.read_all().combine_chunks().to_batches() if whole else rows:
                file.write(batch)

    return write


# All are well over the 256 MiB of a thread. The first is 2.4 GB.
SOURCES = {
    "lance": (66, {}, to_lance("2.2")),
    "lance, plain": (10, {"compression": "none"}, to_lance("2.1")),
    "lance, dictionary": (16, {"distinct": 2}, to_lance("2.0")),
    "lance 2.0": (10, {}, to_lance("2.0")),
    "lance 2.0, zstd": (16, {"compression": "zstd"}, to_lance("2.0")),
    "one ipc batch": (10, {}, to_ipc(whole=True)),
    "one ipc batch of views": (10, {"kind": "string_view"}, to_ipc(whole=True)),
    "ipc, zstd": (24, {}, to_ipc(compression="zstd")),
}


@pytest.mark.parametrize("name", SOURCES)
def test_long_text_takes_256_mib_a_thread(name, tmp_path):
    batches, options, write = SOURCES[name]
    write(text(batches, **options), tmp_path / "text")
    for threads in [1, 2] if name in ("lance", "ipc, zstd") else [1]:
        command = [sys.executable, "-c", MEASURE, tmp_path / "text", str(threads)]
        *counts, peak = map(int, subprocess.check_output(command).split())
        assert counts == [256, 256 * batches, 256 * batches]
        assert peak < threads * 256 * MIB
        tamis.drop_zonemap(tmp_path / "text")
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("write", [to_lance("2.0"), to_lance("2.2"), to_ipc(whole=True)])
def test_long_rows_among_short_ones(write, threads, tmp_path):
    random = np.random.default_rng(1)
    images = [random.bytes(MIB if 500 <= k < 580 else 3) for k in range(20_000)]
    table = pa.table({"k": range(20_000), "image": images, "in a list": [[i] for i in images]})
    write(table.to_reader(), tmp_path / "images")
    scanned = read(tamis.scan(tmp_path / "images", "k <> 540", threads=threads))
    assert scanned == table.filter(pc.field("k") != 540)
    sizes = [batch.nbytes for batch in scanned.to_batches()]
    assert max(sizes) <= 33 * MIB
    assert len(sizes) < 400  # not 20,000 / 8: batches grow again
    window = tamis.scan(tmp_path / "images", "k <> 540", offset=530, limit=30, threads=threads)
    assert read(window) == scanned.slice(530, 30)


def test_a_row_larger_than_a_morsel(tmp_path):
    table = pa.table({"s": ["a", "b" * (40 * MIB), "c"]})
    for name, write in [("ipc", to_ipc()), ("2.0", to_lance("2.0")), ("2.2", to_lance("2.2"))]:
        write(table.to_reader(), tmp_path / name)
        assert read(tamis.scan(tmp_path / name)) == table
        assert tamis.store_zonemap(tmp_path / name, "s")["rows_read"] == 3


def test_a_narrow_column_beside_long_rows_comes_in_full_batches(tmp_path):
    random = np.random.default_rng(1)
    lance.write_dataset(
        pa.table({"k": range(80), "image": [random.bytes(MIB)] * 80}),
        tmp_path,
        data_storage_version="2.0",
    )
    assert [len(batch) for batch in tamis.scan(tmp_path, columns=["k"])] == [80]
