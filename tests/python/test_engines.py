"""tamis.dataset(), tamis.scan_polars() and expressions as `where`. The expected rows are those that
each library gives on data of its own."""

import datetime as dt
import errno
import math
import subprocess
import sys

import datafusion
import duckdb
import lance
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from open_files import open_paths
from pyarrow import acero, fs
from tamis.engines import _arrow_tree, _lazy_frame

N = 1000
TABLE = pa.table(
    {
        "id": range(N),
        "n": [None if i % 7 == 0 else i % 10 for i in range(N)],
        "f": [[math.nan, 2.0, -0.0, None, 0.5][i % 5] for i in range(N)],
        "s": [["ab", "ba", "x' OR TRUE --", None][i % 4] for i in range(N)],
        "box": [{"kg": i, "tint": "red"} if i % 3 else None for i in range(N)],
    }
)
FRAME, OWN = pl.DataFrame(TABLE), ds.dataset(TABLE)
field, col = pc.field, pl.col


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("engines") / "t.parquet"
    pq.write_table(TABLE, path, row_group_size=100)
    return path


def ids(data):
    return pa.table(data)["id"].to_pylist()


def expected(expression):
    return ids((FRAME if isinstance(expression, pl.Expr) else TABLE).filter(expression))


def in_duckdb(dataset, sql):
    return duckdb.connect().register("t", dataset).sql(sql).to_arrow_table()


def in_datafusion(dataset, sql):
    context = datafusion.SessionContext()
    context.register_dataset("t", dataset)
    return context.sql(sql).to_arrow_table()


def in_polars(dataset, sql):
    return pl.SQLContext(t=pl.scan_pyarrow_dataset(dataset)).execute(sql).collect().to_arrow()


ENGINES = [in_duckdb, in_datafusion, in_polars]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_filter_prunes(engine, path):
    dataset = tamis.dataset(path)
    assert dataset.stats == {}
    assert ids(engine(dataset, "SELECT id FROM t WHERE id >= 995")) == [*range(995, N)]
    assert (dataset.stats["rows_skipped"], dataset.stats["rows_out"]) == (900, 5)
    assert engine(dataset, "SELECT count(*) AS c FROM t")["c"].to_pylist() == [N]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "where", ["f > 1", "NOT (f <= 1)", "f = 0", "n NOT IN (1, 2, 3, 4, 5, 6)", "n IN (1, NULL)"]
)
def test_an_engine_answers_as_on_pyarrows_dataset(engine, where, path):
    sql = f"SELECT id FROM t WHERE {where} ORDER BY id"
    assert ids(engine(tamis.dataset(path), sql)) == ids(engine(OWN, sql))


def test_duckdb_joins_and_ranks(path):
    sql = "SELECT a.id FROM t a JOIN t b ON a.id = b.n WHERE b.id < 9 ORDER BY a.id DESC LIMIT 3"
    assert in_duckdb(tamis.dataset(path), sql) == in_duckdb(OWN, sql)


def test_columns_reach_the_scan(tmp_path):
    pq.write_table(TABLE, path := tmp_path / "t.parquet")
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(0).column(3).dictionary_page_offset)
        file.write(b"\xff" * 40)
    for engine in ENGINES:
        assert ids(engine(tamis.dataset(path), "SELECT id FROM t WHERE f < 0.1")) == [
            *range(2, N, 5)
        ]
        with pytest.raises(Exception, match='column "s"'):
            engine(tamis.dataset(path), "SELECT s FROM t")
    assert len(tamis.scan_polars(path).filter(col("n").sqrt() > 0).select("id").collect()) == 772
    with pytest.raises(Exception, match='column "s"'):
        tamis.scan_polars(path).collect()


