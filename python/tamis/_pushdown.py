"""Splits a filter into the part that Tamis evaluates and the part that is left to an engine."""

from typing import Literal, NamedTuple

from tamis import _core
from tamis._arrow import ArrowSchema


class Pushdown(NamedTuple):
    """The result of split_filter(). A row passes the filter when it passes both parts.

    `pushed` is for Tamis and `residual` for the engine; an empty part is None. The lists name the
    top-level columns that each part reads.
    """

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
    """Divides the conjuncts of a filter (its terms joined by AND) between Tamis and an engine.

    A conjunct is pushed if Tamis evaluates it exactly, and DuckDB, Spark and DataFusion all give it
    the same meaning. `portable=False` drops the second condition, for callers that want the meaning
    which scan() gives.
    """
    return Pushdown(*_core.split_filter(where, schema, float_order, portable))
