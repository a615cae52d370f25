"""Each allocation of each job fails in turn. For the build with sanitizers, which find leaks."""

import decimal
import json

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from lance.indices import IndexConfig
from marked import marked_table

from life.sources import (
    FORMATS,
    FUNCTIONS,
    WHERE,
    ids_of,
    operands,
    orders,
    passing,
    rows_of,
    save,
    save_ipc,
)

TABLE = orders(24)
NARROW = TABLE.select(["id", "m"])


@pytest.fixture
def starve(run):
    def starve(job, *arguments, threads=1, **options):
        done = run("allocations", job, *arguments, threads=threads, **options)
        allocations, started = map(int, done.stderr.split())
        assert allocations > 10
        assert bool(started) == (threads > 1)
        return done

    return starve


@pytest.fixture
def narrow(tmp_path):
    return save(NARROW, tmp_path, "zstd")


def bounds(done):
    return [(zone["min"], zone["max"]) for zone in rows_of(done)]


ZONES = [(i, i + 3) for i in range(0, 24, 4)]


@pytest.mark.parametrize("format", FORMATS)
def test_a_scan(starve, tmp_path, format):
    done = starve("scan", save(TABLE, tmp_path, format, fragments=1), WHERE)
    assert rows_of(done) == passing(TABLE).to_pylist()


@pytest.mark.parametrize("format", ["zstd", "2.1", "parquet"])
def test_a_scan_of_a_hosts_storage(run, tmp_path, format):
    path = save(NARROW, tmp_path, format)
    assert ids_of(rows_of(run("allocations", "scan", f"host://{path}", "id > 20"))) == [21, 22, 23]


@pytest.mark.parametrize("format", ["zstd", "2.0", "2.1", "parquet"])
def test_each_call_of_a_storage_fails_in_turn(run, tmp_path, format):
    table = orders(30_000, period=9973)
    path = save(table, tmp_path, format)
    if format[0].isdigit():
        lance.dataset(path).delete("m.k = 2")  # rows that do not pass
    done = run("stack", "scan-failing", f"host://{path}", WHERE, threads=2)
    assert int(done.stdout.split()[0]) > 5
    assert rows_of(done) == passing(table).to_pylist()


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd", "gzip", "brotli", "lz4"])
def test_parquet_with_each_codec(starve, tmp_path, codec):
    """Only the start of the long page is needed, and the unit of INT96 comes from a sample."""
    texts = [f"{i:9000}" for i in range(40)]
    table = pa.table({"id": range(40), "text": texts, "t": pa.array(range(40), "timestamp[ns]")})
    path = tmp_path / "data"
    old = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    indexes = {"write_page_index": True, "bloom_filter_options": {"id": {"ndv": 40}}}
    pq.write_table(table, path, compression=codec, use_dictionary=["id"], **old, **indexes)
    (row,) = rows_of(starve("scan", path, "id = 1"))
    assert (row["id"], row["text"]) == (1, texts[1])
    assert row["t"].endswith("00:00:00.000000001")


@pytest.mark.parametrize(
    "job", ["scan-memory", "scan-stream", "vectors", "write-file", "write-stream"]
)
def test_a_job_that_gives_the_rows(starve, tmp_path, job):
    path = save_ipc(TABLE, tmp_path / "data", batch_rows=12)
    assert rows_of(starve(job, path, WHERE, "v")) == passing(TABLE).to_pylist()


@pytest.mark.parametrize(
    ("job", "format"),
    [
        ("scan", "zstd"),
        ("scan", "2.0"),
        ("scan", "2.1"),
        ("scan", "parquet"),
        ("scan-memory", "zstd"),
    ],
)
def test_a_scan_on_threads(starve, tmp_path, job, format):
    table = pa.table({"id": range(50_000)})
    done = starve(job, save(table, tmp_path, format, 1), "id IN (7, 49000)", threads=3)
    assert rows_of(done) == [{"id": 7}, {"id": 49000}]


