"""Usage: lance_scan.py TAMIS FOLDER [SCALE] [NAME]...

Races pylance on TPC-H lineitem in pylance's default format, on one core. The data is made in FOLDER
unless it is there. TAMIS is the tool, which shows the memory; the Python package runs the race.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import tamis

ROUNDS = 5
PRICES = ["l_extendedprice", "l_discount"]
SUMMARY = ["l_returnflag", "l_linestatus", "l_quantity", *PRICES, "l_tax"]

# A filter, and the columns to deliver: None for all 16. Lance needs the types of its decimals.
SCANS: dict[str, tuple[str | None, list[str] | None]] = {
    "one-part": ("l_partkey = 1552", None),
    "one-month": ("l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'", None),
    "q6": (
        "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount"
        " BETWEEN CAST('0.05' AS DECIMAL(15, 2)) AND CAST('0.07' AS DECIMAL(15, 2))"
        " AND l_quantity < CAST('24' AS DECIMAL(15, 2))",
        PRICES,
    ),
    "q1": ("l_shipdate <= DATE '1998-09-02'", SUMMARY),
    "late": ("l_commitdate < l_receiptdate", ["l_orderkey", "l_suppkey"]),
    "modes": (
        "l_shipmode IN ('AIR', 'REG AIR') AND l_shipinstruct = 'DELIVER IN PERSON'",
        ["l_partkey", "l_quantity", *PRICES],
    ),
    "returned": ("l_returnflag = 'R'", ["l_orderkey", *PRICES]),
    "comment": ("l_comment LIKE '%special%requests%'", ["l_orderkey", "l_comment"]),
    "full": (None, None),
}

# Each scan gets the fastest of these.
SETTINGS = [
    {"batch_size": rows, "late_materialization": late}
    for rows, late in product([8192, 65536, 262144], [None, False, True])
]


def make_data(folder: Path, scale: float) -> Path:
    path = folder / f"lineitem-{scale:g}.lance"
    if not (path / "_versions").exists():
        generator = Path(sys.executable).with_name("tpchgen-cli")
        options = ["-s", str(scale), "--tables=lineitem", "--output-dir", str(folder)]
        subprocess.run([generator, "parquet", *options], check=True)
        with pq.ParquetFile(folder / "lineitem.parquet") as file:
            lance.write_dataset(file.iter_batches(), path, file.schema_arrow)
        (folder / "lineitem.parquet").unlink()
    return path


def seconds(batches: Callable[[], Iterable[Any]]) -> float:
    """Each batch reaches pyarrow, and is dropped."""
    start, cpu_start = time.perf_counter(), time.process_time()
    for _ in batches():
        pass
    elapsed = time.perf_counter() - start
    if time.process_time() - cpu_start > 1.05 * elapsed + 0.002:
        sys.exit("more than one core was at work")
    return elapsed


def race(path: Path, name: str) -> float:
    """pylance keeps its dataset open and its metadata cached. Tamis opens the path each time."""
    where, columns = SCANS[name]
    dataset = lance.dataset(path)

    def theirs(settings: dict[str, Any]) -> Any:
        return dataset.scanner(columns, where, use_scalar_index=False, **settings).to_reader()

    def ours() -> Any:
        return pa.RecordBatchReader.from_stream(tamis.scan(path, where, columns, threads=1))

    want = theirs({}).read_all()
    if not ours().read_all().equals(want):
        sys.exit(f"{name}: the answers differ")
    share = want.num_rows / dataset.count_rows()
    del want

    best = min(SETTINGS, key=lambda settings: seconds(partial(theirs, settings)))
    rounds = [(seconds(partial(theirs, best)), seconds(ours)) for _ in range(ROUNDS)]
    peer, own = map(statistics.median, zip(*rounds, strict=True))
    figures = f"{100 * share:.3g}% | {1000 * peer:.0f} | {1000 * own:.1f} | {peer / own:.1f}"
    print(f"| `{name}` | {figures} | {best}", flush=True)
    return float(peer / own)


def least_memory(tool: str, path: Path) -> float:
    """In MiB, the least limit under which a full scan ends well. It counts all private writable
    memory, stacks too, but not mapped files."""
    fails, works = 0, 1024
    while works - fails > 1:
        quarters = (fails + works) // 2
        command = ["prlimit", f"--data={quarters << 18}", tool, "scan", str(path), "--threads", "1"]
        command += ["--format", "arrow", "--output", os.devnull]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            fails = quarters
        else:
            works = quarters
    if works == 1024:
        sys.exit("a full scan fails even with 256 MiB")
    return works / 4


def hold_to_one_core() -> None:
    """Starts afresh, as the libraries have made their threads by now. pylance always has threads
    for I/O beside its pool, so only the affinity holds it to one core."""
    cores = os.sched_getaffinity(0)
    if len(cores) > 1 or os.environ.get("LANCE_CPU_THREADS") != "1":
        os.sched_setaffinity(0, {max(cores)})
        os.environ.update(LANCE_CPU_THREADS="1", LANCE_LOG="error")
        os.execv(sys.executable, sys.orig_argv)


def main() -> None:
    hold_to_one_core()
    tool, folder = sys.argv[1], Path(sys.argv[2])
    scale, names = float(sys.argv[3] if sys.argv[3:] else 1), sys.argv[4:] or [*SCANS, "memory"]
    folder.mkdir(parents=True, exist_ok=True)
    path = make_data(folder, scale)
    print(f"pylance {lance.__version__}, format {lance.dataset(path).data_storage_version}")
    print("| Scan | Rows kept | pylance, ms | Tamis, ms | Ratio | pylance's settings")
    ratios = {name: race(path, name) for name in names if name != "memory"}
    if filtered := [ratio for name, ratio in ratios.items() if name != "full"]:
        print(f"geometric mean of the filtered scans: {statistics.geometric_mean(filtered):.1f}")
    if "memory" in names:
        for size in [scale / 4, scale, 4 * scale]:
            print(f"scale {size:g}: {least_memory(tool, make_data(folder, size))} MiB", flush=True)


if __name__ == "__main__":
    main()
