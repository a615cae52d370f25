"""A Polars expression as a scan's filter.

The nodes are read from the expression's JSON, which may change in any release. So a node is
translated only if it has exactly the expected keys, and Polars itself reads the literals.
"""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from tamis import _core
from tamis._arguments import quote
from tamis.engines._translation import (
    FLOATS,
    TICKS_IN_SECOND,
    Connective,
    Constant,
    Kind,
    Operand,
    Translation,
    Translator,
    Untranslatable,
    fits_float32,
    require,
    temporal,
)

_CONNECTIVES: dict[str, Connective] = {"And": "AND", "LogicalAnd": "AND", "Not": "NOT"}
_CONNECTIVES |= {"Or": "OR", "LogicalOr": "OR", "AllHorizontal": "AND", "AnyHorizontal": "OR"}
_SIGNS = {"Eq": "=", "NotEq": "<>", "Lt": "<", "LtEq": "<=", "Gt": ">", "GtEq": ">="}
_BOUNDS = {"Both": (">=", "<="), "Left": (">=", "<"), "Right": (">", "<="), "None": (">", "<")}
_SEARCHES = {"StartsWith": "starts_with", "EndsWith": "ends_with"}
_KINDS: dict[Any, Kind] = {pl.Boolean: "boolean", pl.Decimal: "decimal", pl.Float32: "float32"}
_KINDS |= {pl.Float64: "float64", pl.String: "string", pl.Binary: "binary", pl.Date: "date"}
_KINDS |= {pl.Time: "time", pl.Duration: "duration", pl.Categorical: "category"}
_SIGNED = {"Int8": pl.Int8, "Int16": pl.Int16, "Int32": pl.Int32, "Int64": pl.Int64}
_BITS: dict[Any, int] = {pl.Int8: 8, pl.Int16: 16, pl.Int32: 32, pl.Int64: 64}
_BITS |= {pl.UInt8: 9, pl.UInt16: 17, pl.UInt32: 33}  # with a sign

Step = tuple[str, list[Any], Any]


def _step(node: Any) -> Step:
    """Returns the name of a node's operation, its operands and its options; "" if it is unknown."""
    if not isinstance(node, dict) or len(node) != 1:
        return "", [], None
    ((kind, body),) = node.items()
    keys = sorted(body) if isinstance(body, dict) else None
    match kind, keys:
        case "Column" | "Literal", _:
            return kind, [], body
        case "BinaryExpr", ["left", "op", "right"] if isinstance(body["op"], str):
            return body["op"], [body["left"], body["right"]], None
        case "Cast", ["dtype", "expr", "options"]:
            return kind, [body["expr"]], body["dtype"]
        case "Ternary", ["falsy", "predicate", "truthy"]:
            return kind, [body["predicate"], body["truthy"], body["falsy"]], None
        case "Function", ["function", "input"]:
            match body["function"]:
                case {"Boolean": f} | {"StringExpr": f} | {"StructExpr": f} | {"TemporalExpr": f}:
                    name, options = (f, None) if isinstance(f, str) else next(iter(f.items()))
                    return name, body["input"], options
    return "", [], None


def _kind(type: pl.DataType) -> Kind:
    if isinstance(type, pl.Datetime):
        return "instant" if type.time_zone else "timestamp"
    return "integer" if type.is_integer() else _KINDS.get(type.base_type(), "other")


def _literal(node: Any) -> pl.Series:
    """Has Polars read a literal. JSON has null for NaN and the infinities, which Polars refuses."""
    name, _, body = _step(node)
    require(name == "Literal" and body.keys() <= {"Scalar", "Dyn"})
    return pl.select(pl.Expr.deserialize(io.StringIO(json.dumps(node)), format="json")).to_series()


