"""The parts of random clauses agree with DuckDB. TAMIS_TEST_CLAUSES asks for more."""

import math
import os
import random
from datetime import date

import duckdb
import pyarrow as pa
import pytest
import tamis
from helpers import numbered, passing

CLAUSES = int(os.environ.get("TAMIS_TEST_CLAUSES", 400))
ROWS = 200
VALUES = {
    "a": [*range(6)],
    "b": [*range(6)],
    "x": [-1.5, -0.0, 2.0, 3.25, math.inf, math.nan],
    "s": ["", "a", "ab", " AND ", "it's", "(", "--", "3"],
    "ok": [False, True],
    "day": [date(2024, 2, n) for n in range(1, 7)],
    "geo": [{"a": n} for n in [None, *range(6)]],
    "tags": [[], [1], [2, 4], [0, 3, 5]],
    "or and": [*range(6)],
}

# N is a small number, @ a comparison, and a space any blank. A tilde is a plain space.
OURS = [
    "a @ N",
    "N @ B",
    "a @ b",
    "x @ N",
    "geo.a @ N",
    '"or~and" @ N',
    "a BETWEEN N AND N",
    "b NOT BETWEEN a and N",
    "a IN (N, N, N)",
    "b NOT IN (N, NULL)",
    "a IS DISTINCT FROM b",
    "tags IS NOT NULL",
    "x @ CAST('NaN' AS DOUBLE)",
    "ok",
    "TRUE",
    "s @ '~AND~'",
    "s IN ('(', 'it''s', '--')",
    "s LIKE '%a%' ESCAPE '!'",
    "day @ DATE '2024-02-03'",
]
THEIRS = [
    "a + b @ N",
    "abs(X) BETWEEN N AND b + N",
    "geo.a * 2 @ N",
    '-"or~and" @ -N',
    "upper(s) LIKE 'A%'",
    "s ILIKE '%and%'",
    "s SIMILAR TO 'a.*'",
    "s @ E'it\\'s'",
    "s @ $$~AND~$$",
    "s @ $q$($q$",
    "b NOTNULL",
    "t.b @ N",
    "a @ '3'",
    "NOT a",
    "day < CURRENT_DATE",
    "day + INTERVAL N DAY @ DATE '2024-02-06'",
    "CASE WHEN a > N AND b > N THEN ok ELSE a BETWEEN N AND N AND ok END",
    "CASE a WHEN N THEN b END @ N",
    "a IN (SELECT i FROM range(6) r(i) WHERE i > N AND i <> N)",
    "(SELECT a > N AND b > N)",
    "len(list_filter(tags, lambda i: i > N AND i <> b)) > 0",
    "[i FOR i IN tags IF i > N AND ok] = tags",
    "tags[1] @ N",
    "{'k': a > N AND ok}.k",
    "coalesce(a > N AND b > N, ok)",
]
BLANKS = [" "] * 12 + ["\n", "\t ", " /* AND ( */ ", " /* /* ' */ OR */ ", " -- ) OR '\n"]


def leaf(draw, forms):
    words = []
    for word in draw.choice(forms).split(" "):
        if word.strip("(),-") == "N":
            word = word.replace("N", str(draw.randrange(6)))
        elif word == "@":
            word = draw.choice(["=", "<>", "<", "<=", ">", ">="])
        words.append(word.replace("~", " ") + draw.choice(BLANKS))
    return "".join(words)


def clause(draw, depth, may_be_or=True):
    """Its text, and its conjuncts, each with whether Tamis knows all its leaves."""
    form = draw.choice(["AND"] * 5 + ["OR", "OR", "NOT", "IS"]) if depth else "leaf"
    if form == "leaf":
        known = draw.random() < 0.7
        text = leaf(draw, OURS if known else THEIRS)
        return f"({text}) " if draw.random() < 0.1 else text, [(text, known)]

    count = draw.choice([2, 2, 3]) if form in ("AND", "OR") else 1
    parts = [clause(draw, draw.randrange(depth), form != "AND") for _ in range(count)]
    text = f"{draw.choice([form, form.lower()])}{draw.choice(BLANKS)}".join(p[0] for p in parts)
    conjuncts = [conjunct for part in parts for conjunct in part[1]]
    if form == "AND":
        nesting = draw.choice([0, 0, 0, 1, 1, 2])
        return "(" * nesting + text + ") " * nesting, conjuncts
    if form == "NOT":
        text = f"NOT ({text}) "
    elif form == "IS":
        text = f"({text}) IS {draw.choice(['NOT TRUE', 'FALSE', 'NOT NULL'])} "
    elif not may_be_or:
        text = f"({text}) "
    return text, [(text, all(known for _, known in conjuncts))]


@pytest.fixture(scope="module")
def table():
    draw = random.Random(0)
    return numbered(pa.table({k: draw.choices([*v, None], k=ROWS) for k, v in VALUES.items()}))


@pytest.mark.slow
def test_the_parts_agree_with_duckdb(table):
    database = duckdb.connect(config={"threads": 1})
    database.execute("PRAGMA disable_optimizer")
    database.from_arrow(table).create("t")

    def rows(where, columns):
        names = ", ".join(f'"{name}"' for name in [*columns, "#"])
        found = database.execute(f'SELECT "#" FROM (SELECT {names} FROM t) t WHERE {where or True}')
        return {row for (row,) in found.fetchall()}

    both_parts_mattered = 0
    for seed in range(CLAUSES):
        where, conjuncts = clause(random.Random(seed), depth=4)
        split = tamis.split_filter(where, table.schema)
        pushed = rows(split.pushed, split.pushed_columns)
        residual = rows(split.residual, split.residual_columns)
        assert pushed & residual == rows(where, VALUES), where
        both_parts_mattered += not (pushed <= residual or residual <= pushed)

        known = " AND ".join(f"({text})" for text, is_known in conjuncts if is_known)
        assert pushed == rows(known, VALUES), where
        assert (split.residual is None) == all(is_known for _, is_known in conjuncts), where
        if split.pushed:
            narrow = table.select([*split.pushed_columns, "#"])
            assert passing(narrow, split.pushed) == sorted(pushed), where
            again = tamis.split_filter(split.pushed, table.schema)
            assert again == (split.pushed, None, split.pushed_columns, []), where
        if split.residual:
            assert tamis.split_filter(split.residual, table.schema).pushed is None, where
    assert both_parts_mattered > CLAUSES // 10


@pytest.mark.parametrize(
    ("where", "float_order", "message"),
    [
        ("a = 1 AND", "sql", "position 10"),
        ("a = 1\0 AND b = 2", "sql", "NUL"),
        ("a = 1", "total", "ieee"),
    ],
)
def test_bad_arguments(table, where, float_order, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.split_filter(where, table.schema, float_order=float_order)
