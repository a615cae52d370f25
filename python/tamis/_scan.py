"""tamis.scan() and the Scan that it returns."""

import contextlib
import errno
import itertools
import operator
import struct
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from typing import Any, Literal, NoReturn, Protocol, TypeVar

from tamis import _core
from tamis._addressed import with_addresses
from tamis._arguments import element_name, fragment_ids, names, positive_or_default, unsupported
from tamis._checkout import Checkout, PylanceRows
from tamis._dataset import empty_source, prune_partitions, read_dataset, refuse_fragments
from tamis._native import open_natively, same_schema
from tamis._parameters import Params, encode
from tamis._pickling import Call
from tamis._source import (
    Identity,
    PathLike,
    SourceLike,
    Version,
    bind_source,
    has_several_files,
    hash_identity,
    open_for_scans,
    open_path,
)

Result = TypeVar("Result")
_FEW_ROWS = 1 << 16


class Expression(Protocol):
    """A pyarrow.compute.Expression or a polars.Expr."""

    def is_null(self) -> Any: ...


def refuse_numpy(name: str) -> NoReturn:
    """Implements __array__. Without it, pandas.DataFrame() would put each batch into one cell."""
    raise TypeError(
        f"a {name} is an Arrow stream: use pandas.DataFrame.from_arrow({name}), "
        f"or pyarrow.table({name})"
    )


class Scan:
    """The rows of a source that pass a filter, as an Arrow stream. scan() makes one.

    pyarrow, Polars and DuckDB read it directly, and iterating over it gives its batches. Each
    reading runs the scan anew. A source that is itself a stream can be read only once. A scan of
    any other can be pickled, and the copy opens the source anew.
    """

    _make_again: Callable[[], "Scan"] | None = None  # picklable; set by the public functions

    def __init__(
        self,
        plan: _core.Plan,
        replan: Callable[[bool], _core.Plan] | None = None,
        version: int | None = None,
        fallback: Callable[[], "Scan"] | None = None,
        schema: Callable[[], _core.Schema] | None = None,
        falls_back_on: int = errno.ENOTSUP,
    ) -> None:
        """Wraps a plan of the C extension.

        If `replan` is given, it makes a new plan for each run; its argument says whether the run
        only counts. If a run fails with the errno `falls_back_on`, `fallback` makes the scan that
        takes over. `schema` gives the schema of the output if that is not the plan's.
        """
        self._plan = self._latest = plan
        self._schema = schema or plan.schema
        self._replan = replan
        self._version = version
        self._fallback = fallback
        self._falls_back_on = falls_back_on

    def _plan_of_run(self, only_counts: bool) -> _core.Plan:
        return self._replan(only_counts) if self._replan else self._plan

    def _run(self, start: Callable[[_core.Plan], Result], only_counts: bool = False) -> Result:
        fallback = self._fallback
        self._latest = plan = self._plan_of_run(only_counts)
        try:
            return start(plan)
        except _core.Error as error:
            if error.errno != self._falls_back_on or not fallback:
                raise
        self._replan, self._fallback = fallback()._replan, None
        return self._run(start, only_counts)

    @property
    def schema(self) -> _core.Schema:
        """The schema of the output."""
        return self._schema()

    @property
    def version(self) -> int | None:
        """The Lance version or the Iceberg snapshot that every run reads, or else None."""
        return self._version

    @property
    def stats(self) -> dict[str, int]:
        """Counters of what the latest run has read, skipped and delivered."""
        return self._latest.stats()

    def count(self) -> int:
        """Returns the number of rows in the result. Reads only the filter's columns."""
        return self._run(_core.Plan.count, only_counts=True)

    def explain(self) -> str:
        """Returns a description of the plan, for people to read."""
        return self._plan_of_run(False).explain()

    def __repr__(self) -> str:
        return f"<tamis.Scan, to read as with pyarrow.table(), of the columns\n{self.schema}>"

    def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
        refuse_numpy("scan")

    def __iter__(self) -> Iterator[_core.Array]:
        return self._run(_core.Plan.stream)

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._run(_core.Plan.stream).__arrow_c_stream__(requested_schema)

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._make_again:
            raise TypeError("this scan is a step of another, and cannot be pickled")
        return _Unpickled, (self._make_again,)


