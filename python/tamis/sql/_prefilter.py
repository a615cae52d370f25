"""From a predicate as DataFusion means it to a Tamis filter that keeps at least the same rows.

The two differ on floats, on coercions and on time zones, so only the comparisons listed here are
translated. Negations sink to the leaves: then keeping more rows at a leaf keeps more at the top.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import TypeAlias

import pyarrow as pa
from sqlglot import exp

from tamis.sql._query import has_only, quote

# Gives the field of the table that an expression passes on unchanged, or None.
Resolver: TypeAlias = Callable[[exp.Expr], "pa.Field | None"]

_OPERATORS: dict[type, str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_NEGATED = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.(?P<fraction>\d{1,9}))?"
_INSTANT = rf"{_DATE}([T ]{_TIME}(?P<offset>Z|[+-](0\d|1[0-4]):[0-5]\d)?)?"
_FRACTION_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_ROUNDING = 1e-14


def _value_type(field: pa.Field) -> pa.DataType:
    return field.type.value_type if pa.types.is_dictionary(field.type) else field.type


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _string(node: exp.Expr) -> str | None:
    return node.name if isinstance(node, exp.Literal) and node.is_string else None


def _quote_string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _number(node: exp.Expr) -> int | float | None:
    """DataFusion takes a literal with a point or an exponent as a double."""
    sign, node = (-1, node.this) if isinstance(node, exp.Neg) else (1, node)
    if not isinstance(node, exp.Literal) or node.is_string:
        return None
    if re.fullmatch(r"\d{1,19}", node.name):
        return sign * int(node.name)
    if re.fullmatch(r"(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][+-]?\d+)?", node.name):
        return sign * float(node.name) if math.isfinite(float(node.name)) else None
    return None


def _numbers(kind: pa.DataType, nodes: Sequence[exp.Expr]) -> list[str] | None:
    """One double among them makes DataFusion compare all as doubles, and the column too."""
    values = [value for value in map(_number, nodes) if value is not None]
    if len(values) < len(nodes):
        return None
    has_double = any(isinstance(value, float) for value in values)
    if pa.types.is_floating(kind):
        # An integer is rounded to the column's type.
        limit = 2**24 if kind == pa.float32() else 2**53
        if kind == pa.float16() or any(isinstance(v, int) and abs(v) > limit for v in values):
            return None
        return [f"CAST({value!r} AS DOUBLE)" for value in values]
    limit = 2**53 if has_double else 2**63
    return list(map(repr, values)) if all(abs(value) < limit for value in values) else None


def _temporal(kind: pa.DataType, node: exp.Expr) -> str | None:
    """DataFusion cuts a literal to the column's unit, and reads it in the column's zone."""
    cast = None
    if type(node) is exp.Cast and has_only(node, "this", "to") and not node.to.expressions:
        cast, node = node.to.this.name, node.this
    text = _string(node)
    if pa.types.is_time(kind):
        pattern = _TIME if cast in (None, "TIME") else None
    elif kind == pa.date32() or cast == "DATE":
        pattern = _DATE if cast in (None, "DATE") else None
    else:
        pattern = _INSTANT if cast in (None, "TIMESTAMP", "TIMESTAMPNTZ") else None
    if not text or not pattern or not (match := re.fullmatch(pattern, text, re.ASCII)):
        return None
    parts = match.groupdict("")
    if len(parts.get("fraction", "").rstrip("0")) > _FRACTION_DIGITS[getattr(kind, "unit", "s")]:
        return None
    if getattr(kind, "tz", None) not in (None, "UTC", "+00:00") and (
        cast or not parts.get("offset")
    ):
        return None
    if not pa.types.is_time(kind):
        try:
            year = datetime.fromisoformat(text).year
        except ValueError:
            return None
        if kind != pa.date32() and not 1678 <= year <= 2261:  # What nanoseconds can count.
            return None
    return _quote_string(text)


def _literal(kind: pa.DataType, node: exp.Expr) -> str | None:
    if _is_text(kind):
        return None if (text := _string(node)) is None else _quote_string(text)
    if pa.types.is_boolean(kind):
        return node.sql() if isinstance(node, exp.Boolean) else None
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind) or kind == pa.date32():
        return _temporal(kind, node)
    return None


def _literals(field: pa.Field, nodes: Sequence[exp.Expr]) -> list[str] | None:
    """Their text for Tamis, if it gives each the value that DataFusion does."""
    kind = _value_type(field)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return _numbers(kind, nodes)
    texts = [text for node in nodes if (text := _literal(kind, node))]
    return texts if len(texts) == len(nodes) else None


def _has_float_zero(field: pa.Field, nodes: Sequence[exp.Expr]) -> bool:
    """Whether -0 equals 0 in DataFusion depends on the operator that it ends up with."""
    return bool(pa.types.is_floating(_value_type(field))) and 0 in map(_number, nodes)


def _is_rounded(field: pa.Field, nodes: Sequence[exp.Expr]) -> bool:
    """A double gains a rounding error as a decimal: 1234567.89 no longer equals its own digits."""
    has_double = any(isinstance(_number(node), float) for node in nodes)
    return has_double and pa.types.is_decimal(_value_type(field))


def _compare_roughly(name: str, operator: str, value: float) -> str | None:
    margin = (abs(value) + 1) * _ROUNDING
    above, below = f"{name} > {value - margin!r}", f"{name} < {value + margin!r}"
    return {"=": f"({above} AND {below})", ">": above, "<": below}.get(operator[0])


def _compare(field: pa.Field, operator: str, node: exp.Expr, *others: exp.Expr) -> str | None:
    """`others` are literals that DataFusion brings to one type with `node`."""
    if not (texts := _literals(field, [node, *others])):
        return None
    name = quote(field.name)
    if _is_rounded(field, [node, *others]):
        return None if operator == "<>" else _compare_roughly(name, operator, float(texts[0]))
    if _has_float_zero(field, [node]):
        if operator == "<>":
            return None
        operator = {"<": "<=", ">": ">="}.get(operator, operator)
    if operator in ("<", "<=") and pa.types.is_floating(_value_type(field)):
        # DataFusion puts a NaN whose sign bit is set below every number.
        return f"({name} {operator} {texts[0]} OR isnan({name}))"
    return f"{name} {operator} {texts[0]}"


def _join(parts: Sequence[str | None], is_and: bool) -> str | None:
    known = [part for part in parts if part]
    if not known or (not is_and and len(known) < len(parts)):
        return None
    return known[0] if len(known) == 1 else f"({(' AND ' if is_and else ' OR ').join(known)})"


def _between(field: pa.Field, node: exp.Between, negated: bool) -> str | None:
    low, high = node.args["low"], node.args["high"]
    if not has_only(node, "this", "low", "high"):
        return None
    above, below = ("<", ">") if negated else (">=", "<=")
    return _join(
        [_compare(field, above, low, high), _compare(field, below, high, low)], not negated
    )


def _like_pattern(field: pa.Field, node: exp.Like) -> str | None:
    """Both take a backslash as the escape; they agree on it before a wildcard or itself."""
    pattern = _string(node.expression)
    if pattern is None or not _is_text(_value_type(field)):
        return None
    return _quote_string(pattern) if re.fullmatch(r"([^\\]|\\[\\%_])*", pattern) else None


def _test(node: exp.Expr, negated: bool, resolve: Resolver) -> str | None:
    """Of the forms that have their column first, and only there."""
    if isinstance(node, exp.Escape) and _string(node.expression) == "\\":
        node = node.this
    if not isinstance(node, exp.Between | exp.In | exp.Is | exp.Like):
        return None
    if (field := resolve(node.this)) is None:
        return None
    negated ^= bool(node.args.get("negate"))
    name, no = quote(field.name), "NOT " if negated else ""
    if isinstance(node, exp.Between):
        return _between(field, node, negated)
    if isinstance(node, exp.Like):
        return (pattern := _like_pattern(field, node)) and f"{name} {no}LIKE {pattern}"
    if isinstance(node, exp.Is):
        if isinstance(node.expression, exp.Null):
            return f"{name} IS {no}NULL"
        if isinstance(node.expression, exp.Boolean) and pa.types.is_boolean(field.type):
            return f"{name} IS {no}{node.expression.sql()}"
        return None
    texts = _literals(field, node.expressions)
    if not texts or _is_rounded(field, node.expressions):
        return None
    if negated and _has_float_zero(field, node.expressions):
        return None
    return f"{name} {no}IN ({', '.join(texts)})"


def _excluding(node: exp.Expr, negated: bool, resolve: Resolver) -> set[str]:
    """The columns that it tests with NOT IN or <>."""
    while isinstance(node, exp.Paren | exp.Not):
        node, negated = node.this, negated ^ isinstance(node, exp.Not)
    if isinstance(node, exp.And | exp.Or):
        return {name for part in node.flatten() for name in _excluding(part, negated, resolve)}
    if not isinstance(node, exp.EQ | exp.In if negated else exp.NEQ):
        return set()
    return {field.name for field in map(resolve, node.iter_expressions()) if field is not None}


def _translate(node: exp.Expr, negated: bool, resolve: Resolver) -> str | None:
    while isinstance(node, exp.Paren | exp.Not):
        node, negated = node.this, negated ^ isinstance(node, exp.Not)
    if isinstance(node, exp.And | exp.Or):
        is_and = isinstance(node, exp.And) != negated
        parts = [_translate(part, negated, resolve) for part in node.flatten()]
        if not is_and:
            # DataFusion turns `a NOT IN (1, 2) OR a NOT IN (3, 4)` into TRUE, even for a null.
            tested = Counter(n for p in node.flatten() for n in _excluding(p, negated, resolve))
            parts += [f"{quote(name)} IS NULL" for name, count in tested.items() if count > 1]
        return _join(parts, is_and)
    if operator := _OPERATORS.get(type(node)):
        operator = _NEGATED[operator] if negated else operator
        if (field := resolve(node.this)) is not None:
            return _compare(field, operator, node.expression)
        if (field := resolve(node.expression)) is not None:
            return _compare(field, _MIRRORED[operator], node.this)
        return None
    if (field := resolve(node)) is not None:
        return _compare(field, "=", exp.Boolean(this=not negated))
    return _test(node, negated, resolve)


def prefilters(predicate: exp.Expr, resolve: Resolver) -> Iterator[str]:
    """Filters that each keep every row for which DataFusion finds the predicate true."""
    # DataFusion reads `a IS DISTINCT FROM b AND c` as `a IS DISTINCT FROM (b AND c)`.
    for test in predicate.find_all(exp.NullSafeEQ, exp.NullSafeNEQ):
        if not isinstance(test.parent, exp.Paren):
            return
    predicate = predicate.unnest()
    for term in predicate.flatten() if isinstance(predicate, exp.And) else [predicate]:
        if text := _translate(term, False, resolve):
            yield text
