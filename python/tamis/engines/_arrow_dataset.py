"""tamis.dataset(): a table in the shape of a pyarrow dataset.

Engines call these methods from Python. pyarrow's C++ cannot, so each method that would reach it is
overridden, and the C++ object is a stand-in that fails with advice when it is read.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.fs

from tamis._arguments import unsupported
from tamis._scan import Scan
from tamis.engines._arrow_predicate import ArrowPredicate, project
from tamis.engines._table import Table

Columns: TypeAlias = Sequence[str] | Mapping[str, pc.Expression] | None

_ADVICE = "pyarrow cannot read a tamis.dataset here: pass its to_table() or scanner().to_reader()"
_TUNING = {"batch_readahead", "fragment_readahead", "fragment_scan_options", "use_threads"}
_TUNING |= {"cache_metadata", "memory_pool"}


def _expressions(columns: Columns, schema: pa.Schema) -> list[tuple[str, pc.Expression]] | None:
    """Returns the name and the expression of each output, unless all are distinct whole columns."""
    if isinstance(columns, Mapping):
        return list(columns.items())
    if columns is None or (len(set(columns)) == len(columns) and set(columns) <= set(schema.names)):
        return None
    paths = [[name] if name in schema.names else name.split(".") for name in columns]
    return [(path[-1], pc.field(*path)) for path in paths]


class Scanner:
    """A scan with the methods of pyarrow.dataset.Scanner. Each of them runs it anew."""

    def __init__(
        self, dataset: "Dataset", columns: Columns, filter: pc.Expression | None, **options: Any
    ) -> None:
        if isinstance(columns, str):
            raise TypeError("columns takes a list of names, or a dict of names and expressions")
        self._dataset, self._filter, self._options = dataset, filter, options
        self.dataset_schema = schema = dataset.schema
        self._computed = _expressions(columns, schema)
        self._columns = None if columns is None else list(columns)
        if self._computed is not None:
            inputs = [ArrowPredicate(expression).columns for _, expression in self._computed]
            self.projected_schema = self._compute(pa.Table.from_batches([], schema)).schema
            named = sorted({name for names in inputs for name in names or ()})
            self._columns = named if named and None not in inputs else None
        elif self._columns is not None:
            self.projected_schema = pa.schema(map(schema.field, self._columns), schema.metadata)
        else:
            self.projected_schema = schema

    def _compute(self, table: pa.Table) -> pa.Table:
        computed = self._computed or []
        return project(table, [value for _, value in computed], [name for name, _ in computed])

    def _scan(self, limit: int | None = None) -> Scan:
        return self._dataset._table.scan(self._columns, limit, self._filter, **self._options)

    def to_reader(self) -> pa.RecordBatchReader:
        if self._computed is None:
            return pa.RecordBatchReader.from_stream(self._scan())
        return pa.RecordBatchReader.from_batches(self.projected_schema, self.to_batches())

    def _batches(self, limit: int | None) -> Iterator[pa.RecordBatch]:
        batches = map(pa.record_batch, self._scan(limit))
        if self._computed is None:
            return batches
        return (part for batch in batches for part in self._compute(pa.table(batch)).to_batches())

    def to_batches(self) -> Iterator[pa.RecordBatch]:
        return self._batches(None)

    def scan_batches(self) -> Iterator[ds.TaggedRecordBatch]:
        (fragment,) = self._dataset.get_fragments()
        return (ds.TaggedRecordBatch(batch, fragment) for batch in self.to_batches())

    def to_table(self) -> pa.Table:
        return pa.Table.from_batches(self.to_batches(), self.projected_schema)

    def head(self, num_rows: int) -> pa.Table:
        return pa.Table.from_batches(self._batches(num_rows), self.projected_schema)

    def take(self, indices: Any) -> pa.Table:
        """Reads the rows up to the last of these, which count among those that pass."""
        last = pc.max(pa.array(indices, pa.int64())).as_py()
        return self.head(0) if last is None else self.head(max(last + 1, 0)).take(indices)

    def count_rows(self) -> int:
        return self._scan().count()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_reader().__arrow_c_stream__(requested_schema)


class _Readable:
    """What a dataset and its fragment have in common."""

    partition_expression = pc.scalar(True)

    def _scanner(self, *arguments: Any, **options: Any) -> Scanner:
        raise NotImplementedError

    def to_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        return self._scanner(*arguments, **options).to_batches()

    def to_table(self, *arguments: Any, **options: Any) -> pa.Table:
        return self._scanner(*arguments, **options).to_table()

    def head(self, num_rows: int, *arguments: Any, **options: Any) -> pa.Table:
        return self._scanner(*arguments, **options).head(num_rows)

    def take(self, indices: Any, *arguments: Any, **options: Any) -> pa.Table:
        return self._scanner(*arguments, **options).take(indices)

    def count_rows(self, *arguments: Any, **options: Any) -> int:
        return self._scanner([], *arguments, **options).count_rows()


class Fragment(_Readable):
    """All the rows of a dataset. One scan keeps them in order, and has its own threads."""

    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset
        self.physical_schema = dataset.schema

    def _scanner(self, *arguments: Any, schema: pa.Schema | None = None, **options: Any) -> Scanner:
        dataset = self._dataset if schema is None else self._dataset.replace_schema(schema)
        return dataset._scanner(*arguments, **options)

    def scanner(self, schema: pa.Schema | None = None, *arguments: Any, **options: Any) -> Scanner:
        return self._scanner(*arguments, schema=schema, **options)

    def to_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        return self.scanner(*arguments, **options).to_batches()

    def to_table(self, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).to_table()


class Dataset(_Readable, ds.UnionDataset):  # type: ignore[misc]
    """The rows of a scan, as a pyarrow dataset. tamis.dataset() makes one."""

    def __init__(self, table: Table, filters: Sequence[pc.Expression] = ()) -> None:
        self._table, self._filters = table, filters
        schema = pa.schema(table.schema)
        stand_in = ds.FileSystemDataset.from_paths(
            [f"{os.devnull}/{_ADVICE}"], schema, ds.IpcFileFormat(), pyarrow.fs.LocalFileSystem()
        )
        super().__init__(schema, [stand_in])

    @property
    def stats(self) -> dict[str, int]:
        """The counters of the latest scan, as Scan.stats. Empty before the first."""
        return self._table.stats

    @property
    def children(self) -> list["Dataset"]:
        return [self]

    def _scanner(
        self,
        columns: Columns = None,
        filter: pc.Expression | None = None,
        batch_size: int | None = None,
        **tuning: Any,
    ) -> Scanner:
        if unknown := tuning.keys() - _TUNING:
            raise TypeError(f"a scanner has no option {min(unknown)!r}")
        options: dict[str, Any] = {} if batch_size is None else {"batch_size": batch_size}
        if not tuning.get("use_threads", True):
            options["threads"] = 1
        filters = [*self._filters, *([] if filter is None else [_checked(filter)])]
        return Scanner(self, columns, reduce(and_, filters) if filters else None, **options)

    def scanner(self, *arguments: Any, **options: Any) -> Scanner | ds.Scanner:
        """With an option that tunes pyarrow, gives pyarrow's own scanner, which runs only once.

        So write_dataset(), which takes no other, gets one.
        """
        scanner = self._scanner(*arguments, **options)
        if tuning := {name: options[name] for name in _TUNING & options.keys()}:
            return ds.Scanner.from_batches(scanner.to_reader(), **tuning)
        return scanner

    def get_fragments(self, filter: pc.Expression | None = None) -> Iterator[Fragment]:
        return iter([Fragment(self)])

    def filter(self, expression: pc.Expression) -> "Dataset":
        return Dataset(self._table, [*self._filters, _checked(expression)])

    def replace_schema(self, schema: pa.Schema) -> "Dataset":
        if schema != self.schema:
            raise unsupported("a tamis.dataset keeps its schema: give it `columns` to choose some")
        return self

    def sort_by(self, sorting: Any, **options: Any) -> ds.Dataset:
        return _in_memory(self).sort_by(sorting, **options)

    def join(self, right_dataset: Any, *arguments: Any, **options: Any) -> ds.Dataset:
        return _in_memory(self).join(_in_memory(right_dataset), *arguments, **options)

    def join_asof(self, right_dataset: Any, *arguments: Any, **options: Any) -> ds.Dataset:
        return _in_memory(self).join_asof(_in_memory(right_dataset), *arguments, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, (self._table, self._filters)


def _checked(filter: object) -> pc.Expression:
    if not isinstance(filter, pc.Expression):
        raise TypeError(f"a dataset's filter is a pyarrow expression, not {type(filter).__name__}")
    return filter


def _in_memory(dataset: Any) -> Any:
    return ds.InMemoryDataset(dataset.to_table()) if isinstance(dataset, Dataset) else dataset
