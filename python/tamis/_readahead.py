"""The batches of a pyarrow dataset in order, read on threads and only a bounded way ahead.

pyarrow's own scanner, with its threads, decodes the whole dataset however slowly it is pulled.
Without them it waits to be asked. So the dataset is cut into pieces, and a few are asked at a time.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from tamis._arguments import invalid

_PIECE_BYTES = 8 << 20  # decoded; a piece that has more is read this much at a time
_MOST_PIECES = 16  # of that size, ahead of the consumer
_LEAST_VALUE_BYTES = 8


def own_filter(dataset: Any) -> Any:
    """What Dataset.filter() was given, which no public attribute tells."""
    return dataset._scan_options.get("filter")


def _both(a: Any, b: Any) -> Any:
    return b if a is None else a if b is None else a & b


def _fragments(dataset: Any, outer_filter: Any = None) -> Iterator[tuple[Any, Any]]:
    """Each with the filter that its rows must pass."""
    import pyarrow.dataset as ds

    condition = _both(outer_filter, own_filter(dataset))
    if type(dataset) is ds.UnionDataset:
        for child in dataset.children:
            yield from _fragments(child, condition)
    elif type(dataset) is getattr(ds, "FilteredDataset", None):
        yield from _fragments(dataset.child, _both(condition, dataset.filter_expression))
    else:
        yield from ((fragment, condition) for fragment in dataset._get_fragments(condition))


@dataclass
class _Piece:
    """A file, or some row groups of one."""

    file: Any
    scan: Callable[[], Iterator[Any]]
    size: int = _PIECE_BYTES  # a guess of the memory that reading it takes
    rest: Iterator[Any] | None = None

    def read_some(self) -> tuple[list[Any], bool]:
        """With whether more may follow."""
        self.rest = self.rest or self.scan()
        batches, size = [], 0
        for batch in self.rest:
            batches.append(batch)
            if (size := size + batch.nbytes) > 2 * self.size:
                return batches, True
        return batches, False


def _row_group_runs(file: Any, n_columns: int) -> Iterator[tuple[list[int], int]]:
    """The ids of row groups that fill a piece, or of one that is larger, with their size."""
    share = min(1.0, n_columns / max(len(file.physical_schema), 1))
    ids: list[int] = []
    total = 0
    for group in file.row_groups:
        least = group.num_rows * n_columns * _LEAST_VALUE_BYTES
        size = max(least, int(group.total_byte_size * share))
        if ids and total + size > _PIECE_BYTES:
            yield ids, total
            ids, total = [], 0
        ids.append(group.id)
        total += size
    yield ids, total


def _cut(file: Any, condition: Any, schema: Any, columns: list[str] | None) -> list[_Piece]:
    import pyarrow.dataset as ds

    def scan(part: Any, **options: object) -> Iterator[Any]:
        scanner = ds.Scanner.from_fragment(
            part, schema=schema, columns=columns, filter=condition, **options
        )
        batches: Iterator[Any] = iter(scanner.to_reader())
        return batches

    if not isinstance(file, ds.ParquetFileFragment):
        return [_Piece(file, partial(scan, file, use_threads=False, batch_readahead=1))]
    pieces = []
    for ids, size in _row_group_runs(file, len(schema if columns is None else columns)):
        # A row group is decoded whole in any case, so threads may share the columns of a large one.
        options = {"use_threads": size > _PIECE_BYTES, "batch_readahead": 0}
        part = file.subset(row_group_ids=ids)
        pieces.append(_Piece(file, partial(scan, part, **options), max(size, _PIECE_BYTES)))
    return pieces


def _raise(error: Exception) -> Iterator[Any]:
    raise error


def _pieces(
    pool: Executor, width: int, dataset: Any, columns: list[str] | None
) -> Iterator[_Piece]:
    """Cutting a file reads its footer, so that is done ahead as well."""
    schema, files = dataset.schema, _fragments(dataset)
    cuts: deque[Future[list[_Piece]]] = deque()
    while True:
        for file, condition in islice(files, width - len(cuts)):
            cuts.append(pool.submit(_cut, file, condition, schema, columns))
        if not cuts:
            return
        try:
            pieces = cuts.popleft().result()
        except Exception as error:  # It fails the run only once the rows before it are delivered.
            pieces = [_Piece(None, partial(_raise, error))]
        yield from pieces


def read_ahead(
    dataset: Any, columns: list[str] | None, check: Callable[[Any], None] | None
) -> Iterator[Any]:
    """`check` is called with a file after rows were read from it, before they are handed on."""
    import pyarrow as pa

    process, width = os.getpid(), min(2 * pa.cpu_count(), _MOST_PIECES)
    pool = ThreadPoolExecutor(width, "tamis")
    pieces = _pieces(pool, width, dataset, columns)
    window: deque[tuple[_Piece, Future[tuple[list[Any], bool]]]] = deque()
    try:
        while True:
            while len(window) < 2 or sum(piece.size for piece, _ in window) < width * _PIECE_BYTES:
                if (coming := next(pieces, None)) is None:
                    break
                window.append((coming, pool.submit(coming.read_some)))
            if not window:
                return
            piece, reading = window.popleft()
            batches, has_more = reading.result()
            if check:
                check(piece.file)
            if has_more:
                window.appendleft((piece, pool.submit(piece.read_some)))
            yield from batches
            if os.getpid() != process:
                raise invalid("this run began before a fork, and its threads are not in the child")
    finally:
        if os.getpid() == process:
            pool.shutdown(wait=False, cancel_futures=True)
