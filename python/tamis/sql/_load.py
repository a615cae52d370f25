"""tamis.load(): plans a query in DataFusion, with a Tamis scan as its table."""

import errno
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

import datafusion
import pyarrow as pa
from sqlglot import exp

from tamis import _core
from tamis._arguments import failure, invalid, names, positive_or_default, quote
from tamis._parameters import Params, encode
from tamis._scan import Scan, refuse_numpy, scan
from tamis._source import Identity, PathLike, SourceLike, Version, on_filesystem, open_for_scans
from tamis.sql._dialects import check_casts, is_foreign, translate
from tamis.sql._optimize import ScanPlan, field_names, optimize, parse, passed_through
from tamis.sql._placeholders import respell
from tamis.sql._query import Query, check_alone, without_terminator
from tamis.sql._rewrite import rewrite
from tamis.sql._session import Session, Table
from tamis.sql._where import Parts, divide, explain_failure, names_in

_POSITIONS = ("_rowaddr", "_rowid")


class Loader:
    """The rows of a query, as an Arrow stream. load() makes one.

    Read it as you would a Scan. Each reading runs the query anew.
    """

    def __init__(
        self, plan: ScanPlan, table: Table, frame: datafusion.DataFrame, schema: pa.Schema
    ) -> None:
        self._plan = plan
        self._table = table
        self._frame = frame
        self._schema = schema

    @property
    def plan(self) -> ScanPlan:
        """The columns and the filter of the scan, and the SQL that DataFusion runs on its rows."""
        return self._plan

    @property
    def schema(self) -> pa.Schema:
        """The schema of the output."""
        return self._schema

    @property
    def stats(self) -> dict[str, int]:
        """The counters of the latest scan, as Scan.stats. Empty before the first run."""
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
    """Builds the whole query. A newline follows the transform, which may end in a comment."""
    items = "*" if columns is None else ", ".join(map(quote, dict.fromkeys(names(columns))))
    if not items:
        raise invalid("the list of columns is empty")
    source = "t" if transform is None else f"({without_terminator(transform)}\n) AS t"
    return f"SELECT {items} FROM {source}" + ("" if where is None else f" WHERE {where}")


@contextmanager
def _showing(sql: str) -> Iterator[None]:
    """Adds the query to any error, whose position refers to a text that the user has not seen."""
    try:
        yield
    except _core.Error as error:
        raise failure(errno.EINVAL, f"{error}, in the query:\n{sql}", error.reason) from error


def _positions(
    schema: pa.Schema, query: Query | None, columns: list[str] | None, where: str | None
) -> list[str]:
    """Returns which of _rowaddr and _rowid the table needs beside its own columns."""
    possible = set(_POSITIONS).difference(map(str.lower, schema.names))
    wanted = possible & {*(columns or ()), *names_in(where or "")}
    if not query:
        return sorted(wanted)
    read = {column.name.lower() for column in query.tree.find_all(exp.Column)}
    made = {alias.alias.lower() for alias in query.tree.find_all(exp.Alias)}
    if missing := wanted - read - made:
        raise invalid(f"to use {min(missing)} after a transform, select it in the transform")
    return sorted((possible & read) - made)


def _loader(sql: str, parts: Parts, session: Session, start: Callable[..., Scan]) -> Loader:
    with _showing(sql):
        plan = optimize(parse(sql, session.table.schema, session.params), session.table.schema)
    filters = [where for where in (plan.row_filter, parts.scanned) if where]
    fields = plan.source_fields

    def read(where: str | None, columns: list[str]) -> Scan:
        return start(where, [path for name in columns for path in fields.get(name, [name])])

    if fields:
        schema = session.table.schema
        session.set_table(
            pa.schema(read(None, schema.names).schema).with_metadata(schema.metadata or {})
        )
    plan = ScanPlan(
        sorted({*plan.source_columns, *parts.scanned_columns}),
        " AND ".join(f"({f})" for f in filters) if len(filters) > 1 else next(iter(filters), None),
        rewrite(plan.sql, session, with_filters=True),
        fields,
    )
    session.table.start = partial(read, plan.row_filter)
    frame = session.plan(plan.sql)
    return Loader(plan, session.table, frame, session.schema_of(frame))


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
    identity: Identity = None,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
    time_zone: str | None = None,
    params: Params = None,
    filesystem: object = None,
    dialect: str | None = None,
) -> Loader:
    """Plans `SELECT columns FROM (transform) WHERE where`. No rows are read until the result is.

    `transform` is a DataFusion query on one table, which may have any name and stands for `source`.
    `functions` lists the DataFusion UDFs that it calls. The other options are those of scan().
    `dialect` names another engine's SQL, such as "spark", to translate `transform` from.
    `time_zone` and `params` apply to `transform` too, whose `?` come before those of `where`.

    A `where` that scan() accepts has the same meaning here, and so do the literals of `transform`.
    DataFusion evaluates everything else, such as arithmetic and functions.
    """
    opened: Any = open_for_scans(
        on_filesystem(source, filesystem),
        version,
        index,
        max_buffer_size=max_buffer_size,
        identity=identity,
        memory_map=memory_map,
    )
    values = None if params is None else encode(params)
    start = partial(
        scan,
        opened,
        zonemap=zonemap,
        threads=threads,
        index=index is not False,
        identity=identity,
        time_zone=time_zone,
        params=values,
    )
    schema = pa.schema(start().schema)
    n_numbered, foreign = 0, dialect if is_foreign(dialect) else None
    if transform is not None and foreign:
        transform, n_numbered = translate(transform, foreign, list(field_names(schema)))
    if values is not None:
        transform, where = respell(transform, where, first=n_numbered + 1)
    if transform is not None:
        check_alone("the transform", transform)
    columns = None if columns is None else list(names(columns))
    is_bare = transform is not None and columns is None and where is None
    sql = transform if transform and is_bare else _compose(transform, None, None)
    with _showing(sql):
        whole = parse(sql, schema, values)
    if positions := _positions(schema, whole if transform else None, columns, where):
        if transform is None and columns is None:
            columns = schema.names
        schema = pa.schema([*schema, *pa.schema(start(columns=positions).schema)], schema.metadata)
    size = positive_or_default("batch_size", batch_size)
    session = Session(whole.table_name, schema, functions, size, time_zone, values)
    if foreign:
        check_casts(whole, foreign, session)
    if where is None:
        return _loader(
            sql if is_bare else _compose(transform, columns, None), Parts(), session, start
        )

    output = session.schema_of(session.plan(rewrite(whole.sql, session, with_filters=True)))
    parts = divide(where, output, passed_through(whole, schema), session)
    try:
        return _loader(_compose(transform, columns, parts.queried), parts, session, start)
    except _core.Error as error:
        raise explain_failure(error, where, output, session) from error