class _Unpickled(Scan):
    """Opens its source at its first use: a pool hangs if its worker fails to unpickle a task."""

    def __init__(self, make: Callable[[], Scan]) -> None:
        self._make = self._make_again = make

    @cached_property
    def _scan(self) -> Scan:
        return self._make()

    def _run(self, start: Callable[[_core.Plan], Result], only_counts: bool = False) -> Result:
        return self._scan._run(start, only_counts)

    @property
    def schema(self) -> _core.Schema:
        return self._scan.schema

    @property
    def version(self) -> int | None:
        return self._scan.version

    @property
    def stats(self) -> dict[str, int]:
        return self._scan.stats

    def explain(self) -> str:
        return self._scan.explain()


def query_arguments(
    columns: Iterable[str] | None,
    batch_size: int | None,
    vectors: object,
    fragments: Iterable[int] | None,
    zonemap: object,
    index: PathLike | bool,
) -> dict[str, object]:
    """Converts the arguments that scan() and plan() share into the C extension's keywords."""
    if isinstance(zonemap, bool):
        raise TypeError("zonemap takes a tamis.Zonemap; to use no stored ones, pass index=False")
    return {
        "zonemap": zonemap,
        "columns": None if columns is None else names(columns),
        "batch_size": positive_or_default("batch_size", batch_size),
        "vectors": None if vectors is None else element_name(vectors),
        "fragments": fragment_ids(fragments),
        "ignore_stored": index is False,
    }


def _pack_ranges(ranges: Iterable[tuple[int, int, int]]) -> bytes:
    """Lays them out as an array of tamis_row_range."""
    try:
        return b"".join(struct.pack("3q", *map(operator.index, each)) for each in ranges)
    except (struct.error, TypeError) as cause:
        raise TypeError("a row range is (fragment id, start, end), each of 64 bits") from cause


def _refuse_ranges(plan: "partial[_core.Plan]") -> None:
    if plan.keywords["row_ranges"] is not None:
        raise unsupported(
            "row ranges cannot be chosen of a dataset that pyarrow or pylance reads: "
            "filter on _rowaddr instead"
        )


def emit_warnings(warning: Callable[[int], str | None]) -> None:
    """Issues a plan's warnings, attributed to the user's call of the public function."""
    for index in itertools.count():
        if (text := warning(index)) is None:
            return
        warnings.warn(text, RuntimeWarning, stacklevel=3)


def _scan_dataset(
    dataset: Any,
    plan: Callable[..., _core.Plan],
    read: Callable[..., _core.Source],
    version: int | None = None,
) -> Scan:
    """Scans a pyarrow dataset. Each run first plans on no rows, to learn which columns to read."""
    empty = empty_source(dataset)

    def replan(only_counts: bool) -> _core.Plan:
        of_run = partial(plan, columns=(), vectors=None) if only_counts else plan
        return of_run(read(dataset, of_run(empty).reads_column))

    return Scan(plan(empty), replan, version)


def _scan_several_files(source: _core.Source, plan: Callable[..., _core.Plan]) -> Scan:
    """Scans all their columns, which take every file's schema to find.

    A count reads every schema only if it meets a file that the sampled types do not fit.
    """
    counting = plan(source, columns=(), vectors=None)
    reading = cache(partial(plan, source))
    return Scan(
        counting,
        lambda only_counts: counting if only_counts else reading(),
        fallback=lambda: Scan(counting, lambda _: reading()),
        schema=lambda: reading().schema(),
        falls_back_on=errno.EINVAL,
    )


def _scan_parquet_dataset(
    dataset: Any,
    plan: "partial[_core.Plan]",
    open_files: Callable[[list[str]], _core.Source],
    through_pyarrow: Scan,
) -> Scan:
    """Scans a pyarrow dataset natively, in each run where it gives the same rows."""

    def replan(only_counts: bool) -> _core.Plan:
        if source := open_natively(dataset, open_files):
            columns = plan.keywords["columns"]
            wanted = dataset.schema.names if columns is None else columns
            with contextlib.suppress(_core.Error):  # such as a name that is now ambiguous
                planned = plan(source, columns=wanted, ignore_stored=True)
                if same_schema(planned.schema(), through_pyarrow.schema):
                    return planned
        return through_pyarrow._plan_of_run(only_counts)

    return Scan(through_pyarrow._plan, replan, fallback=lambda: through_pyarrow)


