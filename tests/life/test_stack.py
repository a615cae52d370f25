"""The deepest inputs that the limits allow, on a small stack. For the optimized build."""

import itertools
import json

import lance
import pyarrow as pa
import pytest

from life.sources import rows_of, save, save_ipc

DEEP_CLAUSES = {
    "parentheses": "id = 2 OR id < 9 AND (" * 1000 + "id = 1" + ")" * 1000,
    "columns": "id = 2 OR id = twin AND (" * 1000 + "id = 1" + ")" * 1000,
    "negations": "NOT (id <> twin OR " * 1000 + "id BETWEEN 1 AND 2" + ")" * 1000,
    "nots": "NOT " * 20_000 + "id IN (1, 2)" + " IS TRUE" * 20_000,
}


@pytest.mark.parametrize("clause", DEEP_CLAUSES)
def test_a_deep_clause(run, tmp_path, clause):
    path = save(pa.table({"id": range(80), "twin": range(80)}), tmp_path, "zstd", fragments=20)
    where = DEEP_CLAUSES[clause]
    for job in ["scan", "filter", "scan-zonemap", "descriptor"]:
        assert [row["id"] for row in rows_of(run("stack", job, path, where, threads=3))] == [1, 2]
    assert run("stack", "explain", path, where).stdout.startswith("2\n")


@pytest.mark.parametrize(
    ("before", "after"), [("f(", ")"), ("1 + (", ")"), ("CASE WHEN (", ") THEN 1 END"), ("-(", ")")]
)
def test_a_deep_residual(run, tmp_path, before, after):
    path = save_ipc(pa.table({"id": range(3)}), tmp_path / "data")
    levels = 499 if "CASE" in before else 1000
    where = f"id = 1 AND {before * levels}id{after * levels} = 5"
    assert rows_of(run("stack", "filter", path, where)) == [{"id": 1}]


# What surrounds an operand, how often it may, the operand, and a test that only row 1 passes.
DEEP_OPERANDS = {
    "sums": ("twin - (", ")", 128, "id", "= 1"),
    "signs": ("abs(", ")", 128, "id", "= 1"),
    "floats": ("1e0 * (", ")", 128, "id", "= 1"),
    "casts": ("CAST(CAST(", " AS VARCHAR) AS INT)", 64, "id", "= 1"),
    "strings": ("lower(", ")", 128, "word", "= 'é'"),
    "items": ("places[", "]", 128, "id", "= 1"),
    "zones": ("timezone('Asia/Tokyo', ", ")", 128, "t", "= '1970-01-01 00:00:01Z'"),
    "values": ("CASE WHEN id = twin THEN ", " END", 128, "id", "= 1"),
    "conditions": ("CASE WHEN ", " = 1 THEN 1 END", 10, "id", "= 1"),
    "coalesce": ("coalesce(NULL, ", ")", 128, "id", "= 1"),
}


@pytest.mark.parametrize("operand", DEEP_OPERANDS)
def test_a_deep_operand(run, tmp_path, operand):
    """At the bottom of a deep clause."""
    before, after, levels, inner, test = DEEP_OPERANDS[operand]
    columns = {"id": range(3), "twin": range(3), "word": ["a", "É", None], "places": [[1, 2]] * 3}
    table = pa.table(columns | {"t": pa.array(range(3), pa.timestamp("s", "UTC"))})
    path, rest = save_ipc(table, tmp_path / "data"), 999 - 2 * levels
    where = f"{before * levels}{inner}{after * levels} {test}"
    where = "id > twin OR id = twin AND (" * rest + where + ")" * rest
    for job in ["scan", "filter-all", "scan-zonemap", "descriptor"]:
        assert [row["id"] for row in rows_of(run("stack", job, path, where, threads=3))] == [1]
    assert run("stack", "explain", path, where).stdout.startswith("1\n")


def nest(kind, levels):
    """A column of that many types, with the values 0 to 3 at the bottom."""
    array = pa.array(range(4))
    for _ in range(levels - 1):
        if kind == "struct":
            array = pa.StructArray.from_arrays([array], ["f"])
        elif kind == "fixed list":
            array = pa.FixedSizeListArray.from_arrays(array, 1)
        else:
            array = pa.ListArray.from_arrays(range(5), array)
    return pa.table({"id": range(4), "f": array})


@pytest.mark.parametrize(
    ("kind", "format"),
    [*itertools.product(["struct", "list"], ["zstd", "2.0", "2.1"]), ("fixed list", "2.0")],
)
def test_deep_types(run, tmp_path, kind, format):
    table = nest(kind, 64)
    path = save(table, tmp_path, format)
    column = ".".join("f" * 64) if kind == "struct" else "id"
    where = f"{column} IN (1, 2)"
    jobs = "scan scan-memory scan-stream scan-zonemap filter descriptor write-file write-stream"
    for job in jobs.split():
        assert rows_of(run("stack", job, path, where, column)) == table.slice(1, 2).to_pylist()
    assert run("stack", "explain", path, where).stdout.startswith("2\n")
    assert rows_of(run("stack", "take", path, f"{2**32} 1")) == table.take([2, 1]).to_pylist()
    assert len(run("stack", "write-table", path).stdout.splitlines()) > 4
    zones = rows_of(run("stack", "store-segments", path, column=column, threads=2))
    assert [(zone["min"], zone["max"]) for zone in zones] == [(0, 1), (2, 3)]


@pytest.mark.parametrize(("before", "after"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_in_lance(run, tmp_path, before, after):
    text = before * 1000 + "1" + after * 1000
    lance.write_dataset(pa.table({"j": pa.array([text], pa.json_())}), tmp_path / "data")
    assert rows_of(run("stack", "scan", "data")) == [{"j": text}]


@pytest.mark.parametrize(("before", "after"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_in_a_descriptor(run, before, after):
    def descriptor(levels):
        schema = json.dumps('{"type":"struct","fields":[]}')
        return (
            '{"descriptorVersion":1,"datasetUri":"data","resolvedVersion":1,"splits":[],'
            f'"sparkReadSchemaJson":{schema},"projectedReadSchemaJson":{schema},'
            f'"notes":{before * (levels - 1)}1{after * (levels - 1)}}}'
        )

    assert rows_of(run("stack", "reprint", where=descriptor(256))) == [json.loads(descriptor(256))]
    for levels in [257, 2048]:
        done = run("stack", "reprint", where=descriptor(levels), status=1)
        assert "the descriptor is nested more than 256 deep" in done.stderr


def test_deep_json_in_a_tag(run, tmp_path):
    path = save(pa.table({"id": [1]}), tmp_path, "2.1", fragments=1)
    lance.dataset(path).tags.create("tagged", 1)
    (path / "_refs/tags/tagged.json").write_text('{"a":' * 2048 + "1" + "}" * 2048)
    assert "nested more than 256 deep" in run("stack", "scan-tag", path, status=1).stderr
