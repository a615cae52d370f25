"""Filters as lance-spark and OpenHouse spell them, against DuckDB."""

import random
from datetime import UTC, date, datetime, time
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest
import tamis
from helpers import numbered, ordered_columns, passing

SPARK = [
    "(qty == 7)",
    "(qty IS NOT NULL) AND (qty >= -3)",
    "(NOT (city == 'Oslo'))",
    "(owner == 'D''Arcy')",
    "(bay IN (3,5,8))",
    "(NOT (city IN ('Bern','Graz',NULL)))",
    "(shipped >= date '2024-02-29')",
    "(seen < timestamp '2025-03-01 08:15:00.25')",
    "(price <= CAST(19.90 AS DECIMAL(4, 2)))",
    "(fee > CAST(0.05 AS DECIMAL(2, 2)))",
    "((qty < 2) OR ((qty > 90) AND (rush == true)))",
    "(geo.pos.lat < 59.5) AND (mass >= 1.0E10)",
    "(`unit cost` > 4) AND (meta.`a.b` IS NULL)",
    r"(`odd``name` == 'c:\tmp')",
    "(seen >= timestamp '1969-12-31 23:59:59')",
]

OPENHOUSE = [
    '"qty" = 7',
    """"city" <> 'Oslo'""",
    """"owner" = 'D''Arcy'""",
    'NOT "note" IS NULL',
    """"city" IN ('Bern', 'Graz')""",
    'NOT "bay" IN (3, 5, 8)',
    '"price" BETWEEN 5.00 AND 19.90',
    r""""sku" LIKE 'A\_1%' ESCAPE '\' """.strip(),
    r"""NOT "sku" LIKE 'Z%' ESCAPE '\' """.strip(),
    'NOT isnan("mass")',
    """"shipped" >= '2024-02-29'""",
    """"seen" < '2025-03-01T08:15:00.250000+02:00'""",
    """"mass" < CAST('Infinity' AS DOUBLE)""",
    '("qty" > 90 AND "rush" = TRUE) OR "note" IS NULL',
    """NOT ("qty" < -3 OR "cutOff" = '17:30:00')""",
]

PRICES = [Decimal(text) for text in ["0.05", "0.06", "4.99", "5.00", "19.90", "19.91"]]
INSTANTS = [(1969, 12, 31, 23, 59, 58), (1969, 12, 31, 23, 59, 59)] + [
    (2025, 3, 1, hour, 15, 0, micro) for hour in (6, 8) for micro in (249999, 250000)
]
VALUES = {
    "qty": pa.array([-4, -3, 1, 2, 7, 90, 91], pa.int32()),
    "city": pa.array(["Oslo", "oslo", "Bern", "Graz"]),
    "owner": pa.array(["D'Arcy", "D''Arcy", "DArcy"]),
    "bay": pa.array([3, 4, 5, 8], pa.int16()),
    "shipped": pa.array([date(2024, 2, 28), date(2024, 2, 29), date(2024, 3, 1)]),
    "seen": pa.array([datetime(*parts, tzinfo=UTC) for parts in INSTANTS]),
    "price": pa.array(PRICES, pa.decimal128(10, 2)),
    "fee": pa.array(PRICES, pa.decimal128(12, 4)),
    "rush": pa.array([True, False]),
    "geo": pa.array([{"pos": {"lat": 59.4}}, {"pos": {"lat": 59.5}}, {"pos": None}]),
    "mass": pa.array([9e9, 1e10, float("inf"), float("nan")]),
    "unit cost": pa.array([4, 5]),
    "meta": pa.array([{"a.b": 1}, {"a.b": None}]),
    "odd`name": pa.array(["c:\\tmp", "c:\tmp"]),
    "note": pa.array(["", "x"]),
    "sku": pa.array(["A_1", "A_12", "AB1", "Z9", "z9"]),
    "cutOff": pa.array([time(17, 30), time(17, 30, 0, 1)]),
}


@pytest.fixture(scope="module")
def orders():
    draw = random.Random(1)
    return numbered(
        pa.table(
            {
                name: values.take(draw.choices([*range(len(values)), None], k=500))
                for name, values in VALUES.items()
            }
        )
    )


@pytest.mark.parametrize("where", SPARK + OPENHOUSE)
@pytest.mark.slow
def test_gives_duckdbs_rows(orders, where, tier):
    database = duckdb.connect(config={"threads": 1})
    database.execute("SET TimeZone = 'UTC'")
    database.register("orders", orders)
    quoted = where.replace("``", "\0").replace("`", '"').replace("\0", "`")
    found = database.sql(
        f'SELECT "#" FROM (SELECT "#", {quoted} AS p FROM orders) WHERE p'
    ).fetchall()
    expected = [row for (row,) in found]

    assert 0 < len(expected) < orders.num_rows or "NULL)))" in where
    assert passing(orders, where) == expected
    zonemap = tamis.build_zonemap(orders, ordered_columns(orders.schema), 2)
    assert passing(orders, where, zonemap=zonemap) == expected
