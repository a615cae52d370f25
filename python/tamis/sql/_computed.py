"""Spells a query's computed values for Tamis, where DataFusion is known to give the same ones.

So these stay with DataFusion: integer arithmetic that may wrap, `lower`, `upper` and ILIKE, which
map some letters in other ways, regular expressions, the clock, and the parts of a time in any zone
but UTC, for which each has its own rules.
"""

import re
from collections.abc import Callable, Sequence
from itertools import product
from operator import add, mul, sub
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import quote
from tamis.sql._query import Query, has_only, name_of

# Gives the field of the table that an expression passes on unchanged, or None.
Resolver: TypeAlias = Callable[[exp.Expr], "pa.Field | None"]

_ARITHMETIC: dict[type, tuple[str, Any]] = {
    exp.Add: ("+", add),
    exp.Sub: ("-", sub),
    exp.Mul: ("*", mul),
    exp.Div: ("/", None),
    exp.Mod: ("%", None),
}
_DECIMAL = pa.decimal128(38, 9)  # stands for any
_DATE_PARTS = ("year", "quarter", "month", "week", "day")
_INT32, _INT64 = range(-(2**31), 2**31), range(-(2**63), 2**63)
_CALL = re.compile(r"(\w+)\s*\(")
_ON_STRINGS = {"length": pa.int32(), "char_length": pa.int32(), "character_length": pa.int32()}
_ON_STRINGS |= {"octet_length": pa.int32()}
_ON_STRINGS |= dict.fromkeys(["trim", "ltrim", "rtrim"], pa.string())
_SEARCHES = ("starts_with", "ends_with", "contains")


class Value(NamedTuple):
    """A value as a filter writes it, its type in DataFusion, and the range of an integer."""

    text: str
    type: pa.DataType
    bounds: range | None = None


def _stored(text: str, kind: pa.DataType) -> Value:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if kind in (pa.large_string(), pa.string_view()):
        return Value(text, pa.string())
    if not pa.types.is_integer(kind) or kind == pa.uint64():
        return Value(text, kind)
    lowest = -(2 ** (kind.bit_width - 1)) if pa.types.is_signed_integer(kind) else 0
    return Value(text, kind, range(lowest, lowest + 2**kind.bit_width))


def _ends(value: Value) -> tuple[int, int]:
    assert value.bounds
    return value.bounds[0], value.bounds[-1]


def _is_exact(value: Value) -> bool:
    return bool(value.bounds or pa.types.is_decimal128(value.type))


def _is_utc(kind: pa.DataType) -> bool:
    """With a `time_zone`, each zoned column has its label. So this one is the filter's zone too."""
    return bool(pa.types.is_timestamp(kind) and kind.tz in (None, "UTC"))


def are_comparable(left: Value, right: Value) -> bool:
    """DataFusion orders floats by their bits, and converts between times in its own ways."""
    if _is_exact(left) and _is_exact(right):
        return True
    is_ordered = pa.types.is_temporal(left.type) and not pa.types.is_interval(left.type)
    return bool(left.type == right.type and (is_ordered or left.type == pa.string()))


def _literal(node: exp.Literal, sign: str = "") -> Value | None:
    if node.is_string:
        return None if sign else Value("'" + node.name.replace("'", "''") + "'", pa.string())
    if re.fullmatch(r"\d{1,18}", node.name):
        number = int(sign + node.name)
        return Value(f"({number})", pa.int64(), range(number, number + 1))
    is_short = re.fullmatch(r"\d{1,7}\.\d{1,8}", node.name)
    return Value(f"({sign}{node.name})", _DECIMAL) if is_short else None