@pytest.mark.parametrize("job", ["scan", "scan-column", "descriptor"])
def test_files_that_differ(starve, tmp_path, job):
    first = {
        "id": pa.array([1], pa.int8()),
        "m": [{"s": "a"}],
        "d": pa.array(["x"]).dictionary_encode(),
    }
    second = {"m": pa.array([{"s": "b", "l": [1]}] * 2), "id": [2, 3], "d": ["y", None]}
    for key, columns in ("a", first), ("b", second):
        (tmp_path / f"data/k={key}").mkdir(parents=True)
        pq.write_table(pa.table(columns), tmp_path / f"data/k={key}/0.parquet", row_group_size=1)
    expected = [
        {"id": 1, "m": {"s": "a", "l": None}, "d": "x", "k": "a"},
        {"id": 2, "m": {"s": "b", "l": [1]}, "d": "y", "k": "b"},
    ]
    done = starve(job, tmp_path / "data/*/*.parquet", "id < 3 AND k <> 'c'", "m")
    assert rows_of(done) == (
        [{"m": row["m"]} for row in expected] if job == "scan-column" else expected
    )


def test_a_snapshot(starve, tmp_path):
    def field(name, kind, number):
        return pa.field(name, kind, metadata={"PARQUET:field_id": str(number)})

    times = field("t", pa.timestamp("us", "UTC"), 5)
    inner = pa.struct([field("b", pa.bool_(), 3), times])
    schema = pa.schema(
        [field("id", pa.int64(), 1), field("k", pa.string(), 2), field("m", inner, 4)]
    )
    stored = [("was", pa.int32()), field("k", pa.int32(), 9), field("old", pa.struct([times]), 4)]
    pq.write_table(schema.empty_table(), tmp_path / "schema")
    pq.write_table(
        pa.table([[1, 2, 3], [0] * 3, [{}, {}, None]], pa.schema(stored)), tmp_path / "rows"
    )
    done = starve("scan-snapshot", tmp_path / "schema", "k = 'oak' AND id > 0", tmp_path / "rows")
    assert rows_of(done) == [
        {"id": 2, "k": "oak", "m": {"b": True, "t": None}},
        {"id": 3, "k": "oak", "m": None},
    ]


def test_full_batches(starve, tmp_path):
    table = pa.table({"id": range(20), "d": pa.array(["a", "b"] * 10).dictionary_encode()})
    path = save_ipc(table, tmp_path / "data", batch_rows=1)
    assert (
        rows_of(starve("scan-full", path, "id <> 3"))
        == table.filter(pc.field("id") != 3).to_pylist()
    )


def test_addresses_within_ranges(starve, narrow):
    done = starve("scan-range", narrow, f"_rowaddr IN (0, 5, {2**32 + 1})", "_rowaddr")
    assert rows_of(done) == [{"id": 5, "_rowaddr": 5}, {"id": 13, "_rowaddr": 2**32 + 1}]


@pytest.mark.parametrize("in_data_files", [False, True])
def test_stable_row_ids(starve, tmp_path, in_data_files):
    dataset = lance.write_dataset(NARROW, tmp_path / "data", enable_stable_row_ids=True)
    if in_data_files:
        dataset.update_config(
            {"lance.row_lineage.spill": "true", "lance.row_lineage.inline_max_bytes": "0"}
        )
    dataset.update({"id": "id + 100"}, "id IN (3, 7, 20)")
    expected = dataset.to_table(columns=["id", "_rowid"]).filter(pc.field("_rowid") > 5)
    done = starve("scan-range", tmp_path / "data", "_rowid > 5", "_rowid")
    assert rows_of(done) == expected.to_pylist()


@pytest.mark.parametrize("format", ["zstd", "2.1", "parquet"])
def test_a_take(starve, tmp_path, format):
    done = starve("take", save(TABLE, tmp_path, format), f"{2**32 + 3} 5 1 2 5")
    assert done.stdout.startswith("5\n")
    assert rows_of(done) == TABLE.take([15, 5, 1, 2, 5]).to_pylist()


def test_a_take_on_threads(starve, tmp_path):
    path = save(pa.table({"id": range(100_000)}), tmp_path, "parquet", 1)
    rows = range(99_000, 0, -3000)
    done = starve("take", path, " ".join(map(str, rows)), threads=3)
    assert [row["id"] for row in rows_of(done)] == list(rows)


