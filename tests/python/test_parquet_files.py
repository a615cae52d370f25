"""Other projects' Parquet files read as pyarrow reads them: whole, sliced and filtered."""

import errno
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

FOLDER = Path(os.environ.get("TAMIS_TEST_DATA", "absent"), "parquet")
FILES = sorted(FOLDER.rglob("*.parquet"))

pytestmark = pytest.mark.skipif(not FILES, reason="needs parquet-testing in TAMIS_TEST_DATA")


def assert_same(ours, theirs):
    """As text, since a NaN equals nothing."""
    assert ours.schema == theirs.schema
    assert ours == theirs or repr(ours.to_pydict()) == repr(theirs.to_pydict())


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_equals_pyarrows_reading(path):
    if path.stem == "int96_from_spark":
        # pyarrow overflows on the last. These are the values that the file's authors list.
        micros = [1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000]
        times = pa.array([*micros, None, 9089380393200000000], pa.timestamp("us"))
        table = pa.table({"a": times})
    else:
        table = pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read()
    assert_same(read(tamis.scan(path)), table)
    start, count = len(table) // 3, len(table) // 2
    assert_same(read(tamis.scan(path, offset=start, limit=count)), table.slice(start, count))
    for name, column in list(zip(table.column_names, table.columns, strict=True))[:16]:
        assert_same(
            read(tamis.scan(path, f'"{name}" IS NOT NULL')), table.filter(column.is_valid())
        )
        if pa.types.is_integer(column.type) and column.null_count < len(column):
            value = column.drop_null()[(len(column) - column.null_count) // 2]
            for operator, compare in [("=", pc.equal), ("<", pc.less)]:
                scan = tamis.scan(path, f'"{name}" {operator} {value}')
                assert_same(read(scan), table.filter(compare(column, value)))


def test_only_encrypted_columns_are_refused():
    path = FOLDER / "encrypt_columns_plaintext_footer.parquet.encrypted"
    with pytest.raises(tamis.Error, match=r'column "float_field": an encrypted column') as caught:
        read(tamis.scan(path))
    assert caught.value.errno == errno.ENOTSUP
    plain = pq.ParquetFile(path).read(["boolean_field"])
    assert read(tamis.scan(path, columns=["boolean_field"])) == plain
