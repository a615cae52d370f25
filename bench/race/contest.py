"""Checks that the entrants of a workload agree, and times them in turns."""

import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

TAMIS = "Tamis"
ROUNDS = 7
TURN_SECONDS = 0.01
# An idiom that is this much slower than the best of its side cannot win, and is timed no further.
HOPELESS = 2.5


@dataclass
class Entrant:
    """One way in which an engine can do the work. `is_right` judges what `run` returns."""

    engine: str
    idiom: str
    run: Callable[[], Any]
    is_right: Callable[[Any], object]


@dataclass
class Workload:
    name: str
    enter: Callable[[], list[Entrant]]  # loads the data, untimed


def turn(run: Callable[[], object]) -> float:
    """The best of some calls in a row, so that each entrant finds its own data in the caches."""
    best, calls, deadline = float("inf"), 0, time.perf_counter() + TURN_SECONDS
    while time.perf_counter() < deadline or (calls < 2 and best < 5 * TURN_SECONDS):
        start = time.perf_counter()
        run()
        best = min(best, time.perf_counter() - start)
        calls += 1
    return best


def time_in_turns(runs: list[Callable[[], object]]) -> list[float]:
    """The median turn of each."""
    gc.disable()
    rounds = [[turn(run) for run in runs] for _ in range(ROUNDS)]
    gc.enable()
    return [statistics.median(turns) for turns in zip(*rounds, strict=True)]


def contest(workload: Workload) -> dict[str, dict[str, Any]]:
    """The seconds and the idiom of each engine at its best."""
    entrants = workload.enter()
    for entrant in entrants:
        if not entrant.is_right(entrant.run()):
            raise SystemExit(f"{workload.name}: {entrant.engine} ({entrant.idiom}) disagrees")

    seconds = [turn(entrant.run) for entrant in entrants]
    is_ours = [entrant.engine == TAMIS for entrant in entrants]
    best = {
        side: min(s for s, ours in zip(seconds, is_ours, strict=True) if ours == side)
        for side in is_ours
    }
    finalists = [i for i, s in enumerate(seconds) if s < HOPELESS * best[is_ours[i]]]
    for i, final in zip(
        finalists, time_in_turns([entrants[i].run for i in finalists]), strict=True
    ):
        seconds[i] = final

    results: dict[str, dict[str, Any]] = {}
    for elapsed, entrant in sorted(zip(seconds, entrants, strict=True), key=lambda pair: pair[0]):
        results.setdefault(entrant.engine, {"seconds": elapsed, "idiom": entrant.idiom})
    return results
