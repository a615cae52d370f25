"""Parses a query with sqlglot, and edits its text.

sqlglot has no dialect for DataFusion, and the SQL that it prints may mean something else there. So
the syntax tree is only read, and every change is an edit of the user's own text.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import datafusion
from sqlglot import Dialect, TokenType, exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import ParseError, SqlglotError

from tamis._arguments import invalid, quote
from tamis._core import Error
from tamis._parameters import Encoded
from tamis.sql._spans import Span, Spans, nesting


class _Dialect(DuckDB):
    """sqlglot's closest dialect to DataFusion's, extended with backticks and X'00ff'."""

    HEX_STRING_IS_INTEGER_TYPE = False

    class Tokenizer(DuckDB.Tokenizer):
        IDENTIFIERS: ClassVar[list[str | tuple[str, str]]] = ['"', "`"]
        HEX_STRINGS: ClassVar[list[str | tuple[str, str]]] = [("x'", "'"), ("X'", "'")]


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


def name_of(identifier: exp.Expr) -> str:
    """Returns an identifier as DataFusion reads it: in lower case, unless it is quoted."""
    return identifier.name if identifier.args.get("quoted") else _fold(identifier.name)


def has_only(node: exp.Expr, *parts: str) -> bool:
    """Tests that a node has no other parts. Any, even of new syntax, may change its meaning."""
    return all(part in parts for part, value in node.args.items() if value)


def run_read_only(context: datafusion.SessionContext, sql: str) -> datafusion.DataFrame:
    options = datafusion.SQLOptions().with_allow_ddl(False).with_allow_dml(False)
    return context.sql_with_options(sql, options.with_allow_statements(False))


def check_alone(part: str, sql: str, prefix: str = "") -> None:
    """Checks the syntax of one part of a query, so that its parentheses cannot pair with others."""
    try:
        parse_select(prefix + sql)
        _check_syntax(prefix + sql)
    except Error as error:
        raise invalid(f"{error}, in {part}:\n{prefix}{sql}") from error


def without_terminator(sql: str) -> str:
    tokens = _Dialect().tokenize(sql)
    return sql[: max(t.end for t in tokens if t.token_type != TokenType.SEMICOLON) + 1]


def _fold(name: str) -> str:
    return name.encode().lower().decode()


def parse_select(sql: str, dialect: Dialect | None = None) -> exp.Query:
    try:
        parsed = (dialect or _Dialect()).parse(sql)
        statements = [s for s in parsed if s and not isinstance(s, exp.Semicolon)]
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
    """Checks with DataFusion's parser, since sqlglot forgives errors such as a stray comma."""
    try:
        run_read_only(datafusion.SessionContext(), sql)
    except Exception as error:
        # This context lacks the table and the user's functions, so other errors say nothing.
        # DataFusion tells them apart only by the start of its message; the rest quotes names.
        if str(error).startswith(("SQL error: ParserError(", "SQL error: TokenizerError(")):
            raise invalid(f"invalid SQL: {error}") from error


def visible_ctes(node: exp.Expr) -> Iterator[exp.CTE]:
    """Yields the CTEs that are in scope at a node, innermost first."""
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
    return next((c for c in visible_ctes(table) if name_of(c.args["alias"].this) == name), None)


