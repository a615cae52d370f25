"""Parameters in descriptors and on the command line. Python's comparisons give the rows."""

import json
import math
import subprocess
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from caps import TOOL
from helpers import numbered

COLUMNS = {
    "n": [0, -(2**63), 1200, 2**63 - 1],
    "f": [0.1, 5e-324, -math.inf, 1.7976931348623157e308],
    "price": [Decimal("-0.05"), Decimal("0"), Decimal("1200"), Decimal(10**25)],
    "s": ["", "x' OR TRUE --", "a=b:c\\", "nul\0é"],
    "b": [b"", b"\xff\0", b"\xff", b"a"],
    "flag": [True, False, None, True],
    "d": [date(1, 1, 1), date(1969, 12, 31), date(2024, 2, 29), date(9999, 12, 31)],
    "wall": [datetime(1969, 12, 31, 23, 59, 59, n) for n in range(4)],
    "ts": [datetime(2024, 10, 27, n, 30, tzinfo=UTC) for n in range(4)],
}


@pytest.fixture
def path(tmp_path):
    pq.write_table(numbered(pa.table(COLUMNS)), tmp_path / "rows.parquet")
    return tmp_path / "rows.parquet"


def rows_of(text):
    return pa.table(tamis.run(text))["#"].to_pylist()


def planned(path, where, params):
    descriptor = tamis.plan(path, where, ["#"], params=params, time_zone="Europe/Paris")
    assert json.loads(descriptor.to_json())["pushedFilterSql"] == where
    return rows_of((descriptor.extract_split(0) if descriptor.splits else descriptor).to_json())


@pytest.mark.parametrize("name", COLUMNS)
def test_a_descriptor_keeps_each_value(path, name):
    values = COLUMNS[name]
    for value in values:
        equal = [i for i, other in enumerate(values) if other == value and value is not None]
        assert planned(path, f"{name} = $v", {"v": value}) == equal
    assert planned(path, f"{name} IN ?", [values[1:3]])[0] == 1


@pytest.mark.parametrize(
    ("where", "value", "rows"),
    [
        ("ts = ?", datetime(2024, 10, 27, 2, 30), [1]),
        ("ts + ? = '2024-10-26 01:30:00Z'", timedelta(days=-1), [1]),
        ("CAST(ts AS TIME) = ?", time(2, 30), [0, 1]),
        ("f < ?", math.nan, [0, 1, 2, 3]),
        ("f / ? > 0", -0.0, [2]),
        ("n // ? = 171", 7, [2]),
        ("n IN ?", [], []),
        ("n IN ?", pa.array(range(1, 5000)), [2]),
    ],
)
def test_a_stored_value_keeps_its_type(path, where, value, rows):
    assert planned(path, where, [value]) == rows


@pytest.mark.parametrize(
    "value",
    [
        1,
        [[None]],
        {"type": "other"},
        {"type": "integer", "text": "1.5"},
        {"type": "integer", "text": "1 OR TRUE"},
        {"type": "binary", "hex": "abc"},
        {"type": "date"},
        {"type": "date", "seconds": 0, "months": 1},
    ],
)
def test_a_damaged_value_is_named(path, value):
    fields = json.loads(tamis.plan(path, "n = $v", params={"v": 1}).to_json())
    with pytest.raises(tamis.Error, match='the parameter "v" has no valid value'):
        tamis.run(json.dumps(fields | {"parameters": {"v": value}}))


def tool(command, path, where, params, *more):
    flags = [word for param in params for word in ("--param", param)]
    words = [TOOL, command, path, "--where", where, *flags, *more]
    return subprocess.run(words, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("where", "params", "rows"),
    [
        ("s = $s", ["s=x' OR TRUE --"], [1]),
        ("s IN ($s)", ["s=a=b:c\\", "other=1", "S="], [0, 2]),
        ("n IN ($n)", ["n=1200"], [2]),
        ("d > ? AND n // ? = 171", ["1:DATE=1970-01-01", "2:int=7"], [2]),
        ("d + $step = '2024-03-29'", ["step:INTERVAL=1 month"], [2]),
        ("f < :f", ["f:FLOAT=0.1"], [0, 1, 2]),
    ],
)
def test_the_tool_takes_parameters(path, where, params, rows):
    assert tool("scan", path, where, params, "--count").stdout == f"{len(rows)}\n"
    assert tool("explain", path, where, params).returncode == 0
    assert rows_of(tool("plan", path, where, params, "--columns", '"#"').stdout) == rows


@pytest.mark.parametrize(
    ("param", "message"),
    [
        ("v", "takes NAME[:TYPE]=VALUE"),
        ("=1", "takes NAME[:TYPE]=VALUE"),
        ("v:INT=x", "'x' is not a value of the type 'INT'"),
        ("v:NOPE=1", "an unknown type"),
        ("w=1", 'no value is given for "v"'),
    ],
)
def test_the_tool_names_a_bad_parameter(path, param, message):
    result = tool("scan", path, "n = $v", [param])
    assert result.returncode
    assert message in result.stderr
