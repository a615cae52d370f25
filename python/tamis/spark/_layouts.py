"""Converts batches from their stored Arrow layouts to the ones that PySpark takes."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


def _without_runs(array: Any, target: Any) -> Any:
    first, count = array.find_physical_offset(), array.find_physical_length()
    numbers = pa.RunEndEncodedArray.from_arrays(
        array.run_ends.slice(first, count), pa.array(range(count), pa.int32())
    )
    rows = pc.run_end_decode(numbers.slice(array.offset, len(array)))
    return _conform(array.values.slice(first, count), target).take(rows)


def _as_list(array: Any, target: Any) -> Any:
    lengths = array.value_lengths().fill_null(0).cast(pa.int32())
    offsets = pa.concat_arrays([pa.array([0], pa.int32()), pc.cumulative_sum_checked(lengths)])
    values = _conform(array.flatten(), target.value_type)
    return pa.ListArray.from_arrays(offsets, values, target, mask=array.is_null())


def _as_map(array: Any, target: Any) -> Any:
    array = pa.concat_arrays([array])  # drops the entries outside a slice
    entries = _conform(array.values, pa.struct([target.key_field, target.item_field]))
    return pa.Array.from_buffers(target, len(array), array.buffers()[:2], children=[entries])


def _conform(array: Any, target: Any) -> Any:
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return _conform(array.storage, target)
    if pa.types.is_dictionary(kind):
        return _conform(array.dictionary, target).take(array.indices)
    if pa.types.is_run_end_encoded(kind):
        return _without_runs(array, target)
    if pa.types.is_list(target):
        return _as_list(array, target)
    if pa.types.is_map(target):
        return _as_map(array, target)
    if pa.types.is_struct(target) and target.num_fields:
        children = [_conform(array.field(i), field.type) for i, field in enumerate(target)]
        mask = array.is_null() if array.null_count else None
        return pa.StructArray.from_arrays(children, fields=list(target), mask=mask)
    if pa.types.is_large_string(kind) or pa.types.is_large_binary(kind):
        array = pa.concat_arrays([array])  # a slice's offsets may be too far for 32 bits
    return array.cast(target)


def conform(batch: Any, schema: Any) -> Any:
    """Converts a batch to the layouts of `schema`, which has the same fields in the same order."""
    columns = [_conform(column, f.type) for column, f in zip(batch.columns, schema, strict=True)]
    return pa.RecordBatch.from_arrays(columns, schema=schema) if columns else batch
