"""Works out which rows and columns of its table a query needs, so that the scan can skip the rest.

Along each chain of SELECTs, filters are collected from the table outwards, and needed columns from
the outermost SELECT inwards. The construct that ends a chain is assumed to need every row, and
every column that it might name.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import invalid
from tamis._arrow import ArrowSchema
from tamis._parameters import Encoded
from tamis.sql._chain import CLAUSES, PLAIN_SOURCE, Level, chain_of, outer_keys, whole_chain
from tamis.sql._dialects import check_casts, is_foreign, translate
from tamis.sql._fields import used_fields
from tamis.sql._predicates import prefilters
from tamis.sql._query import Edit, Query, has_only, name_of
from tamis.sql._rewrite import rewrite
from tamis.sql._session import Session


@dataclasses.dataclass(frozen=True)
class ScanPlan:
    """A scan and a query that together give the answer of the original query.

    Run `sql` on the `source_columns` of the rows that pass `row_filter`. None keeps every row.
    `source_fields` maps each struct that is needed only in part to the paths of those fields.
    """

    source_columns: list[str]
    row_filter: str | None
    sql: str
    source_fields: dict[str, list[str]] = dataclasses.field(default_factory=dict)


def _identifiers(root: exp.Expr, *skipped: exp.Expr | None) -> set[str]:
    nodes = root.walk(prune=lambda node: any(node is part for part in skipped))
    return {name_of(node) for node in nodes if isinstance(node, exp.Identifier)}


def _hides_names(select: exp.Select) -> bool:
    """Whether it has a star that stands for columns, perhaps as `s.*` in a subquery."""
    return any(
        isinstance(star.parent, exp.Column) or star.parent_select is select
        for star in select.find_all(exp.Star)
        if not isinstance(star.parent, exp.Count)
    )


def _named_in_readers(sources: Sequence[exp.Expr], query: Query) -> set[str] | None:
    """Returns the columns needed beyond the end of a chain, as by a join. None means all."""
    names: set[str] = set()
    for source in sources:
        select = source.parent.parent if isinstance(source.parent, exp.From | exp.Join) else None
        if (
            not isinstance(select, exp.Select)
            or not has_only(select, *CLAUSES, "joins")
            or not has_only(source, *PLAIN_SOURCE)
            or query.new_names(source)
            or _hides_names(select)
            or any(join.method for join in select.args.get("joins") or ())  # Such as NATURAL.
        ):
            return None
        names.update(_identifiers(select, source, select.args.get("with_")))
        names.update(outer_keys(select))
    return names if sources else None


def _check_names(levels: list[Level], query: Query) -> None:
    """Reports unknown columns, but only in levels where every name in scope is known."""
    if levels and levels[-1].select is query.tree:
        for level in levels:
            level.check_names()
            if not level.names_all:
                break


def _filter(levels: list[Level], query: Query, schema: pa.Schema) -> str:
    terms: list[str] = []
    for level in levels:
        if where := level.select.args.get("where"):
            terms += prefilters(where.this, query, level.field_of, schema)
        if not level.lets_filters_through():
            break
    return " AND ".join(dict.fromkeys(terms))


def field_names(fields: Iterable[pa.Field]) -> Iterator[str]:
    for field in fields:
        yield field.name
        if pa.types.is_struct(field.type):
            yield from field_names(field.type)


def parse(sql: str, schema: pa.Schema, params: Encoded | None = None) -> Query:
    if not schema.names:
        raise invalid("the table has no columns")
    return Query.checked(sql, list(field_names(schema)), params)


def passed_through(query: Query, schema: pa.Schema) -> dict[str, str]:
    """Maps each output that the scan can filter on to the table's name for that column."""
    levels = whole_chain(query, schema)
    if not levels or not all(level.lets_filters_through() for level in levels):
        return {}
    return {name: field.name for name, field in levels[-1].outputs.items() if field is not None}


def optimize(query: Query, schema: pa.Schema) -> ScanPlan:
    columns: set[str] = set()
    filters: list[str] = []
    edits: list[Edit] = []
    by_position: list[exp.Table] = []
    for table in query.uses_of(None):
        levels, top = chain_of(table, query, schema)
        _check_names(levels, query)
        filters.append(_filter(levels, query, schema))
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
    sql = query.edited(edits)
    has_structs = any(pa.types.is_struct(f.type) and f.name in columns for f in schema)
    fields = used_fields(Query(sql, query.params), schema) if has_structs else {}
    return ScanPlan(sorted(columns), row_filter, sql, fields)


def optimize_scan(
    sql: str, schema: ArrowSchema, *, functions: Iterable[Any] = (), dialect: str | None = None
) -> ScanPlan:
    """Finds the rows and columns that a scan can leave out for `sql`, a DataFusion query.

    The query reads one table, which may have any name. The plan's filter may keep more rows than
    the query does, so the plan's `sql` keeps every predicate. Its literals are rewritten so that
    DataFusion reads them as a scan does. That needs the types of the expressions, so pass any UDFs
    that the query calls as `functions`. `dialect` names another engine's SQL, such as "spark", to
    translate the query from.
    """
    if not hasattr(schema, "__arrow_c_schema__"):
        raise TypeError(
            f"the schema must be an Arrow schema, with types, not {type(schema).__name__}"
        )
    table_schema = pa.schema(schema)
    if dialect and is_foreign(dialect):
        sql, _ = translate(sql, dialect, list(field_names(table_schema)))
    query = parse(sql, table_schema)
    plan = optimize(query, table_schema)
    session = Session(query.table_name, table_schema, functions)
    if dialect and is_foreign(dialect):
        check_casts(query, dialect, session)
    return dataclasses.replace(plan, sql=rewrite(plan.sql, session, with_filters=False))
