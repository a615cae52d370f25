"""What several tests of the Python package need."""

import os
from unittest import mock

import pyarrow as pa
import tamis


def available_tiers():
    found = []
    for name in ["scalar", "portable", "neon", "avx2", "avx512"]:
        with mock.patch.dict(os.environ, TAMIS_ISA=name):
            if tamis.isa() == name:
                found.append(name)
    return found


def numbered(table):
    """With a last column, `#`, of row numbers."""
    return table.append_column("#", pa.array(range(table.num_rows), pa.int64()))


def read(data):
    table = pa.table(data)
    table.validate(full=True)
    return table


def passing(source, where, **options):
    """The row numbers that a scan of a numbered table gives."""
    return read(tamis.scan(source, where, ["#"], **options))["#"].to_pylist()


def ordered_columns(fields, prefix=""):
    """The quoted paths of all the columns and struct fields that can have a zonemap."""
    for field in fields:
        kind, path = field.type, prefix + '"' + field.name.replace('"', '""') + '"'
        while pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
            kind = kind.value_type
        if pa.types.is_struct(kind):
            yield from ordered_columns(kind, path + ".")
        elif not (pa.types.is_nested(kind) or pa.types.is_null(kind) or pa.types.is_interval(kind)):
            yield path
