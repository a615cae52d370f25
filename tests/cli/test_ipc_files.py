"""Which files, folders and pipes are read, which are refused, and what is left on disk."""

import gzip
import os
import resource
import struct
import subprocess
import threading

import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest

TABLE = pa.table({"n": [1, 2, None, 4], "s": ["oak", None, "elm", "yew"]})


def numbers(*values):
    return pa.table({"n": pa.array(values, "int64")})


def encoded(*dictionaries, kind="int8", ordered=False):
    """A batch for each dictionary, with each of its values once."""
    arrays = [
        pa.DictionaryArray.from_arrays(pa.array(range(len(values)), kind), values, ordered=ordered)
        for values in dictionaries
    ]
    return pa.table({"d": pa.chunked_array(arrays)})


def patch(path, old, new):
    content = path.read_bytes()
    assert content.count(old) == 1
    path.write_bytes(content.replace(old, new))


@pytest.mark.parametrize("stream", [False, True])
def test_the_content_tells_the_format(tamis, save, stream):
    assert tamis.table(save(TABLE, "data.parquet", stream=stream)) == TABLE


@pytest.mark.parametrize("stream", [False, True])
def test_standard_input_from_a_file_past_its_start(tamis, save, stream):
    path = save(TABLE, stream=stream)
    path.write_bytes(b"abc" + path.read_bytes())
    with path.open("rb", buffering=0) as file:
        file.seek(3)
        assert tamis.table("-", stdin=file) == TABLE


def test_a_named_pipe_with_a_large_batch(tamis, save, tmp_path):
    table = pa.table({"n": pa.repeat(7, 3_000_000)})
    content = save(table, stream=True).read_bytes()
    os.mkfifo(tmp_path / "pipe")
    feeder = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content], daemon=True)
    feeder.start()
    assert tamis.count(tmp_path / "pipe", "--where", "n = 7") == len(table)
    feeder.join()


def test_batches_flow_through_a_pipe_as_they_come(tamis):
    command = [tamis.path, "scan", "-", "--format", "arrow", "--where", "n > 1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        writer, reader = pa.ipc.new_stream(process.stdin, numbers().schema), None
        for n in (2, 3):
            writer.write_table(numbers(1, n))
            process.stdin.flush()
            reader = reader or pa.ipc.open_stream(process.stdout)
            assert reader.read_next_batch().to_pydict() == {"n": [n]}
        writer.close()
        process.stdin.close()
        assert len(reader.read_all()) == 0
        assert process.wait() == 0
        watchdog.cancel()


def test_a_folder_is_read_in_name_order(tamis, save, tmp_path):
    save(numbers(3), "data/c/0.arrow", compression="lz4")
    save(numbers(2), "data/b", stream=True)
    save(numbers(), "data/bb.arrow")
    save(numbers(1), "data/a.feather")
    for name in ("_SUCCESS", ".a.feather.crc"):
        (tmp_path / "data" / name).write_text("not data")
    save(numbers(9), "data/_temporary/0.arrow")
    assert tamis.table(tmp_path / "data") == numbers(1, 2, 3)
    assert tamis.stats(tmp_path / "data")["fragments_total"] == 4


def test_a_folder_whose_types_conflict(tamis, save, tmp_path):
    save(TABLE, "data/a.arrow")
    path = save(TABLE.set_column(0, "n", TABLE["s"]), "data/b.arrow")
    message = tamis.error("scan", tmp_path / "data")
    assert message.startswith(
        f'{path}: the schema differs from that of a.arrow: column "n" is string, not int64'
    )
    assert tamis.count(tmp_path / "data") == 2 * len(TABLE)


def test_patterns_and_lists_of_paths(tamis, save, tmp_path):
    a, b = save(numbers(1), "k=1/a.arrow"), save(numbers(2), "k=2/b.arrow")
    both = numbers(1, 2).append_column("k", pa.array([1, 2], pa.int32()))
    assert tamis.table(tmp_path / "*/*.arrow") == tamis.table(a, b) == both
    assert tamis.table(b, a, "--where", "k > 0") == both.take([1, 0])


def test_folders_that_are_no_table(tamis, save, tmp_path):
    (tmp_path / "_SUCCESS").touch()
    assert "the folder is empty" in tamis.error("scan", tmp_path)
    save(TABLE, "hive/year=2024/0.arrow")
    assert tamis.table(tmp_path / "hive/year=2024") == TABLE
    save(TABLE, "loop/0.arrow")
    (tmp_path / "loop/again").symlink_to(".")
    assert "leads back" in tamis.error("scan", tmp_path / "loop")


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda path: pa.csv.write_csv(TABLE, path), ["CSV", "csv.read_csv"]),
        (lambda path: path.write_text('{"n": 1}\n'), ["JSON", "json.read_json"]),
        (lambda path: path.write_bytes(gzip.compress(b"ARROW1")), ["gzip -dc"]),
        (lambda path: path.write_bytes(bytes(100)), ["not an Arrow IPC file"]),
        (lambda path: path.touch(), ["empty"]),
    ],
)
def test_other_formats_are_named(tamis, tmp_path, write, words):
    path = tmp_path / "data.arrow"
    write(path)
    for source in (path, tmp_path):
        message = tamis.error("scan", source)
        assert message.startswith(f"{path}: ")
        assert all(word in message for word in words), message
    assert words[0] in tamis.error("scan", "-", input=path.read_bytes())


