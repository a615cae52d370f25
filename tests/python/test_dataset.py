"""pyarrow datasets as sources: stale zonemaps, and partitions."""

import datetime
import io
import os

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset as ds
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

ID = ds.field("id")


def write(path, ids, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    table = pa.table({"id": ids, **columns})
    pq.write_table(table, path, row_group_size=5, compression="none")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "data/k=1/1.parquet", range(10))
    write(tmp_path / "data/k=2/2.parquet", range(10, 20))
    return tmp_path / "data"


def rows_skipped(dataset, zonemap):
    scan = tamis.scan(dataset, "id >= 10", zonemap=zonemap)
    assert read(scan) == dataset.to_table(filter=ID >= 10)
    return scan.stats["rows_skipped"]


def regrouped(folder, groups):
    whole = ds.dataset(folder)
    files = [file.subset(row_group_ids=groups) for file in whole.get_fragments()]
    return ds.FileSystemDataset(files, whole.schema, whole.format, whole.filesystem)


def in_subtree(folder):
    return ds.dataset("", filesystem=pa.fs.SubTreeFileSystem(str(folder), pa.fs.LocalFileSystem()))


OPENERS = [
    ds.dataset,
    in_subtree,
    lambda folder: ds.dataset(folder, partitioning="hive"),
    lambda folder: ds.dataset(folder).filter(ID < 99),
    lambda folder: ds.dataset([ds.dataset(folder).filter(ID < 99)]),
    lambda folder: regrouped(folder, [0, 1]),
]


@pytest.mark.parametrize("open_dataset", OPENERS)
def test_a_zonemap_is_used_until_a_file_is_added(folder, open_dataset):
    dataset = open_dataset(folder)
    zonemap = tamis.Zonemap.from_bytes(tamis.build_zonemap(dataset, "id").to_bytes())
    assert rows_skipped(dataset, zonemap) == rows_skipped(open_dataset(folder), zonemap) == 10
    write(folder / "k=1/0.parquet", range(20, 30))
    assert rows_skipped(open_dataset(folder), zonemap) == 0


def test_a_rewrite_shows_even_with_the_same_size_and_time(folder):
    path = folder / "k=1/1.parquet"
    zonemap, before = tamis.build_zonemap(ds.dataset(folder), "id"), path.stat()
    write(path, range(20, 30))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert rows_skipped(ds.dataset(folder), zonemap) == 0


def test_a_zonemap_is_of_one_view_of_the_files(folder):
    whole = ds.dataset(folder)
    for built, scanned in [
        (whole, ds.dataset(whole.files[::-1])),
        (regrouped(folder, [0]), regrouped(folder, [1])),
        (whole.filter(ID != 0), whole.filter(ID != 1)),
        (ds.dataset([whole.filter(ID != 0)]), ds.dataset([whole.filter(ID != 1)])),
        (whole, ds.dataset(folder, partitioning="hive")),
    ]:
        assert rows_skipped(scanned, tamis.build_zonemap(built, "id")) == 0


