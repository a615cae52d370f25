"""What a scan needs of a pyarrow or a Polars expression."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from tamis import _core
from tamis._source import _is_instance
from tamis.engines._translation import Translation


class Predicate(Protocol):
    @property
    def columns(self) -> list[str] | None:
        """The top-level columns that it reads, or None if it may need all, in their places."""

    def translate(self, schema: _core.Schema, prefix: str) -> Translation:
        """`schema` has its columns. The names of the parameters start with `prefix`."""

    def evaluate(self, batches: Iterable[_core.Array]) -> Iterator[tuple[_core.Array, Any]]:
        """Has the library itself give each batch the numbers of its rows that pass."""

    def check(self, schema: _core.Schema) -> None:
        """Raises the library's error if it cannot evaluate the expression on such rows."""


def as_predicate(expression: Any) -> Predicate:
    if _is_instance(expression, "pyarrow._compute", "Expression"):
        from tamis.engines._arrow_predicate import ArrowPredicate

        return ArrowPredicate(expression)
    if _is_instance(expression, "polars", "Expr"):
        from tamis.engines._polars_predicate import PolarsPredicate

        return PolarsPredicate(expression)
    raise TypeError(
        f"a filter is a str, or an expression of pyarrow or Polars, not {type(expression).__name__}"
    )
