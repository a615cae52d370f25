"""Iceberg tables, against what pyiceberg reads or what the specification prescribes."""

import datetime as dt
import errno
import math
import os
import struct
import traceback
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from fsspec.implementations.memory import MemoryFileSystem
from iceberg_tables import (
    as_version_3,
    commit_file,
    data_files,
    delete_positions,
    new_catalog,
    text_of,
    with_id,
)
from pyiceberg import types
from pyiceberg.io.fsspec import SCHEME_TO_FS
from pyiceberg.manifest import DataFileContent, FileFormat
from pyiceberg.partitioning import _to_partition_representation
from pyiceberg.transforms import BucketTransform, DayTransform
from race.s3_server import KEY, REGION, SECRET
from tamis.sql import load

VALUES = [
    (types.BooleanType(), True, "TRUE"),
    (types.IntegerType(), -7, "-7"),
    (types.LongType(), 2**40, str(2**40)),
    (types.FloatType(), 1.5, "1.5"),
    (types.DoubleType(), -0.25, "-0.25"),
    (types.DecimalType(9, 2), Decimal("-12.50"), "-12.5"),
    (types.DateType(), dt.date(1969, 7, 20), "DATE '1969-07-20'"),
    (types.TimeType(), dt.time(1, 2, 3), "TIME '01:02:03'"),
    (types.TimestampType(), dt.datetime(2024, 1, 2, 3), "TIMESTAMP '2024-01-02 03:00:00'"),
    (
        types.TimestamptzType(),
        dt.datetime(2024, 1, 2, 3, tzinfo=dt.UTC),
        "'2024-01-02 05:00:00+02'",
    ),
    (types.StringType(), "a/b=c %41 é", "'a/b=c %41 é'"),
    (types.StringType(), "", "''"),
    (types.BinaryType(), b"\x00\xff", "X'00ff'"),
    (types.FixedType(2), b"\x00\xff", "X'00ff'"),
    (types.UUIDType(), uuid.UUID(int=2**127 + 1), f"X'{2**127 + 1:x}'"),
]


@pytest.fixture
def create(tmp_path):
    catalog = new_catalog(f"file://{tmp_path}")

    def create(*batches, by=None, schema=None, **properties):
        table = catalog.create_table("db.t", schema or batches[0].schema, properties=properties)
        if by:
            with table.update_spec() as spec:
                spec.add_identity(by)
        for batch in batches:
            table.append(batch)
        return table

    return create


def orders(start, end):
    ids = range(start, end)
    return pa.table({"id": ids, "k": [f"k {i % 2}" for i in ids], "x": [i / 2 for i in ids]})


def check(table, **options):
    expected = table.scan(snapshot_id=options.get("version")).to_arrow()
    assert text_of(tamis.scan(table, **options)) == text_of(expected)
    assert tamis.scan(table, **options).count() == expected.num_rows
    return expected


def column(table, name, where=None, **options):
    return pa.table(tamis.scan(table, where, [name], **options))[0].to_pylist()


def refusal(table, number, **options):
    with pytest.raises(tamis.Error) as caught:
        next(iter(tamis.scan(table, **options)))
    assert caught.value.errno == number
    return str(caught.value)


def test_appends_deletes_and_renames(create):
    table = create(orders(0, 300), orders(300, 400), by="k")
    table.delete("id >= 390")
    first, *others = data_files(table)
    neighbour = next(file for file in others if file.partition == first.partition)
    delete_positions(table, {first: [0, 3], neighbour: [1, 40]})
    delete_positions(table, {first: [3, 4]})
    with table.update_schema() as schema:
        schema.rename_column("x", "price")
    table.append(orders(400, 410).rename_columns({"x": "price"}))
    expected = check(table)
    assert expected.num_rows == 395
    assert text_of(tamis.scan(table, offset=100, limit=200)) == text_of(expected[100:300])

    sql = "SELECT id, upper(k) AS key, price * 2 AS twice FROM orders WHERE price > 10"
    kept = expected.filter(pc.field("price") > 10).filter(pc.field("k") == "k 1")
    rows = pa.table(load(table, sql, ["id", "twice"], "key = 'K 1'")).sort_by("id")
    assert rows["id"].to_pylist() == rows["twice"].to_pylist() == sorted(kept["id"].to_pylist())


