"""`_rowaddr`, `_rowid` and row ranges, against pyarrow, pylance and DuckDB."""

import errno
import random

import duckdb
import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from addressed import DATASETS, FILES, FRAGMENT, KINDS, parts, store, with_addresses
from helpers import numbered, read

ALL = ["k", "s", "m", "_rowaddr"]
FILTERS = [
    f"_rowaddr = {2 * FRAGMENT + 3}",
    f"_rowaddr BETWEEN {FRAGMENT + 2} AND {2 * FRAGMENT + 9000}",
    f"_ROWADDR > {2 * FRAGMENT + 1} AND m.a = 2",
    f"_rowaddr IN (0, 8999, 9000, {FRAGMENT + 7}, {FRAGMENT + 1024}, {9 * FRAGMENT}) OR k = 40000",
    f"NOT _rowaddr < {FRAGMENT + 20_000}",
    "_rowaddr = k",
    "_rowaddr IS NULL",
    "k IN (5, 30001, 50999)",
]


@pytest.fixture(scope="module")
def stored(request, tmp_path_factory):
    return store(request.param, tmp_path_factory.mktemp("rows"))


def each(kinds):
    return pytest.mark.parametrize("stored", kinds, indirect=True)


def passing(rows, where):
    found = duckdb.from_arrow(numbered(rows)).filter(where).order('"#"').to_arrow_table()
    return rows.take(found["#"])


@each(KINDS + DATASETS)
def test_addresses_are_given_only_by_name(stored):
    assert read(tamis.scan(stored.source, columns=ALL)) == stored.rows
    alone = tamis.scan(stored.source, columns=["_rowaddr"], offset=29_000, batch_size=777)
    assert read(alone) == stored.rows.select(["_rowaddr"]).slice(29_000)
    assert alone.count() == len(stored.rows) - 29_000
    assert read(tamis.scan(stored.source, "_rowaddr <> 3")).column_names == ALL[:-1]


@each(KINDS + DATASETS)
@pytest.mark.parametrize("where", FILTERS)
def test_filters(stored, where):
    expected = passing(stored.rows, where)
    scan = tamis.scan(stored.source, where, ALL, threads=3)
    assert read(scan) == expected
    assert scan.count() == len(expected)
    window = tamis.scan(stored.source, where, ["k"], offset=2, limit=9500)
    assert read(window) == expected.select(["k"]).slice(2, 9500)


@pytest.mark.parametrize("where", FILTERS)
def test_filters_on_a_stream(where):
    stream = pa.concat_tables(parts()).to_reader()
    assert read(tamis.scan(stream, where, ALL)) == passing(with_addresses(parts()), where)


@each(KINDS)
@pytest.mark.parametrize("statistics", [True, False])
def test_a_filter_prunes_fragments_and_pages(stored, statistics):
    row = stored.rows.slice(len(stored.rows) - 4000, 1)
    where = f"_rowaddr = {row['_rowaddr'][0]}"
    scan = tamis.scan(stored.source, where, ALL, statistics=statistics)
    assert read(scan) == row
    assert scan.stats["fragments_read"] == 1
    assert scan.stats["rows_read"] <= 1024


@each(FILES)
@pytest.mark.parametrize("where", FILTERS[1:4])
def test_descriptors(stored, where):
    descriptor = tamis.plan(stored.source, where, ["k", "_rowaddr"])
    expected = passing(stored.rows, where).select(["k", "_rowaddr"]).to_pylist()
    found = [read(tamis.run(descriptor.extract_split(i))) for i in descriptor.split_indexes]
    assert pa.concat_tables(found).to_pylist() == expected


@pytest.mark.parametrize("name", ["_rowaddr", "_RowAddr"])
def test_a_stored_column_wins(name):
    table = pa.table({name: ["a", "b"]})
    for source in table, ds.dataset(table):
        assert read(tamis.scan(source, "_rowaddr = 'b'", ["_rowaddr"])) == table.slice(1)


@each(["batches", "parquet", "ipc dataset"])
def test_only_lance_has_row_ids(stored):
    with pytest.raises(tamis.Error, match="unknown column '_rowid'"):
        tamis.scan(stored.source, columns=["_rowid"])


def test_an_address_reads_no_other_footer(tmp_path):
    for i in range(4):
        pq.write_table(pa.table({"k": [i, i + 10]}), tmp_path / f"{i}.parquet")
    for i in 1, 3:
        (tmp_path / f"{i}.parquet").write_bytes(b"PAR1 damaged PAR1")
    scan = tamis.scan(tmp_path, f"_rowaddr = {2 * FRAGMENT + 1}", ["k", "_rowaddr"])
    assert read(scan).to_pylist() == [{"k": 12, "_rowaddr": 2 * FRAGMENT + 1}]