class Query:
    """One SELECT statement that reads one table, perhaps in several places."""

    def __init__(self, sql: str, params: Encoded | None = None) -> None:
        if not isinstance(sql, str):
            raise TypeError(f"the query must be a str, not {type(sql).__name__}")
        self.sql = sql
        self.params = params
        self.tree = parse_select(sql)
        self._tokens = _Dialect().tokenize(sql)
        self.spans = Spans(sql, self._tokens, self.tree, _Dialect())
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
    def checked(cls, sql: str, known_names: Sequence[str], params: Encoded | None) -> "Query":
        """With bare names spelled as the schema or an alias has them, in quotes where needed."""
        query = cls(sql, params)
        _check_syntax(sql)
        edits = list(query._respell(known_names))
        return cls(query.edited(edits), params) if edits else query

    def uses_of(self, cte: exp.CTE | None) -> list[exp.Table]:
        """Returns the references to a CTE, or to the table if `cte` is None."""
        return [table for table, target in self._uses if target is cte]

    def new_names(self, source: exp.Expr) -> list[str]:
        """Returns the names that an alias such as `s(a, b)` gives to the columns of a source or
        CTE.
        """
        for node in (source, _cte_of(source) if isinstance(source, exp.Table) else None):
            if node and (alias := node.args.get("alias")) and alias.columns:
                return list(map(name_of, alias.columns))
        return []

    def edited(self, edits: Iterable[Edit], span: Span | None = None) -> str:
        """The whole text, or that of a span that holds the edits."""
        pieces: list[str] = []
        done, stop = span or (0, len(self.sql))
        for edit in sorted(set(edits), key=lambda edit: (edit.start, -edit.stop)):
            if edit.start >= done:  # Else it lies within the previous one.
                pieces += [self.sql[done : edit.start], edit.text]
                done = edit.stop
        return "".join(pieces) + self.sql[done:stop]

    def blank(self, item: exp.Expr) -> Edit | None:
        """Replaces a named select item with NULL. Returns None if its text is not found."""
        name = item.args["alias"] if isinstance(item, exp.Alias) else item.this
        if "end" not in name.meta:
            return None
        start = stop = name.meta["end"] + 1
        depth = 0
        for position in reversed(range(self.spans.position(stop))):
            token = self._tokens[position]
            if depth == 0 and token.token_type in (TokenType.COMMA, TokenType.SELECT):
                break
            depth -= nesting(token)
            start = token.start
        try:
            found = _Dialect().parse(f"SELECT {self.sql[start:stop]}")[0]
        except SqlglotError:
            return None
        if not found or found.expressions != [item]:
            return None
        space = "" if self.sql[start - 1].isspace() else " "
        return Edit(start, stop, f"{space}NULL AS {quote(name_of(name))}")

    def expand(self, star: exp.Star, names: Iterable[str]) -> Edit | None:
        """Replaces a star and its EXCLUDE with names. None if it has other parts or is implied."""
        start = stop = star.meta.get("start", 0)
        if self.sql[start] != "*" or not has_only(star, "except_"):
            return None
        if excluded := star.args.get("except_"):
            if not isinstance(excluded[-1], exp.Column) or "end" not in excluded[-1].this.meta:
                return None
            stop = excluded[-1].this.meta["end"]
            if self._tokens[self.spans.position(start) + 2].token_type == TokenType.L_PAREN:
                after = self._tokens[self.spans.position(stop + 1) :]
                stop = next(t.end for t in after if t.token_type == TokenType.R_PAREN)
        return Edit(start, stop + 1, ", ".join(map(quote, names)))

    def reorder(self, table: exp.Table, names: Iterable[str]) -> Iterator[Edit]:
        """Replaces the table with a subquery of those columns, whose alias is a single name."""
        start, stop = table.parts[0].meta["start"], table.this.meta["end"] + 1
        alias = "" if table.alias else f" AS {quote(self.table_name[-1])}"
        items = ", ".join(map(quote, names))
        yield Edit(
            start, stop, f"(SELECT {items} FROM {'.'.join(map(quote, self.table_name))}){alias}"
        )
        for column in self.tree.find_all(exp.Column) if alias else ():
            n_qualifiers = len(column.parts) - (not column.is_star)
            for n in range(2, min(n_qualifiers, len(self.table_name)) + 1):
                if tuple(map(name_of, column.parts[:n])) == self.table_name[-n:]:
                    yield Edit(column.parts[0].meta["start"], column.parts[n - 1].meta["start"], "")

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
