"""Works out which rows and columns of its table a query needs, so that the scan can skip the rest.

Each reference to the table starts a chain of nested SELECTs, in which each is the only reader of
the one before. Filters are collected from the table outwards, and needed columns from the outermost
SELECT inwards. A chain ends at any construct that is not understood. That construct is assumed to
need every row, and every column that it might name.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import invalid
from tamis._arrow import ArrowSchema
from tamis._parameters import Encoded
from tamis.sql._predicates import prefilters
from tamis.sql._query import Edit, Query, has_only, name_of
from tamis.sql._rewrite import rewrite
from tamis.sql._session import Session

_ROW_BY_ROW = ("expressions", "from_", "where", "with_", "order", "distinct", "group", "having")
_CLAUSES = (*_ROW_BY_ROW, "limit", "offset", "qualify", "windows")
_PLAIN_SOURCE = ("this", "db", "catalog", "alias")
_AROUND_A_KEY = (exp.Ordered, exp.Paren, exp.Tuple, exp.Rollup, exp.Cube, exp.GroupingSets)


@dataclass(frozen=True)
class ScanPlan:
    """A scan and a query that together give the answer of the original query.

    Run `sql` on the `source_columns` of the rows that pass `row_filter`. None keeps every row.
    """

    source_columns: list[str]
    row_filter: str | None
    sql: str


def _star(item: exp.Expr) -> exp.Star | None:
    star = item.this if isinstance(item, exp.Column) else item
    return star if isinstance(star, exp.Star) else None


def _item_name(item: exp.Expr) -> str | None:
    """Returns the output name of a select item, or None if DataFusion generates one."""
    if isinstance(item, exp.Alias):
        return name_of(item.args["alias"])
    return name_of(item.this) if isinstance(item, exp.Column) and not _star(item) else None


def _mentions(node: exp.Expr) -> set[str]:
    """Every name that might be a column: in `a.b`, `a` is a table or a struct."""
    return {name_of(part) for column in node.find_all(exp.Column) for part in column.parts}


def _identifiers(root: exp.Expr, *skipped: exp.Expr | None) -> set[str]:
    nodes = root.walk(prune=lambda node: any(node is part for part in skipped))
    return {name_of(node) for node in nodes if isinstance(node, exp.Identifier)}


def _may_aggregate(item: exp.Expr) -> bool:
    """Tests whether a select item may aggregate. Any user-defined function might."""
    return item.find(exp.AggFunc, exp.Anonymous) is not None


def _positions(node: exp.Expr) -> Iterator[int]:
    """In a GROUP BY or an ORDER BY, the items that are named by their number."""
    for part in node.iter_expressions():
        if part.is_int:
            yield int(part.to_py())
        elif isinstance(part, _AROUND_A_KEY):
            yield from _positions(part)


def _outer_keys(select: exp.Select) -> Iterator[str]:
    """In `(SELECT a FROM t) ORDER BY b`, the key may be an input of the SELECT."""
    node = select.parent
    while isinstance(node, exp.Subquery):
        if order := node.args.get("order"):
            yield from _mentions(order)
        node = node.parent


def _hides_names(select: exp.Select) -> bool:
    """Whether it has a star that stands for columns, perhaps as `s.*` in a subquery."""
    return any(
        isinstance(star.parent, exp.Column) or star.parent_select is select
        for star in select.find_all(exp.Star)
        if not isinstance(star.parent, exp.Count)
    )


class _Level:
    """One SELECT of a chain. Maps each input and output to a table field, or None if computed."""

    def __init__(
        self, select: exp.Select, alias: str, inputs: dict[str, pa.Field | None], reads_table: bool
    ) -> None:
        self.reads_table = reads_table
        self.select = select
        self.alias = alias
        self.inputs = inputs
        self.starred: list[str] = []
        # The outputs by the names that the next level has for them, if those are others.
        self.renamed: dict[str, str] = {}
        self.outputs: dict[str, pa.Field | None] = {}
        self.names_all = True
        self.keeps_a_star = False
        for item in select.expressions:
            if star := _star(item):
                self._expand(star)
            elif (name := _item_name(item)) is not None:
                self._add(name, self.field_of(item.unalias()))
                # `geo.zip` comes out as "t.geo[zip]".
                self.names_all &= not isinstance(item, exp.Column) or self._is_whole(item)
            else:
                self.names_all = False

    def _add(self, name: str, field: pa.Field | None) -> None:
        self.outputs[name] = None if name in self.outputs else field

    def _names_for(self, star: exp.Star) -> list[str]:
        excluded = {_item_name(item) for item in star.args.get("except_") or ()}
        return [name for name in self.inputs if name not in excluded]

    def _expand(self, star: exp.Star) -> None:
        replaced = {_item_name(item) for item in star.args.get("replace") or ()}
        for name in self._names_for(star):
            self.starred.append(name)
            self._add(name, None if name in replaced else self.inputs[name])

    def _is_whole(self, column: exp.Column) -> bool:
        """Not a field of a struct, nor a column of an outer query."""
        *qualifiers, _ = map(name_of, column.parts)
        if not qualifiers:
            return True
        may_be_struct = qualifiers[0] in self.inputs or self.alias in qualifiers[:-1]
        return qualifiers[-1] == self.alias and not may_be_struct

    def field_of(self, node: exp.Expr) -> pa.Field | None:
        while isinstance(node, exp.Paren):
            node = node.this
        if not isinstance(node, exp.Column) or _star(node) or not self._is_whole(node):
            return None
        return self.inputs.get(name_of(node.this))

    def check_names(self) -> None:
        known = {*self.inputs, *(name_of(a.args["alias"]) for a in self.select.find_all(exp.Alias))}
        for column in self.select.find_all(exp.Column):
            if column.find_ancestor(exp.Query, exp.Lambda) is not self.select or _star(column):
                continue
            if known.isdisjoint(map(name_of, column.parts)):
                meta = column.this.meta
                place = f" on line {meta['line']}" if "line" in meta else ""
                raise invalid(f"unknown column {column.name!r}{place}")

    def filters(self, query: Query) -> Iterator[str]:
        if where := self.select.args.get("where"):
            yield from prefilters(where.this, query, self.field_of)

    def lets_filters_through(self) -> bool:
        """A column that passes through a plain GROUP BY is a key, so whole groups are dropped."""
        distinct, group = self.select.args.get("distinct"), self.select.args.get("group")
        return (
            has_only(self.select, *_ROW_BY_ROW)
            and not (distinct and distinct.args.get("on"))
            and not (group and not has_only(group, "expressions", "all"))
            and not (group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple))
            and not any(part.find(exp.Window) for part in self._own_parts())
        )

    def _own_parts(self, *without: str) -> list[exp.Expr]:
        skipped = ("from_", "with_", *without)
        return [part for part in self.select.iter_expressions() if part.arg_key not in skipped]

    def _used_outputs(self, wanted: set[str] | None) -> set[str] | None:
        """Returns the outputs that the next level or this one's later clauses use; None for all."""
        if wanted is None or self.select.args.get("distinct") or (self.renamed and self.starred):
            return None
        if self.renamed:
            wanted = {own for name, own in self.renamed.items() if name in wanted}
        used = wanted.union(*map(_mentions, self._own_parts("expressions", "where")))
        for clause in filter(None, map(self.select.args.get, ("group", "order"))):
            positions = set(_positions(clause))
            if clause.args.get("all") or clause.find(exp.Var) or (positions and self.starred):
                return None
            numbered = enumerate(map(_item_name, self.select.expressions), 1)
            used |= {name for position, name in numbered if name and position in positions}
        return used

    def _has_settled_rows(self, wanted: set[str]) -> bool:
        """Tests whether dropping the unwanted items cannot change whether the SELECT aggregates."""
        items = self.select.expressions
        return (
            bool(self.select.args.get("group"))
            or any(isinstance(item.unalias(), exp.Column) for item in items)
            or any(
                call.find_ancestor(exp.Window, exp.Select) is self.select
                for item in items
                if _item_name(item) in wanted
                for call in item.find_all(exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)
            )
        )

    def _idle_items(self, wanted: set[str]) -> Iterator[exp.Expr]:
        is_settled = self._has_settled_rows(wanted)
        for item in self.select.expressions:
            name = _item_name(item)
            if name is None or name in wanted or item.find(exp.Explode, exp.Unnest):
                continue
            if isinstance(item, exp.Column) and not self._is_whole(item):
                continue
            if is_settled or not _may_aggregate(item):
                yield item

    def _is_of_table(self, star: exp.Expr) -> bool:
        qualifier = star.args.get("table")
        return self.reads_table and (not qualifier or name_of(qualifier) == self.alias)

    def prune(self, wanted: set[str] | None, query: Query, edits: list[Edit]) -> set[str] | None:
        """Returns the inputs needed for the wanted outputs. In both, None means all columns."""
        wanted = self._used_outputs(wanted)
        idle = set() if wanted is None else set(map(id, self._idle_items(wanted)))
        kept = self._own_parts("expressions")
        needed = set(_outer_keys(self.select))
        for item in self.select.expressions:
            edit = query.blank(item) if id(item) in idle else None
            if (star := _star(item)) and self._is_of_table(item):
                names = self._names_for(star)
                names = [name for name in names if wanted is None or name in wanted] or names[:1]
                needed.update(names)
                edit = query.expand(star, names) if names else None
            if edit:
                edits.append(edit)
            else:
                kept.append(item)
        needed.update(*map(_mentions, kept))
        self.keeps_a_star = any(map(_star, kept))
        for star in (star for part in kept for star in part.find_all(exp.Star)):
            item = star.parent if isinstance(star.parent, exp.Column) else star
            if item.parent is self.select and wanted is not None:
                # A star must stand for something, and what it replaces must exist.
                needed |= wanted.intersection(self.starred) or set(self.starred[:1])
                needed |= wanted.difference(self.outputs)
                needed |= {name_of(alias.args["alias"]) for alias in star.find_all(exp.Alias)}
            elif not isinstance(star.parent, exp.Count):
                return None
        return needed


