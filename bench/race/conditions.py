"""Predicates, as each engine spells them."""

import datetime
import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from race.engines import in_numpy

# Each is made once, with its constants in the engine's own types, and then timed.
Kernel = Callable[[], Any]
IN_PLACE: dict[str, Callable[[Any, Any], Any]] = {"AND": operator.iand, "OR": operator.ior}

_SIGNS = {
    "=": (operator.eq, pc.equal),
    "<": (operator.lt, pc.less),
    "<=": (operator.le, pc.less_equal),
    ">": (operator.gt, pc.greater),
    ">=": (operator.ge, pc.greater_equal),
}


def _literal(value: object) -> str:
    if isinstance(value, datetime.date):
        return f"DATE '{value}'"
    if isinstance(value, Decimal):
        return f"CAST('{value}' AS DECIMAL(15, 2))"
    return repr(value)


def _in_arrow(array: pa.Array, values: list[Any]) -> tuple[pa.Array, pa.Array]:
    """A dictionary is tested by its codes."""
    if not pa.types.is_dictionary(array.type):
        return array, pa.array(values, array.type)
    codes = [array.dictionary.index(value).as_py() for value in values]
    return array.indices, pa.array(codes, array.indices.type)


def _in_numpy(column: pa.ChunkedArray, values: list[Any]) -> tuple[Any, Any, Any]:
    return *in_numpy(column), in_numpy(pa.chunked_array([_in_arrow(column.chunk(0), values)[1]]))[0]


class Condition:
    def columns(self) -> list[str]:
        raise NotImplementedError

    def sql(self) -> str:
        raise NotImplementedError

    def arrow(self, table: pa.Table) -> Kernel:
        raise NotImplementedError

    def polars(self, column: Callable[[str], Any]) -> Any:
        """`column` gives expressions or series."""
        raise NotImplementedError

    def numpy(self, table: pa.Table) -> Kernel:
        raise NotImplementedError

    def __and__(self, other: "Condition") -> "Condition":
        return Junction("AND", self, other)

    def __or__(self, other: "Condition") -> "Condition":
        return Junction("OR", self, other)


@dataclass
class Test(Condition):
    """Of one column."""

    name: str

    def columns(self) -> list[str]:
        return [self.name]


@dataclass
class Compare(Test):
    sign: str
    value: Any

    def sql(self) -> str:
        return f"{self.name} {self.sign} {_literal(self.value)}"

    def arrow(self, table: pa.Table) -> Kernel:
        array, values = _in_arrow(table[self.name].chunk(0), [self.value])
        return functools.partial(_SIGNS[self.sign][1], array, values[0])

    def polars(self, column: Callable[[str], Any]) -> Any:
        return _SIGNS[self.sign][0](column(self.name), self.value)

    def numpy(self, table: pa.Table) -> Kernel:
        array, valid, values = _in_numpy(table[self.name], [self.value])
        test = functools.partial(_SIGNS[self.sign][0], array, values[0])
        return test if valid is None else lambda: IN_PLACE["AND"](test(), valid)


@dataclass
class In(Test):
    values: list[Any]

    def sql(self) -> str:
        return f"{self.name} IN ({', '.join(map(_literal, self.values))})"

    def arrow(self, table: pa.Table) -> Kernel:
        array, values = _in_arrow(table[self.name].chunk(0), self.values)
        return functools.partial(pc.is_in, array, options=pc.SetLookupOptions(values))

    def polars(self, column: Callable[[str], Any]) -> Any:
        return column(self.name).is_in(self.values)

    def numpy(self, table: pa.Table) -> Kernel:
        array, valid, values = _in_numpy(table[self.name], self.values)
        test: Kernel = functools.partial(np.isin, array, values)
        if values.min() > 0:  # a table that fails at both ends, where all other rows are clipped
            members = np.bincount(values, minlength=int(values.max()) + 2) > 0
            test = functools.partial(members.take, array, mode="clip")
        return test if valid is None else lambda: IN_PLACE["AND"](test(), valid)


@dataclass
class Prefix(Test):
    text: str

    def sql(self) -> str:
        return f"{self.name} LIKE '{self.text}%'"

    def arrow(self, table: pa.Table) -> Kernel:
        return functools.partial(pc.starts_with, table[self.name].chunk(0), self.text)

    def polars(self, column: Callable[[str], Any]) -> Any:
        return column(self.name).str.starts_with(self.text)


@dataclass
class Contains(Test):
    text: str

    def sql(self) -> str:
        return f"{self.name} LIKE '%{self.text}%'"

    def arrow(self, table: pa.Table) -> Kernel:
        return functools.partial(pc.match_substring, table[self.name].chunk(0), self.text)

    def polars(self, column: Callable[[str], Any]) -> Any:
        return column(self.name).str.contains(self.text, literal=True)


@dataclass
class Before(Test):
    other: str

    def columns(self) -> list[str]:
        return [self.name, self.other]

    def sql(self) -> str:
        return f"{self.name} < {self.other}"

    def arrow(self, table: pa.Table) -> Kernel:
        return functools.partial(pc.less, table[self.name].chunk(0), table[self.other].chunk(0))

    def polars(self, column: Callable[[str], Any]) -> Any:
        return column(self.name) < column(self.other)


@dataclass
class Junction(Condition):
    word: str
    left: Condition
    right: Condition

    def columns(self) -> list[str]:
        return list(dict.fromkeys(self.left.columns() + self.right.columns()))

    def sql(self) -> str:
        return f"({self.left.sql()} {self.word} {self.right.sql()})"

    def arrow(self, table: pa.Table) -> Kernel:
        join = pc.and_kleene if self.word == "AND" else pc.or_kleene
        left, right = self.left.arrow(table), self.right.arrow(table)
        return lambda: join(left(), right())

    def polars(self, column: Callable[[str], Any]) -> Any:
        join = operator.and_ if self.word == "AND" else operator.or_
        return join(self.left.polars(column), self.right.polars(column))

    def numpy(self, table: pa.Table) -> Kernel:
        join = IN_PLACE[self.word]
        left, right = self.left.numpy(table), self.right.numpy(table)
        return lambda: join(left(), right())


class Between(Junction):
    def __init__(self, name: str, low: Any, high: Any) -> None:
        super().__init__("AND", Compare(name, ">=", low), Compare(name, "<=", high))
        self.name, self.low, self.high = name, low, high

    def polars(self, column: Callable[[str], Any]) -> Any:
        if column is pl.col:
            return pl.col(self.name).is_between(self.low, self.high)
        return super().polars(column)


def unrolled(condition: Condition) -> Condition | None:
    """A short list as equalities, which some engines run faster."""
    if isinstance(condition, In) and len(condition.values) <= 8:
        tests: list[Condition] = [Compare(condition.name, "=", v) for v in condition.values]
        return functools.reduce(operator.or_, tests)
    if type(condition) is not Junction:
        return None
    left, right = unrolled(condition.left), unrolled(condition.right)
    if not left and not right:
        return None
    return Junction(condition.word, left or condition.left, right or condition.right)
