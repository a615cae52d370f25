"""Usage: tables.py TAMIS_BENCH [REGEX] [FLAG]...

Times the kernels whose names start with a match of REGEX, and prints a Markdown table for each
family. The flags are those of Google Benchmark.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LEGEND = """\
Figures are GB/s of input, from one run. In parentheses is the ratio to a plain read of the same
input; for `decode`, to a `memcpy` of as many bytes. L2 is an input of 256 KiB, and memory one that
fits no cache."""

Results = dict[str, dict[str, Any]]  # of one kernel, by the heading of their column


def best_tier(program: str) -> str:
    """Benchmarks are named family/case/size/tier, and listed with their tiers in rising order."""
    command = [program, "--benchmark_list_tests", "--benchmark_filter=/L2/"]
    return subprocess.check_output(command, text=True).split("/L2/")[-1].split("/")[0].strip()


def cpu_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, "an unnamed CPU")


def table(rows: dict[str, Results]) -> str:
    headings = list(next(iter(rows.values())))
    lines = [f"| Benchmark | {' | '.join(headings)} |", "|---|" + "--:|" * len(headings)]
    for name, row in rows.items():
        cells = (f"{row[h]['GB/s']:.1f} ({row[h]['ratio']:.2f})" for h in headings)
        lines.append(f"| `{name}` | {' | '.join(cells)} |")
    return "\n".join(lines)


def markdown(report: dict[str, Any]) -> str:
    families: dict[str, dict[str, Results]] = defaultdict(lambda: defaultdict(dict))
    # With repetitions, the median comes last and replaces them.
    for result in report["benchmarks"]:
        if result.get("aggregate_name", "median") == "median":
            name, size, tier = result["run_name"].removesuffix("/manual_time").rsplit("/", 2)
            families[name.split("/")[0]][name][f"`{tier}`, {size}"] = result
    parts = [f"Measured on {cpu_name()}, {report['context']['date'][:10]}.", LEGEND]
    parts += (f"### `{family}`\n\n{table(rows)}" for family, rows in families.items())
    return "\n\n".join(parts)


def main() -> int | str:
    program, *flags = sys.argv[1:]
    pattern = flags.pop(0) if flags and not flags[0].startswith("--") else ".*"
    selection = f"--benchmark_filter=^({pattern}).*/(L2|memory/{best_tier(program)})/"
    command = [program, "--benchmark_min_time=0.02", *flags, selection, "--benchmark_format=json"]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        return f"tables: no benchmark ran for '{pattern}'"
    print(markdown(json.loads(done.stdout)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
