"""The text of a query, and its tree.

sqlglot has no dialect for DataFusion, and what it prints may mean something else there. So the tree
is only read, and every change is an edit of the user's own text.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import datafusion
from sqlglot import TokenType, exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import ParseError, SqlglotError

from tamis._arguments import invalid

_OPENERS = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSERS = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)


class _Dialect(DuckDB):
    """The nearest to DataFusion's, which also takes backticks."""

    class Tokenizer(DuckDB.Tokenizer):
        IDENTIFIERS: ClassVar[list[str | tuple[str, str]]] = ['"', "`"]


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def name_of(identifier: exp.Expr) -> str:
    """As DataFusion reads it."""
    return identifier.name if identifier.args.get("quoted") else _fold(identifier.name)


def has_only(node: exp.Expr, *parts: str) -> bool:
    """Whatever is not listed might change the meaning, also syntax that sqlglot learns later."""
    return all(part in parts for part, value in node.args.items() if value)


def run_read_only(context: datafusion.SessionContext, sql: str) -> datafusion.DataFrame:
    options = datafusion.SQLOptions().with_allow_ddl(False).with_allow_dml(False)
    return context.sql_with_options(sql, options.with_allow_statements(False))


def check_alone(sql: str) -> None:
    """For a part of a query, whose parentheses must not pair with those around it."""
    _parse(sql)


def without_terminator(sql: str) -> str:
    check_alone(sql)
    tokens = _Dialect().tokenize(sql)
    return sql[: max(t.end for t in tokens if t.token_type != TokenType.SEMICOLON) + 1]


def _fold(name: str) -> str:
    return name.encode().lower().decode()


def _parse(sql: str) -> exp.Query:
    try:
        statements = [s for s in _Dialect().parse(sql) if s and not isinstance(s, exp.Semicolon)]
    except SqlglotError as error:
        if isinstance(error.__cause__, RecursionError):
            raise invalid("the query is nested too deeply") from None
        if isinstance(error, ParseError) and error.errors:
            place = "line {line}, column {col}, near {highlight!r}".format(**error.errors[0])
            raise invalid(f"invalid SQL at {place}") from error
        raise invalid(f"invalid SQL: {error}") from error
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise invalid("expected one SELECT statement")
    for select in statements[0].find_all(exp.Select):
        if not select.expressions:
            raise invalid("a SELECT has no columns")
        if select.args.get("into"):
            raise invalid("a SELECT cannot write INTO a table")
    return statements[0]


def _check_syntax(sql: str) -> None:
    """sqlglot forgives much, such as a stray comma."""
    try:
        run_read_only(datafusion.SessionContext(), sql)
    except Exception as error:
        # This context lacks the table and the user's functions, so other errors say nothing.
        if "ParserError" in str(error) or "TokenizerError" in str(error):
            raise invalid(f"invalid SQL: {error}") from error


def _visible_ctes(node: exp.Expr) -> Iterator[exp.CTE]:
    """From the innermost."""
    while parent := node.parent:
        if isinstance(parent, exp.With):
            yield from parent.expressions[: (node.index or 0) + bool(parent.recursive)]
        elif (clause := parent.args.get("with_")) and clause is not node:
            yield from clause.expressions
        node = parent


def _cte_of(table: exp.Table) -> exp.CTE | None:
    if table.db:
        return None
    name = name_of(table.this)
    return next((c for c in _visible_ctes(table) if name_of(c.args["alias"].this) == name), None)


class Query:
    """One SELECT statement that reads one table, perhaps in several places."""

    def __init__(self, sql: str) -> None:
        self.sql = sql
        self.tree = _parse(sql)
        self._tokens = _Dialect().tokenize(sql)
        if any(token.token_type == TokenType.PIPE_GT for token in self._tokens):
            raise invalid("pipe operators are not supported: write nested SELECTs")
        if any(len(table.parts) > 3 for table in self.tree.find_all(exp.Table)):
            raise invalid("a table's name has at most a catalog and a schema before it")
        self._uses = [
            (table, _cte_of(table))
            for table in self.tree.find_all(exp.Table)
            if isinstance(table.this, exp.Identifier)
        ]
        names = sorted({tuple(map(name_of, table.parts)) for table in self.uses_of(None)})
        if len(names) != 1:
            found = ", ".join(".".join(name) for name in names) or "none"
            raise invalid(f"the query must read one table, but reads {found}")
        self.table_name = names[0]

    @classmethod
    def checked(cls, sql: str, known_names: Sequence[str]) -> "Query":
        """With bare names spelled as the schema or an alias has them, in quotes where needed."""
        query = cls(sql)
        _check_syntax(sql)
        edits = list(query._respell(known_names))
        return cls(query.edited(edits)) if edits else query

    def uses_of(self, cte: exp.CTE | None) -> list[exp.Table]:
        """The places that read a CTE, or with None the table."""
        return [table for table, target in self._uses if target is cte]

    def edited(self, edits: Iterable[Edit]) -> str:
        pieces, done = [], 0
        for edit in sorted(edits):
            if edit.start >= done:  # Else it lies within the previous one.
                pieces += [self.sql[done : edit.start], edit.text]
                done = edit.stop
        return "".join(pieces) + self.sql[done:]

    def blank(self, item: exp.Expr) -> Edit | None:
        """Puts NULL for a named item of a select list. None if its text is not found."""
        name = item.args["alias"] if isinstance(item, exp.Alias) else item.this
        if "end" not in name.meta:
            return None
        start = stop = name.meta["end"] + 1
        depth = 0
        for position in reversed(range(bisect_left(self._tokens, stop, key=lambda t: t.start))):
            token = self._tokens[position]
            if depth == 0 and token.token_type in (TokenType.COMMA, TokenType.SELECT):
                break
            depth += (token.token_type in _CLOSERS) - (token.token_type in _OPENERS)
            start = token.start
        try:
            found = _Dialect().parse(f"SELECT {self.sql[start:stop]}")[0]
        except SqlglotError:
            return None
        if not found or found.expressions != [item]:
            return None
        space = "" if self.sql[start - 1].isspace() else " "
        return Edit(start, stop, f"{space}NULL AS {quote(name_of(name))}")

    def _respell(self, known_names: Sequence[str]) -> Iterator[Edit]:
        spellings: dict[str, set[str]] = {}
        for name in known_names:
            spellings.setdefault(_fold(name), set()).add(name)
        for alias in self.tree.find_all(exp.Alias):
            spellings.setdefault(_fold(alias.alias), {alias.alias})
        for identifier in self.tree.find_all(exp.Identifier):
            if identifier.quoted or "start" not in identifier.meta:
                continue
            choices = spellings.get(_fold(identifier.name), set())
            name = next(iter(choices)) if len(choices) == 1 else identifier.name
            if name in choices and name != name_of(identifier):
                yield Edit(identifier.meta["start"], identifier.meta["end"] + 1, quote(name))
