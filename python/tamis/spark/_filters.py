"""From Spark's filters to SQL with exactly their meaning, as Spark does not check them again."""

import math
from datetime import date, datetime
from decimal import Decimal
from typing import Any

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
    """The filter stays with Spark."""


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


def _render(condition: Any, read: StructType) -> str:
    kind, path = type(condition), getattr(condition, "attribute", ())
    column = ".".join('"' + name.replace('"', '""') + '"' for name in path)
    if kind is ds.Not:
        return f"NOT ({_render(condition.child, read)})"
    if kind is ds.IsNull:
        return f"{column} IS NULL"
    if kind is ds.IsNotNull:
        return f"{column} IS NOT NULL"
    if _is_collated(read, path):
        raise _Inexact
    if kind in _OPERATORS:
        return f"{column} {_OPERATORS[kind]} {_literal(condition.value)}"
    if kind in _FUNCTIONS:
        return f"{_FUNCTIONS[kind]}({column}, {_literal(condition.value)})"
    # Whether NULL is in an empty list is a setting of the session.
    if kind is ds.In and condition.value:
        return f"{column} IN ({', '.join(map(_literal, condition.value))})"
    raise _Inexact


def to_sql(condition: ds.Filter, stored: Schema, read: StructType) -> str | None:
    """None for a filter that must stay with Spark.

    A column may be read in another type than is stored, but never as another value.
    """
    try:
        sql = _render(condition, read)
        Filter(sql, stored)
    except (_Inexact, Error):
        return None
    return sql
