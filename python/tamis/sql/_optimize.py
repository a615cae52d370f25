"""Which rows and columns of its table a query needs.

Each place that reads the table starts a chain of SELECTs, each the only reader of the one before.
Filters come from going up the chain, and columns from coming down. A chain ends below anything that
is not understood, which is then taken to need every row and column.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import invalid
from tamis._arrow import ArrowSchema
from tamis._pushdown import split_filter
from tamis.sql._prefilter import prefilters
from tamis.sql._query import Edit, Query, has_only, name_of

_ROW_BY_ROW = ("expressions", "from_", "where", "with_", "order", "distinct", "group", "having")
_CLAUSES = (*_ROW_BY_ROW, "limit", "offset", "qualify", "windows")


@dataclass(frozen=True)
class ScanPlan:
    """`sql` gives the query's answer from `source_columns` of the rows that pass `row_filter`."""

    source_columns: list[str]
    row_filter: str | None
    sql: str


def _star(item: exp.Expr) -> exp.Star | None:
    star = item.this if isinstance(item, exp.Column) else item
    return star if isinstance(star, exp.Star) else None


def _item_name(item: exp.Expr) -> str | None:
    """None where DataFusion makes one up."""
    if isinstance(item, exp.Alias):
        return name_of(item.args["alias"])
    return name_of(item.this) if isinstance(item, exp.Column) and not _star(item) else None


def _mentions(node: exp.Expr) -> set[str]:
    """Every name that might be a column: in `a.b`, `a` is a table or a struct."""
    return {name_of(part) for column in node.find_all(exp.Column) for part in column.parts}


def _may_aggregate(item: exp.Expr) -> bool:
    """A function of the user's might."""
    return item.find(exp.AggFunc, exp.Anonymous) is not None


class _Level:
    """A SELECT with one input, whose columns map to the table's fields, or to None if computed."""

    def __init__(self, select: exp.Select, alias: str, inputs: dict[str, pa.Field | None]) -> None:
        self.select = select
        self.alias = alias
        self.inputs = inputs
        self.starred: list[str] = []
        self.outputs: dict[str, pa.Field | None] = {}
        self.names_all = True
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

    def _expand(self, star: exp.Star) -> None:
        excluded = {_item_name(item) for item in star.args.get("except_") or ()}
        replaced = {_item_name(item) for item in star.args.get("replace") or ()}
        for name, field in self.inputs.items():
            if name not in excluded:
                self.starred.append(name)
                self._add(name, None if name in replaced else field)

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

    def filters(self) -> Iterator[str]:
        if where := self.select.args.get("where"):
            yield from prefilters(where.this, self.field_of)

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

    def _uses_every_item(self) -> bool:
        """DISTINCT does, and so may an ALL or a position in GROUP BY or ORDER BY."""
        if self.select.args.get("distinct"):
            return True
        for clause in filter(None, map(self.select.args.get, ("group", "order"))):
            if clause.args.get("all") or clause.find(exp.Var):
                return True
            if any(literal.is_int for literal in clause.find_all(exp.Literal)):
                return True
        return False

    def _shapes_rows(self, item: exp.Expr) -> bool:
        """Unnesting multiplies rows, and an aggregate without GROUP BY makes one of them all."""
        if item.find(exp.Explode, exp.Unnest):
            return True
        if any(isinstance(other.unalias(), exp.Column) for other in self.select.expressions):
            return False
        return _may_aggregate(item) and not self.select.args.get("group")

    def prune(self, wanted: set[str] | None, query: Query, edits: list[Edit]) -> set[str] | None:
        """From the outputs that are wanted to the inputs that are; None is all of them."""
        if self._uses_every_item():
            wanted = None
        if wanted is not None:
            # Clauses after WHERE may name an item by its alias.
            wanted = wanted.union(*map(_mentions, self._own_parts("expressions", "where")))
        kept = self._own_parts("expressions")
        for item in self.select.expressions:
            name = _item_name(item)
            is_idle = wanted is not None and name is not None and name not in wanted
            if isinstance(item, exp.Column) and not self._is_whole(item):
                is_idle = False
            if is_idle and not self._shapes_rows(item) and (edit := query.blank(item)):
                edits.append(edit)
            else:
                kept.append(item)
        needed: set[str] = set().union(*map(_mentions, kept))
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
    if not has_only(source, "this", "db", "catalog", "alias") or (alias and alias.columns):
        return None
    select = source.parent.parent if isinstance(source.parent, exp.From) else None
    if not isinstance(select, exp.Select) or not has_only(select, *_CLAUSES):
        return None
    if not all(has_only(s, "except_", "replace") for s in map(_star, select.expressions) if s):
        return None
    if alias:
        return select, name_of(alias.this)
    return select, name_of(source.this) if isinstance(source, exp.Table) else ""


def _as_source(select: exp.Select, query: Query) -> exp.Expr | None:
    """The only place where its rows are read."""
    node: exp.Expr = select
    while isinstance(node.parent, exp.Subquery):
        node = node.parent
        if not has_only(node, "this"):
            return node
    if isinstance(node.parent, exp.CTE) and not node.parent.args["alias"].columns:
        uses = query.uses_of(node.parent)
        return uses[0] if len(uses) == 1 else None
    return node


def _chain(table: exp.Table, query: Query, schema: pa.Schema) -> list[_Level]:
    levels: list[_Level] = []
    columns = {field.name: field for field in schema}
    source: exp.Expr | None = table
    while source and (reader := _reader_of(source)):
        if any(level.select is reader[0] for level in levels):  # A CTE that reads itself.
            break
        levels.append(_Level(*reader, columns))
        columns = levels[-1].outputs
        source = _as_source(reader[0], query)
    return levels


def _check_names(levels: list[_Level], query: Query) -> None:
    """Only where every name is known: a subquery in an expression also sees those outside it."""
    if levels and levels[-1].select is query.tree:
        for level in levels:
            level.check_names()
            if not level.names_all:
                break


def _filter(levels: list[_Level]) -> str:
    terms: list[str] = []
    for level in levels:
        terms += level.filters()
        if not level.lets_filters_through():
            break
    return " AND ".join(dict.fromkeys(terms))


def _names_in(fields: list[pa.Field]) -> Iterator[str]:
    for field in fields:
        yield field.name
        if pa.types.is_struct(field.type):
            yield from _names_in(list(field.type))


def parse(sql: str, schema: pa.Schema) -> Query:
    return Query.checked(sql, list(_names_in(list(schema))))


def optimize(query: Query, schema: pa.Schema) -> ScanPlan:
    columns: set[str] = set()
    filters: list[str] = []
    edits: list[Edit] = []
    for table in query.uses_of(None):
        levels = _chain(table, query, schema)
        _check_names(levels, query)
        filters.append(_filter(levels))
        wanted = None
        for level in reversed(levels):
            wanted = level.prune(wanted, query, edits)
        columns.update(name for name in schema.names if wanted is None or name in wanted)
    row_filter = None
    if all(filters):
        either = filters[0] if len(filters) == 1 else " OR ".join(f"({f})" for f in filters)
        row_filter = split_filter(either, schema).pushed
    return ScanPlan(
        [name for name in schema.names if name in columns], row_filter, query.edited(edits)
    )


def optimize_scan(sql: str, schema: ArrowSchema) -> ScanPlan:
    """Finds what a scan can leave out for `sql`, a DataFusion query on one table of any name.

    The filter may keep more rows than the query does, so the plan's `sql` keeps every predicate.
    """
    table_schema = pa.schema(schema)
    return optimize(parse(sql, table_schema), table_schema)