def _reader_of(source: exp.Expr) -> tuple[exp.Select, str] | None:
    """The SELECT that reads this table or subquery as it is, and nothing else; and its alias."""
    alias = source.args.get("alias")
    if not has_only(source, *_PLAIN_SOURCE):
        return None
    select = source.parent.parent if isinstance(source.parent, exp.From) else None
    if not isinstance(select, exp.Select) or not has_only(select, *_CLAUSES):
        return None
    if not all(has_only(s, "except_", "replace") for s in map(_star, select.expressions) if s):
        return None
    if alias:
        return select, name_of(alias.this)
    return select, name_of(source.this) if isinstance(source, exp.Table) else ""


def _as_sources(select: exp.Select, query: Query) -> Sequence[exp.Expr]:
    """Returns the nodes that read the rows of this SELECT."""
    node: exp.Expr = select
    while isinstance(node.parent, exp.Subquery):
        node = node.parent
        if not has_only(node, "this"):
            return [node]
    return query.uses_of(node.parent) if isinstance(node.parent, exp.CTE) else [node]


def _chain(
    table: exp.Table, query: Query, schema: pa.Schema
) -> tuple[list[_Level], Sequence[exp.Expr]]:
    """Returns the chain's levels from the table outwards, and the nodes that read the last."""
    levels: list[_Level] = []
    columns = {field.name: field for field in schema}
    sources: Sequence[exp.Expr] = [table]
    while len(sources) == 1 and (reader := _reader_of(sources[0])):
        if any(level.select is reader[0] for level in levels):  # A CTE that reads itself.
            break
        if names := query.new_names(sources[0]):
            if not levels or not levels[-1].names_all or len(set(names)) != len(columns):
                break
            levels[-1].renamed = dict(zip(names, columns, strict=False))
            columns = dict(zip(names, columns.values(), strict=False))
        levels.append(_Level(*reader, columns, reads_table=not levels))
        columns = levels[-1].outputs
        sources = _as_sources(reader[0], query)
    return levels, sources