PUSHED = [
    field("f") > 1,
    ~(field("f") > 1),
    ~field("n").isin([1, 2]),
    field("n").isin([1, None]),
    field("s") == "x' OR TRUE --",
    (field("id") < 5) & (field("id") > 1) & (field("id") != 3),  # repeats the keys of its pickle
    field("box", "kg").is_null(),
    field("n").cast("int64") < field("id"),
    col("f") > 1,
    ~(col("f") > 1),
    ~col("n").is_in([1, None]),
    col("s") == "x' OR TRUE --",
    col("s").str.starts_with("a") | col("s").str.contains("' ", literal=True),
    col("box").struct.field("kg").is_null(),
]
LEFT_OVER = [
    field("f").isin([0.0, math.nan]),
    field("f").cast("int64", safe=False) == 0,
    field(1) == 3,
    (field("id") < 500) & (pc.bit_wise_and(field("n"), 1) == 1),
    ~((field("id") < 500) | (pc.utf8_upper(field("s")) == "AB")),
    ~pc.Expression._call("and", [field("n") > 1, field("id") < 0]),
    col("f") == math.nan,
    col("f") < math.inf,
    pl.nth(1) == 3,
    (col("id") < 500) & (col("n") // 2 == 1),
    col("n").map_elements(lambda n: n > 7, return_dtype=pl.Boolean),
    # These depend on other rows, also on those that the first conjunct drops.
    (col("id") > 400) & (col("id") < col("id").mean()),
    (col("id") > 0) & col("n").is_first_distinct(),
]


@pytest.mark.parametrize("float_order", ["sql", "ieee"])
@pytest.mark.parametrize("expression", PUSHED, ids=str)
def test_an_expression_is_translated(expression, float_order, path):
    scan = tamis.scan(path, expression, float_order=float_order)
    assert ids(scan) == expected(expression)
    assert "own library" not in scan.explain()


@pytest.mark.parametrize("expression", LEFT_OVER, ids=range(len(LEFT_OVER)))
def test_its_library_evaluates_the_rest(expression, path):
    rows = expected(expression)
    scan = tamis.scan(path, expression, batch_size=64)
    assert "own library" in scan.explain()
    assert (ids(scan), ids(scan), scan.count()) == (rows, rows, len(rows))
    assert pa.schema(scan.schema) == pq.read_schema(path)

    part = tamis.scan(path, expression, ["box.kg", "_rowaddr"], limit=3, offset=2)
    wanted = [{"box": {"kg": i} if i % 3 else None, "_rowaddr": i} for i in rows[2:5]]
    assert pa.table(part).to_pylist() == wanted
    assert (part.stats["rows_out"], part.count()) == (3, 3)


def test_the_known_part_still_prunes(path):
    scan = tamis.scan(path, (field("id") < 50) & (pc.bit_wise_and(field("id"), 1) == 1))
    assert ids(scan) == [*range(1, 50, 2)]
    assert (scan.stats["rows_skipped"], scan.stats["rows_out"]) == (900, 25)


def test_an_expression_may_name_the_address(path):
    for expression in field("_rowaddr") < 2, col("_rowaddr").sqrt() < 1.1:
        table = pa.table(tamis.scan(path, expression))
        assert (ids(table), table.column_names) == ([0, 1], TABLE.column_names)


def test_a_stream_is_read_once():
    for expression in LEFT_OVER[3], LEFT_OVER[9], PUSHED[0]:
        assert ids(tamis.scan(TABLE.to_reader(100), expression)) == expected(expression)
    assert ids(in_duckdb(tamis.dataset(TABLE.to_reader(100)), "FROM t WHERE id < 2")) == [0, 1]


def test_a_wrong_expression_fails_in_its_librarys_words(path):
    for expression, error in [
        (field("nope") > 1, pa.ArrowInvalid),
        (field("ID") > 1, pa.ArrowInvalid),
        (field("s") > 1, pa.ArrowNotImplementedError),
        (field("id"), pa.ArrowTypeError),
        (col("nope") > 1, pl.exceptions.ColumnNotFoundError),
        (col("ID") > 1, pl.exceptions.ColumnNotFoundError),
        (col("id") & col("n"), pl.exceptions.PolarsError),
        (7, TypeError),
    ]:
        with pytest.raises(error):
            tamis.scan(path, expression)


def test_time_zones_stay_the_librarys():
    moments = pa.array([dt.datetime(2024, 12, 31, h, 30) for h in (22, 23)], pa.timestamp("us"))
    table = pa.table({"id": [0, 1], "at": moments.cast(pa.timestamp("us", "Europe/Paris"))})
    table = table.append_column("wall", moments)
    for expression in [
        pc.year(field("at")) == 2025,
        col("at").dt.year() == 2025,
        field("at") > dt.datetime(2024, 12, 31, 23, tzinfo=dt.UTC),
        field("wall") > dt.datetime(2024, 12, 31, 23),
    ]:
        assert ids(tamis.scan(table, expression, time_zone="America/Lima")) == [1]


def test_long_chains_and_lists():
    keys = range(0, 6000, 2)
    for make in field, col:
        chain = make("id") == -1
        for key in keys[:500]:
            chain |= make("id") == key
        assert ids(tamis.scan(TABLE, chain)) == [*range(0, N, 2)]
    for expression in field("id").isin(keys), col("id").is_in(list(keys)):
        scan = tamis.scan(TABLE, expression)
        assert (ids(scan), "own library" in scan.explain()) == ([*range(0, N, 2)], False)


@pytest.mark.parametrize(
    "change",
    [
        lambda entries: [(f"new_{key}", value) for key, value in entries],
        lambda entries: [(key, value.replace("less", "below")) for key, value in entries],
        lambda entries: entries[:-1],
        lambda entries: 1 / 0,
    ],
)
def test_an_unknown_pickle_costs_no_rows(change, monkeypatch, path):
    read = _arrow_tree._metadata
    monkeypatch.setattr(_arrow_tree, "_metadata", lambda schema: iter(change(list(read(schema)))))
    dataset = tamis.dataset(path)
    for engine in ENGINES:
        assert ids(engine(dataset, "SELECT id FROM t WHERE id < 3")) == [0, 1, 2]
        assert dataset.stats["rows_skipped"] == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("BinaryExpr", "Binary"),
        ('"op"', '"flip":true,"op"'),
        ('"Lt"', "[]"),
        ("Int", "I"),
        ("{", ""),
    ],
)
def test_unknown_json_costs_no_rows(old, new, monkeypatch, path):
    kind = type(col("id").meta)
    serialize = kind.serialize
    monkeypatch.setattr(kind, "serialize", lambda *a, **k: serialize(*a, **k).replace(old, new))
    frame, scan = tamis.scan_polars(path), tamis.scan(path, ~(col("id") < 997), ["id"])
    assert ids(frame.filter(col("id") < 3).select("id").collect()) == [0, 1, 2]
    assert ids(scan) == [997, 998, 999]
    assert frame.stats["rows_skipped"] == scan.stats["rows_skipped"] == 0


