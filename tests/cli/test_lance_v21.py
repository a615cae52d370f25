"""Lance's file formats 2.1 and 2.2: each layout and encoding against pylance."""

import lance
import lance_columns as columns
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

ROWS = 7000
CUTS = [1, 4500, 4530]
VERSIONS = ["2.1", "2.2"]


def keyed(arrays):
    """With columns to choose rows by: their number, and a random one below 1,000."""
    table = pa.table(arrays)
    luck = np.random.default_rng(5).integers(0, 1000, len(table))
    return table.append_column("row", [np.arange(len(table))]).append_column("luck", [luck])


def decoded(kind):
    """Dictionaries may differ where their values do not."""
    if pa.types.is_list(kind) and pa.types.is_dictionary(kind.value_type):
        return pa.list_(decoded(kind.value_type))
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def assert_same(got, expected):
    assert got.column_names == expected.column_names
    for name in expected.column_names:
        assert got[name].type == expected[name].type, name
        kind = decoded(got[name].type)
        assert got[name].cast(kind).equals(expected[name].cast(kind)), name


def check(tamis, path, table):
    """Whole, sliced, and selected both thickly and so thinly that chunks are passed over."""
    offset, limit = len(table) // 7, len(table) // 2
    assert_same(tamis.table(path), table)
    assert_same(tamis.table(path, "--offset", offset, "--limit", limit), table.slice(offset, limit))
    for most in [700, 1]:
        passes = pc.less(table["luck"], most)
        assert_same(tamis.table(path, "--where", f"luck < {most}"), table.filter(passes))


def write(path, table, version, cuts=CUTS):
    """The table as pylance reads it back."""
    return columns.write(path, table, version, cuts).to_table()


@pytest.mark.parametrize(
    ("family", "expected", "version", "nulls"),
    [
        (family, expected, version, nulls)
        for family, expected in [
            (columns.scalars, {"Flat", "InlineBitpacking", "Rle"}),
            (columns.strings, {"Variable", "Fsst", "FullZipLayout"}),
            (columns.dictionaries, {"MiniBlockLayout"}),
            (columns.constants, {"ConstantLayout"}),
            (columns.nested, {"OutOfLineBitpacking"}),
            (columns.vectors, {"FixedSizeList", "FullZipLayout", "Constant"}),
            (columns.since_2_2, {"ConstantLayout", "MiniBlockLayout"}),
        ]
        for version, nulls in [("2.1", 0.2), ("2.2", 0), ("2.2", 0.002), ("2.2", 0.2)]
        if family is not columns.since_2_2 or version == "2.2"
    ],
)
@pytest.mark.slow
def test_default_encodings(tamis, tmp_path, family, expected, version, nulls):
    table = write(tmp_path, keyed(family(columns.Maker(nulls), ROWS)), version)
    assert columns.encodings(tmp_path) >= expected
    assert len(columns.pages(tmp_path)[-1]) == len(CUTS) + 1
    check(tamis, tmp_path, table)


@pytest.mark.parametrize(("version", "nulls"), [("2.1", 0), ("2.2", 0.2)])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"compression": "lz4", "bss": "on"}, {"ByteStreamSplit", "CompressionAlgorithmLz4"}),
        ({"compression": "zstd", "bss": "off"}, {"CompressionAlgorithmZstd"}),
        ({"compression": "none"}, {"Flat"}),
        ({"structural_encoding": "fullzip"}, {"FullZipLayout"}),
        ({"structural_encoding": "fullzip", "compression": "zstd"}, {"General"}),
        ({"structural_encoding": "miniblock", "compression": "fsst"}, {"Fsst"}),
    ],
)
@pytest.mark.slow
def test_optional_encodings(tamis, tmp_path, options, expected, version, nulls):
    table = columns.with_options(keyed(columns.tunable(columns.Maker(nulls), ROWS)), **options)
    table = write(tmp_path, table, version)
    assert columns.encodings(tmp_path) >= expected
    check(tamis, tmp_path, table)