@pytest.mark.parametrize("as_vectors", [False, True])
def test_deleted_positions_across_row_groups(create, as_vectors):
    table = create(pa.table({"id": range(5000)}), **{"write.parquet.row-group-limit": "999"})
    deleted = {0, 63, 64, 998, 999, 4999, *range(1990, 3010)}
    delete_positions(table, {data_files(table)[0]: deleted}, as_vectors)
    live = [i for i in range(5000) if i not in deleted]
    assert check(table, batch_size=100, threads=2)["id"].to_pylist() == live
    assert column(table, "id", "id >= 0") == column(table, "_rowaddr") == live
    assert tamis.scan(table, "id >= 1000").count() == sum(i >= 1000 for i in live)
    assert pa.table(tamis.take(table, [4998, 1]))["id"].to_pylist() == [4998, 1]


def test_one_delete_file_for_several_data_files(create):
    """Its row groups have different dictionaries of paths."""
    table = create(*(pa.table({"id": range(start, start + 100)}) for start in (0, 100, 200)))
    files = data_files(table)
    delete_positions(table, {file: range(i, 70 + i) for i, file in enumerate(files)})
    assert check(table).num_rows == 90


def test_columns_go_by_id(create):
    table = create(pa.table({"a": [1], "b": [2], "c": [3], "m": [{"x": 4, "y": 5, "z": 6}]}))
    for old, new in ("a", "t"), ("b", "a"), ("t", "b"), ("m.x", "t"), ("m.y", "x"), ("m.t", "y"):
        with table.update_schema() as schema:
            schema.rename_column(old, new)
    with table.update_schema() as schema:
        schema.delete_column("c").delete_column("m.z")
    with table.update_schema() as schema:
        schema.add_column("c", types.LongType()).add_column(("m", "z"), types.LongType())
    assert check(table).to_pylist() == [
        {"b": 1, "a": 2, "m": {"y": 4, "x": 5, "z": None}, "c": None}
    ]
    assert column(table, "a", "a = 2 AND m.x = 5 AND c IS NULL AND m.z IS NULL") == [2]
    assert column(table, "a", "a = 1 OR m.x = 4 OR c = 3 OR m.z = 6") == []


def test_structs_in_lists_and_maps(create):
    item = pa.struct({"a": pa.int32(), "b": pa.large_string()})
    one = {"a": 1, "b": "x"}
    lists = pa.array([[one, None], None, []], pa.large_list(item))
    maps = pa.array([[("k", one)], None, []], pa.map_(pa.string(), item))
    table = create(schema=pa.schema({"l": lists.type, "m": maps.type}))
    commit_file(table, pa.table([lists, maps], table.schema().as_arrow()), 3)
    for parent in ("l", "element"), ("m", "value"):
        with table.update_schema() as schema:
            schema.delete_column((*parent, "b")).update_column((*parent, "a"), types.LongType())
        with table.update_schema() as schema:
            schema.rename_column((*parent, "a"), "b")
        with table.update_schema() as schema:
            schema.add_column((*parent, "a"), types.LongType(), default_value=9)
    # pyiceberg reads the null list and the null map as empty ones.
    new = {"b": 1, "a": 9}
    assert column(table, "l") == [[new, None], None, []]
    assert column(table, "m") == [[("k", new)], None, []]


def test_bounds_of_promoted_types(create):
    def numbers(value):
        kinds = {"i": pa.int32(), "f": pa.float32(), "d": pa.decimal128(5, 1)}
        return pa.table({name: pa.array([value], kind) for name, kind in kinds.items()})

    table = create(numbers(-3), numbers(200))
    with table.update_schema() as schema:
        schema.update_column("i", types.LongType()).update_column("f", types.DoubleType())
        schema.update_column("d", types.DecimalType(30, 1))
    assert pa.table(tamis.scan(table)) == check(table)
    for name in "ifd":
        scan = tamis.scan(table, f"{name} = -3")
        assert pa.table(scan)[name].to_pylist() == [-3]
        assert scan.stats["fragments_read"] == 1