@pytest.fixture(params=["resolver", "IO source"])
def lazy(request, monkeypatch, path):
    if request.param == "IO source":
        monkeypatch.delattr(_lazy_frame.LazyFrameResolver, "lazy")
    return tamis.scan_polars(path)


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize(
    ("query", "rows_out"),
    [
        (lambda t: t.head(7), 7),
        (lambda t: t.head(7).filter(col("id") > 4), 7),
        (lambda t: t.filter(col("id") > 994).head(2), None),
        (lambda t: t.filter(col("id") > 994).select("s"), 5),
        (lambda t: t.filter(col("id") > 994).select(pl.len()), 5),
        (lambda t: t.filter(col("id") > 994, col("n").sqrt() > 2.5).select("s"), 5),
        (lambda t: t.filter(col("id") > 994, col("n").sqrt() > 2.5).select(pl.len()), 5),
        (lambda t: t.filter(col("s").str.ends_with("b")).select("id", "s"), 250),
        (lambda t: t.filter(col("s").str.contains("' ", literal=True)).select("id"), 250),
        (lambda t: t.filter(col("id") > 400, col("id") < col("id").mean()), None),
        (lambda t: t.with_row_index().filter(col("n") == 3), None),
        (lambda t: t.select(pl.len()), N),
        (lambda t: t.head(3).select(pl.len()), 3),
        (lambda t: t.slice(5, 2), None),
        (lambda t: t.tail(2), None),
        (lambda t: t.sort("f", "id").head(3), None),
        (lambda t: t.filter(col("id") < 0), 0),
        (lambda t: t.join(t.filter(col("id") < 3), left_on="n", right_on="id").sort("id"), None),
    ],
)
def test_polars_pushes(query, rows_out, engine, lazy):
    assert query(lazy).collect(engine=engine).equals(query(FRAME.lazy()).collect())
    assert rows_out in (None, lazy.stats["rows_out"])


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize(
    "query",
    [
        lambda t: t,
        lambda t: t.head(4),
        lambda t: t.filter(col("n") == 3),
        lambda t: t.filter(col("n").sqrt() == 2, col("id") > 50),
        lambda t: t.head(40).filter(col("n") == 3),
    ],
)
def test_polars_asks_for_rows_without_columns(query, engine, path):
    for last in lambda t: t.with_row_index().select("index"), lambda t: t.drop("*").head(2):
        found, own = (last(query(t)) for t in (tamis.scan_polars(path), FRAME.lazy()))
        found, own = found.collect(engine=engine), own.collect()
        assert (found.shape, found.to_dicts()) == (own.shape, own.to_dicts())


