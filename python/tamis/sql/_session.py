"""A DataFusion session whose table is a Tamis scan, and which calls Tamis filters as UDFs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import datafusion
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset

from tamis import _core
from tamis._arguments import invalid, quote
from tamis._parameters import Encoded
from tamis._scan import Scan
from tamis.sql._query import run_read_only
from tamis.sql._zone import field_in_zone, instants

_MORE_ROWS_THAN_ANY_TABLE = 2**62


def _with_nulls_in_fields(array: pa.Array) -> pa.Array:
    """A field of a null struct is null, but DataFusion reads whatever value is stored there."""
    if not isinstance(array, pa.StructArray) or not array.type.num_fields:
        return array
    children = [
        # These have no validity of their own to take the parent's.
        array.field(i)
        if pa.types.is_union(field.type) or pa.types.is_run_end_encoded(field.type)
        else _with_nulls_in_fields(pc.struct_field(array, i))
        for i, field in enumerate(array.type)
    ]
    mask = array.is_null() if array.null_count else None
    return pa.StructArray.from_arrays(children, fields=list(array.type), mask=mask)


def _for_datafusion(schema: pa.Schema, rows: _core.Array) -> pa.RecordBatch:
    batch = pa.record_batch(rows)
    if batch.schema.types != schema.types:  # in the labels of their time zones
        batch = pa.RecordBatch.from_arrays(
            [
                c if c.type == t else c.view(t)
                for c, t in zip(batch.columns, schema.types, strict=True)
            ],
            schema=schema,
        )
    if not any(map(pa.types.is_struct, batch.schema.types)):
        return batch
    columns = list(map(_with_nulls_in_fields, batch.columns))
    return pa.RecordBatch.from_arrays(columns, schema=batch.schema)


class _Scanner:
    """The part of a pyarrow scanner's interface that DataFusion uses."""

    def __init__(self, table: "Table", columns: list[str] | None) -> None:
        self._table = table
        self._columns = table.schema.names if columns is None else columns
        fields = map(table.schema.field, self._columns)
        self.projected_schema = pa.schema(fields, table.schema.metadata)

    def to_batches(self) -> Iterator[pa.RecordBatch]:
        assert self._table.start is not None
        self._table.latest = self._table.start(columns=self._columns)
        return map(partial(_for_datafusion, self.projected_schema), self._table.latest)


class Table(pyarrow.dataset.Dataset):  # type: ignore[misc]
    """Poses as a pyarrow dataset of one fragment, the only Python source that DataFusion streams.

    Planning needs only the schema. Before a run, set `start` to a function that scans given
    columns.
    """

    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self.start: Callable[..., Scan] | None = None
        self.latest: Scan | None = None

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def get_fragments(self, filter: object = None) -> list["Table"]:
        return [self]

    def scanner(
        self,
        schema: object = None,
        *,
        columns: list[str] | None = None,
        filter: object = None,
        batch_size: int | None = None,
    ) -> _Scanner:
        if filter is not None:
            raise invalid("DataFusion left a filter to the scan, which would change its meaning")
        return _Scanner(self, columns)


def _evaluator(
    is_true: _core.Filter, is_false: _core.Filter, schema: pa.Schema
) -> Callable[..., pa.Array]:
    """A function from the columns to the truth of a predicate, which may be null."""

    def evaluate(*columns: pa.Array) -> pa.Array:
        batch = _core.Array(pa.RecordBatch.from_arrays(list(columns), names=schema.names))
        true, false = pa.array(is_true.mask(batch)), pa.array(is_false.mask(batch))
        return pc.if_else(pc.or_(true, false), true, None)

    return evaluate


class Session:
    """Plans queries on one table."""

    def __init__(
        self,
        name: Sequence[str],
        schema: pa.Schema,
        functions: Iterable[Any],
        batch_size: int = 0,
        time_zone: str | None = None,
        params: Encoded | None = None,
    ) -> None:
        if time_zone and time_zone.upper() in ("UTC", "Z"):  # DataFusion has one name for it.
            time_zone = "UTC"
        self.time_zone = time_zone
        self.params = params
        catalog, database, table = (*("datafusion", "public")[: 3 - len(name)], *name)
        # One partition keeps the rows in order, and reads no further than the caller asks.
        config = datafusion.SessionConfig().with_target_partitions(1)
        # Else DataFusion 55 fails an assertion of its own on a UNION of windows over a UNION.
        config = config.set("datafusion.optimizer.prefer_existing_union", "true")
        if time_zone:
            config = config.set("datafusion.execution.time_zone", time_zone)
        config = config.with_default_catalog_and_schema(catalog, database)
        self._context = datafusion.SessionContext(
            config.with_batch_size(batch_size) if batch_size else config
        )
        self._filters: dict[tuple[str, tuple[pa.Field, ...]], str] = {}
        for function in functions:
            self._register(function)
        self._name = quote(table)
        self.set_table(schema)

    def set_table(self, schema: pa.Schema) -> None:
        """Gives the table this schema, for the queries that are planned from now on."""
        if zone := self.time_zone:
            schema = pa.schema([field_in_zone(field, zone) for field in schema], schema.metadata)
        self.table = Table(schema)
        # DataFusion hands filters to a dataset for good, but none of them past a limit.
        view = self._context.read_table(self.table).limit(_MORE_ROWS_THAN_ANY_TABLE)
        self._context.deregister_table(self._name)
        self._context.register_view(self._name, view)

    def _register(self, function: object) -> None:
        if isinstance(function, datafusion.AggregateUDF):
            self._context.register_udaf(function)
        elif isinstance(function, datafusion.WindowUDF):
            self._context.register_udwf(function)
        elif isinstance(function, datafusion.ScalarUDF):
            self._context.register_udf(function)
        else:
            raise TypeError(f"{function!r} is no DataFusion function: wrap it in datafusion.udf()")

    def filter(self, where: str, schema: pa.Schema) -> _core.Filter:
        return _core.Filter(where, schema, time_zone=self.time_zone, params=self.params)

    def function_for_instants(self, unit: str) -> str:
        """Registers a UDF that reads timestamps without a zone in ours, and returns its name."""
        assert self.time_zone
        name, convert = f"tamis_instant_{unit}", partial(instants, zone=self.time_zone)
        result = pa.timestamp(unit, self.time_zone)
        self._register(datafusion.udf(convert, [pa.timestamp(unit)], result, "immutable", name))
        return name

    def function_for(self, where: str, fields: Sequence[pa.Field]) -> str:
        """Registers a UDF that evaluates a Tamis filter on these columns, and returns its name."""
        key = where, tuple(fields)
        if key not in self._filters:
            name = self._filters[key] = f"tamis_filter_{len(self._filters)}"
            types = [field.type for field in fields]
            schema = pa.schema(zip((f.name for f in fields), types, strict=True))
            is_true, is_false = self.filter(where, schema), self.filter(f"NOT ({where})", schema)
            evaluate = _evaluator(is_true, is_false, schema)
            self._register(datafusion.udf(evaluate, types, pa.bool_(), "immutable", name))
        return self._filters[key]

    def plan(self, sql: str) -> datafusion.DataFrame:
        try:
            return run_read_only(self._context, sql)
        except Exception as error:  # DataFusion has no class of its own for them.
            raise invalid(str(error)) from error

    def schema_of(self, frame: datafusion.DataFrame) -> pa.Schema:
        """Returns the output's real schema. frame.schema() precedes coercion, as in a UNION."""
        try:
            plan = frame.optimized_logical_plan()
        except Exception as error:
            raise invalid(str(error)) from error
        return self._context.create_dataframe_from_logical_plan(plan).schema()
