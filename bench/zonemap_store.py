"""Usage: zonemap_store.py TAMIS FOLDER [arrow|lance]

Builds a stored zonemap on data of the shape of lance-spark's published benchmark, beside pylance
building its own on the same rows. The data is made in FOLDER unless it is there, and takes 1.2 GB.
"""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import lance
import numpy as np
import pyarrow as pa

ROWS, FRAGMENTS, DAYS, FIRST_DAY = 287_997_024, 234, 1823, 2_450_816
FRAGMENT_ROWS = -(-ROWS // FRAGMENTS)
SCHEMA = pa.schema([("day", pa.int32())])
HEAP_LIMIT = 64 << 20
ROUNDS = 3


def fragments() -> Iterator[pa.RecordBatch]:
    for start in range(0, ROWS, FRAGMENT_ROWS):
        rows = np.arange(start, min(start + FRAGMENT_ROWS, ROWS))
        yield pa.record_batch([(FIRST_DAY + rows * DAYS // ROWS).astype("int32")], schema=SCHEMA)


def make_data(folder: Path) -> None:
    (folder / "arrow").mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(fragments()):
        with pa.ipc.new_file(folder / f"arrow/{number:03}.arrow", SCHEMA) as writer:
            writer.write_table(pa.table(batch), max_chunksize=65536)
    lance.write_dataset(fragments(), folder / "lance", SCHEMA, max_rows_per_file=FRAGMENT_ROWS)


def run(*command: object) -> subprocess.CompletedProcess[str]:
    """The limit counts all private writable memory, stacks too."""
    words = ["prlimit", f"--data={HEAP_LIMIT}", *map(str, command)]
    return subprocess.run(words, check=True, capture_output=True, text=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_build(tamis: str, source: Path, layout: str) -> float:
    shutil.rmtree(source / "_tamis", ignore_errors=True)
    options = ["--column", "day", "--layout", layout, "--threads", 2]
    return seconds(lambda: run(tamis, "zonemap", "build", source, *options))


def lances_build(source: Path) -> float:
    dataset = lance.dataset(source)
    elapsed = seconds(lambda: dataset.create_scalar_index("day", "ZONEMAP", name="day"))
    dataset.drop_index("day")
    return elapsed


def main() -> None:
    tamis, folder = sys.argv[1], Path(sys.argv[2])
    if not (folder / "lance/_versions").exists():
        make_data(folder)
    builds = [
        (form, layout)
        for form in sys.argv[3:] or ["arrow", "lance"]
        for layout in ["segments", "consolidated"]
    ]
    rounds = [
        [
            lances_build(folder / "lance"),
            *(first_build(tamis, folder / f, layout) for f, layout in builds),
        ]
        for _ in range(ROUNDS)
    ]
    peer, *ours = map(min, zip(*rounds, strict=True))
    print(f"pylance {lance.__version__}: {peer:.2f} s")
    for (form, layout), elapsed in zip(builds, ours, strict=True):
        print(f"tamis, {form}, {layout}: {elapsed:.3f} s, {peer / elapsed:.1f} times as fast")

    for form in dict(builds):
        print(form, run(tamis, "zonemap", "list", folder / form).stdout.strip())
        # The day of the row at which a fragment starts lies in two fragments.
        day = FIRST_DAY + FRAGMENT_ROWS * 100 * DAYS // ROWS
        query = ["--where", f"day = {day}", "--stats", "--threads", "2", "--output", "/dev/null"]
        stats = json.loads(run(tamis, "scan", folder / form, *query).stderr)
        beyond = stats["rows_read"] - stats["rows_out"]
        print(f"one day: {stats['fragments_read']} fragments, {beyond} rows beyond its matches")


if __name__ == "__main__":
    main()
