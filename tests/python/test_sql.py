"""optimize_scan and the loader, against DataFusion on the whole table."""

import errno
import subprocess
import sys

import datafusion
import lance
import pyarrow as pa
import pyarrow.dataset
import pytest
import tamis
from sql_oracle import FUNCTIONS, check, rows_of, run

N = 60
ORDERS = pa.table(
    {
        "amt": [None if i % 13 == 0 else i * 7 % 12 for i in range(N)],
        "bay": pa.array([None if i % 11 == 0 else i % 6 for i in range(N)], pa.int8()),
        "city": [["Oslo", "Bern", "OSLO", None, "Graz"][i % 5] for i in range(N)],
        "geo": [{"zip": ["0150", "3000", None][i % 3]} for i in range(N)],
        "note": [None if i % 7 == 0 else f"2025-0{i % 5 + 1}-01T00:00:00" for i in range(N)],
        "oid": range(N),
        "qty": pa.array([None if i % 9 == 0 else i * 5 % 14 for i in range(N)], pa.int32()),
        "userId": [i % 4 for i in range(N)],
    }
)
ALL = "amt bay city geo note oid qty userId"
FIVE = "amt bay oid qty userId"
OID = "SELECT oid FROM T WHERE "
SPELLINGS = ["{0}.userId, {0}.amt", '"{0}"."userId", "{0}"."amt"', "userId, amt", '"userId", "amt"']
SAME = object()

# The behaviour of OpenHouse's scan optimizer: the query, its columns, and its filter.
CASES = [
    ("SELECT oid, qty FROM T", "oid qty", None),
    ("SELECT oid FROM (SELECT oid, qty, amt FROM T) s", "oid", None),
    ("SELECT oid, qty FROM (SELECT oid, qty FROM T) s", "oid qty", None),
    ("SELECT lc FROM (SELECT lower(city) AS lc FROM T) s", "city", None),
    ("SELECT oid, note FROM (SELECT oid, 'n/a' AS note FROM T) s", "oid", None),
    ("SELECT * FROM (SELECT * FROM T WHERE allowed(userId, now())) s", ALL, None),
    ("SELECT * FROM (SELECT * FROM T) s", ALL, None),
    ("SELECT * FROM (SELECT * FROM (SELECT * FROM T) r) s", ALL, None),
    *[(f"SELECT {s.format('s')} FROM (SELECT * FROM T) s", "amt userId", None) for s in SPELLINGS],
    *[
        (f"SELECT * FROM (SELECT {s.format('o')} FROM T o) s", "amt userId", None)
        for s in SPELLINGS
    ],
    (
        "SELECT oid, f(g('k', userId), note, NULL) AS note FROM (SELECT * FROM T) s",
        "note oid userId",
        None,
    ),
    (OID + "city = 'Oslo'", "city oid", SAME),
    ("SELECT oid FROM (SELECT oid, qty, amt FROM T) s WHERE qty > 8", "oid qty", SAME),
    ("SELECT amt, oid FROM (SELECT blur(amt) AS amt, oid FROM T) s WHERE amt > 8", "amt oid", None),
    (
        "SELECT oid FROM (SELECT oid FROM T WHERE qty > 8 AND lower(city) = 'oslo') s",
        "city oid qty",
        "qty > 8",
    ),
    (
        "SELECT amt FROM (SELECT blur(amt) AS amt, qty, note FROM T WHERE city = 'Oslo') s "
        "WHERE qty > 8",
        "amt city qty",
        "qty > 8 AND city = 'Oslo'",
    ),
    (
        "SELECT oid FROM (SELECT oid, qty, bay FROM T) s WHERE qty > 8 OR bay < 3",
        "bay oid qty",
        SAME,
    ),
    (
        "SELECT amt, qty FROM (SELECT blur(amt) AS amt, qty FROM T) s WHERE amt > 8 OR qty < 3",
        "amt qty",
        None,
    ),
    *[
        (OID + test, "oid qty", SAME)
        for operator in ("=", "<>", "<", "<=", ">", ">=")
        for number in (4, 2.5)
        for test in (f"qty {operator} {number}", f"{number} {operator} qty")
    ],
    (OID + "qty IS NULL", "oid qty", SAME),
    (OID + "qty IS NOT NULL", "oid qty", SAME),
    (OID + "bay IN (3, 5)", "bay oid", SAME),
    (OID + "city IN ('Bern', 'Graz')", "city oid", SAME),
    (OID + "qty BETWEEN 2 AND 9", "oid qty", SAME),
    (OID + "note >= '2025-03-01T00:00:00+00:00'", "note oid", SAME),
    (OID + "note >= '2025-03-01T00:00:00'", "note oid", SAME),
    (OID + "note >= '2025-03-01'", "note oid", SAME),
    (OID + "qty > bay", "bay oid qty", '"qty" > "bay"'),
    (OID + "lower(city) = 'oslo'", "city oid", None),
    (OID + "(qty > 8 AND bay = 1) OR (amt < 5 AND userId >= 2)", FIVE, SAME),
    (OID + "qty > 8 AND (bay = 1 OR amt < 5) AND userId >= 2", FIVE, SAME),
    (OID + "(qty > 8 OR (bay = 1 AND amt < 5)) AND userId >= 2", FIVE, SAME),
    (
        OID + "(qty > 8 OR (lower(city) = 'oslo' AND amt < 5)) AND userId >= 2",
        "amt city oid qty userId",
        "(qty > 8 OR amt < 5) AND userId >= 2",
    ),
    ("SELECT * FROM (SELECT * FROM T) s WHERE s.geo.zip = '0150'", ALL, "geo.zip = '0150'"),
    *[
        (f"SELECT * FROM (SELECT * FROM T) AS _t WHERE {rendered}", ALL, SAME)
        for rendered in (
            "\"city\" <> 'D''Arcy'",
            'NOT "note" IS NULL',
            'NOT "bay" IN (3, 5, 8)',
            "NOT \"city\" LIKE 'O%' ESCAPE '\\'",
            '("qty" > 9 AND "userId" = 1) OR "note" IS NULL',
            'NOT ("qty" < -3 OR "bay" = 1)',
        )
    ],
]


