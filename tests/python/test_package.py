"""The interface of the package, and its dealings with other libraries."""

import errno
import gc
import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

BATCH = pa.record_batch({"n": [1, 2, None, 4], "s": ["ash", "elm", "fir", None]})
KEPT = {"n": [2, 4], "s": ["elm", None]}


def run_python(code):
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_imports_nothing_else():
    code = """
        import sys
        before = set(sys.modules)
        import tamis
        print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """
    assert run_python(code) == "{'tamis'}\n"


def test_a_missing_pylance_is_named():
    code = """
        import sys, tamis
        sys.modules["lance"] = None
        try:
            tamis.lance
        except ModuleNotFoundError as error:
            print(error)
    """
    assert "from pylance: pip install 'tamis[lance]'" in run_python(code)


def test_the_stubs_match_the_extension(tmp_path):
    folder = str(Path(tamis.__file__).parents[1])
    env = os.environ | {"MYPYPATH": folder, "PYTHONPATH": folder}
    # The stubs need only this module. The others would bring in sqlglot, DataFusion and NumPy.
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = skip\n[mypy-tamis,tamis._arrow]\nfollow_imports = normal\n"
    )
    command = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file=mypy.ini", "tamis._core"]
    subprocess.run(command, cwd=tmp_path, env=env, check=True)


def test_a_wrong_tier_is_an_error(monkeypatch):
    monkeypatch.setenv("TAMIS_ISA", "mmx")
    with pytest.raises(tamis.Error, match="TAMIS_ISA"):
        tamis.isa()


@pytest.mark.parametrize(
    "wrap", [pa.record_batch, pa.table, tamis.Array, pa.RecordBatch.to_struct_array]
)
def test_a_filter_takes_any_single_batch(wrap):
    where = tamis.Filter("n > 1", BATCH.schema)
    assert pa.array(where.mask(wrap(BATCH))).to_pylist() == [False, True, False, True]
    assert pa.array(where.indices(wrap(BATCH))) == pa.array([1, 3], pa.uint32())
    assert pa.record_batch(where.apply(wrap(BATCH))).to_pydict() == KEPT


def test_a_filter_takes_a_table_without_rows():
    item, members = pa.int8(), [pa.field("a", pa.int8())]
    kinds = [
        *(pa.null(), pa.bool_(), pa.binary(3), pa.decimal128(5), pa.timestamp("us", "UTC")),
        *(pa.string(), pa.large_string(), pa.string_view()),
        *(pa.binary(), pa.large_binary(), pa.binary_view()),
        *(pa.list_(item), pa.large_list(item), pa.list_(item, 2), pa.map_(item, item)),
        *(pa.list_view(item), pa.large_list_view(item), pa.struct(members)),
        *(pa.sparse_union(members), pa.dense_union(members)),
        *(pa.dictionary(item, pa.string()), pa.run_end_encoded(pa.int32(), item)),
    ]
    schema = pa.schema([("n", pa.int64()), *((f"c{i}", kind) for i, kind in enumerate(kinds))])
    table, where = pa.Table.from_batches([], schema), tamis.Filter("n > 1", schema)
    assert len(where.mask(table)) == len(where.indices(table)) == 0
    for result in [where.apply(table), tamis.Array(table)]:
        batch = pa.record_batch(result)
        batch.validate(full=True)
        assert (batch.schema, batch.num_rows) == (schema, 0)

    padded = pa.RecordBatchReader.from_batches(BATCH.schema, [BATCH[:0], BATCH, BATCH[:0]])
    assert pa.record_batch(tamis.Filter("n > 1", BATCH.schema).apply(padded)).to_pydict() == KEPT


@pytest.mark.parametrize("rows", [0, 7, 1003])
def test_numpy_takes_masks_and_indices(rows):
    numbers = np.random.default_rng(rows).integers(0, 3, rows)
    batch, kept = pa.record_batch({"n": numbers}), numbers == 1
    where = tamis.Filter("n = 1", batch.schema)
    for found, expected in [
        (where.mask(batch), kept),
        (where.indices(batch), np.flatnonzero(kept).astype("uint32")),
        (tamis.Array(pa.array(kept)[3:]), kept[3:]),
        (tamis.Array(pa.array(numbers, pa.uint32())[3:]), numbers[3:].astype("uint32")),
    ]:
        np.testing.assert_array_equal(np.asarray(found), expected, strict=True)
        assert pl.Series(found).to_list() == expected.tolist()
    for other in [batch, pa.array([True, None])]:
        with pytest.raises(BufferError):
            memoryview(tamis.Array(other))


