"""Divides the `where` of load() among the scan, Tamis UDFs on the output, and DataFusion."""

import errno
import re
from dataclasses import dataclass, field
from functools import cache

import pyarrow as pa

from tamis import _core
from tamis._arguments import failure, quote
from tamis._parameters import Encoded
from tamis._pushdown import Pushdown
from tamis.sql._query import check_alone
from tamis.sql._session import Session

# These words mean a column if there is one of that name.
_CONSTANTS = ("nan", "infinity", "current_date", "current_timestamp", "localtimestamp")
_COMMENT = r"--[^\r\n]*|/\*(?:(?!/\*).)*?\*/"
# Finds the names in a filter that compiles. Those of fields follow a dot, and are no columns.
_TOKEN = re.compile(
    rf"""{_COMMENT} | (?P<nested_comment>/\*) | [xX]?'[^']*' | \$\w+ |
    \.?\d[\d.]*(?:[eE][+-]?\d+)? |
    (?P<dot>\.(?:\s|{_COMMENT})*+)?
    (?P<name>(?:"[^"]*")+ | (?:`[^`]*`)+ | [\w\x80-\U0010ffff][\w$\x80-\U0010ffff]*)""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class Parts:
    """`scanned` is a filter on the source, and `queried` a predicate on the transform's output."""

    scanned: str | None = None
    scanned_columns: list[str] = field(default_factory=list)
    queried: str | None = None


def _split(where: str | None, schema: pa.Schema, params: Encoded | None = None) -> Pushdown:
    if where is None:
        return Pushdown(None, None, [], [])
    return Pushdown(*_core.split_filter(where, schema, "sql", False, params))


def names_in(where: str) -> set[str]:
    """Returns, in lower case, every word of a filter that may be a column."""
    tokens = _TOKEN.finditer(where)
    return {
        token["name"].strip('"`').lower() for token in tokens if token["name"] and not token["dot"]
    }


def _on_source(
    where: str, output: pa.Schema, names: dict[str, str], session: Session
) -> str | None:
    """Rewrites a filter on the output to use the source's column names. None if that is unsafe."""
    source = session.table.schema
    if output.names == source.names and all(name == old for name, old in names.items()):
        return where

    @cache
    def columns_for(word: str) -> tuple[list[str], list[str]]:
        test = f"{word} IS NULL"
        return _split(test, output).pushed_columns, _split(test, source).pushed_columns

    pieces, done = [], 0
    for token in _TOKEN.finditer(where):
        if token["nested_comment"]:
            return None
        if not token["name"] or token["dot"]:
            continue
        meant, found = columns_for(token["name"])
        if found and not meant and token["name"].lower() in _CONSTANTS:
            return None
        if meant and meant[0] in names and found != [names[meant[0]]]:
            pieces += [where[done : token.start()], quote(names[meant[0]])]
            done = token.end()
    # A keyword that is also the name of a column, as in `CAST(.. AS date)`, may have been hit.
    renamed = _split("".join(pieces) + where[done:], source, session.params)
    return None if renamed.residual else renamed.pushed


def _call(where: str, output: pa.Schema, session: Session) -> str:
    """SQL that has Tamis evaluate a filter on the output."""
    columns = _split(where, output, session.params).pushed_columns
    if not columns:
        passes = session.filter(where, pa.schema({"": pa.null()})).mask(
            pa.record_batch({"": [None]})
        )
        return str(pa.array(passes)[0])
    function = session.function_for(where, [output.field(name) for name in columns])
    return f"{function}({', '.join(map(quote, columns))})"


def _refusal(where: str, output: pa.Schema, session: Session) -> _core.Error | None:
    try:
        session.filter(where, output)
    except _core.Error as error:
        return error
    return None


def _check_syntax(where: str, residual: str, output: pa.Schema, session: Session) -> None:
    """If DataFusion cannot parse the residual, raises the error that a scan would give for it."""
    try:
        check_alone("the filter", residual, "SELECT * FROM t WHERE ")
    except _core.Error as error:
        cause = _refusal(where, output, session) or error
        text = getattr(cause, "_without_advice", cause)
        message = f"{text}; DataFusion does not parse the filter either"
        raise failure(cause.errno, message, cause.reason) from error


def divide(where: str, output: pa.Schema, names: dict[str, str], session: Session) -> Parts:
    """`names` maps the outputs that the scan can test to the source's columns."""
    source = session.table.schema
    ours, theirs, _, _ = _split(where, output, session.params)
    # Listing the computed columns twice makes them ambiguous, so their conjuncts are not pushed.
    # If they were left out, a name might match a column that differs only in case.
    computed = [column for column in output if column.name not in names]
    early = _split(ours if names else None, pa.schema([*output, *computed]), session.params)
    scanned = early.pushed and _on_source(early.pushed, output, names, session)
    late = early.residual if scanned else ours
    terms = [_call(late, output, session)] if late else []
    if theirs:
        _check_syntax(where, theirs, output, session)
        terms.append(f"({theirs})")
    return Parts(
        scanned, _split(scanned, source, session.params).pushed_columns, " AND ".join(terms) or None
    )


def explain_failure(
    error: _core.Error, where: str, output: pa.Schema, session: Session
) -> _core.Error:
    """Adds what a scan would say of a filter that DataFusion refuses too."""
    cause = _refusal(where, output, session)
    if cause is None or cause.errno != errno.EINVAL:
        return failure(errno.EINVAL, str(error), error.reason)
    message = f"{cause}\nDataFusion does not take the filter either: {error}"
    return failure(cause.errno, message, cause.reason)
