"""What a scan of Parquet skips, what it trusts, and what it refuses."""

import errno
import re
from datetime import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

ROWS = 12_000
SHUFFLED = np.random.default_rng(5).permutation(ROWS)
TABLE = pa.table(
    {"id": range(ROWS), "mode": ["AIR", "RAIL", "SHIP"] * (ROWS // 3), "lot": SHUFFLED}
)
PAGES = {"row_group_size": 4000, "max_rows_per_page": 500, "write_batch_size": 500}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.parquet"


def replace(path, old, new):
    data = path.read_bytes()
    assert old in data
    assert len(old) == len(new)
    path.write_bytes(data.replace(old, new))


def spoil(path, column, start=0.5):
    """Overwrites the pages of a column in the first row group, from a share of them on."""
    chunk = pq.read_metadata(path).row_group(0).column(column)
    end = (chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size
    first = chunk.data_page_offset + int((end - chunk.data_page_offset) * start)
    data = bytearray(path.read_bytes())
    data[first:end] = b"\xff" * (end - first)
    path.write_bytes(data)


def failure(path, *arguments):
    with pytest.raises(tamis.Error) as caught:
        tamis.scan(path, *arguments).count()
    return caught.value


def stats_of(path, where, rows, **options):
    scan = tamis.scan(path, where, **options)
    assert read(scan) == rows
    return scan.stats


@pytest.mark.parametrize("has_index", [False, True], ids=["page headers", "page index"])
def test_row_groups_and_pages_are_skipped_or_accepted(path, has_index):
    pq.write_table(TABLE, path, write_page_index=has_index, **PAGES)
    stats = stats_of(path, "id BETWEEN 4400 AND 5600", TABLE.slice(4400, 1201))
    assert (stats["rows_skipped"], stats["rows_accepted"]) == (ROWS - 2000, 1000)


def test_a_count_reads_no_page_where_statistics_settle_it(path):
    pq.write_table(TABLE, path, **PAGES)
    spoil(path, 0, start=0)
    assert tamis.scan(path).count() == ROWS
    assert tamis.scan(path, "id < 8000").count() == 8000


def test_only_the_pages_of_passing_rows_are_read(path):
    pq.write_table(
        TABLE, path, write_page_index=True, use_dictionary=False, write_statistics=["lot"], **PAGES
    )
    spoil(path, 2)
    assert read(tamis.scan(path, "id IN (3, 4100)")) == TABLE.take([3, 4100])
    assert read(tamis.scan(path, columns=["mode"])) == TABLE.select(["mode"])
    error = failure(path, "lot > 6000")
    assert (error.errno, error.reason) == (errno.EINVAL, "CORRUPT_DATA")
    assert f'{path}: row group 0, column "lot": page ' in str(error)


LONG_PAGES = {"max_rows_per_page": 100_000, "data_page_size": 1 << 30, "use_dictionary": False}


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd"])
def test_a_page_is_decoded_only_up_to_its_last_needed_row(path, codec):
    ids = pa.array(np.random.default_rng(1).permutation(100_000))
    table = pa.table({"id": ids, "text": pc.utf8_lpad(ids.cast(pa.string()), 12)})
    pq.write_table(table, path, compression=codec, data_page_version="1.0", **LONG_PAGES)
    spoil(path, 1, start=0.9)
    assert read(tamis.scan(path, limit=10)) == table[:10]
    assert 'column "text": page 0' in str(failure(path, "text LIKE '%1'"))


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("codec", ["none", "snappy", "zstd", "gzip"])
def test_the_start_of_a_page_is_read_however_its_bytes_are_spread(path, codec, version):
    rows = range(40_000)
    table = pa.table(
        {
            "id": rows,
            "even": [None if i % 3 == 0 else f"{i:020}" for i in rows],
            "long first": [f"{i}" * (200 if i < 1000 else 1) for i in rows],
            "nulls last": [i if i < 9000 else None for i in rows],
            "flags": [None if i % 5 == 0 else i % 2 == 0 for i in rows],
            "codes": pa.array([f"{i % 300}" for i in rows]),
        }
    )
    options = LONG_PAGES | {"use_dictionary": ["codes"], "write_statistics": False}
    pq.write_table(table, path, compression=codec, data_page_version=version, **options)
    for last in [0, 63, 64, 999, 8000, 30_000]:
        assert read(tamis.scan(path, limit=last + 1)) == table[: last + 1]
        assert read(tamis.scan(path, f"id = {last}")) == table[last : last + 1]
    # The second test of a column needs more of its page than the first.
    where = "(id < 9 AND even > '1') OR (id = 20000 AND even < '1') OR (id = 3 AND even IS NULL)"
    assert read(tamis.scan(path, where)) == table.take([3, 20_000])


def test_pages_are_not_read_if_no_value_of_their_dictionary_passes(path):
    pq.write_table(TABLE, path, write_page_index=True, **PAGES)
    spoil(path, 1, start=0)
    assert tamis.scan(path, "mode = 'MAIL'").count() == 0
    assert failure(path, "mode = 'RAIL'").errno == errno.EINVAL


@pytest.mark.parametrize(
    "kind",
    [pa.int16(), pa.uint16(), pa.int64(), pa.float32(), pa.string(), pa.decimal128(23, 2)],
    ids=str,
)
def test_bloom_filters_skip_row_groups(path, kind):
    values = SHUFFLED - (0 if kind == pa.uint16() else 6000)
    table = pa.table({"x": pa.array(values).cast(kind)})
    filters = {"x": {"ndv": 4000, "fpp": 1e-6}}
    pq.write_table(table, path, write_statistics=False, bloom_filter_options=filters, **PAGES)
    for row in [np.argmin(values), np.flatnonzero(values == 0)[0], np.argmax(values)]:
        literal = f"'{values[row]}'" if kind == pa.string() else values[row]
        assert stats_of(path, f"x = {literal}", table.slice(row, 1))["rows_skipped"] == 8000


def test_a_bloom_filter_says_nothing_of_nulls_or_of_the_other_zero(path):
    table = pa.table({"x": [1.0, None, -0.0]})
    pq.write_table(table, path, write_statistics=False, bloom_filter_options={"x": {"ndv": 3}})
    assert tamis.scan(path, "x = 0").count() == 1
    assert tamis.scan(path, "x = 7 OR x IS NULL").count() == 1


def test_a_stored_zonemap_prunes_a_file_without_statistics(path):
    pq.write_table(TABLE, path, write_statistics=False)
    assert stats_of(path, "id = 7", TABLE.slice(7, 1))["rows_skipped"] == 0
    tamis.store_zonemap(path, "id", rows_per_zone=1000)
    assert stats_of(path, "id = 7", TABLE.slice(7, 1))["rows_skipped"] == ROWS - 1000


def test_a_descriptor_runs_on_a_folder(tmp_path):
    for part in range(3):
        pq.write_table(TABLE.slice(4000 * part, 4000), tmp_path / f"{part}.parquet")
    rows = read(tamis.run(tamis.plan(tmp_path, "lot < 9")))
    assert rows.to_pylist() == TABLE.filter(pc.field("lot") < 9).to_pylist()


def test_bounds_leave_nans_out(path):
    pq.write_table(pa.table({"x": [3.0, float("nan"), 3.0]}), path)
    assert tamis.scan(path, "x <> 3").count() == 1
    assert tamis.scan(path, "x < 4").count() == 2


@pytest.mark.parametrize(
    ("writer", "values"),
    [
        ("fastparquet-python version 2026", pa.array([1111, 2222, 3333])),
        ("parquet-mr version 1.8.1", pa.array(["1111", "2222", "3333"])),
        ("parquet-mr version 1.9.0", pa.array([1111.0, 2222.0, 3333.0])),
        ("parquet-cpp-arrow version 11.0.0", pa.array(["1111", "2222", "3333"])),
        ("Polars", pa.array([1111.0, 2222.0, 3333.0])),
        ("Polars", pa.array([1111, 2222, 3333], pa.uint64())),
        ("Polars", pa.array(map(Decimal, [1111, 2222, 3333]), pa.decimal128(30, 0))),
    ],
)
def test_bounds_of_writers_with_known_faults_are_ignored(path, writer, values):
    pq.write_table(pa.table({"x": values}), path)
    where = "x = '9'" if values.type == pa.string() else "x = 9"
    none = pa.table({"x": values[:0]})
    assert stats_of(path, where, none)["rows_skipped"] == 3
    own = pq.read_metadata(path).created_by
    replace(path, own.encode(), writer.ljust(len(own)).encode())
    assert stats_of(path, where, none)["rows_skipped"] == 0


def test_old_arrow_may_have_bounded_only_the_first_array_of_a_dictionary(path):
    """The bounds are made those that pyarrow 10 writes for this table."""
    chunks = [pa.array(words).dictionary_encode() for words in (["ant", "bee"], ["zoo"])]
    pq.write_table(pa.table({"x": pa.chunked_array(chunks)}), path, compression="none")
    replace(path, b"\x03zoo", b"\x03bee")
    assert tamis.scan(path, "x = 'zoo'").count() == 0
    own = pq.read_metadata(path).created_by.encode()
    replace(path, own, b"parquet-cpp-arrow version 10.0.1".ljust(len(own)))
    assert tamis.scan(path, "x = 'zoo'").count() == 1


def test_old_polars_may_have_bounded_a_chunk_by_a_prefix_of_its_greatest_string(path):
    table = pa.table({"x": ["a"] * 500 + ["k10"] * 500})
    pq.write_table(table, path, use_dictionary=False, store_schema=False, **PAGES)
    data, metadata = path.read_bytes(), pq.read_metadata(path)
    start = len(data) - 8 - metadata.serialized_size
    own = metadata.created_by.encode()
    footer = data[start:-8].replace(b"\x03k10", b"\x02k1").replace(own, b"Polars".ljust(len(own)))
    path.write_bytes(data[:start] + footer + len(footer).to_bytes(4, "little") + b"PAR1")
    assert pq.read_metadata(path).row_group(0).column(0).statistics.max == "k1"
    assert stats_of(path, "x = 'k10'", table[500:])["rows_skipped"] == 500


def test_an_interval_of_parquet_java_is_not_of_the_null_type(path):
    table = pa.table({"x": pa.array([Decimal(7), None], pa.decimal128(28, 0))})
    pq.write_table(table, path, store_schema=False)
    # Thrift: the converted type DECIMAL becomes INTERVAL, and the logical one UNKNOWN.
    replace(path, b"\x25\x0a\x15\x00\x15\x38\x2c\x5c", b"\x25\x2a\x15\x00\x15\x38\x2c\xbc")
    assert read(tamis.scan(path))["x"].to_pylist() == [(7).to_bytes(12, "big"), None]


def test_an_enum_is_a_string(path):
    table = pa.table({"x": ["red", None, "green"]})
    pq.write_table(table, path, store_schema=False)
    # Thrift: the converted type UTF8 and the logical type STRING both become ENUM.
    replace(path, b"\x25\x00\x4c\x1c", b"\x25\x08\x4c\x4c")
    assert pq.read_metadata(path).schema.column(0).logical_type.type == "ENUM"
    assert read(tamis.scan(path, "upper(x) = 'RED'")) == table[:1]


def test_a_decimal_with_a_scale_above_its_precision_is_not_read_as_integers(path):
    table = pa.table({"x": pa.array([Decimal("1.50")], pa.decimal128(4, 2))})
    pq.write_table(table, path, store_decimal_as_integer=True, store_schema=False)
    # Thrift: the scale of the logical type becomes 5.
    replace(path, b"\x5c\x15\x04\x15\x08", b"\x5c\x15\x0a\x15\x08")
    assert 'column "x": it is a decimal of precision 4 and scale 5' in str(failure(path, "x > 2"))


@pytest.mark.parametrize("nulls", [False, True])
@pytest.mark.parametrize("first", [False, True])
def test_booleans_may_have_a_dictionary(path, first, nulls):
    """The lowest bits of the first integer in a dictionary become its two booleans."""
    flags = [None if nulls and i % 7 == 3 else first ^ (i % 3 == 1) for i in range(ROWS)]
    numbers = [None if flag is None else 2 - first if flag == first else 7 for flag in flags]
    stored = pa.table({"x": pa.array(numbers, pa.int32()), "id": TABLE["id"]})
    pq.write_table(stored, path, write_statistics=False, store_schema=False, max_rows_per_page=500)
    # Thrift: INT32 becomes BOOLEAN, in the schema and in the column's metadata.
    replace(path, b"\x15\x02\x25\x02\x18\x01x", b"\x15\x00\x25\x02\x18\x01x")
    replace(path, b"\x1c\x15\x02\x19", b"\x1c\x15\x00\x19")
    table, x = stored.set_column(0, "x", pa.array(flags)), pc.field("x")
    assert read(tamis.scan(path)) == table
    assert read(tamis.scan(path, "id IN (3, 4, 9000)")) == table.take([3, 4, 9000])
    for where, test in [("x", x), ("NOT x", ~x), ("x IS NOT TRUE", ~x | x.is_null())]:
        assert read(tamis.scan(path, where)) == table.filter(test)
    assert read(tamis.scan(path, "x = (id > 70)")) == table.filter(x == (pc.field("id") > 70))


def test_a_wrong_checksum_is_an_error(path):
    table = pa.table({"x": ["some text"]})
    pq.write_table(
        table, path, compression="none", write_page_checksum=True, write_statistics=False
    )
    replace(path, b"some text", b"same text")
    assert "its checksum does not match" in str(failure(path, "x <> ''"))


def test_an_unknown_codec_is_refused_only_for_its_column(path):
    pq.write_table(TABLE, path, compression={"id": "none", "mode": "brotli", "lot": "none"})
    replace(path, b"\x04mode\x15\x08", b"\x04mode\x15\x06")  # the column's name, and then its codec
    assert read(tamis.scan(path, columns=["id"])) == TABLE.select(["id"])
    error = failure(path, "mode = 'AIR'")
    assert error.errno == errno.ENOTSUP
    assert 'column "mode": the codec LZO is not supported' in str(error)


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda data: data[:-1], errno.EINVAL, "cut short"),
        (lambda data: data[:9], errno.EINVAL, "cut short"),
        (lambda data: data[:-8] + b"\xff\xff\xff\x7fPAR1", errno.EINVAL, "larger than the file"),
        (lambda data: b"PARE" + data[4:-4] + b"PARE", errno.ENOTSUP, "encrypted footer"),
    ],
)
def test_a_bad_footer_is_named(path, change, status, words):
    pq.write_table(TABLE, path)
    path.write_bytes(change(path.read_bytes()))
    error = failure(path)
    assert error.errno == status
    assert words in str(error)


