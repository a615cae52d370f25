"""Lance's zonemap indexes: those that scans prune by, and those that Tamis builds."""

import decimal
import itertools
import re
import shutil
import uuid
import warnings

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.fs
import pytest
import tamis
import tamis.lance
from helpers import read
from lance.file import LanceFileReader, LanceFileWriter
from lance.indices import IndexConfig

ZONE, FRAGMENT, ROWS = 100, 350, 1050
X = pc.field("x")
FILTERS = {
    "x = 420": X == 420,
    "x < 130": X < 130,
    "x >= 900": X >= 900,
    "x <> 5": X != 5,
    "x IS NULL": X.is_null(),
    "x IN (3, 777, 5000)": X.isin([3, 777, 5000]),
}
Operation = lance.LanceOperation


def build_by_lance(dataset, column):
    dataset.create_scalar_index(column, IndexConfig("zonemap", {"rows_per_zone": ZONE}))
    return dataset


def build_by_tamis(dataset, column):
    return tamis.lance.create_index(dataset, column, rows_per_zone=ZONE)


@pytest.fixture(params=[build_by_lance, build_by_tamis])
def build(request):
    return request.param


def write(path, x=None, **options):
    ids = np.arange(ROWS)
    x = pa.array(ids, mask=ids % 500 == 250) if x is None else x
    table = pa.table({"id": ids, "x": x, "y": -ids})
    return lance.write_dataset(table, path, max_rows_per_file=FRAGMENT, **options)


def ids_of(table):
    return sorted(table["id"].to_pylist())


def rows_read(path, where, **options):
    """By a scan that gives what pylance gives without an index."""
    expected = lance.dataset(path).to_table(["id"], filter=where, use_scalar_index=False)
    scan = tamis.scan(path, where, ["id"], **options)
    assert ids_of(read(scan)) == ids_of(expected), where
    stats = scan.stats
    assert scan.count() == expected.num_rows, where
    return stats["rows_read"]


def assert_right(path):
    table = lance.dataset(path).to_table()
    for where, expression in FILTERS.items():
        assert ids_of(read(tamis.scan(path, where, ["id"]))) == ids_of(table.filter(expression))


def rows_lance_reads(path, where):
    """By a scan of pylance's that uses an index, and gives what it does without."""
    dataset = lance.dataset(path)
    scanner = dataset.scanner(["id"], filter=where)
    assert "ScalarIndexQuery" in scanner.explain_plan()
    expected = dataset.to_table(["id"], filter=where, use_scalar_index=False)
    assert ids_of(scanner.to_table()) == ids_of(expected), where
    return int(re.search(r"rows_scanned=(\d+)", scanner.analyze_plan())[1])


def index_file(path):
    (index,) = lance.dataset(path).describe_indices()
    (segment,) = index.segments
    return path / "_indices" / segment.uuid / "zonemap.lance"


def zones_of(path):
    return LanceFileReader(str(index_file(path))).read_all().to_table()


@pytest.mark.parametrize(("version", "stable"), [("2.0", False), ("2.1", False), ("2.2", True)])
def test_both_scanners_prune(tmp_path, build, version, stable):
    build(write(tmp_path, data_storage_version=version, enable_stable_row_ids=stable), "x")
    assert rows_read(tmp_path, "x = 420") == rows_lance_reads(tmp_path, "x = 420") == ZONE
    assert rows_read(tmp_path, "x > 5000") == 0
    assert rows_read(tmp_path, "y = -420") == ROWS
    assert "'x_idx' on x: skips 2 of 3 fragments" in tamis.scan(tmp_path, "x = 420").explain()


def append(dataset):
    dataset.insert(pa.table({"id": [2000, 2001], "x": [420, None], "y": [0, 0]}))


def delete(dataset):
    dataset.delete("id < 130 OR id = 250 OR id BETWEEN 340 AND 400 OR id > 1040")


def delete_a_fragment(dataset):
    dataset.delete(f"id < {FRAGMENT}")


