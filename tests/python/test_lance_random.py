"""Random tables, written and changed by pylance, scan equal to pylance in every version.

TAMIS_TEST_LANCE_SEEDS=N runs the first N seeds in each format, and =A:B those from A up to B.
"""

import os
from contextlib import contextmanager

import lance
import pyarrow as pa
import pytest
import tamis
from helpers import read
from random_lance import Columns, random_filter

pytestmark = pytest.mark.slow

SEEDS = range(*map(int, os.environ.get("TAMIS_TEST_LANCE_SEEDS", "4").split(":")))


class History:
    """A dataset and the changes to it. The column `id` numbers the rows."""

    def __init__(self, path, seed, version):
        self.path, self.columns = path, Columns(f"{seed} {version}", version)
        self.draw = draw = self.columns.draw
        self.shapes = [self.columns.shape(f"c{number}") for number in range(6)]
        self.rows = self.added = 0
        self.write(
            draw.choice([300, 5000, 20_000, 40_000]),
            data_storage_version=version,
            enable_stable_row_ids=draw.random() < 0.3,
            enable_v2_manifest_paths=draw.random() < 0.7,
        )

    def table(self, ids, shapes):
        fields = [pa.field("id", pa.int64()), *(shape.field for shape in shapes)]
        arrays = [self.columns.array(shape, len(ids)) for shape in shapes]
        return pa.table([pa.array(ids, pa.int64()), *arrays], schema=pa.schema(fields))

    def write(self, rows, **options):
        """Small batches and a small cache make several pages."""
        table = self.table(range(self.rows, self.rows + rows), self.shapes)
        self.rows += rows
        batches = table.to_batches(self.draw.choice([1500, 9000, 50_000]))
        self.dataset = lance.write_dataset(
            (pa.concat_batches([batch]) for batch in batches),  # a sliced struct crashes pylance
            self.path,
            table.schema,
            max_rows_per_file=self.draw.choice([rows // 3 + 1, 1 << 20]),
            data_cache_bytes=self.draw.choice([1, 1 << 19, None]),
            max_page_bytes=self.draw.choice([1 << 16, None]),
            **options,
        )

    def some_rows(self):
        start = self.draw.randrange(self.rows)
        span = f"id >= {start} AND id < {start + self.draw.choice([1, 100, 9000])}"
        return self.draw.choice([span, f"id % {self.draw.choice([2, 7, 1000])} = 1"])

    def new_name(self):
        self.added += 1
        return f"n{self.added}"

    def append(self):
        self.write(self.draw.choice([1, 1024, 1025, 6000]), mode="append")

    def delete(self):
        self.dataset.delete(self.some_rows())

    def update(self):
        self.dataset.update({"id": "id + 1000000"}, self.some_rows())

    def rewrite_column(self):
        """Leaves the old values in their file, behind a tombstone."""
        ids = self.dataset.to_table(["id"], self.some_rows())["id"].unique().to_pylist()
        flat = [shape for shape in self.shapes if not shape.children]
        if ids and flat:
            source = self.table(ids, [self.draw.choice(flat)])
            self.dataset.merge_insert("id").when_matched_update_all().execute(source)

    def add_column(self):
        shape = self.columns.shape(self.new_name())
        self.shapes.append(shape)
        if shape.field.nullable and self.draw.random() < 0.3:
            self.dataset.add_columns(shape.field)
            return
        values = [self.columns.array(shape, self.dataset.count_rows())]
        self.dataset.add_columns(pa.table(values, schema=pa.schema([shape.field])).to_reader())

    def drop_column(self):
        shape = self.shapes.pop(self.draw.randrange(len(self.shapes)))
        self.dataset.drop_columns([shape.field.name])

    def rename_column(self):
        shape, name = self.draw.choice(self.shapes), self.new_name()
        self.dataset.alter_columns({"path": shape.field.name, "name": name})
        shape.field = shape.field.with_name(name)

    def cast_column(self):
        wider = {pa.int16(): pa.int32(), pa.int32(): pa.int64(), pa.string(): pa.large_string()}
        for shape in [shape for shape in self.shapes if shape.field.type in wider][:1]:
            shape.field = shape.field.with_type(wider[shape.field.type])
            self.dataset.alter_columns({"path": shape.field.name, "data_type": shape.field.type})

    def compact(self):
        self.dataset.optimize.compact_files(target_rows_per_fragment=30_000)

    def change(self):
        changes = [self.append, self.delete, self.update, self.rewrite_column, self.compact]
        changes += [self.add_column, self.drop_column, self.rename_column, self.cast_column]
        for change in self.draw.sample(changes, 5):
            change()


def without_dictionaries(kind):
    def field(child):
        return child.with_type(without_dictionaries(child.type))

    if pa.types.is_dictionary(kind):
        return kind.value_type
    if pa.types.is_struct(kind):
        return pa.struct(map(field, kind))
    if pa.types.is_map(kind):
        return pa.map_(kind.key_field, field(kind.item_field))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return (pa.list_ if pa.types.is_list(kind) else pa.large_list)(field(kind.value_field))
    return kind


def assert_same(got, want, place):
    assert got.schema == want.schema, place
    assert got.num_rows == want.num_rows, place
    for field, a, b in zip(want.schema, got.columns, want.columns, strict=True):
        kind = without_dictionaries(field.type)
        if kind != field.type:
            a, b = a.cast(kind), b.cast(kind)
        if not a.equals(b):
            row = next(row for row in range(len(a)) if not a[row].equals(b[row]))
            pytest.fail(f"{place}: {field} in row {row} is {a[row]!s:.200}, not {b[row]!s:.200}")


@contextmanager
def pylance_may_fail():
    """Among many seeds, pylance fails on a few. Those of an ordinary run must all work."""
    try:
        yield
    except BaseException as error:  # as a panic in Rust is no Exception
        if isinstance(error, KeyboardInterrupt) or "TAMIS_TEST_LANCE_SEEDS" not in os.environ:
            raise
        pytest.skip(f"pylance failed: {error!s:.150}")


def check_version(path, version, draw):
    dataset = lance.dataset(path, version)

    def check(where=None, columns=None, **window):
        with pylance_may_fail():
            want = dataset.to_table(columns, where, use_scalar_index=False, **window)
        options = {"threads": draw.choice([1, 1, 3]), "batch_size": draw.choice([None, None, 777])}
        got = read(tamis.scan(path, where, columns, version=version, **window, **options))
        assert_same(got, want, f"version {version}, {where}, {columns}, {window}, {options}")
        return want

    table = check()
    check(random_filter(draw, table))
    check(random_filter(draw, table), draw.sample(table.column_names, 2))
    check(offset=draw.randrange(table.num_rows + 1), limit=draw.choice([1, 3000]))


@pytest.mark.parametrize("version", ["2.0", "2.1", "2.2"])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_version_scans_equal_to_pylance(tmp_path, seed, version):
    path = tmp_path / "random.lance"
    with pylance_may_fail():
        history = History(path, seed, version)
        history.change()
    for entry in history.dataset.versions():
        check_version(path, entry["version"], history.draw)
