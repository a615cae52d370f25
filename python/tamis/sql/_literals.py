"""Rewrites the literals of a query so that DataFusion gives them the meaning that a scan does.

DataFusion reads a number with a decimal point as a double, and a time without an offset in the zone
of the other operand. A scan reads the number as exact unless the other operand is a float, and the
time in the zone of the query. So each rewrite depends on the types of the literal's peers: the
operands that SQL coerces to a common type with it.
"""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Literal, TypeAlias

import pyarrow as pa
from sqlglot import exp

from tamis.sql._draft import Draft
from tamis.sql._predicates import COMPARISONS

Role: TypeAlias = Literal["compared", "chosen", "computed"]
# An expression; or where there is none to edit, its type or None.
Operand: TypeAlias = "exp.Expr | pa.DataType | None"
Peer: TypeAlias = tuple[exp.Expr | None, "pa.DataType | None"]

_TESTS = (*COMPARISONS, exp.Between, exp.In)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Mod)
_CHOICES = (exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least)
# What gives an exact result for exact operands.
_EXACT = (
    *_ARITHMETIC,
    *_CHOICES,
    *(exp.Paren, exp.Neg, exp.Case, exp.If, exp.Abs, exp.Round, exp.Floor, exp.Ceil),
    *(exp.Sum, exp.Min, exp.Max, exp.Window, exp.Filter),
)
# Where an expression ends as a value of its own.
_RESULTS = (exp.Alias, exp.Select, exp.Group, exp.Ordered, *_TESTS)
_MAX_DIGITS = 76
_UNITS = ("s", "ms", "us", "ns")
_CALENDAR_STEP = re.compile(r"INTERVAL([-+'\s\d]|(day|week|month|year)s?)+", re.IGNORECASE)
_MAKES_INSTANT = re.compile(r"(to_timestamp(_[a-z]+)?|from_unixtime)(?=\s*\()", re.IGNORECASE)
_INSTANT = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)"
    r"([T ](?P<minute>\d\d:\d\d)(?P<second>:\d\d)?(?P<fraction>\.\d{1,9})?(?P<zone>.*))?",
    re.ASCII,
)


def _sides(query: exp.Expr) -> Iterator[exp.Expr]:
    unvisited = [query]
    while unvisited:
        if isinstance(side := unvisited.pop().unnest(), exp.SetOperation):
            unvisited += [side.expression, side.this]
        else:
            yield side


def _outputs(draft: Draft, query: exp.Expr) -> list[tuple[str, Operand]]:
    """The name and the item of each column, or just its type for one that a star stands for."""
    if not isinstance(query, exp.Select):
        return []
    items = query.expressions
    named: list[tuple[str, Operand]] = [(item.output_name, item.unalias()) for item in items]
    stars = [position for position, item in enumerate(items) if item.is_star]
    if not stars:
        return named
    if (schema := draft.schema_of(query)) is None:
        return []
    before, after = named[: stars[0]], named[stars[-1] + 1 :]
    between = list(schema)[len(before) : len(schema) - len(after)]
    return [*before, *((field.name, field.type) for field in between), *after]


def _transposed(rows: Iterable[Sequence[Operand]]) -> Iterator[Sequence[Operand]]:
    """A row that is too short, as its items are unknown, adds a peer of an unknown type."""
    return zip_longest(*rows)


def _set_columns(draft: Draft, query: exp.SetOperation) -> Iterator[Sequence[Operand]]:
    sides = [_outputs(draft, side) for side in _sides(query)]
    if not query.args.get("by_name"):
        return _transposed([item for _, item in side] for side in sides)
    by_name: dict[str, list[Operand]] = {}
    for name, item in chain(*sides):
        by_name.setdefault(name.lower(), []).append(item)
    return iter(by_name.values())