@pytest.mark.parametrize("where", [pc.bit_wise_and(field("id"), 1) == 1, col("id") // 2 > 0])
def test_an_abandoned_run_lets_go_of_its_file(where, tmp_path):
    pq.write_table(TABLE, path := tmp_path.resolve() / "t.parquet", row_group_size=10)
    batches = iter(tamis.scan(path, where, batch_size=10, threads=1))
    next(batches)
    assert str(path) in open_paths()
    del batches
    assert str(path) not in open_paths()


def test_polars_takes_odd_names():
    table = pa.table({"^a.*$": [1, 2], "*": [3, 4], "a": [5, 6]})
    frame = tamis.scan_polars(table).filter(col("a") > 5).drop("a").collect()
    assert frame.to_dict(as_series=False) == {"^a.*$": [2], "*": [4]}


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"where": "id < ? OR id = ?; -- ends; here", "params": [4, 9]}, [2, 3, 9]),
        ({"where": "id < $v0_0 AND s <> ';'", "params": {"v0_0": 5}}, [2, 4]),
        ({"where": field("id") < 4}, [2, 3]),
        ({"limit": 4}, [2, 3]),
        ({"offset": 1, "limit": 3, "columns": iter(["box.kg", "id"])}, [2, 3]),
        ({"row_ranges": iter([(0, 0, 3)]), "columns": ["_rowaddr", "id"]}, [2]),
    ],
)
def test_options_come_before_an_engines_filter(options, rows, path):
    table = tamis.dataset(path, **options)._table
    dataset = tamis.dataset(path, **table.options)
    for engine in ENGINES:
        assert ids(engine(dataset, "SELECT * FROM t WHERE id > 1")) == rows
    assert ids(tamis.scan_polars(path, **table.options).filter(col("id") > 1).collect()) == rows


def test_other_sources(tmp_path):
    lance.write_dataset(TABLE, tmp_path / "t.lance")
    latest = lance.write_dataset(TABLE.slice(0, 1), tmp_path / "t.lance", mode="overwrite")
    for source in latest, tmp_path / "t.lance":
        assert tamis.dataset(source, version=1).count_rows(field("id") < 5) == 5
    assert ids(tamis.scan(tamis.dataset(TABLE), "id < 2")) == [0, 1]
    with pytest.raises(TypeError, match="nope"):
        tamis.dataset(TABLE, nope=1)

    ds.write_dataset(TABLE, tmp_path / "parts", format="ipc", partitioning=["n"])
    parts = ds.dataset(tmp_path / "parts", format="ipc", partitioning=["n"])
    dataset = tamis.dataset(parts)
    assert dataset.count_rows(field("n") == 3) == 86
    assert dataset.stats["rows_read"] < N / 4


SMALL = field("id") < 5
OTHER = ds.dataset(pa.table({"id": [1, 3], "z": [5, 6]}))
CALLS = {
    "count_rows": lambda d: d.count_rows(filter=SMALL),
    "filter": lambda d: d.filter(SMALL).filter(field("n") > 1).to_table(["id", "s"]),
    "get_fragments": lambda d: next(d.get_fragments(SMALL)).to_table(d.schema, ["id"], SMALL),
    "head": lambda d: d.head(2, ["s", "s", "box.kg"], field("n") > 2),
    "join": lambda d: d.join(OTHER, "id").to_table(["id", "z"]).sort_by("id"),
    "join_asof": lambda d: d.join_asof(OTHER, "id", [], 1).to_table(["id", "z"]),
    "partition_expression": lambda d: str(d.partition_expression),
    "replace_schema": lambda d: d.replace_schema(d.schema).count_rows(),
    "scanner": lambda d: d.scanner({"m": field("n") + 1}, SMALL).to_reader().read_all(),
    "schema": lambda d: d.schema,
    "sort_by": lambda d: d.sort_by([("id", "descending")]).head(2, ["id"]),
    "take": lambda d: d.take([3, 0, 3], ["id"], filter=field("n") > 2),
    "to_batches": lambda d: max(map(len, d.to_batches([], batch_size=7))),
    "to_table": lambda d: d.to_table({"one": pc.scalar(1)}, SMALL, use_threads=False),
    "children": lambda d: ds.dataset([d]).schema,
}


