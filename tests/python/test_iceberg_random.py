"""Random histories of Iceberg tables. pyiceberg reads their rows, and DuckDB filters those."""

import datetime as dt
import math
import os
import random
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest
import tamis
from iceberg_tables import data_files, delete_positions, new_catalog, text_of
from pyiceberg import types

SEEDS = range(int(os.environ.get("TAMIS_TEST_ICEBERG_SEEDS", "4")))
NAMES = "abcdefgh"  # few, so that they are used again
LONG = "x" * 16  # as much as a manifest keeps of a string
MIDNIGHT = dt.datetime(2024, 3, 1)
HOURS = [MIDNIGHT + dt.timedelta(hours=h) for h in (-30, -2, 0, 3, 30)]
FLOATS = [-math.inf, -1.5, -0.0, 0.0, 2.25, math.nan]
VALUES = {
    types.BooleanType(): [False, True],
    types.IntegerType(): [-(2**31), -1, 0, 5, 300],
    types.LongType(): [-(2**40), -1, 0, 5, 300],
    types.FloatType(): FLOATS,
    types.DoubleType(): FLOATS,
    types.DecimalType(5, 2): list(map(Decimal, ["-300.00", "-0.01", "1.28", "2.56"])),
    types.DecimalType(25, 2): list(map(Decimal, ["-300.00", "1.28", f"{10**20}.00"])),
    types.StringType(): ["", "a", LONG, LONG + "a", LONG + "z", "é" * 40],
    types.DateType(): [dt.date(1960, 1, 1), dt.date(2024, 2, 29), dt.date(2024, 3, 1)],
    types.TimestampType(): HOURS,
    types.TimestamptzType(): [hour.replace(tzinfo=dt.UTC) for hour in HOURS],
}
PROMOTED = {
    types.IntegerType(): types.LongType(),
    types.FloatType(): types.DoubleType(),
    types.DecimalType(5, 2): types.DecimalType(25, 2),
}


def fields_of(parent, path=()):
    """Yields the path and the type of each field of a struct, at any depth."""
    if isinstance(parent, types.ListType):
        yield from fields_of(parent.element_type, (*path, "element"))
    for field in getattr(parent, "fields", ()):
        if field.name != "id":
            yield (*path, field.name), field.field_type
            yield from fields_of(field.field_type, (*path, field.name))


class History:
    def __init__(self, rng, catalog):
        self.rng, self.rows = rng, 0
        metrics = rng.choice(["truncate(16)", "truncate(16)", "full", "none"])
        properties = {
            "write.parquet.row-group-limit": "7",
            "write.metadata.metrics.default": metrics,
        }
        self.table = catalog.create_table(
            "db.t", pa.schema({"id": pa.int64()}), properties=properties
        )
        with self.table.update_schema() as schema:
            for name in NAMES[:4]:
                schema.add_column(name, self.new_type())

    def new_type(self, depth=0):
        roll = self.rng.random()
        if depth == 2 or roll < 0.7:
            return self.rng.choice([*VALUES, *PROMOTED])
        fields = [types.NestedField(1, name, self.new_type(depth + 1)) for name in NAMES[:2]]
        struct = types.StructType(*fields)
        return struct if roll < 0.9 else types.ListType(1, struct, element_required=False)

    def maker(self, kind):
        """Each file has few of the values, so that its bounds tell something."""
        rng = self.rng
        if isinstance(kind, types.ListType):  # never null, which pyiceberg would read as empty
            item = self.maker(kind.element_type)
            return lambda: [item() for _ in range(rng.randrange(3))]
        if isinstance(kind, types.StructType):
            makers = {field.name: self.maker(field.field_type) for field in kind.fields}
            return lambda: {k: make() for k, make in makers.items()} if rng.random() < 0.8 else None
        values = rng.choices([*VALUES[kind], None], k=rng.randint(1, 3))
        return lambda: rng.choice(values)

    def append(self):
        schema, ids = self.table.schema(), range(self.rows, self.rows + self.rng.randint(1, 30))
        makers = {field.name: self.maker(field.field_type) for field in schema.fields}
        rows = [{name: make() for name, make in makers.items()} | {"id": i} for i in ids]
        self.table.append(pa.Table.from_pylist(rows, schema.as_arrow()))
        self.rows = ids.stop

    def delete(self):
        file = self.rng.choice(data_files(self.table))
        rows = self.rng.sample(range(file.record_count), self.rng.randint(1, file.record_count))
        delete_positions(self.table, {file: rows}, as_vectors=self.rng.random() < 0.3)

    def partition(self):
        kinds = types.IntegerType(), types.LongType(), types.DateType(), types.BooleanType()
        fields = [field for field in self.table.schema().fields if field.field_type in kinds]
        fields = [field for field in fields if field.name != "id"]
        if fields and self.table.spec().is_unpartitioned():
            with self.table.update_spec() as spec:
                spec.add_field(self.rng.choice(fields).name, "identity", "part")

    def evolve(self):
        rng, fields = self.rng, dict(fields_of(self.table.schema()))
        path = rng.choice(list(fields))
        siblings = [other[-1] for other in fields if other[:-1] == path[:-1]]
        free = [name for name in NAMES if name not in siblings]
        is_key = self.table.spec().fields_by_source_id(
            self.table.schema().find_field(".".join(path)).field_id
        )
        with self.table.update_schema() as schema:
            change = rng.choice(["add", "add", "rename", "rename", "drop", "move"])
            if fields[path] in PROMOTED and rng.random() < 0.6:
                schema.update_column(path, PROMOTED[fields[path]])
            elif change == "add" and free:
                kind = self.new_type(len(path) > 1)
                defaults = [v for v in VALUES.get(kind, ()) if v == v and v != -math.inf]
                default = rng.choice([None, rng.choice(defaults or [None])])
                schema.add_column((*path[:-1], free[0]), kind, default_value=default)
            elif change == "rename" and free:
                schema.rename_column(path, free[0])
            elif change == "drop" and len(siblings) > 1 and not is_key:
                schema.delete_column(path)
            else:
                schema.move_first(path)


