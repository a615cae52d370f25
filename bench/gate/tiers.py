"""`./dev tiers`: times each kernel against that of the tier below, on this CPU."""

import argparse
import os
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

from .counter import ALLOCATING
from .driver import ROOT, GateError
from .ratios import Case, Timings, judge
from .selection import Selection, pattern
from .timer import ask, start, table, take_turns

TOLERANCE = 0.05


def measure(build: Path, below: dict[str, str], cases: list[Case], rounds: int) -> Timings:
    """Each round has a new binary, so that no lucky placement of a loop lasts."""
    print(f"Timing {len(cases)} cases, {rounds} rounds", flush=True)
    timings: Timings = {case: [] for case in cases}
    for number in range(rounds):
        with start(build, number) as process:
            for case in cases:
                lower = Case(below[case.tier], case.name)
                timings[case].append(take_turns([(process, lower), (process, case)], number))
    return timings


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev tiers",
        description=f"Lists the kernels that are over {TOLERANCE:.0%} slower than in the tier "
        "below, on this CPU and from L2, and fails if there is one.",
    )
    add = parser.add_argument
    add("match", metavar="REGEX", nargs="?", type=pattern, default="", help="only these cases")
    add("--build", required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    build = ROOT / arguments.build

    try:
        below = {tier: lower for lower, tier in pairwise(ask(build, "tiers"))}
        kernels = [name for name in ask(build, "cases") if not name.startswith(ALLOCATING)]
        names = Selection([arguments.match]).among(kernels)
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        cases = [Case(tier, name) for tier in below for name in names]
        slower = [r for r in judge(partial(measure, build, below), cases, TOLERANCE) if r.slower]
    except (GateError, OSError) as error:
        print(f"tiers: {error}", file=sys.stderr)
        return 2
    print(f"{len(slower)} of {len(cases)} cases are surely slower than in the tier below.")
    if slower:
        print("", *table(slower, "Tier below", "This tier"), sep="\n")
    return 1 if slower else 0


if __name__ == "__main__":
    sys.exit(main())
