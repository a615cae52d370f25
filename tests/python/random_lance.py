"""Random columns whose shapes lead Lance's writer to each of its encodings."""

import random
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

INTEGERS = [pa.type_for_alias(f"{u}int{bits}") for u in ["", "u"] for bits in [8, 16, 32, 64]]
FLOATS = [pa.float16(), pa.float32(), pa.float64()]
TEMPORAL = [pa.date32(), pa.timestamp("us"), pa.timestamp("ns", "UTC"), pa.duration("ms")]
DECIMALS = [pa.decimal128(20, 2), pa.decimal256(50, 3)]
TEXTS = [pa.string(), pa.string(), pa.large_string()]
BYTES = [pa.binary(), pa.large_binary(), pa.binary(3), pa.binary(16)]
FAMILIES = [INTEGERS, INTEGERS, FLOATS, TEMPORAL, DECIMALS, TEXTS, TEXTS, BYTES]
FAMILIES += [[pa.bool_()] * 4 + [pa.null()]]
WORDS = ["a ", "the ", "quick ", "furiously ", "deposits ", "é", "🌲", "sleep", ", ", "packages "]
WORDS = WORDS * 30 + [chr(code) for code in range(0x20, 0x7F) if chr(code) not in "'\\%_"]

# Requests to the writer, as field metadata. Most fields make none.
HINTS = [{}] * 10 + [
    {"compression": "zstd"},
    {"compression": "lz4"},
    {"compression": "zstd", "bss": "on"},
    {"compression": "lz4", "bss": "on"},
    {"compression": "none"},
    {"structural-encoding": "fullzip"},
    {"dict-values-compression": "zstd"},
    {"dict-values-compression": "none"},
]


@dataclass
class Shape:
    """How the values of a field are drawn. It holds for all rows, so that pages are alike."""

    field: pa.Field
    children: list
    spread: str  # constant, few, runs, narrow or wide
    nulls: float
    size: int  # of a string in words, or of a list, at most


