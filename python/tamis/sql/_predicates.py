"""Finds the predicates of a query that Tamis evaluates as the query means them."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
from sqlglot import exp

from tamis import _core
from tamis._arguments import quote
from tamis._parameters import Encoded
from tamis.sql._computed import Resolver, Speller, are_comparable
from tamis.sql._query import Query, has_only

COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ)
_SIGNS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "<>", exp.LT: "<", exp.LTE: "<="}
_SIGNS |= {exp.GT: ">", exp.GTE: ">="}
_LITERALS = (exp.Literal, exp.Null, exp.Boolean, exp.HexString, exp.Interval, exp.Placeholder)


class Test(NamedTuple):
    """A test of `value` against literals, with the text that comes before and after the value."""

    value: exp.Expr
    before: str
    after: str
    has_string: bool = False  # without a cast

    def on(self, field: pa.Field, params: Encoded | None) -> str | None:
        """Returns the test as a filter on a column, or None if Tamis cannot test that type."""
        kind = getattr(field.type, "value_type", field.type)
        is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind)
        # Engines round a quoted number to the column's type, each in its own way.
        if self.has_string and (is_number or pa.types.is_decimal(kind)):
            return None
        where = self.before + quote(field.name) + self.after
        return where if _compiles(where, pa.schema([field]), params) else None


def _compiles(where: str, schema: pa.Schema, params: Encoded | None) -> bool:
    try:
        _core.Filter(where, schema, params=params)
    except _core.Error:
        return False
    return True


def _is_literal(node: exp.Expr) -> bool:
    while isinstance(node, exp.Paren | exp.Neg | exp.Cast):
        node = node.this
    return isinstance(node, _LITERALS) and node.find(exp.Column) is None


def _negates_inside(node: exp.Expr, query: Query) -> bool:
    """Whether it is the NOT of a test such as `a NOT IN (1)`, whose text cannot be parted."""
    is_test = isinstance(node, exp.Not) and isinstance(node.this, exp.Between | exp.In | exp.Is)
    return is_test and not query.spans.of(node.this)


def as_test(node: exp.Expr, query: Query) -> Test | None:
    """A comparison, BETWEEN, IN, LIKE or IS, in which all operands but one are literals."""
    inner = node.this if _negates_inside(node, query) else node
    inner = inner.this if isinstance(inner, exp.Escape) else inner
    if isinstance(node.parent, exp.Escape):
        return None
    if not isinstance(inner, (*COMPARISONS, exp.Between, exp.In, exp.Like, exp.Is)):
        return None
    if not has_only(inner, "this", "expression", "expressions", "low", "high", "negate"):
        return None
    values = [operand for operand in inner.iter_expressions() if not _is_literal(operand)]
    if len(values) != 1:
        return None
    whole, part = query.spans.of(node), query.spans.of(values[0])
    if not whole or not part:
        return None
    before, after = query.sql[whole.start : part.start], query.sql[part.stop : whole.stop]
    has_string = any(operand.unnest().is_string for operand in inner.iter_expressions())
    return Test(values[0], before, after, has_string)


def _computed_test(node: exp.Expr, negated: bool, query: Query, speller: Speller) -> str | None:
    """Spells a test that computes, or that compares two columns."""
    if (test := as_test(node, query)) and (value := speller.value(test.value)):
        # DataFusion has NULL for the parts of a date that is very far off.
        finds_nulls = node.find(exp.Is, exp.NullSafeEQ, exp.NullSafeNEQ)
        if finds_nulls and test.value.find(exp.Func, exp.Interval):
            return None
        if not test.on(pa.field("value", value.type), query.params):
            return None
        where = test.before + value.text + test.after
        if value.type != pa.float64() or isinstance(test.value, exp.Column):
            return where
        # DataFusion orders a NaN by its sign, which depends on the CPU that computed it.
        return f"(({where}) {'AND NOT' if negated else 'OR'} isnan({value.text}))"
    if type(node) in _SIGNS or (isinstance(node, exp.Between) and not node.args.get("symmetric")):
        first, *others = values = list(map(speller.value, node.iter_expressions()))
        if not first or not all(other and are_comparable(first, other) for other in others):
            return None
        form = f"{{}} {_SIGNS[type(node)]} {{}}" if type(node) in _SIGNS else "{} BETWEEN {} AND {}"
        return form.format(*(value.text for value in values if value))
    value = speller.value(node)
    return value.text if value and value.type == pa.bool_() else None


class _Prefilter(NamedTuple):
    query: Query
    resolve: Resolver
    schema: pa.Schema

    def leaf(self, node: exp.Expr, negated: bool) -> str | None:
        test = as_test(node, self.query) or Test(node, "", "")
        if (field := self.resolve(test.value)) is not None:
            return test.on(field, self.query.params)
        where = _computed_test(node, negated, self.query, Speller(self.query, self.resolve))
        return where if where and _compiles(where, self.schema, self.query.params) else None

    def of(self, node: exp.Expr, negated: bool) -> str | None:
        """Pushes NOT down to the leaves, so that a looser test at a leaf only loosens the whole."""
        while isinstance(node, exp.Paren | exp.Not) and not _negates_inside(node, self.query):
            node, negated = node.this, negated ^ isinstance(node, exp.Not)
        if isinstance(node, exp.And | exp.Or):
            word = " AND " if isinstance(node, exp.And) != negated else " OR "
            parts = [self.of(part, negated) for part in node.flatten()]
            known = [part for part in parts if part]
            if not known or (word == " OR " and len(known) < len(parts)):
                return None
            return known[0] if len(known) == 1 else f"({word.join(known)})"
        where = self.leaf(node, negated)
        return f"NOT ({where})" if where and negated else where


def prefilters(
    predicate: exp.Expr, query: Query, resolve: Resolver, schema: pa.Schema
) -> Iterator[str]:
    """Yields filters on the table that each keep every row for which the predicate is true."""
    predicate = predicate.unnest()
    for term in predicate.flatten() if isinstance(predicate, exp.And) else [predicate]:
        if text := _Prefilter(query, resolve, schema).of(term, False):
            yield text
