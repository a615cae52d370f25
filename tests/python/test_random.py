"""Random predicates on random tables agree with DuckDB. TAMIS_TEST_PREDICATES asks for more."""

import os
import random

import duckdb
import numpy as np
import pyarrow as pa
import pytest
import tamis
from helpers import available_tiers
from random_tables import Table

pytestmark = pytest.mark.slow

PREDICATES = int(os.environ.get("TAMIS_TEST_PREDICATES", 3000))
PER_TABLE = 25
PARTS = 4
TIERS = available_tiers()


def rows_of(scan):
    return pa.table(scan)["#"].to_numpy()


def check_table(seed, database, monkeypatch):
    """Returns the number of rows that zonemaps settled."""
    draw = random.Random(seed)
    table = Table(draw)
    predicates = [table.predicate() for _ in range(PER_TABLE)]
    database.register("arrow", table.oracle)
    database.execute("CREATE OR REPLACE TABLE t AS FROM arrow")
    tests = ", ".join(f"({theirs}) IS TRUE AS p{i}" for i, (_, theirs) in enumerate(predicates))
    answers = database.sql(f"SELECT {tests} FROM t").fetchnumpy().values()

    batches = [tamis.Array(batch) for batch in table.arrow]
    indexed = [path for path, _, _ in table.columns if draw.random() < 0.8] or ["#"]
    zonemap = tamis.build_zonemap(batches, indexed, draw.choice([1, 4, 50, 1000]))
    settled = 0
    for (where, _), answer in zip(predicates, answers, strict=True):
        expected = np.flatnonzero(answer)
        for tier in TIERS:
            monkeypatch.setenv("TAMIS_ISA", tier)
            found = rows_of(tamis.scan(batches, where, ["#"]))
            assert np.array_equal(found, expected), f"seed {seed}, {tier}: {where}"
        pruned = tamis.scan(batches, where, ["#"], zonemap=zonemap)
        assert np.array_equal(rows_of(pruned), expected), f"seed {seed}, pruned: {where}"
        settled += pruned.stats["rows_skipped"] + pruned.stats["rows_accepted"]
    return settled


@pytest.mark.parametrize("part", range(PARTS))
def test_agrees_with_duckdb(part, monkeypatch):
    database = duckdb.connect(config={"threads": 1})
    # The plainer its plan, the better an oracle it is.
    database.execute("PRAGMA disable_optimizer")
    seeds = range(part, PREDICATES // PER_TABLE, PARTS)
    assert sum(check_table(seed, database, monkeypatch) for seed in seeds) > 0