@pytest.mark.parametrize("format", ["parquet", "ipc"])
def test_pruning_partitions_shifts_no_address(tmp_path, format):
    table = pa.table({"k": range(6), "p": [0, 0, 1, 1, 2, 2]})
    ds.write_dataset(table, tmp_path, format=format, partitioning=["p"], partitioning_flavor="hive")
    dataset = ds.dataset(tmp_path, format=format, partitioning="hive")
    expected = with_addresses([each.to_table(dataset.schema) for each in dataset.get_fragments()])
    for source in tmp_path, dataset:
        found = read(tamis.scan(source, "p = 2", ["_rowaddr"]))
        assert found["_rowaddr"] == expected["_rowaddr"][4:]


def _rewrite(dataset, draw, keeps):
    """Each share of kept rows gives ids in another of Lance's encodings."""
    gone = [k for k in range(40_000) if draw.random() > keeps]
    dataset.delete(f"k IN ({', '.join(map(str, gone))})")
    dataset.optimize.compact_files(materialize_deletions_threshold=0)


def _shuffle(dataset, draw):
    keys = draw.sample(range(40_000), 3000)
    merge = dataset.merge_insert("k").when_matched_update_all()
    merge.execute(pa.table({"k": keys, "v": [-1] * len(keys)}))


def _spill(dataset, draw):
    config = {"lance.row_lineage.spill": "true", "lance.row_lineage.inline_max_bytes": "0"}
    dataset.update_config(config)
    _rewrite(dataset, draw, 0.9)


CHANGES = {
    "deleted": lambda dataset, _: dataset.delete("k % 5 = 1"),
    "updated": lambda dataset, _: dataset.update({"v": "0"}, "k % 9 = 2"),
    "few holes": lambda dataset, draw: _rewrite(dataset, draw, 0.999),
    "many holes": lambda dataset, draw: _rewrite(dataset, draw, 0.6),
    "sparse": lambda dataset, draw: _rewrite(dataset, draw, 0.004),
    "shuffled": _shuffle,
    "in a data file": _spill,
}


