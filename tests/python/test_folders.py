"""Folders, patterns and lists of files: partitions, and columns that differ from file to file."""

import datetime
import decimal
import errno
import glob
import json
import random
import time

import duckdb
import lance
import lance.file
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

KINDS = ["parquet", "arrow", "lance"]


def save(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=50)
    elif path.suffix == ".arrow":
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table, 50)
    else:
        with lance.file.LanceFileWriter(str(path), table.schema) as writer:
            writer.write_batch(table)


def save_all(folder, kind, *tables):
    for number, table in enumerate(tables):
        save(folder / f"{number:03}.{kind}", pa.table(table))
    return folder


def rows(source, where=None, columns=None, **options):
    return read(tamis.scan(source, where, columns, **options)).to_pylist()


def ids(source, where=None, **options):
    return [row["id"] for row in rows(source, where, ["id"], **options)]


def through_tasks(plan):
    parts = [tamis.run(plan.extract_split(i).to_json()) for i in plan.split_indexes]
    return [row for part in parts for row in read(part).to_pylist()]


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


def test_columns_are_matched_by_name(tmp_path, kind):
    save_all(
        tmp_path,
        kind,
        {"id": [1, 2], "kg": [10, 20]},
        {"note": ["x", None], "kg": [30, 4], "id": [3, 4]},
        {"id": [5]},
    )
    expected = [
        {"id": 1, "kg": 10, "note": None},
        {"id": 2, "kg": 20, "note": None},
        {"id": 3, "kg": 30, "note": "x"},
        {"id": 4, "kg": 4, "note": None},
        {"id": 5, "kg": None, "note": None},
    ]
    assert rows(tmp_path) == expected
    assert through_tasks(tamis.plan(tmp_path)) == expected
    assert ids(tmp_path, "kg >= 20") == [2, 3]
    assert ids(tmp_path, "kg IS NULL OR note = 'x'") == [3, 5]
    assert ids(tmp_path, "note IS NULL") == [1, 2, 4, 5]
    zonemap = tamis.build_zonemap(tmp_path, ["note", "kg"])
    scan = tamis.scan(tmp_path, "note = 'x'", zonemap=zonemap)
    assert (scan.count(), scan.stats["fragments_read"]) == (1, 1)


def test_a_name_in_another_case_is_another_column(tmp_path):
    first = {"id": [1], "Name": ["a"], "p": [{"X": 1}]}
    second = {"id": [2], "name": ["b"], "p": [{"x": 2, "X": None}]}
    save_all(tmp_path, "parquet", first, second)
    assert ids(tmp_path, "name = 'b'") == ids(tmp_path, "Name IS NULL") == [2]
    assert rows(tmp_path, columns=["name"]) == [{"name": None}, {"name": "b"}]

    save_all(tmp_path, "parquet", *[{**first, "p": [{"X": 1, "y": 0}]}] * 100)
    save(tmp_path / "080.parquet", pa.table(second))
    for where in "name = 'b'", "p.x = 2":
        with pytest.raises(tamis.Error, match=r"080.parquet: .* another case"):
            list(tamis.scan(tmp_path, where, columns=["id"]))
        assert tamis.scan(tmp_path, where).count() == 1
        assert [row["id"] for row in rows(tmp_path, where)] == [2]


def typed(values, *types):
    return [pa.array(values, t) for t in types]


LONG = "a string too long for a view"
CENTS = [decimal.Decimal("-1.25"), None]
POINT = pa.struct({"x": pa.int32(), "s": pa.string()})
WIDER_POINT = pa.struct({"z": pa.bool_(), "s": pa.large_string(), "x": pa.int64()})
MANY = pa.array([str(i) for i in range(300)]).dictionary_encode()