def update(dataset):
    dataset.update({"x": "420"}, "id IN (7, 1000)")


def merge(dataset):
    changes = pa.table({"id": [7, 1000], "x": [420, None]})
    dataset.merge_insert("id").when_matched_update_all().execute(changes)


def rewrite(dataset, says_so=True):
    changes = pa.table({"id": [7, 8], "x": [420, None]})
    fragment, fields = dataset.get_fragment(0).update_columns(changes, "id")
    operation = Operation.Update(updated_fragments=[fragment], fields_modified=fields * says_so)
    lance.LanceDataset.commit(dataset, operation, read_version=dataset.version)


def rewrite_in_silence(dataset):
    rewrite(dataset, says_so=False)


def swap_names(dataset):
    for old, new in ["xz", "yx", "zy"]:
        dataset.alter_columns({"path": old, "name": new})


def drop_and_add(dataset):
    dataset.drop_columns(["x"])
    dataset.add_columns({"x": "1049 - id"})


def compact(dataset, **options):
    dataset.delete("id % 9 = 0")
    dataset.optimize.compact_files(**options)


def cast(dataset):
    """Lance may insist that the index goes first."""
    try:
        dataset.alter_columns({"path": "x", "data_type": pa.int32()})
    except OSError:
        dataset.drop_index("x_idx")
        dataset.alter_columns({"path": "x", "data_type": pa.int32()})


def clean_up(dataset):
    append(dataset)
    dataset.cleanup_old_versions(retain_versions=1)


@pytest.mark.parametrize(("build", "stable"), [(build_by_lance, False), (build_by_tamis, True)])
@pytest.mark.parametrize(
    ("change", "most_read"),
    [
        (append, ZONE + 2),
        (delete, ZONE),
        (delete_a_fragment, ZONE),
        (update, ZONE + 2),
        (merge, ZONE + 2 * FRAGMENT),
        (rewrite, ZONE + FRAGMENT),
        (rewrite_in_silence, ZONE + FRAGMENT),
        (cast, ROWS),
        (swap_names, ROWS),
        (drop_and_add, ROWS),
        (compact, ROWS),
        (clean_up, ZONE + 2),
    ],
)
def test_changes_after_the_build(tmp_path, build, stable, change, most_read):
    change(build(write(tmp_path, enable_stable_row_ids=stable), "x"))
    assert rows_read(tmp_path, "x = 420") <= most_read
    assert_right(tmp_path)
    lance.dataset(tmp_path).optimize.optimize_indices()
    assert_right(tmp_path)


def test_a_silent_rewrite_on_a_storage(tmp_path):
    rewrite_in_silence(build_by_lance(write(tmp_path / "t.lance"), "x"))
    filesystem = pyarrow.fs.SubTreeFileSystem(str(tmp_path), pyarrow.fs.LocalFileSystem())
    scan = tamis.scan("t.lance", "x = 420", ["id"], filesystem=filesystem)
    assert ids_of(read(scan)) == [7, 420]
    assert scan.stats["rows_read"] == ZONE + FRAGMENT


def test_a_silent_rewrite_after_a_version_that_cannot_be_read(tmp_path):
    write(tmp_path)
    (built_on,) = tmp_path.glob("_versions/*.manifest")
    rewrite_in_silence(build_by_lance(lance.dataset(tmp_path), "x"))
    built_on.write_bytes(b"damaged")
    with pytest.warns(match="the index 'x_idx' is not used"):
        assert ids_of(read(tamis.scan(tmp_path, "x = 420", ["id"]))) == [7, 420]


def test_a_compaction_that_remaps_later(tmp_path, build):
    """The index then lists the new fragment, but has the zones of the old ones."""
    compact(build(write(tmp_path), "x"), defer_index_remap=True)
    with warnings.catch_warnings(action="error"):
        assert_right(tmp_path)


