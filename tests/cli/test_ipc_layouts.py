"""Every Arrow layout through the reader, row selection and the writer, against pyarrow."""

import decimal
import itertools
import random

import pyarrow as pa
import pytest

ROWS = 300
BATCH_ROWS = 130


def some(rng, n, make):
    return [None if rng.random() < 0.2 else make() for _ in range(n)]


def nulls(rng, n):
    return pa.array([rng.random() < 0.2 for _ in range(n)], pa.bool_())


def ints(rng, n, kind="int32"):
    return pa.array(some(rng, n, lambda: rng.randrange(100)), kind)


def strings(rng, n, kind="string"):
    return pa.array(some(rng, n, lambda: "é" * rng.randrange(12) + str(rng.randrange(99))), kind)


def plain(kind, make):
    return lambda rng, n: pa.array(some(rng, n, lambda: make(rng)), kind)


def offsets(rng, n):
    return [0, *itertools.accumulate(rng.randrange(4) for _ in range(n))]


def lists(items, cls=pa.ListArray):
    def make(rng, n):
        ends = offsets(rng, n)
        return cls.from_arrays(ends, items(rng, ends[-1]), mask=nulls(rng, n))

    return make


def list_views(items, cls=pa.ListViewArray):
    def make(rng, n):
        starts = [rng.randrange(n + 1) for _ in range(n)]
        sizes = [rng.randrange(4) for _ in range(n)]
        return cls.from_arrays(starts, sizes, items(rng, n + 3), mask=nulls(rng, n))

    return make


def fixed_lists(items, size):
    return lambda rng, n: pa.FixedSizeListArray.from_arrays(
        items(rng, n * size), size, mask=nulls(rng, n)
    )


def structs(**children):
    return lambda rng, n: pa.StructArray.from_arrays(
        [make(rng, n) for make in children.values()], list(children), mask=nulls(rng, n)
    )


def maps(values):
    def make(rng, n):
        ends = offsets(rng, n)
        keys = pa.array([f"k{i}" for i in range(ends[-1])], pa.string())
        return pa.MapArray.from_arrays(ends, keys, values(rng, ends[-1]), mask=nulls(rng, n))

    return make


def unions(first, second, dense):
    def make(rng, n):
        tags = [rng.choice([9, 4]) for _ in range(n)]
        common = ([first(rng, n), second(rng, n)], ["a", "b"], [9, 4])
        if not dense:
            return pa.UnionArray.from_sparse(pa.array(tags, "int8"), *common)
        places = pa.array([tags[:i].count(tag) for i, tag in enumerate(tags)], "int32")
        return pa.UnionArray.from_dense(pa.array(tags, "int8"), places, *common)

    return make


def runs(values, kind="int32"):
    def make(rng, n):
        ends = [end for end in range(1, n + 1) if end == n or rng.random() < 0.3]
        return pa.RunEndEncodedArray.from_arrays(pa.array(ends, kind), values(rng, len(ends)))

    return make


def dictionaries(values, kind="int32"):
    return lambda rng, n: pa.DictionaryArray.from_arrays(
        pa.array(some(rng, n, lambda: rng.randrange(20)), kind), values(rng, 20)
    )


def decimals(kind):
    return plain(kind, lambda rng: decimal.Decimal(rng.randrange(-999, 999)) / 100)


def views(rng, n):
    return strings(rng, n, pa.string_view())


def floats(rng, n):
    return pa.array([rng.random() for _ in range(n)], pa.float32())


bools = plain(pa.bool_(), lambda rng: rng.random() < 0.5)

COUNTED = [
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *("float16", "float32", "float64", "date32", "time32[s]", "time32[ms]", "time64[us]"),
    *("time64[ns]", "duration[s]", "duration[us]", "timestamp[s]", "timestamp[ns]"),
    pa.timestamp("ms", "UTC"),
]