def test_a_big_endian_stream(tamis, tmp_path):
    # A Message with a Schema that is big-endian and has no fields, laid out by hand.
    metadata = struct.pack("<I5H2xiHBxI", 16, 10, 12, 4, 6, 8, 12, 4, 1, 12)
    metadata += struct.pack("<4HiH2xII4x", 8, 12, 4, 8, 8, 1, 4, 0)
    path = tmp_path / "data.arrows"
    path.write_bytes(struct.pack("<iI", -1, len(metadata)) + metadata)
    assert pa.ipc.open_stream(path).schema.names == []
    assert tamis.error("scan", path).startswith(f"{path}: the data is big-endian: ")


def test_the_128_bit_integers_of_polars(tamis, save):
    path = save(pa.table({"big": pa.array([], "int64")}), stream=True)
    data, bits = path.read_bytes(), struct.pack("<i", 64)
    assert data.count(bits) == 1
    path.write_bytes(data.replace(bits, struct.pack("<i", 128)))
    assert tamis.error("scan", path, status=3).startswith(f'{path}: "big" holds 128-bit integers')


def test_the_big_endian_file_of_arrow(tamis, test_data):
    (path,) = test_data.glob("arrow/*bigendian/*")
    assert tamis.error("scan", path).startswith(f"{path}: the data is big-endian: ")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("size", [3, 20, -20])
def test_truncated(tamis, save, stream, size):
    path = save(TABLE, stream=stream)
    path.write_bytes(path.read_bytes()[:size])
    assert tamis.error("scan", path).startswith(f"{path}: truncated")
    assert "truncated" in tamis.error("scan", "-", "--count", input=path.read_bytes())


def test_streams_joined_end_to_end(tamis, save):
    twice = 2 * save(TABLE, stream=True).read_bytes()
    assert "more data follows" in tamis.error("scan", "-", "--count", input=twice)


def test_only_what_is_read_is_validated(tamis, save):
    pair = pa.StructArray.from_arrays([[1, 2, 3], ["a" * 5, "b" * 6, "c" * 7]], ["n", "s"])
    path = save(pa.table({"id": [7, 8, 9], "pair": pair}))
    patch(path, struct.pack("<4i", 0, 5, 11, 18), struct.pack("<4i", 0, 5, 11, 999))

    message = tamis.error("scan", path)
    assert message.startswith(f'{path}: corrupt Arrow data: batch 0, column "pair": row 2 has')
    assert tamis.table(path, "--columns", "id")["id"].to_pylist() == [7, 8, 9]
    pruned = tamis.table(path, "--columns", "pair.n", "--where", "pair.n > 2")
    assert pruned.to_pylist() == [{"pair": {"n": 3}}]


