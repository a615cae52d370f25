"""Rewrites the text of a query so that DataFusion gives it the meaning that Tamis does."""

from collections.abc import Iterator

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import quote
from tamis.sql._draft import Draft
from tamis.sql._literals import spell_literals
from tamis.sql._placeholders import constant_for
from tamis.sql._predicates import as_test
from tamis.sql._query import Query
from tamis.sql._session import Session

# The parts of a SELECT that its other clauses depend on, in order.
_FIRST = ("with_", "from_", "joins", "group", "expressions")


def _inside_out(tree: exp.Expr) -> Iterator[exp.Expr]:
    """Yields each node after all the nodes that its type depends on."""
    order, unvisited = [], [tree]
    while unvisited:
        order.append(node := unvisited.pop())
        if not isinstance(node, exp.Interval | exp.DataType):  # Their numbers are no values.
            unvisited += sorted(node.iter_expressions(), key=_rank)
    return reversed(order)


def _rank(node: exp.Expr) -> int:
    is_clause = isinstance(node.parent, exp.Query) and node.arg_key in _FIRST
    return _FIRST.index(str(node.arg_key)) if is_clause else len(_FIRST)


def _hand_to_tamis(draft: Draft, node: exp.Expr) -> bool:
    """Replaces a test against literals, other than IS, with a call of a Tamis filter."""
    test = as_test(node, draft.query)
    if test is None or isinstance(node.this if isinstance(node, exp.Not) else node, exp.Is):
        return False
    kind = draft.type_of(test.value)
    if kind is None or pa.types.is_null(kind):
        return False
    field = pa.field("value", kind)
    if (where := test.on(field, draft.query.params)) is None:
        return False
    draft.replace(node, f"{draft.session.function_for(where, [field])}({draft.text(test.value)})")
    return True


def _bind(draft: Draft, node: exp.Expr) -> None:
    if isinstance(node, exp.Placeholder) and (params := draft.session.params) is not None:
        is_in_list = isinstance(node.parent, exp.In) and node.arg_key == "expressions"
        zone = draft.session.time_zone or "UTC"
        draft.replace(node, constant_for(node.name, params, zone, is_in_list=is_in_list))


def _keep_name(draft: Draft, item: exp.Expr) -> None:
    """DataFusion names an item after its text, unless it has an alias."""
    text = draft.text(item)
    if text != draft.written(item) and (name := draft.name_of(item)) is not None:
        draft.replace(item, f"{text} AS {quote(name)}")


def rewrite(sql: str, session: Session, *, with_filters: bool) -> str:
    """Returns the new text. If `with_filters`, it may call Tamis through this session's UDFs."""
    draft = Draft(Query(sql, session.params), session)
    for node in _inside_out(draft.query.tree):
        if not (with_filters and _hand_to_tamis(draft, node)):
            _bind(draft, node)
            spell_literals(draft, node)
            # DataFusion reads `a IS DISTINCT FROM b AND c` as `a IS DISTINCT FROM (b AND c)`.
            is_joined = isinstance(node.parent, exp.Connector | exp.Not)
            if is_joined and isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ):
                draft.replace(node, f"({draft.text(node)})")
    for select in reversed(list(draft.query.tree.find_all(exp.Select))):
        for item in select.expressions:
            if not isinstance(item, exp.Alias) and not item.is_star:
                _keep_name(draft, item)
    return draft.sql