LAYOUTS = {
    **{str(kind): plain(kind, lambda rng: rng.randrange(100)) for kind in COUNTED},
    "null": lambda rng, n: pa.nulls(n),
    "bool": bools,
    "date64": plain(pa.date64(), lambda rng: rng.randrange(100) * 86_400_000),
    "interval": plain(pa.month_day_nano_interval(), lambda rng: (1, rng.randrange(30), 5)),
    "decimal32": decimals(pa.decimal32(5, 2)),
    "decimal64": decimals(pa.decimal64(12, 2)),
    "decimal128": decimals(pa.decimal128(20, 3)),
    "decimal256": decimals(pa.decimal256(50, 2)),
    "fixed_binary": plain(pa.binary(3), lambda rng: rng.randbytes(3)),
    "no_bytes": plain(pa.binary(0), lambda rng: b""),
    "uuid": plain(pa.uuid(), lambda rng: rng.randbytes(16)),
    "string": strings,
    "large_string": lambda rng, n: strings(rng, n, pa.large_string()),
    "binary": plain(pa.binary(), lambda rng: rng.randbytes(rng.randrange(5))),
    "large_binary": plain(pa.large_binary(), lambda rng: rng.randbytes(rng.randrange(5))),
    "string_view": views,
    "binary_view": plain(pa.binary_view(), lambda rng: rng.randbytes(rng.randrange(30))),
    "list": lists(strings),
    "list_of_nulls": lists(lambda rng, n: pa.nulls(n)),
    "large_list": lists(lists(bools), pa.LargeListArray),
    "list_of_structs": lists(structs(a=ints, b=views)),
    "list_of_runs": lists(runs(strings)),
    "list_of_codes": lists(dictionaries(strings)),
    "list_of_unions": lists(unions(ints, strings, dense=True)),
    "list_view": list_views(strings),
    "large_list_view": list_views(structs(a=list_views(ints)), pa.LargeListViewArray),
    "vector": fixed_lists(floats, 3),
    "vector_of_16_bytes": fixed_lists(floats, 4),
    "fixed_list": fixed_lists(structs(a=strings), 2),
    "map": maps(structs(a=ints, b=lists(ints))),
    "struct": structs(a=structs(b=strings, c=bools), d=runs(ints), e=dictionaries(strings)),
    "sparse_union": unions(structs(a=ints), strings, dense=False),
    "dense_union": unions(lists(ints), views, dense=True),
    "runs16": runs(strings, "int16"),
    "runs64": runs(structs(a=lists(ints)), "int64"),
    "dictionary": dictionaries(strings, "int16"),
    "dictionary_of_bools": dictionaries(bools, "uint8"),
    "dictionary_of_views": dictionaries(views, "uint64"),
    "dictionary_of_structs": dictionaries(structs(a=ints, b=fixed_lists(floats, 2))),
    "dictionary_of_list_views": dictionaries(list_views(strings)),
    "dictionary_of_unions": dictionaries(unions(ints, ints, dense=True)),
    "dictionary_of_runs": dictionaries(runs(strings)),
    "nested_dictionary": dictionaries(lists(dictionaries(strings, "int8"))),
}
ENCODED = [name for name in LAYOUTS if "dictionary" in name or name in ("list_of_codes", "struct")]


@pytest.fixture(scope="module")
def table():
    rng = random.Random(1)
    columns = {name: make(rng, ROWS) for name, make in LAYOUTS.items()}
    columns["row"] = pa.array(range(ROWS))
    columns["luck"] = pa.array([rng.randrange(100) for _ in range(ROWS)])
    table = pa.table(columns)
    fields = [field.with_metadata({"about": field.name, "": b"\0\xff"}) for field in table.schema]
    fields[-1] = fields[-1].with_nullable(False)
    return pa.Table.from_arrays(table.columns, schema=pa.schema(fields, {"made by": "the tests"}))