def _named_in_readers(sources: Sequence[exp.Expr], query: Query) -> set[str] | None:
    """Returns the columns needed beyond the end of a chain, as by a join. None means all."""
    names: set[str] = set()
    for source in sources:
        select = source.parent.parent if isinstance(source.parent, exp.From | exp.Join) else None
        if (
            not isinstance(select, exp.Select)
            or not has_only(select, *_CLAUSES, "joins")
            or not has_only(source, *_PLAIN_SOURCE)
            or query.new_names(source)
            or _hides_names(select)
            or any(join.method for join in select.args.get("joins") or ())  # Such as NATURAL.
        ):
            return None
        names.update(_identifiers(select, source, select.args.get("with_")))
        names.update(_outer_keys(select))
    return names if sources else None


def _check_names(levels: list[_Level], query: Query) -> None:
    """Reports unknown columns, but only in levels where every name in scope is known."""
    if levels and levels[-1].select is query.tree:
        for level in levels:
            level.check_names()
            if not level.names_all:
                break


def _filter(levels: list[_Level], query: Query) -> str:
    terms: list[str] = []
    for level in levels:
        terms += level.filters(query)
        if not level.lets_filters_through():
            break
    return " AND ".join(dict.fromkeys(terms))


def _names_in(fields: list[pa.Field]) -> Iterator[str]:
    for field in fields:
        yield field.name
        if pa.types.is_struct(field.type):
            yield from _names_in(list(field.type))


