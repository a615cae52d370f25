"""Splits a filter between Tamis and an engine."""

from typing import Literal, NamedTuple

from tamis import _core
from tamis._arrow import ArrowSchema


class Pushdown(NamedTuple):
    """A row passes the filter when it passes both parts. A part without conjuncts is None."""

    pushed: str | None
    residual: str | None
    pushed_columns: list[str]
    residual_columns: list[str]


def split_filter(
    where: str,
    schema: ArrowSchema,
    *,
    float_order: Literal["sql", "ieee"] = "sql",
    portable: bool = True,
) -> Pushdown:
    """The conjuncts that Tamis evaluates exactly, the rest, and the top-level columns of each.

    What DuckDB, Spark and DataFusion do not all read as Tamis does is left in the rest. A caller
    that means by `where` what scan() does passes `portable=False`, which pushes that too.
    """
    return Pushdown(*_core.split_filter(where, schema, float_order, portable))