def test_a_take_of_the_rarer_layouts(starve, tmp_path):
    shapes = ["struct shuffled_view", "list_view view", "dense_union list string"]
    shapes += ["fixed_list sparse_union runs bool", "dictionary struct int"]
    table, _ = marked_table(shapes, 12)
    ordered = pa.DictionaryArray.from_arrays([1, 0] * 6, ["low", "high"], ordered=True)
    path = save_ipc(table.append_column("o", ordered), tmp_path / "data", batch_rows=8)
    assert [row["row"] for row in rows_of(starve("take", path, "9 2 3 9"))] == [9, 2, 3, 9]


FEW, MANY = [3, 7, 2**40], range(3, 9000, 2)
KEYS = {
    "few": ("id", pa.array(FEW)),
    "dense": ("id", pa.array(MANY)),
    "sparse": ("id", pa.array([*MANY, 2**60])),
    "coarser": ("id * 1.0", pa.array(FEW)),
    "floats": ("id", pa.array(FEW, pa.int64()).cast(pa.float64())),
    "wide": ("id", pa.array([*FEW, 10**30], pa.decimal128(38, 2))),
    "few strings": ("CAST(id AS VARCHAR)", pa.array(map(str, FEW)).dictionary_encode()),
    "strings": ("CAST(id AS VARCHAR)", pa.array(map(str, MANY))),
}


def save_keys(keys, folder):
    save_ipc(pa.table({"key": keys}), folder / "keys")


@pytest.mark.parametrize(("job", "kind"), [*(("set", kind) for kind in KEYS), ("clone", "few")])
def test_a_set_of_keys(starve, tmp_path, narrow, job, kind):
    value, keys = KEYS[kind]
    save_keys(keys, tmp_path)
    expected = [i for i in range(24) if i in set(map(int, keys.to_pylist()))]
    assert ids_of(rows_of(starve(job, narrow, f"{value} IN $keys"))) == expected


@pytest.mark.parametrize(
    ("value", "keys"), [("id", pa.array([3], pa.int32())), ("text", pa.array(["a"]))]
)
def test_a_bloom_filter(starve, tmp_path, value, keys):
    save_keys(keys, tmp_path)
    (tmp_path / "bits").write_bytes(b"\xff" * 32)
    table = TABLE.select(["id", "text"])
    done = starve("bloom", save(table, tmp_path, "zstd"), f"{value} IN $keys")
    assert rows_of(done) == table.filter(pc.field(value).is_valid()).to_pylist()


@pytest.mark.parametrize("kind", [pa.int64(), pa.string()], ids=str)
def test_a_threshold(starve, tmp_path, kind):
    save_keys(pa.array([35]).cast(kind), tmp_path)
    path = save(pa.table({"k": pa.array(range(10, 70)).cast(kind)}), tmp_path, "parquet", 3)
    first, later, skipped = map(int, starve("threshold", path, "k IN $keys").stdout.split())
    assert first + later == 25
    assert skipped >= 20


def test_a_verdict_and_a_pushed_tree(starve, tmp_path, narrow):
    save_keys(pa.array([3, 7]), tmp_path)
    assert starve("verdict", narrow, "id IN $keys").stdout == "none pushed\n"


def test_a_filter(starve, tmp_path):
    path = save_ipc(TABLE, tmp_path / "data", batch_rows=12)
    assert rows_of(starve("filter", path, f"f(id) AND {WHERE}")) == passing(TABLE).to_pylist()


@pytest.mark.parametrize("job", ["filter-all", "scan-zonemap", "explain"])
@pytest.mark.parametrize("kind", FUNCTIONS)
def test_functions(starve, tmp_path, kind, job):
    table, (where, test) = operands(16), FUNCTIONS[kind]
    expected = ids_of(filter(test, table.to_pylist()))
    done = starve(job, save_ipc(table, tmp_path / "data"), where)
    if job == "explain":
        assert done.stdout.startswith(f"{len(expected)}\n")
    else:
        assert ids_of(rows_of(done)) == expected


def test_a_descriptor_with_functions(starve, tmp_path):
    path = save_ipc(operands(6).select(["id", "t"]), tmp_path / "data")
    assert ids_of(rows_of(starve("descriptor", path, "hour(t) = 2 AND t < now()"))) == [2, 3]


def test_a_built_filter(starve, narrow):
    assert rows_of(starve("filter-built", narrow)) == NARROW.slice(1, 2).to_pylist()