def parse(sql: str, schema: pa.Schema, params: Encoded | None = None) -> Query:
    if not schema.names:
        raise invalid("the table has no columns")
    return Query.checked(sql, list(_names_in(list(schema))), params)


def passed_through(query: Query, schema: pa.Schema) -> dict[str, str]:
    """Maps each output that the scan can filter on to the table's name for that column."""
    table, *others = query.uses_of(None)
    levels, _ = _chain(table, query, schema)
    if others or not levels or levels[-1].select is not query.tree:
        return {}
    if not all(level.lets_filters_through() for level in levels):
        return {}
    return {name: field.name for name, field in levels[-1].outputs.items() if field is not None}


def optimize(query: Query, schema: pa.Schema) -> ScanPlan:
    columns: set[str] = set()
    filters: list[str] = []
    edits: list[Edit] = []
    by_position: list[exp.Table] = []
    for table in query.uses_of(None):
        levels, top = _chain(table, query, schema)
        _check_names(levels, query)
        filters.append(_filter(levels, query))
        wanted = _named_in_readers(top, query)
        for level in reversed(levels):
            wanted = level.prune(wanted, query, edits)
        columns.update(name for name in schema.names if wanted is None or name in wanted)
        if levels[0].keeps_a_star if levels else wanted is None:
            by_position.append(table)
    in_order = [name for name in schema.names if name in columns]
    if in_order != sorted(in_order):
        edits += [edit for table in by_position for edit in query.reorder(table, in_order)]
    row_filter = None
    if all(filters):
        row_filter = filters[0] if len(filters) == 1 else " OR ".join(f"({f})" for f in filters)
    return ScanPlan(sorted(columns), row_filter, query.edited(edits))


def optimize_scan(sql: str, schema: ArrowSchema, *, functions: Iterable[Any] = ()) -> ScanPlan:
    """Finds the rows and columns that a scan can leave out for `sql`, a DataFusion query.

    The query reads one table, which may have any name. The plan's filter may keep more rows than
    the query does, so the plan's `sql` keeps every predicate. Its literals are rewritten so that
    DataFusion reads them as a scan does. That needs the types of the expressions, so pass any UDFs
    that the query calls as `functions`.
    """
    if not hasattr(schema, "__arrow_c_schema__"):
        raise TypeError(
            f"the schema must be an Arrow schema, with types, not {type(schema).__name__}"
        )
    table_schema = pa.schema(schema)
    query = parse(sql, table_schema)
    plan = optimize(query, table_schema)
    session = Session(query.table_name, table_schema, functions)
    return replace(plan, sql=rewrite(plan.sql, session, with_filters=False))