def test_times_take_the_type_of_the_table(create):
    noon = dt.datetime(2024, 5, 6, 12)
    table = create(schema=pa.schema({"a": pa.timestamp("us"), "b": pa.timestamp("us", "UTC")}))
    stored = pa.schema([with_id("a", pa.date32(), 1), with_id("b", pa.timestamp("ms"), 2)])
    days = {1: struct.pack("<i", 19849)}
    commit_file(
        table, pa.table([[noon.date()], [noon]], stored), 1, lower_bounds=days, upper_bounds=days
    )
    rows = pa.table(tamis.scan(table, "a = '2024-05-06' AND b = '2024-05-06 12:00:00'"))
    assert rows.to_pylist() == [{"a": noon.replace(hour=0), "b": noon.replace(tzinfo=dt.UTC)}]


def test_files_without_ids_go_by_the_name_mapping(create, tmp_path):
    rows = pa.table({"a": [1], "b": ["x"], "l": [[{"p": 2}]], "m": [{"q": 3}]})
    table = create(schema=rows.schema)
    pq.write_table(rows.select(["m", "b", "l", "a"]), tmp_path / "plain.parquet")
    table.add_files([str(tmp_path / "plain.parquet")])
    with table.update_schema() as schema:
        schema.rename_column("a", "z").rename_column("l.element.p", "r").rename_column("m.q", "s")
        schema.delete_column("b")
    assert check(table).to_pylist() == [{"z": 1, "l": [{"r": 2}], "m": {"s": 3}}]
    with table.transaction() as transaction:
        transaction.remove_properties("schema.name-mapping.default")
    assert 'plain.parquet: "m" has no field id' in refusal(table, errno.EINVAL)


def test_defaults_of_each_type(create):
    table = create(pa.table({"id": [0, 1], "m": [{"x": 1}, None]}))
    with table.update_schema() as schema:
        for i, (kind, value, _) in enumerate(VALUES):
            schema.add_column(f"c{i}", kind, required=i % 2 == 0, default_value=value)
        schema.add_column(("m", "y"), types.LongType(), default_value=5)
    for i, (_, value, literal) in enumerate(VALUES):
        assert column(table, f"c{i}", f"c{i} = {literal}") == [value] * 2
        assert column(table, "id", f"c{i} <> {literal} OR c{i} IS NULL") == []
    assert column(table, "m") == [{"x": 1, "y": 5}, None]
    assert column(table, "id", "m.y = 5") == [0]
    assert column(table, "id", "m.y IS NULL") == [1]


def test_partitions_give_the_columns_that_files_lack(create):
    values = [each for each in VALUES if each[0] != types.UUIDType()]
    table = create(schema=pa.schema({"id": pa.int64()}))
    with table.update_schema() as schema:
        for i, (kind, _, _) in enumerate(values):
            schema.add_column(f"c{i}", kind)
    with table.update_spec() as spec:
        for i in range(len(values)):
            spec.add_identity(f"c{i}")
    stored = pa.schema([with_id("id", pa.int64(), 1)])
    partition = [_to_partition_representation(kind, value) for kind, value, _ in values]
    commit_file(table, pa.table([[1]], stored), 1, partition)
    commit_file(table, pa.table([[2]], stored), 1, [None] * len(values))
    check(table)
    for i, (_, value, literal) in enumerate(values):
        scan = tamis.scan(table, f"c{i} = {literal}", [f"c{i}", "id"])
        assert pa.table(scan).to_pylist() == [{f"c{i}": value, "id": 1}]
        assert scan.stats["fragments_read"] == 1
        assert column(table, "id", f"c{i} IS NULL") == [2]


def test_a_partition_of_nan(create):
    table = create(schema=pa.schema({"id": pa.int64(), "f": pa.float64()}), by="f")
    commit_file(table, pa.table([[1, 2]], pa.schema([with_id("id", pa.int64(), 1)])), 2, [math.nan])
    assert column(table, "id", "f > 5") == [1, 2]
    assert column(table, "id", "f > 5", float_order="ieee") == []
    delete_positions(table, {data_files(table)[0]: [0]})
    assert "a partition is NaN" in refusal(table, errno.ENOTSUP)