INT96 = {"use_deprecated_int96_timestamps": True, "store_schema": False}
FAR = pa.array([datetime(1, 1, 1), None, datetime(9999, 12, 31, 2)], pa.timestamp("us"))
FINE = pa.array([1000, None, -1, 2**63 - 1, 1 - 2**63], pa.timestamp("ns"))


@pytest.mark.parametrize("has_dictionary", [False, True])
def test_int96_gets_the_unit_that_holds_its_values(path, has_dictionary):
    table = pa.table(
        {
            "far": pa.concat_arrays([FAR, FAR[:2]]),
            "fine": FINE,
            "lists": pa.ListArray.from_arrays([0, 0, 1, 1, 2, 5], FINE),
        }
    )
    pq.write_table(table, path, row_group_size=2, use_dictionary=has_dictionary, **INT96)
    assert read(tamis.scan(path)) == table
    assert tamis.scan(path, "fine = TIMESTAMP '1969-12-31 23:59:59.999999999'").count() == 1


def test_int96_has_one_unit_in_a_folder(tmp_path):
    for name, times in [("a", FINE), ("b", FINE[:2])]:
        pq.write_table(pa.table({"t": times}), tmp_path / f"{name}.parquet", **INT96)
    assert read(tamis.scan(tmp_path))["t"] == pa.chunked_array([FINE, FINE[:2]])


