"""Finds the predicates of a query that Tamis can evaluate: tests of one value against literals."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import pyarrow as pa
from sqlglot import exp

from tamis import _core
from tamis._parameters import Encoded
from tamis.sql._query import Query, has_only, quote

# Gives the field of the table that an expression passes on unchanged, or None.
Resolver: TypeAlias = Callable[[exp.Expr], "pa.Field | None"]

COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ)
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
        try:
            _core.Filter(where, pa.schema([field]), params=params)
        except _core.Error:
            return None
        return where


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


def _prefilter(node: exp.Expr, negated: bool, query: Query, resolve: Resolver) -> str | None:
    """Pushes NOT down to the leaves, so that a looser test at a leaf only loosens the whole."""
    while isinstance(node, exp.Paren | exp.Not) and not _negates_inside(node, query):
        node, negated = node.this, negated ^ isinstance(node, exp.Not)
    if isinstance(node, exp.And | exp.Or):
        is_and = isinstance(node, exp.And) != negated
        parts = [_prefilter(part, negated, query, resolve) for part in node.flatten()]
        known = [part for part in parts if part]
        if not known or (not is_and and len(known) < len(parts)):
            return None
        return known[0] if len(known) == 1 else f"({(' AND ' if is_and else ' OR ').join(known)})"
    test = as_test(node, query) or Test(node, "", "")
    if (field := resolve(test.value)) is None or (where := test.on(field, query.params)) is None:
        return None
    return f"NOT ({where})" if negated else where


def prefilters(predicate: exp.Expr, query: Query, resolve: Resolver) -> Iterator[str]:
    """Yields filters on the table that each keep every row for which the predicate is true."""
    predicate = predicate.unnest()
    for term in predicate.flatten() if isinstance(predicate, exp.And) else [predicate]:
        if text := _prefilter(term, False, query, resolve):
            yield text