def test_bounds_lose_no_row(create):
    long = "x" * 16
    table = create(
        pa.table(
            {"id": [0, 1, 2], "f": [1.0, math.nan, None], "s": [long + "a", long + "z", None]}
        ),
        pa.table({"id": [3], "f": [-0.0], "s": ["\U0010ffff" * 20]}),
    )
    for where, expected in {
        "f > 100": [1],
        "f <> 1": [3, 1],
        "f <= 1": [3, 0],
        "f = 0": [3],
        "f IS NULL": [2],
        f"s = '{long}z'": [1],
        f"s > '{long}b'": [3, 1],
        f"s <> '{long}'": [3, 0, 1],
        "s LIKE 'x_%'": [0, 1],
        "s NOT LIKE '%z'": [3, 0],
    }.items():
        assert column(table, "id", where) == expected, where
        assert tamis.scan(table, where).count() == len(expected), where


def test_files_that_are_ruled_out_are_not_opened(create):
    start = dt.datetime(2024, 3, 1, tzinfo=dt.UTC)
    rows = pa.table({"id": range(72), "t": [start + dt.timedelta(hours=i) for i in range(72)]})
    table = create(schema=rows.schema)
    with table.update_spec() as spec:
        spec.add_field("t", DayTransform())
    table.append(rows)
    (first,) = (file for file in data_files(table) if "2024-03-01" in file.file_path)
    for path in delete_positions(table, {first: [0]}), first.file_path:
        os.remove(path.removeprefix("file://"))
    found = column(table, "id", "t >= '2024-03-02' AND t < '2024-03-03'", time_zone="-05:00")
    assert sorted(found) == list(range(29, 53))
    message = refusal(table, errno.ENOENT, where="t >= '2024-03-02'", time_zone="+05:00")
    assert "2024-03-01" in message


