"""The results of a race, as tables and as a chart."""

import importlib.metadata
import os
import platform
import re
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tamis

from race.contest import TAMIS

PEERS = [
    "pyarrow",
    "polars",
    "duckdb",
    "datafusion",
    "numpy",
    "pylance",
    "vortex-data",
    "chdb",
    "pyspark",
]

OTHER_HEATS = {"small": "1,024 rows", "large": "8M rows", "cores": "All cores", "avx2": "AVX2"}
# The geometric mean, and the worst.
TARGETS = {
    "Predicate to bitmap": (4.5, 1),
    "Filter a batch": (1.8, 1),
    "Computed filters": (2, 1),
    "Join keys": (2, 2),
    "Zonemap": (3, 1.5),
    "Vectors": (3, 1),
    "Parquet, snappy": (2, 1.3),
    "Parquet, zstd": (1.5, 1.1),
    "Parquet, plain queries": (1, 1),
    "Lance scans": (6, 3),
    "Lance against Vortex": (1, 1),
    "Lance index": (4, 2),
    "In Polars, scans": (1.5, 1),
    "In Polars, other queries": (1, 1),
    "In DuckDB, scans": (1.5, 1),
    "In DuckDB, other queries": (1, 1),
}

Result = dict[str, Any]


def setup() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS)
    cpu = f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    return f"{cpu}, tier {tamis.isa()}; {versions}"


def _fastest_peer(result: Result) -> str:
    return str(next(engine for engine in result["engines"] if engine != TAMIS))


def _seconds(result: Result, engine: str) -> float:
    return float(result["engines"][engine]["seconds"])


def ratio(result: Result) -> float:
    return _seconds(result, _fastest_peer(result)) / _seconds(result, TAMIS)


def _time(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{1000 * seconds:.3g} ms" if seconds >= 1e-4 else f"{1e6 * seconds:.3g} µs"


def _times(factor: float) -> str:
    return f"**{factor:.2f}**" if factor < 1 else f"{factor:.1f}"


def progress(result: Result) -> str:
    times = ", ".join(f"{name} {_time(_seconds(result, name))}" for name in result["engines"])
    return f"{ratio(result):6.2f}  {result['name']}: {times}"


def _table(heading: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows])


def _ratios(heat: list[Result], group: str) -> list[float]:
    return [ratio(result) for result in heat if result["group"] == group]


def _summary(results: dict[str, Any], heats: list[str]) -> str:
    def cell(ratios: list[float]) -> str:
        mean = statistics.geometric_mean(ratios or [1])
        return f"{_times(mean)} ({_times(min(ratios))})" if ratios else ""

    return _table(
        ["Geometric mean (worst)", "Target", *(OTHER_HEATS.get(h, "1M rows") for h in heats)],
        (
            [group, f"{mean} ({worst})", *(cell(_ratios(results[h], group)) for h in heats)]
            for group, (mean, worst) in TARGETS.items()
        ),
    )


def _details(results: dict[str, Any], heats: list[str], group: str) -> str:
    def row(result: Result) -> list[str]:
        peer = _fastest_peer(result)
        others = [
            "".join(_times(ratio(r)) for r in results[heat] if r["name"] == result["name"])
            for heat in heats[1:]
        ]
        times = [_time(_seconds(result, engine)) for engine in [peer, TAMIS]]
        return [result["name"], peer, *times, _times(ratio(result)), *others]

    heading = [group, "Fastest peer", "Its time", TAMIS, "Ratio"]
    return _table(
        heading + [OTHER_HEATS[heat] for heat in heats[1:]],
        (row(result) for result in results[heats[0]] if result["group"] == group),
    )