def _constants(values: pl.Series) -> list[Constant]:
    require(not values.has_nulls())
    kind, type = _kind(values.dtype), values.dtype
    if kind in ("time", "duration", "timestamp", "instant"):
        unit = getattr(type, "time_unit", "ns")
        return [Constant(temporal(kind, t, unit), kind, type) for t in values.to_physical()]
    return [Constant(value, kind, type) for value in values]


def _check_unrounded(operand: Operand | Constant, constant: Operand | Constant) -> None:
    """Polars gives a number the type of the column, and two times the coarser of their units."""
    if not isinstance(operand, Operand) or not isinstance(constant, Constant):
        return
    if operand.kind == "float32" and constant.kind in FLOATS:
        require(fits_float32(constant.value))
    if operand.kind in ("duration", "timestamp", "instant"):
        own, given = (TICKS_IN_SECOND[side.type.time_unit] for side in (operand, constant))
        fraction = getattr(constant.value, "microsecond", None)
        fraction = constant.value.microseconds if fraction is None else fraction
        require(own <= given and fraction * own % 10**6 == 0)


class _Translator(Translator):
    def __init__(self, schema: _core.Schema, prefix: str) -> None:
        super().__init__(schema, prefix)
        self._types = empty_frame(schema).schema

    def connective(self, node: Any) -> tuple[Connective, Sequence[Any]] | None:
        name, operands, options = _step(node)
        is_logic = name in _CONNECTIVES and options is None and operands
        return (_CONNECTIVES[name], operands) if is_logic else None

    def _operand(self, node: Any) -> Operand:
        match _step(node):
            case "Column", [], name:
                return Operand(quote(name), _kind(self._types[name]), self._types[name])
            case "FieldByName", [parent], name:
                outer = self._operand(parent)
                type = outer.type.to_schema()[name]
                return Operand(f"{outer.text}.{quote(name)}", _kind(type), type)
            case "Cast", [argument], {"Literal": "Float64"}:
                require((inner := self._operand(argument)).kind in FLOATS)
                return Operand(inner.text, "float64", pl.Float64())
            case "Cast", [argument], {"Literal": str(target)}:
                inner = self._operand(argument)
                require(_BITS[inner.type.base_type()] <= _BITS[_SIGNED[target]])
                return inner._replace(type=_SIGNED[target]())
            case "Year" | "Month" | "Day" as part, [argument], None:
                result = pl.Int32() if part == "Year" else pl.Int8()
                return self.date_part(part, self._operand(argument), result)
        raise Untranslatable

    def _value(self, node: Any) -> Operand | Constant:
        if _step(node)[0] != "Literal":
            return self._operand(node)
        (constant,) = _constants(_literal(node))
        return constant

    def _comparison(self, left: Any, sign: str, right: Any) -> str:
        one, other = self._value(left), self._value(right)
        _check_unrounded(one, other)
        _check_unrounded(other, one)
        return self.compare(one, sign, other, nan_is_top=True)

    def _lookup(self, operand: Operand, members: Any, nulls_equal: bool) -> str:
        (values,) = _literal(members)
        constants = _constants(values.drop_nulls())
        for constant in constants:
            _check_unrounded(operand, constant)
        # Polars rounds the members to the scale of a decimal.
        require(
            operand.kind != "decimal" or operand.type.scale >= getattr(values.dtype, "scale", 0)
        )
        return self.is_in(operand, constants, values.has_nulls() if nulls_equal else None)

    def test(self, node: Any) -> str:
        match _step(node):
            case name, [left, right], None if name in _SIGNS:
                return self._comparison(left, _SIGNS[name], right)
            case "EqValidity" | "NotEqValidity" as name, [left, right], None:
                require(isinstance(self._value(right), Constant))
                negation = "" if name == "EqValidity" else "NOT"
                return f"({self._comparison(left, '=', right)}) IS {negation} TRUE"
            case "IsBetween", [value, low, high], {"closed": closed, **others} if not others:
                above, below = _BOUNDS[closed]
                # All three get one type, which a bound of another could change.
                require(self._value(low).type == self._value(high).type)
                bounds = self._comparison(value, above, low), self._comparison(value, below, high)
                return " AND ".join(bounds)
            case "IsIn", [value, members], {"nulls_equal": bool(equal), **others} if not others:
                return self._lookup(self._operand(value), members, equal)
            case "IsNull" | "IsNotNull" as name, [value], None:
                return f"{self._operand(value).text} IS {'' if name == 'IsNull' else 'NOT '}NULL"
            case "IsNan" | "IsNotNan" as name, [value], None:
                require((operand := self._operand(value)).kind in FLOATS)
                is_nan = f"isnan({operand.text}) OR {self.only_null(operand, None)}"
                return is_nan if name == "IsNan" else f"NOT ({is_nan})"
            case name, [value, pattern], None if name in _SEARCHES:
                return self.search(_SEARCHES[name], self._operand(value), _literal(pattern).item())
            case "Contains", [value, pattern], {"literal": True, "strict": _, **rest} if not rest:
                return self.search("contains", self._operand(value), _literal(pattern).item())
            case "Ternary", operands, None:
                return "CASE WHEN {} THEN ({}) ELSE ({}) END".format(*map(self.test, operands))
            case "Literal", [], _:
                require((values := _literal(node)).dtype == pl.Boolean)
                return "NULL" if values.has_nulls() else str(values.item())
        require((operand := self._operand(node)).kind == "boolean")
        return operand.text


