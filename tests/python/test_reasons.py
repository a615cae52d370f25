"""Error.reason tells why a call failed, and no name of a file or a column can imitate it."""

import errno
import json
import pickle
import struct

import lance
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
import tamis

TABLE = pa.table({"n": range(2000), "s": [f"text {i}" for i in range(2000)]})


def failure(call, *arguments, **options):
    with pytest.raises(tamis.Error) as caught:
        call(*arguments, **options)
    return caught.value


def kind_of(error):
    return type(error), error.errno, error.reason


def read(source, *arguments, **options):
    return list(tamis.scan(source, *arguments, **options))


def count(source, *arguments, **options):
    return tamis.scan(source, *arguments, **options).count()


def write_ipc(path, table=TABLE):
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.feather.write_feather(table, path, compression="uncompressed")
    return path


@pytest.mark.parametrize(
    ("where", "number", "reason"),
    [
        ("n >", errno.EINVAL, "INVALID_FILTER"),
        ("UNSUPPORTED_FILTER = 1", errno.EINVAL, "INVALID_FILTER"),
        ("n = 'one'", errno.EINVAL, "INVALID_FILTER"),
        ("soundex(s) = 'T230'", errno.ENOTSUP, "UNSUPPORTED_FILTER"),
        ("(" * 2000 + "n = 1" + ")" * 2000, errno.EOVERFLOW, "UNSUPPORTED_FILTER"),
    ],
    ids=["syntax", "column", "type", "function", "limit"],
)
def test_a_filter(where, number, reason):
    assert kind_of(failure(tamis.Filter, where, TABLE.schema)) == (tamis.Error, number, reason)
    assert kind_of(failure(tamis.scan, TABLE, where)) == (tamis.Error, number, reason)


def test_a_filter_to_push_down():
    assert failure(tamis.split_filter, "n > 1 AND (", TABLE.schema).reason == "INVALID_FILTER"


def test_other_failures_have_no_reason(tmp_path):
    assert kind_of(failure(read, tmp_path / "gone")) == (tamis.Error, errno.ENOENT, None)
    assert failure(read, TABLE, columns=["gone"]).reason is None
    assert failure(read, TABLE, threads=0).reason is None


def test_a_remote_uri_is_a_fallback_only_for_a_descriptor():
    expected = errno.ENOTSUP, "UNSUPPORTED_STORAGE"
    assert kind_of(failure(read, "other://place")) == (tamis.Error, *expected)
    assert kind_of(failure(tamis.plan, "other://place")) == (tamis.Fallback, *expected)