def _integers(text: str, node: exp.Expr, left: Value, right: Value) -> Value | None:
    """DataFusion computes in the wider type, and wraps."""
    ends = [_ends(left), _ends(right)]
    if pa.int64() not in (left.type, right.type) or isinstance(node, exp.Div):
        return None
    if isinstance(node, exp.Mod):
        divisor = ends[1][1]
        return Value(text, pa.int64(), range(-divisor, divisor)) if ends[1][0] > 0 else None
    results = [_ARITHMETIC[type(node)][1](*pair) for pair in product(*ends)]
    fits = min(results) in _INT64 and max(results) in _INT64
    return Value(text, pa.int64(), range(min(results), max(results) + 1)) if fits else None


class Speller:
    """Gives the Value of an expression, or None if Tamis might compute another."""

    def __init__(self, query: Query, resolve: Resolver) -> None:
        self._query, self._resolve = query, resolve

    def value(self, node: exp.Expr) -> Value | None:
        node = node.unnest()
        if field := self._resolve(node):
            return _stored(quote(field.name), field.type)
        if isinstance(node, exp.Literal):
            return _literal(node)
        if isinstance(node, exp.Neg) and isinstance(node.this, exp.Literal):
            return _literal(node.this, "-")
        if isinstance(node, exp.Column | exp.Dot | exp.Bracket):
            return self._field(node)
        if type(node) in _ARITHMETIC:
            return self._arithmetic(node)
        if type(node) is exp.Cast and node.to.is_type("date"):
            return self._date(node.this)
        if isinstance(node, exp.Extract):
            return self._date_part(node.name, node.expression)
        return self._call(node) if isinstance(node, exp.Func) else None

    def _field(self, node: exp.Expr) -> Value | None:
        steps: list[str] = []
        while isinstance(node, exp.Bracket) and [k.is_string for k in node.expressions] == [True]:
            steps.insert(0, node.expressions[0].name)
            node = node.this
        if not isinstance(node, exp.Column) or node.is_star:
            return None
        parts = node.parts
        # DataFusion reads `a.t.b` as the column b, if t is the table.
        if any(map(self._names_a_table, parts[1:-1])):
            return None
        # Only one of these can be a column: a name that is both a struct and the table is neither.
        heads = [exp.Column(this=parts[0].copy())]
        heads += [exp.Column(this=part.copy(), table=parts[0].copy()) for part in parts[1:2]]
        found = [(n, field) for n, head in enumerate(heads, 1) if (field := self._resolve(head))]
        if len(found) != 1 or (
            len(parts) > 1 and self._names_a_table(parts[0]) != (found[0][0] > 1)
        ):
            return None
        length, field = found[0]
        text, kind = quote(field.name), field.type
        for name in [*map(name_of, parts[length:]), *steps]:
            if not pa.types.is_struct(kind) or kind.get_field_index(name) < 0:
                return None
            text, kind = f"{text}.{quote(name)}", kind.field(name).type
        return _stored(text, kind)

    def _names_a_table(self, name: exp.Expr) -> bool:
        sources = self._query.tree.find_all(exp.Table, exp.Subquery)
        return name.name.lower() in {source.alias_or_name.lower() for source in sources}

    def _arithmetic(self, node: exp.Expr) -> Value | None:
        sign, left = _ARITHMETIC[type(node)][0], self.value(node.this)
        if left and isinstance(step := node.expression, exp.Interval):
            is_calendar = step.text("unit").lower().rstrip("s") in ("year", "month", "day")
            if left.type != pa.date32() or sign not in "+-" or not is_calendar:
                return None
            text = f"CAST({left.text} {sign} INTERVAL '{step.name}' {step.text('unit')} AS DATE)"
            return Value(text, left.type) if re.fullmatch(r"\d{1,4}", step.name) else None
        if not left or not (right := self.value(node.expression)):
            return None
        text = f"({left.text} {sign} {right.text})"
        if left.bounds and right.bounds:
            return _integers(text, node, left, right)
        if _is_exact(left) and _is_exact(right):
            return Value(text, _DECIMAL) if sign in "+-*" else None
        sides = (node.this, left), (node.expression, right)
        are_doubles = all(side.is_number or v.type == pa.float64() for side, v in sides)
        return Value(text, pa.float64()) if are_doubles and sign != "%" else None

    def _date(self, node: exp.Expr) -> Value | None:
        if node.is_string and re.fullmatch(r"\d{4}-\d\d-\d\d", node.name):
            return Value(f"DATE '{node.name}'", pa.date32())
        if (value := self.value(node)) and (value.type == pa.date32() or _is_utc(value.type)):
            return Value(f"CAST({value.text} AS DATE)", pa.date32())
        return None

    def _date_part(self, part: str, node: exp.Expr) -> Value | None:
        if not (value := self.value(node)):
            return None
        parts = (*_DATE_PARTS, "hour", "minute") if _is_utc(value.type) else ()
        if part.lower() not in (_DATE_PARTS if value.type == pa.date32() else parts):
            return None
        return Value(f"{part.lower()}({value.text})", pa.int32(), _INT32)

    def _call(self, node: exp.Func) -> Value | None:
        """sqlglot gives several functions one class, so the name is taken from the text."""
        span = self._query.spans.of(node)
        if not span or not (call := _CALL.match(self._query.sql, span.start)):
            return None
        name, nodes = call[1].lower(), list(node.iter_expressions())
        if name == "date_part" and len(nodes) == 2 and nodes[0].is_string:
            return self._date_part(nodes[0].name, nodes[1])
        if name == "date_trunc" and (unit := node.text("unit").lower()) in _DATE_PARTS:
            if not (time := self.value(node.this)) or not _is_utc(time.type):
                return None
            return Value(f"date_trunc('{unit}', {time.text})", time.type)
        values = [value for part in nodes if (value := self.value(part))]
        if not values or len(values) < len(nodes):
            return None
        result = _result(name, node, nodes, values)
        text = f"{name}({', '.join(value.text for value in values)})"
        return result and result._replace(text=text)