# The arrays of one column in each file, and the type that suits them all.
VARIANTS = {
    "integers": (
        [pa.array([1, None], pa.int8()), pa.array([2**40]), pa.array([-3], pa.int32())],
        pa.int64(),
    ),
    "unsigned": ([pa.array([255], pa.uint8()), pa.array([2**32 - 1], pa.uint32())], pa.uint32()),
    "signs": ([pa.array([65535], pa.uint16()), pa.array([-1], pa.int8())], pa.int32()),
    "floats": ([pa.array([0.5, None], pa.float32()), pa.array([0.1])], pa.float64()),
    "decimals": (typed(CENTS, pa.decimal128(5, 2), pa.decimal256(45, 2)), pa.decimal256(45, 2)),
    "units": (
        [pa.array([1, None], pa.timestamp("ms")), pa.array([1], pa.timestamp("us"))],
        pa.timestamp("us"),
    ),
    "strings": (
        typed(["a", None, "", LONG], pa.string(), pa.string_view(), pa.large_string()),
        pa.string(),
    ),
    "views": (typed([b"a", None, LONG.encode()], pa.binary_view(), pa.binary()), pa.binary_view()),
    "dictionary and plain": ([MANY, pa.array([None, LONG])], pa.string()),
    "plain and dictionary": ([pa.array([None, LONG]), MANY], pa.string()),
    "codes": (
        [pa.array(["a", None], pa.dictionary(pa.int8(), pa.string())), MANY],
        MANY.type,
    ),
    "only nulls first": ([pa.nulls(2), pa.array([[1.5], None])], pa.list_(pa.float64())),
    "only nulls last": ([pa.array([{"x": 1, "s": "a"}], POINT), pa.nulls(2)], POINT),
    "lists": (
        typed([[1, None], None, [], [3]], pa.list_(pa.int16()), pa.large_list(pa.int64())),
        pa.list_(pa.int64()),
    ),
    "vectors": (
        typed([[1, 2], [3, 4]], pa.list_(pa.float32(), 2), pa.list_(pa.float64(), 2)),
        pa.list_(pa.float64(), 2),
    ),
    "maps": (
        typed(
            [[("k", 1)], None, []],
            pa.map_(pa.string(), pa.int8()),
            pa.map_(pa.large_string(), pa.int32()),
        ),
        pa.map_(pa.string(), pa.int32()),
    ),
    "lists of structs": (
        typed([[{"x": 1, "s": LONG, "z": True}, None], None], *map(pa.list_, [POINT, WIDER_POINT])),
        pa.list_(pa.struct({"x": pa.int64(), "s": pa.string(), "z": pa.bool_()})),
    ),
}


@pytest.mark.parametrize("kind", KINDS[:2])
@pytest.mark.parametrize("memory_map", [False, True])
@pytest.mark.parametrize("name", VARIANTS)
def test_types_widen_and_keep_every_value(tmp_path, kind, name, memory_map):
    arrays, wide = VARIANTS[name]
    arrays = [pa.concat_arrays([array] * 40) for array in arrays]
    tables = [{"id": range(len(array)), "v": array} for array in arrays]
    save_all(tmp_path, kind, *tables, {"id": range(70)})
    values = [pa.array(array.to_pylist(), wide).to_pylist() for array in arrays] + [[None] * 70]
    for columns in None, ["v"]:
        table = read(tamis.scan(tmp_path, columns=columns, memory_map=memory_map))
        assert table["v"].type == wide
        assert table["v"].to_pylist() == [value for part in values for value in part]
    found = read(tamis.scan(tmp_path, "id IN (3, 61) OR id > 66", ["v"], memory_map=memory_map))
    assert found["v"].to_pylist() == [
        value for part in values for i, value in enumerate(part) if i in (3, 61) or i > 66
    ]
    assert tamis.scan(tmp_path, "v IS NULL").count() == sum(part.count(None) for part in values)


def test_fields_of_structs_are_matched_by_name(tmp_path, kind):
    save_all(
        tmp_path,
        kind,
        {"id": [1, 2], "p": pa.array([{"x": 1, "s": "a"}, {"x": 2, "s": None}], POINT)},
        {"p": pa.array([{"x": 2**40, "s": "b", "z": True}], WIDER_POINT), "id": [3]},
    )
    assert rows(tmp_path, columns=["p.z"]) == [{"p": {"z": z}} for z in (None, None, True)]
    assert rows(tmp_path, "id = 3", ["p"]) == [{"p": {"x": 2**40, "s": "b", "z": True}}]
    assert ids(tmp_path, "p.x >= 2") == [2, 3]
    assert ids(tmp_path, "p.s = 'b'") == [3]
    assert ids(tmp_path, "p.z IS NULL") == [1, 2]