def _peers_in(draft: Draft, node: exp.Expr) -> Iterator[tuple[Role, Sequence[Operand]]]:
    if isinstance(node, exp.In) and (query := node.args.get("query")):
        firsts = [item for side in _sides(query) for _, item in _outputs(draft, side)[:1]]
        yield "compared", [node.this, *firsts]
    elif isinstance(node, _TESTS) and isinstance(node.this, exp.Tuple):
        rows = [row.expressions for row in node.iter_expressions()]
        yield from (("compared", column) for column in _transposed(rows))
    elif isinstance(node, _TESTS):
        yield "compared", list(node.iter_expressions())
    elif isinstance(node, _ARITHMETIC):
        yield "computed", [node.this, node.expression]
    elif isinstance(node, (*_CHOICES, exp.DateBin)):
        yield "chosen", list(node.iter_expressions())
    elif isinstance(node, exp.Case):
        branches, default = node.args["ifs"], node.args.get("default")
        if node.this:
            yield "compared", [node.this, *(branch.this for branch in branches)]
        yield "chosen", [branch.args["true"] for branch in branches] + [default] * bool(default)
    elif isinstance(node, exp.SetOperation) and not isinstance(node.parent, exp.SetOperation):
        yield from (("chosen", column) for column in _set_columns(draft, node))
    elif isinstance(node, exp.Values):
        rows = [row.expressions for row in node.expressions]
        yield from (("chosen", column) for column in _transposed(rows))


def _number(node: exp.Expr) -> exp.Expr | None:
    """The literal, if the node is a number that DataFusion reads as a double."""
    while isinstance(node, exp.Paren | exp.Neg):
        node = node.this
    if not isinstance(node, exp.Literal) or node.is_string:
        return None
    is_integer = re.fullmatch(r"\d{1,20}", node.name) and int(node.name) < 2**64
    return (
        node if not is_integer and re.fullmatch(r"[\d.]+([eE][+-]?\d{1,4})?", node.name) else None
    )


def _instant(node: exp.Expr) -> re.Match[str] | None:
    """The parts of a string or a TIMESTAMP literal in ISO 8601."""
    node = node.unnest()
    if type(node) is exp.Cast and "TIMESTAMP" in node.to.this.name and not node.to.expressions:
        node = node.this
    return _INSTANT.fullmatch(node.name) if node.is_string else None


def _as_decimal(number: str) -> str:
    _, digits, exponent = Decimal(number).as_tuple()
    scale = max(-int(exponent), 0)
    precision = max(len(digits) + max(int(exponent), 0), scale)
    if precision > _MAX_DIGITS:
        return number
    return f"CAST('{Decimal(number):f}' AS DECIMAL({precision}, {scale}))"


def _as_float(number: str, kind: pa.DataType) -> str:
    """Rounded to a narrower type, unless it would overflow."""
    try:
        struct.pack("<e" if kind == pa.float16() else "<f", float(number))
    except OverflowError:
        return number
    return f"arrow_cast({number}, 'Float{kind.bit_width}')"


def _destination(node: exp.Expr) -> exp.Expr | None:
    """The first node above that does not pass an exact value on as one."""
    group = select.args.get("group") if (select := node.parent_select) else None
    keys = group.expressions if group else []
    while node not in keys and isinstance(node.parent, _EXACT):
        node = node.parent
    return group if node in keys else node.parent  # A key must read alike wherever it stands.


def _stays_exact(number: exp.Expr) -> bool:
    """Whether a number is a decimal where no peer decides. A quotient or a function such as sqrt()
    is not exact anyway, and has more digits as a double."""
    end = _destination(number)
    if isinstance(end, exp.Cast):
        return bool(end.to.is_type("decimal"))
    is_value = isinstance(end, exp.Tuple) and isinstance(end.parent, exp.Values)
    return (is_value or isinstance(end, _RESULTS)) and "e" not in number.name.lower()


def _spell_numbers(draft: Draft, role: Role, numbers: list[exp.Expr], peers: list[Peer]) -> None:
    known = [kind for _, kind in peers if kind is not None]
    floats = [kind for kind in known if pa.types.is_floating(kind)]
    widest = max(floats, key=lambda kind: kind.bit_width, default=None)
    has_decimal = any(map(pa.types.is_decimal, known))
    are_exact = len(known) == len(peers) and all(
        pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind)
        for kind in known
    )
    for number in numbers:
        text = draft.written(number)
        if widest is not None and widest != pa.float64() and role != "computed":
            text = _as_float(text, widest)
        elif are_exact and (
            role == "compared"
            or _stays_exact(number)
            or (has_decimal and (role == "chosen" or not isinstance(_destination(number), exp.Div)))
        ):
            text = _as_decimal(text)
        draft.replace(number, text)
    # Else DataFusion makes a decimal of the float, which cuts its digits and fails on NaN.
    for peer, kind in peers if floats and role != "computed" else ():
        if peer and kind and pa.types.is_decimal(kind):
            draft.replace(peer, f"CAST({draft.text(peer)} AS DOUBLE)")


