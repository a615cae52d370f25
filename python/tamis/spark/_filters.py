"""Translates Spark's filters to SQL. The meaning must be exact: Spark does not retest them."""

import math
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa
from pyspark.sql import datasource as ds
from pyspark.sql.types import DataType, StringType, StructType

from tamis._core import Error, Filter, Schema

_OPERATORS = {
    ds.EqualTo: "=",
    ds.EqualNullSafe: "<=>",
    ds.LessThan: "<",
    ds.LessThanOrEqual: "<=",
    ds.GreaterThan: ">",
    ds.GreaterThanOrEqual: ">=",
}
_FUNCTIONS = {
    ds.StringStartsWith: "starts_with",
    ds.StringEndsWith: "ends_with",
    ds.StringContains: "contains",
}
# PySpark has rounded a decimal literal to this many digits.
_DECIMAL_DIGITS = 28
# An earlier literal has been through Java's old calendar and zones, which may have moved it.
_FIRST_YEAR = 1901


class _Inexact(Exception):
    """Raised for a filter that has no exact translation, and so stays with Spark."""


def _literal(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case bool() | int():
            return str(value).upper()
        case float():
            # A bare number would be rounded to the stored type, which may be float16.
            name = "NaN" if math.isnan(value) else repr(value).replace("inf", "Infinity")
            return f"CAST('{name}' AS DOUBLE)"
        case Decimal() if len(value.as_tuple().digits) < _DECIMAL_DIGITS:
            return f"{value:f}"
        case str() if "\N{REPLACEMENT CHARACTER}" in value:
            pass  # it may stand for bytes that are not UTF-8
        case str() if "\0" not in value:
            return "'" + value.replace("'", "''") + "'"
        case str():
            return _literal(value.encode())
        case bytes() | bytearray():
            return f"X'{value.hex()}'"
        case datetime() if value.year >= _FIRST_YEAR:
            return f"TIMESTAMP '{value.isoformat()}'"
        case date() if value.year >= _FIRST_YEAR:
            return f"DATE '{value.isoformat()}'"
    raise _Inexact


def _is_collated(kind: DataType, path: ds.ColumnPath) -> bool:
    for name in path:
        if not isinstance(kind, StructType) or name not in kind.names:
            raise _Inexact
        kind = kind[name].dataType
    return isinstance(kind, StringType) and not kind.isUTF8BinaryCollation()


def _plain(kind: Any) -> Any:
    if isinstance(kind, pa.BaseExtensionType):
        return _plain(kind.storage_type)
    is_encoded = pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind)
    return _plain(kind.value_type) if is_encoded else kind


def _floored_to(stored: Any, path: ds.ColumnPath) -> timedelta | None:
    """Returns the unit to which a column's values are rounded down for Spark, if they are."""
    kind = pa.struct(stored)
    for name in path:
        if not pa.types.is_struct(kind) or kind.get_field_index(name) < 0:
            raise _Inexact
        kind = _plain(kind.field(name).type)
    if pa.types.is_timestamp(kind) and kind.unit == "ns":
        return timedelta(microseconds=1)
    return timedelta(days=1) if pa.types.is_date64(kind) else None


def _compare_floored(column: str, operator: str, value: date | None, unit: timedelta) -> str:
    """Compares a rounded value, which stands for all the stored ones up to the next unit."""
    if value is None or operator in ("<", ">="):
        return f"{column} {operator} {_literal(value)}"
    try:
        start, end = _literal(value), _literal(value + unit)
    except OverflowError:
        raise _Inexact from None
    within = f"{column} >= {start} AND {column} < {end}"
    return {
        "<=": f"{column} < {end}",
        ">": f"{column} >= {end}",
        "=": within,
        "<=>": f"{column} IS NOT NULL AND {within}",
    }[operator]


def _render(condition: Any, stored: Any, read: StructType) -> str:
    kind, path = type(condition), getattr(condition, "attribute", ())
    column = ".".join('"' + name.replace('"', '""') + '"' for name in path)
    if kind is ds.Not:
        return f"NOT ({_render(condition.child, stored, read)})"
    if kind is ds.IsNull:
        return f"{column} IS NULL"
    if kind is ds.IsNotNull:
        return f"{column} IS NOT NULL"
    if _is_collated(read, path):
        raise _Inexact
    unit = _floored_to(stored, path)
    if unit and kind in _OPERATORS:
        return _compare_floored(column, _OPERATORS[kind], condition.value, unit)
    if unit and kind is ds.In and condition.value:
        return " OR ".join(_compare_floored(column, "=", value, unit) for value in condition.value)
    if kind in _OPERATORS:
        return f"{column} {_OPERATORS[kind]} {_literal(condition.value)}"
    if kind in _FUNCTIONS:
        return f"{_FUNCTIONS[kind]}({column}, {_literal(condition.value)})"
    # Whether NULL is in an empty list is a setting of the session.
    if kind is ds.In and condition.value:
        return f"{column} IN ({', '.join(map(_literal, condition.value))})"
    raise _Inexact


def to_sql(condition: ds.Filter, stored: Schema, read: StructType) -> str | None:
    """Returns a filter on the values as they are stored, or None if it must stay with Spark."""
    try:
        sql = _render(condition, pa.schema(stored), read)
        Filter(sql, stored)
    except (_Inexact, Error):
        return None
    return sql
