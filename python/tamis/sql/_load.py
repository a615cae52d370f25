"""Streams a scan through DataFusion."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NoReturn

import datafusion
import pyarrow as pa
import pyarrow.dataset

from tamis import _core
from tamis._arguments import invalid, names, positive_or_default
from tamis._scan import Scan, refuse_numpy, scan
from tamis._source import PathLike, SourceLike, Version, open_for_scans
from tamis.sql._optimize import ScanPlan, optimize, parse
from tamis.sql._query import Query, check_alone, quote, run_read_only, without_terminator

_MORE_ROWS_THAN_ANY_TABLE = 2**62


class _Scanner:
    """What DataFusion uses of a pyarrow scanner."""

    def __init__(self, table: "_Table", columns: list[str] | None) -> None:
        self._table = table
        self._columns = table.schema.names if columns is None else columns
        self.projected_schema = pa.schema(map(table.schema.field, self._columns))

    def to_batches(self) -> Iterator[pa.RecordBatch]:
        self._table.latest = self._table.start(columns=self._columns)
        return map(pa.record_batch, self._table.latest)


class _Table(pyarrow.dataset.Dataset):  # type: ignore[misc]
    """A dataset that is its own only fragment. DataFusion collects any other Python source."""

    def __init__(self, schema: pa.Schema, start: Callable[..., Scan]) -> None:
        self._schema = schema
        self.start = start
        self.latest: Scan | None = None

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def get_fragments(self, filter: object = None) -> list["_Table"]:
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


class Loader:
    """The rows of a query. See load().

    It is read as a Scan is, and each reading is a new run.
    """

    def __init__(
        self, plan: ScanPlan, table: _Table, frame: datafusion.DataFrame, schema: pa.Schema
    ) -> None:
        self._plan = plan
        self._table = table
        self._frame = frame
        self._schema = schema

    @property
    def plan(self) -> ScanPlan:
        """What is left to the scan, and what DataFusion runs."""
        return self._plan

    @property
    def schema(self) -> pa.Schema:
        """The schema of the output."""
        return self._schema

    @property
    def stats(self) -> dict[str, int]:
        """Those of the latest scan; empty before the first."""
        return self._table.latest.stats if self._table.latest else {}

    def __repr__(self) -> str:
        columns = _core.Schema(self.schema)
        return f"<tamis.sql.Loader, to read as with pyarrow.table(), of the columns\n{columns}>"

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        refuse_numpy("loader")

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        schema = self.schema
        for batch in self._frame.execute_stream():
            arrow = batch.to_pyarrow()
            if arrow.schema != schema:  # Its optimizer may find that a column has no nulls.
                arrow = pa.RecordBatch.from_arrays(arrow.columns, schema=schema)
            yield arrow

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # Not DataFusion's own stream, where a panic aborts the process.
        reader = pa.RecordBatchReader.from_batches(self.schema, iter(self))
        return reader.__arrow_c_stream__(requested_schema)


def _compose(transform: str | None, columns: Iterable[str] | None, where: str | None) -> str:
    """Each part ends its line, as it may end in a comment."""
    items = "*" if columns is None else ", ".join(map(quote, dict.fromkeys(names(columns))))
    if not items:
        raise invalid("the list of columns is empty")
    if transform is not None and columns is None and where is None:
        return transform
    if where is not None:
        check_alone("the filter", where, "SELECT * FROM t WHERE ")
    if transform is not None:
        check_alone("the transform", transform)
    source = "t" if transform is None else f"({without_terminator(transform)}\n) AS t"
    return f"SELECT {items} FROM {source}" + ("" if where is None else f" WHERE ({where}\n)")


def _context(
    query: Query, table: _Table, functions: Iterable[Any], batch_size: int
) -> datafusion.SessionContext:
    catalog, schema, name = ("datafusion", "public")[: 3 - len(query.table_name)] + query.table_name
    # One partition keeps the rows in order, and reads no further than the caller asks.
    config = datafusion.SessionConfig().with_target_partitions(1)
    # Else DataFusion 55 fails an assertion of its own on a UNION of windows over a UNION.
    config = config.set("datafusion.optimizer.prefer_existing_union", "true")
    config = config.with_default_catalog_and_schema(catalog, schema)
    context = datafusion.SessionContext(
        config.with_batch_size(batch_size) if batch_size else config
    )
    for function in functions:
        if isinstance(function, datafusion.AggregateUDF):
            context.register_udaf(function)
        elif isinstance(function, datafusion.WindowUDF):
            context.register_udwf(function)
        elif isinstance(function, datafusion.ScalarUDF):
            context.register_udf(function)
        else:
            raise TypeError(f"{function!r} is no DataFusion function: wrap it in datafusion.udf()")
    # DataFusion hands filters to a dataset for good, but none of them past a limit.
    context.register_view(quote(name), context.read_table(table).limit(_MORE_ROWS_THAN_ANY_TABLE))
    return context


def load(
    source: SourceLike,
    transform: str | None = None,
    columns: Iterable[str] | None = None,
    where: str | None = None,
    *,
    functions: Iterable[Any] = (),
    version: Version = None,
    zonemap: _core.Zonemap | None = None,
    batch_size: int | None = None,
    threads: int | None = None,
    index: PathLike | bool = True,
    max_buffer_size: int | None = None,
) -> Loader:
    """Plans `SELECT columns FROM (transform) WHERE where`, and reads no rows yet.

    `transform` is a DataFusion query on one table of any name, which stands for `source`.
    `functions` are DataFusion's user-defined ones. The other options are those of scan().

    `where` has DataFusion's meaning too: a time without an offset is read in the zone of the
    column that it meets, where scan() reads it as UTC. With an offset they agree.
    """
    opened: Any = open_for_scans(source, version, index, max_buffer_size=max_buffer_size)
    start = partial(scan, opened, zonemap=zonemap, threads=threads, index=index is not False)
    schema = pa.schema(start().schema)
    sql = _compose(transform, columns, where)
    try:
        query = parse(sql, schema)
        plan = optimize(query, schema)
    except _core.Error as error:  # Its place is in a text that the caller has not seen.
        raise invalid(f"{error}, in the query:\n{sql}") from error
    table = _Table(schema, partial(start, plan.row_filter))
    context = _context(query, table, functions, positive_or_default("batch_size", batch_size))
    try:
        frame = run_read_only(context, plan.sql)
        # The frame's own schema is from before coercion, as between the sides of a UNION.
        output = context.create_dataframe_from_logical_plan(frame.optimized_logical_plan()).schema()
    except Exception as error:  # DataFusion has no class of its own for them.
        raise invalid(str(error)) from error
    return Loader(plan, table, frame, output)
