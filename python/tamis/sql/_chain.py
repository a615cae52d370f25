"""The nested SELECTs between a query's table and its result.

Each reference to the table starts a chain of them, in which each is the only reader of the one
before. A chain ends at any construct that is not understood.
"""

from collections.abc import Iterator, Sequence

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import invalid
from tamis.sql._query import Edit, Query, has_only, name_of

_ROW_BY_ROW = ("expressions", "from_", "where", "with_", "order", "distinct", "group", "having")
CLAUSES = (*_ROW_BY_ROW, "limit", "offset", "qualify", "windows")
PLAIN_SOURCE = ("this", "db", "catalog", "alias")
_AROUND_A_KEY = (exp.Ordered, exp.Paren, exp.Tuple, exp.Rollup, exp.Cube, exp.GroupingSets)


def star_of(item: exp.Expr) -> exp.Star | None:
    star = item.this if isinstance(item, exp.Column) else item
    return star if isinstance(star, exp.Star) else None


def item_name(item: exp.Expr) -> str | None:
    """Returns the output name of a select item, or None if DataFusion generates one."""
    if isinstance(item, exp.Alias):
        return name_of(item.args["alias"])
    return name_of(item.this) if isinstance(item, exp.Column) and not star_of(item) else None


def _mentions(node: exp.Expr) -> set[str]:
    """Every name that might be a column: in `a.b`, `a` is a table or a struct."""
    return {name_of(part) for column in node.find_all(exp.Column) for part in column.parts}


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


def outer_keys(select: exp.Select) -> Iterator[str]:
    """In `(SELECT a FROM t) ORDER BY b`, the key may be an input of the SELECT."""
    node = select.parent
    while isinstance(node, exp.Subquery):
        if order := node.args.get("order"):
            yield from _mentions(order)
        node = node.parent


class Level:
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
            if star := star_of(item):
                self._expand(star)
            elif (name := item_name(item)) is not None:
                self._add(name, self.field_of(item.unalias()))
                # `geo.zip` comes out as "t.geo[zip]".
                self.names_all &= not isinstance(item, exp.Column) or self._is_whole(item)
            else:
                self.names_all = False

    def _add(self, name: str, field: pa.Field | None) -> None:
        self.outputs[name] = None if name in self.outputs else field

    def _names_for(self, star: exp.Star) -> list[str]:
        excluded = {item_name(item) for item in star.args.get("except_") or ()}
        return [name for name in self.inputs if name not in excluded]

    def _expand(self, star: exp.Star) -> None:
        replaced = {item_name(item) for item in star.args.get("replace") or ()}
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
        if not isinstance(node, exp.Column) or star_of(node) or not self._is_whole(node):
            return None
        return self.inputs.get(name_of(node.this))

    def check_names(self) -> None:
        known = {*self.inputs, *(name_of(a.args["alias"]) for a in self.select.find_all(exp.Alias))}
        for column in self.select.find_all(exp.Column):
            if column.find_ancestor(exp.Query, exp.Lambda) is not self.select or star_of(column):
                continue
            if known.isdisjoint(map(name_of, column.parts)):
                meta = column.this.meta
                place = f" on line {meta['line']}" if "line" in meta else ""
                raise invalid(f"unknown column {column.name!r}{place}")

    def compares_outputs(self) -> bool:
        """Tests whether outputs may be used in ways that do not name them, as by DISTINCT."""
        keys = filter(None, map(self.select.args.get, ("group", "order")))
        by_place = any(k.args.get("all") or k.find(exp.Var) or any(_positions(k)) for k in keys)
        return bool(by_place or self.renamed or self.select.args.get("distinct"))

    def lets_filters_through(self) -> bool:
        """A column that passes through a plain GROUP BY is a key, so whole groups are dropped."""
        distinct, group = self.select.args.get("distinct"), self.select.args.get("group")
        return (
            has_only(self.select, *_ROW_BY_ROW)
            and not (distinct and distinct.args.get("on"))
            and not (group and not has_only(group, "expressions", "all"))
            and not (group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple))
            and not any(part.find(exp.Window) for part in self.own_parts())
        )

    def own_parts(self, *without: str) -> list[exp.Expr]:
        skipped = ("from_", "with_", *without)
        return [part for part in self.select.iter_expressions() if part.arg_key not in skipped]

    def _used_outputs(self, wanted: set[str] | None) -> set[str] | None:
        """Returns the outputs that the next level or this one's later clauses use; None for all."""
        if wanted is None or self.select.args.get("distinct") or (self.renamed and self.starred):
            return None
        if self.renamed:
            wanted = {own for name, own in self.renamed.items() if name in wanted}
        used = wanted.union(*map(_mentions, self.own_parts("expressions", "where")))
        for clause in filter(None, map(self.select.args.get, ("group", "order"))):
            positions = set(_positions(clause))
            if clause.args.get("all") or clause.find(exp.Var) or (positions and self.starred):
                return None
            numbered = enumerate(map(item_name, self.select.expressions), 1)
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
                if item_name(item) in wanted
                for call in item.find_all(exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)
            )
        )

    def _idle_items(self, wanted: set[str]) -> Iterator[exp.Expr]:
        is_settled = self._has_settled_rows(wanted)
        for item in self.select.expressions:
            name = item_name(item)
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
        kept = self.own_parts("expressions")
        needed = set(outer_keys(self.select))
        for item in self.select.expressions:
            edit = query.blank(item) if id(item) in idle else None
            if (star := star_of(item)) and self._is_of_table(item):
                names = self._names_for(star)
                names = [name for name in names if wanted is None or name in wanted] or names[:1]
                needed.update(names)
                edit = query.expand(star, names) if names else None
            if edit:
                edits.append(edit)
            else:
                kept.append(item)
        needed.update(*map(_mentions, kept))
        self.keeps_a_star = any(map(star_of, kept))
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
    if not has_only(source, *PLAIN_SOURCE):
        return None
    select = source.parent.parent if isinstance(source.parent, exp.From) else None
    if not isinstance(select, exp.Select) or not has_only(select, *CLAUSES):
        return None
    if not all(has_only(s, "except_", "replace") for s in map(star_of, select.expressions) if s):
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


def chain_of(
    table: exp.Table, query: Query, schema: pa.Schema
) -> tuple[list[Level], Sequence[exp.Expr]]:
    """Returns the chain's levels from the table outwards, and the nodes that read the last."""
    levels: list[Level] = []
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
        levels.append(Level(*reader, columns, reads_table=not levels))
        columns = levels[-1].outputs
        sources = _as_sources(reader[0], query)
    return levels, sources


def whole_chain(query: Query, schema: pa.Schema) -> list[Level]:
    """Returns the chain if the table is read once and it leads to the result, or else nothing."""
    table, *others = query.uses_of(None)
    levels, _ = chain_of(table, query, schema)
    return [] if others or not levels or levels[-1].select is not query.tree else levels
