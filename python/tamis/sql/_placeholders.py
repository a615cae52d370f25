"""The parameters of a query: finds them in its text, and makes constants of them for DataFusion.

Tamis gets the values beside the text. DataFusion gets only digits, so no value can be read as SQL.
"""

import datetime
import decimal
import re
from collections.abc import Iterator
from itertools import count

import pyarrow as pa

from tamis._arguments import invalid
from tamis._parameters import Encoded, Keys

_TOKEN = re.compile(
    r"""(?P<blank>\s+ | --[^\r\n]*) | (?P<comment>/\*) | [eE]'(?:[^'\\]|\\.|'')*' | '[^']*' |
    "[^"]*" | `[^`]*` | \$(?P<tag>\w*)\$.*?\$(?P=tag)\$ | :: |
    (?P<parameter>\? | \$\w+ | :[^\W\d]\w*) | \w[\w$]* | .""",
    re.DOTALL | re.VERBOSE,
)
_ENDS_OPERAND = re.compile(r"""[\w'"`)\]}]$""")
_SPAN = re.compile(r"(-?\d+) ([a-z]+?)s?\b")
_SPAN_UNITS = {"hour": 3600 * 10**9, "minute": 60 * 10**9, "second": 10**9}
_SPAN_UNITS |= {"millisecond": 10**6, "microsecond": 10**3, "nanosecond": 1}


def _end_of_comment(sql: str, start: int) -> int:
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(sql, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(sql)


def _tokens(sql: str) -> Iterator[re.Match[str]]:
    """Leaves out blanks and comments."""
    position = 0
    while token := _TOKEN.match(sql, position):
        position = _end_of_comment(sql, position) if token["comment"] else token.end()
        if not token["blank"] and not token["comment"]:
            yield token


def _respell(sql: str, numbers: Iterator[int]) -> str:
    pieces, done, previous, brackets = [], 0, "", [""]
    for token in _tokens(sql):
        text = token[0]
        if text in "([{":
            brackets.append(text)
        elif text in ")]}" and len(brackets) > 1:
            brackets.pop()
        # As in l[1:n] and {'a':b}.
        separates = text[0] == ":" and brackets[-1] in ("[", "{") and _ENDS_OPERAND.search(previous)
        if token["parameter"] and not separates:
            # Without the blanks, sqlglot takes `$a,$` for the start of a string.
            name = f" ${text[1:] or next(numbers)} "
            pieces += [sql[done : token.start()], f"({name})" if previous.upper() == "IN" else name]
            done = token.end()
        previous = text
    return "".join(pieces) + sql[done:]


def respell(*parts: str | None, first: int = 1) -> list[str | None]:
    """Writes each parameter as `$name`, which keeps its meaning wherever its conjunct is moved."""
    numbers = count(first)
    return [part and _respell(part, numbers) for part in parts]


def _cast(sql: str, kind: str) -> str:
    return f"arrow_cast({sql}, '{kind}')"


def _unit(time: str) -> str:
    return "ns" if re.search(r"\.\d{7}", time) else "us"


def _timestamp(text: str, zone: str | None) -> str:
    unit = _unit(text)
    ticks = pa.scalar(text).cast(pa.timestamp(unit, zone)).value
    return _cast(str(ticks), f'Timestamp({unit}, "{zone}")' if zone else f"Timestamp({unit})")


def _typed(text: str, kind: str, zone: str) -> str:
    if kind == "DOUBLE":
        return _constant(float(text), zone)
    if kind == "DECIMAL":
        digits = f"{decimal.Decimal(text):f}"
        whole, _, fraction = digits.lstrip("-").partition(".")
        return f"CAST('{digits}' AS DECIMAL({len(whole + fraction)}, {len(fraction)}))"
    if kind == "DATE":
        return f"DATE '{datetime.date.fromisoformat(text)}'"
    if kind == "INTERVAL":
        length = sum(int(n) * _SPAN_UNITS[unit] for n, unit in _SPAN.findall(text))
        return f"INTERVAL '{length} nanoseconds'"
    if kind == "TIME":
        return _cast(_constant((text, None), zone), f"Time64({_unit(text)})")
    return _timestamp(text, zone if kind == "TIMESTAMPTZ" else None)


def _constant(value: object, zone: str) -> str:
    """Takes one of the forms of tamis._parameters, but not a list."""
    if isinstance(value, float):
        return _cast(f"'{float(value)}'", "Float64")
    if not isinstance(value, tuple):
        return "NULL" if value is None else f"({value})"
    text, kind = value
    if kind:
        return _typed(text, kind, zone)
    if isinstance(text, bytes):
        return f"X'{text.hex()}'"
    return _cast(f"X'{text.encode().hex()}'", "Utf8")


def constant_for(name: str, params: Encoded, zone: str, *, is_in_list: bool) -> str:
    """Returns a parameter's value in DataFusion's SQL. A list in an IN gives its members."""
    values = [value for key, value in params if key.lower() == name.lower()]
    if not values:
        raise invalid(f'unknown parameter: no value is given for "{name}"')
    value = values[0]
    if isinstance(value, Keys):
        value = value.listed()
    try:
        if not isinstance(value, list):
            return _constant(value, zone)
        members = ", ".join(_constant(member, zone) for member in value)
    except (KeyError, ValueError) as error:
        raise invalid(f'DataFusion cannot hold the value of the parameter "{name}"') from error
    return (members or "SELECT NULL WHERE FALSE") if is_in_list else f"make_array({members})"