def test_nulls_are_allowed_if_any_file_allows_them(tmp_path, kind):
    strict = pa.schema([pa.field("a", pa.int64(), False), pa.field("b", pa.int64(), False)])
    loose = strict.set(1, pa.field("b", pa.int64()))
    save_all(
        tmp_path, kind, pa.table([[1], [2]], schema=strict), pa.table([[3], [None]], schema=loose)
    )
    for columns in None, ["a", "b"]:
        assert read(tamis.scan(tmp_path, columns=columns)) == pa.table(
            [[1, 3], [2, None]], schema=loose
        )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.int64(), pa.string()),
        (pa.int64(), pa.float64()),
        (pa.int8(), pa.uint64()),
        (pa.string(), pa.binary()),
        (pa.decimal128(9, 2), pa.decimal128(9, 3)),
        (pa.timestamp("us"), pa.timestamp("us", "UTC")),
        (pa.list_(pa.int8(), 2), pa.list_(pa.int8(), 3)),
    ],
)
def test_a_conflict_matters_only_to_its_column(tmp_path, first, second):
    save_all(tmp_path, "arrow", *({"id": [7], "v": pa.nulls(1, t)} for t in (first, second)))
    assert ids(tmp_path) == [7, 7]
    for columns in None, ["v"]:
        with pytest.raises(tamis.Error, match=r'001.arrow: the schema differs .*column "v" is'):
            iter(tamis.scan(tmp_path, columns=columns))


def test_a_folder_that_is_kept_open_sees_a_mended_file(tmp_path):
    save_all(tmp_path, "parquet", {"id": [1]}, {"id": ["text"]})
    time.sleep(0.05)  # A folder that was just written is not kept open.
    with pytest.raises(tamis.Error, match="schema differs"):
        rows(tmp_path, fragments=[0])
    save(tmp_path / "001.parquet", pa.table({"id": [2]}))
    assert rows(tmp_path, fragments=[0]) == [{"id": 1}]


def test_repeated_names_must_keep_their_places(tmp_path):
    save_all(tmp_path, "arrow", *[pa.table([[1], [2]], names=["a", "a"])] * 2)
    assert [c.to_pylist() for c in read(tamis.scan(tmp_path)).columns] == [[1, 1], [2, 2]]
    save(tmp_path / "2.arrow", pa.table([[0], [1], [2]], names=["b", "a", "a"]))
    with pytest.raises(tamis.Error, match='several columns are named "a"'):
        iter(tamis.scan(tmp_path))


def test_only_the_schemas_that_a_query_needs_are_read(tmp_path, kind):
    for day in range(5):
        save(tmp_path / f"day={day}" / f"0.{kind}", pa.table({"id": [day]}))
    (tmp_path / "day=2" / f"0.{kind}").write_bytes(b"damaged")
    assert ids(tmp_path, "day > 2") == [3, 4]
    assert ids(tmp_path, limit=2) == [0, 1]
    assert tamis.scan(tmp_path, "day <> 2").count() == 4
    for columns in None, ["id"], ["unknown"]:
        with pytest.raises((tamis.Error, pa.ArrowException), match="day=2"):
            read(tamis.scan(tmp_path, columns=columns))


@pytest.mark.parametrize("first", [pa.array([1], pa.int8()), pa.nulls(1)])
@pytest.mark.parametrize(
    "where", ["n > 500 OR id = 1", "n IS NULL AND id > 0", "NOT (n < 500 AND id > 1)"]
)
def test_the_first_file_s_type_decides_no_term_for_the_others(tmp_path, first, where):
    save_all(tmp_path, "parquet", {"id": [1], "n": first}, {"id": [2], "n": [700]})
    whole = duckdb.read_parquet(str(tmp_path / "*"), union_by_name=True)
    assert ids(tmp_path, where) == [row[0] for row in whole.filter(where).order("id").fetchall()]


def test_a_limit_takes_its_types_from_the_files_that_it_may_reach(tmp_path, kind):
    narrow = {"id": pa.array([1], pa.int32())}
    save_all(tmp_path, kind, narrow, {"id": [2**40]}, narrow)
    assert ids(tmp_path, limit=3) == [1, 2**40, 1]
    assert ids(tmp_path, offset=1, limit=1) == ids(tmp_path, "id > 1", limit=1) == [2**40]
    assert tamis.scan(tmp_path, "id > 1", limit=1).count() == 1
    save(tmp_path / f"003.{kind}", pa.table({"id": ["text"]}))
    assert ids(tmp_path, limit=3) == [1, 2**40, 1]