def _scan_checkout(
    checkout: Checkout,
    plan: "partial[_core.Plan]",
    read: Callable[..., _core.Source],
    fragments: tuple[int, ...] | None,
) -> Scan:
    """Scans a LanceDataset from its files if Tamis can read them, and else through pylance."""
    version = checkout.dataset.version

    def through_pylance() -> Scan:
        _refuse_ranges(plan)
        rows, of_stream = PylanceRows(checkout.dataset, fragments), partial(plan, fragments=None)
        if addressed := with_addresses(rows, of_stream):
            return _scan_dataset(*addressed, read, version)
        return _scan_dataset(rows, of_stream, read, version)

    if not checkout.source:
        return through_pylance()
    try:
        planned = plan(checkout.source)
    except _core.Error:
        if not checkout.foreign_columns:
            raise
        return through_pylance()
    if any(map(planned.reads_column, checkout.foreign_columns)):
        return through_pylance()
    return Scan(planned, version=version, fallback=through_pylance)


def scan(
    source: SourceLike,
    where: str | Expression | None = None,
    columns: Iterable[str] | None = None,
    limit: int | None = None,
    offset: int = 0,
    version: Version = None,
    zonemap: _core.Zonemap | None = None,
    batch_size: int | None = None,
    threads: int | None = None,
    *,
    float_order: Literal["sql", "ieee"] = "sql",
    widen_structs: bool = False,
    vectors: object = None,
    fragments: Iterable[int] | None = None,
    index: PathLike | bool = True,
    statistics: bool = True,
    identity: Identity = None,
    validate: bool = False,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
    row_ranges: Iterable[tuple[int, int, int]] | None = None,
    time_zone: str | None = None,
    params: Params = None,
    filesystem: object = None,
    full_batches: bool = False,
    now: int = 0,
) -> Scan:
    """Plans a scan of the rows that pass a filter. No rows are read until the result is.

    - `source`: a path, a pattern, a list of those, a LanceDataset, a pyiceberg table, Arrow data or
      a pyarrow dataset.
    - `filesystem`: a file system of pyarrow or fsspec, or a Storage, in which the paths lie. A URI
      such as s3://bucket/key finds its own.
    - `where`: a SQL predicate. A time without an offset is in `time_zone`, whatever the column's.
      Or an expression of pyarrow or Polars, which means what it does in that library.
    - `time_zone`: a name such as "Europe/Paris", or an offset such as "+02:00"; UTC by default.
    - `now`: what now() gives, in microseconds since 1970; with 0, the time of this call.
    - `params`: the values of `$name` or `:name` in `where`, or a sequence for `?` and `$1`. A list
      or an array is a value for IN.
    - `columns`: the columns to deliver. A name such as "m.b" keeps only field b of the struct m.
      Here and in `where`, "_rowaddr" is a row's address, for take(), and "_rowid" its id in Lance.
    - `limit`, `offset`: as in SQL, counted among the rows that pass.
    - `version`: a version number or a tag of a Lance dataset, or the id, tag or branch of an
      Iceberg snapshot.
    - `zonemap`: a result of build_zonemap(), by which to skip rows that cannot pass.
    - `batch_size`: the most rows in one batch of the result.
    - `full_batches`: gives every batch but the last exactly `batch_size` rows, 65,536 by default.
    - `threads`: the number of threads that read and filter.
    - `float_order`: with "sql", NaN equals itself and is above every number. With "ieee", NaN
      compares as in C.
    - `widen_structs`: keeps all the fields of a struct if `columns` names any of them.
    - `vectors`: delivers vector columns as fixed-size lists of "float32", "float64" or the "stored"
      element type. A plain list has no dimension in its schema, so it is left as it is: use
      decode_vectors() or convert_vectors() for those.
    - `fragments`: the ids of the fragments to scan; all by default.
    - `index`: the folder of stored zonemaps if they are not beside the data, or False to use none.
    - `statistics`: False distrusts the statistics, page indexes and Bloom filters of files.
    - `identity`: your own name for the content of Arrow data or of a pyarrow dataset, such as a
      table's name and version. A zonemap built with the same identity is trusted wherever the rows
      are stored, so the identity must change whenever the rows may.
    - `validate`: checks the offsets, views and dictionary codes of Arrow data. Files are always
      checked.
    - `max_buffer_size`: the most bytes that one buffer of a file may decompress to; 2
      GiB by default.
    - `memory_map`: maps files instead of reading them. Only for files that never
      change.
    - `row_ranges`: in place of `fragments`, the only rows to scan, as (fragment id, start, end).
      They count deleted rows too, and `end` is left out, as in a slice.
    """
    # Every run and every copy gives the same rows, so these are read once.
    now, fragments = now or time.time_ns() // 1000, fragment_ids(fragments)
    columns = None if columns is None else names(columns)
    row_ranges = None if row_ranges is None else tuple(row_ranges)
    params = None if params is None else encode(params)
    options = dict(locals())
    bound, kept = bind_source(options.pop("source"), filesystem)
    if isinstance(where, str | None):
        result = _scan_sql(bound, **options)
        emit_warnings(result._plan.warning)
    else:
        from tamis.engines._table import scan_where  # which is built on this function

        result = scan_where(bound, **options | {"filesystem": None})
    result._make_again = Call(scan, kept, options, result.version)
    return result