BUCKETED = {
    "int": (pa.int32(), lambda i: i - 20),
    "long": (pa.int64(), lambda i: (i - 20) << 40),
    "date": (pa.date32(), lambda i: dt.date(1950 + i, 1, 2)),
    "timestamp": (pa.timestamp("us"), lambda i: dt.datetime(1950 + i, 1, 2, 3, 4, 5, 6)),
    "string": (pa.string(), lambda i: "é" * (i // 2) + "x" * (i % 2)),
    "binary": (pa.binary(), lambda i: bytes([255 - i]) * (i % 9 + 1)),
}


def bucketed(create, values):
    table = create(schema=pa.schema({"v": values.type}))
    with table.update_spec() as spec:
        spec.add_field("v", BucketTransform(5))
    table.append(pa.table({"v": values}))
    return table


@pytest.mark.parametrize("kind", BUCKETED)
def test_a_lookup_opens_only_the_files_of_its_buckets(create, kind):
    arrow_type, value_of = BUCKETED[kind]
    values = [value_of(i) for i in range(40)]
    table = bucketed(create, pa.array([*values, None], arrow_type))
    bucket_of = BucketTransform(5).transform(table.schema().fields[0].field_type)
    dataset = tamis.dataset(table)
    for keys in [values[i : i + n] for i in range(0, 39, 2) for n in (1, 2)]:
        found = dataset.to_table(filter=pc.field("v").isin(pa.array(keys, arrow_type)))
        assert sorted(found["v"].to_pylist()) == sorted(keys)
        assert dataset.stats["fragments_read"] == len(set(map(bucket_of, keys)))
    for where, expected in {"v = $k OR v IS NULL": 2, "v <> $k": 39, "v NOT IN ($k)": 39}.items():
        assert tamis.scan(table, where, params={"k": values[20]}).count() == expected


def test_the_bucket_of_a_uuid(create):
    """The specification gives its hash."""
    key = uuid.UUID("f79c3e09-677c-4bbd-a479-3f349cb785e7")
    table = create(schema=pa.schema({"v": pa.uuid()}))
    with table.update_spec() as spec:
        spec.add_field("v", BucketTransform(1000))
    commit_file(table, pa.table([[key.bytes]], table.schema().as_arrow()), 1, [1488055340 % 1000])
    commit_file(table, b"never read", 1, [0])
    assert column(table, "v", f"v = '{key}'") == [key]


def test_buckets_outlast_a_promotion(create):
    table = bucketed(create, pa.array(range(-20, 20), pa.int32()))
    with table.update_schema() as schema:
        schema.update_column("v", types.LongType())
    scan = tamis.scan(table, "v = -1")
    assert (pa.table(scan)["v"].to_pylist(), scan.stats["fragments_read"]) == ([-1], 1)


def test_files_in_the_wrong_bucket(create):
    """Old versions of the Java library put "💰" in bucket 4 of 32, where it belongs in 12."""
    table = create(schema=pa.schema({"v": pa.string()}))
    with table.update_spec() as spec:
        spec.add_field("v", BucketTransform(32))
    commit_file(table, pa.table([["💰", "iceberg"]], table.schema().as_arrow()), 2, [4])
    assert column(table, "v", "v = '💰'") == ["💰"]
    assert column(table, "v", "v = 'iceberg'") == []
    assert column(table, "v", "v = 'iceberg'", statistics=False) == ["iceberg"]
    commit_file(table, b"never read", 1, [32])
    assert '"v" is in bucket 32, but there are 32' in refusal(table, errno.EINVAL, where="v = ''")


def test_false_bounds_can_be_distrusted(create):
    table = create(schema=pa.schema({"id": pa.int64()}))
    bounds = {1: struct.pack("<q", 5)}
    rows = pa.table([[1]], table.schema().as_arrow())
    commit_file(table, rows, 1, lower_bounds=bounds, upper_bounds=bounds)
    assert column(table, "id", "id = 1") == []
    assert column(table, "id", "id = 1", statistics=False) == [1]


def test_versions(create):
    table = create(orders(0, 2))
    first = table.current_snapshot().snapshot_id
    table.manage_snapshots().create_tag(first, "old").create_branch(first, "side").commit()
    table.append(orders(2, 3), branch="side")
    pinned, loader = tamis.scan(table), load(table, "SELECT id FROM t")
    with table.update_schema() as schema:
        schema.rename_column("x", "y")
    table.overwrite(orders(7, 8).rename_columns({"x": "y"}))

    assert pinned.version == tamis.scan(table, version="old").version == first
    assert text_of(pinned) == text_of(check(table, version=first)) == text_of(orders(0, 2))
    assert pa.table(loader)["id"].to_pylist() == [0, 1]
    assert text_of(tamis.scan(table, version="side")) == text_of(
        table.scan().use_ref("side").to_arrow()
    )
    assert pa.table(load(table, version="side")).num_rows == 3
    assert check(table).column_names == ["id", "k", "y"]
    assert "db.t: there is no snapshot 5" in refusal(table, errno.ENOENT, version=5)
    assert "no tag or branch 'new'" in refusal(table, errno.ENOENT, version="new")


def test_an_engine_reads_a_dataset_of_a_table(create):
    table = create(orders(0, 10), orders(10, 20))
    delete_positions(table, {data_files(table)[0]: [5]})
    dataset = tamis.dataset(table)
    table.append(orders(20, 30))
    rows = duckdb.from_arrow(dataset).filter("id > 13").select("id").fetchall()
    assert sorted(rows) == [(14,), (16,), (17,), (18,), (19,)]
    assert dataset.stats["fragments_read"] == 1


def test_a_table_without_rows(create):
    table = create(schema=orders(0, 1).schema)
    assert pa.table(tamis.scan(table, "id > 0")) == orders(0, 1)[:0]
    assert (tamis.scan(table).count(), tamis.scan(table).version) == (0, None)


def test_format_version_1(create):
    assert check(create(orders(0, 9), by="k", **{"format-version": "1"})).num_rows == 9


def test_nanoseconds(create):
    table = create(schema=pa.schema({"t": pa.timestamp("us"), "z": pa.timestamp("us", "UTC")}))
    stored = pa.schema(
        [with_id("t", pa.timestamp("ns"), 1), with_id("z", pa.timestamp("ns", "UTC"), 2)]
    )
    for ticks in [-1, 1], [1001, 1999]:
        low, high = (dict.fromkeys([1, 2], struct.pack("<q", tick)) for tick in ticks)
        commit_file(table, pa.table([ticks] * 2, stored), 2, lower_bounds=low, upper_bounds=high)
    assert "timestamp[us] cannot hold this value" in refusal(table, errno.EINVAL)

    table = as_version_3(table, t="timestamp_ns", z="timestamptz_ns")
    assert pa.table(tamis.scan(table)) == table.scan().to_arrow()
    for name in "tz":
        scan = tamis.scan(table, f"{name} > '1970-01-01 00:00:00.000001001'")
        assert pa.table(scan)[name].cast(pa.int64()).to_pylist() == [1999]
        assert scan.stats["fragments_read"] == 1


def test_other_types_of_version_3(create):
    point = struct.pack("<BIdd", 1, 1, 30, 10)
    table = create(pa.table({"shape": [point]}))
    with table.update_schema() as schema:
        schema.add_column("later", types.LongType())
    rows = pa.table(tamis.scan(as_version_3(table, shape="geometry", later="unknown")))
    assert rows.to_pylist() == [{"shape": point, "later": None}]


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"content": DataFileContent.EQUALITY_DELETES, "equality_ids": [1]}, "equality deletes"),
        ({"file_format": FileFormat.ORC}, "data files in ORC"),
        ({"file_format": FileFormat.AVRO}, "data files in AVRO"),
        ({"key_metadata": b"key"}, "encrypted files"),
        ({"content": DataFileContent.POSITION_DELETES, "key_metadata": b"key"}, "encrypted files"),
        (
            {"content": DataFileContent.POSITION_DELETES, "file_format": FileFormat.AVRO},
            "delete files in AVRO",
        ),
    ],
)
def test_what_is_refused_when_the_scan_is_planned(create, members, words):
    table = create(orders(0, 2))
    before = table.current_snapshot().snapshot_id
    commit_file(table, b"never read", 1, **members)
    with pytest.raises(tamis.Error, match=f"{words} are not supported") as caught:
        tamis.scan(table)
    assert caught.value.errno == errno.ENOTSUP
    assert check(table, version=before).num_rows == 2


