"""The verdict on times, from made-up timings."""

import math
import random

import pytest
from gate.ratios import FIRST_ROUNDS, Case, judge, median_interval

CASES = [Case("avx2", str(number)) for number in range(200)]


def machine(seed, slowdown, noise=0.03):
    """One timing in twenty is interrupted."""
    dice = random.Random(seed)

    def time():
        return 100 * dice.lognormvariate(0, noise) * (3 if dice.random() < 0.05 else 1)

    return lambda cases, rounds: {
        case: [(time(), time() * slowdown(case, rounds)) for _ in range(rounds)] for case in cases
    }


def slower(measure):
    return [ratio.case for ratio in judge(measure, CASES, 0.05) if ratio.slower]


# The ranks are those in tables of the sign test. Five samples give no interval at 95%.
@pytest.mark.parametrize(
    ("n", "confidence", "ranks"),
    [(5, 0.95, (0, math.inf)), (9, 0.95, (2, 8)), (20, 0.95, (6, 15)), (40, 0.99, (12, 29))],
)
def test_the_interval_of_a_median(n, confidence, ranks):
    assert median_interval(range(n, 0, -1), confidence) == ranks


@pytest.mark.parametrize("factor", [0.5, 1, 1.05])
def test_noise_and_tolerated_changes_pass(factor):
    assert not any(slower(machine(seed, lambda *_: factor, noise=0.1)) for seed in range(5))


def test_one_slow_case_is_found():
    assert slower(machine(0, lambda case, _: 1.15 if case.name == "7" else 1)) == ["7"]


def test_a_slow_spell_in_the_first_rounds_passes():
    assert not slower(machine(0, lambda _, rounds: 2 if rounds == FIRST_ROUNDS else 1))
