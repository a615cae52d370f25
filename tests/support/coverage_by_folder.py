"""Sums gcovr's JSON summary by folder, and fails if one is under 90% of its lines."""

import json
import sys
from collections import Counter
from pathlib import Path

LEAST_PERCENT = 90


def folder_of(filename):
    """Each tier, and each format, counts apart."""
    return "/".join(Path(filename).parent.parts[:2])


def main():
    lines, covered = Counter(), Counter()
    for file in json.load(sys.stdin)["files"]:
        for folder in (folder_of(file["filename"]), "total"):
            lines[folder] += file["line_total"]
            covered[folder] += file["line_covered"]
    percents = {folder: 100 * covered[folder] / n for folder, n in sorted(lines.items()) if n}
    for folder, percent in sorted(percents.items(), key=lambda item: item[0] == "total"):
        print(f"{folder:20} {covered[folder]:6} of {lines[folder]:6} {percent:6.1f}%")
    low = [folder for folder, percent in percents.items() if percent < LEAST_PERCENT]
    if low or not percents:
        sys.exit(f"under {LEAST_PERCENT}%: {', '.join(low) or 'no lines were counted'}")


if __name__ == "__main__":
    main()
