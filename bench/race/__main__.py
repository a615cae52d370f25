"""Races Tamis against pyarrow, Polars, DuckDB, DataFusion, NumPy, pylance and Vortex."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tamis

from race import encoded, object_store, reading, report, scaling, spark_scans
from race.data import MILLION


class Heat(NamedTuple):
    rows: int = MILLION
    threads: int = 1
    tier: str | None = None


CORES = os.sched_getaffinity(0)
HEATS = {
    "million": Heat(),
    "small": Heat(rows=1024),
    "large": Heat(rows=8 * MILLION),
    "cores": Heat(threads=len(CORES)),
    "avx2": Heat(tier="avx2"),
}
# The others have tables of their own. Scaling, reading and encoded compare Tamis with itself.
NAMES = [*HEATS, "scaling", "reading", "encoded", "s3", "spark"]


def run_heat(heat: Heat, folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    """Several engines keep threads beside their pools, so only the affinity holds them to one."""
    threads = str(heat.threads)
    environment = os.environ | {"LANCE_LOG": "error", "TAMIS_ISA": heat.tier or tamis.isa()}
    for variable in ["POLARS_MAX_THREADS", "LANCE_CPU_THREADS", "OMP_NUM_THREADS"]:
        environment[variable] = threads
    cores = ",".join(map(str, sorted(CORES)[-heat.threads :]))
    command = [sys.executable, "-m", "race.heat", str(folder), str(heat.rows), threads, pattern]
    with subprocess.Popen(
        ["taskset", "-c", cores, *command], env=environment, stdout=subprocess.PIPE
    ) as process:
        for line in process.stdout or []:
            result = json.loads(line)
            print(report.progress(result), file=sys.stderr)
            yield result
    if process.returncode:
        sys.exit(process.returncode)


def main() -> None:
    parser = argparse.ArgumentParser("./dev race", description=__doc__)
    parser.add_argument("--heat", action="append", choices=NAMES, help="default: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="these workloads or groups")
    parser.add_argument("--folder", type=Path, required=True, help="for the data and the results")
    parser.add_argument("--tool", type=Path, required=True, help="the tamis command")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    (folder / "data").mkdir(parents=True, exist_ok=True)

    # Below AVX-512, the first heat is already that of AVX2, or there is no such tier.
    every = [name for name in NAMES if name != "avx2" or tamis.isa() == "avx512"]
    results: dict[str, Any] = {"setup": report.setup()}
    for name in arguments.heat or every:
        print(f"== {name}", file=sys.stderr)
        if name == "scaling":
            results[name] = list(scaling.measure(folder / "data", arguments.tool))
        elif name == "reading":
            results[name] = list(reading.measure(folder / "data"))
        elif name == "encoded":
            results[name] = list(encoded.measure(folder / "data"))
        elif name == "s3":
            results[name] = list(object_store.measure(folder / "data"))
        elif name == "spark":
            results[name] = list(spark_scans.measure(folder / "data", arguments.only))
        else:
            results[name] = list(run_heat(HEATS[name], folder / "data", arguments.only))
        (folder / "results.json").write_text(json.dumps(results, indent=1))
    print(report.markdown(results))
    if results.get("million") and not arguments.only:
        report.draw(results, folder / "race.svg")


main()