def test_filters_on_codes_and_on_rows_that_are_still_needed(tamis, tmp_path):
    m, n = columns.Maker(0.1), 40000
    arrays = {
        "few": m.pick(n, [-5, 1 << 50, 77]),
        "modes": m.pick(n, ["AIR", "", "RAIL"]),
        "same": m.pick(n, ["same"]),
        "codes": m.codes(n, pa.array(["x", "y"]), "int8"),
        "int32": m.ints(n, kind="int32"),
        "bool": m.ints(n, 2, "bool"),
        "text": m.text(n),
        "long": m.text(n, words=55),
        "struct": m.struct(n, a=m.ints, b=m.text),
        "ints": m.lists(n, m.ints),
        "vector": m.fixed(n, 2, m.floats),
    }
    dataset = columns.write(tmp_path, keyed(arrays), "2.2", [20000])
    for test in [
        "few = 77",
        "modes <> 'AIR'",
        "modes LIKE 'R%' OR modes IS NULL",
        "same = 'same'",
        "codes = 'y'",
        "int32 < 500000 AND `bool`",
        "text LIKE '%sieve%'",
        "`long` LIKE '%0 %a'",
        "`struct`.a > 500000 AND `struct`.b LIKE '%quiet%'",
        "`struct` IS NULL OR ints IS NULL OR vector IS NULL",
    ]:
        for where in [test, f"(luck < 1 OR `row` BETWEEN 9000 AND 22000) AND ({test})"]:
            expected = dataset.to_table(["row"], filter=where)
            assert len(expected)
            assert_same(tamis.table(tmp_path, "--where", where, "--columns", "row"), expected)


@pytest.mark.parametrize("version", VERSIONS)
def test_fields_of_a_struct(tamis, tmp_path, version):
    m = columns.Maker(0.2)
    struct = m.struct(ROWS, x=m.floats, inner=lambda n: m.struct(n, a=m.ints, b=m.text), z=m.text)
    table = write(tmp_path, keyed({"s": struct}), version)
    passing = table.filter(pc.less(table["luck"], 300))["s"].to_pylist()
    got = tamis.table(tmp_path, "--columns", "s.inner.b,s.z", "--where", "luck < 300")
    assert got["s"].to_pylist() == [
        s and {"inner": s["inner"] and {"b": s["inner"]["b"]}, "z": s["z"]} for s in passing
    ]


def test_leaves_in_other_files_and_in_none(tamis, tmp_path):
    m = columns.Maker(0.2)
    table = keyed({"s": m.struct(ROWS, a=m.ints, b=m.text)})
    dataset = lance.write_dataset(table, tmp_path, data_storage_version="2.2")
    dataset.add_columns(pa.table({"s": m.struct(ROWS, c=m.floats)}))
    dataset.add_columns(pa.field("s", pa.struct([("d", pa.list_(pa.string()))])))
    assert len(dataset.get_fragments()[0].data_files()) == 2
    table = dataset.to_table()
    check(tamis, tmp_path, table)
    assert tamis.count(tmp_path, "--where", "s IS NULL") == table["s"].null_count
    for name in "acd":
        got = tamis.table(tmp_path, "--columns", f"s.{name}")["s"]
        assert got.is_null().equals(table["s"].is_null())
        assert pc.struct_field(got, name).equals(pc.struct_field(table["s"], name))


def test_pages_with_different_dictionaries(tamis, tmp_path):
    m = columns.Maker(0.2)

    def pages(*dictionaries, kind="int8"):
        return pa.chunked_array([m.codes(300, pa.array(d), kind) for d in dictionaries])

    # Together they have more entries than there are codes, but not more values.
    letters = [f"letter {i}" for i in range(100)]
    table = keyed(
        {
            "strings": pages(letters, letters[::-1], ["new"]),
            "ints": pages([1, 2], [2, 3], [4], kind="uint32"),
        }
    )
    write(tmp_path, table, "2.2", cuts=[])
    assert len(columns.pages(tmp_path)[0]) == 3
    check(tamis, tmp_path, table)


