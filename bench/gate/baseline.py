"""Keeps the pinned instruction counts, and holds new ones against them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from . import counter
from .counter import Count, Counts
from .driver import FETCH_HISTORY, HERE, ROOT, GateError, build_like, has_history, run
from .selection import Selection

LIMIT_PERCENT = 3
RENEW = "./dev perf-check --renew"
HEADER = "case\tinstructions\trows"


@dataclass
class Verdict:
    failures: list[str] = field(default_factory=list)
    gains: list[str] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)


def path_of(tier: str) -> Path:
    return HERE / f"baseline-{tier}.tsv"


def save(path: Path, counts: Counts) -> None:
    rows = [f"{case}\t{c.instructions}\t{c.rows}" for case, c in sorted(counts.cases.items())]
    notes = [f"# {note}" for note in (counts.toolchain, *counts.fallbacks)]
    path.write_text("\n".join([*notes, HEADER, *rows, ""]))


def load(path: Path) -> Counts:
    lines = path.read_text().splitlines() if path.exists() else []
    if HEADER not in lines[1:-1]:
        raise GateError(f"{path} holds no baseline; make one with {RENEW}")
    header = lines.index(HEADER, 1)
    toolchain, *fallbacks = (line.removeprefix("# ") for line in lines[:header])
    cases = {}
    for number, line in enumerate(lines[header + 1 :], header + 2):
        if not (row := re.fullmatch(r"([^\t]+)\t([1-9]\d*)\t([1-9]\d*)", line)):
            raise GateError(f"{path}:{number}: expected a case, its instructions and its rows")
        cases[row[1]] = Count(int(row[2]), int(row[3]))
    return Counts(toolchain, cases, tuple(fallbacks))


def pinned_commit(root: Path, path: Path) -> str | None:
    """The commit that last renewed a baseline. Where the history starts there, as a shallow clone's
    does, it may be the very code under test, so it does not count."""
    if not has_history(root):
        return None
    found = run("git", "log", "-1", "--format=%H %P", "--", path, cwd=root).stdout.split()
    return found[0] if len(found) > 1 else None


def for_toolchain(tier: str, toolchain: str, folder: Path, selection: Selection) -> Counts:
    """The baseline: as stored, or else counted afresh with the compiler of the build `folder`."""
    stored = load(path_of(tier))
    if stored.toolchain == toolchain:
        return stored.only(selection)

    print(f"{tier}: the baseline is of {stored.toolchain}\n{tier}: this build is of {toolchain}")
    if not (commit := pinned_commit(ROOT, path_of(tier))):
        raise GateError(
            "nothing was compared: the pinned revision must be built with this toolchain, and this "
            f"tree lacks its history. Run {FETCH_HISTORY}. Or pin code that you trust with "
            f"{RENEW} --tier {tier}, and commit {path_of(tier).relative_to(ROOT)}"
        )
    pinned = counter.count(tier, build_like(folder, commit), selection)
    if pinned.toolchain != toolchain:
        raise GateError(f"the pinned revision came out as of {pinned.toolchain}")
    return pinned


def caller(fallback: str) -> str:
    """The case that a line of slots.c names."""
    return fallback.partition(" calls a ")[0]


def renewed_in_part(tier: str, present: Counts, selection: Selection) -> Counts:
    """The stored baseline, with the chosen cases and their slots as they are now."""
    stored = load(path_of(tier))
    if stored.toolchain != present.toolchain:
        raise GateError(
            f"nothing was pinned: the {tier} baseline is of {stored.toolchain}, and this build of "
            f"{present.toolchain}. A baseline has one toolchain, so renew it without --match"
        )
    cases = {case: count for case, count in stored.cases.items() if case not in selection}
    fallbacks = [line for line in stored.fallbacks if caller(line) not in selection]
    fallbacks += [line for line in present.fallbacks if caller(line) in selection]
    return Counts(stored.toolchain, cases | present.cases, tuple(sorted(fallbacks)))


def unit_of(tier: str) -> str:
    return "instructions" if tier in counter.EMULATED else "modelled cycles"


def compare(pinned: Counts, present: Counts, unit: str = "instructions") -> Verdict:
    old, new = pinned.cases, present.cases
    dropped = Counter(present.fallbacks) - Counter(pinned.fallbacks)
    verdict = Verdict(failures=[f"a slot was dropped: {line}" for line in dropped])
    if not old and not new:
        verdict.failures.append("there is no case to compare")
    for case in sorted(old | new):
        if case not in old:
            verdict.failures.append(f"{case}: not in the baseline")
        elif case not in new:
            verdict.failures.append(f"{case}: in the baseline, but no longer run")
        elif old[case].rows != new[case].rows:
            verdict.failures.append(f"{case}: {new[case].rows:,} rows, not {old[case].rows:,}")
        else:
            before, after = old[case].instructions, new[case].instructions
            verdict.changes.append(after / before - 1)
            line = f"{case}: {before:,} -> {after:,} {unit}, {verdict.changes[-1]:+.1%}"
            if 100 * after > (100 + LIMIT_PERCENT) * before:
                verdict.failures.append(line)
            elif 100 * after < (100 - LIMIT_PERCENT) * before:
                verdict.gains.append(line)
    return verdict


def table(tier: str, old: dict[str, Count], new: dict[str, Count]) -> str:
    """Markdown that is aligned for a terminal."""
    width = max(map(len, new)) + 1
    lines = [
        f"| {tier:{width}} |        Count | For each row |  Change |",
        f"|{'-' * (width + 2)}|-------------:|-------------:|--------:|",
    ]
    for case, c in new.items():
        change = f"{c.instructions / old[case].instructions - 1:+.1%}" if case in old else "new"
        per_row = c.instructions / c.rows
        lines.append(f"| {case:{width}} | {c.instructions:12,} | {per_row:12.3f} | {change:>7} |")
    return "\n".join(lines)
