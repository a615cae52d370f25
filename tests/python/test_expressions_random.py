"""Random filters with functions give DuckDB's rows: in every tier, in several time zones, in memory
and in Parquet, pruned and not. TAMIS_TEST_FILTERS sets how many there are."""

import datetime
import os
import random
import re
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import available_tiers, numbered, passing
from random_expressions import EPOCH, START_OF_HOUR, ZONES, make_table, moment, random_filter

COMPARED = ["#", "i8", "i32", "s", "d", "wall", "instant"]
ROOT = Path(__file__).parents[2]
# Where the sources and the manual list the names of functions, with spaces between them.
LISTS_OF_NAMES = {
    "filter/term/functions.c": r'^    \{"([^"]+)",',
    "filter/syntax/call.c": r'^        \{"([^"]+)",',
    "filter/syntax/parse_bracket.c": r'\{"(\w+)", TAMIS_OP_',
    "filter/plan/items.c": r'^#define \w+ +"([^"]+)"',
    "functions/catalog.c": r'^    [A-Z]+\("(\w+)",',
}
REFUSED = {"dayofweek", "weekday"}
N_SEEDS = 10
N_FILTERS = int(os.environ.get("TAMIS_TEST_FILTERS", "2000")) // N_SEEDS


def set_clocks(monkeypatch, oracle, now):
    nanoseconds = (now - EPOCH) // datetime.timedelta(microseconds=1) * 1000
    monkeypatch.setattr("tamis._scan.time", SimpleNamespace(time_ns=lambda: nanoseconds))
    oracle.execute(f"SET VARIABLE now = TIMESTAMPTZ '{now}+00'")


def words_in(text):
    return set(re.findall(r"[a-z_]{2,}|//|[-+*/%\[]", re.sub(r"'[^']*'", "", text.lower())))


@pytest.fixture(scope="module")
def generated():
    rng = random.Random(0)
    return words_in(" ".join(random_filter(rng)[0] for _ in range(20_000)))


@pytest.mark.parametrize("path", LISTS_OF_NAMES)
def test_every_function_in_a_table_is_generated(generated, path):
    lists = re.findall(LISTS_OF_NAMES[path], (ROOT / path).read_text(), re.MULTILINE)
    assert len(lists) >= 3
    assert words_in(" ".join(lists)) - generated <= REFUSED


def test_every_function_in_the_manual_is_generated(generated):
    manual = (ROOT / "docs/functions.md").read_text()
    written = re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE)
    written += re.findall(r"^(`.*) are as in SQL", manual, re.MULTILINE)
    assert len(written) > 20
    assert words_in(" ".join(re.findall("`(.*?)`", " ".join(written)))) - generated == set()


@pytest.mark.parametrize("name", sorted(REFUSED))
def test_the_functions_that_are_not_generated_are_refused(name):
    with pytest.raises(tamis.Error, match="engines number differently"):
        tamis.Filter(f"{name}(d) = 1", pa.schema({"d": pa.date32()}))


@pytest.mark.parametrize("seed", range(N_SEEDS))
def test_filters_agree_with_duckdb(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    table = numbered(make_table(rng, 2500 if seed % 3 == 0 else 300)).slice(3)
    zone, path = ZONES[seed % len(ZONES)], tmp_path / "table.parquet"
    zonemap = tamis.build_zonemap(table, ["i32", "d", "instant"], rows_per_zone=32)
    plain = table.set_column(9, "view", table["view"].cast(pa.string()))
    compared = table.select(COMPARED)
    pq.write_table(plain, path, row_group_size=100)
    oracle = duckdb.connect(config={"threads": 1})
    oracle.execute(f"SET TimeZone = '{zone}'")
    oracle.execute("SET error_on_division_by_zero = false")
    oracle.execute(START_OF_HOUR)
    oracle.execute("CREATE TABLE t AS FROM plain")
    # Its rewrites of comparisons are not always exact.
    oracle.execute("PRAGMA disable_optimizer")
    tiers, n_refused = available_tiers(), 0
    for _ in range(N_FILTERS):
        ours, theirs = random_filter(rng)
        set_clocks(monkeypatch, oracle, moment(rng))
        try:
            found = oracle.execute(f'SELECT list("#" ORDER BY "#") FROM t WHERE {theirs}')
        except (duckdb.OutOfRangeException, duckdb.ConversionException):  # an overflow
            n_refused += 1
            continue
        expected = found.fetchone()[0] or []
        for tier in tiers:
            monkeypatch.setenv("TAMIS_ISA", tier)
            assert passing(table, ours, time_zone=zone) == expected, (ours, zone, tier)
        assert passing(table, ours, time_zone=zone, zonemap=zonemap) == expected, (ours, zone)
        # The output may reuse the arrays that were read for the filter.
        read_back = pa.table(tamis.scan(path, ours, COMPARED, time_zone=zone))
        assert read_back == compared.filter(pc.is_in(table["#"], pa.array(expected, pa.int64()))), (
            ours,
            zone,
        )
    assert n_refused < N_FILTERS / 10
