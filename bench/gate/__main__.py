"""The command line of `./dev perf-check`, which first builds what is to be counted."""

import argparse
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import baseline, counter, settings, timer
from .baseline import Verdict
from .counter import Counts
from .driver import ROOT, GateError
from .selection import Selection, pattern

DEFAULT_TOLERANCE = 5.0


class Once(argparse.Action):
    """Refuses a second value, which would silently replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option_string} may be given only once")
        setattr(namespace, self.dest, values)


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
    add_mode("--list", action="store_true", help="print the names of the baseline's cases")
    add_mode("--against", metavar="REV", action=Once, help="compare times with a revision instead")
    add(
        "--tier",
        choices=["scalar", "portable", "neon", "avx2", "avx512"],
        action="append",
        default=[],
        help="only this tier; repeat it for more",
    )
    add(
        "--match",
        metavar="REGEX",
        type=pattern,
        action="append",
        default=[],
        help="only the cases that match; repeat it for more",
    )
    add(
        "--tolerance",
        metavar="PERCENT",
        type=float,
        action=Once,
        help=f"the slowdown that --against lets pass; {DEFAULT_TOLERANCE:g} by default",
    )
    # For ./dev, which asks what the arguments need and whether a folder is fit for it, builds that,
    # and names each tier's folder.
    add("--plan", action="store_true", help=argparse.SUPPRESS)
    add("--vet", help=argparse.SUPPRESS)
    add("--build", nargs=2, action="append", default=[], help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    arguments.tier = list(dict.fromkeys(arguments.tier))
    arguments.match = Selection(arguments.match)

    counts = arguments.against is None and not arguments.list
    if counts and not set(arguments.tier) <= set(counter.TIERS):
        parser.error(f"only {', '.join(counter.TIERS)} are counted; --against times the others")
    if arguments.tolerance is None:
        arguments.tolerance = DEFAULT_TOLERANCE
    elif arguments.against is None or not 0 <= arguments.tolerance <= 1000:
        parser.error("--tolerance goes with --against, and is from 0 to 1000")
    return arguments


def list_cases(selection: Selection) -> None:
    cases = {case for tier in counter.TIERS for case in baseline.load(baseline.path_of(tier)).cases}
    print(*selection.among(sorted(cases)), sep="\n")


def file_of(tier: str) -> Path:
    return baseline.path_of(tier).relative_to(ROOT)


def moves(tier: str, counts: Counts) -> list[str]:
    """What a check would have said of the counts that are about to be pinned."""
    try:
        stored = baseline.load(baseline.path_of(tier))
    except GateError:
        return ["there was no sound baseline to compare with"]
    if stored.toolchain != counts.toolchain:
        return [f"not compared, as the toolchain was {stored.toolchain} and is {counts.toolchain}"]
    verdict = baseline.compare(stored, counts, baseline.unit_of(tier))
    lines = [f"better: {line}" for line in verdict.gains]
    lines += [f"ACCEPTED: {line}" for line in verdict.failures]
    return lines or [f"no case moved by over {baseline.LIMIT_PERCENT}%"]


def renew(counts: dict[str, Counts], selection: Selection) -> None:
    # A refusal comes before the first file is written.
    renewed = {
        tier: baseline.renewed_in_part(tier, each, selection) if selection.patterns else each
        for tier, each in counts.items()
    }
    for tier, each in renewed.items():
        for line in moves(tier, each):
            print(f"{tier}: {line}")
        baseline.save(baseline.path_of(tier), each)
        print(f"{tier}: pinned {len(counts[tier].cases)} cases; commit {file_of(tier)}")
    mention_other_tiers(list(counts))


def mention_other_tiers(counted: list[str]) -> None:
    for tier in counter.TIERS:
        if tier not in counted:
            print(f"{tier} was not counted, and {file_of(tier)} may need renewing too")


def advise(tier: str, counts: Counts, selection: Selection) -> None:
    """Names the narrowest command after which the same check passes."""
    stored = baseline.load(baseline.path_of(tier))
    same_toolchain = stored.toolchain == counts.toolchain
    flags = ["--tier", tier]
    if same_toolchain and selection.patterns:
        renewed = baseline.renewed_in_part(tier, counts, selection)
        if not baseline.compare(renewed.only(selection), counts).failures:
            for each in selection.patterns:
                dashed = each.pattern.startswith("-")
                flags += [f"--match={each.pattern}"] if dashed else ["--match", each.pattern]
    print(f"{tier}: if that is meant, run {baseline.RENEW} {shlex.join(flags)}")
    print(f"{tier}: and commit {file_of(tier)}")
    if not same_toolchain:
        print(f"{tier}: that pins every case, and makes this build's toolchain the baseline's")


def check(tier: str, counts: Counts, folder: Path, arguments: argparse.Namespace) -> Verdict:
    pinned = baseline.for_toolchain(tier, counts.toolchain, folder, arguments.match)
    verdict = baseline.compare(pinned, counts, baseline.unit_of(tier))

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
        advise(tier, counts, arguments.match)
    return verdict


def count_instructions(arguments: argparse.Namespace) -> bool:
    builds = {tier: ROOT / folder for tier, folder in arguments.build}
    if not builds:
        raise GateError("nothing was compared, as this machine counts none of those tiers")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counting = {t: pool.submit(counter.count, t, builds[t], arguments.match) for t in builds}

    counts = {tier: future.result() for tier, future in counting.items()}
    if arguments.renew:
        renew(counts, arguments.match)
        return True
    verdicts = [check(tier, counts[tier], builds[tier], arguments) for tier in builds]
    if any(verdict.failures or verdict.gains for verdict in verdicts):
        mention_other_tiers(list(builds))
    return not any(verdict.failures for verdict in verdicts)


def plan(arguments: argparse.Namespace) -> str:
    if arguments.list:
        return "list"
    if arguments.against is not None:
        return "time"
    # A pattern for the benchmarks would match none of the functions of AVX-512.
    every = counter.EMULATED if arguments.match.patterns else counter.TIERS
    return " ".join(arguments.tier or every)


def main() -> int:
    arguments = parse_arguments()
    passed = True
    try:
        if arguments.plan:
            print(plan(arguments))
        elif arguments.vet:
            settings.require_current(ROOT / arguments.vet)
        elif arguments.list:
            list_cases(arguments.match)
        elif arguments.against is None:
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