def test_predicates(starve, narrow):
    assert starve("predicates", narrow).stdout.split() == ["two", "two", "one", "two"]


def test_each_kind_of_condition(starve, tmp_path):
    columns = {
        "id": [0, 1],
        "s": pa.array(["oak", "a name too long to inline"], pa.string_view()),
        "f": [0.5, float("nan")],
        "d": [decimal.Decimal("1.25"), None],
        "t": pa.array([0, 86400], pa.timestamp("s")),
        "r": pc.run_end_encode(pa.array([7, 7])),
    }
    words = ", ".join(f"'word {i}'" for i in range(20))
    where = (
        f"\"s\" IN ('oak', \"s\", {words}) AND s NOT LIKE 'a_%m%e' AND f IN (0.5, 2, 3) AND f > id "
        "AND d BETWEEN CAST('1' AS DECIMAL(5, 2)) AND 1e3 AND d IN (1.25, 3) AND r <=> 7 "
        "AND t < '1970-01-02' AND (t < DATE '1971-01-01') IS NOT NULL AND s >= 'o'"
    )
    path = save_ipc(pa.table(columns), tmp_path / "data")
    assert [row["id"] for row in rows_of(starve("filter", path, where))] == [0]
    assert starve("explain", path, where).stdout.startswith("1\n")


@pytest.mark.parametrize("job", ["scan-pipe", "write-file"])
def test_dictionaries_that_grow(starve, tmp_path, job):
    words = ["oak", "elm", "ash"]
    batches = [
        pa.record_batch({"w": pa.DictionaryArray.from_arrays([i, 0], words[: i + 1])})
        for i in range(3)
    ]
    table = pa.Table.from_batches(batches)
    path = save_ipc(table, tmp_path / "data", new=pa.ipc.new_stream, emit_dictionary_deltas=True)
    assert rows_of(starve(job, path, "w <> 'oak'")) == [{"w": "elm"}, {"w": "ash"}]


@pytest.mark.parametrize("job", ["filter", "write-file"])
def test_the_rarer_layouts(starve, tmp_path, job):
    words, codes = pa.array(["oak", None, "elm"]), pa.array([0, 1, 0], pa.int8())
    columns = {
        "id": range(3),
        "sparse": pa.UnionArray.from_sparse(codes, [words, words]),
        "dense": pa.UnionArray.from_dense(codes, pa.array([0, 0, 2], pa.int32()), [words, words]),
        "views": pa.array([[1], [2], [3, 4]], pa.list_view(pa.int8())),
        "runs": pc.run_end_encode(words),
        "inner": pa.ListArray.from_arrays([0, 1, 2, 3], words.dictionary_encode()),
    }
    table = pa.table(columns)
    done = starve(job, save_ipc(table, tmp_path / "data"), "id <> 1")
    assert rows_of(done) == table.to_pylist()[::2]


def test_a_table_for_people(starve, tmp_path):
    path = save_ipc(pa.table({"w": ["漢字", "abcde"], "n": [[1], [2]]}), tmp_path / "data")
    assert starve("write-table", path).stdout.splitlines()[2:4] == ["漢字   [1]", "abcde  [2]"]


@pytest.mark.parametrize("format", ["2.0", "2.1"])
def test_compressed_lance_pages(starve, tmp_path, format):
    texts = [f"the order numbered {i}" for i in range(2000)]
    fields = [
        pa.field(scheme, pa.string(), metadata={"lance-encoding:compression": scheme})
        for scheme in ["zstd", "fsst"]
    ]
    schema = pa.schema([*fields, ("few", pa.string()), ("json", pa.json_())])
    table = pa.table([texts, texts, ["a", "b"] * 1000, ['{"a":[1]}'] * 2000], schema=schema)
    done = starve("scan", save(table, tmp_path, format, 1), f"zstd = '{texts[5]}'")
    assert rows_of(done) == table.slice(5, 1).to_pylist()


