"""The command line of `./dev perf-check`, which first builds what is to be counted."""

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import baseline, counter, timer
from .counter import Counts
from .driver import ROOT, GateError

DEFAULT_TOLERANCE = 5.0


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev perf-check",
        description=f"Fails if a kernel or a scan needs over {baseline.LIMIT_PERCENT}% more "
        "instructions than at the baseline. See docs/perf-check.md.",
        allow_abbrev=False,
    )
    add, add_mode = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add_mode("--renew", action="store_true", help="make the present counts the baseline")
    add_mode("--table", action="store_true", help="also print each case's instructions for a row")
    add_mode("--against", metavar="REV", help="compare times with a revision instead")
    add("--tier", choices=["scalar", "portable", "neon", "avx2", "avx512"], help="only this tier")
    add("--match", metavar="REGEX", type=pattern, default="", help="only these cases")
    add(
        "--tolerance",
        metavar="PERCENT",
        type=float,
        help=f"the slowdown that --against lets pass; {DEFAULT_TOLERANCE:g} by default",
    )
    # For ./dev, which asks what the arguments need, builds that, and names each tier's folder.
    add("--plan", action="store_true", help=argparse.SUPPRESS)
    add("--build", nargs=2, action="append", default=[], help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    if arguments.renew and arguments.match.pattern:
        parser.error("--renew counts every case, so it takes no --match")
    if arguments.against is None and arguments.tier not in (None, *counter.TIERS):
        parser.error(f"only {' and '.join(counter.TIERS)} are counted; --against times the others")
    if arguments.tolerance is None:
        arguments.tolerance = DEFAULT_TOLERANCE
    elif arguments.against is None or not 0 <= arguments.tolerance <= 1000:
        parser.error("--tolerance goes with --against, and is from 0 to 1000")
    return arguments


def renew(tier: str, counts: Counts) -> None:
    baseline.save(baseline.path_of(tier), counts)
    print(f"{tier}: pinned {len(counts.cases)} cases in {baseline.path_of(tier).relative_to(ROOT)}")


def check(tier: str, counts: Counts, folder: Path, arguments: argparse.Namespace) -> bool:
    pinned = baseline.for_toolchain(tier, counts.toolchain, folder, arguments.match)
    verdict = baseline.compare(pinned, counts)

    if arguments.table:
        print(baseline.table(tier, pinned.cases, counts.cases), end="\n\n")
    else:
        for line in verdict.gains:
            print(f"{tier}: better: {line}")
    for line in verdict.failures:
        print(f"{tier}: FAILED: {line}")
    if changes := verdict.changes:
        print(f"{tier}: compared {len(changes)} cases: {min(changes):+.2%} to {max(changes):+.2%}")
    if verdict.failures or verdict.gains:
        print(f"{tier}: if that is meant, pin it with {baseline.RENEW}")
    return not verdict.failures


def count_instructions(arguments: argparse.Namespace) -> bool:
    builds = {tier: ROOT / folder for tier, folder in arguments.build}
    if not builds:
        raise GateError("nothing was compared, as this machine counts none of those tiers")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counting = {t: pool.submit(counter.count, t, builds[t], arguments.match) for t in builds}

    counts = {tier: future.result() for tier, future in counting.items()}
    if arguments.renew:
        for tier in builds:
            renew(tier, counts[tier])
        return True
    passed = [check(tier, counts[tier], builds[tier], arguments) for tier in builds]
    return all(passed)


def main() -> int:
    arguments = parse_arguments()
    if arguments.plan:
        tiers = arguments.tier or " ".join(counter.TIERS)
        print(tiers if arguments.against is None else "time")
        return 0
    try:
        if arguments.against is None:
            passed = count_instructions(arguments)
        else:
            tolerance = arguments.tolerance / 100
            passed = timer.check(arguments.against, arguments.tier, arguments.match, tolerance)
    except (GateError, OSError) as error:
        sys.stdout.flush()
        print(f"perf-check: {error}", file=sys.stderr)
        return 2
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