def test_tensors_of_another_shape_are_a_conflict(tmp_path):
    values = pa.array([range(6)], pa.list_(pa.int8(), 6))
    tensors = (pa.fixed_shape_tensor(pa.int8(), s).wrap_array(values) for s in ([2, 3], [3, 2]))
    save_all(tmp_path, "arrow", *({"id": [7], "v": tensor} for tensor in tensors))
    assert ids(tmp_path) == [7, 7]
    with pytest.raises(tamis.Error, match=r'001.arrow: column "v": the ARROW:extension:metadata'):
        list(tamis.scan(tmp_path))


def test_a_file_outside_the_sample_loses_nothing(tmp_path):
    schema = pa.schema([pa.field("id", pa.int32(), False), ("p", pa.struct({"x": pa.int8()}))])
    tables = [pa.table([[i], [{"x": 1}]], schema=schema) for i in range(100)]
    tables[80] = pa.table({"id": [None, 80], "p": [{"x": 1, "y": 2}] * 2})
    save_all(tmp_path, "parquet", *tables)
    assert ids(tmp_path) == [*range(80), None, *range(80, 100)]
    assert tamis.scan(tmp_path, "id IS NULL").count() == 1
    assert rows(tmp_path, "id = 80", ["p"]) == [{"p": {"x": 1, "y": 2}}]

    save(tmp_path / "080.parquet", pa.table({"id": [2**40]}))
    with pytest.raises(tamis.Error, match=r'080.parquet: column "id": .* ask for all columns'):
        list(tamis.scan(tmp_path, columns=["id"]))
    assert tamis.scan(tmp_path, "id > 50").count() == 49
    for where in "id > 5000000000", "id > 5000000000 OR (p.x = 2 AND id = 1)":
        assert ids(tmp_path, where) == [2**40]
    assert rows(tmp_path, "id > 100") == [{"id": 2**40, "p": None}]


DAY = datetime.date(2024, 2, 28)
LAKE = pa.table(
    {
        "id": range(24),
        "year": pa.array([2023, 2024, None] * 8, pa.int32()),
        "day": [DAY + datetime.timedelta(i % 4) for i in range(24)],
        "city": ["São Paulo/x=1 %", "Oslo", None, "007", "7", "Oslo"] * 4,
    }
)
KEYS = ["year", "day", "city"]


def by_pyarrow(folder, format):
    ds.write_dataset(LAKE, folder, format=format, partitioning=KEYS, partitioning_flavor="hive")


WRITERS = {
    "pyarrow": lambda folder: by_pyarrow(folder, "parquet"),
    "pyarrow, IPC": lambda folder: by_pyarrow(folder, "ipc"),
    "Polars": lambda folder: pl.from_arrow(LAKE).write_parquet(folder, partition_by=KEYS),
    "DuckDB": lambda folder: duckdb.from_arrow(LAKE).write_parquet(str(folder), partition_by=KEYS),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "where",
    [
        "year = 2024",
        "year IS NULL AND day >= DATE '2024-03-01'",
        "city = 'São Paulo/x=1 %' OR day = '2024-02-29'",
        "city NOT IN ('7', 'Oslo')",
    ],
)
def test_partitions_are_columns_that_prune(tmp_path, writer, where):
    WRITERS[writer](tmp_path / "t")
    expected = duckdb.from_arrow(LAKE).filter(where).order("id").to_arrow_table().to_pylist()
    scan = tamis.scan(tmp_path / "t", where)
    assert read(scan).sort_by("id").to_pylist() == expected
    assert scan.stats["fragments_read"] == len({tuple(row[k] for k in KEYS) for row in expected})
    plan = tamis.plan(tmp_path / "t", where)
    assert len(plan.splits) == scan.stats["fragments_read"]
    assert sorted(through_tasks(plan), key=lambda row: row["id"]) == expected


