"""Packed structs and pages of blobs in formats 2.1 and 2.2, whole and damaged."""

import struct
import subprocess

import lance
import lance_columns as columns
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from lance.file import LanceFileReader
from test_lance_v21 import assert_same, check, keyed

PACKED = {"lance-encoding:packed": "true"}


def table_of(*pairs):
    fields, arrays = zip(*pairs, strict=True)
    return keyed(pa.table(list(arrays), schema=pa.schema(fields)))


@pytest.mark.parametrize("nulls", [0, 0.2, 1])
@pytest.mark.parametrize("version", ["2.1", "2.2"])
def test_packed_structs(tamis, tmp_path, version, nulls):
    table = table_of(*columns.packed_structs(columns.Maker(nulls), 3000, version).values())
    expected = columns.write(tmp_path, table, version, [1, 2500, 2530]).to_table()
    if nulls < 1:
        wanted = {"VariablePackedStruct", "Fsst"} if version == "2.2" else set()
        assert columns.encodings(tmp_path) >= {"PackedStruct", *wanted}
    check(tamis, tmp_path, expected)

    last = "variable" if version == "2.2" else "fixed"
    where = f"luck < 900 AND fixed.b < 50 AND {last}_parent.{last}.a > 99999"
    test = (pc.field("luck") < 900) & (pc.field("fixed", "b") < 50)
    passing = expected.filter(test & (pc.field(f"{last}_parent", last, "a") > 99999))
    assert_same(tamis.table(tmp_path, "--where", where), passing)
    assert tamis.count(tmp_path, "--where", f"{last} IS NULL") == expected[last].null_count


def test_long_fields_are_compressed_and_cut_into_morsels(tamis, tmp_path):
    """They decode to more than a morsel may take."""
    rows = [{"a": k, "text": f"{k:4}" * 100_000} for k in range(120)]
    array = pa.array(rows)
    table = table_of((pa.field("p", array.type, metadata=PACKED), array))
    columns.write(tmp_path, table, "2.2")
    assert "General" in columns.encodings(tmp_path)
    got = tamis.table(tmp_path)
    assert_same(got, table)
    assert max(batch.nbytes for batch in got.to_batches()) <= 32 << 20


def test_pages_of_blobs_with_and_without_nulls(tamis, tmp_path):
    field, some = columns.blob_column(columns.Maker(0.3), 2000)
    array = pa.concat_arrays([some, some.drop_null()[:700], pa.nulls(300, field.type)])
    dataset = columns.write(tmp_path, table_of((field, array)), "2.1", [1, 2000, 2700])
    assert len(columns.pages(tmp_path)[0]) == 4
    assert "BlobLayout" in columns.encodings(tmp_path)
    expected = dataset.to_table()
    assert pc.struct_field(expected["x"], "size").to_pylist() == pc.binary_length(array).to_pylist()
    check(tamis, tmp_path, expected)


class Victim:
    """A lone file whose first column gets damaged."""

    def __init__(self, path, name):
        m = columns.Maker(0.3)
        is_blob = name.startswith("blob")
        pair = columns.blob_column(m, 6) if is_blob else columns.packed_structs(m, 6, "2.2")[name]
        version = name.removeprefix("blob-") if is_blob else "2.2"
        lance.write_dataset(table_of(pair), path, data_storage_version=version)
        (self.file,) = path.glob("data/*.lance")
        self.intact = self.file.read_bytes()
        (page,) = LanceFileReader(str(self.file)).metadata().columns[0].pages
        self.buffers = [range(part.position, part.position + part.size) for part in page.buffers]
        table = struct.unpack_from("<Q", self.intact, len(self.intact) - 32)[0]
        position, size = struct.unpack_from("<QQ", self.intact, table)
        self.metadata = range(position, position + size)

    def patch(self, position, replacement):
        end = position + len(replacement)
        self.file.write_bytes(self.intact[:position] + bytes(replacement) + self.intact[end:])


@pytest.mark.parametrize("name", ["fixed", "variable_list", "blob-2.0", "blob-2.1", "blob-2.2"])
def test_damage_gives_an_error_or_sound_arrays(tamis, tmp_path, name):
    victim = Victim(tmp_path, name)
    failures = 0
    for position in [*victim.metadata[-60::2], *(at for b in victim.buffers for at in b[:12:2])]:
        victim.patch(position, [victim.intact[position] ^ [1, 8, 64, 255][position // 2 % 4]])
        command = [tamis.path, "scan", victim.file, "--format", "arrow"]
        done = subprocess.run(command, capture_output=True, timeout=120, check=False)
        assert done.returncode in (0, 1, 3), (position, done.stderr)
        if done.returncode:
            assert str(victim.file) in done.stderr.decode()
            failures += 1
        else:
            pa.ipc.open_stream(done.stdout).read_all().validate()
    assert failures


@pytest.mark.parametrize(
    ("name", "sound", "damaged", "message"),
    [
        # The bits of the fields, which must add up to those of a value.
        ("fixed", b"\x40\x08\x20\x18", b"\x40\x08\x20\x20", "do not suit a packed struct"),
        ("fixed", b"\x40\x08\x20\x18", b"\x20\x08\x40\x18", "the values do not suit a column"),
        # A null's position, which holds its level, and its size.
        ("blob-2.1", struct.pack("<QQ", 1 << 16, 0), b"\0\0\7", "a level is higher"),
        # The size of a value of 25 bytes, and the length of the empty URI at its end.
        ("blob-2.2", struct.pack("<IB", 25, 0), b"\x18", "do not match the sizes of their fields"),
        ("blob-2.2", struct.pack("<QII", 36, 0, 0), struct.pack("<QII", 36, 0, 9), "the sizes of"),
    ],
)
def test_faults_are_named(tamis, tmp_path, name, sound, damaged, message):
    victim = Victim(tmp_path, name)
    victim.patch(victim.intact.index(sound, victim.buffers[0].start), damaged)
    assert message in tamis.error("scan", tmp_path, "--format", "arrow")