def test_int96_that_no_unit_holds_is_refused(tmp_path):
    for name, times in [("a", FAR), ("b", FINE)]:
        pq.write_table(pa.table({"t": times}), tmp_path / f"{name}.parquet", **INT96)
    assert 'a.parquet: column "t": timestamp[ns] cannot hold' in str(failure(tmp_path, "t <> t"))


def test_nanoseconds_after_the_sample_of_int96_are_not_dropped(path):
    times = pa.array([*range(0, 300_000_000, 1000), 1], pa.timestamp("ns"))
    pq.write_table(pa.table({"t": times}), path, **INT96)
    assert 'column "t": page 15: an INT96' in str(failure(path, "t <> t"))
    pq.write_table(pa.table({"t": times}), path, use_deprecated_int96_timestamps=True)
    assert read(tamis.scan(path)) == pq.read_table(path)


def test_a_fixed_list_under_a_null_struct_whose_page_is_skipped(path):
    pair = pa.field("pair", pa.list_(pa.int8(), 2), nullable=False)
    kind = pa.struct([("a", pa.int64()), pair])
    structs = [None if i == 3 else {"a": i, "pair": [1, 2]} for i in range(2000)]
    table = pa.table({"id": range(2000), "b": [1500] * 2000, "s": pa.array(structs, kind)})
    pq.write_table(table, path, write_statistics=False, **PAGES)
    assert read(tamis.scan(path, "id = 1500 AND (s.a = b OR s.pair IS NULL)")) == table[1500:1501]


