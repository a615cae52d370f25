"""Thresholds and Bloom filters, on the Parquet files of pyarrow and DuckDB."""

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from life.sources import rows_of, save_ipc

ROWS, UNIT = 400_000, 4000


@pytest.fixture
def tighten(run, tmp_path):
    """Returns the rows of the first batch, those of the later ones, and those skipped."""

    def tighten(values, limit, write=pq.write_table, **layout):
        write(pa.table({"k": values}), tmp_path / "data", **layout)
        save_ipc(pa.table({"k": [limit]}), tmp_path / "keys")
        return map(int, run("stack", "threshold", "data", "k IN $keys").stdout.split())

    return tighten


@pytest.mark.parametrize("form", [int, "{:06}".format], ids=["int", "string"])
@pytest.mark.parametrize(
    "layout",
    [
        {"row_group_size": UNIT, "write_page_index": False},
        {"max_rows_per_page": UNIT, "write_page_index": True},
    ],
    ids=["row groups", "pages"],
)
def test_a_threshold_prunes_what_is_yet_to_come(tighten, form, layout):
    limit = 10 * UNIT + 5
    first, later, skipped = tighten([form(i) for i in range(ROWS)], form(limit), **layout)
    assert (first + later, skipped) == (limit, ROWS - 11 * UNIT)


def test_a_threshold_prunes_the_rest_of_a_row_group(tighten):
    """DuckDB's pages have no statistics."""
    _, _, skipped = tighten(range(100_000), -1, write_by_duckdb)
    assert skipped > 50_000


@pytest.mark.parametrize("write", [pq.write_table, save_ipc])
def test_a_threshold_tests_a_dictionary_again(tighten, write):
    values = pa.array([str(i % 10) for i in range(ROWS)]).dictionary_encode()
    first, later, _ = tighten(values, "1", write)
    assert ROWS / 10 < first + later < ROWS / 5


def write_by_pyarrow(table, path):
    pq.write_table(table, path, bloom_filter_options={"k": {"ndv": 200}})


def write_by_duckdb(table, path):
    duckdb.from_arrow(table).write_parquet(str(path))


def bloom_bits(path):
    """The bytes after the header, which is shorter than a block."""
    query = "SELECT bloom_filter_offset, bloom_filter_length FROM parquet_metadata(?)"
    ((start, size),) = duckdb.execute(query, [str(path)]).fetchall()
    return path.read_bytes()[start + size % 32 : start + size]


def keys_of(kind):
    if kind in (pa.string(), pa.binary()):
        return pa.array(["é" * i for i in range(100)], kind)
    if kind == pa.binary(3):
        return pa.array([b"%03d" % i for i in range(100)], kind)
    bits = kind.bit_width
    if pa.types.is_integer(kind):
        return pa.array([2**bits - 1 - 2**bits // 100 * i for i in range(100)], f"uint{bits}").view(
            kind
        )
    step = 86_400_000 if kind == pa.date64() else 7
    first = 0 if pa.types.is_time(kind) else -50
    return pa.array([step * i for i in range(first, first + 100)], f"int{bits}").view(kind)


TYPES = [
    *(pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *(pa.timestamp(unit) for unit in ("s", "ms", "us", "ns")),
    *(pa.date32(), pa.date64(), pa.time32("s"), pa.time32("ms"), pa.time64("us")),
    *(pa.string(), pa.binary(), pa.binary(3)),
]


@pytest.mark.parametrize("write", [write_by_pyarrow, write_by_duckdb])
@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_a_bloom_filter_is_that_of_parquet(run, tmp_path, write, kind):
    """DuckDB writes one only for a column that repeats."""
    keys, path = keys_of(kind), tmp_path / "keys"
    write(pa.table({"k": pa.concat_arrays([keys] * 30 + [pa.nulls(1, kind)])}), path)
    bits = bloom_bits(path)
    (tmp_path / "bits").write_bytes(bits)
    done = run("stack", "bloom", path, "k IN $keys")
    assert len(rows_of(done)) == 30 * len(keys)
    assert done.stdout.splitlines()[0] == bits.hex()