def test_a_partition_is_tested_row_by_row_where_its_name_does_not_decide(tmp_path):
    by_pyarrow(tmp_path, "parquet")
    where = "city LIKE '%sl%' AND id > 5 OR id < year"
    expected = duckdb.from_arrow(LAKE).filter(where).order("id").to_arrow_table()
    assert sorted(ids(tmp_path, where)) == expected["id"].to_pylist()


@pytest.mark.parametrize(
    ("spelled", "values"),
    [
        (["01", "-2", "NULL"], pa.array([1, -2, None], pa.int32())),
        (["1", "2147483648"], pa.array([1, 2**31])),
        (["1", "9223372036854775808"], pa.array(["1", "9223372036854775808"])),
        (["1", "+2", " 3", "", "NULL"], pa.array(["1", "+2", " 3", "", "NULL"])),
        (["1969-12-31"], pa.array([datetime.date(1969, 12, 31)])),
        (["2023-02-29"], pa.array(["2023-02-29"])),
        (["2024-1-1"], pa.array(["2024-1-1"])),
    ],
)
def test_the_type_of_a_key_holds_all_its_values(tmp_path, spelled, values):
    for number, text in enumerate(spelled):
        save(tmp_path / str(number) / f"_k={text}" / "0.arrow", pa.table({"id": [number]}))
    assert read(tamis.scan(tmp_path))["_k"].combine_chunks() == values


def test_a_key_of_a_type_that_names_cannot_give_is_read_from_the_files(tmp_path):
    table = pa.table({"id": [1, 2], "ok": [False, True]})
    pl.from_arrow(table).write_parquet(tmp_path / "t", partition_by="ok")
    assert read(tamis.scan(tmp_path / "t", "ok")) == table[1:]


@pytest.fixture
def tree(tmp_path):
    names = "a.1", "b.1", "b.2", "x/c.1", "x/y/d.1", "x/y/e.2", "z[1]/f.1", "_old/g.1", "x/.h.1"
    for name in names:
        save(tmp_path / f"{name}.arrow", pa.table({"name": [name]}))
    return tmp_path


def names_in(source):
    return [row["name"] for row in rows(source)]


@pytest.mark.parametrize(
    "pattern",
    [
        "*.arrow",
        "?.1.*",
        "[ab].2.arrow",
        "*/*.1.arrow",
        "**/*.1.arrow",
        "x/**/*.arrow",
        "**/y/**/*.arrow",
    ],
)
def test_patterns_match_as_in_python(tree, pattern, monkeypatch):
    monkeypatch.chdir(tree)
    found = sorted(glob.glob(pattern, recursive=True))
    expected = [name.removesuffix(".arrow") for name in found if not name.startswith("_")]
    assert names_in(pattern) == names_in(tree / pattern) == expected
    assert [row["name"] for row in through_tasks(tamis.plan(pattern))] == expected


def test_names_that_look_like_patterns_and_hidden_names(tree):
    assert names_in(tree / "z[1]") == names_in(tree / "z[1]" / "*") == ["z[1]/f.1"]
    assert names_in(tree / "_*") == ["_old/g.1"]
    assert names_in(tree / "x" / "*") == ["x/c.1", "x/y/d.1", "x/y/e.2"]
    with pytest.raises(tamis.Error, match=r"\*.csv: no file") as failure:
        tamis.scan(tree / "*.csv")
    assert failure.value.errno == errno.ENOENT


def test_a_list_keeps_its_order(tree, monkeypatch):
    monkeypatch.chdir(tree / "x")
    paths = ["y", tree / "b.*", b"../_old/g.1.arrow", "c.1.arrow", "./c.1.arrow"]
    expected = ["x/y/d.1", "x/y/e.2", "b.1", "b.2", "_old/g.1", "x/c.1", "x/c.1"]
    assert names_in(paths) == expected
    assert [row["name"] for row in through_tasks(tamis.plan(paths))] == expected
    with pytest.raises(tamis.Error, match="gone"):
        tamis.scan(["y", "gone"])


def test_a_path_that_leaves_a_partition_is_not_in_it(tmp_path, monkeypatch):
    for number, folder in enumerate(["k=1", "k=2", "other"]):
        save(tmp_path / folder / "a.arrow", pa.table({"id": [number]}))
    monkeypatch.chdir(tmp_path / "k=1")
    found = rows(["a.arrow", "../k=2/a.arrow", "./../other/a.arrow"])
    assert [row["k"] for row in found] == [1, 2, None]


