"""The columns of Lance's file format 2.0, whole and damaged."""

import decimal
import os
import random
import struct
import subprocess

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from lance.file import LanceFileReader, LanceFileWriter
from lance.fragment import DataFile

ROWS = 20_000
PACKED = {"packed": "true"}


def compressed(scheme):
    return {"lance-encoding:compression": scheme}


def write(path, table, batch_rows=None):
    """A dataset of one file, in which each batch starts new pages."""
    dataset = lance.write_dataset(table.slice(0, 0), path, data_storage_version="2.0")
    (path / "data").mkdir(exist_ok=True)
    file = path / "data" / "pages.lance"
    with LanceFileWriter(str(file), table.schema, version="2.0", data_cache_bytes=1) as writer:
        for batch in table.to_batches(batch_rows):
            # pylance fails on slices of some nested arrays.
            writer.write_batch(batch.take(np.arange(len(batch))))
    fragment = lance.FragmentMetadata(0, [DataFile.create(dataset, file.name)], table.num_rows)
    lance.LanceDataset.commit(path, lance.LanceOperation.Append([fragment]), read_version=1)
    return file


class Columns:
    """Makes arrays with nulls here and there, in a long run, and nowhere in another."""

    def __init__(self):
        self.random = np.random.default_rng(20)

    def nulls(self, n):
        mask = self.random.random(n) < 0.2
        mask[n // 4 : n // 2] = True
        mask[n // 2 : 3 * n // 4] = False
        return mask

    def numbers(self, n, kind, most=100):
        return pa.array(self.random.integers(0, most, n), mask=self.nulls(n)).cast(kind)

    def words(self, n, most=10**6, kind=None):
        digits = self.numbers(n, pa.string(), most)
        text = pc.binary_join_element_wise(digits, digits, "é, the same again: ")
        return pc.if_else(pc.equal(digits, "7"), "", text).cast(kind or pa.string())

    def lists(self, n, items, kind=pa.ListArray):
        mask = self.nulls(n)
        ends = np.cumsum(np.append(0, np.where(mask, 0, self.random.integers(0, 4, n))))
        return kind.from_arrays(ends, items(ends[-1]), mask=pa.array(mask))

    def fixed_lists(self, n, size, items):
        return pa.FixedSizeListArray.from_arrays(
            items(n * size), size, mask=pa.array(self.nulls(n))
        )

    def table(self, n):
        def ints(n):
            return self.numbers(n, pa.int32())

        def bools(n):
            return self.numbers(n, pa.bool_(), 2)

        def codes(n):
            return self.words(n, 300).dictionary_encode()

        def structs(n):
            inner = pa.StructArray.from_arrays([self.words(n), self.lists(n, ints)], ["s", "l"])
            return pa.StructArray.from_arrays([ints(n), inner, codes(n)], ["a", "b", "d"])

        cents = pc.multiply(self.numbers(n, pa.decimal128(19, 0)), decimal.Decimal("-0.01"))
        counting = pa.array(np.arange(n))
        triples = pa.FixedSizeListArray.from_arrays(np.arange(3 * n, dtype="f4"), 3)
        packed = pa.StructArray.from_arrays([counting, triples, counting.cast("i4")], "abc")
        plain = {
            "id": counting,
            "dice": pa.array(self.random.integers(0, 1000, n)),
            "null": pa.nulls(n),
            "bool": bools(n),
            "i8": self.numbers(n, pa.int8()),
            "u16": self.numbers(n, pa.uint16()),
            "f16": self.numbers(n, pa.float32()).cast(pa.float16()),
            "f64": self.numbers(n, pa.float64()),
            "date": ints(n).cast(pa.date32()),
            "instant": self.numbers(n, pa.timestamp("us", "UTC")),
            "d128": cents,
            "d256": cents.cast(pa.decimal256(50, 2)),
            "fixed": pc.utf8_lpad(ints(n).cast(pa.string()), 3).cast(pa.binary(3)),
            "text": self.words(n),
            "large": self.words(n, kind=pa.large_string()),
            "bytes": self.words(n, kind=pa.binary()),
            "few": self.words(n, 20),
            "codes": codes(n),
            "int_codes": ints(n).dictionary_encode().cast(pa.dictionary(pa.int8(), pa.int32())),
            "full_codes": pc.divide(counting, 200).dictionary_encode(),
            "struct": structs(n),
            "list": self.lists(n, ints),
            "empty_lists": pa.array([[], None] * (n // 2), pa.list_(pa.string())),
            "texts": self.lists(n, self.words, pa.LargeListArray),
            "tags": self.lists(n, lambda n: self.words(n, 5)),
            "deep": self.lists(n, lambda n: self.lists(n, structs)),
            "vector": triples,
            "holes": self.fixed_lists(n, 3, ints),
            "grid": self.fixed_lists(n, 2, lambda n: self.fixed_lists(n, 3, bools)),
            "vectors": self.lists(n, lambda n: self.fixed_lists(n, 2, ints)),
        }
        table = pa.table(plain)
        table = table.append_column(pa.field("packed", packed.type, metadata=PACKED), packed)
        for scheme in ["lz4", "zstd", "fsst", "none"]:
            field = pa.field(scheme, pa.string(), metadata=compressed(scheme))
            table = table.append_column(field, self.words(n))
        return table


def without_codes(kind):
    if pa.types.is_dictionary(kind):
        return kind.value_type
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(without_codes(field.type)) for field in kind])
    return pa.list_(without_codes(kind.value_type)) if pa.types.is_list(kind) else kind


def assert_same(ours, theirs):
    assert ours.schema.types == theirs.schema.types
    for name, column in zip(ours.column_names, ours.columns, strict=True):
        kind = without_codes(column.type)
        assert column.cast(kind).equals(theirs[name].cast(kind)), name


@pytest.fixture(scope="module", params=[None, 1501], ids=["one page", "many pages"])
def sample(request, tmp_path_factory):
    """A dataset's path, and what pylance reads of it."""
    path = tmp_path_factory.mktemp("v20") / "sample.lance"
    file = write(path, Columns().table(ROWS), request.param)
    columns = LanceFileReader(str(file)).metadata().columns
    encodings = "".join(page.encoding for column in columns for page in column.pages)
    for name in ["Fsst", "PackedStruct", "Dictionary", "AllNull", "zstd", "lz4"]:
        assert name in encodings
    assert len(columns[0].pages) == (14 if request.param else 1)
    return path, lance.dataset(path).to_table()


def test_every_type(tamis, sample, tier):
    path, expected = sample
    assert_same(tamis.table(path), expected)


@pytest.mark.parametrize(("offset", "limit"), [(1, 1), (1499, 5), (4999, 12_003), (ROWS - 1, 9)])
def test_slices(tamis, sample, offset, limit):
    path, expected = sample
    ours = tamis.table(path, "--offset", offset, "--limit", limit)
    assert_same(ours, expected.slice(offset, limit))


@pytest.mark.parametrize(
    "where",
    [
        "dice < 2",
        "dice < 50",
        "dice < 500",
        "dice > 0",
        "id = 3 OR id = 16000",
        "id BETWEEN 6000 AND 6100 AND dice < 500",
        "few LIKE '1%'",
        "few IS NULL",
        "few <> '' AND fsst LIKE '%42'",
        "dice < 9 AND zstd > '5'",
        "`struct`.b.s < '2'",
    ],
)
def test_selections(tamis, sample, where):
    path, expected = sample
    ids = lance.dataset(path).to_table(["id"], filter=where)["id"]
    assert len(ids)
    kept = expected.filter(pc.is_in(expected["id"], ids))
    assert_same(tamis.table(path, "--where", where, "--threads", 3), kept)


@pytest.mark.parametrize("leaf", ["struct.b.l", "struct.d", "packed.b", "packed.c"])
def test_leaves(tamis, sample, leaf):
    path, expected = sample
    where = "dice < 300 AND packed.c > 100"
    ours = tamis.table(path, "--columns", leaf, "--where", where).flatten().flatten()
    theirs = expected.slice(101).filter(pc.field("dice") < 300).flatten().flatten()[leaf]
    assert ours.num_columns == 1
    assert ours[0].to_pylist() == theirs.to_pylist()


def narrow_codes(used):
    """Three pages, with a hundred values each and none in common."""
    keys = pa.array(np.arange(100) % used, pa.int8())
    pages = [pa.DictionaryArray.from_arrays(keys, np.arange(100) + 100 * i) for i in range(3)]
    return pa.table({"c": pa.chunked_array(pages)})


def test_dictionaries_of_several_pages_keep_just_the_values_that_fit(tamis, tmp_path):
    table = narrow_codes(40)
    write(tmp_path, table)
    assert tamis.table(tmp_path)["c"].to_pylist() == table["c"].to_pylist()


def test_more_values_than_codes(tamis, tmp_path):
    table = narrow_codes(100)
    write(tmp_path, table)
    assert tamis.table(tmp_path).to_pydict() == table.to_pydict()


def patch(file, old, new):
    data = file.read_bytes()
    assert data.count(old) == 1
    file.write_bytes(data.replace(old, new))


def ends(*values):
    return struct.pack(f"<{len(values)}Q", *values)


@pytest.mark.parametrize("values", [["a", "bc", "def"], [[1], [2, 3], [4, 5, 6]]])
@pytest.mark.parametrize("damaged", [(3, 1, 6), (1, 3, 14), (1, 2**63 + 9, 6), (1, 3, 2**64 - 1)])
def test_offsets_out_of_order(tamis, tmp_path, values, damaged):
    file = write(tmp_path, pa.table({"c": values}))
    data = file.read_bytes()
    assert data.startswith(ends(1, 3, 6))
    file.write_bytes(ends(*damaged) + data[24:])
    message = tamis.error("scan", tmp_path)
    assert str(file) in message
    assert "offsets" in message


@pytest.mark.parametrize(
    ("values", "tag"), [(["a", "bc", "def"], b"\x18"), ([[1], [2, 3], [4, 5, 6]], b"\x10")]
)
def test_a_mark_of_nulls_that_every_offset_has(tamis, tmp_path, values, tag):
    patch(write(tmp_path, pa.table({"c": values})), tag + b"\x07", tag + b"\x00")
    assert "cannot be told from those of nulls" in tamis.error("scan", tmp_path)


def test_strings_as_lists_of_bytes_are_refused(tamis, tmp_path):
    """The first writers of 2.0 stored them so."""
    write(tmp_path, pa.table({"c": pa.array([[97]], pa.list_(pa.uint8()))}))
    fragments = [fragment.metadata for fragment in lance.dataset(tmp_path).get_fragments()]
    fragments[0].files = [DataFile("pages.lance", [0], [0], 2, 0)]
    retyped = lance.LanceOperation.Overwrite(pa.schema({"c": pa.string()}), fragments)
    lance.LanceDataset.commit(tmp_path, retyped, read_version=2)
    assert "lists of bytes are not supported" in tamis.error("scan", tmp_path, status=3)


@pytest.mark.parametrize("encode", [pa.array, pc.dictionary_encode])
def test_a_code_outside_its_dictionary(tamis, tmp_path, encode):
    file = write(tmp_path, pa.table({"c": encode(pa.array(["a", "b"] * 100))}))
    file.write_bytes(b"\x09" + file.read_bytes()[1:])
    assert "the code 9 is outside its dictionary" in tamis.error("scan", tmp_path)


def test_an_unknown_encoding_stops_only_the_scans_that_use_it(tamis, tmp_path):
    file = write(tmp_path, pa.table({"a": pa.array([1, 2], pa.int16()), "b": [3, 4]}))
    flat_of_16_bits = b"\x04\x08\x10\x12\x00"
    patch(file, b"\x0a" + flat_of_16_bits, b"\x52" + flat_of_16_bits)
    done = subprocess.run([tamis.path, "scan", tmp_path], capture_output=True, text=True)
    assert done.returncode
    assert done.stdout == ""
    assert "Bitpacked is not supported" in done.stderr
    assert tamis.table(tmp_path, "--columns", "b")["b"].to_pylist() == [3, 4]


def test_an_unknown_compression(tamis, tmp_path):
    schema = pa.schema([pa.field("c", pa.string(), metadata=compressed("zstd"))])
    file = write(tmp_path, pa.table([["a", "b"]], schema=schema))
    patch(file, b"\x0a\x04zstd", b"\x0a\x04snap")
    done = subprocess.run([tamis.path, "scan", tmp_path], capture_output=True, text=True)
    assert done.returncode
    assert "the compression 'snap' is not supported" in done.stderr


def test_random_damage(tamis, tmp_path):
    """TAMIS_DAMAGE_ROUNDS asks for more."""
    file = write(tmp_path, Columns().table(400), 150)
    whole = file.read_bytes()
    metadata, tables = struct.unpack_from("<2Q", whole, len(whole) - 40)
    chance = random.Random(20)
    refused = 0
    for turn in range(int(os.environ.get("TAMIS_DAMAGE_ROUNDS", "36"))):
        damaged = bytearray(whole)
        start, end, changes = (metadata, tables, 2) if turn % 2 else (0, metadata, 5)
        for _ in range(changes):
            at = chance.randrange(start, end)
            damaged[at] = chance.choice([0, 255, damaged[at] ^ 1 << chance.randrange(8)])
        file.write_bytes(damaged)
        where = ["true", "dice < 30", "dice < 600 AND few <> 'x'"][turn % 3]
        command = [tamis.path, "scan", tmp_path, "--format", "arrow", "--where", where]
        done = subprocess.run(command, capture_output=True, timeout=120)
        assert done.returncode in (0, 1, 3), (turn, done.stderr.decode(errors="replace"))
        if done.returncode:
            assert str(file).encode() in done.stderr
            refused += 1
        else:
            pa.ipc.open_stream(done.stdout).read_all().validate()
    assert refused
