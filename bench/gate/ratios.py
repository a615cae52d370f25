"""From paired timings to ratios, intervals and a verdict.

A sample is one round's new time over its old time. The estimate is their median, and its interval
is that of the sign test, which assumes nothing of the noise but that rounds are independent.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

FIRST_ROUNDS = 9
RETRIAL_ROUNDS = 100
CONFIDENCE = 0.95
# The chance that a whole run fails although no case is slower than the tolerance allows.
FALSE_ALARM = 0.001


@dataclass(frozen=True)
class Case:
    tier: str
    name: str


@dataclass(frozen=True)
class Ratio:
    tier: str
    case: str
    old_ns: float
    new_ns: float
    ratio: float
    low: float
    high: float
    confidence: float
    rounds: int
    slower: bool


# For each case, the old and the new time of each round.
Timings = dict[Case, list[tuple[float, float]]]


def median_interval(samples: Sequence[float], confidence: float) -> tuple[float, float]:
    """The narrowest pair of order statistics that holds the true median that often."""
    ordered, n = sorted(samples), len(samples)
    interval, tail = (0.0, math.inf), 0
    for dropped in range(n // 2):
        tail += math.comb(n, dropped)
        if 2 * tail / 2**n > 1 - confidence:
            break
        interval = ordered[dropped], ordered[-1 - dropped]
    return interval


def summarize(timings: Timings, confidence: float, limit: float) -> dict[Case, Ratio]:
    ratios = {}
    for case, pairs in timings.items():
        samples = [new / old for old, new in pairs]
        low, high = median_interval(samples, confidence)
        ratios[case] = Ratio(
            tier=case.tier,
            case=case.name,
            old_ns=statistics.median(old for old, _ in pairs),
            new_ns=statistics.median(new for _, new in pairs),
            ratio=statistics.median(samples),
            low=low,
            high=high,
            confidence=confidence,
            rounds=len(pairs),
            slower=low > limit,
        )
    return ratios


def judge(
    measure: Callable[[list[Case], int], Timings], cases: list[Case], tolerance: float
) -> list[Ratio]:
    """The first rounds only name suspects. Those are judged on fresh rounds alone, as the luck that
    made them suspects must not count twice, and share the chance of a false alarm (Bonferroni)."""
    limit = 1 + tolerance
    ratios = summarize(measure(cases, FIRST_ROUNDS), CONFIDENCE, math.inf)
    if suspects := [case for case in cases if ratios[case].ratio > limit]:
        confidence = 1 - FALSE_ALARM / len(suspects)
        ratios |= summarize(measure(suspects, RETRIAL_ROUNDS), confidence, limit)
    return list(ratios.values())
