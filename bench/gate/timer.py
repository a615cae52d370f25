"""Times this tree and another revision in turns, and reports the ratios."""

import json
import os
import platform
import random
import re
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from .driver import (
    DRIVER,
    OUTPUT,
    ROOT,
    GateError,
    build,
    build_like,
    resolve,
    run,
    sandbox,
)
from .ratios import CONFIDENCE, FALSE_ALARM, Case, Ratio, Timings, judge
from .selection import Selection
from .settings import compiler_change

# A function that did not change keeps its place in the cache lines, however its neighbours grew.
STEADY_LAYOUT = "-falign-functions=64"
TURNS = (0, 1, 1, 0)

Process = subprocess.Popen[str]


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}


def ask(folder: Path, question: str) -> list[str]:
    return run(DRIVER, question, cwd=folder, env=clean_environment()).stdout.splitlines()


def link_shuffled(build_folder: Path, seed: float, driver: Path) -> None:
    """Links the driver with its object files in a random order. Where a loop happens to lie can
    change its time by a tenth, which one binary would show in every round."""
    commands = run("ninja", "-t", "commands", "tamis-gate", cwd=build_folder).stdout
    objects = re.findall(r" -o (\S+\.o) -c ", commands)
    objects.sort(key=lambda name: random.Random(f"{seed} {name}").random())
    link = shlex.split(commands.splitlines()[-1])
    link = [word for word in link if word not in (":", "&&", *objects)]
    link[link.index("-o") + 1] = str(driver)
    driver.unlink()
    run(link[0], *objects, *link[1:], cwd=build_folder)


@contextmanager
def start(build_folder: Path, seed: float) -> Iterator[Process]:
    with sandbox(build_folder) as folder:
        link_shuffled(build_folder, seed, folder / DRIVER)
        with subprocess.Popen(
            [DRIVER, "time"],
            cwd=folder,
            env=clean_environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            yield process


def take_turn(process: Process, case: Case) -> float:
    assert process.stdin
    assert process.stdout
    print(case.tier, case.name, file=process.stdin, flush=True)
    if answer := process.stdout.readline():
        return float(answer)
    raise GateError(f"{case.name} on {case.tier} ended with exit status {process.wait()}")


def take_turns(sides: list[tuple[Process, Case]], round_number: int) -> tuple[float, float]:
    """The best time of each of two sides. They swap places from round to round."""
    times: tuple[list[float], list[float]] = [], []
    for turn in TURNS:
        side = (turn + round_number) % 2
        times[side].append(take_turn(*sides[side]))
    return min(times[0]), min(times[1])


def measure(builds: tuple[Path, Path], cases: list[Case], rounds: int) -> Timings:
    """Each round has new binaries, processes and files, so that no lucky placement lasts. The
    revisions swap places from round to round."""
    print(f"Timing {len(cases)} cases, {rounds} rounds", flush=True)
    timings: Timings = {case: [] for case in cases}
    for number in range(rounds):
        step = -1 if number % 2 else 1
        first, second = builds[::step]
        seed = random.random()
        with start(first, seed) as one, start(second, seed) as other:
            for case in cases:
                old, new = (one, other)[::step]
                timings[case].append(take_turns([(old, case), (new, case)], number))
    return timings


def table(ratios: list[Ratio], old: str = "Old", new: str = "New") -> list[str]:
    lines = [f"| Tier | Case | {old} ns | {new} ns | Ratio | Interval | Rounds |"]
    lines += ["|---|---|--:|--:|--:|---|--:|"]
    return lines + [
        f"| {r.tier} | `{r.case}` | {r.old_ns:,.0f} | {r.new_ns:,.0f} | {r.ratio:.3f} "
        f"| {r.low:.3f} to {r.high:.3f} | {r.rounds} |"
        for r in ratios
    ]


def summary(commit: str, ratios: list[Ratio], unmatched: list[str], tolerance: float) -> list[str]:
    slower = [r for r in ratios if r.slower]
    lines = [f"## Time against {commit[:12]}", ""]
    lines += [f"{len(slower)} of {len(ratios)} cases are surely over {tolerance:.1%} slower.", ""]
    if slower:
        lines += [*table(slower), ""]
    lines += ["| Tier | Cases | Geometric mean | Least ratio | Greatest ratio |"]
    lines += ["|---|--:|--:|--:|--:|"]
    for tier in dict.fromkeys(r.tier for r in ratios):
        each = [r.ratio for r in ratios if r.tier == tier]
        mean = statistics.geometric_mean(each)
        lines.append(f"| {tier} | {len(each)} | {mean:.3f} | {min(each):.3f} | {max(each):.3f} |")
    if unmatched:
        lines += ["", f"In one revision only, so not compared: `{'`, `'.join(unmatched)}`."]
    return lines


def report(commit: str, ratios: list[Ratio], unmatched: list[str], tolerance: float) -> None:
    head = summary(commit, ratios, unmatched, tolerance)
    legend = (
        f"A ratio is the new time over the old. An interval holds with {CONFIDENCE:.0%} "
        f"confidence; those of the cases that were timed again, with more rounds, all hold "
        f"together with {1 - FALSE_ALARM:.1%}."
    )
    details = ["<details><summary>All cases</summary>", "", *table(ratios), "", "</details>"]
    (OUTPUT / "times.md").write_text("\n".join([*head, "", legend, "", *details, ""]))
    facts = {
        "against": commit,
        "machine": platform.machine(),
        "tolerance": tolerance,
        "passed": not any(r.slower for r in ratios),
        "unmatched": unmatched,
        "cases": [asdict(r) for r in ratios],
    }
    (OUTPUT / "times.json").write_text(json.dumps(facts, indent=1, allow_nan=False) + "\n")
    print("", *head, "", "Every ratio: build/perf-check/times.md and times.json", sep="\n")


def build_timed() -> Path:
    """The folder is the gate's own, so another compiler may start it afresh."""
    folder = ROOT / "build/timed"
    if change := compiler_change(folder):
        print(f"Removing build/timed, which was configured with {change}")
        shutil.rmtree(folder)
    return build(ROOT, "timed", [f"-DCMAKE_C_FLAGS={os.environ.get('CFLAGS', '')} {STEADY_LAYOUT}"])


def check(revision: str, wanted_tiers: list[str], selection: Selection, tolerance: float) -> bool:
    for stale in OUTPUT.glob("times.*"):
        stale.unlink()
    commit = resolve(revision)
    if not run("git", "diff", "--name-only", commit, "--").stdout:
        print(f"The working tree is the same as {revision}, so the times will show only noise")
    new = build_timed()
    old = build_like(new, commit)

    # A tier that only the old revision runs is asked of the new one too, which then fails.
    tiers = ask(old, "tiers")
    if absent := [tier for tier in wanted_tiers if tier not in tiers]:
        raise GateError(f"this CPU runs {', '.join(tiers)}, but not {', '.join(absent)}")
    ours = selection.among(ask(new, "cases"))
    theirs = [name for name in ask(old, "cases") if name in selection]
    shared = [name for name in ours if name in theirs]
    if not shared:
        raise GateError(f"nothing was compared, as {revision} has none of those cases")
    unmatched = sorted(set(ours) ^ set(theirs))
    cases = [Case(tier, name) for tier in wanted_tiers or tiers for name in shared]

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ratios = judge(partial(measure, (old, new)), cases, tolerance)
    report(commit, ratios, unmatched, tolerance)
    return not any(r.slower for r in ratios)