def test_a_stray_view_is_placed_by_its_row_in_the_file(tamis, save):
    words = pa.array([letter * 20 for letter in "abcd"], pa.string_view())
    path = save(pa.table({"n": [0, 1, 2, 3], "s": words}))
    patch(path, struct.pack("<4s2i", b"cccc", 0, 40), struct.pack("<4s2i", b"cccc", 0, 61))
    assert "the view in row 2 points outside" in tamis.error("scan", path, "--where", "n >= 2")


def test_a_code_outside_its_dictionary(tamis, save):
    path = save(encoded(list("abcde"), kind="int16"))
    patch(path, struct.pack("<5h", 0, 1, 2, 3, 4), struct.pack("<5h", 0, 1, 2, 5, 4))
    assert "row 3 has the code 5, in a dictionary of 5 values" in tamis.error("scan", path)


def test_a_buffer_whose_offset_is_not_aligned(tamis, save):
    path = save(pa.table({"n": pa.array([1, 2, 3], "int32")}), stream=True)
    patch(path, struct.pack("<4q", 0, 0, 0, 12), struct.pack("<4q", 0, 0, 1, 12))
    with pytest.raises(pa.ArrowInvalid, match="aligned"):
        pa.ipc.open_stream(path).read_all()
    assert "buffer 1 is not aligned" in tamis.error("scan", path)


@pytest.mark.parametrize("compression", [None, "zstd"])
def test_nulls_that_the_writer_did_not_count(tamis, save, compression):
    entries = pa.array([[(1, None)], None, [(2, 3), (4, 5)]], pa.map_(pa.int8(), pa.int8()))
    runs = pa.RunEndEncodedArray.from_arrays([2, 3], ["oak", None])
    table = pa.table({"m": entries, "r": runs, "n": [7, 8, 9]})
    path = save(table, stream=True, compression=compression)
    lengths, nulls = [3, 3, 3, 3, 3, 2, 2, 3], [1, 0, 0, 1, 0, 0, 1, 0]
    counted = b"".join(struct.pack("<2q", *node) for node in zip(lengths, nulls, strict=True))
    patch(path, counted, b"".join(struct.pack("<2q", length, -1) for length in lengths))
    assert tamis.table(path) == table
    assert tamis.table(path, "--where", "m IS NULL") == table.slice(1, 1)


def test_a_map_with_a_null_key(tamis, save):
    entry = pa.struct([("key", pa.int8()), ("value", pa.int8())])
    lists = pa.table({"m": pa.array([[(None, 1)]], pa.list_(entry))})
    maps = pa.schema({"m": pa.map_(pa.int8(), pa.int8())})
    batch = lists.to_batches()[0].serialize().to_pybytes()
    stream = maps.serialize().to_pybytes() + batch
    assert "a map has a null key" in tamis.error("scan", "-", input=stream)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"when", b"wh\xffn", r'the name "wh\xffn" is not UTF-8'),
        (b"UTC", b"U\xffC", 'the time zone of "when" is not text'),
        (b"UTC", b"\0TC", 'the time zone of "when" is not text'),
    ],
)
def test_text_that_the_c_data_interface_cannot_carry(tamis, save, old, new, cause):
    path = save(pa.table({"when": pa.array([1], pa.timestamp("s", "UTC"))}), stream=True)
    patch(path, old, new)
    assert cause in tamis.error("scan", path)


def test_a_dictionary_is_written_once(tamis, save):
    path = save(encoded([str(i) for i in range(100)]))
    options = ["--batch-size", 7, "--where", "d <> '50'"]
    reader = pa.ipc.open_stream(tamis.run("scan", path, "--format", "arrow", *options).stdout)
    assert len(reader.read_all()) == 99
    assert reader.stats.num_dictionary_batches == 1


