"""Random nested tables, written by four engines under random options, filter as in pyarrow.

TAMIS_TEST_PARQUET_SEEDS=N runs the first N seeds for each writer, and =A:B those from A up to B.
"""

import os

import datafusion
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import available_tiers, read
from random_lance import FLOATS, INTEGERS, TEXTS, Columns, comparable

pytestmark = pytest.mark.slow

SEEDS = range(*map(int, os.environ.get("TAMIS_TEST_PARQUET_SEEDS", "8").split(":")))
COMPARISONS = {"=": pc.equal, "<>": pc.not_equal, "<": pc.less, ">=": pc.greater_equal}
ENCODINGS = {
    "INT32": ["DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "INT64": ["DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "FLOAT": ["BYTE_STREAM_SPLIT"],
    "DOUBLE": ["BYTE_STREAM_SPLIT"],
    "BYTE_ARRAY": ["DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"],
    "FIXED_LEN_BYTE_ARRAY": ["DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"],
    "BOOLEAN": ["RLE"],
}


def by_pyarrow(table, path, draw, has_statistics):
    pq.write_table(table.slice(0, 0), path)
    schema = pq.read_metadata(path).schema
    leaves = [schema.column(i) for i in range(len(schema))]
    encodings = {
        leaf.path: draw.choice(["PLAIN", *ENCODINGS[leaf.physical_type]]) for leaf in leaves
    }
    probed = [leaf.path for leaf in leaves if leaf.physical_type != "BOOLEAN"]
    pq.write_table(
        table,
        path,
        compression=draw.choice(["none", "snappy", "snappy", "gzip", "brotli", "lz4", "zstd"]),
        data_page_version=draw.choice(["1.0", "2.0"]),
        row_group_size=draw.choice([len(table) // 3 + 1, None]),
        data_page_size=draw.choice([1000, None]),
        max_rows_per_page=draw.choice([777, None]),
        dictionary_pagesize_limit=draw.choice([500, None]),
        write_page_checksum=draw.random() < 0.3,
        store_schema=draw.random() < 0.8,
        write_statistics=has_statistics,
        write_page_index=has_statistics and draw.random() < 0.5,
        bloom_filter_options={name: {"ndv": 1000} for name in probed if has_statistics},
        **draw.choice([{}, {}, {"use_dictionary": False, "column_encoding": encodings}]),
    )


def by_duckdb(table, path, draw, _):
    codec = draw.choice(["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"])
    options = f"COMPRESSION {codec}, PARQUET_VERSION {draw.choice(['V1', 'V2'])}"
    options += f", ROW_GROUP_SIZE {draw.choice([2048, 122_880])}"
    duckdb.connect().register("t", table).execute(f"COPY t TO '{path}' (FORMAT parquet, {options})")


def by_polars(table, path, draw, has_statistics):
    pl.from_arrow(table).write_parquet(
        path,
        compression=draw.choice(["uncompressed", "snappy", "zstd"]),
        statistics=has_statistics,
        row_group_size=draw.choice([3000, None]),
        data_page_size=draw.choice([2000, None]),
    )


def by_datafusion(table, path, draw, has_statistics):
    options = datafusion.ParquetWriterOptions(
        compression=draw.choice(["snappy", "zstd(1)", "lz4"]),
        writer_version=draw.choice(["1.0", "2.0"]),
        statistics_enabled="page" if has_statistics else "none",
        data_page_row_count_limit=draw.choice([1000, 20_000]),
        bloom_filter_on_write=has_statistics,
        bloom_filter_ndv=1000,
    )
    datafusion.SessionContext().from_arrow(table).write_parquet_with_options(str(path), options)


def can_write(writer, field):
    """DuckDB and Polars lack some of Arrow's types, and pyarrow cannot read DuckDB's arrays."""
    lacking = {
        by_duckdb: ["halffloat", "decimal256", "null", "fixed_size_list"],
        by_polars: ["decimal256", "null"],
    }
    return not any(
        name in str(field.type).replace("not null", "") for name in lacking.get(writer, [])
    )


def random_test(draw, name, column):
    """A test as text, and which rows pass it."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    is_ordered = column.type in [*INTEGERS, *TEXTS, *FLOATS[1:]] or pa.types.is_decimal(column.type)
    values = column.drop_null() if is_ordered else []
    if not len(values) or draw.random() < 0.15:
        return draw.choice(
            [(f"{name} IS NULL", column.is_null()), (f"{name} IS NOT NULL", column.is_valid())]
        )
    value = values[draw.randrange(len(values))]
    if column.type in FLOATS:
        value = pa.scalar(round(value.as_py()), column.type)
    if column.type in TEXTS and draw.random() < 0.3:
        part = value.as_py()[2:9]
        return f"{name} LIKE '%{part}%'", pc.match_substring(column, part)
    operator = draw.choice([*COMPARISONS, "="])
    literal = f"'{value.as_py()}'" if column.type in TEXTS else value.as_py()
    return f"{name} {operator} {literal}", COMPARISONS[operator](column, value)


def plain(table):
    """Dictionaries may differ in their unused values, and in how rows share them."""
    return [c if "dictionary" not in str(c.type) else c.to_pylist() for c in table.columns]


@pytest.mark.parametrize("writer", [by_pyarrow, by_duckdb, by_polars, by_datafusion])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_filters_agree_with_the_whole_table(tmp_path, monkeypatch, seed, writer):
    columns = Columns(f"{seed} {writer.__name__}", "2.2")
    draw, path = columns.draw, tmp_path / "random.parquet"
    rows = draw.choice([300, 5000, 20_000, 70_000])
    shapes = [shape for i in range(6) if can_write(writer, (shape := columns.shape(f"c{i}")).field)]
    arrays = [pa.array(range(rows)), *(columns.array(shape, rows) for shape in shapes)]
    schema = pa.schema([("id", pa.int64()), *(shape.field for shape in shapes)])
    writer(pa.table(arrays, schema=schema), path, draw, seed % 2 == 0)

    table = pq.ParquetFile(path).read()
    assert pa.schema(tamis.scan(path)) == table.schema
    assert plain(read(tamis.scan(path))) == plain(table)
    tested = list(comparable(table))
    for tier in available_tiers() * 2:
        monkeypatch.setenv("TAMIS_ISA", tier)
        (a, passes_a), (b, passes_b) = (random_test(draw, *draw.choice(tested)) for _ in "ab")
        joint, join = draw.choice([("AND", pc.and_kleene), ("OR", pc.or_kleene)])
        where, passes = draw.choice([(a, passes_a), (f"{a} {joint} {b}", join(passes_a, passes_b))])
        names = draw.sample(table.column_names, min(table.num_columns, 3))
        options = {"batch_size": draw.choice([None, 9001]), "threads": draw.choice([1, 3])}
        expected = table.select(names).filter(passes)
        assert plain(read(tamis.scan(path, where, names, **options))) == plain(expected), where
        for statistics in True, False:
            assert tamis.scan(path, where, statistics=statistics).count() == len(expected), where