def empty_frame(schema: _core.Schema) -> pl.DataFrame:
    return pl.DataFrame(_core.stream_of_iterator(schema, ()))


def _is_by_row(expression: pl.Expr) -> bool:
    """Otherwise a row's fate may depend on other rows, as in a comparison with a mean."""
    try:
        return expression.meta.is_row_separable()
    except (AttributeError, pl.exceptions.PolarsError):  # It would need the schema to tell.
        return False


class PolarsPredicate:
    def __init__(self, expression: pl.Expr, *, is_by_row: bool = False) -> None:
        """`is_by_row` is known of a filter that Polars has pushed."""
        self._expression = expression
        meta = expression.meta
        # A selector, such as nth(), finds its columns only once it has the whole schema.
        self.columns = (
            None if meta.has_multiple_outputs() else list(dict.fromkeys(meta.root_names()))
        )
        self._is_by_row = is_by_row or _is_by_row(expression)

    def translate(self, schema: _core.Schema, prefix: str) -> Translation:
        if not self._is_by_row:
            return Translation()
        try:
            root = json.loads(self._expression.meta.serialize(format="json"))
        except Exception:  # as for a Python function that cannot be pickled
            return Translation()
        return _Translator(schema, prefix).translate(root)

    def _frame(self, batch: _core.Array) -> pl.DataFrame:
        """Leaves out the other columns, whose types Polars may lack."""
        if self.columns:
            batch = _core.Filter("TRUE", batch.schema, columns=self.columns).apply(batch)
        return pl.DataFrame(batch)

    def _passing(self, frame: pl.DataFrame) -> pl.Series:
        numbers = pl.int_range(pl.len(), dtype=pl.UInt64)
        return frame.select(numbers.filter(self._expression)).to_series()

    def evaluate(self, batches: Iterable[_core.Array]) -> Iterator[tuple[_core.Array, pl.Series]]:
        if self._is_by_row:
            yield from ((batch, self._passing(self._frame(batch))) for batch in batches)
        elif whole := list(batches):
            passing, start = self._passing(pl.concat(map(self._frame, whole))), 0
            for batch in whole:
                first, stop = (passing.search_sorted(row) for row in (start, start + len(batch)))
                yield batch, passing[first:stop] - start
                start += len(batch)

    def check(self, schema: _core.Schema) -> None:
        frame = empty_frame(schema)
        if self._is_by_row:
            frame.filter(self._expression)
        else:  # It may need rows, as get(0) does.
            frame.lazy().filter(self._expression).collect_schema()
