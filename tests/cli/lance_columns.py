"""Columns that lead pylance to each encoding of formats 2.1 and 2.2, and datasets of them."""

import decimal
import re

import lance
import numpy as np
import pyarrow as pa
from lance.file import LanceFileReader, LanceFileWriter
from lance.fragment import DataFile, FragmentMetadata

WORDS = np.array(
    [
        "a",
        "slow",
        "sieve",
        "keeps",
        "the",
        "finest",
        "grains",
        "of",
        "über",
        "long",
        "hauls",
        "and",
        "quiet",
        "rivers",
    ]
)


class Maker:
    """Makes random arrays. `nulls` is the share of nulls at every level."""

    def __init__(self, nulls):
        self.random = np.random.default_rng(21)
        self.nulls = nulls

    def mask(self, n):
        return self.random.random(n) < self.nulls if self.nulls else None

    def arrow_mask(self, n):
        return pa.array(self.mask(n)) if self.nulls else None

    def array(self, values, kind=None):
        return pa.array(values, kind, mask=self.mask(len(values)))

    def ints(self, n, high=1 << 20, kind="int64"):
        return self.array(self.random.integers(0, high, n).astype(kind))

    def floats(self, n, kind="float32"):
        return self.array(self.random.normal(size=n).astype(kind))

    def runs(self, n, kind="int32"):
        return self.array((np.arange(n) // 300).astype(kind))

    def pick(self, n, values, kind=None):
        return pa.array(values, kind).take(self.ints(n, len(values)))

    def text(self, n, words=4, kind=None):
        starts = self.random.integers(0, 5000, n)
        pool = " ".join(self.random.choice(WORDS, 2000 + 2 * words))
        return self.array([f"{i} {pool[at : at + 5 * words]}" for i, at in enumerate(starts)], kind)

    def blobs(self, n, size, kind):
        return self.array([self.random.bytes(size) for _ in range(n)], kind)

    def codes(self, n, dictionary, kind="int32"):
        return pa.DictionaryArray.from_arrays(self.ints(n, len(dictionary), kind), dictionary)

    def offsets(self, n, most):
        sizes = self.random.integers(0, most + 1, n)
        mask = self.mask(n)
        if mask is not None:
            sizes[mask] = 0
        return np.cumsum([0, *sizes]), None if mask is None else pa.array(mask)

    def lists(self, n, items, most=3, kind=pa.ListArray):
        offsets, mask = self.offsets(n, most)
        return kind.from_arrays(offsets, items(offsets[-1]), mask=mask)

    def maps(self, n, items):
        offsets, mask = self.offsets(n, 3)
        keys = pa.array([f"key {i % 7}" for i in range(offsets[-1])], pa.string())
        return pa.MapArray.from_arrays(offsets, keys, items(offsets[-1]), mask=mask)

    def fixed(self, n, size, items):
        return pa.FixedSizeListArray.from_arrays(items(n * size), size, mask=self.arrow_mask(n))

    def struct(self, n, **fields):
        arrays = [make(n) for make in fields.values()]
        return pa.StructArray.from_arrays(arrays, list(fields), mask=self.arrow_mask(n))


def scalars(m, n):
    prices = [decimal.Decimal(i) / 4 for i in range(40)]
    return {
        "bool": m.ints(n, 2, "bool"),
        "int8": m.ints(n, 9, "int8"),
        "uint16": m.ints(n, 3000, "uint16"),
        "int32": m.ints(n, kind="int32"),
        "int64": m.ints(n, 1 << 40),
        "few": m.pick(n, [-5, 1 << 50, 77]),
        "float16": m.floats(n, "float16"),
        "float64": m.floats(n, "float64"),
        "runs8": m.runs(n, "uint8"),
        "runs32": m.runs(n),
        "runs64": m.runs(n, "datetime64[us]"),
        "decimal": m.ints(n, kind="int32").cast(pa.decimal128(15, 2)),
        "prices": m.pick(n, prices, pa.decimal128(15, 2)),
        "decimal256": m.pick(n, prices, pa.decimal256(50, 2)),
        "three_bytes": m.blobs(n, 3, pa.binary(3)),
    }


def strings(m, n):
    return {
        "text": m.text(n),
        "large_text": m.text(n, kind=pa.large_string()),
        "short": m.blobs(n, 3, pa.binary()),
        "large_short": m.blobs(n, 3, pa.large_binary()),
        "modes": m.pick(n, ["AIR", "", "RAIL", "a mode whose name goes on for well over 32 bytes"]),
        "large_modes": m.pick(n, ["AIR", "", "RAIL"], pa.large_string()),
        "sorted_modes": m.runs(n).cast(pa.string()),
        "long": m.text(n, words=70),
    }


def dictionaries(m, n):
    return {
        "of_strings": m.codes(n, pa.array(["x", "", "unused" * 9, "y"])),
        "of_large": m.codes(n, pa.array(["x", "y"], pa.large_string()), "uint16"),
        "of_ints": m.codes(n, pa.array([7, 9, -1]), "int8"),
        "wide_codes": m.codes(n, pa.array([0.5, 1.5]), "int64"),
        "in_lists": m.lists(n, lambda n: m.codes(n, pa.array(["x", "y"]), "int16")),
    }


def constants(m, n):
    def nothing(n):
        return pa.nulls(n, pa.int32())

    return {
        "int": m.pick(n, [7]),
        "bool": m.pick(n, [True]),
        "string": m.pick(n, ["same"]),
        "large_string": m.pick(n, ["same"], pa.large_string()),
        "wide": m.pick(n, [b"w" * 40], pa.binary(40)),
        "null": pa.nulls(n),
        "null_ints": nothing(n),
        "null_strings": pa.nulls(n, pa.string()),
        "null_codes": pa.nulls(n, pa.dictionary(pa.int8(), pa.string())),
        "null_vectors": pa.nulls(n, pa.list_(pa.float32(), 3)),
        "null_fields": m.struct(n, a=nothing, b=lambda n: m.pick(n, ["same"])),
        "null_items": m.lists(n, nothing),
        "empty_lists": m.lists(n, nothing, most=0),
        "same_items": m.lists(n, lambda n: m.pick(n, [3])),
        "no_fields": pa.array([{}] * n, pa.struct([])),
    }


def nested(m, n):
    def record(n):
        return m.struct(n, a=m.ints, b=m.text)

    def rare(n):
        lists = [[i] if i % 900 == 0 else [] for i in range(n)]
        return pa.array(lists, pa.list_(pa.int32()))

    def spanning(n):
        sizes = np.where(np.arange(n) % 997 == 5, 5000, np.arange(n) % 2)
        return pa.ListArray.from_arrays(np.cumsum([0, *sizes]), m.ints(sizes.sum()))

    return {
        "struct": m.struct(n, x=m.floats, inner=record, tags=lambda n: m.lists(n, m.ints)),
        "ints": m.lists(n, m.ints),
        "bools": m.lists(n, lambda n: m.ints(n, 2, "bool")),
        "texts": m.lists(n, m.text, kind=pa.LargeListArray),
        "modes": m.lists(n, lambda n: m.pick(n, ["AIR", "RAIL"])),
        "records": m.lists(n, record),
        "deep": m.lists(
            n, lambda n: m.struct(n, a=lambda n: m.lists(n, lambda n: m.lists(n, m.ints)))
        ),
        "rare": rare(n),
        "spanning": spanning(n),
    }


def vectors(m, n):
    return {
        "small": m.fixed(n, 3, m.floats),
        "bits": m.fixed(n, 5, lambda n: m.ints(n, 2, "bool")),
        "matrix": m.fixed(n, 2, lambda n: m.fixed(n, 3, m.floats)),
        "large": m.fixed(n, 65, m.floats),
        "large_matrix": m.fixed(n, 3, lambda n: m.fixed(n, 11, lambda n: m.floats(n, "float64"))),
        "no_items": m.fixed(n, 2, lambda n: pa.nulls(n, pa.int32())),
        "in_lists": m.lists(n, lambda n: m.fixed(n, 2, m.floats)),
        "large_in_lists": m.lists(n, lambda n: m.fixed(n, 64, m.floats), most=2),
    }


def since_2_2(m, n):
    def record(n):
        return m.struct(n, a=m.ints, b=lambda n: m.pick(n, ["same"]))

    return {
        "map": m.maps(n, m.ints),
        "map_of_lists": m.maps(n, lambda n: m.lists(n, m.text)),
        "fixed_records": m.fixed(n, 3, record),
        "lists_of_fixed": m.lists(n, lambda n: m.fixed(n, 2, record)),
        "fixed_of_lists": m.fixed(n, 2, lambda n: m.struct(n, a=lambda n: m.lists(n, m.ints))),
    }


def tunable(m, n):
    """Those that are written with each of the writer's options."""
    return {
        "int32": m.ints(n, kind="int32"),
        "runs": m.runs(n),
        "float32": m.array(np.linspace(1, 2, n, dtype="float32")),
        "float64": m.array(np.linspace(1, 2, n)),
        "decimal": m.ints(n, kind="int32").cast(pa.decimal128(15, 2)),
        "text": m.text(n),
        "long": m.text(n, words=60, kind=pa.large_string()),
        "modes": m.pick(n, ["AIR", "RAIL"]),
        "ints": m.lists(n, m.ints),
        "texts": m.lists(n, m.text),
    }


def with_options(table, **options):
    """Asks the writer for the same options in every column."""
    metadata = {f"lance-encoding:{key.replace('_', '-')}": value for key, value in options.items()}

    def mark(field):
        if pa.types.is_list(field.type):
            field = field.with_type(pa.list_(mark(field.type.value_field)))
        return field.with_metadata(metadata)

    return pa.table(table.columns, schema=pa.schema(map(mark, table.schema)))


def packed_structs(m, n, version):
    """The field and the array of each, by name. Only a whole struct can be null."""
    full = Maker(0)
    kinds = {
        "fixed": {
            "a": full.ints,
            "b": lambda n: full.ints(n, 99, "int8"),
            "c": full.floats,
            "d": lambda n: full.blobs(n, 3, pa.binary(3)),
        }
    }
    if version == "2.2":
        kinds["variable"] = {
            "a": full.ints,
            "short": lambda n: full.pick(n, [b"", b"ab"], pa.large_binary()),
            "vector": lambda n: full.fixed(n, 3, m.floats),
            "text": lambda n: full.text(n, 6, pa.string()),
        }
    made = {}
    for name, fields in kinds.items():
        array = m.struct(n, **fields)
        field = pa.field(name, array.type, metadata={"lance-encoding:packed": "true"})
        offsets, mask = m.offsets(n, 3)
        items = m.struct(offsets[-1], **fields)
        lists = pa.ListArray.from_arrays(offsets, items, pa.list_(field), mask=mask)
        parent = pa.StructArray.from_arrays(
            [array, m.ints(n)], fields=[field, pa.field("i", pa.int64())], mask=m.arrow_mask(n)
        )
        made[name] = field, array
        made[f"{name}_list"] = pa.field(f"{name}_list", lists.type), lists
        made[f"{name}_parent"] = pa.field(f"{name}_parent", parent.type), parent
    return made


def blob_column(m, n, name="x"):
    """The field and the array of blobs, of which some are empty."""
    field = pa.field(name, pa.large_binary(), metadata={"lance-encoding:blob": "true"})
    return field, m.pick(n, [b"", b"a", b"blob" * 9], field.type)


def write(path, table, version, cuts=()):
    """A dataset of one file, whose columns start a page at each of the cuts and of their chunks."""
    first = lance.write_dataset(table.slice(0, 1), path, data_storage_version=version)
    model = first.get_fragments()[0].data_files()[0]
    with LanceFileWriter(
        str(path / "data/pages.lance"), table.schema, version=version, data_cache_bytes=1
    ) as writer:
        for start, end in zip([0, *cuts], [*cuts, len(table)], strict=True):
            # The writer fails on slices of nested structs, so it gets copies.
            for batch in table.slice(start, end - start).to_batches():
                writer.write_batch(pa.concat_batches([batch]))
    file = DataFile(
        "pages.lance", model.fields, model.column_indices, *map(int, version.split("."))
    )
    fragment = FragmentMetadata(0, [file], len(table))
    return lance.LanceDataset.commit(
        path, lance.LanceOperation.Overwrite(table.schema, [fragment]), read_version=1
    )


def pages(path):
    """The pages of each column, as pylance describes them."""
    columns = LanceFileReader(str(path / "data/pages.lance")).metadata().columns
    return [column.pages for column in columns]


def encodings(path):
    """The names of the layouts, encodings and compression schemes in a dataset from write()."""
    text = " ".join(page.encoding for column in pages(path) for page in column)
    return set(re.findall(r"\b[A-Z]\w+", text))