def test_an_index_made_of_statistics_in_the_data_files(tmp_path):
    x = pa.array([float("nan") if i % 400 == 7 else float(i) for i in range(ROWS)])
    dataset = write(tmp_path, x)
    dataset.update_config({"lance.zone_write_seeds.version": "1"})
    config = IndexConfig("zonemap", {"rows_per_zone": ZONE, "use_seeds": True})
    dataset.create_scalar_index("x", config)
    write(tmp_path, x, mode="append").optimize.optimize_indices()
    assert any(b"negative_nan_count" in file.read_bytes() for file in tmp_path.glob("data/*"))
    for where in ["x = 420", "x < 130", "x > 2000"]:
        assert rows_read(tmp_path, where) < 2 * ROWS


def test_an_index_follows_a_rename(tmp_path, build):
    swap_names(build(write(tmp_path), "x"))
    assert rows_read(tmp_path, "y = 420") == ZONE


def test_an_earlier_version_has_its_own_indexes(tmp_path, build):
    compact(build(write(tmp_path), "x"))
    for version, expected in [(1, ROWS), (2, ZONE)]:
        scan = tamis.scan(tmp_path, "x = 420", version=version)
        assert ids_of(read(scan)) == [420]
        assert scan.stats["rows_read"] == expected


@pytest.mark.parametrize("stable", [False, True])
@pytest.mark.parametrize("change", [delete, delete_a_fragment, update, compact])
def test_changes_before_the_build(tmp_path, build, stable, change):
    dataset = write(tmp_path, enable_stable_row_ids=stable)
    change(dataset)
    build(dataset, "x")
    assert rows_read(tmp_path, "x = 421") <= 2 * ZONE
    assert_right(tmp_path)
    rows_lance_reads(tmp_path, "x IS NULL OR x = 421 OR x > 1000")


def digits(prefix="", suffix=""):
    return pa.array([f"{prefix}{i:04}{suffix}" for i in range(ROWS)])


NUMBERS = pa.array(range(ROWS), pa.int32())
CENTS = pa.array([decimal.Decimal(i - 500) / 100 for i in range(ROWS)], pa.decimal128(9, 2))
TYPES = {
    "bool": (pc.greater(NUMBERS, 1000), "x = true"),
    "int16": (pc.negate(NUMBERS).cast(pa.int16()), "x = -420"),
    "uint64": (
        pc.add(NUMBERS.cast(pa.uint64()), pa.scalar(2**63 - 1040, "u8")),
        "x < 9223372036854774778",
    ),
    "float32": (NUMBERS.cast(pa.float32()), "x = 420"),
    "decimal": (CENTS, "x < CAST(-4.5 AS decimal(9, 2))"),
    "date": (NUMBERS.cast(pa.date32()), "x = DATE '1970-01-05'"),
    "instant": (
        NUMBERS.cast(pa.int64()).cast(pa.timestamp("s")),
        "x = TIMESTAMP '1970-01-01 00:07:00'",
    ),
    "string": (digits(), "x LIKE '042%'"),
    "large string": (digits().cast(pa.large_string()), "x = '0420'"),
    "cut string": (digits("a", "é" * 50), f"x = 'a0449{'é' * 50}'"),
    "binary": (digits().cast(pa.binary()), "x = X'30343230'"),
}


@pytest.mark.parametrize(("x", "where"), TYPES.values(), ids=TYPES)
def test_types(tmp_path, build, x, where):
    build(write(tmp_path, x), "x")
    assert rows_read(tmp_path, where) <= ZONE
    assert rows_lance_reads(tmp_path, where) <= ZONE


def test_strings_without_a_short_bound(tmp_path, build):
    top = "\U0010ffff" * 20
    build(write(tmp_path, pa.array([*digits().to_pylist()[:-1], top])), "x")
    for where in [f"x = '{top}'", "x LIKE '104%'", "x > '2'", "x = '0420'"]:
        assert rows_read(tmp_path, where) <= ZONE + FRAGMENT
        assert rows_lance_reads(tmp_path, where) <= ZONE + FRAGMENT


