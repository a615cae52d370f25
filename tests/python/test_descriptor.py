"""Planning descriptors and running them. Rows are checked against pyarrow and pylance."""

import datetime
import errno
import json
import multiprocessing
import os
import pickle
import random
import re
import shutil
import uuid
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from pathlib import Path

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from helpers import read
from random_tables import Table

ROWS = 1000
TABLE = pa.table(
    {
        "id": range(ROWS),
        "mode": [["AIR", "RAIL", None][i % 3] for i in range(ROWS)],
        "m": [None if i % 7 == 0 else {"a": i, "b": str(i), "c": i / 2} for i in range(ROWS)],
    }
)


def save(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    with pa.ipc.new_file(pa.OSFile(os.fsencode(path), "wb"), table.schema) as writer:
        writer.write_table(table, max_chunksize=64)
    return path


@pytest.fixture
def dataset(tmp_path):
    return lance.write_dataset(TABLE, tmp_path / "t.lance", max_rows_per_file=200)


@pytest.fixture
def folder(tmp_path):
    for i in range(5):
        save(tmp_path / "parts" / f"{i}.arrow", TABLE.slice(200 * i, 200))
    return tmp_path / "parts"


@pytest.fixture(params=["dataset", "folder"])
def source(request):
    return request.getfixturevalue(request.param)


def ids(scan):
    return read(scan)["id"].to_pylist()


def edited(descriptor, **fields):
    return json.dumps(json.loads(descriptor.to_json()) | fields)


def struct(**types):
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    return {"type": "struct", "fields": fields}


def run_as(source, **types):
    schema = json.dumps(struct(**types))
    return tamis.run(edited(tamis.plan(source), projectedReadSchemaJson=schema))


def test_the_fields_are_those_of_lance_spark(dataset):
    fields = json.loads(tamis.plan(dataset, "id > 5", ["mode"], limit=7, batch_size=9).to_json())
    assert uuid.UUID(fields.pop("scanId")).version == 4
    assert re.fullmatch("[0-9a-f]{32}", fields.pop("datasetIdentity"))
    table_schema = json.loads(fields.pop("sparkReadSchemaJson"))
    assert [field["name"] for field in table_schema["fields"]] == TABLE.column_names
    assert json.loads(fields.pop("projectedReadSchemaJson")) == {
        "type": "struct",
        "fields": [{"name": "mode", "type": "string", "nullable": True, "metadata": {}}],
    }
    assert fields == {
        "descriptorVersion": 1,
        "datasetUri": dataset.uri,
        "resolvedVersion": 1,
        "pushedFilterSql": "id > 5",
        "limit": 7,
        "batchSize": 9,
        "storageOptions": {},
        "splits": [{"splitIndex": i, "fragmentIds": [i]} for i in range(5)],
    }


def rows_of_split(descriptor, split):
    return os.getpid(), read(tamis.run(descriptor, split))


@pytest.mark.slow
def test_splits_in_other_processes_give_the_pinned_version(dataset):
    dataset.delete("id % 10 = 3")
    expected = dataset.to_table(filter="mode = 'AIR'")
    descriptor = tamis.plan(dataset.uri, "mode = 'AIR'")

    lance.write_dataset(TABLE, dataset.uri, mode="append").delete("id < 500")
    lance.dataset(dataset.uri).optimize.compact_files()
    assert lance.dataset(dataset.uri).to_table(filter="mode = 'AIR'") != expected

    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        processes, parts = zip(*pool.map(rows_of_split, [descriptor] * 5, range(5)), strict=True)
    assert os.getpid() not in processes
    assert pa.concat_tables(parts) == read(tamis.run(descriptor)) == expected
    assert descriptor.version == tamis.run(descriptor).version == 2


def test_a_tag_on_a_branch_is_pinned(dataset):
    branch = lance.write_dataset(TABLE.slice(0, 3), dataset.create_branch("b"), mode="append")
    dataset.tags.create("t", ("b", branch.version))
    dataset.delete("id > 1")
    assert read(tamis.run(tamis.plan(dataset.uri, version="t"))) == branch.to_table()


def test_zonemaps_prune_splits(source, tmp_path):
    where, expected = "id BETWEEN 390 AND 410", list(range(390, 411))
    assert len(tamis.plan(source, where).splits) == 5

    tamis.store_zonemap(source, "id", rows_per_zone=50, index=tmp_path / "index")
    descriptor = tamis.plan(source, where, index=tmp_path / "index")
    scan = tamis.run(descriptor)
    assert (descriptor.splits, ids(scan), scan.stats["rows_read"]) == ([[1], [2]], expected, 100)
    assert ids(tamis.run(descriptor, 1)) == expected[10:]

    tamis.store_zonemap(source, "id", rows_per_zone=50)
    scan = tamis.run(tamis.plan(source, where, index=False))
    assert (ids(scan), scan.stats["rows_read"]) == (expected, ROWS)

    nothing = tamis.plan(source, "id < 0")
    assert nothing.splits == []
    assert read(tamis.run(nothing)) == TABLE.slice(0, 0)


@pytest.mark.parametrize(("limit", "splits"), [(0, 0), (1, 1), (200, 1), (201, 2), (5000, 5)])
def test_a_limit_prunes_splits(source, limit, splits):
    descriptor = tamis.plan(source, limit=limit)
    assert descriptor.splits == [[i] for i in range(splits)]
    assert ids(tamis.run(descriptor)) == list(range(min(limit, ROWS)))


def test_deleted_rows_do_not_count_towards_a_limit(dataset):
    dataset.delete("id < 150")
    assert tamis.plan(dataset, limit=51).splits == [[0], [1]]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_run_has_the_limit_once(source, threads):
    descriptor = tamis.plan(source, "mode = 'AIR'", limit=4)
    expected = [[i for i in range(200 * k, 200 * k + 200) if i % 3 == 0][:4] for k in range(5)]
    assert [ids(tamis.run(descriptor, k, threads=threads)) for k in range(5)] == expected
    assert ids(tamis.run(descriptor, threads=threads)) == expected[0]
    assert tamis.run(descriptor, threads=threads).count() == 4

    several = tamis.run(tamis.plan(source, "mode = 'AIR'", limit=150), threads=threads)
    assert (ids(several), several.count()) == (list(range(0, 450, 3)), 150)

    joined = [{"splitIndex": 7, "fragmentIds": [3, 4]}, {"splitIndex": 2, "fragmentIds": [0]}]
    assert ids(tamis.run(edited(descriptor, splits=joined))) == expected[3]
    in_turn = [*range(600, 1000, 3), 0, 3]
    assert ids(tamis.run(edited(descriptor, splits=joined, limit=len(in_turn)))) == in_turn
    assert ids(tamis.run(edited(descriptor, splits=joined), 2)) == expected[0]
    assert tamis.Descriptor.from_json(edited(descriptor, splits=joined)).split_indexes == [7, 2]


@pytest.mark.parametrize("where", [None, "mode = 'RAIL'"])
@pytest.mark.parametrize("offset", [1, 199, 200, 330, 999, 1000, 4000])
@pytest.mark.parametrize("limit", [None, 3, 250])
def test_an_offset_counts_over_the_whole_scan(source, where, offset, limit):
    passing = TABLE.filter(pc.field("mode") == "RAIL") if where else TABLE
    descriptor = tamis.plan(source, where, limit=limit, offset=offset)
    assert ids(tamis.run(descriptor)) == passing["id"].to_pylist()[offset:][:limit]


def test_files_are_pinned(folder):
    descriptor = tamis.plan(folder)
    save(folder / "00.arrow", TABLE)
    assert read(tamis.run(descriptor)) == TABLE

    before = (folder / "3.arrow").stat()
    save(folder / "3.arrow", TABLE.slice(601, 200))
    os.utime(folder / "3.arrow", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "4.arrow").unlink()
    assert ids(tamis.run(descriptor, 2)) == list(range(400, 600))
    for split, number in [(3, errno.ESTALE), (4, errno.ENOENT)]:
        with pytest.raises(tamis.Error, match=f"parts/{split}.arrow") as caught:
            tamis.run(descriptor, split)
        assert caught.value.errno == number


@pytest.mark.parametrize("name", ["a b%20#?.arrow", "é\n.arrow", os.fsdecode(b"\xff.arrow")])
@pytest.mark.parametrize("in_folder", [False, True])
def test_any_relative_path_runs_from_anywhere(tmp_path, monkeypatch, name, in_folder):
    path = save(tmp_path / name / "below" / name, TABLE)
    monkeypatch.chdir(tmp_path)
    text = tamis.plan(name if in_folder else path.relative_to(tmp_path)).to_json()
    monkeypatch.chdir("/")
    assert text.isascii()
    assert read(tamis.run(text)) == TABLE

    save(path, TABLE.slice(1))
    with pytest.raises(tamis.Error, match="changed after the scan was planned"):
        tamis.run(text)


def test_the_projected_schema_decides_the_output(source):
    table = read(run_as(source, m=struct(c="double", a="long"), id="long"))
    kind = pa.struct([("c", pa.float64()), ("a", pa.int64())])
    assert table.schema == pa.schema([("m", kind), ("id", pa.int64())])
    assert table["m"] == pa.chunked_array([pa.array(TABLE["m"].to_pylist(), kind)])
    assert sum(len(batch) for batch in run_as(source)) == ROWS


def test_pruned_and_widened_structs(source):
    pruned = read(tamis.run(tamis.plan(source, "m.a > 5", ["m.c"])))
    widened = read(tamis.run(tamis.plan(source, "m.a > 5", ["m.c"], widen_structs=True)))
    expected = TABLE.filter(pc.field("m", "a") > 5).select(["m"])
    assert pruned["m"].to_pylist() == [{"c": m["c"]} for m in expected["m"].to_pylist()]
    assert widened == expected


def array_of(element):
    return {"type": "array", "elementType": element, "containsNull": True}


MOMENT = datetime.datetime(1969, 7, 20, 20, 17, 40)
TYPES = [
    (pa.null(), None, "void", None),
    (pa.bool_(), True, "boolean", None),
    (pa.int8(), -128, "byte", None),
    (pa.int16(), -7, "short", None),
    (pa.int32(), -7, "integer", None),
    (pa.uint8(), 255, "short", pa.int16()),
    (pa.uint16(), 2**16 - 1, "integer", pa.int32()),
    (pa.uint32(), 2**32 - 1, "long", pa.int64()),
    (pa.uint64(), 2**64 - 1, "decimal(20,0)", pa.decimal128(20, 0)),
    (pa.float16(), np.float16(0.1), "float", pa.float32()),
    (pa.decimal32(5, 2), Decimal("-1.25"), "decimal(5,2)", pa.decimal128(5, 2)),
    (pa.decimal256(38, 2), Decimal("-1.25"), "decimal(38,2)", pa.decimal128(38, 2)),
    (pa.date64(), MOMENT.date(), "date", pa.date32()),
    (pa.time32("s"), MOMENT.time(), "time(6)", pa.time64("ns")),
    (pa.timestamp("s"), MOMENT, "timestamp_ntz", pa.timestamp("us")),
    (pa.timestamp("ns", "UTC"), MOMENT, "timestamp", pa.timestamp("us", "UTC")),
    (pa.timestamp("us", "Asia/Tokyo"), MOMENT, "timestamp", None),
    (pa.duration("ms"), -5, "interval day to second", pa.duration("us")),
    (pa.month_day_nano_interval(), (1, 2, 3), "interval", None),
    (pa.string_view(), "more than twelve bytes", "string", None),
    (pa.binary(3), b"abc", "binary", None),
    (pa.dictionary(pa.int8(), pa.string()), "a", "string", None),
    (pa.dictionary(pa.int8(), pa.uint8()), 200, "short", pa.int16()),
    (pa.large_list(pa.uint8()), [200, None], array_of("short"), pa.large_list(pa.int16())),
    (pa.list_(pa.uint8(), 2), [200, 1], array_of("short"), pa.list_(pa.int16(), 2)),
    (pa.list_(pa.float16(), 1), [np.float16(3)], array_of("float"), pa.list_(pa.float32(), 1)),
    (
        pa.map_(pa.string(), pa.uint32()),
        [("k", 2**31)],
        {"type": "map", "keyType": "string", "valueType": "long", "valueContainsNull": True},
        pa.map_(pa.string(), pa.int64()),
    ),
]


@pytest.mark.parametrize(("stored", "value", "spark", "output"), TYPES, ids=lambda x: str(x)[:20])
def test_types_become_sparks(tmp_path, stored, value, spark, output):
    table = pa.table({"id": range(90), "x": pa.array([value, None, value] * 30, stored)})
    descriptor = tamis.plan(save(tmp_path / "t.arrow", table), "id NOT IN (0, 70)", ["x"])
    schema = json.loads(json.loads(descriptor.to_json())["projectedReadSchemaJson"])
    assert schema["fields"][0]["type"] == spark

    expected = table["x"].cast(output or stored).to_pylist()
    column = read(tamis.run(descriptor))["x"]
    assert column.type == (output or stored)
    assert column.to_pylist() == expected[1:70] + expected[71:]


# Spark lacks the digits, and IPC has no dictionary of a dictionary.
UNFIT = "decimal256|dictionary<values=dictionary"
ENCODED_STRUCT = "(dictionary|run_end_encoded)<.*struct"


def comparable(value):
    if isinstance(value, dict):
        return [comparable(child) for child in value.values()]
    return "NaN" if value != value else value


def test_random_columns_keep_their_values(tmp_path):
    """Sliced, nested, in dictionaries and in runs, with junk under their nulls."""
    for seed in range(int(os.environ.get("TAMIS_TEST_SEEDS", 25))):
        batches, path = list(Table(random.Random(seed)).arrow), tmp_path / f"{seed}.arrows"
        table = pa.Table.from_batches(batches)
        table = table.drop_columns([f.name for f in table.schema if re.search(UNFIT, str(f.type))])
        with pa.ipc.new_stream(path, table.schema) as writer:
            writer.write_table(table)
        for field in table.schema:
            try:
                descriptor = tamis.plan(path, '"#" <> 3', [field.name])
            except tamis.Fallback:
                assert re.search(ENCODED_STRUCT, str(field.type)), f"seed {seed}: {field}"
                continue
            expected = [comparable(value) for value in table[field.name].to_pylist()]
            found = [comparable(value) for value in read(tamis.run(descriptor))[0].to_pylist()]
            assert found == expected[:3] + expected[4:], f"seed {seed}: {field}"


@pytest.mark.parametrize(
    "metadata",
    [
        {"arrow.fixed-size-list.size": 2},
        {"arrow.fixed-size-list.size": "2"},
        {"hudi_type": "VECTOR(2)"},
    ],
)
def test_a_vector_in_bytes_becomes_a_list(tmp_path, metadata):
    vectors = np.arange(6, dtype="<f4").reshape(3, 2)
    table = pa.table(
        {"v": pa.array([row.tobytes() for row in vectors], pa.binary(8))},
        metadata={"hoodie.vector.columns": "v:VECTOR(2)"},
    )
    path = save(tmp_path / "t.arrow", table)
    schema = {
        "type": "struct",
        "fields": [{"name": "v", "type": array_of("float"), "metadata": metadata}],
    }
    for descriptor in [
        edited(tamis.plan(path), projectedReadSchemaJson=schema),
        tamis.plan(path, vectors="stored"),
    ]:
        column = read(tamis.run(descriptor))["v"]
        assert (column.type.list_size, column.to_pylist()) == (2, vectors.tolist())


def test_the_float_order_travels(tmp_path):
    path = save(tmp_path / "t.arrow", pa.table({"x": [1.0, float("nan")]}))
    assert tamis.run(tamis.plan(path, "x > 0")).count() == 2
    assert tamis.run(tamis.plan(path, "x > 0", float_order="ieee")).count() == 1


def test_notes_and_the_fields_of_lance_spark_survive(source):
    fields = json.loads(tamis.plan(source).to_json()) | {
        "namespaceImpl": "dir",
        "namespaceProperties": {"root": "/"},
        "catalogName": "c",
        "tableId": ["a", "b"],
        "notes": {"where": "id = 1", "topN": [1]},
    }
    for item in fields["splits"] + fields.get("files", []):
        item["notes"] = "host-1"
    again = pickle.loads(pickle.dumps(tamis.Descriptor.from_json(json.dumps(fields))))
    assert json.loads(again.to_json()) == fields
    assert read(tamis.run(again)) == TABLE


def test_a_fallback_has_a_reason(dataset, tmp_path):
    union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])
    path = save(tmp_path / "t.arrow", pa.table({"u": union, "id": [4]}))
    assert ids(tamis.run(tamis.plan(path, columns=["id"]))) == [4]
    for call, reason in [
        (lambda: tamis.plan(path), "UNSUPPORTED_TYPE"),
        (lambda: tamis.plan(dataset, "id / 3 > 2"), "UNSUPPORTED_FILTER"),
        (lambda: tamis.plan("nowhere://bucket/t.lance"), "UNSUPPORTED_STORAGE"),
        (lambda: tamis.run(edited(tamis.plan(dataset), topN=3)), "UNKNOWN_FIELD"),
    ]:
        with pytest.raises(tamis.Fallback, match=f"^{reason}: ") as caught:
            call()
        again = pickle.loads(pickle.dumps(caught.value))
        assert (again.reason, again.errno) == (reason, errno.ENOTSUP)


