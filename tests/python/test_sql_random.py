"""Random queries give DataFusion's rows. TAMIS_SQL_QUERIES sets how many."""

import os
import random

import pyarrow as pa
import pytest
import tamis
from sql_oracle import check, rows_of, run

pytestmark = pytest.mark.slow

QUERIES = int(os.environ.get("TAMIS_SQL_QUERIES", "40"))
COLUMNS = {
    "i8": (pa.int8(), [-128, -1, 0, 2, 3, 4, 100]),
    "i64": (pa.int64(), [-1, 0, 4, 2**24 + 1, 2**53, 2**53 + 1]),
    "txt": (pa.string(), ["", "a"]),
}
LITERALS = ("0", "2", "4", "30")


def make_table(rng, rows=80):
    columns = {
        name: pa.array(rng.choices([*values, None], k=rows), kind)
        for name, (kind, values) in COLUMNS.items()
    }
    return pa.table({"id": range(rows), **columns})


def predicate(rng, names):
    name, (a, b) = rng.choice(names), rng.choices(LITERALS, k=2)
    no = rng.choice(["", "NOT "])
    operator = rng.choice(["=", "<>", "<", "<=", ">", ">="])
    test = rng.choice(["", "", "NOT "]) + rng.choice(
        [
            f"{name} {operator} {a}",
            f"{a} {operator} {name}",
            f"{name} {no}BETWEEN {a} AND {b}",
            f"{name} {no}IN ({a}, {b})",
            f"{name} IS {no}NULL",
            f"({name} IS {no}DISTINCT FROM {a})",
        ]
    )
    # On one column, DataFusion simplifies two lists wrongly for a null.
    if rng.random() < 0.6 or not (others := [other for other in names if other != name]):
        return test
    both = f"{test} {rng.choice(['AND', 'OR'])} {predicate(rng, others)}"
    return rng.choice(["{}", "({})", "NOT ({})"]).format(both)


def select(rng, source, names):
    """A SELECT with a single answer, and the names of its columns."""
    a, b = rng.choices(names, k=2)
    order = ", ".join(dict.fromkeys([a, *rng.sample(names, len(names))]))
    out = rng.sample(["id", "i8", "i64", "Other"], rng.randint(1, 4))
    window = f"sum({b}) OVER (PARTITION BY {a})"
    values = [
        rng.choice([*names, *names, f"s.{a}", f"{a} % 3", f"abs({b})", "2", window]) for _ in out
    ]
    where = rng.choice(["", " WHERE " + predicate(rng, names)])
    head, tail = rng.choice(
        [("", "")] * 4
        + [
            ("DISTINCT ", ""),
            ("", f" QUALIFY rank() OVER (ORDER BY {a}) < 30"),
            ("", f" ORDER BY {order} LIMIT 20"),
            ("", f" ORDER BY {order} OFFSET 20"),
            (f"DISTINCT ON ({a}) ", f" ORDER BY {order}"),
        ]
    )
    if "ORDER BY" in tail and "QUALIFY" not in tail:  # No alias may hide a key.
        out, values = names, names
    items = ", ".join(f"{value} AS {name}" for value, name in zip(values, out, strict=True))
    if (kind := rng.random()) < 0.2:
        items, out = "*", names
    elif kind < 0.4:
        by = rng.choice([a, f"ROLLUP ({a})", "1", "ALL", f"{a} HAVING count(*) > 2"])
        head, items, tail, out = "", f"{a}, sum({b}) AS n{a}", f" GROUP BY {by}", [a, f"n{a}"]
    return f"SELECT {head}{items} FROM {source} s{where}{tail}", out


def random_nesting(rng):
    sql, names = "SELECT id, i8, i64 % 7 AS i64 FROM shop.orders", ["id", "i8", "i64"]
    for level in range(rng.randint(1, 3)):
        cte = f"WITH c{level} AS ({sql}) "
        once, twice = f"c{level}", f"(SELECT * FROM c{level} UNION ALL SELECT * FROM c{level})"
        prefix, source = rng.choice([("", f"({sql})")] * 4 + [(cte, once), (cte, twice)])
        sql, names = select(rng, source, names)
        sql = prefix + sql
    return sql, names


def test_random_queries():
    rng = random.Random(0)
    table = make_table(rng)
    pushed = 0
    for _ in range(QUERIES):
        sql, names = random_nesting(rng)
        where = predicate(rng, names)
        try:
            expected = run(sql, table)
            filtered = run(f"SELECT * FROM ({sql}) WHERE {where}", table)
        except Exception:  # DataFusion refuses some, such as two items of one name.
            continue
        pushed += check(sql, table, expected).row_filter is not None
        loaded = pa.table(tamis.load(table, sql, where=where))
        assert rows_of(loaded) == rows_of(filtered), (sql, where)
    assert pushed > QUERIES // 10