def test_lance_deletions_indexes_and_tags(starve, tmp_path):
    """The first fragment gets a Roaring deletion file, and the second an Arrow one."""
    path = save(pa.table({"id": range(12_000)}), tmp_path, "2.1")
    dataset = lance.dataset(path)
    dataset.create_scalar_index("id", IndexConfig("zonemap", {"rows_per_zone": 3000}))
    dataset.delete("id > 1 AND id < 6002")
    dataset.tags.create("tagged", dataset.version)
    assert {file.suffix for file in path.glob("_deletions/*")} == {".bin", ".arrow"}
    assert [row["id"] for row in rows_of(starve("scan-tag", path, "id < 6003"))] == [0, 1, 6002]


@pytest.mark.parametrize(("format", "columns"), [("zstd", ["id", "m"]), ("2.1", ["id", "v"])])
def test_a_descriptor(starve, tmp_path, format, columns):
    table = TABLE.select(columns)
    path = save(table, tmp_path, format, fragments=1)
    assert rows_of(starve("descriptor", path, "id > 21")) == table.slice(22).to_pylist()


def test_json_with_tokens_of_every_length(starve):
    """Jansson grows a buffer for them, and overlooks it if that fails."""
    for extra in (["s" * (2**i - 2) for i in range(4, 8)], [10**14, 10**15]):
        descriptor = {
            "descriptorVersion": 1,
            "datasetUri": "data",
            "resolvedVersion": 1,
            "sparkReadSchemaJson": '{"type": "struct", "fields": []}',
            "projectedReadSchemaJson": '{"type": "struct", "fields": []}',
            "splits": [],
        }
        descriptor = {"notes": extra} | descriptor
        assert rows_of(starve("reprint", where=json.dumps(descriptor))) == [descriptor]


def test_zonemaps_in_memory(starve, narrow):
    assert rows_of(starve("scan-zonemap", narrow, "id > 21")) == NARROW.slice(22).to_pylist()
    done = starve("zonemap-add", narrow, "m.k < 9", '"m".k')
    assert bounds(done) == [(0, 3), (0, 6), (1, 4), (0, 6), (2, 5), (0, 6)]
    assert done.stdout.endswith("all\n")


def test_zonemaps_of_strings(starve, tmp_path):
    path = save_ipc(TABLE.select(["tint"]), tmp_path / "data", batch_rows=6)
    assert bounds(starve("zonemap-add", path, column="tint")) == [("red", "teal")] * 6


@pytest.mark.parametrize(
    ("job", "threads"),
    [("consolidated", 1), ("segments", 1), ("segments", 2), ("reusing", 1), ("parts", 1)],
)
def test_a_stored_zonemap_is_replaced(starve, narrow, job, threads):
    assert bounds(starve(f"store-{job}", narrow, threads=threads)) == ZONES


def test_a_stored_zonemap_is_used_and_dropped(starve, run, narrow):
    run("stack", "store-segments", narrow, threads=3)
    assert bounds(starve("store-load", narrow)) == ZONES

    save_ipc(NARROW.slice(0, 1), narrow / "0.arrow")  # which moves the others
    assert rows_of(starve("store-list", narrow))[0]["fragments_covered"] == 2
    assert starve("explain", narrow, "id > 21").stdout.startswith("2\n")
    assert starve("store-drop", narrow).stdout == ""


@pytest.mark.parametrize("job", ["write-file", "write-stream", "filter"])
def test_layouts_that_share_or_hide_values(starve, tmp_path, job):
    shapes = ["struct shuffled_view", "list_view view", "dense_union list string"]
    shapes += ["fixed_list sparse_union runs bool", "dictionary struct int"]
    table, _ = marked_table(shapes, 12)
    done = starve(job, save_ipc(table, tmp_path / "data", batch_rows=8), "row <> 3", "row")
    assert [row["row"] for row in rows_of(done)] == [0, 1, 2, *range(4, 12)]


@pytest.mark.parametrize("version", ["2.0", "2.1", "2.2"])
def test_a_lone_lance_file_with_blobs(starve, tmp_path, version):
    blob = pa.field("b", pa.large_binary(), metadata={"lance-encoding:blob": "true"})
    table = pa.table([[1, 2, 3], [b"a", None, b"bc"]], pa.schema([("id", pa.int64()), blob]))
    dataset = lance.write_dataset(table, tmp_path, data_storage_version=version)
    (file,) = tmp_path.glob("data/*.lance")
    assert rows_of(starve("scan", file, "id > 1")) == dataset.to_table()[1:].to_pylist()
