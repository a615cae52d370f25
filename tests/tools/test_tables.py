"""The Markdown that `./dev tables` makes of Google Benchmark's report."""

from tables import markdown


def result(name, speed, **more):
    return {"run_name": f"{name}/manual_time", "GB/s": speed, "ratio": speed / 50, **more}


def tables(*results):
    text = markdown({"context": {"date": "2020-02-03T04:05:06+00:00"}, "benchmarks": results})
    assert "2020-02-03." in text
    return text[text.index("###") :].splitlines()


def test_a_table_for_each_family():
    assert tables(
        result("range/int8/L2/scalar", 0.5),
        result("range/int8/L2/neon", 25),
        result("range/int8/memory/neon", 10),
        result("count/L2/scalar", 5),
    ) == [
        *("### `range`", ""),
        "| Benchmark | `scalar`, L2 | `neon`, L2 | `neon`, memory |",
        "|---|--:|--:|--:|",
        "| `range/int8` | 0.5 (0.01) | 25.0 (0.50) | 10.0 (0.20) |",
        *("", "### `count`", ""),
        *("| Benchmark | `scalar`, L2 |", "|---|--:|", "| `count` | 5.0 (0.10) |"),
    ]


def test_repetitions_give_their_median():
    name = "count/L2/scalar"
    runs = [result(name, speed) for speed in (1, 2, 9)]
    summary = {"mean": 4, "median": 2, "stddev": 4.4}
    runs += [result(name, speed, aggregate_name=kind) for kind, speed in summary.items()]
    assert tables(*runs)[-1] == "| `count` | 2.0 (0.04) |"