@pytest.fixture
def literal_names(tmp_path):
    columns = {"id": [0, 1], "x": [float("nan"), 2.0], "nan": [1.0, 2.0], "infinity": [0.0, 9.0]}
    return save(
        tmp_path / "t.arrow", pa.table(columns | {"null": [1, None], "true": [False, True]})
    )


@pytest.mark.parametrize(
    "where",
    ["(x == NaN)", "(x IN (NaN))", "(x IN (1,Infinity))", "(null IS NULL)", "(true == true)"],
)
def test_a_filter_with_two_readings_falls_back(literal_names, where):
    text = edited(tamis.plan(literal_names), pushedFilterSql=where)
    for call in [lambda: tamis.run(text), lambda: tamis.plan(literal_names, where)]:
        with pytest.raises(
            tamis.Fallback, match=r"^UNSUPPORTED_FILTER: .* a literal or the column"
        ):
            call()


@pytest.mark.parametrize(
    "where", ["(nan > 1)", "x = `nan`", "`null` IS NULL", "(`true` == true)", "x IS NOT NAN"]
)
def test_a_filter_with_one_reading_runs(literal_names, where):
    assert ids(tamis.run(tamis.plan(literal_names, where))) == [1]


@pytest.mark.parametrize("value", ["id = 1", 0, True, [None], {"a": None}])
@pytest.mark.parametrize("name", ["prädikat", "Limit", "x"])
@pytest.mark.parametrize("place", [None, "splits", "files"])
def test_an_unknown_field_with_a_value_falls_back(folder, place, name, value):
    fields = json.loads(tamis.plan(folder).to_json())
    owner = fields[place][3] if place else fields
    owner[name] = None
    assert read(tamis.run(json.dumps(fields))) == TABLE

    owner[name] = value
    with pytest.raises(tamis.Fallback) as caught:
        tamis.run(json.dumps(fields), split=0)
    subject = f'"{place}"[3]' if place else "the descriptor"
    assert str(caught.value).startswith(f'UNKNOWN_FIELD: {subject} has the field "{name}"')