@pytest.mark.parametrize(
    ("values", "skipped", "kept"),
    [(["m", "z" * 5000], "x < 'c'", "x > 'z'"), (["a" * 5000, "m"], "x > 'n'", "x < 'b'")],
    ids=["no maximum", "no minimum"],
)
def test_one_bound_of_strings_prunes_without_the_other(path, values, skipped, kept):
    table = pa.table({"x": values})
    pq.write_table(table, path)
    assert stats_of(path, skipped, table[:0])["rows_skipped"] == 2
    stats_of(path, kept, table.filter(pc.field("x") != "m"))


def test_a_page_index_with_a_null_page_that_has_no_nulls_is_dropped(path):
    pq.write_table(TABLE[:1500], path, write_page_index=True, **PAGES)
    assert stats_of(path, "id = 7", TABLE.slice(7, 1))["rows_skipped"] == 1000
    # Thrift: the first field is a list of three booleans, each false.
    data = path.read_bytes()
    start = re.search(rb"\x19[\x31\x32][\x00\x02]{3}\x19\x38", data).start()
    path.write_bytes(data[: start + 4] + b"\x01" + data[start + 5 :])
    assert stats_of(path, "id = 7", TABLE.slice(7, 1))["rows_skipped"] == 0


def test_arrows_schema_restores_types(path):
    texts = ["short", None, "a text too long to be inline"]
    table = pa.table(
        {
            "view": pa.array(texts, pa.string_view()),
            "views": pa.array([texts, None, []], pa.large_list_view(pa.string_view())),
            "grid": pa.array(
                [[[1, 2], None], None, [[3, None], [5, 6]]], pa.list_(pa.list_(pa.int8(), 2), 2)
            ),
            "zoned": pa.array([1, 2, None], pa.timestamp("ms", "Europe/Paris")),
            "span": pa.array([1, None, 3], pa.duration("s")),
            "small": pa.array([Decimal("1.5"), None, Decimal(-2)], pa.decimal32(4, 1)),
            "uuid": pa.array([bytes(16)] * 3, pa.uuid()),
        },
        metadata={"origin": "a test"},
    )
    pq.write_table(table, path)
    rows = read(tamis.scan(path))
    assert rows == table
    assert rows.schema.metadata == table.schema.metadata
    assert read(tamis.scan(path, "view LIKE '%long%' AND small < 0")) == table.slice(2)


