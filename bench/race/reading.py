"""Tamis against itself: reading files, as it does by default, and mapping them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import tamis

from race.contest import time_in_turns
from race.data import lineitem
from race.datasets import SCANS, lineitem_dataset
from race.scaling import drain


def _lineitem_ipc(folder: Path) -> Path:
    path = folder / "lineitem.arrow"
    if not path.exists():
        table = lineitem(folder)
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table, max_chunksize=65536)
    return path


def measure(folder: Path) -> Iterator[dict[str, Any]]:
    """For each scan and format, the seconds that reading takes and those that mapping takes."""
    paths = {"Lance": lineitem_dataset(folder), "Arrow IPC": _lineitem_ipc(folder)}
    for name, (where, columns) in SCANS.items():
        seconds = {}
        for form, path in paths.items():
            scan = partial(tamis.scan, path, where, columns, threads=1)
            seconds[form] = time_in_turns(
                [partial(drain, scan(memory_map=maps)) for maps in (False, True)]
            )
        yield {"name": name, "seconds": seconds}