def test_a_nul_matters_only_in_what_is_read(folder):
    descriptor = tamis.plan(folder)
    assert read(tamis.run(edited(descriptor, storageOptions={"key": "a\0b"}))) == TABLE
    with pytest.raises(tamis.Fallback, match=r"^UNSUPPORTED_FILTER: "):
        tamis.run(edited(descriptor, pushedFilterSql="id > 0\0 AND id < 5"))
    with pytest.raises(tamis.Error, match='"datasetUri" must be free of NUL'):
        tamis.run(edited(descriptor, datasetUri=f"{folder}\0/other"))


def test_columns_of_one_name_fall_back(tmp_path):
    path = save(tmp_path / "t.arrow", pa.table([[1], [2], [3]], ["a", "a", "id"]))
    assert ids(tamis.run(tamis.plan(path, columns=["id"]))) == [3]
    with pytest.raises(tamis.Fallback, match=r"^SCHEMA_MISMATCH: 'a' is ambiguous"):
        tamis.plan(path)


def test_a_wide_table(tmp_path):
    table = pa.table([pa.array([1])] * 20_000, [f"column{i}" for i in range(20_000)])
    assert read(tamis.run(tamis.plan(save(tmp_path / "t.arrow", table)))) == table


def test_a_vector_is_rounded_on_request(tmp_path):
    vectors = pa.array([[0.1, 2.0]], pa.list_(pa.float64(), 2))
    descriptor = tamis.plan(save(tmp_path / "t.arrow", pa.table({"v": vectors})), vectors="float32")
    assert read(tamis.run(descriptor))["v"].to_pylist() == [[float(np.float32(0.1)), 2.0]]