def over(inner):
    return f"SELECT qty FROM ({inner}) s WHERE qty > 8"


# Each would change its answer if one more filter were pushed, or one more column dropped.
BARRIERS = [
    (over("SELECT qty FROM T LIMIT 10"), "qty", None),
    (over("SELECT qty FROM T WHERE bay = 1 LIMIT 4"), "bay qty", "bay = 1"),
    (over("SELECT qty FROM T OFFSET 10"), "qty", None),
    (over("(SELECT qty FROM T) LIMIT 10"), "qty", None),
    (over("SELECT qty, oid AS o FROM T ORDER BY o DESC LIMIT 9"), "oid qty", None),
    (over("SELECT qty, oid FROM T ORDER BY 2 DESC LIMIT 9"), "oid qty", None),
    (over("SELECT DISTINCT ON (bay) qty FROM T ORDER BY bay, oid"), "bay oid qty", None),
    (over("SELECT qty FROM T QUALIFY row_number() OVER (ORDER BY oid) < 9"), "oid qty", None),
    (over("SELECT qty, rank() OVER (ORDER BY oid) r FROM T QUALIFY r < 9"), "oid qty", None),
    (over("SELECT max(qty) AS qty FROM T GROUP BY bay HAVING count(*) > 8"), "bay qty", None),
    (over("SELECT qty + 3 AS qty FROM T"), "qty", None),
    (over("SELECT * REPLACE (qty + 3 AS qty) FROM T"), "qty", None),
    (over("SELECT * FROM (SELECT qty, oid FROM T) r(oid, qty)"), "oid", "oid > 8"),
    (over("SELECT qty FROM T UNION ALL SELECT amt FROM T"), "amt qty", None),
    (over("SELECT qty, bay FROM T EXCEPT SELECT qty, amt FROM T"), "amt bay qty", None),
    (over("SELECT qty, unnest([oid, amt]) AS u FROM T"), "amt oid qty", "qty > 8"),
    (over("SELECT DISTINCT qty, bay FROM T"), "bay qty", "qty > 8"),
    (over("SELECT qty, bay, sum(amt) AS a FROM T GROUP BY ALL"), "amt bay qty", "qty > 8"),
    (over("SELECT qty, sum(amt) AS a FROM T GROUP BY qty"), "qty", "qty > 8"),
    (over("SELECT amt AS qty, qty AS amt FROM T WHERE qty < 5"), "amt qty", "qty < 5 AND amt > 8"),
    (over("SELECT * EXCLUDE (note) FROM T"), "qty", "qty > 8"),
    ("SELECT * FROM (SELECT qty, count(*) OVER () AS n FROM T) WHERE qty > 8", "qty", None),
    *[
        (
            f"SELECT * FROM (SELECT qty, count(*) FROM T GROUP BY {by}) WHERE qty IS NULL",
            "qty",
            None,
        )
        for by in ("ROLLUP (qty)", "CUBE (qty)", "GROUPING SETS ((qty), ())")
    ],
    ("SELECT count(*) FROM T", "", None),
    ("SELECT count(*) FROM (SELECT * FROM T) s", "amt", None),
    ("SELECT count(*) FROM (SELECT sum(qty) AS q FROM T) s", "qty", None),
    ("SELECT count(*) FROM (SELECT bit_xor(qty) AS q FROM T) s", "qty", None),
    ("SELECT oid FROM T WHERE qty > (SELECT avg(amt) FROM T) AND bay = 1", "amt bay oid qty", None),
    ("WITH c AS (SELECT oid, qty FROM T) SELECT oid FROM c WHERE qty > 8", "oid qty", "qty > 8"),
    (
        "WITH c AS (SELECT oid, qty FROM T WHERE bay = 1) "
        "SELECT oid FROM c WHERE qty > 8 UNION ALL SELECT oid FROM c WHERE qty < 3",
        "bay oid qty",
        "bay = 1",
    ),
    (OID + "qty > 8 UNION ALL " + OID + "bay = 1", "bay oid qty", "qty > 8 OR bay = 1"),
    ("SELECT a.oid FROM T a JOIN T b ON a.qty = b.oid WHERE a.bay = 1", "bay oid qty", None),
    ("SELECT count(*) FROM T a JOIN T b USING (qty)", "qty", None),
    ("SELECT oid FROM T NATURAL JOIN (VALUES (1)) v(bay)", ALL, None),
    ("SELECT b.* FROM T a JOIN T b ON a.qty = b.oid", ALL, None),
    (
        "WITH c AS (SELECT * FROM T) SELECT oid FROM c WHERE qty > 8 UNION ALL SELECT amt FROM c",
        "amt oid qty",
        None,
    ),
    (
        "WITH c(i, qty) AS (SELECT qty, oid FROM T) SELECT i FROM c WHERE qty > 8",
        "oid qty",
        "oid > 8",
    ),
    (
        "WITH c(a, b) AS (SELECT qty, oid FROM T) SELECT a FROM c UNION SELECT b FROM c",
        "oid qty",
        None,
    ),
    ("SELECT b FROM (SELECT * FROM (SELECT qty, oid FROM T)) s(a, b)", "oid qty", None),
    ("SELECT n FROM (SELECT bay, count(*) n, sum(amt) a FROM T GROUP BY 1) s", "bay", None),
    ("SELECT n FROM (SELECT count(*) n, sum(amt) a FROM T) s", "", None),
    ("SELECT n FROM (SELECT count(*) OVER () n, sum(amt) a FROM T) s", "amt", None),
    ("SELECT oid FROM (SELECT * FROM T ORDER BY qty % 2, oid LIMIT 5) s", "oid qty", None),
    ("SELECT oid FROM (SELECT * FROM T ORDER BY 7, 6 LIMIT 5) s", ALL, None),
    ("(SELECT oid FROM T) ORDER BY qty, oid LIMIT 5", "oid qty", None),
    ("SELECT * EXCLUDE (geo, note) FROM T", "amt bay city oid qty userId", None),
    ("SELECT o.* EXCLUDE geo FROM T o", "amt bay city note oid qty userId", None),
    (OID + "random() < 2 AND qty > 8", "oid qty", "qty > 8"),
    (OID + "NOT (qty > 8 AND lower(city) = 'oslo')", "city oid qty", None),
]