def _scaling(results: list[Result]) -> str:
    *jobs, memory = results
    table = _table(
        ["Job", "4M rows, one thread", "Speed on two threads", "Time on 40M rows"],
        ([j["name"], _time(j["seconds"]), f"{j['two']:.2f}", f"{j['tenfold']:.1f}"] for j in jobs),
    )
    small, large = memory["heap"]
    return f"{table}\n\nA full Lance scan needs {small} MiB of heap on 4M rows, and {large} on 40M."


def _reading(results: list[Result]) -> str:
    forms = list(results[0]["seconds"])
    times = {r["name"]: [r["seconds"][form] for form in forms] for r in results}
    return _table(
        ["Scan", *(title for form in forms for title in (f"{form}, read", "Against mapped"))],
        (
            [f"`{name}`", *(c for read, maps in pairs for c in (_time(read), f"{read / maps:.2f}"))]
            for name, pairs in times.items()
        ),
    )


def _encoded(results: list[Result]) -> str:
    rows = ([r["name"], _time(r["seconds"]), f"{r['ratio']:.2f}"] for r in results)
    return _table(["Count", "Time", "Against its reference"], rows)


def _s3(results: list[Result]) -> str:
    return _table(
        ["100 files on S3", "Ranges", "MB", "All requests", "20 ms a read", "20 ms a request"],
        (
            [
                f"{r['form']}, {r['engine']}",
                *(str(r["ranges"]), f"{r['bytes'] / 1e6:.1f}", str(r["requests"])),
                *(f"{r[delayed]:.2f} s" for delayed in ("reads", "all requests")),
            ]
            for r in results
        ),
    )


def _spark(results: list[Result]) -> str:
    forms = ["Parquet", "Lance"]

    def speed(result: Result, form: str) -> float:
        return float(result["seconds"]["Spark"] / result["seconds"][form])

    rows = [
        [
            f"`{r['name']}`" if r["is_filtered"] else r["name"],
            _time(r["seconds"]["Spark"]),
            *(c for form in forms for c in (_time(r["seconds"][form]), _times(speed(r, form)))),
        ]
        for r in results
    ]
    if filtered := [r for r in results if r["is_filtered"]]:
        means = (statistics.geometric_mean(speed(r, form) for r in filtered) for form in forms)
        rows.append(["Filtered, geometric mean", "", *(c for m in means for c in ("", _times(m)))])
    titles = (title for form in forms for title in (f"Tamis on {form}", "Ratio"))
    return _table(["In Spark", "Its own reader", *titles], rows)


def markdown(results: dict[str, Any]) -> str:
    heats = [heat for heat in ["million", *OTHER_HEATS] if results.get(heat)]
    parts = [results["setup"]]
    if heats:
        groups = [group for group in TARGETS if _ratios(results[heats[0]], group)]
        parts += [_summary(results, heats), *(_details(results, heats, g) for g in groups)]
    if "scaling" in results:
        parts.append(_scaling(results["scaling"]))
    if "reading" in results:
        parts.append(_reading(results["reading"]))
    if "encoded" in results:
        parts.append(_encoded(results["encoded"]))
    if "s3" in results:
        parts.append(_s3(results["s3"]))
    if "spark" in results:
        parts.append(_spark(results["spark"]))
    return "\n\n".join(parts)


def draw(results: dict[str, Any], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 10})
    figure = Figure((8, 4.8), layout="constrained")
    axes = figure.subplots()
    labels = []
    for y, group in enumerate(TARGETS):
        ratios = _ratios(results["million"], group)
        mean = statistics.geometric_mean(ratios)
        axes.barh(y, mean - 1, 0.6, left=1, color="#9cc3e6")
        axes.plot(ratios, [y] * len(ratios), "o", color="#17456e", markersize=4)
        labels.append(f"{group}: {mean:.1f}×")
    ticks = [0.25, 0.5, 1, 2, 4, 8, 16, 32]
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.set_yticks(range(len(labels)), labels)
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.set_title("Speed against the fastest peer, on one thread", loc="left")
    axes.set_xlabel("A dot is a workload, and a bar their geometric mean")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