@pytest.mark.parametrize(
    ("marker", "name"),
    [
        ("_delta_log/0.json", "a Delta"),
        (".hoodie/hoodie.properties", "a Hudi"),
        ("metadata/v1.metadata.json", "an Iceberg"),
    ],
)
def test_the_folder_of_a_table_is_refused(tmp_path, marker, name):
    table = tmp_path / "table"
    (table / "data/day=1").mkdir(parents=True)
    pq.write_table(TABLE, file := table / "data/day=1/0.parquet")
    (table / marker).parent.mkdir()
    (table / marker).touch()
    for folder in [tmp_path, table, table / "data", table / "data/day=1"]:
        assert f"{name} table, whose files may hold deleted rows" in str(failure(folder))
    assert tamis.scan(file).count() == ROWS


def test_notes_and_checksums_in_a_folder_are_passed_over(tmp_path):
    pq.write_table(TABLE, tmp_path / "a.parquet")
    pq.write_table(TABLE, tmp_path / "misnamed.json")
    (tmp_path / "0-info.json").write_text('{"rows": 12000}')
    (tmp_path / "a.parquet.crc").write_bytes(b"crc\0\0\0\2\0")
    (tmp_path / "a.parquet.sha256").write_text("0f" * 32)
    assert tamis.scan(tmp_path).count() == 2 * ROWS
