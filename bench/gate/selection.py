"""The cases that the user asked for."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .driver import GateError


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None


@dataclass(frozen=True)
class Selection:
    """The cases that match any of the patterns. Without a pattern, all cases."""

    patterns: Sequence[re.Pattern[str]] = ()

    def __contains__(self, case: str) -> bool:
        return not self.patterns or any(each.search(case) for each in self.patterns)

    def among(self, cases: Sequence[str]) -> list[str]:
        """Each pattern must match, or a mistyped one would leave its cases unchecked."""
        if twice := {case for case in cases if cases.count(case) > 1}:
            raise GateError(f"two cases have the same name: {', '.join(sorted(twice))}")
        for each in self.patterns:
            if not any(map(each.search, cases)):
                raise GateError(
                    f"no case matches {each.pattern!r}; ./dev perf-check --list names the cases"
                )
        return [case for case in cases if case in self]
