"""Versions, deletions, changed columns and types of Lance datasets, against pylance."""

import datetime
import decimal
import errno
import json
import os
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lance
import lance.arrow
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from filter_cases import SCAN_CASES
from helpers import read
from open_files import open_paths, unopened_copy

each_format = pytest.mark.parametrize("format", ["2.0", "2.1", "2.2"])


def rows(start, stop):
    keys = range(start, stop)
    return pa.table(
        {
            "k": pa.array(keys, pa.int64()),
            "n": pa.array([None if k % 7 == 0 else 3 * k for k in keys], pa.int32()),
            "s": [f"row {k}" for k in keys],
            "m": [{"a": k, "b": -k} for k in keys],
        }
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table"


def write(table, path, format="2.2", **options):
    return lance.write_dataset(table, path, data_storage_version=format, **options)


def assert_same(scan, expected):
    table = read(scan)
    assert table.schema.equals(expected.schema, check_metadata=True)
    for ours, theirs in zip(table.columns, expected.columns, strict=True):
        kind = ours.type.value_type if pa.types.is_dictionary(ours.type) else ours.type
        assert ours.cast(kind) == theirs.cast(kind)
    assert scan.count() == expected.num_rows


def assert_every_version(path, where="k >= 20 AND k < 70"):
    for version in lance.dataset(path).versions():
        dataset = lance.dataset(path, version=version["version"])
        for filter in [None, where]:
            expected = dataset.to_table(filter=filter, use_scalar_index=False)
            assert_same(tamis.scan(path, filter, version=dataset.version), expected)


def refusal(code, match, run):
    with pytest.raises(tamis.Error, match=match) as caught:
        run()
    assert caught.value.errno == code


@pytest.mark.parametrize("inverted_names", [False, True])
def test_versions_and_tags(path, inverted_names):
    dataset = write(rows(0, 10), path, enable_v2_manifest_paths=inverted_names)
    for start in range(10, 110, 10):
        dataset.insert(rows(start, start + 10))
    dataset.tags.create("v1.0", 2)
    dataset.tags.create("7", 3)
    assert (path / "_versions/11.manifest").exists() != inverted_names
    (path / "_versions/12.manifest-unfinished").write_bytes(b"")

    assert_every_version(path)
    for version, number in [(None, 11), (9, 9), ("v1.0", 2), ("7", 3)]:
        scan = tamis.scan(path, version=version)
        assert (scan.version, scan.count()) == (number, 10 * number)
    refusal(errno.ENOENT, "no version 12; the latest is 11", lambda: tamis.scan(path, version=12))
    refusal(errno.ENOENT, "no tag 'v2'", lambda: tamis.scan(path, version="v2"))
    refusal(errno.ENOENT, "no tag", lambda: tamis.scan(path, version="../tags/7"))
    refusal(errno.EINVAL, "no version 0", lambda: tamis.scan(path, version=0))
    refusal(errno.EINVAL, "no versions", lambda: tamis.build_zonemap(rows(0, 1), "k", version=1))


def test_a_scan_keeps_its_version(path):
    dataset = write(rows(0, 10), path)
    scan = tamis.scan(path)
    dataset.delete("k < 5")
    write(pa.table({"other": [1]}), path, mode="overwrite")
    assert read(scan) == rows(0, 10)
    assert read(tamis.scan(path)).to_pydict() == {"other": [1]}


def test_a_lance_dataset_is_read_natively_at_its_version(path):
    write(rows(0, 30), path, max_rows_per_file=10).delete("k < 5")
    first = lance.dataset(path, version=1)
    scan = tamis.scan(first, fragments=[0, 2])
    assert read(scan)["k"].to_pylist() == [*range(10), *range(20, 30)]
    assert (scan.version, tamis.scan(first, version=2).count()) == (1, 25)
    assert tamis.store_zonemap(first, "k")["fragments"] == 3

    with_ids = lance.dataset(path, default_scan_options={"with_row_id": True})
    assert read(tamis.scan(with_ids)).to_pydict() == with_ids.to_table().to_pydict()


def test_a_detached_version(path):
    dataset = write(rows(0, 10), path)
    append = lance.LanceOperation.Append(lance.fragment.write_fragments(rows(10, 15), path))
    detached = lance.LanceDataset.commit(dataset, append, read_version=1, detached=True)
    assert read(tamis.scan(detached)) == rows(0, 15)
    assert read(tamis.scan(path)) == rows(0, 10)


def test_branches_and_shallow_clones(path, tmp_path):
    dataset = write(rows(0, 40), path, max_rows_per_file=20)
    dataset.delete("k = 3")
    branch = dataset.create_branch("try")
    branch.delete("k = 25")
    dataset.tags.create("tried", ("try", branch.version))
    clone = dataset.shallow_clone(tmp_path / "clone", 2)
    clone.insert(rows(40, 50))

    assert_same(tamis.scan(path), lance.dataset(path).to_table())
    assert_same(tamis.scan(path, version="tried"), branch.to_table())
    assert_same(tamis.scan(dataset.checkout_version("tried")), branch.to_table())
    assert read(tamis.scan(branch.checkout_version(("main", 1)))) == rows(0, 40)
    dataset.tags.create("first", 1)
    for tag in ["first", "tried"]:
        expected = lance.dataset(path / "tree/try", version=tag).to_table()
        assert_same(tamis.scan(path / "tree/try", version=tag), expected)
    assert_same(tamis.scan(clone), clone.to_table())


def test_uris(tmp_path):
    path = tmp_path / "100% é"
    write(rows(0, 10), tmp_path / "written")
    (tmp_path / "written").rename(path)
    encoded = path.as_uri().removeprefix("file://")
    for start in ["file://", "FILE://localhost", "file:"]:
        assert read(tamis.scan(start + encoded)) == rows(0, 10)
    for uri in ["nowhere://me:secret@bucket/t", "file://elsewhere" + encoded]:
        refusal(
            errno.ENOTSUP,
            "^(remote URIs|.*no file system)(?!.*secret)",
            lambda uri=uri: tamis.scan(uri),
        )


@each_format
@pytest.mark.parametrize("stable", [False, True])
def test_deletes_updates_and_compaction(path, format, stable):
    options = {"max_rows_per_file": 20_000, "enable_stable_row_ids": stable}
    dataset = write(rows(0, 45_000), path, format, **options)
    dataset.delete("k IN (21, 0, 19999) OR (k > 20000 AND k < 40000 AND k % 9 = 0)")
    dataset.delete("k > 100 AND k < 20000 AND k % 3 = 0")
    dataset.delete("k > 9000 AND k < 17000 OR k >= 40000")
    assert {file.suffix for file in (path / "_deletions").iterdir()} == {".arrow", ".bin"}
    for offset, limit in [(0, 3), (61, 20_000), (9_000, 70), (10**6, 1)]:
        expected = dataset.to_table(offset=offset, limit=limit)
        assert_same(tamis.scan(path, offset=offset, limit=limit, batch_size=999), expected)

    dataset.update({"n": "n + 1"}, "k % 1000 = 30")
    dataset.optimize.compact_files()
    lance.dataset(path).delete("true")
    assert_every_version(path)


def test_deletions_far_apart_in_a_long_fragment(path):
    dataset = lance.write_dataset(pa.table({"k": pa.array(range(4 << 16), pa.int32())}), path)
    dataset.delete("k IN (0, 65535, 65536, 131071, 196608, 262143)")
    assert_same(tamis.scan(path), dataset.to_table())
    assert_same(tamis.scan(path, offset=61, batch_size=9999), dataset.to_table(offset=61))


def test_row_ids_in_data_files(path):
    dataset = write(rows(0, 90), path, max_rows_per_file=30, enable_stable_row_ids=True)
    dataset.update_config(
        {"lance.row_lineage.spill": "true", "lance.row_lineage.inline_max_bytes": "0"}
    )
    dataset.delete("k % 7 = 0")
    dataset.optimize.compact_files()
    (fragment,) = lance.dataset(path).get_fragments()
    assert any(-3 in file.fields for file in fragment.data_files())
    assert_every_version(path)


@each_format
def test_changed_columns(path, format):
    dataset = write(rows(0, 90), path, format, max_rows_per_file=30)
    dataset.add_columns({"twice": "k * 2", "text": "s || '!'"})
    dataset.add_columns(
        pa.schema(
            {
                "later": pa.string(),
                "lists": pa.list_(pa.int8()),
                "vector": pa.list_(pa.float32(), 3),
                "coded": pa.dictionary(pa.int8(), pa.string()),
                "flag": pa.bool_(),
            }
        )
    )
    dataset.delete("k % 10 = 1")
    dataset.alter_columns({"path": "s", "name": "old"}, {"path": "m.a", "name": "c"})
    dataset.alter_columns({"path": "text", "name": "s"})
    dataset.alter_columns({"path": "n", "data_type": pa.int64()})
    dataset.drop_columns(["twice", "m.b"])
    dataset.add_columns({"twice": "-k"})
    changes = pa.table({"k": [25, 65], "n": [-1, None], "later": ["now", "here"]})
    dataset.merge_insert("k").when_matched_update_all().execute(changes)
    assert max(len(fragment.data_files()) for fragment in dataset.get_fragments()) > 3
    assert_every_version(path)


def test_fields_added_to_a_struct(path):
    dataset = write(rows(0, 90), path, max_rows_per_file=30)
    dataset.add_columns(pa.table({"m": [{"c": str(k)} for k in range(90)]}))
    dataset.add_columns(pa.schema({"m": pa.struct({"d": pa.int8()})}))
    dataset.add_columns(pa.table({"m": [{"empty": {}}] * 90}))
    assert_every_version(path, "m.a > 50")
    assert tamis.scan(path, "m.d IS NULL AND m.c = '7'").count() == 1


def every_type():
    moment = datetime.datetime(2024, 2, 29, 1, 2, 3)
    samples = [
        (None, [pa.null()]),
        (True, [pa.bool_()]),
        (7, [pa.type_for_alias(f"{u}int{bits}") for u in ["", "u"] for bits in [8, 16, 32, 64]]),
        (1.5, [pa.float16(), pa.float32(), pa.float64()]),
        ("é", [pa.string(), pa.large_string(), pa.dictionary(pa.uint16(), pa.string())]),
        (b"abc", [pa.binary(), pa.large_binary(), pa.binary(3)]),
        (decimal.Decimal(1200), [pa.decimal128(9, 2), pa.decimal128(5, -2), pa.decimal256(50, 3)]),
        (moment.date(), [pa.date32(), pa.date64()]),
        (moment.time(), [pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns")]),
        (moment, [pa.timestamp("s", "+05:30"), pa.timestamp("ms", "UTC")]),
        (moment, [pa.timestamp("us"), pa.timestamp("ns", "Asia/Tokyo")]),
        (5, [pa.duration(unit) for unit in ["s", "ms", "us", "ns"]]),
        ([1, 2], [pa.list_(pa.int8()), pa.large_list(pa.int8()), pa.list_(pa.int8(), 2)]),
        ([moment], [pa.list_(pa.timestamp("us", "+01:00"), 1)]),
        ([[1], [2]], [pa.list_(pa.list_(pa.int8(), 1), 2)]),
        ([{"a": 1}], [kind(pa.struct({"a": pa.int8()})) for kind in [pa.list_, pa.large_list]]),
        (b"0123456789abcdef", [pa.uuid()]),
    ]
    return [pa.array([value, None, value], kind) for value, kinds in samples for kind in kinds]


@each_format
def test_types_and_metadata(path, format):
    halves = lance.arrow.bfloat16_array([1, 2, 3, 4, 5, 6])
    arrays = [*every_type(), halves[:3], pa.FixedSizeListArray.from_arrays(halves, 2)]
    if format == "2.2":
        arrays.append(pa.array([{"a": 1}, None, {}], pa.map_(pa.string(), pa.int8())))
        arrays.append(pa.array([[{"a": 1}]] * 3, pa.list_(pa.struct({"a": pa.int8()}), 1)))
    inner = pa.field("inner", pa.int8(), nullable=False, metadata={"unit": "m"})
    arrays.append(pa.array([{"inner": 1}] * 3, pa.struct([inner])))
    fields = [
        pa.field(f"é {i}", array.type, array.null_count > 0, {"n": str(i), "empty": ""})
        for i, array in enumerate(arrays)
    ]
    table = pa.table(arrays, schema=pa.schema(fields, {"made by": "a test", "more": "\0"}))
    dataset = write(table, path, format)
    assert_same(tamis.scan(path), dataset.to_table())


@each_format
def test_json_is_spelled_as_lance_does(path, format):
    texts = ["null", "true", "false", "[]", "{}", '{"b": [1, {"c": null}], "a": "x", "": 0}', None]
    texts += [json.dumps("".join(map(chr, range(200)))), "1e999", "-0.0", str(2**64)]
    texts += [
        str(sign * 2**power + step) for sign, step in [(1, -1), (-1, 0)] for power in range(65)
    ]
    texts += [f"{digits}e{power}" for digits in ["1", "-2.5"] for power in [*range(-11, 23), 300]]
    values = pa.array(texts, pa.json_())
    columns = {
        "k": range(len(texts)),
        "j": values,
        "s": pa.StructArray.from_arrays([values, pa.array(texts)], ["j", "text"]),
        "l": pa.ListArray.from_arrays(range(len(texts) + 1), values),
    }
    dataset = write(pa.table(columns), path, format)
    for where in [None, "k > 4 AND k < 99", "s.text = '[]'"]:
        assert_same(tamis.scan(path, where), dataset.to_table(filter=where))
    assert read(tamis.scan(path, "j = 'true' OR s.j = '{}'"))["k"].to_pylist() == [1, 4]


def test_managed_blobs(path):
    table = rows(0, 1).append_column(lance.blob_field("blob"), [lance.blob_array([b"x" * 10**6])])
    dataset = write(table.replace_schema_metadata({"lance.blob.managed": "true"}), path)
    assert_same(tamis.scan(path), dataset.to_table())


@each_format
def test_a_packed_struct_with_a_dropped_field_is_refused(path, format):
    """pylance gives the values of another field."""
    table = rows(0, 10).select(["m"])
    packed = table.field("m").with_metadata({"lance-encoding:packed": "true"})
    write(table.cast(pa.schema([packed])), path, format).drop_columns(["m.a"])
    refusal(errno.ENOTSUP, "packed struct", tamis.scan(path).__arrow_c_stream__)


def test_the_legacy_format_is_refused(path):
    write(rows(0, 10), path, "legacy")
    refusal(errno.ENOTSUP, "legacy file format", lambda: tamis.scan(path))


def test_only_the_files_that_a_scan_needs_are_opened(path):
    dataset = write(rows(0, 90), path, max_rows_per_file=30)
    dataset.add_columns({"twice": "k * 2"})
    dataset.delete("k IN (1, 2)")
    for fragment in dataset.get_fragments():
        for position, file in enumerate(fragment.data_files()):
            if (fragment.fragment_id, position) != (1, 1):
                (path / "data" / file.path).unlink()
    scan = tamis.scan(path, columns=["twice"], offset=28, limit=30)
    assert read(scan)["twice"].to_pylist() == list(range(60, 120, 2))
    assert tamis.scan(path).count() == 88
    refusal(errno.ENOENT, r"data/\w+\.lance", tamis.scan(path).__arrow_c_stream__)


def test_nothing_stays_open_for_each_fragment(path):
    def held():
        maps = Path("/proc/self/maps").read_text()
        return (Counter(open_paths()) - before).total(), maps.count(str(path))

    noise = pa.table({"x": pc.random(40 * 10_000, initializer=1)})
    write(noise, path, max_rows_per_file=10_000)
    path, before = unopened_copy(path), Counter(open_paths())
    seen = [held() for _ in tamis.scan(path, "x < 0.5", threads=1)]
    assert len(seen) == 40
    assert max(count for count, _ in seen) <= 2
    assert max(mappings for _, mappings in seen) == 0
    assert held() == (0, 0)


def test_versions_and_copies_share_the_zones_of_what_did_not_change(path, tmp_path):
    def fragments_read(source, where, version=None):
        scan = tamis.scan(source, where, version=version)
        assert_same(scan, lance.dataset(source, version=version).to_table(filter=where))
        read(scan)
        return scan.stats["fragments_read"]

    dataset = write(rows(0, 90), path, max_rows_per_file=30)
    tamis.store_zonemap(path, ["k", "n", "m.a"], "zones")
    dataset.insert(rows(90, 120))
    dataset.delete("k = 40")
    dataset.add_columns({"down": "-k"})
    assert fragments_read(path, "k = 41") == 2
    assert tamis.store_zonemap(path, ["k", "n", "m.a"], "zones")["fragments_reused"] == 3
    assert fragments_read(path, "k = 41") == fragments_read(path, "k = 41", 1) == 1
    assert fragments_read(shutil.copytree(path, tmp_path / "copy"), "m.a = 41") == 1

    for old, new in [("m.a", "c"), ("m.b", "a"), ("k", "up"), ("down", "k")]:
        dataset.alter_columns({"path": old, "name": new})
    assert fragments_read(path, "k = -41") == fragments_read(path, "m.a = -41") == 4
    assert fragments_read(path, "n = 123") == 1

    changes = pa.table({"up": [5], "n": pa.array([123], pa.int32())})
    fragment, ids = dataset.get_fragment(0).update_columns(changes, "up")
    update = lance.LanceOperation.Update(updated_fragments=[fragment], fields_modified=ids)
    dataset = lance.LanceDataset.commit(dataset, update, read_version=dataset.version)
    assert fragments_read(path, "n = 123") == 2

    dataset.drop_columns(["n"])
    dataset.add_columns(pa.field("n", pa.int32()))
    assert fragments_read(path, "n IS NULL") == 4


@pytest.mark.parametrize("case", SCAN_CASES, ids=[case["id"] for case in SCAN_CASES])
@pytest.mark.parametrize("builder", ["tamis", "lance"])
@each_format
def test_scan_cases(path, case, builder, format):
    write(case["table"](), path, format, max_rows_per_file=case["fragment_rows"])
    for step in case["steps"]:
        dataset = lance.dataset(path)
        match step:
            case "index", column if builder == "tamis":
                tamis.store_zonemap(path, column, rows_per_zone=2)
            case "index", column:
                dataset.create_scalar_index(column, "ZONEMAP", rows_per_zone=2)
            case "delete", where:
                dataset.delete(where)
            case "append", table:
                dataset.insert(table())
            case _:
                assert step == ("compact",)
                dataset.optimize.compact_files()
    scan = tamis.scan(path, case["where"], ["k"], case["limit"], case["offset"])
    assert read(scan)["k"].to_pylist() == case["rows"]
    assert scan.count() == len(case["rows"])


@pytest.mark.skipif(not os.environ.get("TAMIS_TEST_DATA"), reason="TAMIS_TEST_DATA is not set")
def test_datasets_of_old_releases():
    refused = []
    for versions in sorted(Path(os.environ["TAMIS_TEST_DATA"]).glob("lance/*/*/_versions")):
        path = versions.parent
        if path.name in ["with_deletions", "wrong_data_version_no_fix.lance"]:
            refusal(errno.ENOTSUP, "legacy file format", lambda path=path: tamis.scan(path))
            refused.append(path)
        else:
            assert_same(tamis.scan(path), lance.dataset(path).to_table())
    assert len(refused) == 2


def test_a_relative_path_outlasts_a_change_of_directory(path, monkeypatch):
    dataset = write(rows(0, 90), path, max_rows_per_file=30)
    dataset.delete("k % 7 = 0")
    monkeypatch.chdir(Path(path).parent)
    scan = tamis.scan(Path(path).name)
    monkeypatch.chdir(path)
    assert read(scan) == dataset.to_table()


def test_deep_json_on_a_small_stack(path):
    text = '[{"a":' * 600 + "1" + "}]" * 600
    write(pa.table({"j": pa.array([text], pa.json_())}), path)
    before = threading.stack_size(256 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            table = pool.submit(read, tamis.scan(path, threads=1)).result()
    finally:
        threading.stack_size(before)
    assert table["j"].to_pylist() == [text]