@pytest.mark.parametrize("stable", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_row_ids(tmp_path, change, stable):
    table = pa.table({"k": range(40_000), "v": range(40_000)})
    dataset = lance.write_dataset(
        table, tmp_path, max_rows_per_file=20_000, enable_stable_row_ids=stable
    )
    CHANGES[change](dataset, random.Random(1))
    dataset = lance.write_dataset(table.slice(0, 9), tmp_path, mode="append")
    columns = ["_rowid", "k", "_rowaddr"]
    rows = dataset.to_table(columns=columns)
    assert read(tamis.scan(tmp_path, columns=columns, batch_size=9001)) == rows
    assert read(tamis.scan(dataset, columns=columns, offset=77)) == rows.slice(77)
    ids = rows["_rowid"].to_pylist()
    for where in (
        f"_rowid IN ({ids[0]}, {ids[len(ids) // 2]}, {ids[-10]})",
        f"_rowid > {ids[70]} AND k < 30000",
        "k IN (3, 17000, 39998)",
    ):
        assert read(tamis.scan(tmp_path, where, columns)) == passing(rows, where)
    picked = np.random.default_rng(2).integers(len(rows), size=40)
    assert read(tamis.take(tmp_path, rows["_rowaddr"].take(picked), columns)) == rows.take(picked)
    planned = tamis.plan(tmp_path, f"_rowid = {ids[99]}", ["_rowid", "k"])
    assert read(tamis.run(planned)).to_pylist() == rows.select([0, 1]).slice(99, 1).to_pylist()


def with_row_ids(path, ids):
    table = pa.table({"k": range(len(ids))})
    (fragment,) = lance.fragment.write_fragments(table, path)
    fragment.row_id_meta = lance.fragment.RowIdSequence(ids).to_inline_metadata()
    overwrite = lance.LanceOperation.Overwrite(table.schema, [fragment])
    return lance.LanceDataset.commit(path, overwrite, enable_stable_row_ids=True)


@pytest.mark.parametrize("spread", [2**10, 2**30, 2**62])
def test_row_ids_in_any_order(tmp_path, spread):
    ids = random.Random(spread).sample(range(5, spread), 300)
    rows = with_row_ids(tmp_path, ids).to_table(with_row_id=True)
    assert rows["_rowid"].to_pylist() == ids
    for where in "TRUE", f"_rowid IN ({min(ids)}, {max(ids)})":
        assert read(tamis.scan(tmp_path, where, ["k", "_rowid"])) == passing(rows, where)


@pytest.mark.parametrize(
    ("segment", "message"),
    [
        (b"\x0a\x04\x08\x00\x10\x4e", "77 rows, but 78 row ids"),
        (b"\x0a\x04\x08\x4e\x10\x01", "row ids are malformed"),
        (b"\x12\x04\x08\x00\x10\x4d", "row ids are malformed"),  # holes that are not listed
        (b"\x1a\x04\x08\x00\x10\x4d", "row ids are malformed"),  # a bitmap without bytes
        (b"\x7a\x04\x08\x00\x10\x4d", "encoding of its row ids is not supported"),
    ],
)
def test_damaged_row_ids_spoil_only_their_column(tmp_path, segment, message):
    dataset = lance.write_dataset(pa.table({"k": range(1)}), tmp_path, enable_stable_row_ids=True)
    dataset.insert(pa.table({"k": range(77)}))
    rows, from_1_to_78 = dataset.to_table(), b"\x0a\x04\x08\x01\x10\x4e"
    for manifest in tmp_path.glob("_versions/*.manifest"):
        manifest.write_bytes(manifest.read_bytes().replace(from_1_to_78, segment))
    assert read(tamis.scan(tmp_path)) == rows
    with pytest.raises(tamis.Error, match=f"fragment 1: .*{message}"):
        list(tamis.scan(tmp_path, columns=["_rowid"]))


@pytest.mark.parametrize("stable", [False, True])
def test_a_row_id_prunes_fragments(tmp_path, stable):
    dataset = lance.write_dataset(
        pa.table({"k": range(90)}), tmp_path, max_rows_per_file=30, enable_stable_row_ids=stable
    )
    row = dataset.to_table(with_row_id=True).slice(44, 1)
    scan = tamis.scan(tmp_path, f"_rowid = {row['_rowid'][0]}", ["k", "_rowid"])
    assert read(scan) == row
    assert scan.stats["fragments_read"] == 1


@each(["pylance"])
def test_row_ids_through_pylance(stored):
    rows = stored.source.to_table(columns=["k"], with_row_id=True)
    where = f"_rowid > {3 * FRAGMENT}"
    assert read(tamis.scan(stored.source, where, ["k", "_rowid"])) == passing(rows, where)


def within(rows, ranges):
    addresses = rows["_rowaddr"].to_numpy()
    fragment, row = addresses >> 32, addresses & 0xFFFFFFFF
    mask = np.zeros(len(rows), bool)
    for number, start, end in ranges:
        mask |= (fragment == number) & (row >= start) & (row < end)
    return rows.filter(mask)


@each(KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_row_ranges(stored, seed):
    draw = random.Random(seed)
    ids = pc.unique(pc.shift_right(stored.rows["_rowaddr"], pa.scalar(32, pa.uint64()))).to_pylist()
    starts = [draw.choice([0, 9000, draw.randrange(31_000)]) for _ in range(seed)]
    ranges = [(draw.choice(ids), at, at + draw.choice([0, 1, 70, 9000, 2**62])) for at in starts]
    for where in "TRUE", "k > 12345", "m.a = 1", FILTERS[4]:
        expected = passing(within(stored.rows, ranges), where)
        scan = tamis.scan(stored.source, where, ALL, row_ranges=ranges, threads=3)
        assert read(scan) == expected
        assert scan.count() == len(expected)
        window = tamis.scan(stored.source, where, ALL, 9100, 50, row_ranges=ranges)
        assert read(window) == expected.slice(50, 9100)


@each(KINDS)
def test_a_range_reads_only_its_rows(stored):
    scan = tamis.scan(stored.source, row_ranges=[(2, 1, 3)])
    assert len(read(scan)) == scan.stats["rows_read"] == 2
    assert scan.stats["fragments_read"] == 1
    assert "only within: 1 row range\n" in scan.explain()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"row_ranges": [(1, 0, 1)]}, "no fragment 1"),
        ({"row_ranges": [(0, -1, 1)]}, "no rows from -1 to 1"),
        ({"row_ranges": [(0, 2, 1)]}, "no rows from 2 to 1"),
        ({"row_ranges": [(0, 0, 1)], "fragments": [0]}, "only one of"),
    ],
)
def test_wrong_ranges(options, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.scan(pa.table({"k": [1]}), **options)


def test_sources_without_ranges():
    table = pa.table({"k": [1]})
    with pytest.raises(tamis.Error, match="stream cannot be chosen by range"):
        tamis.scan(table.to_reader(), row_ranges=[(0, 0, 1)])
    with pytest.raises(tamis.Error, match="filter on _rowaddr") as raised:
        tamis.scan(ds.dataset(table), row_ranges=[(0, 0, 1)])
    assert raised.value.errno == errno.ENOTSUP
    with pytest.raises(TypeError, match="fragment id, start, end"):
        tamis.scan(table, row_ranges=[(0, 1)])
