"""Gives DataFusion one time zone, as a filter has. By itself it uses the zone of each column."""

import pyarrow as pa
import pyarrow.compute as pc


def field_in_zone(field: pa.Field, zone: str) -> pa.Field:
    """Labels each timestamp that has a zone with this one. The values stay as they are."""
    return field.with_type(_in_zone(field.type, zone))


def _in_zone(kind: pa.DataType, zone: str) -> pa.DataType:
    if pa.types.is_timestamp(kind) and kind.tz:
        return pa.timestamp(kind.unit, zone)
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _in_zone(kind.value_type, zone), kind.ordered)
    if pa.types.is_run_end_encoded(kind):
        return pa.run_end_encoded(kind.run_end_type, _in_zone(kind.value_type, zone))
    if pa.types.is_struct(kind):
        return pa.struct(field_in_zone(field, zone) for field in kind)
    if pa.types.is_map(kind):
        keys, items = (field_in_zone(field, zone) for field in (kind.key_field, kind.item_field))
        return pa.map_(keys, items, kind.keys_sorted)
    if pa.types.is_large_list(kind):
        return pa.large_list(field_in_zone(kind.value_field, zone))
    if pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(field_in_zone(kind.value_field, zone), getattr(kind, "list_size", -1))
    return kind


def instants(times: pa.Array, zone: str) -> pa.Array:
    """Reads times on a zone's clocks as a filter does.

    DataFusion's cast fails on a time that the clocks skip or show twice.
    """
    near = pc.assume_timezone(times, zone, ambiguous="latest", nonexistent="earliest")
    # That is the last instant before a gap, so the rest of the time is yet to be added.
    return pc.add(near, pc.subtract(times, pc.local_timestamp(near)))