class Columns:
    def __init__(self, seed, version):
        self.draw = random.Random(seed)
        self.numbers = np.random.default_rng(self.draw.getrandbits(64))
        self.version = version

    def shape(self, name, depth=3):
        draw = self.draw
        forms = ["leaf"] * 7 + ["struct", "struct", "list", "list", "vector", "codes"]
        form = draw.choice(forms + ["map"] * (self.version == "2.2")) if depth else "leaf"
        children, size, hints = [], draw.choice([1, 3, 3, 8]), {}
        if form == "leaf":
            kind = draw.choice(draw.choice(FAMILIES))
            size, hints = draw.choice([1, 3, 9, 9, 120 if depth == 3 else 9]), draw.choice(HINTS)
        elif form == "struct":
            children = [self.shape(child, depth - 1) for child in "xyz"[: draw.randint(1, 3)]]
            kind = pa.struct([child.field for child in children])
        elif form == "list":
            children = [self.shape("item", depth - 1)]
            kind = draw.choice([pa.list_, pa.list_, pa.large_list])(children[0].field)
        elif form == "map":
            children = [self.plain("key", pa.string(), nulls=0), self.shape("value", depth - 1)]
            kind = pa.map_(children[0].field, children[1].field)
        elif form == "vector":
            item = draw.choice([*FLOATS, pa.uint8(), pa.int32(), pa.bool_()])
            children = [self.plain("item", item, nulls=draw.choice([1e-9, 1e-9, 0.1]))]
            kind = pa.list_(item, draw.choice([1, 3, 8, 70 if depth == 3 else 2]))
        else:
            children = [self.plain("", draw.choice([*TEXTS, pa.int64()]), nulls=0)]
            kind = pa.dictionary(draw.choice([pa.int16(), pa.int32()]), children[0].field.type)
        nulls = 1 if kind == pa.null() else draw.choice([0, 0, 0, 0.001, 0.1, 0.1, 0.5, 0.99, 1])
        if form == "struct" and self.version == "2.0":  # which cannot store a null struct
            nulls = 0
        metadata = {f"lance-encoding:{key}": value for key, value in hints.items()}
        field = pa.field(name, kind, nulls > 0 or depth < 3 or draw.random() < 0.5, metadata)
        return Shape(field, children, self.spread(), nulls, size)

    def plain(self, name, kind, nulls):
        return Shape(pa.field(name, kind, nulls > 0), [], self.spread(), nulls, 3)

    def spread(self):
        return self.draw.choice(["constant", *["few", "runs", "narrow", "wide"] * 2])

    def array(self, shape, rows):
        kind, null = shape.field.type, self.nulls(shape, rows)
        mask = pa.array(null) if null.any() else None
        if pa.types.is_struct(kind):
            children = [self.array(child, rows) for child in shape.children]
            return pa.StructArray.from_arrays(children, fields=list(kind), mask=mask)
        if pa.types.is_fixed_size_list(kind):
            items = self.array(shape.children[0], rows * kind.list_size)
            return pa.FixedSizeListArray.from_arrays(items, type=kind, mask=mask)
        if pa.types.is_dictionary(kind):
            values = pc.unique(self.array(shape.children[0], self.draw.choice([3, 300])))
            codes = pa.array(self.picks(shape, rows) % len(values), kind.index_type, mask=null)
            return pa.DictionaryArray.from_arrays(codes, values)
        if shape.children:
            return self.lists(shape, null, mask)
        if kind == pa.null():
            return pa.nulls(rows)
        picks = self.picks(shape, rows)
        values = self.values(shape, int(picks.max(initial=0)) + 1)
        return values.take(pa.array(picks, mask=null))

    def nulls(self, shape, rows):
        """Scattered, or in stretches that fill whole chunks."""
        stretch = self.draw.choice([1, 1, 1, 40, 3000])
        return np.repeat(self.numbers.random(rows // stretch + 1) < shape.nulls, stretch)[:rows]

    def picks(self, shape, rows):
        if shape.spread == "constant":
            return np.zeros(rows, np.int64)
        if shape.spread == "few":
            return self.numbers.integers(self.draw.choice([2, 7, 90, 700]), size=rows)
        if shape.spread == "runs":
            return np.cumsum(self.numbers.random(rows) < self.draw.choice([0.3, 0.02, 0.001]))
        return np.arange(rows)

    def lists(self, shape, null, mask):
        kind, lengths = shape.field.type, self.numbers.integers(shape.size + 1, size=len(null))
        if len(null) and self.draw.random() < 0.3:
            lengths[self.draw.randrange(len(null))] = 5000  # spans several chunks
        offsets = np.concatenate([[0], np.cumsum(lengths * ~null)])
        children = [self.array(child, int(offsets[-1])) for child in shape.children]
        if pa.types.is_large_list(kind):
            return pa.LargeListArray.from_arrays(offsets, *children, type=kind, mask=mask)
        maker = pa.MapArray if pa.types.is_map(kind) else pa.ListArray
        return maker.from_arrays(offsets.astype(np.int32), *children, type=kind, mask=mask)

    def values(self, shape, count):
        kind, numbers = shape.field.type, self.numbers
        if kind == pa.bool_():
            return pa.array(numbers.random(count) < 0.4)
        if kind in FLOATS:
            values = numbers.normal(size=count) * 100
            values = np.abs(values.round()) if shape.spread == "narrow" else values + 0.0
            return pa.array(values.astype(f"f{kind.byte_width}"))
        if kind in DECIMALS:
            return pa.array(numbers.integers(-(2**31), 2**31, count, np.int32)).cast(kind)
        if pa.types.is_fixed_size_binary(kind):
            data = pa.py_buffer(numbers.bytes(count * kind.byte_width))
            return pa.Array.from_buffers(kind, count, [None, data])
        if kind in TEXTS or kind in BYTES:
            return self.texts(shape, count).cast(kind)
        bits = kind.bit_width if shape.spread == "wide" else self.draw.randrange(kind.bit_width)
        words = numbers.integers(2**bits, size=count, dtype=f"u{kind.byte_width}")
        return pa.array(words).view(kind)

    def texts(self, shape, count):
        lengths = self.numbers.integers(shape.size + 1, size=count)
        if shape.size > 100 and shape.spread == "wide":
            lengths[self.draw.randrange(count)] = 20000  # over 32 KiB, so compressed singly
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        words = pa.array(WORDS).take(self.numbers.integers(len(WORDS), size=offsets[-1]))
        return pc.binary_join(pa.ListArray.from_arrays(offsets, words), "")


def comparable(table, prefix=""):
    """The path and values of each column and struct field."""
    for name, column in zip(table.column_names, table.columns, strict=True):
        yield prefix + name, column
        if pa.types.is_struct(column.type):
            fields = pa.table(column.flatten(), [field.name for field in column.type])
            yield from comparable(fields, f"{prefix}{name}.")


def random_test(draw, path, column):
    """A test that Lance and Tamis spell and mean alike, with constants from the column."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if kind == pa.bool_() and draw.random() < 0.8:
        return draw.choice([path, f"NOT {path}"])
    is_ordered = kind in [*INTEGERS, *TEXTS, pa.float32(), pa.float64()]
    values = column.drop_null() if is_ordered else []
    if not len(values) or draw.random() < 0.15:
        return f"{path} IS {draw.choice(['', 'NOT '])}NULL"
    a, b = sorted(values[draw.randrange(len(values))].as_py() for _ in range(2))
    if kind in FLOATS:
        return f"{path} {draw.choice('<>')} {round(a) + 0.5}"
    if kind in TEXTS:
        if draw.random() < 0.3:
            return f"{path} LIKE '{draw.choice(['', '%'])}{a[:9]}%'"
        a, b = f"'{a[:500]}'", f"'{b[:500]}'"
    elif not -(2**63) < a <= b < 2**63:  # Lance cannot parse these
        a, b = 1, 2**62
    forms = ["= {0}", "<> {0}", "< {0}", ">= {1}", "BETWEEN {0} AND {1}", "IN ({0}, {1})"]
    return f"{path} {draw.choice(forms).format(a, b)}"


def random_filter(draw, table):
    columns = list(comparable(table))
    tests = [random_test(draw, *draw.choice(columns)) for _ in range(draw.choice([1, 1, 2, 3]))]
    return draw.choice([" AND ", " OR "]).join(tests)
