"""Tamis against itself: on two threads, and on ten times the rows."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import tamis

from race.contest import time_in_turns
from race.data import MILLION, Setting, generated, lineitem
from race.datasets import SCANS

COPIES = 4  # of a million rows: beyond the caches already


def drain(scan: tamis.Scan) -> int:
    return sum(map(len, scan))


def _copies(folder: Path, count: int) -> Path:
    """Of the columns of lineitem that TPC-H 1 reads."""
    path = folder / f"copies-{count}-{lance.__version__}.lance"
    if not (path / "_versions").exists():
        table = lineitem(folder).select(["l_shipdate", *(SCANS["q1"][1] or [])])
        lance.write_dataset(pa.concat_tables([table] * count), path, max_rows_per_file=len(table))
    return path


def _jobs(folder: Path, copies: int, threads: int) -> dict[str, Callable[[], object]]:
    table = generated(Setting(folder, MILLION, 1), ["text", "int64"])
    whole = tamis.Array(pa.concat_tables([table] * copies).combine_chunks().to_batches()[0])
    scan = partial(tamis.scan, threads=threads)
    return {
        "contains, in memory": scan(whole, "text LIKE '%special%'").count,
        "int64 range, in memory": scan(whole, "int64 BETWEEN 2500 AND 7500").count,
        "zonemap of strings": partial(tamis.build_zonemap, whole, "text", threads=threads),
        "Lance scan `q1`": partial(drain, scan(_copies(folder, copies), *SCANS["q1"])),
    }


def _least_heap(tool: Path, path: Path) -> float:
    """In MiB, the least limit under which a full scan ends well. It counts all private writable
    memory, stacks too."""
    fails, works = 0, 256
    while works - fails > 1:
        quarters = (fails + works) // 2
        command = ["prlimit", f"--data={quarters << 18}", str(tool), "scan", str(path)]
        command += ["--threads", "1", "--format", "arrow", "--output", os.devnull]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            fails = quarters
        else:
            works = quarters
    if works == 256:
        raise SystemExit("a full scan fails even with 64 MiB")
    return works / 4


def measure(folder: Path, tool: Path) -> Iterator[dict[str, Any]]:
    one, two, tenfold = (_jobs(folder, *s) for s in [(COPIES, 1), (COPIES, 2), (10 * COPIES, 1)])
    for name in one:
        base, on_two, on_tenfold = time_in_turns([one[name], two[name], tenfold[name]])
        yield {"name": name, "seconds": base, "two": base / on_two, "tenfold": on_tenfold / base}
    yield {"heap": [_least_heap(tool, _copies(folder, n)) for n in (COPIES, 10 * COPIES)]}
