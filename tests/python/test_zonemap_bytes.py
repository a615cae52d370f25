"""The byte format, against a reader written from docs/zonemap-format.md, and files of version 1."""

import errno
import io
import math
import pickle
import struct
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
import tamis
import xxhash
from helpers import numbered, passing, read

# Written by the first release from the table below, in zones of 2 rows. Neither may ever change.
VERSION_1 = Path(__file__).parent / "stored/version-1"
NAN, LONG = float("nan"), "x" * 63


def signed(bits):
    return [2 ** (bits - 1) - 1, -(2 ** (bits - 1)), None, None, 5, None, -7]


def every_type():
    times = [86399, 0, None, None, 5, None, 7]
    texts = ["oak", "", None, None, LONG + "ab", LONG, "é"]
    columns = {"bool": pa.array([True, False, None, None, True, None, False])}
    for bits in 8, 16, 32, 64:
        columns[f"int{bits}"] = pa.array(signed(bits), f"int{bits}")
        columns[f"uint{bits}"] = pa.array([2**bits - 1, 0, None, None, 5, None, 7], f"uint{bits}")
    for bits in 16, 32, 64:
        floats = [math.inf, -1.5, NAN, None, NAN, 0.25, -0.0]
        columns[f"float{bits}"] = pa.array(floats, f"float{bits}")
    for bits, digits in (32, 9), (64, 18), (128, 38), (256, 76):
        units = [10**digits - 1, 1 - 10**digits, None, None, 5, None, -7]
        values = [unit and Decimal(f"{unit}e-2") for unit in units]
        columns[f"decimal{bits}"] = pa.array(values, getattr(pa, f"decimal{bits}")(digits, 2))
    days = [
        date(9999, 12, 31),
        date(1, 1, 1),
        None,
        None,
        date(1970, 1, 1),
        None,
        date(2024, 2, 29),
    ]
    for name in "date32", "date64":
        columns[name] = pa.array(days, name)
    for name in (
        "time32[s]",
        "time32[ms]",
        "time64[us]",
        "time64[ns]",
        "duration[s]",
        "timestamp[ms]",
    ):
        columns[name] = pa.array(times, name)
    columns["zoned"] = pa.array(times, pa.timestamp("ns", "+05:30"))
    for name in "string", "large_string", "string_view":
        columns[name] = pa.array(texts, name)
    for name in "binary", "large_binary", "binary_view":
        columns[name] = pa.array([b"\xff", b"", None, None, b"\0", None, b"a\0b"], name)
    columns["fixed"] = pa.array([b"\xff\0", b"ab", None, None, b"\0\0", None, b"ac"], pa.binary(2))
    columns["dictionary"] = pa.array(texts).dictionary_encode()
    columns["runs"] = pa.RunEndEncodedArray.from_arrays([2, 4, 7], [3, None, -1])
    columns["box"] = pa.array([unit and {"net kg": unit} for unit in signed(8)])
    return pa.table(columns)


TABLE = every_type()
COLUMNS = {name: TABLE[name] for name in TABLE.column_names[:-1]}
COLUMNS['box."net kg"'] = TABLE.flatten()["box.net kg"]
BATCHES = [TABLE.to_batches()[0][:4], TABLE.to_batches()[0][4:]]


def expected_zones(name):
    """Each as (fragment, start, length, min, max, nulls, NaNs), with strings as bytes."""
    for start in range(0, 7, 2):
        rows = COLUMNS[name][start : start + 2].to_pylist()
        rows = [row.encode() if isinstance(row, str) else row for row in rows]
        values = [row for row in rows if row is not None and row == row]
        nulls = rows.count(None)
        low, high = min(values, default=None), max(values, default=None)
        yield start // 4, start % 4, len(rows), low, high, nulls, len(rows) - len(values) - nulls


