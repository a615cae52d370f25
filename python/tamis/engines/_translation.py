"""Writes another library's expression as a filter, with its values as parameters.

A library's own module reads the nodes. This one has the rules that they share. A part that has no
exact translation loosens the filter, which then keeps at least the rows that the expression does.
"""

import datetime
import math
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from tamis import _core

Kind: TypeAlias = Literal[
    "boolean", "integer", "decimal", "float32", "float64", "string", "binary", "category",
    "date", "time", "duration", "timestamp", "instant", "other",
]  # fmt: skip
Connective: TypeAlias = Literal["AND", "OR", "NOT"]

FLOATS = ("float32", "float64")
TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EPOCH = datetime.datetime(1970, 1, 1)
_LENGTH_OF_UUID = 36


class Untranslatable(Exception):
    """No filter is known to mean exactly what this part of the expression does."""


class Operand(NamedTuple):
    """A value for each row. `type` is the library's own."""

    text: str
    kind: Kind
    type: Any


class Constant(NamedTuple):
    """A value that is not null, in a form that a parameter takes."""

    value: Any
    kind: Kind
    type: Any


class Translation(NamedTuple):
    """A filter that keeps the expression's rows, and no others if `is_exact`."""

    where: str | None = None
    params: Sequence[tuple[str, object]] = ()
    is_exact: bool = False


def require(condition: object) -> None:
    if not condition:
        raise Untranslatable


def temporal(kind: Kind, ticks: int, unit: str) -> object:
    """Returns Python's value for a count of ticks, which must be whole microseconds."""
    microseconds, finer = divmod(ticks * 10**6, TICKS_IN_SECOND[unit])
    require(not finer)
    span = datetime.timedelta(microseconds=microseconds)
    if kind == "duration":
        return span
    if kind == "time":
        require(not span.days)
        return (_EPOCH + span).time()
    return (_EPOCH + span).replace(tzinfo=datetime.UTC if kind == "instant" else None)


def fits_float32(value: float) -> bool:
    return bool(struct.unpack("<f", struct.pack("<f", value))[0] == value)


def _check_comparable(operand: Operand, constant: Constant) -> None:
    """Libraries convert the two sides to one type. Accepts the pairs where that rounds neither."""
    kinds = {operand.kind, constant.kind}
    if operand.kind in FLOATS and constant.kind == "integer":
        require(abs(constant.value) <= 2**24)
    elif operand.kind in FLOATS:
        require(constant.kind in FLOATS and not math.isnan(constant.value))
    elif kinds == {"binary"}:  # A filter may read such bytes as the text of a UUID.
        require(len(constant.value) != _LENGTH_OF_UUID)
    elif kinds not in ({"integer", "decimal"}, {"category", "string"}):
        require(len(kinds) == 1 and "other" not in kinds)


class Translator(ABC):
    """Translates one expression on the rows of `schema`."""

    def __init__(self, schema: _core.Schema, prefix: str) -> None:
        """The names of the parameters start with `prefix`."""
        self._schema = schema
        self._prefix = prefix
        self._params: list[tuple[str, object]] = []
        self._is_exact = True

    @abstractmethod
    def connective(self, node: Any) -> tuple[Connective, Sequence[Any]] | None:
        """Returns the operator and the operands of a node of SQL's three-valued logic."""

    @abstractmethod
    def test(self, node: Any) -> str:
        """Returns a filter that is true, false and null where any other node is."""

    def translate(self, root: Any) -> Translation:
        where = self._loosely(root, "TRUE")
        return Translation(where, self._params, self._is_exact)

    def _chained(self, word: Connective, operands: Sequence[Any]) -> Iterator[Any]:
        """Yields the operands of a chain of one operator, which may be too long to recurse on."""
        unvisited = list(reversed(operands))
        while unvisited:
            node = unvisited.pop()
            if (inner := self.connective(node)) and inner[0] == word:
                unvisited += reversed(inner[1])
            else:
                yield node

    def _loosely(self, node: Any, loosest: str) -> str:
        """`loosest` is the value of this node for which the whole expression keeps most rows."""
        match self.connective(node):
            case "NOT", [operand]:
                return f"NOT ({self._loosely(operand, 'FALSE' if loosest == 'TRUE' else 'TRUE')})"
            case word, operands:
                parts = [self._loosely(part, loosest) for part in self._chained(word, operands)]
                return f"({f' {word} '.join(parts)})"
        first = len(self._params)
        try:
            text = self.test(node)
            _core.Filter(text, self._schema, params=dict(self._params[first:]))
        except Exception:  # whatever a library raises for a node that it has changed
            del self._params[first:]
            self._is_exact = False
            return loosest
        return f"({text})"

    def bind(self, value: object) -> str:
        name = f"{self._prefix}{len(self._params)}"
        self._params.append((name, value))
        return f"${name}"

    def compare(
        self, left: Operand | Constant, sign: str, right: Operand | Constant, *, nan_is_top: bool
    ) -> str:
        """The result means the same under either `float_order`, which stays the user's to set."""
        if isinstance(left, Constant):
            left, sign, right = right, _MIRRORED[sign], left
        if isinstance(left, Constant):
            raise Untranslatable
        if isinstance(right, Operand):
            require(left.kind == right.kind and left.kind not in (*FLOATS, "category", "other"))
            require(left.kind == "integer" or left.type == right.type)
            return f"{left.text} {sign} {right.text}"
        _check_comparable(left, right)
        require(left.kind != "category" or sign in ("=", "<>"))  # Their order may be their codes'.
        value = self.bind(right.value)
        if left.kind not in FLOATS or sign not in (">", ">="):
            return f"{left.text} {sign} {value}"
        if nan_is_top:
            return f"NOT ({left.text} {'<=' if sign == '>' else '<'} {value})"
        return f"{left.text} {sign} {value} AND {left.text} <= {self.bind(math.inf)}"

    def is_in(self, operand: Operand, members: Iterable[Constant], if_null: bool | None) -> str:
        """`if_null` is the result for a null."""
        values = []
        for member in members:
            _check_comparable(operand, member)
            # A set may tell the two zeros apart, and round its members to the operand's type.
            require(operand.kind not in FLOATS or member.value != 0)
            require(operand.kind != "float32" or fits_float32(member.value))
            values.append(member.value)
        return self.is_among(operand, values, if_null)

    def is_among(self, operand: Operand, values: Any, if_null: bool | None) -> str:
        """For values that are known to suit the operand, and are not null."""
        if not len(values):
            return self.only_null(operand, if_null)
        listed = f"{operand.text} IN {self.bind(values)}"
        if if_null is None:
            return listed
        return f"{listed} {'OR' if if_null else 'AND NOT'} {operand.text} IS NULL"

    def only_null(self, operand: Operand, if_null: bool | None) -> str:
        """Returns a test that is false for every value."""
        return f"{operand.text} IS NULL AND {'NULL' if if_null is None else if_null}"

    def search(self, function: str, operand: Operand, pattern: object) -> str:
        """Returns a call of starts_with(), ends_with() or contains()."""
        require(operand.kind == "string" and isinstance(pattern, str))
        return f"{function}({operand.text}, {self.bind(pattern)})"

    def date_part(self, part: str, operand: Operand, result: Any) -> Operand:
        """Not of an instant, whose parts the libraries take in the zone of its column."""
        require(operand.kind in ("date", "timestamp"))
        return Operand(f"{part}({operand.text})", "integer", result)
