"""`tamis scan` and `tamis explain`: which rows and columns come out, and what a bad query gets."""

import math

import pyarrow as pa
import pyarrow.compute as pc
import pytest

ROWS = 30_000
WHERE = "n < 40"


@pytest.fixture(scope="module")
def table():
    return pa.table(
        {
            "id": range(ROWS),
            "n": pa.array([i * 37 % 101 if i % 11 else None for i in range(ROWS)], pa.int32()),
            "label": [f"row {i}" for i in range(ROWS)],
        }
    )


@pytest.fixture
def folder(table, save, tmp_path):
    for part in range(3):
        save(table.slice(part * ROWS // 3, ROWS // 3), f"parts/{part}.arrow", batch_rows=3001)
    return tmp_path / "parts"


@pytest.fixture(scope="module")
def passing(table):
    return table.filter(pc.field("n") < 40)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(
    ("offset", "limit"), [(0, 0), (0, 1), (3599, 5), (1, 7000), (9000, 2**63 - 1), (2**63 - 1, 9)]
)
def test_a_window_of_the_rows_that_pass(tamis, folder, passing, threads, offset, limit):
    query = [folder, "--where", WHERE, "--offset", offset, "--limit", limit, "--threads", threads]
    expected = passing.slice(min(offset, ROWS), min(limit, ROWS))
    assert tamis.table(*query).equals(expected)
    assert tamis.count(*query) == len(expected)


@pytest.mark.parametrize("size", [1, 100, 2**63 - 1])
def test_batch_size(tamis, folder, passing, size):
    found = tamis.table(folder, "--where", WHERE, f"--batch-size={size}", "--limit=2000")
    assert found.equals(passing.slice(0, 2000))
    assert all(0 < len(batch) <= size for batch in found.to_batches())


def test_columns_come_in_the_order_asked(tamis, folder, passing):
    found = tamis.table(folder, "--where", WHERE, "--columns", "label, id")
    assert found.equals(passing.select(["label", "id"]))


def test_awkward_column_names(tamis, save):
    path = save(pa.table({"a,b": [1], "unit cost": [2], 'in"': [3], "m": [{"x": 4, "y": 5}]}))
    found = tamis.table(path, "--columns", '"a,b",unit cost,m.y,in"')
    assert found.to_pylist() == [{"a,b": 1, "unit cost": 2, "m": {"y": 5}, 'in"': 3}]


def test_float_order(tamis, save):
    query = [save(pa.table({"x": [1.0, math.nan, 3.0]})), "--where", "x > 2"]
    assert tamis.count(*query) == tamis.count(*query, "--float-order", "sql") == 2
    assert tamis.count(*query, "--float-order", "ieee") == 1


def test_one_scan_feeds_another(tamis, folder, passing):
    first = tamis.run("scan", folder, "--where", WHERE, "--format", "arrow").stdout
    found = tamis.table("-", "--where", "id >= 20000", input=first)
    assert found.equals(passing.filter(pc.field("id") >= 20000))


def test_stats(tamis, folder, passing):
    assert tamis.stats(folder, "--where", WHERE) == {
        "fragments_total": 3,
        "fragments_read": 3,
        "rows_read": ROWS,
        "rows_skipped": 0,
        "rows_accepted": 0,
        "rows_out": len(passing),
    }


def test_a_limit_leaves_later_files_unread(tamis, folder):
    stats = tamis.stats(folder, "--where", WHERE, "--limit", 5, "--threads", 1)
    assert (stats["fragments_total"], stats["fragments_read"], stats["rows_out"]) == (3, 1, 5)


def test_explain_shows_the_bound_filter(tamis, folder):
    plan = tamis.text("explain", folder, "--where", "n >= 3.25", "--columns", "label", "--limit=17")
    assert "n >= 4" in plan
    assert "label" in plan
    assert "17" in plan


@pytest.mark.parametrize(
    ("where", "pushed", "residual"),
    [
        ("n < 4 AND n / 2 < id AND id > 2", "n < 4 AND id > 2", "n / 2 < id"),
        ("n < 4 OR reverse(label) = 'X'", "none", "n < 4 OR reverse(label) = 'X'"),
        ("label = '\x1b[2J\x9b' AND f(n -- é\n)", "label = '?[2J?'", "f(n -- é\n)"),
    ],
)
def test_explain_splits_an_unsupported_filter(tamis, folder, where, pushed, residual):
    result = tamis.run("explain", folder, "--where", where, status=3)
    assert result.stdout.decode() == f"pushed: {pushed}\nresidual: {residual}\n"
    assert b"not supported" in result.stderr


@pytest.mark.parametrize("command", ["scan", "explain"])
@pytest.mark.parametrize(
    ("flag", "value", "status", "words"),
    [
        ("--where", "n < 4 AND AND id > 1", 1, ["position 11", "AND"]),
        ("--where", "(n < 4", 1, ["position 7", ")"]),
        ("--where", "label = 'open", 1, ["position 9"]),
        ("--where", "", 1, ["position 1"]),
        ("--where", "lable = 'x'", 1, ["'lable'", "did you mean 'label'"]),
        ("--columns", "id,lable", 1, ["'lable'", "did you mean 'label'"]),
        ("--columns", "n.x", 1, ["'n'", "int32", "not a struct"]),
        ("--where", "n = DATE '2024-01-01'", 1, ["int32", "date"]),
        ("--where", "label < n", 1, ["string", "int32"]),
        ("--where", "(" * 1001 + "n = 1" + ")" * 1001, 1, ["1000"]),
        ("--where", "n / 2 < 4", 3, ["not supported", "/"]),
        ("--where", "reverse(label) = 'X'", 3, ["not supported", "reverse"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_query(tamis, save, table, command, flag, value, status, words):
    message = tamis.error(command, save(table.slice(0, 1)), flag, value, status=status)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize("command", ["scan", "explain", "schema"])
def test_a_missing_source(tamis, tmp_path, command):
    message = tamis.error(command, tmp_path / "absent")
    assert str(tmp_path / "absent") in message
    assert "No such file" in message


def test_the_last_field_of_a_wide_struct_in_a_dictionary(tamis, save):
    """Its number among the fields must not be taken for one among the schema's."""
    values = pa.array([{f"f{i}": i * sign for i in range(200)} for sign in [1, -1]])
    codes = [0, 1, 1, 0, 1]
    path = save(pa.table({"d": pa.DictionaryArray.from_arrays(codes, values), "id": range(5)}))
    for field in [3, 7, 15, 199]:
        found = tamis.table(path, "--where", f"d.f{field} < 0 AND id > 1", "--columns", "id")
        assert found["id"].to_pylist() == [2, 4]