def assert_has_the_tables_zones(zonemap):
    for name in COLUMNS:
        found = [
            tuple(cell.encode() if isinstance(cell, str) else cell for cell in zone.values())
            for zone in read(zonemap.zones(name)).to_pylist()
        ]
        raised = lambda high: f"{LONG}b".encode() if high == f"{LONG}ab".encode() else high  # noqa: E731
        assert found == [(*z[:4], raised(z[4]), *z[5:]) for z in expected_zones(name)], name


@pytest.mark.parametrize("name", ["consolidated", "segments"])
def test_version_1_opens(name, tmp_path):
    with pa.ipc.new_file(tmp_path / "data", TABLE.schema):
        pass
    assert_has_the_tables_zones(tamis.load_zonemap(tmp_path, name, index=VERSION_1))


def test_version_1_without_identities_is_of_no_known_rows():
    zonemap = tamis.Zonemap.from_bytes((VERSION_1 / "consolidated.zonemap").read_bytes())
    for name in COLUMNS:
        quoted = name if "." in name else f'"{name}"'
        scan = tamis.scan(BATCHES, f"{quoted} IS NULL", zonemap=zonemap)
        assert scan.count() == COLUMNS[name].to_pylist().count(None)
        assert scan.stats["rows_skipped"] == 0, name


def test_bytes_of_every_type_prune_the_same_values():
    zonemap = tamis.Zonemap.from_bytes(tamis.build_zonemap(BATCHES, COLUMNS, 2).to_bytes())
    (copy,) = every_type().to_batches()
    for name in COLUMNS:
        quoted = name if "." in name else f'"{name}"'
        scan = tamis.scan(BATCHES, f"{quoted} IS NULL", zonemap=zonemap)
        assert scan.count() == COLUMNS[name].to_pylist().count(None)
        assert scan.stats["rows_skipped"] >= 3, name
        assert tamis.scan([copy[3:], copy[:3]], f"{quoted} IS NULL", zonemap=zonemap).count() == (
            COLUMNS[name].to_pylist().count(None)
        )


def test_bytes_and_pickles_come_back():
    zonemap = tamis.build_zonemap(BATCHES, COLUMNS, 2)
    for copy in tamis.Zonemap.from_bytes(zonemap.to_bytes()), pickle.loads(pickle.dumps(zonemap)):
        assert_has_the_tables_zones(copy)
        assert copy.to_bytes() == zonemap.to_bytes()


