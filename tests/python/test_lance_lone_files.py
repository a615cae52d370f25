"""Lance data files without a manifest, as Hudi writes them."""

import errno

import lance
import pyarrow as pa
import pytest
import tamis
from helpers import read
from lance.file import LanceFileReader, LanceFileWriter
from open_files import open_paths, unopened_copy

ROWS = 3000
each_format = pytest.mark.parametrize("format", ["2.0", "2.1", "2.2"])


def rows(first=0, n=ROWS):
    keys = range(first, first + n)
    table = pa.table(
        {
            "boxes": pa.array(
                [[{"a": k, "s": str(k)}] * (k % 3) for k in keys],
                pa.list_(pa.struct({"a": pa.int64(), "s": pa.string()})),
            ),
            "v": pa.array([[k, -k] for k in keys], pa.list_(pa.float32(), 2)),
            "j": pa.array(["[1]"] * n, pa.json_()),
        }
    )
    pair = pa.struct({"a": pa.int32(), "b": pa.int8()})
    for key in "packed", "lance-encoding:packed":
        field = pa.field(key, pair, metadata={key: "true"})
        table = table.append_column(field, [pa.array([{"a": k, "b": 1} for k in keys], pair)])
    return table.append_column("k", [pa.array(keys, pa.int64())])


def write(path, table, format="2.2"):
    with LanceFileWriter(str(path), table.schema, version=format, data_cache_bytes=1) as writer:
        for batch in table.to_batches(1100):
            writer.write_batch(pa.concat_batches([batch]))
        writer.add_schema_metadata("hoodie.vector.columns", "v:VECTOR(2)")
    return LanceFileReader(str(path)).read_all().to_table()


def refusal(code, match, run):
    with pytest.raises(tamis.Error, match=match) as caught:
        run()
    assert caught.value.errno == code


@pytest.fixture
def path(tmp_path):
    return tmp_path / "base"


@each_format
def test_the_rows_and_the_metadata_are_pylances(path, format):
    expected = write(path, rows(), format)
    scan = tamis.scan(path)
    assert read(scan).equals(expected, check_metadata=True)
    assert pa.schema(scan.schema).metadata[b"hoodie.vector.columns"] == b"v:VECTOR(2)"
    assert (scan.count(), scan.version) == (ROWS, None)
    assert read(tamis.scan(path, "packed.a IN (5, 2999)")) == expected.take([5, 2999])
    assert read(tamis.scan(path, offset=1000, limit=200, fragments=[0])) == expected[1000:1200]


@each_format
def test_no_rows(path, format):
    write(path, rows(n=0), format)
    assert read(tamis.scan(path, columns=["k", "v"])) == rows(n=0).select(["k", "v"])


@each_format
def test_a_data_file_of_a_dataset_with_blobs(tmp_path, format):
    blob = pa.field("b", pa.large_binary(), metadata={"lance-encoding:blob": "true"})
    table = pa.table([[b"abc", None], [1, 2]], pa.schema([blob, ("k", pa.int64())]))
    expected = lance.write_dataset(table, tmp_path, data_storage_version=format).to_table()
    (file,) = tmp_path.glob("data/*.lance")
    assert read(tamis.scan(file)).equals(expected, check_metadata=True)


def test_hudis_vectors_of_bytes_are_decoded(path):
    vectors = [pa.array([k, -k], pa.float32()).buffers()[1].to_pybytes() for k in range(3)]
    write(path, pa.table({"v": pa.array(vectors, pa.binary(8))}))
    assert read(tamis.scan(path, vectors="float32"))["v"].to_pylist() == [[0, 0], [1, -1], [2, -2]]


def test_a_stored_zonemap_covers_only_that_content(path):
    write(path, rows())
    tamis.store_zonemap(path, ["k"], rows_per_zone=100)
    scan = tamis.scan(path, "k < 100")
    assert (scan.count(), scan.stats["rows_skipped"]) == (100, ROWS - 100)
    write(path, rows(-1000))
    assert tamis.scan(path, "k < 100").count() == 1100


def test_a_descriptor_pins_it(path):
    write(path, rows())
    descriptor = tamis.Descriptor.from_json(tamis.plan(path, "k < 3", ["k"]).to_json())
    assert (descriptor.version, descriptor.splits) == (None, [[0]])
    assert read(tamis.run(descriptor))["k"].to_pylist() == [0, 1, 2]
    write(path, rows(1))
    refusal(errno.ESTALE, "base", lambda: read(tamis.run(descriptor)))


@pytest.mark.parametrize("where", [None, "k > 5"])
@pytest.mark.parametrize("has_run", [False, True])
def test_a_change_is_stale(path, where, has_run):
    write(path, rows())
    scan = tamis.scan(path, where)
    if has_run:
        read(scan)
    write(path, rows(1, ROWS + 1))
    refusal(errno.ESTALE, "base: it changed", scan.count)
    refusal(errno.ESTALE, "base: it changed", lambda: list(scan))


def test_an_idle_source_holds_no_descriptor_and_keeps_its_place(path, monkeypatch):
    expected = write(path, rows())
    path = unopened_copy(path)
    monkeypatch.chdir(path.parent)
    scan = tamis.scan(path.name)
    monkeypatch.chdir("/")
    for _ in range(2):
        assert str(path) not in open_paths()
        assert read(scan) == expected


def test_what_is_refused(path):
    write(path, rows())
    for version in 1, "tag":
        refusal(errno.EINVAL, "it has no versions", lambda v=version: tamis.scan(path, version=v))

    intact = path.read_bytes()
    path.write_bytes(intact[:-8] + b"\2\0\x09\0LANC")
    refusal(errno.ENOTSUP, "base: Lance's file format 2.9", lambda: tamis.scan(path))
    path.write_bytes(intact[:-12] + b"\1\0\0\0" + intact[-8:])
    refusal(
        errno.EINVAL, "base: it has 1 columns, but its schema needs 7", lambda: tamis.scan(path)
    )