def test_patterns_and_lists_keep_partitions_and_use_the_zonemap_of_their_folder(tmp_path):
    for year in 2023, 2024:
        save_all(tmp_path / f"year={year}", "arrow", {"id": [1]}, {"id": [2]})
    tamis.store_zonemap(tmp_path, "id")
    for source in tmp_path / "year=2024/*", sorted(tmp_path.glob("year=2024/*")):
        scan = tamis.scan(source, "id = 2")
        assert read(scan).to_pylist() == [{"id": 2, "year": 2024}]
        assert scan.stats["fragments_read"] == 1
    assert rows([tmp_path / "year=2024/000.arrow"]) == [{"id": 1, "year": 2024}]


def test_a_stray_file_is_not_called_damaged(tmp_path):
    save_all(tmp_path, "parquet", {"id": [1]})
    (tmp_path / "README.md").write_text("Parcels")
    with pytest.raises(tamis.Error, match=r"README.md: it is not a whole Parquet file.* pattern"):
        rows(tmp_path)


def test_the_data_folder_of_a_lance_dataset_is_refused(tmp_path):
    lance.write_dataset(pa.table({"id": [1, 2]}), tmp_path / "t").delete("id = 1")
    for source in tmp_path, tmp_path / "t/data", tmp_path / "t/data/*.lance":
        with pytest.raises(tamis.Error, match="a Lance table"):
            tamis.scan(source)


@pytest.mark.parametrize("in_folder", [False, True])
def test_row_groups_are_splits(tmp_path, in_folder):
    save(tmp_path / "a.parquet", pa.table({"id": range(500)}))
    source = tmp_path if in_folder else tmp_path / "a.parquet"
    plan = tamis.plan(source, "id BETWEEN 120 AND 260")
    expected = [[*range(120, 150)], [*range(150, 200)], [*range(200, 250)], [*range(250, 261)]]
    runs = [tamis.run(plan, split=i) for i in plan.split_indexes]
    assert [read(run)["id"].to_pylist() for run in runs] == expected
    assert [run.count() for run in runs] == [30, 50, 50, 11]
    assert read(tamis.run(plan))["id"].to_pylist() == [*range(120, 261)]
    assert [ids(source, fragments=split)[0] for split in plan.splits] == [100, 150, 200, 250]
    assert ids(source, fragments=[*plan.splits[1], 0]) == [*range(500)]
    assert len(tamis.plan(source, limit=60).splits) == 2
    assert read(tamis.run(tamis.plan(source, offset=70, limit=2)))["id"].to_pylist() == [70, 71]
    assert tamis.plan(source, "id < 0").splits == []
    assert len(tamis.plan(source, "id < 0", statistics=False).splits) == 10

    with pytest.raises(tamis.Error, match="whole fragments"):
        tamis.build_zonemap(source, "id", fragments=plan.splits[0])
    with pytest.raises(tamis.Error, match="no part 11"):
        tamis.scan(source, fragments=[11 << 32]).count()
    twice = json.loads(plan.to_json())
    twice["splits"][0]["fragmentIds"] = [0]
    with pytest.raises(tamis.Fallback, match="listed twice"):
        tamis.run(json.dumps(twice))


def test_many_row_groups_share_a_split(tmp_path):
    pq.write_table(pa.table({"id": range(1001)}), tmp_path / "a.parquet", row_group_size=1)
    plan = tamis.plan(tmp_path / "a.parquet")
    assert len(plan.splits) == 251
    assert [row["id"] for row in through_tasks(plan)] == [*range(1001)]


def test_statistics_can_be_distrusted(tmp_path):
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({"id": [1000, 1001]}), path, compression="none", use_dictionary=False)
    stored, wrong = path.read_bytes(), (5).to_bytes(8, "little")
    values = (1000).to_bytes(8, "little") + (1001).to_bytes(8, "little")
    path.write_bytes(stored.replace(values, values[:8] + wrong))
    assert pq.read_table(path)["id"].to_pylist() == [1000, 5]
    for source in path, tmp_path:
        assert ids(source, "id = 5") == []
        assert ids(source, "id = 5", statistics=False) == [5]