def test_an_encrypted_table_is_refused(create):
    table = create(orders(0, 1), **{"encryption.key-id": "k"})
    assert "db.t: encrypted tables" in refusal(table, errno.ENOTSUP)


@pytest.mark.parametrize(
    ("fields", "rows", "words"),
    [
        ([with_id("id", pa.int64(), 1)], 2, "it has 1 rows, but the table lists 2"),
        ([with_id("id", pa.int64(), 2)], 1, 'it lacks the required field "id"'),
        ([with_id("a", pa.int64(), 1), with_id("b", pa.int64(), 1)], 1, "field 1 twice"),
        ([with_id("id", pa.float64(), 1)], 1, 'column "id": it is float64, not int64'),
    ],
)
def test_a_file_that_does_not_fit_the_table(create, fields, rows, words):
    table = create(schema=pa.schema([pa.field("id", pa.int64(), nullable=False)]))
    path = commit_file(table, pa.table([[1]] * len(fields), pa.schema(fields)), rows)
    message = refusal(table, errno.EINVAL)
    assert words in message
    assert os.path.basename(path) in message


def test_damaged_deletes_and_manifests(create):
    table = create(orders(0, 2))
    path = delete_positions(table, {data_files(table)[0]: [2]}).removeprefix("file://")
    assert "names row 2, but it has 2 rows" in refusal(table, errno.EINVAL)
    os.truncate(path, 20)
    assert path in refusal(table, errno.EINVAL)
    os.remove(path)
    assert path in refusal(table, errno.ENOENT)
    os.remove(table.current_snapshot().manifest_list.removeprefix("file://"))
    assert "db.t" in refusal(table, errno.ENOENT)


def test_a_damaged_deletion_vector(create):
    table = create(orders(0, 200))
    path = Path(delete_positions(table, {data_files(table)[0]: [77]}, True).removeprefix("file://"))
    path.write_bytes(path.read_bytes().replace(struct.pack("<H", 77), struct.pack("<H", 78)))
    assert f"{path}: a deletion vector does not match its checksum" in refusal(table, errno.EINVAL)


def test_a_deletion_vector_that_replaces_one_of_a_shared_file(create):
    table = create(orders(0, 10), orders(10, 20))
    newer, older = data_files(table)
    delete_positions(table, {older: [1], newer: [2]}, as_vectors=True)
    delete_positions(table, {older: [1, 3]}, as_vectors=True)
    assert set(range(20)) - set(check(as_version_3(table))["id"].to_pylist()) == {1, 3, 12}