def floats(kind):
    """Zones with a NaN of each sign, with nothing else, and with either zero."""
    x = np.arange(ROWS, dtype=kind)
    x[[110, 550]], x[[210, 551]] = np.nan, -np.nan
    x[350:450], x[300:350], x[650:700] = np.nan, -np.nan, -np.inf
    x[700:800], x[800:900] = -0.0, 0.0
    return pa.array(x, mask=np.arange(ROWS) % 99 == 0)


COMPARISONS = [
    f"x {operator} {value}"
    for operator, value in itertools.product(["=", "<", ">="], [0.0, -0.0, -5.0, 150.0, 2000.0])
] + ["x IN (111.0, 211.0, 552.0)"]


@pytest.mark.parametrize("kind", ["f2", "f4", "f8"])
def test_floats_in_both_orders(tmp_path, build, kind):
    table = build(write(tmp_path, floats(kind)), "x").to_table()
    for where, order in itertools.product([*COMPARISONS, "isnan(x)"], ["sql", "ieee"]):
        for text in [where, f"NOT ({where})"]:
            expected = read(tamis.scan(table, text, float_order=order))
            assert ids_of(read(tamis.scan(tmp_path, text, float_order=order))) == ids_of(expected)
    assert rows_read(tmp_path, "x = 950.0") < ROWS / 2


def test_lance_finds_nans_of_both_signs(tmp_path):
    build_by_tamis(write(tmp_path, floats("f8")), "x")
    for _ in range(2):
        for where in COMPARISONS:
            rows_lance_reads(tmp_path, where)
        dataset = lance.dataset(tmp_path)
        dataset.insert(dataset.to_table(limit=1))
        dataset.optimize.optimize_indices()


@pytest.mark.parametrize("nullable", [False, True])
def test_a_field_of_a_null_struct(tmp_path, build, nullable):
    fields = [pa.field("a b", pa.int32(), nullable)]
    x = pa.StructArray.from_arrays([NUMBERS], fields=fields, mask=pc.equal(NUMBERS, 30))
    table = build(write(tmp_path, x), "x.`a b`").to_table()
    for where in ["x.`a b` IS NULL", "x.`a b` < 200", "x.`a b` = 420"]:
        scan = tamis.scan(tmp_path, where)
        assert ids_of(read(scan)) == ids_of(read(tamis.scan(table, where)))
        if build is build_by_tamis:
            rows_lance_reads(tmp_path, where)
    assert scan.stats["rows_read"] == ZONE


UNBOUNDED = {
    "dictionary": digits().dictionary_encode(),
    "fixed": digits().cast(pa.binary(4)),
    "list": pa.array([[1]] * ROWS),
    "json": pa.array(map(str, range(ROWS)), pa.json_()),
}


@pytest.mark.parametrize("x", UNBOUNDED.values(), ids=UNBOUNDED)
def test_types_that_lance_does_not_bound(tmp_path, x):
    dataset = write(tmp_path, x)
    with pytest.raises(tamis.Error, match="Lance cannot prune by the bounds of 'x'") as refusal:
        build_by_tamis(dataset, "x")
    assert str(refusal.value).endswith(f"whose type is {x.type}")
    assert not (tmp_path / "_indices").exists()
    build_by_lance(dataset, "x")
    assert tamis.scan(tmp_path, "x IS NOT NULL").count() == ROWS
    if not pa.types.is_list(x.type):
        assert tamis.scan(tmp_path, "x IN ('0420', '420')").count() == 1


def commit_zones(dataset, zones, version=0):
    """Publishes a table of zones as another builder might have."""
    name = str(uuid.uuid4())
    with LanceFileWriter(f"{dataset.uri}/_indices/{name}/zonemap.lance", version="2.0") as writer:
        writer.write_batch(zones.replace_schema_metadata(None))
    details = ("/lance.table.zonemapindexdetails", b"")  # whose case does not matter
    fragments = [fragment.fragment_id for fragment in dataset.get_fragments()]
    index = lance.Index(
        name, "old", [1], dataset.version, fragments, version, index_details=details
    )
    lance.LanceDataset.commit(dataset, Operation.CreateIndex([index], []), dataset.version)