def test_a_requested_schema_may_differ_in_its_types_but_not_in_its_columns():
    wider = BATCH.schema.set(1, pa.field("s", pa.large_string()))
    fewer = BATCH.schema.remove(1)
    for export in [tamis.scan(BATCH).__arrow_c_stream__, tamis.Array(BATCH).__arrow_c_array__]:
        with pytest.raises(tamis.Error, match="has 2 columns, but the requested schema has 1"):
            export(requested_schema=fewer.__arrow_c_schema__())
        with pytest.raises(TypeError):
            export(schema=None)
    reader = pa.RecordBatchReader.from_stream(tamis.scan(BATCH), schema=wider)
    assert reader.read_all().to_pydict() == BATCH.to_pydict()
    assert pa.record_batch(tamis.Array(BATCH), schema=wider) == BATCH.cast(wider)


def test_a_list_of_tables_is_a_source():
    scan = tamis.scan([pa.Table.from_batches([BATCH, BATCH]), BATCH], "n > 1")
    assert read(scan)["n"].to_pylist() == KEPT["n"] * 3
    assert scan.stats["fragments_total"] == 3
    with pytest.raises(TypeError, match="not both"):
        tamis.scan(["a.arrow", BATCH])


def test_a_filter_projects():
    where = tamis.Filter("n > 1", BATCH.schema, columns=["s"])
    assert pa.record_batch(where.apply(BATCH)).to_pydict() == {"s": KEPT["s"]}


def test_float_orders():
    batch = pa.record_batch({"x": [float("nan"), 1.0]})
    for order, rows in [("sql", 2), ("ieee", 1)]:
        assert len(tamis.Filter("x > 0", batch.schema, order).indices(batch)) == rows
        assert tamis.scan(batch, "x > 0", float_order=order).count() == rows


def test_a_result_can_be_read_twice_and_outlives_its_makers():
    gc.collect()
    before = pa.total_allocated_bytes()
    batch = pa.record_batch({"d": pa.array(["a", "b"] * 500).dictionary_encode()})
    result = tamis.Filter("d = 'b'", batch.schema).apply(batch)
    first, second = pa.record_batch(result), pa.record_batch(result)
    del batch, result
    gc.collect()
    assert first["d"].to_pylist() == second["d"].to_pylist() == ["b"] * 500
    del first, second
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (BATCH.select(["s", "n"]), 'column 1 is "s", not "n"'),
        (BATCH.set_column(0, "n", pa.array([1, 2, 3, 4], pa.int8())), "is int8, not int64"),
        (BATCH.select(["n"]), 'column "s" is missing'),
        (pa.array([1]), "struct"),
        (pa.Table.from_batches([BATCH, BATCH]), r"use tamis\.scan\(\)"),
    ],
)
def test_a_batch_of_another_shape_is_refused(batch, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.Filter("n > 1", BATCH.schema).mask(batch)


@pytest.mark.parametrize(
    ("options", "number", "message"),
    [
        ({"where": "n >"}, errno.EINVAL, "syntax"),
        ({"where": "n / 3 > 2"}, errno.ENOTSUP, "/ between"),
        ({"where": "n > 1\0 AND FALSE"}, errno.EINVAL, "NUL"),
        ({"columns": ["nn"]}, errno.EINVAL, "'n'"),
        ({"limit": -1}, errno.EINVAL, "limit"),
        ({"batch_size": 0}, errno.EINVAL, "batch_size"),
        ({"threads": 0}, errno.EINVAL, "threads"),
        ({"float_order": "total"}, errno.EINVAL, "float_order"),
        ({"version": 1}, errno.EINVAL, "version"),
    ],
)
def test_bad_arguments_of_a_scan(options, number, message):
    with pytest.raises(tamis.Error, match=message) as caught:
        tamis.scan(BATCH, **options)
    assert caught.value.errno == number


def test_wrong_types_are_type_errors():
    for call in [
        lambda: tamis.Filter(None, BATCH.schema),
        lambda: tamis.scan(7),
        lambda: tamis.scan([7]),
        lambda: tamis.scan(BATCH, where=7),
        lambda: tamis.scan(BATCH, columns=[7]),
        lambda: tamis.scan(BATCH, zonemap=7),
        lambda: tamis.Filter("TRUE", 7),
        lambda: tamis.Filter("TRUE", BATCH.schema).mask(7),
    ]:
        with pytest.raises(TypeError):
            call()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(tamis.Error, match="absent") as caught:
        tamis.scan(tmp_path / "absent")
    assert caught.value.errno == errno.ENOENT


def ipc_file(folder):
    with pa.ipc.new_file(folder / "data", BATCH.schema) as writer:
        writer.write(BATCH)
    return folder / "data"


def parquet_dataset(folder):
    pq.write_table(pa.table(BATCH), folder / "data.parquet", row_group_size=3)
    return ds.dataset(folder)


@pytest.mark.parametrize(
    "make",
    [
        lambda folder: BATCH,
        lambda folder: [BATCH[:1], BATCH[1:]],
        lambda folder: pa.Table.from_batches([BATCH[:3], BATCH[3:]]),
        lambda folder: pl.DataFrame(BATCH),
        ipc_file,
        lambda folder: str(ipc_file(folder).parent),
        parquet_dataset,
    ],
)
def test_sources_that_can_be_read_again(make, tmp_path):
    source = make(tmp_path)
    scan = tamis.scan(source, "n > 1", zonemap=tamis.build_zonemap(source, "n", 1))
    assert scan.count() == 2
    assert "n >" in scan.explain()
    assert read(scan).to_pydict() == read(scan).to_pydict() == KEPT
    assert (scan.stats["rows_skipped"], scan.stats["rows_out"]) == (2, 2)
    assert sum(map(len, scan)) == 2
    assert pa.schema(scan.schema).names == ["n", "s"]


@pytest.mark.parametrize(
    "make",
    [lambda: pa.table(BATCH).to_reader(), lambda: duckdb.connect().from_arrow(pa.table(BATCH))],
)
def test_a_stream_is_read_once_and_then_refused(make):
    scan = tamis.scan(make(), "n > 1")
    scan.explain()
    assert read(scan).to_pydict() == KEPT
    with pytest.raises(tamis.Error, match="once"):
        scan.count()


def test_a_table_without_batches():
    assert read(tamis.scan(BATCH.schema.empty_table(), "n > 1")) == BATCH.schema.empty_table()


def test_batches_of_differing_schemas_are_refused():
    with pytest.raises(tamis.Error, match=r'batch 1 .* "s" is missing'):
        tamis.scan([BATCH, BATCH.select(["n"])])


def test_a_failing_source_is_reported():
    def batches():
        yield BATCH
        raise ValueError("cable cut")

    with pytest.raises(tamis.Error, match="cable cut"):
        tamis.scan(pa.RecordBatchReader.from_batches(BATCH.schema, batches()), "n > 1").count()


def test_parquet_decodes_only_the_columns_needed(tmp_path):
    path = tmp_path / "data.parquet"
    pq.write_table(pa.table(BATCH).append_column("k", [[5, 6, 7, 8]]), path)
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(0).column(1).dictionary_page_offset)
        file.write(b"\xff" * 16)
    assert read(tamis.scan(ds.dataset(path), "N > 1", ["k"])).to_pydict() == {"k": [6, 8]}
    with pytest.raises(tamis.Error):
        list(tamis.scan(ds.dataset(path)))