def _scan_sql(
    source: Any,
    *,
    where: str | None,
    columns: tuple[str, ...] | None,
    fragments: tuple[int, ...] | None,
    zonemap: _core.Zonemap | None,
    index: PathLike | bool,
    identity: Identity,
    validate: bool,
    max_buffer_size: int | None,
    memory_map: bool,
    **options: Any,
) -> Scan:
    """Implements scan() for SQL text, or no filter."""
    session = {name: options[name] for name in ("time_zone", "now", "params")}
    as_given = "limit", "offset", "float_order", "widen_structs", "full_batches"
    ranges, limit = options["row_ranges"], options["limit"]
    plan = partial(
        _core.plan_scan,
        **session,
        **query_arguments(
            columns, options["batch_size"], options["vectors"], fragments, zonemap, index
        ),
        **{name: options[name] for name in as_given},
        where=where,
        threads=positive_or_default("threads", options["threads"]),
        ignore_statistics=not options["statistics"],
        row_ranges=None if ranges is None else _pack_ranges(ranges),
    )
    opened = open_for_scans(
        source,
        options["version"],
        index,
        validate,
        max_buffer_size,
        identity,
        fragments,
        memory_map,
        where or "",
    )
    read = partial(read_dataset, for_zonemap=zonemap is not None, validate=validate)
    if isinstance(opened, Checkout):
        return _scan_checkout(opened, plan, read, fragments)
    if isinstance(opened, _core.Source):
        if columns is None and has_several_files(source, opened):
            return _scan_several_files(opened, plan)
        return Scan(plan(opened), version=opened.version() or None)
    refuse_fragments(fragments)
    _refuse_ranges(plan)
    addressed = with_addresses(opened, plan)
    # Addresses number the files, and a zonemap the batches, so leaving out a file would shift them.
    if where is not None and zonemap is None and not addressed:
        plan(empty_source(opened))  # a wrong filter fails here, in the usual words
        opened = prune_partitions(opened, where, options["float_order"], session)
    read = partial(read, identity=hash_identity(source, identity))
    result = _scan_dataset(*addressed, read) if addressed else _scan_dataset(opened, plan, read)
    # To open a dataset natively is to read every footer, and a limit may need only the first.
    if zonemap is not None or (where is None and limit is not None and limit <= _FEW_ROWS):
        return result
    open_files = partial(
        open_path, index=None, max_buffer_size=max_buffer_size, memory_map=memory_map
    )
    return _scan_parquet_dataset(opened, plan, open_files, result)
