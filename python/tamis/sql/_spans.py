"""Finds where each node of a sqlglot tree lies in the query's text.

sqlglot records positions only for names and literals, and its compiled parser cannot be extended.
So the search starts from those, and looks for the run of tokens that parses to an equal node.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token

_OPENERS = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSERS = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)
# What an expression cannot go on with, outside brackets.
_ENDS = (TokenType.COMMA, TokenType.SEMICOLON, TokenType.AND, TokenType.OR, TokenType.WHERE)
_WITH = Token(TokenType.WITH, "WITH")


class Span(NamedTuple):
    start: int
    stop: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.stop <= self.stop


def nesting(token: Token) -> int:
    """1 for a bracket that opens, and -1 for one that closes."""
    return (token.token_type in _OPENERS) - (token.token_type in _CLOSERS)


class Spans:
    """Maps nodes to spans of text. Private methods give a run of tokens as a range of indexes."""

    def __init__(self, sql: str, tokens: list[Token], tree: exp.Expr, dialect: Dialect) -> None:
        self._sql = sql
        self._tokens = tokens
        self._parser = dialect.parser()
        self._placed = set(self._places_in(tree))
        self._found: dict[int, range | None] = {id(tree): range(len(tokens))}

    def of(self, node: exp.Expr) -> Span | None:
        """Returns the span of an expression, a FROM, a join, a GROUP BY or a CTE.

        Returns None for a node without text of its own, such as the IN of `a NOT IN (1)`.
        """
        if (found := self._find(node)) is None:
            return None
        return Span(self._tokens[found[0]].start, self._tokens[found[-1]].end + 1)

    def position(self, offset: int) -> int:
        """Returns the index of the first token that starts at or after an offset in the text."""
        return bisect_left(self._tokens, offset, key=lambda token: token.start)

    def _places_in(self, node: exp.Expr) -> list[int]:
        return [self.position(part.meta["start"]) for part in node.walk() if "start" in part.meta]

    def _find(self, node: exp.Expr) -> range | None:
        if id(node) not in self._found:
            places = self._places_in(node)
            self._found[id(node)] = (
                self._around(node, min(places), max(places)) if places else self._among(node)
            )
        return self._found[id(node)]

    def _around(self, node: exp.Expr, first: int, last: int) -> range | None:
        """The node has the tokens from first to last, and no other that has a place."""
        if isinstance(node, exp.Literal | exp.Column) and not node.is_star:
            return range(first, last + 1)
        for start in range(first, -1, -1):
            if start < first and start in self._placed:
                break
            if found := self._starting_at(node, start, last):
                # A plus sign makes no node, but that of `+a > 1` is part of the test.
                is_test = isinstance(node, exp.Predicate | exp.Escape | exp.Not)
                while is_test and self._tokens[found.start - 1].token_type == TokenType.PLUS:
                    found = range(found.start - 1, found.stop)
                return found
        return None

    def _among(self, node: exp.Expr) -> range | None:
        """For a node such as CURRENT_DATE: its occurrence in the text of a node above it."""
        outer = node.parent
        while outer and not (within := self._find(outer)):
            outer = outer.parent
        if not outer or not within:
            return None
        alike = [part for part in outer.dfs() if part == node and not self._places_in(part)]
        n_before = [part is node for part in alike].index(True)
        starts = (start for start in within if self._may_start(node, start))
        matches = filter(None, (self._starting_at(node, start, start) for start in starts))
        return next(islice(matches, n_before, None), None)

    def _may_start(self, node: exp.Expr, start: int) -> bool:
        if isinstance(node, exp.Literal):  # Only one such as .5 lacks a place.
            return "".join(token.text for token in self._tokens[start : start + 2]) == node.name[1:]
        return start not in self._placed and self._tokens[start].token_type != TokenType.PLUS

    def _starting_at(self, node: exp.Expr, start: int, last: int) -> range | None:
        """The longest, as a type may end in words that change nothing: x::DOUBLE PRECISION."""
        for stop in reversed(list(self._stops(node, start, last))):
            if self._parses_to(node, self._tokens[start:stop]):
                return range(start, stop)
        return None

    def _parses_to(self, node: exp.Expr, tokens: list[Token]) -> bool:
        try:
            if isinstance(node, exp.CTE):
                clause = self._parser.parse_into(exp.With, [_WITH, *tokens], self._sql)[0]
                return clause is not None and clause.expressions == [node]
            kind = exp.Expr if isinstance(node, exp.Alias) else exp.Condition
            kind = type(node) if isinstance(node, exp.From | exp.Join | exp.Group) else kind
            return self._parser.parse_into(kind, tokens, self._sql) == [node]
        except SqlglotError:
            return False

    def _stops(self, node: exp.Expr, start: int, last: int) -> Iterator[int]:
        """Where a node may end: at or after `last`, with its brackets closed."""
        depth = 0
        has_ands = node.find(exp.Connector, exp.Between) is not None
        for position in range(start, len(self._tokens)):
            token = self._tokens[position]
            depth += nesting(token)
            ends = token.token_type in _ENDS and not (has_ands and token.text.isalpha())
            is_anothers = position in self._placed or (ends and not depth)
            if depth < 0 or (position > last and is_anothers):
                return
            if position >= last and not depth:
                yield position + 1
