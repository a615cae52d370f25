"""The tool on Lance datasets: versions, and manifests, footers and deletion files gone bad."""

import json
import random
import struct
import subprocess

import lance
import pyarrow as pa
import pytest

ROWS = 6000


@pytest.fixture
def path(tmp_path):
    """Version 2 has a Roaring deletion file for fragment 0, and an Arrow one for fragment 1."""
    path = tmp_path / "table"
    keys = range(2 * ROWS)
    table = pa.table({"k": keys, "m": [{"a": k % 3} for k in keys]})
    dataset = lance.write_dataset(
        table, path, max_rows_per_file=ROWS, enable_v2_manifest_paths=False
    )
    dataset.delete(f"k > 10 AND k < {ROWS + 200}")
    dataset.tags.create("7", 1)
    return path


def only(path, pattern):
    (file,) = path.glob(pattern)
    return file


def first_data_file(path):
    return path / "data" / lance.dataset(path).get_fragment(0).data_files()[0].path


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    """A field of a protocol buffer."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def column(name, id, parent, kind):
    return field(1, field(2, name) + field(3, id) + field(4, parent) + field(5, kind) + field(6, 1))


def edit_manifest(path, edit):
    file = path / "_versions/2.manifest"
    old = file.read_bytes()
    (start,) = struct.unpack("<Q", old[-16:-8])
    message = edit(old[start + 4 : -16])
    file.write_bytes(old[:start] + struct.pack("<I", len(message)) + message + old[-16:])
    return file


def test_at_version(tamis, path, save):
    for version in ["1", "tag:7"]:
        assert tamis.count(path, "--at-version", version) == 2 * ROWS
    assert tamis.table(path.as_uri()) == lance.dataset(path).to_table()
    assert tamis.error("scan", path, "--at-version", 7).endswith("no version 7; the latest is 2")
    for bad in ["0", "-1", "", "9" * 20]:
        assert "from 1 on" in tamis.error("scan", path, "--at-version", bad, status=2)

    zonemap = [f"zonemap {verb}" for verb in ["build --column k", "list", "show", "drop"]]
    for command in ["explain", "schema", *zonemap]:
        assert "no tag 'x'" in tamis.error(*command.split(), path, "--at-version", "x")
        tamis.text(*command.split(), path, "--at-version", 1)

    file = save(pa.table({"k": [1]}))
    for source in [file, "-"]:
        message = tamis.error("scan", source, "--at-version", 1, input=file.read_bytes())
        assert "not a Lance dataset" in message
    lone = first_data_file(path)
    assert "not a Lance dataset" in tamis.error("scan", lone, "--at-version", 1)
    assert "part of a Lance table" in tamis.error("scan", lone.parent)
    with lone.open("rb") as opened:
        assert "give its own path" in tamis.error("scan", "-", stdin=opened)
    expected = lance.file.LanceFileReader(str(lone)).read_all().to_table()
    assert tamis.table(lone) == tamis.table(lone, "--memory-map") == expected
    assert "remote URIs" in tamis.error("scan", "s3://bucket/table", status=3)


DATA_FILE = field(1, b"x.lance") + field(4, 2)
SHARED_COLUMN = field(2, bytes([0, 2])) + field(3, bytes([1, 1]))
BAD_MANIFESTS = [
    (field(9, 64), 3, "overlay files"),
    (field(9, 1 << 40), 3, f"reader flag {1 << 40}"),
    (field(2, field(2, field(1, b"x.lance") + field(5, 2))), 3, "legacy"),
    (field(2, field(3, field(1, 2))), 3, "deletion files of kind 2"),
    (field(18, field(4, b"gs://b")) + field(2, field(2, DATA_FILE + field(7, 0))), 3, "remote"),
    (field(3, 5), 1, "holds version 5"),
    (field(2, field(1, 1 << 32)), 1, "has the id"),
    (field(2, field(1, 1)), 1, "two fragments have the id 1"),
    (field(2, field(2, DATA_FILE + SHARED_COLUMN)), 1, "two fields share column 1"),
    (field(2, field(2, DATA_FILE + field(7, 4))), 1, "no base path 4"),
    (field(2, field(2, DATA_FILE + field(2, 0))), 1, "1 fields but 0 columns"),
    (field(2, field(2, DATA_FILE + field(1, b"../x"))), 1, "not in the dataset"),
    (field(2, field(4, 1) + field(3, field(4, 2))), 1, "more rows are deleted"),
    (column(b"x", 0, -1, b"int8"), 1, "used twice"),
    (column(b"x", 9, 9, b"struct"), 1, "no field 9 comes before"),
    (column(b"x", 9, 0, b"int8"), 1, "cannot have children"),
    (column(b"x", 9, -1, b"list"), 1, "one child"),
    (column(b"x\0", 9, -1, b"int8"), 1, "NUL"),
    (column(b"x", 9, -1, b"fixed_size_list:" * 999 + b"int8" + b":1" * 999), 1, "nested"),
    (b"".join(column(b"x", i + 1, i, b"struct") for i in range(2, 999)), 1, "nested"),
]


def test_manifests_that_are_refused(tamis, path):
    sound = (path / "_versions/2.manifest").read_bytes()
    for more, status, cause in BAD_MANIFESTS:
        file = edit_manifest(path, lambda message, more=more: message + more)
        message = tamis.error("scan", path, status=status)
        assert message.startswith(f"{file}: ")
        assert cause in message
        file.write_bytes(sound)


def test_a_manifest_whose_length_hides_its_flags(tamis, path):
    overlays = field(9, 64)
    file = edit_manifest(path, lambda message: message + overlays)
    data = bytearray(file.read_bytes())
    (start,) = struct.unpack("<Q", data[-16:-8])
    struct.pack_into("<I", data, start, len(data) - start - 20 - len(overlays))
    file.write_bytes(data)
    assert "does not end at its footer" in tamis.error("scan", path)


@pytest.mark.parametrize("flag", [1 << 10, 1 << 16])
def test_reader_flags_that_leave_the_rows_alone(tamis, path, flag):
    edit_manifest(path, lambda message: message + field(9, flag | 1) + field(10, flag | 1))
    assert tamis.table(path) == lance.dataset(path).to_table()


def test_an_unknown_type_stops_only_the_scans_that_use_it(tamis, path):
    expected = lance.dataset(path).to_table()
    added = column(b"x", 9, -1, b"tensor\x1b") + column(b"y", 10, 9, b"int8")
    edit_manifest(path, lambda message: added + message)
    assert tamis.table(path, "--columns", "k,m") == expected
    for flags in [[], ["--where", "x IS NULL", "--count"]]:
        done = tamis.run("scan", path, *flags, status=3)
        assert b"logical type 'tensor\\x1b'" in done.stderr
        assert not done.stdout


def test_counts_that_an_old_manifest_leaves_out(tamis, path):
    expected = lance.dataset(path).to_table()

    def forget(message):
        for count in [ROWS, ROWS - 11]:
            assert field(4, count) in message
            message = message.replace(field(4, count), b"\x20\x80\x00")
        return message

    edit_manifest(path, forget)
    assert tamis.table(path, "--offset", 20) == expected.slice(20)
    assert tamis.count(path) == expected.num_rows


def test_a_later_file_format_is_refused_before_any_row(tamis, path):
    file = path / "data" / lance.dataset(path).get_fragment(1).data_files()[0].path
    file.write_bytes(file.read_bytes()[:-8] + struct.pack("<HH", 2, 3) + b"LANC")
    done = tamis.run("scan", path, "--format", "jsonl", status=3)
    assert b"file format 2.3" in done.stderr
    assert not done.stdout


def test_a_missing_deletion_file_is_told_before_any_row(tamis, path):
    file = only(path, "_deletions/1-*")
    file.unlink()
    done = tamis.run("scan", path, "--format", "jsonl", status=1)
    assert bytes(file) in done.stderr
    assert not done.stdout
    assert tamis.table(path, "--limit", 11)["k"].to_pylist() == list(range(11))


def test_damaged_tags(tamis, path):
    file = path / "_refs/tags/7.json"
    tags = [{}, [], {"version": "1"}, {"version": 1, "branch": "../.."}]
    for text in ["", "[" * 10**5, *map(json.dumps, tags)]:
        file.write_text(text)
        assert tamis.error("scan", path, "--at-version", "tag:7").startswith(f"{file}: ")


def roaring(*containers):
    """The portable form of up to three containers, each a key and its runs."""
    head = struct.pack("<HHB", 12347, len(containers) - 1, 7)
    bodies = b""
    for key, runs in containers:
        head += struct.pack("<HH", key, sum(length for _, length in runs) - 1)
        bodies += struct.pack("<H", len(runs))
        bodies += b"".join(struct.pack("<HH", start, length - 1) for start, length in runs)
    return head + bodies


def test_roaring_deletions(tamis, path):
    file, expected = only(path, "_deletions/*.bin"), lance.dataset(path).to_table()
    file.write_bytes(roaring((0, [(11, ROWS - 11)])))
    assert tamis.table(path) == expected
    for content, cause in [
        (roaring((0, [(12, ROWS - 11)])), "out of range"),
        (roaring((0, [(100, 10), (11, 10)])), "out of order"),
        (roaring((0, [(11, 10)])), "the manifest says"),
        (struct.pack("<Ii", 12346, -1) + bytes(64), "malformed"),
    ]:
        file.write_bytes(content)
        message = tamis.error("scan", path)
        assert message.startswith(f"{file}: ")
        assert cause in message


def test_arrow_deletions(tamis, path, save):
    file, expected = only(path, "_deletions/*.arrow"), lance.dataset(path).to_table()
    save(pa.table({"row_id": pa.array(range(199, -1, -1), pa.int32())}), file, batch_rows=70)
    assert tamis.table(path) == expected
    for rows, kind, cause in [
        ([ROWS], pa.uint32(), f"row {ROWS} of only {ROWS}"),
        ([None], pa.uint32(), "null"),
        ([1] * 200, pa.uint32(), "the manifest says 200"),
        ([1], pa.int64(), "32-bit"),
    ]:
        save(pa.table({"row_id": pa.array(rows, kind)}), file)
        message = tamis.error("scan", path)
        assert message.startswith(f"{file}: ")
        assert cause in message


@pytest.mark.parametrize("part", ["manifest", "footer", "bin", "arrow"])
def test_cut_and_mutated_files(tamis, path, part):
    file = {
        "manifest": path / "_versions/2.manifest",
        "footer": first_data_file(path),
        "bin": only(path, "_deletions/*.bin"),
        "arrow": only(path, "_deletions/*.arrow"),
    }[part]
    sound, chance = file.read_bytes(), random.Random(part)
    for size in [0, 3, 15, len(sound) // 2, len(sound) - 11, len(sound) - 1]:
        file.write_bytes(sound[:size])
        assert tamis.error("scan", path).startswith(f"{file}: ")

    metadata = {"manifest": slice(-450, None), "footer": slice(-300, None), "bin": slice(24)}
    places = range(len(sound))[metadata.get(part, slice(None))]
    refused = 0
    for _ in range(60):
        mutated = bytearray(sound)
        for place in chance.sample(places, 2):
            mutated[place] = chance.choice([0, 1, 127, 255, mutated[place] ^ 1])
        file.write_bytes(mutated)
        command = [tamis.path, "scan", path, "--format", "arrow"]
        done = subprocess.run(command, capture_output=True, timeout=60)
        assert done.returncode in (0, 1, 3), done.stderr
        if done.returncode:
            assert done.stderr.count(b"\n") == 1
            assert bytes(path) in done.stderr
            refused += 1
    assert refused > 10


def test_each_byte_of_a_json_value_damaged(tamis, tmp_path):
    text = '{"a":[-300,1.5,null,true],"key":"x"}'
    lance.write_dataset(pa.table({"j": pa.array([text], pa.json_())}), tmp_path)
    assert tamis.table(tmp_path)["j"].to_pylist() == [text]
    file = only(tmp_path, "data/*")
    sound = file.read_bytes()
    causes = set()
    for place in range(sound.index(b"akey") - 20, sound.index(b"akey") + 37):
        file.write_bytes(sound[:place] + b"\x7f" + sound[place + 1 :])
        done = subprocess.run([tamis.path, "scan", tmp_path], capture_output=True, timeout=60)
        causes.add((done.returncode, done.stderr.rpartition(b": ")[2].strip().decode()))
    assert causes == {
        (0, ""),
        (1, "a JSON value is malformed"),
        (3, "JSONB numbers of kind 0x7f are not supported"),
    }