def test_partition_values_and_format_options_count(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,20\n")

    def named(*names):
        options = pa.csv.ReadOptions(column_names=names, skip_rows=1)
        schema = pa.schema({"id": pa.int64()})
        return ds.dataset(tmp_path, schema, ds.CsvFileFormat(read_options=options))

    def keyed(value):
        return ds.FileSystemDataset.from_paths(
            [str(tmp_path / "a.csv")],
            pa.schema({"id": pa.int64()}),
            ds.CsvFileFormat(),
            pa.fs.LocalFileSystem(),
            [ds.field("id") == value],
        )

    for built, scanned in [(named("id", "y"), named("x", "id")), (keyed(1), keyed(20))]:
        zonemap = tamis.build_zonemap(built, "id")
        assert (rows_skipped(built, zonemap), rows_skipped(scanned, zonemap)) == (1, 0)


def test_a_zonemap_does_not_pass_for_one_of_another_kind_of_source(tmp_path):
    def sources(name, first):
        table = pa.table({"id": range(first, first + 5)})
        write(tmp_path / f"{name}.parquet", table["id"])
        with pa.ipc.new_file(tmp_path / name, table.schema) as writer:
            writer.write(table)
        return [table, ds.dataset(tmp_path / f"{name}.parquet"), tmp_path / name]

    highs = sources("high", 10)
    for kind, low in enumerate(sources("low", 0)):
        zonemap = tamis.build_zonemap(low, "id")
        for high in highs[:kind] + highs[kind + 1 :]:
            assert tamis.scan(high, "id >= 10", zonemap=zonemap).count() == 5


def test_no_zones_of_data_in_memory_are_reused():
    previous = tamis.build_zonemap(pa.table({"id": [1]}), "id")
    zonemap = tamis.build_zonemap(pa.table({"id": [2]}), "id", previous=previous)
    assert read(zonemap.zones())["max"].to_pylist() == [2]


NULL = "__HIVE_DEFAULT_PARTITION__"
PARTITIONS = ["year=2022/c=a", "year=2022/c=b", "year=2024/c=a", f"year={NULL}/c=b", "year=2023"]


@pytest.fixture
def hive(tmp_path):
    """The last file has `c` as a column, not as a key."""
    for number, name in enumerate(PARTITIONS):
        own = {} if "c=" in name else {"c": ["a", "b"]}
        write(tmp_path / name / "0.parquet", [2 * number, 2 * number + 1], **own)
    return tmp_path


@pytest.mark.parametrize("as_dictionary", [False, True])
@pytest.mark.parametrize(
    ("where", "needed"),
    [
        ("year = 2022", [0, 1]),
        ("YEAR = 2022 AND id > 0", [0, 1]),
        ("year <> 2022", [2, 4]),
        ("NOT (year < 2024)", [2]),
        ("year IS NULL", [3]),
        ("year IS DISTINCT FROM 2022", [2, 3, 4]),
        ("year = 1999", []),
        ("c = 'b'", [1, 3, 4]),
        ("c IS NULL", [4]),
        ("c LIKE 'a%' AND year > 2022", [2, 4]),
        ("year = 2024 OR c = 'b'", [1, 2, 3, 4]),
        ("year = 2022 OR id = 5", [0, 1, 2, 3, 4]),
    ],
)
def test_only_the_partitions_needed_are_read(hive, where, needed, as_dictionary):
    keys = pa.schema({"year": pa.int32(), "c": pa.string()})
    whole = ds.dataset(hive, partitioning=ds.partitioning(keys, flavor="hive"))
    if as_dictionary:
        coded = pa.field("c", pa.dictionary(pa.int32(), pa.string()))
        found = ds.HivePartitioning.discover(schema=keys.set(1, coded))
        whole = ds.dataset(hive, partitioning=found)
    table = duckdb.connect().from_arrow(whole.to_table())
    expected = [row[0] for row in table.filter(where).select("id").fetchall()]
    for number in set(range(len(PARTITIONS))) - set(needed):
        (hive / PARTITIONS[number] / "0.parquet").write_bytes(b"junk")
    scan = tamis.scan(whole, where)
    assert (read(scan)["id"].to_pylist(), scan.count()) == (expected, len(expected))
    some = tamis.scan(whole.filter(ID != 1), where)
    assert read(some)["id"].to_pylist() == [number for number in expected if number != 1]


def test_a_key_is_not_taken_for_a_column_in_another_case(tmp_path):
    write(tmp_path / "k=1/0.parquet", [0, 1], K=[1, 2])
    write(tmp_path / "k=2/0.parquet", [2, 3], K=[1, 2])
    dataset = ds.dataset(tmp_path, partitioning="hive")
    assert read(tamis.scan(dataset, "K = 2")) == dataset.to_table(filter=ds.field("K") == 2)
    expected = dataset.to_table(filter=(ds.field("K") == 2) & (ds.field("k") == 1))
    (tmp_path / "k=2/0.parquet").write_bytes(b"junk")
    assert read(tamis.scan(dataset, "K = 2 AND k = 1")) == expected


def test_keys_have_the_type_of_their_column_and_the_order_of_the_scan(tmp_path):
    write(tmp_path / "2024-01-01/nan/0.parquet", [0])
    write(tmp_path / "2024-01-02/1.5/0.parquet", [1])
    keys = ds.partitioning(pa.schema({"day": pa.date32(), "x": pa.float32()}))
    dataset = ds.dataset(tmp_path, partitioning=keys)
    second = dataset.to_table(filter=ds.field("day") > datetime.date(2024, 1, 1))
    assert read(tamis.scan(dataset, "day > '2024-01-01'")) == second
    assert read(tamis.scan(dataset, "NOT x > 0", float_order="ieee"))["id"].to_pylist() == [0]
    assert tamis.scan(dataset, "x > 0").count() == 2


@pytest.mark.parametrize("wrap", [pa.py_buffer, io.BytesIO])
def test_files_without_a_file_system(folder, wrap):
    parquet = ds.ParquetFileFormat()
    files = [
        parquet.make_fragment(wrap(path.read_bytes()), None, ds.field("k") == number)
        for number, path in enumerate(sorted(folder.glob("*/*")))
    ]
    dataset = ds.FileSystemDataset(files, pa.schema({"id": pa.int64(), "k": pa.int64()}), parquet)
    for zonemap in [None, tamis.build_zonemap(dataset, "id")]:
        scan = tamis.scan(dataset, "k = 1", zonemap=zonemap)
        assert read(scan) == dataset.to_table(filter=ds.field("k") == 1)


def test_a_zonemap_keeps_its_place_among_partitions(folder):
    dataset = ds.dataset(folder, partitioning="hive")
    scan = tamis.scan(dataset, "k = 2 AND id >= 15", zonemap=tamis.build_zonemap(dataset, "id"))
    assert read(scan) == dataset.to_table(filter=ID >= 15)
    assert scan.stats["rows_skipped"] == 15


def test_what_a_dataset_cannot_do_is_explained(folder):
    dataset = ds.dataset(folder)
    for call in [tamis.list_zonemaps, tamis.load_zonemap, tamis.drop_zonemap]:
        with pytest.raises(tamis.Error, match="not a FileSystemDataset: use build_zonemap"):
            call(dataset)
    with pytest.raises(tamis.Error, match="not a FileSystemDataset: use build_zonemap"):
        tamis.store_zonemap(dataset, "id")
    for call in [tamis.scan, tamis.build_zonemap]:
        with pytest.raises(tamis.Error, match="fragments of a pyarrow dataset cannot be chosen"):
            call(dataset, columns="id", fragments=[0])
