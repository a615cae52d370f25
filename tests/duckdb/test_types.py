"""Every type of column arrives with the type and the values that DuckDB's own readers give."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from extension import scan
from random_tables import KINDS

ROWS = 5000  # several of DuckDB's chunks
MONEY = [Decimal("-1.25"), Decimal("99.99")]
LISTS = [[1, None], [], [3]]
CODED = pa.dictionary(pa.int8(), pa.string())
POINT = pa.struct({"x": pa.decimal128(4, 2), "name": pa.string()})


def column(values, type):
    values = [*values, None]
    return pa.array([values[row % len(values)] for row in range(ROWS)], type)


# Each with the type that DuckDB's reader of Arrow needs in its place, if any.
COLUMNS = {str(k.type): (column(k.values, k.type), None) for k in KINDS}
COLUMNS["halffloat"] = (COLUMNS["halffloat"][0], pa.float32())
COLUMNS["decimal256(30, 4)"] = (COLUMNS["decimal256(30, 4)"][0], pa.decimal128(30, 4))
COLUMNS["halves"] = (column([[0.5, -2]], pa.list_(pa.float16(), 2)), pa.list_(pa.float32(), 2))
for values, type in [
    ([], pa.null()),
    ([b"\0\xff", b""], pa.binary()),
    *((MONEY, pa.decimal128(precision, 2)) for precision in [4, 9, 10, 18, 19, 38]),
    ([date(1, 1, 1), date(9999, 12, 31)], pa.date32()),
    ([time(23, 59, 59, 999999)], pa.time64("ns")),
    *(([datetime(2024, 3, 31, 1)], pa.timestamp(u, "Asia/Tokyo")) for u in ["s", "ms", "us", "ns"]),
    ([timedelta(days=-3)], pa.duration("us")),
    ([(1, 2, 3000)], pa.month_day_nano_interval()),
    ([bytes(range(16))], pa.uuid()),
    (['{"a": 1}'], pa.json_()),
    (["a", "a string that is not inlined"], CODED),
    *((LISTS, kind(pa.int32())) for kind in [pa.list_, pa.large_list, pa.list_view]),
    ([["a", None, "b"], []], pa.list_(CODED)),
    ([{"s": "a"}, {"s": "b"}, {}], pa.struct({"s": CODED})),
    ([[1.5, 2]], pa.list_(pa.float32(), 2)),
    ([MONEY, []], pa.list_(pa.decimal128(12, 2))),
    ([{"x": MONEY[0], "name": "é"}, {}], POINT),
    ([[{"x": MONEY[1]}, None], []], pa.list_(POINT)),
    ([[("k", MONEY[0])], []], pa.map_(pa.string(), pa.decimal128(12, 2))),
    (["a", "a", "b"], pa.run_end_encoded(pa.int32(), pa.string())),
]:
    COLUMNS[str(type)] = (column(values, type), None)
COLUMNS["coded decimals"] = (column(MONEY, pa.decimal128(12, 2)).dictionary_encode(), None)
COLUMNS["union"] = (
    pa.UnionArray.from_sparse(
        pa.array([row % 2 for row in range(ROWS)], pa.int8()),
        [column([1, 2], pa.int32()), column(["a"], pa.string())],
    ),
    None,
)


def write_ipc(table, path):
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table)
    return table


def write_parquet(table, path):
    pq.write_table(table, path)
    return pq.read_table(path)


def write_lance(table, path):
    return lance.write_dataset(table, path).to_table()


def described(database, source, where):
    sql = f"SELECT n, typeof(c), c::VARCHAR FROM {source} WHERE {where}"
    return database.execute(sql).fetchall()


# What a format's own library cannot write.
UNWRITTEN = {
    write_ipc: (),
    write_parquet: ("month_day_nano", "run_end", "union"),
    write_lance: ("month", "run_end", "union", "list_view", "decimal32", "decimal64", "coded dec"),
}


@pytest.mark.parametrize(
    ("write", "name"),
    [(w, n) for w, lacks in UNWRITTEN.items() for n in COLUMNS if not n.startswith(lacks)],
)
def test_a_column(write, name, database, tmp_path):
    array, substitute = COLUMNS[name]
    stored = write(pa.table({"n": pa.array(range(ROWS)), "c": array}), tmp_path / "t")
    database.register(
        "arrow", stored.set_column(1, "c", stored["c"].cast(substitute)) if substitute else stored
    )
    database.execute("CREATE TABLE own AS FROM arrow")
    for where in ["true", "n > 70 AND c IS NOT NULL", "c IS NULL"]:
        assert described(database, scan(tmp_path / "t"), where) == described(database, "own", where)


def test_a_file_that_duckdb_wrote(database, tmp_path):
    path = tmp_path / "t.parquet"
    columns = """n, n::TINYINT a, n::UBIGINT b, (n / 4)::DECIMAL(4, 2) c, (n / 4)::DECIMAL(18, 2) d,
        n::DECIMAL(30, 3) e, n::FLOAT f, n::VARCHAR g, n::VARCHAR::BLOB h,
        DATE '2024-01-01' + n::INT i, to_timestamp(n) j, make_timestamp(n) k, TIME '01:02:03' l,
        uuid() m, [n, NULL] o, {'x': n} p, MAP {n: 'v'} q, n > 5 r, to_json(n) s"""
    database.execute(f"COPY (SELECT {columns} FROM range(100) r(n)) TO '{path}'")
    sql = "SELECT typeof(t), t::VARCHAR FROM {} t"
    expected = database.execute(sql.format(f"read_parquet('{path}')")).fetchall()
    assert database.execute(sql.format(scan(path))).fetchall() == expected


def test_a_decimal_that_duckdb_cannot_hold(database, tmp_path):
    write_ipc(pa.table({"c": column(MONEY, pa.decimal256(50, 2))}), tmp_path / "t")
    with pytest.raises(duckdb.NotImplementedException, match="d:50,2"):
        database.execute(f"FROM {scan(tmp_path / 't')}")


PAIRS = pa.array([{"x": 1}, {"x": 2}])
CODES = pa.array(["a", "b"]).dictionary_encode()
RUNS = pa.RunEndEncodedArray.from_arrays([1, 2], ["a", "b"])


@pytest.mark.parametrize(
    "array",
    [
        pa.DictionaryArray.from_arrays([1, 0], PAIRS),
        pa.RunEndEncodedArray.from_arrays([1, 2], PAIRS),
        pa.RunEndEncodedArray.from_arrays([1, 2], CODES),
        pa.StructArray.from_arrays([RUNS], ["s"]),
    ],
)
def test_encodings_that_duckdb_misreads_are_refused(array, database, tmp_path):
    write_ipc(pa.table({"n": [3, 4], "odd one": array}), tmp_path / "t")
    with pytest.raises(duckdb.NotImplementedException, match="odd one"):
        database.execute(f"FROM {scan(tmp_path / 't')}").fetchall()
