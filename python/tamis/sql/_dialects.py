"""Translates a query in another engine's SQL for DataFusion, with sqlglot."""

from collections.abc import Sequence

import pyarrow as pa
from sqlglot import Dialect, ErrorLevel, TokenType, exp
from sqlglot.dialects.dialect import NormalizationStrategy
from sqlglot.dialects.hive import Hive
from sqlglot.errors import SqlglotError, UnsupportedError

from tamis._arguments import invalid, unsupported
from tamis.sql._draft import Draft
from tamis.sql._query import Query, parse_select
from tamis.sql._session import Session

_NUMBERED = "tamis_parameter_"
# PostgreSQL's SQL is the closest to DataFusion's that sqlglot writes. These calls have other names.
_CALLS: dict[type[exp.Expr], str] = {
    exp.ArrayContains: "array_has",
    exp.Contains: "contains",
    exp.EndsWith: "ends_with",
    exp.IsNan: "isnan",
    exp.StartsWith: "starts_with",
}
# The calls that DataFusion reads as PostgreSQL does. It takes some others, such as to_char(), and
# means something else. An anonymous one is unknown to sqlglot, as a user's function is.
_ALIKE = (
    *(exp.Anonymous, exp.Connector, exp.Exists, exp.Case, exp.If, exp.Cast, exp.Array),
    *(exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least),
    *(exp.Abs, exp.Ceil, exp.Floor, exp.Round, exp.Sqrt, exp.Pow, exp.Exp, exp.Ln),
    *(exp.Concat, exp.Length, exp.Lower, exp.Upper, exp.Left, exp.Right, exp.Substring, exp.Trim),
    *(exp.Replace, exp.StrPosition, exp.RegexpLike),
    *(exp.Year, exp.Month, exp.Day, exp.Extract, exp.TimestampTrunc, exp.TsOrDsToDate),
    *(exp.CurrentDate, exp.CurrentTimestamp),
    *(exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.LogicalAnd, exp.LogicalOr),
    *(exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue),
)
_PARTS = ("year", "quarter", "month", "week", "day", "hour", "minute")


def _dialect(name: str) -> Dialect:
    try:
        return Dialect.get_or_raise(name)
    except ValueError as error:
        raise invalid(str(error)) from error


def is_foreign(dialect: str | None) -> bool:
    if not isinstance(dialect, str | None):
        raise TypeError(f"a dialect is a name such as 'spark', not {type(dialect).__name__}")
    return dialect is not None and dialect.lower() != "datafusion"


def _numbered(sql: str, dialect: Dialect) -> tuple[str, int]:
    """Names each `?`, since the translation may move or repeat it."""
    try:
        marks = [t for t in dialect.tokenize(sql) if t.token_type == TokenType.PLACEHOLDER]
    except SqlglotError as error:
        raise invalid(f"invalid SQL: {error}") from error
    for number, mark in reversed(list(enumerate(marks, 1))):
        sql = f"{sql[: mark.start]} (:{_NUMBERED}{number}) {sql[mark.end + 1 :]}"
    return sql, len(marks)


def _written(node: exp.Expr) -> str:
    return node.sql("postgres", unsupported_level=ErrorLevel.RAISE, comments=False)


def _check_call(node: exp.Expr, source: Dialect) -> None:
    is_odd_part = isinstance(node, exp.Extract) and node.name.lower() not in _PARTS
    # Engines count a position below 1 from the start, from the end, or not at all.
    start = node.args.get("start") if isinstance(node, exp.Substring) else None
    is_odd_start = start and not (start.is_int and start.to_py() > 0)
    if (
        is_odd_part
        or is_odd_start
        or node.args.get("format")
        or not isinstance(node, (*_ALIKE, *_CALLS))
    ):
        raise UnsupportedError(f"DataFusion may compute {node.sql(source)} differently")


def _for_datafusion(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Placeholder):
        return exp.Var(this=f"${node.name.removeprefix(_NUMBERED)} ")
    if isinstance(node, exp.TryCast):  # PostgreSQL has none, so sqlglot would write a CAST.
        return exp.Var(this=f"TRY_CAST({_written(node.this)} AS {_written(node.to)})")
    if name := _CALLS.get(type(node)):
        return exp.Anonymous(this=name, expressions=[node.this, *filter(None, [node.expression])])
    return node


def _spell_names(tree: exp.Expr, known_names: Sequence[str]) -> None:
    """For a dialect in which even a quoted name ignores case."""
    known = [*known_names, *(alias.alias for alias in tree.find_all(exp.Alias))]
    for identifier in tree.find_all(exp.Identifier):
        alike = [name for name in known if name.lower() == identifier.name.lower()]
        is_alias = isinstance(identifier.parent, exp.Alias) and identifier.arg_key == "alias"
        if identifier.quoted and not is_alias and identifier.name not in alike:
            identifier.set("this", alike[0] if alike else identifier.name.lower())


def translate(sql: str, dialect: str, known_names: Sequence[str]) -> tuple[str, int]:
    """Returns DataFusion's text, and how many `?` have become `$1`, `$2` and so on."""
    source = _dialect(dialect)
    sql, n_marks = _numbered(sql, source)
    tree: exp.Expr = parse_select(sql, source)
    if source.normalization_strategy is NormalizationStrategy.CASE_INSENSITIVE:
        _spell_names(tree, known_names)
    try:
        for call in tree.find_all(exp.Func, exp.IntDiv):
            _check_call(call, source)
        for node in reversed(list(tree.dfs())):  # A node's operands come before it.
            if (other := _for_datafusion(node)) is not node:
                node.replace(other)
        return _written(tree), n_marks
    except UnsupportedError as error:
        raise unsupported(f"this SQL of {dialect} has no translation: {error}") from error


def check_casts(query: Query, dialect: str, session: Session) -> None:
    """DataFusion, Spark and Hive cut the fraction off a number that they cast. Others round."""
    if isinstance(_dialect(dialect), Hive):
        return
    draft = Draft(query, session)
    for cast in query.tree.find_all(exp.Cast):
        is_whole = isinstance(cast.this.unnest(), exp.Round | exp.Floor | exp.Ceil | exp.Trunc)
        if not cast.to.is_type(*exp.DataType.INTEGER_TYPES):
            continue
        if is_whole and not cast.this.unnest().args.get("decimals"):
            continue
        kind = draft.type_of(cast.this)
        if kind and (pa.types.is_floating(kind) or getattr(kind, "scale", 0) > 0):
            raise unsupported(
                f"engines round {draft.written(cast)} differently: "
                "apply round(), floor() or ceil() before the cast"
            )
