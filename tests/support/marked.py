"""Columns of every layout and nesting, as awkward as Arrow allows, whose values can be traced.

Every node is a slice of a longer one. Each slot has a mark of its own, such as `#000123;`, also if
it is null or no row refers to it. So the marks in a file tell whose bytes it holds.
"""

import itertools
import random
import re

import numpy as np
import pyarrow as pa

MARK = re.compile(rb"#\d{6};")


class Maker:
    """Each layout has a method that makes n rows of it. Some take the shape of their children."""

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.numbers = itertools.count()
        self.in_dictionaries = set()

    def make(self, shape, n):
        """A shape names the layouts from the top down, as in "list struct string"."""
        layout, *below = shape.split(maxsplit=1)
        lead = self.draw.randrange(1, 12)
        return getattr(self, layout)(lead + n + 2, *below).slice(lead, n)

    def mark(self):
        return b"#%06d;" % next(self.numbers)

    def build(self, kind, n, buffers, children=None):
        validity = pa.array([self.draw.random() > 0.2 for _ in range(n)]).buffers()[1]
        return pa.Array.from_buffers(kind, n, [validity, *buffers], children=children)

    def offsets(self, n, width):
        return np.cumsum([self.draw.randrange(4) for _ in range(n + 1)]).astype(width)

    def texts(self, n, kind):
        texts = [self.mark().decode() + "." * self.draw.choice([0, 0, 9, 30]) for _ in range(n)]
        return pa.array(texts, kind)

    def null(self, n):
        return pa.nulls(n)

    def bool(self, n):
        bits = pa.array([self.draw.random() < 0.5 for _ in range(n)])
        return self.build(pa.bool_(), n, bits.buffers()[1:])

    def int(self, n):
        return self.build(pa.int64(), n, [pa.py_buffer(b"".join(self.mark() for _ in range(n)))])

    def bytes(self, n):
        data = b"".join(self.mark() + b"..." for _ in range(n))
        return self.build(pa.binary(11), n, [pa.py_buffer(data)])

    def string(self, n, kind="string"):
        texts = self.texts(n, kind)
        return self.build(texts.type, n, texts.buffers()[1:])

    def large_string(self, n):
        return self.string(n, "large_string")

    def view(self, n, shuffled=False):
        halves = [self.texts(rows, pa.string_view()) for rows in (n // 2, n - n // 2)]
        _, views, *data = pa.concat_arrays(halves).buffers()
        if shuffled:
            rows = [self.draw.randrange(n) for _ in range(n)]
            views = pa.py_buffer(np.frombuffer(views, "V16")[rows].tobytes())
        return self.build(pa.string_view(), n, [views, *data])

    def shuffled_view(self, n):
        return self.view(n, shuffled=True)

    def struct(self, n, shape):
        children = [self.make(shape, n), self.make("int", n)]
        return self.build(pa.struct({"a": children[0].type, "b": pa.int64()}), n, [], children)

    def list(self, n, shape, kind=pa.list_, width="int32"):
        offsets = self.offsets(n, width)
        items = self.make(shape, offsets[-1] + 1)
        return self.build(kind(items.type), n, [pa.py_buffer(offsets)], [items])

    def large_list(self, n, shape):
        return self.list(n, shape, pa.large_list, "int64")

    def list_view(self, n, shape, kind=pa.list_view, width="int32"):
        starts = np.array([self.draw.randrange(2 * n) for _ in range(n)], width)
        sizes = np.array([self.draw.randrange(4) for _ in range(n)], width)
        items = self.make(shape, 2 * n + 3)
        return self.build(kind(items.type), n, map(pa.py_buffer, [starts, sizes]), [items])

    def large_list_view(self, n, shape):
        return self.list_view(n, shape, pa.large_list_view, "int64")

    def fixed_list(self, n, shape):
        items = self.make(shape, 2 * n)
        return self.build(pa.list_(items.type, 2), n, [], [items])

    def map(self, n, shape):
        offsets = self.offsets(n, "int32")
        keys, values = self.texts(offsets[-1], pa.string()), self.make(shape, offsets[-1])
        kind = pa.map_(keys.type, values.type)
        entries = pa.StructArray.from_arrays([keys, values], fields=[*kind.field(0).type])
        return self.build(kind, n, [pa.py_buffer(offsets)], [entries])

    def sparse_union(self, n, shape):
        tags = pa.array([self.draw.randrange(2) for _ in range(n)], "int8")
        return pa.UnionArray.from_sparse(tags, [self.make(shape, n), self.make("bytes", n)])

    def dense_union(self, n, shape):
        tags = pa.array([self.draw.randrange(2) for _ in range(n)], "int8")
        offsets = self.offsets(n, "int32")
        children = [self.make(shape, offsets[-1] + 1), self.make("bytes", offsets[-1] + 1)]
        return pa.UnionArray.from_dense(tags, pa.array(offsets[:n]), children)

    def runs(self, n, shape):
        ends = [end for end in range(1, n + 1) if end == n or self.draw.random() < 0.4]
        sliced_ends = pa.array([1, 1, 1, *ends], "int32")[3:]
        return pa.RunEndEncodedArray.from_arrays(sliced_ends, self.make(shape, len(ends)))

    def dictionary(self, n, shape):
        values = self.make(shape, 9)
        self.in_dictionaries |= marks_of(values.to_pylist())
        codes = pa.array([self.draw.randrange(9) for _ in range(n)], "int16")
        return pa.DictionaryArray.from_arrays(
            self.build(codes.type, n, codes.buffers()[1:]), values
        )


LEAVES = ["null", "bool", "int", "bytes", "string", "large_string", "view", "shuffled_view"]
PARENTS = ["struct", "list", "large_list", "list_view", "large_list_view", "fixed_list", "map"]
PARENTS += ["sparse_union", "dense_union", "runs", "dictionary"]

# Arrow has no runs of runs, and its files have no dictionary of codes.
PAIRS = [f"{a} {b}" for a in PARENTS for b in PARENTS if a != b or a not in ("runs", "dictionary")]
SHAPES = [
    *LEAVES,
    *(f"{parent} {leaf}" for parent in PARENTS for leaf in LEAVES),
    *(f"{pair} {LEAVES[2 + i % 6]}" for i, pair in enumerate(PAIRS)),
    "struct struct struct string",
    "list fixed_list struct sparse_union runs view",
    "dictionary struct fixed_list struct int",
]


def lance_shapes(version):
    """Some that Lance stores. Its format 2.0 has no null structs."""
    shapes = ["bool", "int", "bytes", "string", "fixed_list int", "list large_list large_string"]
    structs = ["struct struct struct string", "list struct bytes", "struct list int"]
    return shapes if version == "2.0" else shapes + structs


def marked_table(shapes, rows, seed=1):
    """Has a column named after each shape, and `row`. Also returns the marks in dictionaries."""
    maker = Maker(seed)
    table = pa.table({shape: maker.make(shape, rows) for shape in shapes} | {"row": range(rows)})
    table.validate(full=True)
    return table, maker.in_dictionaries


def marks_of(value):
    """The marks in what to_pylist() gave."""
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return set().union(*map(marks_of, value))
    if isinstance(value, int):
        value = value.to_bytes(8, "little")
    return set(MARK.findall(value.encode() if isinstance(value, str) else value or b""))