def test_a_dictionary_that_grows_is_not_sent_anew_each_time(tamis, save):
    values = [None, *(f"{i:0100}" for i in range(2000))]
    table = encoded(*(values[:size] for size in range(10, 2000, 10)), kind="int16")
    path = save(table, stream=True, emit_dictionary_deltas=True)
    output = tamis.run("scan", path, "--format", "arrow").stdout
    assert len(output) < 3 * path.stat().st_size
    assert pa.ipc.open_stream(output).read_all() == table


def test_a_file_gets_each_value_once_and_no_delta(tamis, save, tmp_path):
    table = encoded(*[["oak", "elm"], ["elm", "ash", None], ["yew", "oak"]] * 100)
    out = tmp_path / "out.arrow"
    tamis.run("scan", save(table, stream=True), "--format", "arrow", "--output", out)
    reader = pa.ipc.open_file(out)
    written = reader.read_all()
    assert written.to_pylist() == table.to_pylist()
    assert written["d"].chunk(0).dictionary.to_pylist() == ["oak", "elm", "ash", None, "yew"]
    assert reader.stats.num_dictionary_deltas == 0
    assert pl.read_ipc(out).to_dicts() == table.to_pylist()

    embedded = pa.ipc.open_stream(out.read_bytes()[8:])
    assert embedded.read_all() == written
    assert embedded.stats.num_dictionary_batches == 1


def test_a_file_on_a_pipe_with_a_dictionary_that_changes(tamis, save):
    table = encoded(["oak", "elm"], ["elm", "ash", None])
    options = ["--format", "arrow", "--output", "/dev/stdout"]
    data = tamis.run("scan", save(table, stream=True), *options).stdout
    assert pa.ipc.open_file(data).read_all().to_pylist() == table.to_pylist()
    assert pa.ipc.open_stream(data[8:]).read_all().to_pylist() == table.to_pylist()
    assert pl.read_ipc(data).to_dicts() == table.to_pylist()


def test_a_file_that_is_copied_for_its_dictionary_keeps_the_old_mode(tamis, save):
    table = encoded(*([f"{i:09}" for i in range(at, at + 9000)] for at in (0, 9)), kind="int16")
    out = save(TABLE, "out/old.arrow")
    out.chmod(0o640)
    tamis.run("scan", save(table, stream=True), "--format", "arrow", "--output", out)
    assert pa.ipc.open_file(out).read_all().to_pylist() == table.to_pylist()
    assert out.stat().st_mode & 0o777 == 0o640
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (encoded(list(range(100)), list(range(29, 129))), "too many values"),
        (encoded(["low", "high"], ["low", "mid", "high"], ordered=True), "ordered dictionary"),
    ],
)
def test_dictionaries_that_no_file_can_hold(tamis, save, tmp_path, table, cause):
    path = save(table, stream=True)
    message = tamis.error("scan", path, "--format", "arrow", "--output", tmp_path / "out.arrow")
    assert cause in message
    assert "write a stream" in message
    assert list(tmp_path.iterdir()) == [path]
    assert tamis.table(path) == table


def test_views_are_written_with_no_more_bytes_than_they_need(tamis, save):
    table = pa.table({"s": pa.array([f"{i:01000}" for i in range(1000)], pa.string_view())})
    assert len(tamis.run("scan", save(table), "--format", "arrow", "--limit", 2).stdout) < 3000


def test_a_write_past_the_limit_of_file_sizes_keeps_the_old_file(tamis, save, tmp_path):
    path, out = save(numbers(*range(100_000))), save(TABLE, "out/old.arrow")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    message = tamis.error("scan", path, "--format", "arrow", "--output", out, preexec_fn=limit)
    assert message.startswith(f"{out}: cannot write: ")
    assert list(out.parent.iterdir()) == [out]
    assert pa.ipc.open_file(out).read_all() == TABLE


def test_a_file_can_be_filtered_onto_itself(tamis, save):
    path = save(numbers(*range(100_000)))
    tamis.run("scan", path, "--where", "n >= 5", "--format", "arrow", "--output", path)
    assert pa.ipc.open_file(path).read_all() == numbers(*range(5, 100_000))