def test_a_reason_is_pickled():
    error = pickle.loads(pickle.dumps(failure(read, "other://place")))
    assert kind_of(error) == (tamis.Error, errno.ENOTSUP, "UNSUPPORTED_STORAGE")


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"\x1f\x8b\x08\0\0\0\0\0\0"])
def test_a_file_of_another_format(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    error = failure(read, tmp_path / "file")
    assert kind_of(error) == (tamis.Error, errno.EINVAL, "WRONG_FORMAT")


def test_parquet_among_ipc_files_is_named(tmp_path):
    write_ipc(tmp_path / "0.arrow")
    pyarrow.parquet.write_table(TABLE, file := tmp_path / "a: b.parquet")
    error = failure(lambda: tamis.scan(tmp_path, "n = 5").count())
    assert error.reason == "UNEXPECTED_PARQUET"
    assert str(error).startswith(
        f"{file}: this is a Parquet file, not Arrow IPC: give its own path"
    )


@pytest.mark.parametrize(
    "name", ["a Parquet file, not Arrow IPC", "holds a column, which would be lost"]
)
def test_a_name_does_not_attract_advice(tmp_path, name):
    (tmp_path / name).touch()
    assert str(failure(read, tmp_path / name)).endswith("without rows has a schema")


def test_a_name_does_not_make_a_fallback(tmp_path, monkeypatch):
    """A lone Lance file whose footer has an unknown version, and whose name starts the message."""
    monkeypatch.chdir(tmp_path)
    lance.write_dataset(TABLE, "dataset")
    (file,) = (tmp_path / "dataset" / "data").iterdir()
    (tmp_path / "UNKNOWN_FIELD").write_bytes(
        file.read_bytes()[:-8] + struct.pack("<HH", 9, 9) + b"LANC"
    )
    error = failure(read, "UNKNOWN_FIELD")
    assert str(error).startswith("UNKNOWN_FIELD: ")
    assert kind_of(error) == (tamis.Error, errno.ENOTSUP, "UNSUPPORTED_FORMAT")


def test_a_hosts_stream_does_not_make_a_fallback():
    def batches():
        raise NotImplementedError("UNKNOWN_FIELD: mine")
        yield

    error = failure(read, pa.RecordBatchReader.from_batches(TABLE.schema, batches()))
    assert (type(error), error.reason) == (tamis.Error, None)


@pytest.mark.parametrize("name", ["ParserError", "TokenizerError"])
def test_a_name_does_not_make_a_syntax_error(name):
    loaded = tamis.load(TABLE, transform=f'SELECT n FROM "{name}"')
    assert pa.table(loaded) == TABLE.select(["n"])


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("is_folder", [False, True])
def test_damaged_ipc(tmp_path, threads, is_folder):
    write_ipc(tmp_path / "0.arrow")
    whole = write_ipc(file := tmp_path / "1.arrow").read_bytes()
    offsets = struct.pack("<3i", 0, 6, 12)
    assert whole.count(offsets) == 1
    for damaged in whole[:-20], whole.replace(offsets, struct.pack("<3i", 0, 2**30, 12)):
        file.write_bytes(damaged)
        source = tmp_path if is_folder else file
        for run in read, count:
            error = failure(run, source, "s LIKE '%7'", threads=threads)
            assert kind_of(error) == (tamis.Error, errno.EINVAL, "CORRUPT_DATA")
        assert failure(tamis.build_zonemap, source, "s").reason == "CORRUPT_DATA"
    assert failure(read, tamis.scan(source, threads=threads)).reason == "CORRUPT_DATA"


@pytest.mark.parametrize("version", ["2.0", "2.1"])
@pytest.mark.parametrize("files", ["data/*", "_versions/*.manifest", "_deletions/*"])
def test_damaged_lance(tmp_path, version, files):
    lance.write_dataset(TABLE, tmp_path, data_storage_version=version).delete("n = 5")
    for file in tmp_path.glob(files):
        file.write_bytes(file.read_bytes()[:-9])
    assert kind_of(failure(read, tmp_path)) == (tamis.Error, errno.EINVAL, "CORRUPT_DATA")
    if files == "data/*":
        assert failure(tamis.store_zonemap, tmp_path, "n").reason == "CORRUPT_DATA"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"pushedFilterSql": "SCHEMA_MISMATCH = 1"}, "UNSUPPORTED_FILTER"),
        ({"name": "UNSUPPORTED_FILTER"}, "SCHEMA_MISMATCH"),
        ({"type": "string"}, "UNSUPPORTED_TYPE"),
    ],
)
def test_a_descriptor_names_the_part_at_fault(tmp_path, change, reason):
    fields = json.loads(tamis.plan(write_ipc(tmp_path / "0.arrow"), columns=["n"]).to_json())
    if "pushedFilterSql" in change:
        fields |= change
    else:
        schema = json.loads(fields["projectedReadSchemaJson"])
        schema["fields"][0] |= change
        fields["projectedReadSchemaJson"] = json.dumps(schema)
    error = failure(tamis.run, json.dumps(fields))
    assert kind_of(error) == (tamis.Fallback, errno.ENOTSUP, reason)
    assert str(error).startswith(f"{reason}: ")