def literal(value):
    if isinstance(value, float):
        return f"CAST('{value}' AS DOUBLE)"
    if isinstance(value, dt.datetime):
        return f"'{value.replace(tzinfo=None)}'"
    return f"'{value}'" if isinstance(value, str | dt.date) else str(value)


def random_filter(rng, columns, depth=0):
    if depth < 2 and rng.random() < 0.3:
        left, right = (random_filter(rng, columns, depth + 1) for _ in range(2))
        return f"{rng.choice(['', 'NOT '])}({left} {rng.choice(['AND', 'OR'])} {right})"
    name, kind = rng.choice(columns)
    a, b = map(literal, rng.choices(VALUES[kind], k=2))
    tests = [f"{op} {a}" for op in ("=", "<>", "<", "<=", ">", ">=")]
    tests += ["IS NULL", "IS NOT NULL", f"IN ({a}, {b})", f"NOT BETWEEN {a} AND {b}"]
    return f"{name} {rng.choice(tests)}"


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history(tmp_path, seed):
    rng = random.Random(seed)
    history = History(rng, new_catalog(f"file://{tmp_path}"))
    history.append()
    steps = (
        [history.append] * 5 + [history.evolve] * 14 + [history.delete] * 2 + [history.partition]
    )
    for step in rng.sample(steps, len(steps)):
        step()

    table, oracle = history.table, duckdb.connect()
    zone = rng.choice(["UTC", "Asia/Tokyo", "America/New_York"])
    oracle.execute(f"SET TimeZone = '{zone}'")
    for version in None, rng.choice(table.snapshots()).snapshot_id:
        scan = table.scan(snapshot_id=version)
        expected = scan.to_arrow()
        assert text_of(tamis.scan(table, version=version)) == text_of(expected)
        # A copy, as pyarrow would evaluate the filters that DuckDB pushed into its table.
        oracle.execute("CREATE OR REPLACE TABLE t AS FROM expected")
        columns = [("id", types.LongType())] + [
            (".".join(path), kind)
            for path, kind in fields_of(scan.projection())
            if kind.is_primitive and "element" not in path
        ]
        for _ in range(25):
            where = random_filter(rng, columns)
            ids = {i for (i,) in oracle.execute(f"SELECT id FROM t WHERE {where}").fetchall()}
            found = tamis.scan(table, where, version=version, time_zone=zone)
            passing = expected.filter(
                pa.array([i in ids for i in expected["id"].to_pylist()], "bool")
            )
            assert text_of(found) == text_of(passing), where
            assert found.count() == len(ids), where