def take(table, rows):
    """Table.take() lacks some layouts."""
    return pa.concat_tables([table.slice(0, 0), *(table.slice(row, 1) for row in rows)])


def assert_same(actual, expected):
    assert actual.schema.equals(expected.schema, check_metadata=True)
    names = expected.column_names
    assert [name for i, name in enumerate(names) if not actual[i].equals(expected[i])] == []


def read_output(tamis, tmp_path, *arguments):
    tamis.run("scan", *arguments, "--format", "arrow", "--output", tmp_path / "out.arrow")
    table = pa.ipc.open_file(tmp_path / "out.arrow").read_all()
    table.validate(full=True)
    return table


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_whole(tamis, save, table, tmp_path, stream, compression):
    path = save(table, stream=stream, batch_rows=BATCH_ROWS, compression=compression)
    assert_same(tamis.table(path), table)
    assert_same(tamis.table("-", input=path.read_bytes()), table)
    assert_same(read_output(tamis, tmp_path, path), table)
    assert_same(tamis.table(tmp_path / "out.arrow"), table)


def test_the_format_before_arrow_1(tamis, save, table):
    path = save(table, stream=True, use_legacy_format=True, metadata_version=pa.MetadataVersion.V4)
    assert_same(tamis.table(path), pa.ipc.open_stream(path).read_all())


@pytest.mark.parametrize(("offset", "limit"), [(0, 0), (0, 1), (1, 64), (8, 200), (67, 999)])
@pytest.mark.parametrize("batch_size", [7, 1000])
def test_sliced(tamis, save, table, offset, limit, batch_size):
    path = save(table, batch_rows=BATCH_ROWS)
    actual = tamis.table(path, "--offset", offset, "--limit", limit, "--batch-size", batch_size)
    assert_same(actual, table.slice(offset, limit))


@pytest.mark.parametrize("percent", [0, 2, 50, 97])
def test_filtered(tamis, save, table, tier, percent):
    rows = [row for row, luck in enumerate(table["luck"].to_pylist()) if luck < percent]
    actual = tamis.table(save(table, batch_rows=BATCH_ROWS), "--where", f"luck < {percent}")
    assert_same(actual, take(table, rows))


def test_filtered_in_slices_to_a_file(tamis, save, table, tmp_path):
    rows = [row for row, luck in enumerate(table["luck"].to_pylist()) if luck < 70 and row > 40]
    path = save(table, compression="zstd")
    options = ["--offset", 3, "--limit", 150, "--batch-size", 11, "--threads", 3]
    actual = read_output(tamis, tmp_path, path, "--where", "luck < 70 AND row > 40", *options)
    assert_same(actual, take(table, rows[3:153]))


@pytest.mark.parametrize("where", ["TRUE", "luck < 50"])
def test_nested_projection(tamis, save, table, where):
    columns = "struct.a.c,struct.e,list_of_structs.b,map.b,fixed_list.a,dictionary_of_structs.a"
    actual = tamis.table(save(table, batch_rows=BATCH_ROWS), "--where", where, "--columns", columns)

    def pruned(value, kind):
        if value is None or not pa.types.is_nested(kind):
            return value
        if pa.types.is_struct(kind):
            return {field.name: pruned(value[field.name], field.type) for field in kind}
        if pa.types.is_map(kind):
            return [(key, pruned(item, kind.item_type)) for key, item in value]
        return [pruned(item, kind.value_type) for item in value]

    kinds = {
        "struct": pa.struct({"a": pa.struct({"c": pa.bool_()}), "e": pa.string()}),
        "list_of_structs": pa.list_(pa.struct({"b": pa.string()})),
        "map": pa.map_(pa.string(), pa.struct({"b": pa.list_(pa.int32())})),
        "fixed_list": pa.list_(pa.struct({"a": pa.string()})),
        "dictionary_of_structs": pa.struct({"a": pa.int32()}),
    }
    rows = table.select([*kinds, "luck"]).to_pylist()
    kept = [row for row in rows if where == "TRUE" or row["luck"] < 50]
    assert actual.to_pylist() == [pruned(row, pa.struct(kinds)) for row in kept]