def test_polars_and_duckdb_read_a_scan():
    scan = tamis.scan([BATCH, BATCH], "n > 1", offset=1)
    expected = [(4, None), (2, "elm"), (4, None)]
    assert pl.DataFrame(scan).rows() == expected
    assert duckdb.connect().sql("FROM scan").fetchall() == expected


@pytest.mark.parametrize("start", [tamis.scan, tamis.load])
def test_pandas_is_told_how_to_read_a_stream(start):
    """pandas.DataFrame() asks NumPy first, and else would make a cell of each batch."""
    with pytest.raises(TypeError, match=r"DataFrame\.from_arrow"):
        np.asarray(start(BATCH))


def test_a_repr_lists_the_columns_and_reads_nothing(tmp_path):
    scan = tamis.scan(pa.table(BATCH).to_reader(), columns="n")
    for stream, column in [
        (scan, "n: int64"),
        (tamis.load(BATCH), "s: "),
        (tamis.list_zonemaps(ipc_file(tmp_path)), "layout: "),
    ]:
        assert "pyarrow.table()" in repr(stream)
        assert column in repr(stream)
    assert scan.count() == len(BATCH)


def test_a_name_is_suggested_only_if_it_is_near():
    with pytest.raises(tamis.Error, match="unknown column 'ns'; did you mean 'n'"):
        tamis.scan(BATCH, "ns = 1")
    with pytest.raises(tamis.Error, match=r"unknown column 'weight'(?!;)"):
        tamis.scan(BATCH, "weight = 1")


def test_zones_that_a_merge_renumbered_pass_for_no_other_batch(tmp_path):
    batches = [pa.record_batch({"n": [1, 2]}), pa.record_batch({"n": [50, 60]})]
    of_a_file = tamis.build_zonemap(ipc_file(tmp_path), ["n"])
    merged = tamis.Zonemap.merge([of_a_file, tamis.build_zonemap(batches, ["n"], fragments=[0])])
    assert tamis.scan(batches, "n > 10", zonemap=merged).count() == 2