def _result(
    name: str, call: exp.Func, nodes: Sequence[exp.Expr], values: list[Value]
) -> Value | None:
    """Returns the type and the range of a call that the two agree on."""
    first, types = values[0], [value.type for value in values]
    counts = [int(node.name) for node in nodes[1:] if isinstance(node, exp.Literal) and node.is_int]
    if name == "coalesce" and all(value.bounds for value in values):
        ends = [end for value in values for end in _ends(value)]
        is_wide = pa.int64() in types
        return Value("", pa.int64() if is_wide else first.type, range(min(ends), max(ends) + 1))
    if name == "coalesce" and all(are_comparable(first, value) for value in values):
        return Value("", _DECIMAL if _is_exact(first) else first.type)
    if name == "abs" and len(values) == 1 and (_is_exact(first) or first.type == pa.float64()):
        return first._replace(
            bounds=first.bounds and range(max(-first.bounds[0], first.bounds[-1]) + 1)
        )
    if name == "isnan" and len(values) == 1 and pa.types.is_floating(first.type):
        return Value("", pa.bool_())
    if name in ("array_has", "array_contains", "list_contains") and len(values) == 2:
        is_list = pa.types.is_list(first.type) or pa.types.is_large_list(first.type)
        is_known = is_list and are_comparable(_stored("", first.type.value_type), values[1])
        return Value("", pa.bool_()) if is_known else None
    if first.type != pa.string():
        return None
    if name in _ON_STRINGS and len(values) == 1 and (name != "trim" or has_only(call, "this")):
        return _stored("", _ON_STRINGS[name])
    if name in _SEARCHES and len(nodes) == 2 and nodes[1].is_string and "\\" not in nodes[1].name:
        return Value("", pa.bool_())
    is_cut = name in ("substr", "substring", "left", "right") and len(counts) == len(nodes) - 1
    return first if is_cut and counts and 0 < min(counts) <= max(counts) < 2**31 else None
