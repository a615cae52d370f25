"""A query whose text is being edited, with the types that DataFusion infers for its expressions."""

import contextlib
from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
from sqlglot import exp

from tamis._core import Error
from tamis.sql._query import Edit, Query, visible_ctes
from tamis.sql._session import Session
from tamis.sql._spans import Span


class Draft:
    """Holds the edits. Edit a node only after the nodes inside it and the subqueries it reads."""

    def __init__(self, query: Query, session: Session) -> None:
        self.query = query
        self.session = session
        self._edits: dict[Span, str] = {}
        self._schemas: dict[str, pa.Schema | None] = {}

    @property
    def sql(self) -> str:
        return self._text(Span(0, len(self.query.sql)))

    def _text(self, span: Span) -> str:
        edits = (Edit(*place, text) for place, text in self._edits.items() if span.holds(place))
        return self.query.edited(edits, span)

    def text(self, node: exp.Expr) -> str:
        """Returns a node's text with the edits so far; empty for a node that sqlglot generated."""
        return self._text(span) if (span := self.query.spans.of(node)) else ""

    def written(self, node: exp.Expr) -> str:
        """Returns a node's text as the user wrote it."""
        return self.query.sql[span.start : span.stop] if (span := self.query.spans.of(node)) else ""

    def replace(self, node: exp.Expr, text: str) -> None:
        if span := self.query.spans.of(node):
            # In `WHERE(a)` or `IN(1)OR`, nothing parts the new text from a keyword.
            sql = self.query.sql
            before, after = sql[span.start - 1 : span.start], sql[span.stop : span.stop + 1]
            self._edits[span] = " " * before.isalnum() + text + " " * after.isalnum()

    def _items(self, select: exp.Select) -> str:
        return ", ".join(filter(None, map(self.text, select.expressions)))

    def _source(self, select: exp.Select, *, grouped: bool) -> str:
        """Returns the FROM, the joins and optionally the GROUP BY. Only these affect types."""
        parts = [select.args.get("from_"), *(select.args.get("joins") or ())]
        parts += [select.args.get("group")] * grouped
        return " ".join(self.text(part) for part in parts if part)

    def _on_inputs(self, expression: str, select: exp.Select) -> Iterator[str]:
        yield f"SELECT {expression} {self._source(select, grouped=False)}"
        yield f"SELECT {expression} {self._source(select, grouped=True)}"
        yield f"SELECT {expression} {self._source(select, grouped=False)} GROUP BY ALL"
        # A GROUP BY may name the items.
        yield f"SELECT {self._items(select)}, {expression} {self._source(select, grouped=True)}"

    def _on_items(self, expression: str, select: exp.Select) -> Iterator[str]:
        rows = f"SELECT {self._items(select)} {self._source(select, grouped=True)}"
        yield f"SELECT {expression} FROM ({rows})"

    def _queries_for(self, expression: str, node: exp.Expr) -> Iterator[str]:
        """Yields a query of the expression for each scope that it may be in, innermost first."""
        scope = node
        while select := scope.find_ancestor(exp.Select):
            inputs, items = self._on_inputs(expression, select), self._on_items(expression, select)
            # HAVING and QUALIFY see the names of the items too, and ORDER BY prefers them.
            order = scope.find_ancestor(exp.Order, exp.Select)
            is_key = order is not None and order.parent is select and order.arg_key == "order"
            for sql in chain(items, inputs) if is_key else chain(inputs, items):
                yield self._under_ctes(sql, node)
            scope = select
        yield self._under_ctes(f"SELECT {expression}", node)

    def _under_ctes(self, sql: str, node: exp.Expr) -> str:
        ctes = list(visible_ctes(node))
        for clause in {id(cte.parent): cte.parent for cte in ctes}.values():
            own = ", ".join(self.text(cte) for cte in ctes if cte.parent is clause)
            recursive = "RECURSIVE " if clause and clause.args.get("recursive") else ""
            sql = f"WITH {recursive}{own} SELECT * FROM ({sql})"
        return sql

    def _schema(self, sql: str) -> pa.Schema | None:
        if sql not in self._schemas:
            self._schemas[sql] = None
            with contextlib.suppress(Error):
                self._schemas[sql] = self.session.schema_of(self.session.plan(sql))
        return self._schemas[sql]

    def type_of(self, node: exp.Expr) -> pa.DataType | None:
        """Returns a node's type, or None if DataFusion cannot tell, as for a lambda's parameter."""
        queries = self._queries_for(text, node) if (text := self.text(node)) else ()
        return next((schema.types[-1] for schema in map(self._schema, queries) if schema), None)

    def schema_of(self, select: exp.Select) -> pa.Schema | None:
        sql = f"SELECT {self._items(select)} {self._source(select, grouped=True)}"
        return self._schema(self._under_ctes(sql, select.expressions[0]))

    def name_of(self, item: exp.Expr) -> str | None:
        """The name that DataFusion makes up for an item of a select list, as it was written."""
        for sql in self._queries_for(self.written(item), item):
            with contextlib.suppress(Error):
                return str(self.session.plan(sql).schema().names[-1])
        return None
