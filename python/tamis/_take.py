"""tamis.take()."""

import errno
import operator
from array import array
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

from tamis import _core
from tamis._addressed import ADDRESS
from tamis._arguments import invalid, names, positive_or_default, unsupported
from tamis._arrow import import_arrays
from tamis._checkout import Checkout
from tamis._pickling import Call
from tamis._scan import Scan, query_arguments, scan
from tamis._source import Data, SourceLike, Version, bind_source, open_for_scans


def _packed(rowaddrs: Any) -> "array[int]":
    packed = array("Q")
    if hasattr(rowaddrs, "__arrow_c_array__") or hasattr(rowaddrs, "__arrow_c_stream__"):
        for chunk in import_arrays(rowaddrs)[1]:
            packed.frombytes(_core.pack_addresses(chunk))
        return packed
    if isinstance(rowaddrs, str | bytes):
        raise TypeError(f"row addresses are integers, not {type(rowaddrs)}")
    # NumPy makes a list much faster than it makes scalars.
    for address in rowaddrs.tolist() if hasattr(rowaddrs, "tolist") else rowaddrs:
        if isinstance(address, bool):
            raise TypeError("row addresses are integers, not booleans")
        if not 0 <= (number := operator.index(address)) < 1 << 64:
            raise invalid(f"no row has the address {number}")
        packed.append(number)
    return packed


def _take_by_filter(
    read: Callable[..., Scan],
    stored: list[str],
    addresses: "array[int]",
    plan: "partial[_core.Plan]",
) -> Scan:
    """For rows that another library reads: finds them in a scan, and takes them from its result."""
    import pyarrow as pa

    if ADDRESS in map(str.lower, stored):
        raise unsupported(f"rows cannot be taken from this dataset, as it stores {ADDRESS}")
    columns = stored if plan.keywords["columns"] is None else plan.keywords["columns"]
    wanted = ", ".join(map(str, set(addresses))) or "NULL"
    found = read(f"{ADDRESS} IN ({wanted})", [*columns, ADDRESS])
    output = pa.schema(read(None, columns).schema).names
    plan = partial(plan, columns=output)

    def replan(only_counts: bool) -> _core.Plan:
        batches = tuple(found)
        places = {
            address: number << 32 | row
            for number, batch in enumerate(batches)
            for row, address in enumerate(pa.record_batch(batch)[ADDRESS].to_pylist())
        }
        if (missing := next((a for a in addresses if a not in places), None)) is not None:
            raise invalid(
                f"no row has the address {missing} "
                f"(fragment {missing >> 32}, row {missing & 0xFFFFFFFF})"
            )
        in_result = array("Q", map(places.__getitem__, addresses))
        return plan(
            _core.source_of_batches(found.schema, batches), row_addresses=in_result.tobytes()
        )

    empty = plan(_core.source_of_batches(found.schema, ()), row_addresses=b"")
    return Scan(empty, replan, found.version)


def _take_from(
    opened: Any, addresses: "array[int]", plan: "partial[_core.Plan]", read: Callable[..., Scan]
) -> Scan:
    if isinstance(opened, _core.Source):
        planned = plan(opened, row_addresses=addresses.tobytes())
        return Scan(planned, version=opened.version() or None)

    def by_filter() -> Scan:
        dataset = opened.dataset if isinstance(opened, Checkout) else opened
        return _take_by_filter(read, dataset.schema.names, addresses, plan)

    if not (isinstance(opened, Checkout) and opened.source):
        return by_filter()
    try:
        planned = plan(opened.source, row_addresses=addresses.tobytes())
    except _core.Error as error:
        if error.errno != errno.ENOTSUP and not opened.foreign_columns:
            raise
        return by_filter()
    if any(map(planned.reads_column, opened.foreign_columns)):
        return by_filter()
    return Scan(planned, version=opened.dataset.version, fallback=by_filter)


def take(
    source: SourceLike,
    rowaddrs: Iterable[int] | Data,
    columns: Iterable[str] | None = None,
    *,
    version: Version = None,
    batch_size: int | None = None,
    threads: int | None = None,
    vectors: object = None,
    validate: bool = False,
    max_buffer_size: int | None = None,
    memory_map: bool = False,
    filesystem: object = None,
) -> Scan:
    """Plans to read the rows at these addresses, in this order and with any repeats.

    `rowaddrs` has values of the column `_rowaddr`: integers, a NumPy array, or Arrow data with one
    column, such as a scan. An address without a row, or with a deleted one, raises Error, at the
    latest before the first batch. The other arguments are those of scan(), but the source cannot
    be a stream.
    """
    rowaddrs, columns = _packed(rowaddrs), None if columns is None else names(columns)
    options = dict(locals())
    bound, kept = bind_source(options.pop("source"), filesystem)
    plan = partial(
        _core.plan_scan,
        **query_arguments(columns, batch_size, vectors, None, None, False),
        threads=positive_or_default("threads", threads),
    )
    opened = open_for_scans(bound, version, True, validate, max_buffer_size, memory_map=memory_map)
    read = partial(
        scan,
        cast(SourceLike, opened),
        threads=threads,
        validate=validate,
        max_buffer_size=max_buffer_size,
        memory_map=memory_map,
    )
    result = _take_from(opened, rowaddrs, plan, read)
    result._make_again = Call(take, kept, options, result.version)
    return result