@pytest.mark.parametrize("name", [name for name in dir(ds.UnionDataset) if name[0] != "_"])
def test_each_method_of_a_dataset(name):
    flat = TABLE.drop_columns("box") if "join" in name else TABLE
    assert CALLS[name](tamis.dataset(flat)) == CALLS[name](ds.dataset(flat))


def test_a_scanner_has_pyarrows_methods(path):
    scanner = tamis.dataset(path).scanner(["id"], SMALL)
    assert {n for n in dir(ds.Scanner) if not n.startswith(("_", "from_"))} <= set(dir(scanner))
    assert ids(scanner) == ids(scanner.to_table()) == [0, 1, 2, 3, 4]
    assert [ids(tagged.record_batch) for tagged in scanner.scan_batches()] == [[0, 1, 2, 3, 4]]
    with pytest.raises(IndexError):
        scanner.take([5])


def test_a_limit_reaches_the_scan(path):
    dataset = tamis.dataset(path)
    assert ids(dataset.head(3, filter=field("id") > 0)) == [1, 2, 3]
    assert dataset.stats["rows_out"] == 3


def test_pyarrow_writes_a_dataset(path, tmp_path):
    ds.write_dataset(tamis.dataset(path).filter(SMALL), tmp_path, format="parquet")
    assert ids(pq.read_table(tmp_path)) == [0, 1, 2, 3, 4]


def test_what_a_dataset_cannot_do_fails_clearly():
    dataset = tamis.dataset(TABLE.select(["id"]))
    for read in [
        ds.Scanner.from_dataset(dataset).to_table,
        ds.dataset([dataset, dataset]).to_table,
        acero.Declaration("scan", acero.ScanNodeOptions(dataset)).to_table,
        lambda: OTHER.join(dataset, "id"),
    ]:
        with pytest.raises(OSError, match=r"cannot read a tamis\.dataset here"):
            read()
    with pytest.raises(tamis.Error) as raised:
        dataset.replace_schema(OTHER.schema)
    assert raised.value.errno == errno.ENOTSUP


@pytest.mark.parametrize(
    ("absent", "code"),
    [
        (["pyarrow", "polars"], "tamis.scan(path, 'id < 2').count()"),
        (["polars"], "tamis.dataset(path).head(2).num_rows"),
        (["pyarrow"], "len(tamis.scan_polars(path).filter(pl.col('id') < 2).collect())"),
        (["pyarrow"], "tamis.scan(path, pl.col('id') // 2 == 0).count()"),
    ],
)
def test_each_needs_only_its_own_library(absent, code, path):
    lines = [f"import sys; sys.modules.update(dict.fromkeys({absent})); path = sys.argv[1]"]
    lines += ["import tamis" + ", polars as pl" * ("polars" not in absent), f"print({code})"]
    assert subprocess.check_output([sys.executable, "-c", "\n".join(lines), path]) == b"2\n"


def test_a_null_among_a_dictionarys_values():
    coded = pa.DictionaryArray.from_arrays([0, 1, None], pa.array(["a", None]))
    table = pa.table({"id": range(3), "c": coded})
    for test in field("c").is_null(), field("c").isin(["b", None]), ~field("c").isin(["a"]):
        assert ids(tamis.scan(table, test)) == ids(table.filter(test))
    for test in col("c").is_null(), col("c") != "b":
        assert ids(tamis.scan(table, test)) == ids(pl.DataFrame(table).filter(test))


def test_a_filesystem_passes_through(path):
    options = {"filesystem": fs.SubTreeFileSystem(str(path.parent), fs.LocalFileSystem())}
    assert tamis.dataset(path.name, **options).count_rows(SMALL) == 5
    assert len(tamis.scan_polars(path.name, **options).filter(col("id") < 5).collect()) == 5
    assert tamis.scan(path.name, col("id") // 5 == 0, **options).count() == 5
