"""Reads the nodes of a pyarrow expression, which has no public way to walk them.

Its pickle holds an IPC file. The file's one row has the literals and the options, and the metadata
of its schema lists the nodes in prefix order. That is private, so anything unexpected is an error.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from tamis.engines._translation import Untranslatable, require


class Field(NamedTuple):
    path: tuple[str, ...]


class Call(NamedTuple):
    function: str
    arguments: list["Node"]
    options: dict[str, pa.Scalar]


Node: TypeAlias = "Field | Call | pa.Scalar"

# The numbers of fields in the tables of Arrow's Message.fbs and Schema.fbs.
_HEADER, _CUSTOM_METADATA, _KEY, _VALUE = 2, 2, 0, 1
_BEFORE_MESSAGE = 8


def _metadata(schema: pa.Schema) -> Iterator[tuple[str, str]]:
    """Reads the schema's flatbuffer, since pyarrow gives only the first value of each key."""
    data: bytes = schema.serialize().to_pybytes()[_BEFORE_MESSAGE:]

    def number(form: str, place: int) -> int:
        return int(struct.unpack_from(form, data, place)[0])

    def follow(place: int) -> int:
        return place + number("<I", place)

    def child(table: int, field: int) -> int:
        offset = number("<H", table - number("<i", table) + 4 + 2 * field)
        require(offset)
        return follow(table + offset)

    def text(place: int) -> str:
        return data[place + 4 : place + 4 + number("<I", place)].decode()

    pairs = child(child(follow(0), _HEADER), _CUSTOM_METADATA)
    for index in range(number("<I", pairs)):
        pair = follow(pairs + 4 + 4 * index)
        yield text(child(pair, _KEY)), text(child(pair, _VALUE))


def read_tree(expression: pa.compute.Expression) -> tuple[Node, list[str]]:
    """Returns the root, and the top-level columns that are named."""
    _, (pickled,) = expression.__reduce__()
    values = pa.ipc.open_file(pickled).get_batch(0)
    entries = _metadata(values.schema)
    columns: dict[str, None] = {}
    unfinished = [Call("", [], {})]
    for key, value in entries:
        parent = unfinished[-1]
        if key == "call":
            unfinished.append(Call(value, [], {}))
            parent.arguments.append(unfinished[-1])
        elif key == "end":
            require(unfinished.pop().function == value)
        elif key == "literal":
            parent.arguments.append(values.column(int(value))[0])
        elif key == "options":
            parent.options.update(values.column(int(value))[0].items())
        elif key in ("field_ref", "nested_field_ref"):
            is_nested = key == "nested_field_ref"
            parts = [next(entries) for _ in range(int(value))] if is_nested else [(key, value)]
            require(all(kind == "field_ref" for kind, _ in parts))
            parent.arguments.append(Field(tuple(name for _, name in parts)))
            columns[parts[0][1]] = None
        else:
            raise Untranslatable
    (whole,) = unfinished
    (root,) = whole.arguments
    return root, list(columns)