@pytest.mark.parametrize("seed", range(12))
def test_random_folders_agree_with_pyarrow(tmp_path, seed):
    draw, kind, tables = random.Random(seed), KINDS[seed % 2], []
    for number in range(draw.randint(2, 6)):
        n = draw.choice([0, 1, 130])
        numbers = [draw.choice([None, draw.randint(0, 20) + number]) for _ in range(n)]
        columns = {
            "n": pa.array(numbers, draw.choice([pa.int8(), pa.uint16(), pa.int64()])),
            "s": pa.array(
                [draw.choice([None, "a", "b", LONG]) for _ in range(n)],
                draw.choice([pa.string(), pa.large_string(), pa.string_view(), MANY.type]),
            ),
        }
        kept = draw.sample(list(columns), draw.randint(0, 2)) if number != 1 else list(columns)
        table = pa.table({**{k: columns[k] for k in kept}, "id": pa.array(range(n), pa.int32())})
        save(tmp_path / f"part={number}" / f"0.{kind}", table)
        tables += [{"n": None, "s": None, "part": number, **row} for row in table.to_pylist()]
    types = {"id": pa.int32(), "n": pa.int64(), "s": pa.string(), "part": pa.int32()}
    whole = pa.Table.from_pylist(tables, pa.schema(types))
    n, s, part = map(pc.field, ["n", "s", "part"])
    for where, test in [
        ("n > 12", n > 12),
        ("n = 7 OR part = 2", (n == 7) | (part == 2)),
        ("s = 'b' AND n IS NOT NULL", (s == "b") & n.is_valid()),
        ("s IS NULL AND n <> part", s.is_null() & (n != part)),
        ("s > 'a' AND part > 0", (s > "a") & (part > 0)),
    ]:
        for columns in None, list(types):
            assert rows(tmp_path, where, columns, threads=2) == whole.filter(test).to_pylist()


def is_native(scan):
    return "a stream" not in scan.explain()


def test_a_pyarrow_dataset_of_parquet_is_read_natively(tmp_path):
    ds.write_dataset(
        LAKE, tmp_path, format="parquet", partitioning=["year", "city"], partitioning_flavor="hive"
    )
    for dataset in ds.dataset(tmp_path, partitioning="hive"), ds.dataset(tmp_path):
        scan = tamis.scan(dataset, "id > 3")
        assert is_native(scan)
        assert read(scan) == dataset.to_table(filter=pc.field("id") > 3)


def test_a_dataset_is_left_to_pyarrow_if_its_rows_differ(tmp_path):
    save(tmp_path / "id=7" / "2024" / "a.parquet", pa.table({"id": range(200), "s": ["a"] * 200}))
    plain = ds.dataset(tmp_path)
    group = next(plain.get_fragments()).subset(row_group_ids=[1])
    for dataset in [
        plain,
        ds.dataset(tmp_path / "id=7", partitioning=["year"]),
        ds.dataset(tmp_path, schema=pa.schema({"id": pa.float64(), "new": pa.int8()})),
        ds.dataset(tmp_path, format=ds.ParquetFileFormat(dictionary_columns=["s"])),
        ds.FileSystemDataset([group], plain.schema, plain.format),
        plain.filter(pc.field("id") > 100),
    ]:
        scan = tamis.scan(dataset)
        assert not is_native(scan)
        assert read(scan).to_pylist() == dataset.to_table().to_pylist()


def test_a_dataset_has_only_its_own_partitions(tmp_path, monkeypatch):
    save(tmp_path / "id=7" / "a.parquet", pa.table({"id": pa.array([1], pa.int32())}))
    save(tmp_path / "id=7" / "b" / "a.parquet", pa.table({"id": pa.array([2], pa.int32())}))
    monkeypatch.chdir(tmp_path / "id=7")
    below = ds.dataset([tmp_path / "id=7" / "b" / "a.parquet"], partitioning="hive")
    for dataset, expected in (ds.dataset("a.parquet"), [1]), (below, [7]):
        assert ids(dataset) == dataset.to_table()["id"].to_pylist() == expected


def test_a_filter_on_a_dataset_means_only_its_columns(tmp_path):
    save_all(tmp_path, "parquet", {"id": [1], "Name": ["a"]}, {"id": [2], "name": ["a"]})
    assert ids(ds.dataset(tmp_path), "name = 'a'") == [1]
