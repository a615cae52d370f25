"""Reads the batches of a pyarrow dataset in order, on threads, with bounded memory.

pyarrow's own scanner decodes the whole dataset, however slowly its batches are consumed. So the
dataset is cut into pieces (a file, or some Parquet row groups), and only a few are read at a time.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from typing import Any

from tamis._arguments import invalid
from tamis._file_batches import Request, read_file

_PIECE_BYTES = 8 << 20  # decoded; a piece that has more is read this much at a time
_MAX_PIECES = 16  # of that size, ahead of the consumer
_MAX_FILES = 16  # in a piece
_MIN_VALUE_BYTES = 8


def own_filter(dataset: Any) -> Any:
    """Returns the expression given to Dataset.filter(), which no public attribute exposes."""
    return dataset._scan_options.get("filter")


def _both(a: Any, b: Any) -> Any:
    return b if a is None else a if b is None else a & b


def _children(dataset: Any, outer_filter: Any = None) -> Iterator[tuple[Any, Any]]:
    """The datasets below any unions, each with the filter that its rows must pass."""
    import pyarrow.dataset as ds

    condition = _both(outer_filter, own_filter(dataset))
    if type(dataset) is ds.UnionDataset:
        for child in dataset.children:
            yield from _children(child, condition)
    elif type(dataset) is getattr(ds, "FilteredDataset", None):
        yield from _children(dataset.child, _both(condition, dataset.filter_expression))
    else:
        yield dataset, condition


@dataclass
class _Piece:
    """A file, or some row groups of Parquet files."""

    files: list[Any]
    scan: Callable[[], Iterator[Any]]
    size: int = _PIECE_BYTES  # a guess of the memory that reading it takes
    rest: Iterator[Any] | None = None

    def read_some(self) -> tuple[list[Any], bool]:
        """Returns the next batches, and whether more may follow."""
        self.rest = self.rest or self.scan()
        batches, size = [], 0
        for batch in self.rest:
            batches.append(batch)
            if (size := size + batch.nbytes) > 2 * self.size:
                return batches, True
        return batches, False


def _cut(file: Any, n_columns: int) -> list[tuple[Any, int]]:
    """Cuts a Parquet file into runs of row groups that each fill a piece. Returns (run, size)."""
    share = min(1.0, n_columns / max(len(file.physical_schema), 1))
    runs: list[list[int]] = [[]]
    sizes = [0]
    for group in file.row_groups:
        least = group.num_rows * n_columns * _MIN_VALUE_BYTES
        size = max(least, int(group.total_byte_size * share))
        if runs[-1] and sizes[-1] + size > _PIECE_BYTES:
            runs.append([])
            sizes.append(0)
        runs[-1].append(group.id)
        sizes[-1] += size
    parts = [file.subset(row_group_ids=ids) for ids in runs] if len(runs) > 1 else [file]
    return list(zip(parts, sizes, strict=True))


def _cut_ahead(
    pool: Executor, width: int, files: Iterator[Any], n_columns: int
) -> Iterator[tuple[Any, int]]:
    """Cutting a file reads its footer, so that is done ahead as well."""
    cuts: deque[tuple[Any, Future[list[tuple[Any, int]]]]] = deque()
    while True:
        cuts.extend(
            [
                (file, pool.submit(_cut, file, n_columns))
                for file in islice(files, width - len(cuts))
            ]
        )
        if not cuts:
            return
        file, cut = cuts.popleft()
        # One that cannot be read fails again at its turn, after the rows before it.
        yield from [(file, _PIECE_BYTES + 1)] if cut.exception() else cut.result()


def _of_row_groups(parts: list[Any], size: int, request: Request) -> _Piece:
    # A row group is decoded whole in any case, so threads may share the columns of a large one.
    scan = partial(request.scan, parts, use_threads=size > _PIECE_BYTES, batch_readahead=0)
    return _Piece(parts, scan, max(size, _PIECE_BYTES))


def _gather(cuts: Iterator[tuple[Any, int]], request: Request) -> Iterator[_Piece]:
    """Small files share a piece, as starting a scanner takes longer than reading one."""
    parts: list[Any] = []
    total = 0
    for part, size in cuts:
        if parts and (total + size > _PIECE_BYTES or len(parts) == _MAX_FILES):
            yield _of_row_groups(parts, total, request)
            parts, total = [], 0
        parts.append(part)
        total += size
    if parts:
        yield _of_row_groups(parts, total, request)


def _pieces(
    pool: Executor, width: int, dataset: Any, columns: list[str] | None
) -> Iterator[_Piece]:
    import pyarrow.dataset as ds

    for child, condition in _children(dataset):
        request = Request(dataset.schema, columns, condition)
        for kind, files in groupby(child._get_fragments(condition), type):
            if kind is ds.ParquetFileFragment:
                n_columns = len(request.names_to_read)
                yield from _gather(_cut_ahead(pool, width, files, n_columns), request)
            else:
                yield from (_Piece([file], partial(read_file, file, request)) for file in files)


def read_ahead(
    dataset: Any, columns: list[str] | None, check: Callable[[Any], None] | None
) -> Iterator[Any]:
    """Yields the batches. Calls `check` on each file after reading rows, before yielding them."""
    import pyarrow as pa

    process, width = os.getpid(), min(2 * pa.cpu_count(), _MAX_PIECES)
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
                for file in piece.files:
                    check(file)
            if has_more:
                window.appendleft((piece, pool.submit(piece.read_some)))
            yield from batches
            if os.getpid() != process:
                raise invalid("this run began before a fork, and its threads are not in the child")
    finally:
        if os.getpid() == process:
            pool.shutdown(wait=False, cancel_futures=True)