@pytest.mark.parametrize(("query", "columns", "pushed"), CASES + BARRIERS)
@pytest.mark.slow
def test_plans(query, columns, pushed):
    sql = query.replace(" T", " shop.orders")
    plan = check(sql, ORDERS)
    assert plan.source_columns == columns.split()
    if pushed is None:
        assert plan.row_filter is None
    else:
        pushed = query.rpartition("WHERE ")[2] if pushed is SAME else pushed
        expected = run(f"SELECT * FROM shop.orders WHERE {pushed}", ORDERS)
        assert rows_of(pa.table(tamis.scan(ORDERS, plan.row_filter))) == rows_of(expected)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM T",
        "SELECT*FROM T",
        "FROM T",
        "SELECT *, qty + 1 FROM T",
        "SELECT shop.orders.* FROM T WHERE orders.qty > 8",
        "SELECT shop.orders.* REPLACE (qty + 1 AS qty) FROM T",
        "WITH unused(a, b, c, d, e, f, g, h) AS (SELECT * FROM T) SELECT oid FROM T",
        "SELECT * FROM (SELECT * EXCEPT (geo) FROM T) s ORDER BY 1, 3 LIMIT 5",
        "SELECT * REPLACE (qty + 1 AS qty) FROM T WHERE shop.orders.bay = 1",
        "SELECT a.* FROM T a JOIN T b ON a.qty = b.oid",
        "SELECT * FROM T JOIN (VALUES (1)) v(k) ON shop.orders.bay = k",
        "SELECT b FROM T o(a, b, c, d, e, f, g, h)",
        "SELECT * FROM T UNION ALL SELECT userId, qty, oid, note, geo, city, bay, amt FROM T",
    ],
)
def test_stars_keep_the_schemas_order_over_sorted_columns(query):
    table = ORDERS.select(ORDERS.column_names[::-1])
    plan = check(query.replace(" T", " shop.orders"), table)
    assert plan.source_columns == sorted(set(plan.source_columns))