def test_arrays_schemas_and_matrices_describe_themselves():
    array = tamis.Array(BATCH)
    matrix = tamis.decode_vectors(pa.array([[1.0, 2.0]] * 3))
    assert repr(array) == "<tamis.Array of 4 rows>"
    assert pa.schema(array) == BATCH.schema
    assert repr(array.schema).split() == ["n:", "int64", "s:", "string"]
    assert repr(tamis.Schema(pa.int8())) == "<tamis.Schema of the format c>"
    assert (repr(matrix), len(matrix)) == ("<tamis.Matrix of 3 by 2>", 3)


def test_a_chart_draws_the_zones_or_a_sample():
    zonemap = tamis.build_zonemap(pa.table({"n": range(100)}), ["n"], rows_per_zone=10)
    bars = [line for line in zonemap.chart().splitlines() if "█" in line]
    assert [bar.split()[-3:] for bar in bars] == [
        [str(least), "to", str(least + 9)] for least in range(0, 100, 10)
    ]
    assert sum("█" in line for line in zonemap.chart("n", sample=5).splitlines()) == 5
    with pytest.raises(tamis.Error, match="negative"):
        zonemap.chart(sample=-1)
    with pytest.raises(tamis.Error, match="no column 'm'"):
        zonemap.chart("m")
    with pytest.raises(tamis.Error, match="no column 'm'"):
        zonemap.zones("m")


def test_a_slip_of_argument_names_the_right_one():
    with pytest.raises(TypeError, match="index=False"):
        tamis.scan(BATCH, zonemap=False)
    with pytest.raises(tamis.Error, match="column='emb'"):
        tamis.decode_vectors(pa.table({"emb": [[1.0]]}), "emb")


def test_threads_share_a_filter():
    batch = pa.record_batch({"n": np.random.default_rng(1).integers(0, 100, 50000)})
    where = tamis.Filter("n < 30 OR n = 77", batch.schema)
    parts = [batch[: 100 * size] for size in range(1, 500, 5)]
    with ThreadPoolExecutor(4) as pool:
        masks = list(pool.map(where.mask, parts))
    for part, mask in zip(parts, masks, strict=True):
        assert pa.array(mask) == pc.or_(pc.less(part["n"], 30), pc.equal(part["n"], 77))


def test_a_scan_releases_the_gil(tmp_path):
    """The scan waits on a pipe that only another Python thread writes to."""
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def write():
        with pipe.open("wb", buffering=0) as file, pa.ipc.new_stream(file, BATCH.schema) as writer:
            for _ in range(2000):
                writer.write(BATCH)

    writer = threading.Thread(target=write)
    writer.start()
    assert tamis.scan(pipe, "n > 1").count() == 4000
    writer.join()


@pytest.mark.parametrize(
    "work",
    ["scan().count()", "list(scan())", "tamis.build_zonemap(source, 'n')", "pa.table(scan())"],
)
@pytest.mark.slow
def test_ctrl_c_stops_endless_work(work):
    code = f"""
        import os, signal, subprocess, sys, pyarrow as pa, tamis
        signal.signal(signal.SIGINT, signal.default_int_handler)
        feeder = subprocess.Popen([sys.executable, "-c", '''if True:
            import itertools, os, signal, sys, pyarrow as pa
            batch = pa.record_batch([pa.array(range(9999))], ["n"])
            writer = pa.ipc.new_stream(sys.stdout.buffer, batch.schema)
            for count in itertools.count():
                writer.write(batch)
                if count == 50:
                    os.kill(os.getppid(), signal.SIGINT)
        '''], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        source = f"/dev/fd/{{feeder.stdout.fileno()}}"
        scan = lambda: tamis.scan(source, "n < 0")
        try:
            try:
                {work}
            except OSError:
                sorted([])
        except KeyboardInterrupt:
            print("stopped")
        feeder.kill()
    """
    assert run_python(code) == "stopped\n"


@pytest.mark.slow
def test_a_forked_child_cannot_read_on_but_can_start_anew():
    program = """
import os, pyarrow as pa, tamis
scan = tamis.scan(pa.table({"n": range(2_000_000)}), "n <> 5", threads=2)
begun = iter(scan)
rows = len(next(begun))
if not os.fork():
    try:
        list(begun)
    except tamis.Error as error:
        del begun
        anew = tamis.scan(pa.table({"n": range(200_000)}), "n <> 5")
        print(error, anew.count(), flush=True)
    os._exit(0)
os.wait()
print(rows + sum(map(len, begun)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.stdout.decode().splitlines() == [
        "this run was begun on threads before a fork: start another 199999",
        "1999999",
    ]
