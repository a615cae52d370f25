"""Runs tests under limits of the system, and makes large data that costs little."""

import contextlib
import functools
import mmap
import multiprocessing
import os
import re
import resource
import shutil
import signal
import subprocess
import warnings
from pathlib import Path

import lance
import pyarrow as pa
import pytest

MIB, GIB = 2**20, 2**30
TOOL = os.environ.get("TAMIS_CLI", Path(__file__).parents[2] / "build/release/tamis")


def capped(memory, seconds=20, files=None):
    """Runs a test in a child that may take this much more memory, CPU time and open files.

    A test needs a few seconds at most, and far more than its cap if its work grows by the square.
    """

    def child(test, arguments):
        pa.set_memory_pool(pa.system_memory_pool())  # the default one reserves gigabytes
        taken = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10
        caps = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: seconds,
            resource.RLIMIT_DATA: taken + memory,
            resource.RLIMIT_NOFILE: files,
        }
        for kind, cap in caps.items():
            if cap is not None:
                resource.setrlimit(kind, (cap, resource.getrlimit(kind)[1]))
        test(**arguments)

    def decorate(test):
        @functools.wraps(test)
        def parent(**arguments):
            process = multiprocessing.get_context("fork").Process(
                target=child, args=(test, arguments)
            )
            with warnings.catch_warnings(action="ignore"):  # of Lance, which no child uses
                process.start()
            process.join()
            assert process.exitcode != -signal.SIGXCPU, "out of CPU time"
            assert process.exitcode == 0

        return parent

    return decorate


def tool(*arguments, status=0, **options):
    """What the command prints: on standard output, or if it fails on standard error."""
    done = subprocess.run([TOOL, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def zeros(size, marks):
    """A buffer whose pages take no memory, but for those with the bytes that `marks` places."""
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)  # far fewer faults
    for place, mark in marks.items():
        memory[place : place + len(mark)] = mark
    return pa.py_buffer(memory)


class _SparseFile:
    closed = False

    def __init__(self, file):
        self.file = file

    def write(self, data):
        data = memoryview(data).cast("B")
        for start in range(0, len(data), MIB):
            part = data[start : start + MIB].tobytes()
            if part == bytes(MIB):
                self.file.seek(MIB, os.SEEK_CUR)
            else:
                self.file.write(part)


def save(path, *batches, **options):
    """As an IPC file, with holes where it has only zeros."""
    options = pa.ipc.IpcWriteOptions(allow_64bit=True, use_threads=False, **options)
    with open(path, "wb") as file:
        sink = pa.PythonFile(_SparseFile(file), "w")
        with pa.ipc.new_file(sink, batches[0].schema, options=options) as writer:
            for batch in batches:
                writer.write(batch)
    return path


def repeat_in_folder(path, batch, times, last):
    """Files with the same batch, and then one with the last."""
    path.mkdir()
    first = save(path / "00000.arrow", batch)
    for number in range(1, times):
        os.link(first, path / f"{number:05}.arrow")
    save(path / "last.arrow", last)
    return path


def repeat_in_lance(path, batch, times, last):
    """The same as fragments, of which all but the last share a data file."""
    lance.write_dataset(batch, path, max_rows_per_file=len(batch), data_storage_version="2.0")
    dataset = lance.write_dataset(last, path, mode="append")
    first, final = (fragment.metadata for fragment in dataset.get_fragments())
    fragments = [
        lance.FragmentMetadata(number, like.files, like.physical_rows)
        for number, like in enumerate([first] * times + [final])
    ]
    lance.LanceDataset.commit(path, lance.LanceOperation.Overwrite(dataset.schema, fragments))
    return path


needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="it counts instructions")


def instructions(*arguments):
    command = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    done = subprocess.run([*command, TOOL, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(re.search(r"I +refs: +([\d,]+)", done.stderr)[1].replace(",", ""))