def zones_of_live_rows(dataset):
    """As Lance's first builder cut them."""
    zones = []
    for fragment in dataset.get_fragments():
        x = fragment.to_table()["x"]
        for start in range(0, len(x), ZONE):
            zone = x.slice(start, ZONE)
            bounds = pc.min(zone).as_py(), pc.max(zone).as_py()
            zones.append((*bounds, zone.null_count, 0, fragment.fragment_id, start, len(zone)))
    names = ["min", "max", "null_count", "nan_count", "fragment_id", "zone_start", "zone_length"]
    schema = pa.schema(zip(names, ["i8", "i8", "u4", "u4", "u8", "u8", "u8"], strict=True))
    return pa.table(list(map(list, zip(*zones, strict=True))), schema=schema)


def test_an_old_index_that_covers_every_row(tmp_path):
    dataset = write(tmp_path)
    commit_zones(dataset, zones_of_live_rows(dataset))
    assert rows_read(tmp_path, "x = 420") == ZONE


def test_an_old_index_with_misplaced_zones(tmp_path):
    dataset = write(tmp_path)
    dataset.delete("id < 30")
    commit_zones(dataset, zones_of_live_rows(dataset))
    with pytest.warns(match="'old' is not used: its zones may be misplaced"):
        assert rows_read(tmp_path, "x = 110") >= ROWS - 30


def test_null_bounds_of_a_zone_with_values(tmp_path):
    dataset = write(tmp_path)
    zones = zones_of_live_rows(dataset)
    commit_zones(dataset, zones.set_column(1, "max", pa.nulls(len(zones), pa.int64())))
    assert rows_read(tmp_path, "x = 420") == ROWS


def test_bounds_of_another_type(tmp_path):
    dataset = write(tmp_path)
    zones = zones_of_live_rows(dataset)
    commit_zones(dataset, zones.set_column(0, "min", zones["min"].cast(pa.float64())))
    with pytest.warns(match='its column "min" is of type'):
        assert rows_read(tmp_path, "x = 420") == ROWS


def test_a_later_version_of_index(tmp_path):
    dataset = write(tmp_path)
    commit_zones(dataset, zones_of_live_rows(dataset), version=2)
    with pytest.warns(match="its version, 2, is not supported"):
        assert rows_read(tmp_path, "x = 420") == ROWS


@pytest.mark.parametrize("damage", [lambda file: file.write_bytes(b"LANC"), lambda f: f.unlink()])
def test_a_damaged_index_is_noticed_only_by_filters_on_its_column(tmp_path, damage):
    build_by_lance(write(tmp_path), "x")
    damage(index_file(tmp_path))
    with pytest.warns(match="the index 'x_idx' is not used: .*zonemap.lance"):
        assert rows_read(tmp_path, "x = 420") == ROWS
    with warnings.catch_warnings(action="error"):
        assert rows_read(tmp_path, "y = -420") == ROWS


def test_our_zones_are_those_of_lance(tmp_path):
    build_by_lance(write(tmp_path / "theirs"), "x")
    build_by_tamis(write(tmp_path / "ours"), "x")
    ours = zones_of(tmp_path / "ours")
    assert ours.to_pydict() == zones_of(tmp_path / "theirs").select(ours.column_names).to_pydict()


def test_replacing_an_index(tmp_path):
    write(tmp_path).create_scalar_index("x", "BTREE")
    with pytest.raises(tamis.Error, match="has an index 'x_idx' already"):
        tamis.lance.create_index(tmp_path, "x", replace=False)
    with pytest.raises(tamis.Error, match="has an index 'x_idx' of another column"):
        tamis.lance.create_index(tmp_path, "y", "x_idx")
    with pytest.raises(tamis.Error, match="has no column 'z'"):
        tamis.lance.create_index(tmp_path, "z")
    for zone in [ZONE, 50]:
        tamis.lance.create_index(tmp_path, "x", rows_per_zone=zone)
        assert zones_of(tmp_path).schema.metadata[b"rows_per_zone"] == b"%d" % zone
        assert rows_lance_reads(tmp_path, "x = 420") == zone


