"""The command line itself, and the commands that read no rows."""

import platform
import re
from pathlib import Path

import pyarrow as pa
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def commands(tamis):
    listed = tamis.text("--help").split("Commands:\n")[1].split("\n\n")[0]
    return [line.strip().split("  ")[0] for line in listed.splitlines()]


def test_each_way_to_ask_for_help(tamis, commands):
    assert {"scan", "explain", "schema", "cpu"} <= set(commands)
    assert tamis.text("-h") == tamis.text("help") == tamis.text("--help")
    for command in commands:
        text = tamis.text(*command.split(), "--help")
        assert f"Usage: tamis {command}" in text
        assert text == tamis.text("help", *command.split())


def test_the_manual_has_every_command_and_flag(tamis, commands):
    manual = (ROOT / "docs/cli.md").read_text()
    for command in commands:
        assert f"tamis {command}" in manual
        for flag in re.findall(r"^  (--[\w-]+)", tamis.text(*command.split(), "-h"), re.MULTILINE):
            assert f"`{flag}" in manual


def test_without_a_command_the_help_is_an_error(tamis):
    done = tamis.run(status=2)
    assert (done.stdout, done.stderr.decode()) == (b"", tamis.text("--help"))


def test_version(tamis):
    header = (ROOT / "include/tamis/base.h").read_text()
    version = re.search(r'TAMIS_VERSION "(.*)"', header)[1]
    assert tamis.text("--version") == f"tamis {version}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sacn x", "unknown command 'sacn'"),
        ("scan", "SOURCE is missing"),
        ("scan x --where a = 1", "unexpected argument '='"),
        ("scan - y", "unexpected argument 'y'"),
        ("run x y", "unexpected argument 'y'"),
        ("cpu x", "unexpected argument 'x'"),
        ("scan x --wher a", "unknown option '--wher'"),
        ("schema x --limit 1", "unknown option '--limit'"),
        ("scan x --where", "--where needs a value"),
        ("scan x --where a --where b", "--where is given twice"),
        ("scan x --count=1", "--count takes no value"),
        ("scan x --limit -1", "--limit takes a whole number of at least 0, not '-1'"),
        ("scan x --limit 1e3", "--limit takes a whole number"),
        ("scan x --limit=", "--limit takes a whole number"),
        ("scan x --offset 9223372036854775808", "--offset takes at most 9223372036854775807"),
        ("scan x --batch-size 0", "--batch-size takes a whole number of at least 1"),
        ("scan x --threads 2147483648", "--threads takes at most"),
        ("scan x --format csv", "--format takes table|jsonl|arrow, not 'csv'"),
        ("scan x --columns a,,b", "--columns holds an empty name"),
        ("scan x --columns=", "--columns holds an empty name"),
        ("scan x --output=", "--output needs the name of a file"),
        ("scan x --count --output y", "leave out --output"),
        ("scan x --output y.parquet", "does not write this format"),
        ("scan x --output y.lance", "does not write this format"),
        ("scan x --output y.arrow.zst", "does not write this format"),
    ],
)
def test_wrong_usage(tamis, line, message):
    assert message in tamis.error(*line.split(), status=2)


def test_an_argument_cannot_steer_the_terminal(tamis):
    message = tamis.error("a\x1b[2J\n\x9bz", status=2)
    assert message.isprintable()
    assert "[2J" in message


def test_a_source_that_looks_like_a_flag(tamis, save, tmp_path):
    save(pa.table({"n": [1, 2]}), "--help")
    assert tamis.count("--", "--help", cwd=tmp_path) == 2


def test_cpu_agrees_with_the_kernel(tamis):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    expected = ["scalar"]
    if platform.machine() == "aarch64":
        expected.append("neon")
    if {"sse4_2", "popcnt"} <= flags:
        expected.append("portable")
    if {"avx2", "bmi2", "f16c"} <= flags:
        expected.append("avx2")
    if {"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= flags:
        expected.append("avx512")
    assert tamis.tiers == expected
    assert tamis.text("cpu", env={"TAMIS_ISA": ""}).splitlines()[0] == expected[-1]


def test_the_environment_caps_the_tier(tamis, tier):
    assert tamis.text("cpu").splitlines()[0] == tier


def test_an_unknown_tier_is_refused(tamis, save):
    path = save(pa.table({"n": [1]}))
    for command in [["cpu"], ["scan", path, "--where", "n > 0"]]:
        message = tamis.error(*command, env={"TAMIS_ISA": "avx3"})
        assert "TAMIS_ISA" in message
        assert "scalar, portable, neon, avx2 or avx512" in message


def test_schema(tamis, save):
    schema = pa.schema(
        [
            pa.field("id", pa.uint64(), nullable=False),
            ("price", pa.decimal128(12, 2)),
            ("at", pa.timestamp("us", "Europe/Paris")),
            ("box", pa.struct([("kg", pa.float32()), ("tags", pa.list_(pa.string()))])),
            ("mode", pa.dictionary(pa.int8(), pa.large_string())),
            ("vector", pa.list_(pa.float16(), 3)),
            ("two\nlines", pa.bool_()),
        ]
    )
    assert tamis.text("schema", save(schema.empty_table())).splitlines() == [
        "id: uint64 not null",
        "price: decimal128(12, 2)",
        "at: timestamp[us, tz=Europe/Paris]",
        "box: struct<kg: float32, tags: list<string>>",
        "mode: dictionary<int8, large_string>",
        "vector: fixed_size_list<float16>[3]",
        "two\\nlines: bool",
    ]
