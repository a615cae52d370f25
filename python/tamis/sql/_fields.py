"""Works out which fields of its structs a query uses, so that the scan can skip the others."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

import pyarrow as pa
from sqlglot import exp

from tamis._arguments import quote
from tamis.sql._chain import Level, item_name, star_of, whole_chain
from tamis.sql._query import Query, name_of

# The names that lead from a column to a field. The empty path is the whole column.
Path: TypeAlias = tuple[str, ...]
Uses: TypeAlias = defaultdict[str, set[Path]]


def _steps_after(node: exp.Expr) -> Iterator[str]:
    """Yields the fields that `.a` and `['a']` take from a value."""
    while (parent := node.parent) and node.arg_key == "this":
        if isinstance(parent, exp.Dot) and isinstance(parent.expression, exp.Identifier):
            yield name_of(parent.expression)
        elif isinstance(parent, exp.Bracket) and [k.is_string for k in parent.expressions] == [
            True
        ]:
            yield parent.expressions[0].name
        else:
            return
        node = parent


def _note_uses(node: exp.Expr, alias: str, uses: Uses) -> None:
    """In `a.b`, `a` may be a struct or the table, so both readings count."""
    for column in node.find_all(exp.Column):
        names = [*map(name_of, column.parts), *_steps_after(column)]
        for place, name in enumerate(names):
            if not place or names[place - 1] == alias:
                uses[name].add(tuple(names[place + 1 :]))


def _uses_of_inputs(level: Level, of_outputs: Uses | None) -> Uses:
    """`of_outputs` is None if the outputs are wanted whole."""
    uses: Uses = defaultdict(set)
    passed = [(name, name) for name in level.starred]
    for part in level.own_parts():
        is_item, inner = part.arg_key == "expressions", part.unalias().unnest()
        if is_item and level.field_of(inner) and (name := item_name(part)):
            passed.append((name_of(inner.this), name))
            continue
        _note_uses(part, level.alias, uses)
        stars = [star for star in part.find_all(exp.Star) if not isinstance(star.parent, exp.Count)]
        if any(not is_item or star is not star_of(part) for star in stars):
            return defaultdict(lambda: {()})
    # A clause may name an output as well as an input.
    by_clauses = {name: set(paths) for name, paths in uses.items()}
    for source, output in passed:
        if of_outputs is None or level.compares_outputs():
            uses[source].add(())
        else:
            uses[source] |= of_outputs[output] | by_clauses.get(output, set())
    return uses


def _entries(prefix: str, kind: pa.DataType, paths: set[Path]) -> Iterator[str]:
    names = [field.name for field in kind] if pa.types.is_struct(kind) else []
    if not paths or not all(path and names.count(path[0]) == 1 for path in paths):
        yield prefix
        return
    for field in kind:
        if below := {path[1:] for path in paths if path[0] == field.name}:
            yield from _entries(f"{prefix}.{quote(field.name)}", field.type, below)


def used_fields(query: Query, schema: pa.Schema) -> dict[str, list[str]]:
    """Maps each struct that is needed only in part to the paths of those fields, for a scan."""
    uses: Uses | None = None
    for level in reversed(whole_chain(query, schema)):
        uses = _uses_of_inputs(level, uses)
    if uses is None:
        return {}
    found = {f.name: list(_entries(quote(f.name), f.type, uses[f.name])) for f in schema}
    # A scan would take a path for a column of that very name.
    return {
        name: paths
        for name, paths in found.items()
        if paths != [quote(name)] and set(paths).isdisjoint(schema.names)
    }
