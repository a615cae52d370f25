"""Gives `_rowaddr` and `_rowid` to the datasets that pyarrow or pylance reads for Tamis.

Their rows arrive as a stream, whose batches say nothing of the files that they came from. So the
addresses are added as ordinary columns, which take the place of the library's own.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tamis import _core
from tamis._arguments import invalid
from tamis._checkout import PylanceRows
from tamis._dataset import empty_source, is_pyarrows_own
from tamis._file_batches import Request, read_file
from tamis._readahead import _children

ADDRESS, ROW_ID = "_rowaddr", "_rowid"


def _is_lance(dataset: Any) -> bool:
    return type(dataset) is PylanceRows or hasattr(dataset, "lance_schema")


def _addresses(fragment: int, start: int, count: int) -> Any:
    import pyarrow as pa

    if start + count > 1 << 32:
        raise invalid(f"fragment {fragment}: its rows do not fit the 32 bits of a row address")
    first = fragment << 32 | start
    return pa.array(range(first, first + count), pa.uint64())


def _fragments(dataset: Any, columns: list[str]) -> Iterator[Iterator[Any]]:
    """Yields the batches of each fragment of a pyarrow dataset."""
    for child, condition in _children(dataset):
        request = Request(dataset.schema, columns, condition)
        for fragment in child._get_fragments(None):
            yield read_file(fragment, request)


class _Scanner:
    def __init__(self, to_reader: Callable[[], Any]) -> None:
        self.to_reader = to_reader


class AddressedRows:
    """Presents a dataset with those of the two columns that it offers and does not store."""

    def __init__(self, dataset: Any) -> None:
        import pyarrow as pa

        stored = {name.lower() for name in dataset.schema.names}
        offered = [ADDRESS, ROW_ID] if _is_lance(dataset) else [ADDRESS]
        self.added = [name for name in offered if name not in stored]
        self.schema = dataset.schema
        for name in self.added:
            self.schema = self.schema.append(pa.field(name, pa.uint64()))
        self._dataset = dataset

    def _read(self, columns: list[str] | None) -> Any:
        import pyarrow as pa

        def batches() -> Iterator[Any]:
            for number, fragment in enumerate(_fragments(self._dataset, stored)):
                row = 0
                for batch in fragment:
                    addresses = _addresses(number, row, batch.num_rows)
                    yield pa.record_batch([*batch.columns, addresses], schema=schema)
                    row += batch.num_rows

        stored = self._dataset.schema.names if columns is None else columns
        schema = self._dataset.scanner(columns=stored).projected_schema
        schema = schema.append(self.schema.field(ADDRESS)).with_metadata(self.schema.metadata or {})
        return pa.RecordBatchReader.from_batches(schema, batches())

    def scanner(self, *, columns: list[str] | None) -> Any:
        stored = columns and [name for name in columns if name not in self.added]
        if not _is_lance(self._dataset):
            return _Scanner(partial(self._read, stored))
        has_ids = ROW_ID in self.added and (columns is None or ROW_ID in columns)
        options = {"with_row_id": True} if has_ids else {}
        return self._dataset.scanner(columns=stored, with_row_address=True, **options)


def with_addresses(
    dataset: Any, plan: "partial[_core.Plan]"
) -> tuple[AddressedRows, "partial[_core.Plan]"] | None:
    """Returns the rows to scan and how to plan that, or None if the query names neither column."""
    columns = plan.keywords["columns"]
    if not any("_row" in str(text).lower() for text in (plan.keywords["where"], *(columns or ()))):
        return None
    if not (_is_lance(dataset) or is_pyarrows_own(dataset)):
        return None
    rows, names = AddressedRows(dataset), dataset.schema.names
    plan = partial(plan, columns=names if columns is None else columns)
    reads = plan(empty_source(rows)).reads_column
    return (rows, plan) if any(map(reads, range(len(names), len(rows.schema)))) else None