class Reader(io.BytesIO):
    def varint(self):
        byte = self.read(1)[0]
        return byte if byte < 128 else byte - 128 + 128 * self.varint()

    def signed(self):
        value = self.varint()
        return value >> 1 ^ -(value & 1)

    def text(self):
        return self.read(self.varint())

    def bound(self, before, is_string):
        if is_string:
            return before[: self.varint()] + self.text()
        size = min(len(before), 8)
        words = [
            int.from_bytes(before[at : at + size], "little") for at in range(0, len(before), size)
        ]
        return b"".join(
            ((word + self.signed()) % 256**size).to_bytes(size, "little") for word in words
        )

    def zones(self, rows_per_zone, kind):
        is_string = "string" in str(kind) or "binary" in str(kind)
        bound = b"" if is_string else bytes(max(kind.bit_width // 8, 1))

        def value(raw):
            return (
                raw
                if is_string
                else pa.Array.from_buffers(kind, 1, [None, pa.py_buffer(raw)])[0].as_py()
            )

        for _ in range(self.varint()):
            fragment, identity, rows = self.signed(), self.read(16), self.varint()
            assert any(identity)
            for start in range(0, rows, rows_per_zone):
                length, flags = min(rows_per_zone, rows - start), self.read(1)[0]
                nulls, nans = (self.varint() if flags & flag else 0 for flag in (1, 2))
                low = self.bound(bound, is_string) if flags & 4 else bound
                bound = self.bound(low, is_string) if flags & 8 else low
                ends = (value(low), value(bound)) if nulls + nans < length else (None, None)
                yield fragment, start, length, *ends, nulls, nans


def test_the_bytes_follow_the_specification():
    data = tamis.build_zonemap(BATCHES, COLUMNS, 2).to_bytes()
    assert data[:12] == b"TAMIS-ZM" + struct.pack("<I", 1)
    assert data[-8:] == struct.pack("<Q", xxhash.xxh3_64_intdigest(data[:-8]))
    reader = Reader(data[12:-8])
    assert (reader.varint(), reader.varint()) == (2, len(COLUMNS))
    formats = {}
    for name, column in COLUMNS.items():
        path = [reader.text().decode() for _ in range(reader.varint())]
        assert path == name.replace('"', "").split(".")
        formats[name] = reader.text()
        cut = [
            tuple(c[:64] if isinstance(c, bytes) else c for c in z) for z in expected_zones(name)
        ]
        assert list(reader.zones(2, getattr(column.type, "value_type", column.type))) == cut, name
    assert reader.read() == b""
    assert [formats[name] for name in ["zoned", "dictionary", "runs"]] == [
        b"tsn:+05:30",
        b"u",
        b"l",
    ]


def test_damage_and_later_versions_are_refused():
    data = tamis.build_zonemap(BATCHES, ["int8", "string"], 2).to_bytes()
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 2]) + data[at + 1 :]:
            with pytest.raises(tamis.Error):
                tamis.Zonemap.from_bytes(damaged)
    with pytest.raises(tamis.Error, match="format version 2") as caught:
        tamis.Zonemap.from_bytes(data[:8] + struct.pack("<I", 2) + b"anything at all")
    assert caught.value.errno == errno.ENOTSUP


def test_parts_built_apart_merge_into_the_whole():
    names = list(COLUMNS)
    parts = [
        tamis.build_zonemap(BATCHES, columns, 2, fragments=[fragment])
        for columns in (names[:9], names[9:])
        for fragment in (1, 0, 1)
    ]
    assert (
        tamis.Zonemap.merge(parts).to_bytes() == tamis.build_zonemap(BATCHES, names, 2).to_bytes()
    )


def test_files_indexed_alone_merge_into_a_zonemap_of_their_folder(tmp_path):
    table = numbered(pa.table({"n": range(30)}))
    for part in range(3):
        with pa.ipc.new_file(tmp_path / f"{part}", table.schema) as writer:
            writer.write_table(table[10 * part :][:10])
    merged = tamis.Zonemap.merge(
        tamis.build_zonemap(tmp_path / f"{part}", "n") for part in (2, 0, 1)
    )
    assert passing(tmp_path, "n = 15", zonemap=merged) == [15]
    scan = tamis.scan(tmp_path, "n = 15", zonemap=merged)
    assert (scan.count(), scan.stats["fragments_read"]) == (1, 1)


@pytest.mark.parametrize(
    ("other", "rows_per_zone", "message"),
    [
        (pa.array([1, 2]), 4, "zones of 2 and of 4 rows"),
        (pa.array([1, 2], pa.int8()), 2, "'n' is int64 in one zonemap and int8 in another"),
        (pa.array([1, 3]), 2, "disagree on fragment 0"),
    ],
)
def test_parts_that_do_not_fit_are_refused(other, rows_per_zone, message):
    first = tamis.build_zonemap(pa.table({"n": [1, 2]}), "n", 2)
    with pytest.raises(tamis.Error, match=message):
        tamis.Zonemap.merge(
            [first, tamis.build_zonemap(pa.table({"n": other}), "n", rows_per_zone)]
        )


def test_fragments_can_be_chosen():
    assert read(tamis.scan(BATCHES, columns="int8", fragments=[1, 1])).num_rows == 3
    assert tamis.scan(BATCHES, fragments=[]).count() == 0
    with pytest.raises(tamis.Error, match="no fragment 2"):
        tamis.build_zonemap(BATCHES, "int8", fragments=[2])