def _as_timestamp(text: str, unit: str, zone: str | None) -> str:
    return f"arrow_cast({text}, 'Timestamp({unit}" + (f""", "{zone}")')""" if zone else ")')")


def _as_instant(draft: Draft, text: str, unit: str) -> str:
    """Reads a date, or a time without a zone, in the zone of the query."""
    if not draft.session.time_zone:
        return _as_timestamp(text, unit, "UTC")
    return f"{draft.session.function_for_instants(unit)}({_as_timestamp(text, unit, None)})"


def _on_clocks(draft: Draft, instant: exp.Expr, kind: pa.DataType) -> str:
    return (
        f"to_local_time({_as_timestamp(draft.text(instant), kind.unit, draft.session.time_zone)})"
    )


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _lacks_zone(kind: pa.DataType, role: Role) -> bool:
    """Whether DataFusion reads such values in the zone of a timestamp that they meet."""
    if _is_text(kind):
        return role == "compared"
    return bool(pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and not kind.tz))


def _spell_times(draft: Draft, role: Role, literals: list[exp.Expr], peers: list[Peer]) -> None:
    stamps = [kind for _, kind in peers if kind and pa.types.is_timestamp(kind)]
    zone = next((kind.tz for kind in stamps if kind.tz), None)
    parts = [(node, match.groupdict("")) for node in literals if (match := _instant(node))]
    digits = max((len(part["fraction"][1:].rstrip("0")) for _, part in parts), default=0)
    unit = _UNITS[max([-(-digits // 3), *(_UNITS.index(kind.unit) for kind in stamps)])]
    for peer, kind in peers if zone else ():
        if peer and kind and _lacks_zone(kind, role):
            own_unit = getattr(kind, "unit", unit)
            if _is_text(kind):  # It may have an offset.
                instant = _as_timestamp(draft.text(peer), unit, draft.session.time_zone or "UTC")
            else:
                instant = _as_instant(draft, draft.text(peer), own_unit)
            draft.replace(peer, _as_timestamp(instant, own_unit, zone))
    meets_date = role == "compared" and any(kind and pa.types.is_date(kind) for _, kind in peers)
    for node, part in parts:
        if zone or (meets_date and part["minute"]):
            clock = (part["minute"] or "00:00") + (part["second"] or ":00") + part["fraction"]
            offset = part["zone"].replace("'", "''")
            text = f"'{part['date']}T{clock}{offset or 'Z'}'"
            if zone and not offset and draft.session.time_zone:
                text = _as_instant(draft, text, unit)
            draft.replace(node, _as_timestamp(text, unit, zone))


def _spell_zoned_cast(draft: Draft, node: exp.Cast) -> None:
    """DataFusion drops a zone by giving the time in UTC, and fails to add one as clocks change."""
    text, kind = draft.text(node.this), _values(draft.type_of(node.this))
    if kind is None or not text:
        return
    if node.to.is_type("timestamptz"):
        literal = _instant(node.this)
        if (literal and not literal["zone"]) or _lacks_zone(kind, "chosen"):
            unit = "ns" if literal and len(literal["fraction"] or "") > 7 else "us"
            draft.replace(node, _as_instant(draft, text, getattr(kind, "unit", unit)))
    elif node.to.is_type("timestamp", "timestampntz", "date", "time") and getattr(kind, "tz", None):
        draft.replace(node.this, _on_clocks(draft, node.this, kind))


def _spell_calendar_step(draft: Draft, node: exp.Add | exp.Sub) -> None:
    """DataFusion fails where days or months lead to a time that the clocks skip or show twice."""
    is_reversed = isinstance(node, exp.Add) and isinstance(node.this, exp.Interval)
    moment, step = (node.expression, node.this) if is_reversed else (node.this, node.expression)
    if not isinstance(step, exp.Interval) or not _CALENDAR_STEP.fullmatch(draft.written(step)):
        return
    if (kind := _values(draft.type_of(moment))) and getattr(kind, "tz", None):
        sign = "+" if isinstance(node, exp.Add) else "-"
        moved = f"{_on_clocks(draft, moment, kind)} {sign} {draft.written(step)}"
        draft.replace(node, _as_instant(draft, moved, kind.unit))


def _spell_at_time_zone(draft: Draft, node: exp.AtTimeZone) -> None:
    """DataFusion only labels the value with that zone, where a filter converts it."""
    kind, text = _values(draft.type_of(node.this)), draft.text(node)
    if kind and text and pa.types.is_timestamp(kind):
        if kind.tz:
            draft.replace(node, f"to_local_time({text})")
        elif result := draft.type_of(node):
            draft.replace(node, _as_timestamp(text, result.unit, draft.session.time_zone))


def _spell_new_instant(draft: Draft, node: exp.Expr) -> None:
    """DataFusion's to_timestamp() takes an integer for a time on the zone's clocks, and leaves the
    zone off what it parses. Its from_unixtime() gives the clocks of UTC."""
    text = draft.text(node).strip()
    arguments = list(node.iter_expressions())
    if not (call := _MAKES_INSTANT.match(text)) or not arguments:
        return
    kind, result = _values(draft.type_of(arguments[0])), draft.type_of(node)
    if not kind or not result or (call[0].lower() == "from_unixtime" and len(arguments) > 1):
        return
    if _lacks_zone(kind, "chosen"):
        text = _as_instant(draft, draft.text(arguments[0]), result.unit)
    elif call[0].lower() == "to_timestamp" and pa.types.is_integer(kind):
        text = f"to_timestamp_seconds{text[call.end() :]}"
    else:
        text = f"arrow_cast({text}, 'Int64')"
    draft.replace(node, _as_timestamp(text, result.unit, draft.session.time_zone))


def _spell_in_zone(draft: Draft, node: exp.Expr) -> None:
    if isinstance(node, exp.Cast):
        _spell_zoned_cast(draft, node)
    elif isinstance(node, exp.Add | exp.Sub):
        _spell_calendar_step(draft, node)
    elif isinstance(node, exp.AtTimeZone):
        _spell_at_time_zone(draft, node)
    elif isinstance(node, exp.UnixToTime | exp.Anonymous):
        _spell_new_instant(draft, node)


def _is_plain_literal(node: exp.Expr) -> bool:
    """An integer, a string or another literal that has no say in how its peers are read."""
    node = node.this if isinstance(node, exp.Neg) else node
    return isinstance(node, exp.Literal | exp.Null | exp.Boolean | exp.Interval)


def _values(kind: pa.DataType | None) -> pa.DataType | None:
    while kind and (pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind)):
        kind = kind.value_type
    return kind


def _spell_peers(draft: Draft, role: Role, operands: Sequence[Operand]) -> None:
    nodes = [operand for operand in operands if isinstance(operand, exp.Expr)]
    types = [operand for operand in operands if not isinstance(operand, exp.Expr)]
    numbers = [number for node in nodes if (number := _number(node))]
    instants = [node for node in nodes if _instant(node)]
    others = [n for n in nodes if not (_number(n) or _instant(n) or _is_plain_literal(n))]
    if numbers or instants or len(others) + len(types) > 1:
        peers: list[Peer] = [(node, _values(draft.type_of(node))) for node in others]
        peers += [(None, _values(kind)) for kind in types]
        _spell_numbers(draft, role, numbers, peers)
        _spell_times(draft, role, instants, peers)


def spell_literals(draft: Draft, node: exp.Expr) -> None:
    """Rewrites a node's literal operands, or the node itself, which its parent may overrule."""
    if _number(node) is node and _stays_exact(node):
        draft.replace(node, _as_decimal(node.name))
    if draft.session.time_zone:
        _spell_in_zone(draft, node)
    for role, peers in _peers_in(draft, node):
        _spell_peers(draft, role, peers)