def test_a_branch(tmp_path):
    branch = write(tmp_path).create_branch("side")
    update(branch)
    branch = build_by_tamis(branch, "x")
    assert not lance.dataset(tmp_path).describe_indices()
    scanner = branch.scanner(filter="x = 420")
    assert "ScalarIndexQuery" in scanner.explain_plan()
    scan = tamis.scan(branch, "x = 420")
    assert ids_of(scanner.to_table()) == ids_of(read(scan)) == [7, 420, 1000]
    assert scan.stats["rows_read"] == ZONE + 2


def test_a_uri_and_default_scan_options(tmp_path):
    path = tmp_path / "a b"
    write(path)
    build_by_tamis(lance.dataset(path.as_uri(), default_scan_options={"filter": "x > 9"}), "x")
    assert rows_read(path, "x = 5") == rows_lance_reads(path, "x = 5") == ZONE


def test_a_dataset_without_rows(tmp_path):
    dataset = lance.write_dataset(write(tmp_path / "full").schema.empty_table(), tmp_path / "none")
    append(tamis.lance.create_index(dataset, "x"))
    assert rows_read(tmp_path / "none", "x = 420") == 2
    assert ids_of(lance.dataset(tmp_path / "none").to_table(filter="x = 420")) == [2000]


def parts_of(path, fragments=range(3)):
    sent = [
        tamis.lance.compute_zones(path, "x", rows_per_zone=ZONE, fragments=[i]).to_bytes()
        for i in fragments
    ]
    return [tamis.Zonemap.from_bytes(part) for part in sent]


@pytest.mark.parametrize(("gather", "segments"), [(list, 3), (tamis.Zonemap.merge, 1)])
def test_publishing_parts_needs_no_data(tmp_path, gather, segments):
    path = tmp_path / "dataset"
    write(path)
    zones = gather(parts_of(path))
    shutil.move(path / "data", tmp_path)
    (index,) = tamis.lance.publish_index(path, "x", zones, rows_per_zone=ZONE).describe_indices()
    shutil.move(tmp_path / "data", path)
    assert len(index.segments) == segments
    for where in ["x = 20", "x = 420", "x = 720"]:
        assert rows_read(path, where) == rows_lance_reads(path, where) == ZONE


def test_publishing_some_of_the_fragments(tmp_path):
    write(tmp_path)
    tamis.lance.publish_index(tmp_path, "x", parts_of(tmp_path, [0, 2]), rows_per_zone=ZONE)
    assert rows_read(tmp_path, "x = 420") == FRAGMENT
    rows_lance_reads(tmp_path, "x = 420")


@pytest.mark.parametrize("change", [rewrite, delete_a_fragment, compact])
def test_publishing_zones_of_an_earlier_version(tmp_path, change):
    dataset = write(tmp_path)
    parts = parts_of(tmp_path)
    change(dataset)
    tamis.lance.publish_index(tmp_path, "x", parts, rows_per_zone=ZONE)
    expected = lance.dataset(tmp_path).to_table(filter="x = 420", use_scalar_index=False)
    assert ids_of(lance.dataset(tmp_path).to_table(filter="x = 420")) == ids_of(expected)
    rows_read(tmp_path, "x = 420")


def test_a_commit_that_races_with_a_rewrite(tmp_path):
    before = write(tmp_path)
    rewrite(lance.dataset(tmp_path))
    build_by_tamis(before, "x")
    assert ids_of(lance.dataset(tmp_path).to_table(filter="x = 420")) == [7, 420]
    rows_read(tmp_path, "x = 420")


def test_segments_must_not_overlap(tmp_path):
    write(tmp_path)
    with pytest.raises(tamis.Error, match="fragment 1 is in more than one segment"):
        tamis.lance.publish_index(tmp_path, "x", parts_of(tmp_path, [0, 1, 1]))
