"""A pyarrow expression as a scan's filter."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import acero

from tamis import _core
from tamis._arguments import quote
from tamis.engines._arrow_tree import Call, Field, Node, read_tree
from tamis.engines._translation import (
    FLOATS,
    Connective,
    Constant,
    Kind,
    Operand,
    Translation,
    Translator,
    Untranslatable,
    require,
    temporal,
)

# Plain "and" and "or" are null if either operand is, unlike SQL's.
_CONNECTIVES: dict[str, Connective] = {"and_kleene": "AND", "or_kleene": "OR", "invert": "NOT"}
_SIGNS = {"equal": "=", "not_equal": "<>", "less": "<", "less_equal": "<="}
_SIGNS |= {"greater": ">", "greater_equal": ">="}
_SEARCHES = {"starts_with": "starts_with", "ends_with": "ends_with", "match_substring": "contains"}
_KINDS: dict[Kind, Sequence[Any]] = {
    "boolean": [pa.types.is_boolean],
    "integer": [pa.types.is_integer],
    "decimal": [pa.types.is_decimal],
    "float32": [pa.types.is_float32],
    "float64": [pa.types.is_float64],
    "string": [pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view],
    "binary": [pa.types.is_binary, pa.types.is_large_binary, pa.types.is_binary_view],
    "date": [pa.types.is_date32],
    "time": [pa.types.is_time],
    "duration": [pa.types.is_duration],
}
# The values of SetLookupOptions::NullMatchingBehavior that Python can ask for.
_NULLS_MATCH, _NULLS_ARE_SKIPPED = 0, 1


def _kind(type: pa.DataType) -> Kind:
    if pa.types.is_dictionary(type):
        return _kind(type.value_type)
    if pa.types.is_timestamp(type):
        return "instant" if type.tz else "timestamp"
    return next((kind for kind, tests in _KINDS.items() if any(t(type) for t in tests)), "other")


def _constant(scalar: pa.Scalar) -> Constant:
    kind = _kind(scalar.type)
    require(scalar.is_valid and not pa.types.is_dictionary(scalar.type))
    if kind in ("time", "duration", "timestamp", "instant"):
        return Constant(temporal(kind, scalar.value, scalar.type.unit), kind, scalar.type)
    return Constant(scalar.as_py(), kind, scalar.type)


def _options(call: Call, *names: str) -> list[pa.Scalar]:
    """Returns these options. Any other might change what the call means."""
    require(call.options.keys() - {"_type_name"} == set(names))
    return [call.options[name] for name in names]


def _widens(source: pa.DataType, target: pa.DataType) -> bool:
    if pa.types.is_integer(source) and pa.types.is_signed_integer(target):
        return bool(source.bit_width < target.bit_width or source == target)
    return bool(source == target or (source, target) == (pa.float32(), pa.float64()))


class _Translator(Translator):
    def __init__(self, schema: _core.Schema, prefix: str) -> None:
        super().__init__(schema, prefix)
        self._row = pa.struct(list(pa.schema(schema)))

    def connective(self, node: Node) -> tuple[Connective, Sequence[Node]] | None:
        if isinstance(node, Call) and node.function in _CONNECTIVES and not node.options:
            return _CONNECTIVES[node.function], node.arguments
        return None

    def _operand(self, node: Node) -> Operand:
        match node:
            case Field(path):
                type = self._row
                for name in path:
                    require(pa.types.is_struct(type))
                    type = type.field(name).type
                return Operand(".".join(map(quote, path)), _kind(type), type)
            case Call("cast", [argument], {"to_type": target}):
                inner = self._operand(argument)
                require(_widens(inner.type, target.type))
                return Operand(inner.text, _kind(target.type), target.type)
            case Call("year" | "month" | "day" as part, [argument], options) if not options:
                return self.date_part(part, self._operand(argument), pa.int64())
        raise Untranslatable

    def _value(self, node: Node) -> Operand | Constant:
        return _constant(node) if isinstance(node, pa.Scalar) else self._operand(node)

    def _null_test(self, node: Node, *, or_nan: bool = False) -> str:
        operand = self._operand(node)
        # Whether a null among a dictionary's values counts depends on pyarrow's version.
        is_layered = pa.types.is_dictionary, pa.types.is_run_end_encoded, pa.types.is_union
        require(not any(test(operand.type) for test in is_layered))
        if not or_nan:
            return f"{operand.text} IS NULL"
        require(operand.kind in FLOATS)
        return f"{operand.text} IS NULL OR isnan({operand.text})"

    def _lookup(self, call: Call, operand: Operand) -> str:
        members, behavior = _options(call, "value_set", "null_matching_behavior")
        require(behavior.as_py() in (_NULLS_MATCH, _NULLS_ARE_SKIPPED))
        values = members.values.drop_null()
        if_null = behavior.as_py() == _NULLS_MATCH and len(values) < len(members)
        require(not pa.types.is_dictionary(values.type))
        if operand.kind == _kind(values.type) and operand.kind in ("integer", "string", "date"):
            return self.is_among(operand, values, if_null)
        return self.is_in(operand, map(_constant, values), if_null)

    def _call(self, call: Call) -> str:
        match call:
            case Call(function, [left, right], options) if function in _SIGNS and not options:
                sides = self._value(left), self._value(right)
                return self.compare(sides[0], _SIGNS[function], sides[1], nan_is_top=False)
            case Call("is_null", [argument]):
                (or_nan,) = _options(call, "nan_is_null")
                return self._null_test(argument, or_nan=or_nan.as_py())
            case Call("is_valid", [argument], options) if not options:
                return f"NOT {self._null_test(argument)}"
            case Call("is_nan", [argument], options) if not options:
                require((operand := self._operand(argument)).kind in FLOATS)
                return f"isnan({operand.text}) OR {self.only_null(operand, None)}"
            case Call("is_in", [argument]):
                return self._lookup(call, self._operand(argument))
            case Call(function, [argument]) if function in _SEARCHES or function == "match_like":
                pattern, ignores_case = (
                    o.as_py() for o in _options(call, "pattern", "ignore_case")
                )
                operand = self._operand(argument)
                require(not ignores_case)
                if function in _SEARCHES:
                    return self.search(_SEARCHES[function], operand, pattern)
                require(operand.kind == "string" and "\\" not in pattern)
                return f"{operand.text} LIKE {self.bind(pattern)}"
        raise Untranslatable

    def test(self, node: Node) -> str:
        if isinstance(node, Call):
            return self._call(node)
        if isinstance(node, Field):
            require((operand := self._operand(node)).type == pa.bool_())
            return operand.text
        require(node.type == pa.bool_())
        return str(node.as_py()) if node.is_valid else "NULL"


def project(table: pa.Table, expressions: Sequence[pc.Expression], names: list[str]) -> pa.Table:
    """Computes a column from each expression, on this thread."""
    steps = [
        acero.Declaration("table_source", acero.TableSourceNodeOptions(table)),
        acero.Declaration("project", acero.ProjectNodeOptions(expressions, names)),
    ]
    return acero.Declaration.from_sequence(steps).to_table(use_threads=False)


class ArrowPredicate:
    def __init__(self, expression: pc.Expression) -> None:
        self._expression = expression
        self._root: Node | None = None
        self.columns: list[str] | None = None
        with contextlib.suppress(Exception):  # as from a version that pickles in another way
            self._root, self.columns = read_tree(expression)

    def translate(self, schema: _core.Schema, prefix: str) -> Translation:
        if self._root is None:
            return Translation()
        return _Translator(schema, prefix).translate(self._root)

    def _mask(self, table: pa.Table) -> pa.ChunkedArray:
        mask = project(table, [self._expression], ["mask"])["mask"]
        if mask.type != pa.bool_():
            raise pa.ArrowTypeError(f"a filter gives booleans, but this one gives {mask.type}")
        return mask

    def evaluate(self, batches: Iterable[_core.Array]) -> Iterator[tuple[_core.Array, pa.Array]]:
        for batch in batches:
            yield batch, pc.indices_nonzero(self._mask(pa.table(pa.record_batch(batch))))

    def check(self, schema: _core.Schema) -> None:
        self._mask(pa.Table.from_batches([], pa.schema(schema)))