def test_wrong_arguments():
    with pytest.raises(tamis.Error, match="no columns"):
        tamis.optimize_scan("SELECT * FROM t", pa.schema([]))
    with pytest.raises(TypeError, match="Arrow schema, with types, not list"):
        tamis.optimize_scan("SELECT * FROM t", ["oid"])
    with pytest.raises(TypeError, match="str, not NoneType"):
        tamis.optimize_scan(None, ORDERS.schema)
    with pytest.raises(TypeError, match=r"datafusion\.udf"):
        tamis.load(ORDERS, functions=[len])


@pytest.mark.parametrize(
    "inner",
    [
        "SELECT qty FROM t TABLESAMPLE SYSTEM (10)",
        "SELECT qty FROM (SELECT qty FROM t) r TABLESAMPLE SYSTEM (10)",
        "SELECT qty FROM t FETCH FIRST 3 ROWS ONLY",
        "SELECT random() * 10 AS qty FROM t",
    ],
)
def test_nothing_passes_chance_or_a_fetch(inner):
    assert tamis.optimize_scan(over(inner), ORDERS.schema).row_filter is None


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELEC oid FROM t", "invalid SQL"),
        ("SELECT oid FROM t WHERE (", "line 1, column 25"),
        ("SELECT oid,, qty FROM t", "invalid SQL"),
        ("SELECT 'oid FROM t", "invalid SQL"),
        ("SELECT FROM t", "no columns"),
        ("", "one SELECT"),
        ("SELECT oid FROM t; SELECT oid FROM t", "one SELECT"),
        ("DELETE FROM t", "one SELECT"),
        ("SELECT oid INTO u FROM t", "INTO"),
        ("SELECT 1", "reads none"),
        ("SELECT * FROM a JOIN x.b USING (oid)", "reads a, x.b"),
        ("SELECT * FROM a WHERE oid IN (SELECT oid FROM b)", "reads a, b"),
        ("SELECT * FROM a.b.c.d", "at most a catalog"),
        ("SELECT qty FROM (SELECT oid FROM t) s", "unknown column 'qty'"),
        ('SELECT "userid" FROM t', "unknown column 'userid'"),
        ("SELECT * FROM t WHERE " + "(" * 2000 + "qty > 1" + ")" * 2000, "too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_errors(sql, message):
    with pytest.raises(tamis.Error, match=message) as caught:
        tamis.optimize_scan(sql, ORDERS.schema)
    assert caught.value.errno == errno.EINVAL


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"columns": []}, "empty"),
        ({"columns": ["nope"]}, "unknown column 'nope'"),
        ({"where": "nope(qty)"}, "nope"),
        ({"where": "qty > 1) OR (qty < 1"}, "syntax error at position 8"),
        ({"where": "qty >"}, "syntax error at position 6"),
        ({"where": "qyt > 1"}, "did you mean 'qty'"),
        (
            {"where": "abs(qty) 1"},
            "syntax error at position 10",
        ),
        ({"transform": "SELECT * FROM t", "where": "nope"}, "unknown column 'nope'"),
        ({"transform": "SELECT 1) a, (SELECT * FROM t", "where": "true"}, "invalid SQL"),
    ],
)
def test_errors_of_the_loader(arguments, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.load(ORDERS, **arguments)


@pytest.mark.parametrize("name", ["t", "Orders", '"My.Orders"', "a.b", '"A".b."C"', "`x y`"])
def test_a_transform_under_columns_and_a_filter(name):
    transform = f"SELECT USERID, blur(amt) AS Blurred, qty FROM {name} WHERE bay < 4; -- all"
    loader = tamis.load(
        ORDERS,
        transform,
        ["Blurred", "userId"],
        "blurred > 2 AND Qty > 8 -- big",
        functions=FUNCTIONS,
    )
    expected = run(
        "SELECT blur(amt) AS Blurred, userId FROM shop.orders "
        "WHERE bay < 4 AND blur(amt) > 2 AND qty > 8",
        ORDERS,
    )
    assert pa.table(loader).to_pydict() == expected.to_pydict()
    assert pa.Table.from_batches(list(loader)).to_pydict() == expected.to_pydict()
    assert loader.schema.names == expected.column_names


def test_names_that_differ_in_case_or_need_quotes():
    table = pa.table({"a": [1, 2], "A": [2, 1], 'x."y': [3, 4], "é": ["'", "é"]})
    assert pa.table(tamis.load(table, None, ["a"], "A = 1")).to_pydict() == {"a": [2]}
    loader = tamis.load(table, "SELECT 'é', é, a, `x.\"y` FROM t", ['x."y'], "é = ''''")
    assert pa.table(loader).to_pydict() == {'x."y': [3]}
    assert loader.plan.source_columns == ['x."y', "é"]


@pytest.mark.parametrize("path", ["box.s.x", "s.box.s.x"])
def test_a_field_named_like_the_table(path):
    table = pa.table({"x": [1, 2], "box": [{"s": {"x": 2}}, {"s": {"x": 1}}]})
    assert check(f"SELECT x FROM shop.orders s WHERE {path} = 1", table).row_filter is None


def test_a_cte_with_the_name_of_the_table():
    sql = "WITH t AS (SELECT qty + 5 AS qty FROM t WHERE bay = 1) SELECT * FROM t WHERE qty > 8"
    expected = run("SELECT qty + 5 AS qty FROM shop.orders WHERE bay = 1 AND qty > 3", ORDERS)
    assert rows_of(pa.table(tamis.load(ORDERS, sql))) == rows_of(expected)


def test_an_aggregate_of_the_users():
    class Count(datafusion.Accumulator):
        count = 0

        def update(self, values):
            self.count += len(values)

        def merge(self, states):
            self.count += sum(states[0].to_pylist())

        def state(self):
            return [self.evaluate()]

        def evaluate(self):
            return pa.scalar(self.count)

    tally = datafusion.udaf(Count, pa.int64(), pa.int64(), [pa.int64()], "stable", "tally")
    loader = tamis.load(ORDERS, "SELECT tally(oid) AS n, 1 AS k FROM t", ["k"], functions=[tally])
    assert pa.table(loader).to_pydict() == {"k": [1]}


def test_a_union_of_windows_over_a_union():
    check(
        "WITH a AS (SELECT oid, bay FROM shop.orders), "
        "b AS (SELECT oid, sum(oid) OVER (PARTITION BY bay) AS n "
        "FROM (SELECT * FROM a UNION ALL SELECT * FROM a) QUALIFY rank() OVER (ORDER BY bay) < 30) "
        "SELECT * FROM (SELECT * FROM b UNION ALL SELECT * FROM b) ORDER BY oid, n LIMIT 20",
        ORDERS,
    )


def test_it_streams():
    pulled = []

    def batches():
        for i in range(1000):
            pulled.append(i)
            yield pa.record_batch({"n": pa.repeat(i, 10_000)})

    reader = pa.RecordBatchReader.from_batches(pa.schema({"n": pa.int64()}), batches())
    loader = tamis.load(reader, "SELECT n + 1 AS m FROM t", where="m % 2 = 0", threads=1)
    assert not pulled
    assert pa.RecordBatchReader.from_stream(loader).read_next_batch()["m"][0].as_py() == 2
    assert len(pulled) < 20


def test_a_failing_source_fails_the_reading():
    def batches():
        yield pa.record_batch({"n": [1]})
        raise OSError("the disk is gone")

    reader = pa.RecordBatchReader.from_batches(pa.schema({"n": pa.int64()}), batches())
    with pytest.raises(Exception, match="the disk is gone"):
        pa.table(tamis.load(reader, where="n > 0"))


def test_the_scan_skips_zones_and_keeps_its_version(tmp_path):
    table = pa.table({"day": range(100_000)})
    lance.write_dataset(table, tmp_path)
    zonemap = tamis.build_zonemap(tmp_path, ["day"])
    loader = tamis.load(tmp_path, "SELECT count(*) AS n FROM t WHERE day < 100", zonemap=zonemap)
    lance.write_dataset(table, tmp_path, mode="append")
    assert pa.table(loader).to_pydict() == {"n": [100]}
    assert loader.stats["rows_read"] == 8192


def test_the_limit_on_a_buffer_is_passed_on(tmp_path):
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(tmp_path / "data", ORDERS.schema, options=options) as writer:
        writer.write(ORDERS)
    with pytest.raises(Exception, match="max_buffer_size is 8"):
        list(tamis.load(tmp_path, max_buffer_size=8))


def test_a_pyarrow_dataset():
    loader = tamis.load(pyarrow.dataset.dataset(ORDERS), columns="oid", where="qty * 2 = 10")
    assert pa.table(loader) == run("SELECT oid FROM shop.orders WHERE qty = 5", ORDERS)


@pytest.mark.parametrize("missing", ["sqlglot", "datafusion", "pyarrow"])
@pytest.mark.slow
def test_a_missing_package_names_the_extra(missing):
    code = f"import sys; sys.modules[{missing!r}] = None; import tamis; tamis.load"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f"need {missing}: install the extra, tamis[sql]" in result.stderr