def test_dictionaries_that_change(tamis, save, tmp_path):
    seeds = [1, 2, 1, 3]
    parts = [{name: LAYOUTS[name](random.Random(seed), 40) for name in ENCODED} for seed in seeds]
    table = pa.concat_tables(map(pa.table, parts))
    path = save(table, stream=True)
    assert_same(tamis.table(path), table)

    merged = read_output(tamis, tmp_path, path, "--offset", 5, "--batch-size", 9)
    assert merged.schema == table.schema
    assert merged.to_pylist() == table.slice(5).to_pylist()
    assert_same(tamis.table(tmp_path / "out.arrow"), merged)
    written = (tmp_path / "out.arrow").read_bytes()
    embedded = written[8 : -10 - int.from_bytes(written[-10:-6], "little")]
    assert tamis.table("-", input=embedded).to_pylist() == merged.to_pylist()


@pytest.mark.parametrize("stream", [False, True])
def test_dictionaries_that_grow(tamis, save, table, tmp_path, stream):
    """Each layout serves as the values of a dictionary, which comes as a batch and deltas."""
    values = table.drop_columns([*ENCODED, "uuid"]).to_batches()[0]
    parts = []
    for size in (3, 4, 70, 70, 71, 200, ROWS):
        codes = pa.array([size - 1, None, 0, size // 2], "int16")
        arrays = [pa.DictionaryArray.from_arrays(codes, array[:size]) for array in values]
        parts.append(pa.table(arrays, names=values.column_names))
    grown = pa.concat_tables(parts)
    path = save(grown, stream=stream, emit_dictionary_deltas=True)
    reader = pa.ipc.open_stream(path.read_bytes()[0 if stream else 8 :])
    reader.read_all()
    assert reader.stats.num_dictionary_deltas == 5 * values.num_columns

    assert tamis.table(path).to_pylist() == grown.to_pylist()
    assert read_output(tamis, tmp_path, path).to_pylist() == grown.to_pylist()


def little_endian_files(folder):
    return [path for path in sorted(folder.glob("arrow/*/*")) if "bigendian" not in str(path)]


def is_valid(table):
    try:
        table.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def is_null(scalar):
    while scalar.is_valid and isinstance(
        scalar, pa.DictionaryScalar | pa.UnionScalar | pa.RunEndEncodedScalar | pa.ExtensionScalar
    ):
        scalar = scalar.value
    return not scalar.is_valid


def test_the_integration_files_of_arrow(tamis, save, test_data):
    def check(expected, *arguments):
        output = tamis.run("scan", "--format", "arrow", *arguments).stdout
        actual = pa.ipc.open_stream(output).read_all()
        assert_same(actual, expected)
        assert is_valid(actual) or not is_valid(expected)

    paths = little_endian_files(test_data)
    assert paths
    for path in paths:
        print(path)
        table = (pa.ipc.open_stream if path.suffix == ".stream" else pa.ipc.open_file)(path)
        table = table.read_all()
        check(table, path)
        check(table.slice(min(3, len(table)), 9), path, "--offset", 3, "--limit", 9)
        check(table.slice(min(1, len(table))), path, "--offset", 1, "--batch-size", 5)

        names = table.column_names
        for name in [name for name in names if names.count(name) == 1][:6]:
            rows = [row for row, value in enumerate(table[name]) if not is_null(value)]
            check(take(table, rows), path, "--where", f'"{name}" IS NOT NULL')

        marked = table.append_column("keep", pa.array(range(len(table)), "int64"))
        rows = [row for row in range(len(table)) if row % 3 != 1]
        listed = ", ".join(map(str, [-1, *rows]))
        check(take(marked, rows), save(marked), "--where", f"keep IN ({listed})")
