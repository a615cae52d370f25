"""Damaged pages of formats 2.1 and 2.2 give an error or valid Arrow, and never a crash."""

import random
import struct
import subprocess

import lance_columns as columns
import pyarrow as pa
import pytest

ROWS = 2000
ROUNDS = 16


def sample(name):
    m = columns.Maker(0.2)
    return {
        "packed": lambda: m.ints(ROWS, kind="int32"),
        "runs": lambda: m.runs(ROWS),
        "strings": lambda: m.blobs(ROWS, 3, pa.binary()),
        "fsst": lambda: m.text(ROWS, words=9, kind=pa.binary()),
        "dictionary": lambda: m.pick(ROWS, [b"AIR", b"RAIL"]),
        "codes": lambda: m.codes(ROWS, pa.array([5, 6, 7]), "int8"),
        "constant": lambda: m.lists(40, lambda n: m.pick(n, [b"same"])),
        "nulls": lambda: m.lists(ROWS, lambda n: pa.nulls(n, pa.int8())),
        "lists": lambda: m.lists(
            ROWS, lambda n: m.struct(n, a=lambda n: m.lists(n, m.ints), b=m.ints)
        ),
        "fixed": lambda: m.fixed(40, 2, lambda n: m.struct(n, a=lambda n: m.fixed(n, 3, m.floats))),
        "zipped": lambda: m.lists(20, lambda n: m.blobs(n, 300, pa.binary())),
    }[name]()


class Victim:
    """A dataset whose first column gets damaged."""

    def __init__(self, path, name):
        column = sample(name)
        columns.write(path, pa.table({"x": column, "n": range(len(column))}), "2.2")
        self.file = path / "data/pages.lance"
        self.intact = self.file.read_bytes()
        self.buffers = [
            range(buffer.position, buffer.position + buffer.size)
            for buffer in columns.pages(path)[0][0].buffers
        ]
        table = struct.unpack_from("<Q", self.intact, len(self.intact) - 32)[0]
        position, size = struct.unpack_from("<QQ", self.intact, table)
        self.metadata = range(position, position + size)

    def patch(self, position, replacement):
        data = bytearray(self.intact)
        data[position : position + len(replacement)] = replacement
        with self.file.open("r+b") as file:
            file.write(data)


NAMES = [
    "packed",
    "runs",
    "strings",
    "fsst",
    "dictionary",
    "codes",
    "constant",
    "nulls",
    "lists",
    "fixed",
    "zipped",
]


@pytest.mark.parametrize("name", NAMES)
def test_random_damage(tamis, tmp_path, name):
    victim, chance = Victim(tmp_path, name), random.Random(name)
    # Sizes, counts and offsets are at the start of a buffer, and at the end of the metadata.
    places = [victim.metadata[-50:], *filter(None, victim.buffers)]
    places += [place[:24] for place in places[1:]]
    failures = 0
    for turn in range(ROUNDS):
        position = chance.choice(chance.choice(places))
        victim.patch(position, [victim.intact[position] ^ chance.choice([1, 2, 16, 128, 255])])
        where = ["--where", "n IN (1, 2, 19, 1050)"] if turn % 2 else []
        command = [tamis.path, "scan", tmp_path, "--format", "arrow", *where]
        done = subprocess.run(command, capture_output=True, timeout=120, check=False)
        assert done.returncode in (0, 1, 3), (position, done.stderr)
        if done.returncode:
            assert str(tmp_path) in done.stderr.decode()
            failures += 1
        else:
            pa.ipc.open_stream(done.stdout).read_all().validate(full=True)
    assert failures


@pytest.mark.parametrize(
    ("name", "buffer", "offset", "replacement", "message"),
    [
        ("packed", 0, 1, b"\xff\xff", "the chunks do not fit their page"),
        ("packed", 1, 0, b"\x01\x00", "the levels of a chunk do not match"),
        ("packed", 1, 4, b"\xff\xff", "a chunk is shorter than its parts"),
        ("strings", 1, 600, b"\xff" * 300, "the offsets of strings are out of order or of range"),
        ("dictionary", 1, 200, b"\xff" * 32, "a code is outside its dictionary"),
        ("codes", 1, 200, b"\xff" * 32, "a code is outside its dictionary"),
        ("constant", 0, 0, b"\x07", "a constant does not match its type"),
        ("constant", 1, 4, b"\x09", "a level is higher than its page allows"),
        ("constant", 1, 0, b"\x00", "the chunks do not add up to the page's rows"),
        ("lists", -1, 4, b"\x01", "the repetition index is out of range"),
        ("zipped", 1, 2, b"\xff" * 40, "the index of zipped rows is out of range"),
        ("zipped", 0, 0, b"\xff", "a zipped level is out of range"),
    ],
)
def test_faults_are_named(tamis, tmp_path, name, buffer, offset, replacement, message):
    victim = Victim(tmp_path, name)
    victim.patch(victim.buffers[buffer][offset], replacement)
    error = tamis.error("scan", tmp_path, "--format", "arrow")
    assert message in error
    assert str(tmp_path) in error


@pytest.mark.parametrize(
    "query",
    [[], ["--where", "n IN (350, 450)"], ["--where", "x > 0", "--columns", "n"]],
    ids=["decoded", "picked", "tested"],
)
def test_runs_that_end_early_fail_however_they_are_read(tamis, tmp_path, query):
    table = pa.table({"x": [i // 400 * 10**15 for i in range(ROWS)], "n": range(ROWS)})
    columns.write(tmp_path, table, "2.1")
    file = tmp_path / "data/pages.lance"
    intact = file.read_bytes()
    assert bytes([255, 145] * 5) in intact  # a run of 400 is stored as two
    file.write_bytes(intact.replace(bytes([255, 145]), bytes([255, 45]), 1))
    assert "runs do not match their values" in tamis.error("scan", tmp_path, *query)


@pytest.mark.parametrize(
    ("known", "unknown", "message"),
    [
        # The tag of inline bit-packing of 32 bits, and the name of the message.
        (b"\x2a\x02\x08\x20", b"\x7a", "encoding number 15 is not supported"),
        (b"PageLayout\x12", b"PageLayouu", "'lance.encodings21.PageLayouu' is not supported"),
    ],
)
def test_unknown_encodings_are_refused_before_any_row(tamis, tmp_path, known, unknown, message):
    victim = Victim(tmp_path, "packed")
    victim.patch(victim.intact.index(known, victim.metadata.start), unknown)
    done = tamis.run("scan", tmp_path, "--format", "arrow", status=3)
    assert message in done.stderr.decode()
    assert done.stdout == b""
    assert tamis.count(tmp_path, "--where", "n < 5") == 5


@pytest.mark.parametrize(
    ("sound", "damaged", "message"),
    [
        # The one layer, a nullable item, becomes always valid; the levels of one bit get none.
        (b"\x32\x01\x03", b"\x32\x01\x01", "a level is higher than its page allows"),
        (b"\x0a\x02\x08\x01", b"\x0a\x02\x08\x00", "0-bit values do not fill their buffer"),
    ],
)
def test_nulls_in_a_page_that_claims_to_have_none(tamis, tmp_path, sound, damaged, message):
    victim = Victim(tmp_path, "packed")
    victim.patch(victim.intact.index(sound, victim.metadata.start), damaged)
    assert message in tamis.error("scan", tmp_path)