def test_a_file_that_changes_between_runs(create):
    table = create(orders(0, 2))
    scan = tamis.scan(table)
    assert pa.table(scan).num_rows == 2
    path = data_files(table)[0].file_path.removeprefix("file://")
    pq.write_table(orders(5, 7).cast(table.schema().as_arrow()), path + ".new")
    os.replace(path + ".new", path)
    with pytest.raises(tamis.Error, match="it changed") as caught:
        list(scan)
    assert caught.value.errno == errno.ESTALE


def test_a_wide_table_whose_partition_column_was_dropped(create):
    table = create(pa.table({f"c{i}": [i, i + 100] for i in range(30)}), by="c2")
    with table.update_spec() as spec:
        spec.remove_field("c2")
    with table.update_schema() as schema:
        schema.delete_column("c2").delete_column("c5")
    with table.update_schema() as schema:
        schema.rename_column("c20", "c5").rename_column("c21", 'A "b"')
    check(table)
    scan = tamis.scan(table, '"A ""b""" = 21', ["c5"])
    assert pa.table(scan)["c5"].to_pylist() == [20]
    assert scan.stats["fragments_read"] == 1


def test_a_zonemap_is_refused(create):
    with pytest.raises(tamis.Error, match="takes no zonemap"):
        tamis.build_zonemap(create(orders(0, 1)), ["id"])


@pytest.mark.slow
def test_an_object_store(s3):
    properties = {
        "py-io-impl": "pyiceberg.io.pyarrow.PyArrowFileIO",
        "s3.endpoint": f"http://{s3.host}",
        "s3.region": REGION,
        "s3.access-key-id": KEY,
        "s3.secret-access-key": SECRET,
    }
    table = new_catalog("s3://bucket/iceberg", **properties).create_table(
        "db.t", orders(0, 1).schema
    )
    with table.update_spec() as spec:
        spec.add_identity("k")
    table.append(orders(0, 20))
    even, odd = sorted(data_files(table), key=lambda file: file.partition[0])
    deletes = delete_positions(table, {odd: [0]})
    assert check(table).num_rows == 19

    s3.control()
    assert column(table, "id", "k = 'k 0' AND id < 5") == [0, 2, 4]
    asked = [(kind, path) for kind, path, _ in s3.control() if "/data/" in path]
    assert {path for _, path in asked} == {even.file_path.removeprefix("s3:/")}
    assert [kind for kind, _ in asked].count("read") == 1

    for path in deletes, odd.file_path:
        table.io.delete(path)
        assert path in refusal(table, errno.ENOENT, where="k = 'k 1'")


class LeakyFileSystem(MemoryFileSystem):
    """Its failures quote the credentials, as those of a real store may."""

    cachable, fails_on = False, None

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("s3:/"))

    def _check(self, path):
        if self.fails_on and self.fails_on in path:
            raise PermissionError(f"the signature for {SECRET} is wrong")

    def _open(self, path, *arguments, **options):
        self._check(path)
        return super()._open(path, *arguments, **options)

    def cat_file(self, path, *arguments, **options):
        self._check(path)
        return super().cat_file(path, *arguments, **options)


def test_errors_hold_no_credentials(monkeypatch):
    filesystem = LeakyFileSystem()
    monkeypatch.setitem(SCHEME_TO_FS, "s3", lambda _: filesystem)
    properties = {"py-io-impl": "pyiceberg.io.fsspec.FsspecFileIO", "s3.secret-access-key": SECRET}
    table = new_catalog("s3://leaky", **properties).create_table("db.t", orders(0, 1).schema)
    table.append(orders(0, 5))
    (file,) = data_files(table)
    deletes = delete_positions(table, {file: [0]})
    assert column(table, "id") == [1, 2, 3, 4]
    for path in file.file_path, deletes, table.current_snapshot().manifest_list:
        filesystem.fails_on = os.path.basename(path)
        with pytest.raises(tamis.Error, match=r"the signature for \*\*\* is wrong") as caught:
            list(tamis.scan(table))
        assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_the_folder_is_refused(create):
    assert "load the table with pyiceberg" in refusal(create(orders(0, 1)).location(), errno.EINVAL)
