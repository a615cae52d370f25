"""`./dev model`: traces a call of each NEON kernel under qemu, and replays it in llvm-mca."""

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .counter import Emulator, parse_counts
from .driver import DRIVER, ROOT, GateError, program, run, sandbox
from .selection import Selection, pattern

CPUS = {"N1": "neoverse-n1", "V2": "neoverse-v2"}

MAIN_KERNELS = (
    r"^(range/(int(8|16|32|64|128-short)|float(32|64)(-both-signs)?)"
    r"|in_list/(32|64)-bit(-arranged)?|in_bitset/(8-bit-small|32-bit(-small)?)"
    r"|pair/(int32|int64|float64)|minmax/(int32|int64|float64)(-nulls)?"
    r"|compact/(8|16|32|64)-bit-50%|compact/32-bit-1%|indices/(1|50)%|count/bits"
    r"|packed/(set-3|range-12)|fastlanes/(set-3|range-12)-of-32|selection/int32-10%"
    r"|strings/(equal|equal-views|contains)|decode/float(16|64)-128)$"
)


@dataclass(frozen=True)
class Trace:
    case: str
    rows: int
    code: bytes  # each instruction as often as it ran, in that order


def trace(build_folder: Path, wanted: re.Pattern[str]) -> list[Trace]:
    with sandbox(build_folder) as folder:
        emulator = Emulator("neon", folder)
        cases = Selection([wanted]).among(emulator.ask("cases"))
        command = [*emulator.command, "-plugin", f"{emulator.build_plugin()},trace=on", DRIVER]
        lines = "".join(f"neon {case}\n" for case in cases)
        done = run(*command, "count-l1", cwd=folder, text=lines, env=emulator.env)
        with (folder / "trace").open("rb") as file:
            return [
                Trace(case, count.rows, file.read(4 * count.instructions))
                for case, count in parse_counts(cases, done.stderr, done.stdout).items()
            ]


def disassemble(code: bytes) -> str:
    command = [program("llvm-mc-19"), "--disassemble", "-triple=aarch64", "-mcpu=neoverse-n1"]
    return run(*command, text=" ".join(map(hex, code))).stdout


def cycles(assembly: str, cpu: str, instructions: int) -> int:
    """The trace holds what a call runs, so the call itself is no more than a branch."""
    command = [program("llvm-mca-19"), "-mtriple=aarch64", f"-mcpu={cpu}", "-iterations=1"]
    command += ["-call-latency=1", "-instruction-info=false", "-resource-pressure=false"]
    report = dict(re.findall(r"^([\w ]+): +(\d+)$", run(*command, text=assembly).stdout, re.M))
    if int(report["Instructions"]) != instructions:
        raise GateError(f"llvm-mca took {report['Instructions']} of {instructions} instructions")
    return int(report["Total Cycles"])


def table_row(traced: Trace, folder: Path) -> str:
    assembly, instructions = disassemble(traced.code), len(traced.code) // 4
    (folder / f"{traced.case.replace('/', '-')}.s").write_text(assembly)
    totals = [instructions, *(cycles(assembly, cpu, instructions) for cpu in CPUS.values())]
    cells = " | ".join(f"{64 * total / traced.rows:,.1f}" for total in totals)
    return f"| `{traced.case}` | {cells} |"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev model",
        description="Prints instructions and modelled cycles for 64 rows. "
        "See docs/contributing/neon.md.",
    )
    add = parser.add_argument
    add("match", metavar="REGEX", nargs="?", type=pattern, default=MAIN_KERNELS, help="these cases")
    add("--build", required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    folder = ROOT / "build/model"

    try:
        traces = trace(ROOT / arguments.build, arguments.match)
        folder.mkdir(parents=True, exist_ok=True)
        headings = " | ".join(f"{name} cycles, modelled" for name in CPUS)
        print(f"| For 64 rows | Instructions | {headings} |\n|---|" + "--:|" * (1 + len(CPUS)))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for row in pool.map(lambda traced: table_row(traced, folder), traces):
                print(row, flush=True)
    except (GateError, OSError) as error:
        print(f"model: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