def test_a_mistake_in_planning_is_no_fallback(dataset):
    for call in [
        lambda: tamis.plan(dataset, "missing = 1"),
        lambda: tamis.plan(dataset, columns=["missing"]),
        lambda: tamis.plan(TABLE),
        lambda: tamis.run(tamis.plan(dataset), 5),
    ]:
        with pytest.raises(tamis.Error) as caught:
            call()
        assert (type(caught.value), caught.value.errno) == (tamis.Error, errno.EINVAL)


def test_a_damaged_zonemap_is_a_warning(folder):
    tamis.store_zonemap(folder, "id")
    next((folder / "_tamis").rglob("*.zonemap")).write_bytes(b"junk")
    with pytest.warns(RuntimeWarning, match="id.zonemap"):
        assert len(tamis.plan(folder, "id = 1").splits) == 5


def test_a_stored_descriptor_of_version_1(dataset, tmp_path, monkeypatch):
    """The file must never change: users have such descriptors."""
    stored = Path(__file__).parent / "stored/version-1/descriptor.json"
    dataset.delete("id = 201")
    shutil.move(dataset.uri, tmp_path / "orders.lance")
    monkeypatch.chdir(tmp_path)
    parts = [
        lance.dataset("orders.lance")
        .get_fragment(fragment)
        .to_table(["m", "id"], "mode = 'AIR'", limit=3)
        for fragment in [1, 3]
    ]
    lance.dataset("orders.lance").delete("id > 0")
    assert [read(tamis.run(stored.read_bytes(), split)) for split in [0, 1]] == parts
    assert read(tamis.run(stored.read_bytes())) == parts[0]