def test_too_many_values_for_the_codes_of_a_batch(tamis, tmp_path):
    codes = pa.array(range(100), pa.int8())
    parts = [pa.DictionaryArray.from_arrays(codes, np.arange(100) + base) for base in [0, 100]]
    columns.write(tmp_path, pa.table({"d": pa.chunked_array(parts)}), "2.2")
    assert tamis.table(tmp_path)["d"].to_pylist() == list(range(200))


def test_codes_under_nulls_may_be_anything(tamis, tmp_path):
    buffers = [pa.py_buffer(bytes([0b0101])), pa.py_buffer(bytes([0, 100, 1, 101]))]
    codes = pa.Array.from_buffers(pa.int8(), 4, buffers)
    table = pa.table({"d": pa.DictionaryArray.from_arrays(codes, ["a", "b"])})
    lance.write_dataset(table, tmp_path, data_storage_version="2.2")
    assert tamis.table(tmp_path)["d"].to_pylist() == ["a", None, "b", None]


def test_dictionary_under_zstd(tamis, tmp_path):
    table = keyed({"x": columns.Maker(0.2).pick(ROWS, ["AIR", "RAIL"])})
    table = write(tmp_path, columns.with_options(table, dict_values_compression="zstd"), "2.2")
    assert "CompressionAlgorithmZstd" in columns.encodings(tmp_path)
    check(tamis, tmp_path, table)


def test_bit_packed_dictionary(tamis, tmp_path):
    table = write(tmp_path, keyed({"x": np.arange(40000) // 4 * 97}), "2.2", cuts=[])
    assert "OutOfLineBitpacking" in columns.pages(tmp_path)[0][0].encoding
    check(tamis, tmp_path, table)


@pytest.mark.parametrize("version", VERSIONS)
def test_more_empty_lists_in_a_row_than_a_chunk_can_count(tamis, tmp_path, version):
    offsets = np.arange(150001) // 70000
    table = keyed({"x": pa.ListArray.from_arrays(offsets, [5, 6])})
    check(tamis, tmp_path, write(tmp_path, table, version, cuts=[]))


@pytest.mark.parametrize(("version", "nulls"), [("2.1", 0), ("2.2", 0.2)])
def test_zipped_booleans(tamis, tmp_path, version, nulls):
    m = columns.Maker(nulls)

    def bools(n):
        return m.ints(n, 2, "bool")

    table = keyed({"x": bools(ROWS), "lists": m.lists(ROWS, bools)})
    table = write(tmp_path, columns.with_options(table, structural_encoding="fullzip"), version)
    assert "FullZipLayout" in columns.pages(tmp_path)[0][1].encoding
    check(tamis, tmp_path, table)
    assert tamis.count(tmp_path, "--where", "luck < 500 AND x") == len(
        table.filter(pc.field("x") & (pc.field("luck") < 500))
    )


def test_booleans_in_a_row_with_more_lists_than_a_chunk_can_count(tamis, tmp_path):
    inner = pa.ListArray.from_arrays(np.arange(150001) // 70000, [True, False])
    table = pa.table({"x": pa.ListArray.from_arrays([0, len(inner)], inner)})
    lance.write_dataset(table, tmp_path, data_storage_version="2.2")
    assert_same(tamis.table(tmp_path), table)


def test_values_larger_than_a_chunk(tamis, tmp_path):
    m = columns.Maker(0.2)
    table = keyed({"text": m.text(40, words=8000), "bytes": m.blobs(40, 40000, pa.binary())})
    check(tamis, tmp_path, write(tmp_path, table, "2.2", cuts=[9]))
    assert "FullZipLayout" in columns.encodings(tmp_path)
