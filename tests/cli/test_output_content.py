"""Arrow output holds the values of the rows that are kept, and nothing else."""

import lance
import numpy as np
import pyarrow as pa
import pytest
from marked import MARK, SHAPES, lance_shapes, marked_table, marks_of

ROWS = 90
SOME = [row for row in range(ROWS) if row % 7 not in (2, 3)]
WHERE = ["--where", f"row IN {tuple(SOME)}"]
CUT = ["--offset", 3, "--limit", 50, "--batch-size", 13]
QUERIES = {
    "whole": ([], range(ROWS)),
    "cut": (CUT, range(3, 53)),
    "filtered": (WHERE, SOME),
    "filtered_and_cut": (WHERE + CUT, SOME[3:53]),
    "few": (["--where", "row IN (1, 88)"], [1, 88]),
}
READERS = {"out.arrow": pa.ipc.open_file, "out.arrows": pa.ipc.open_stream}


@pytest.fixture(scope="module")
def marked():
    table, in_dictionaries = marked_table(SHAPES, ROWS)
    return table, table.to_pylist(), in_dictionaries


@pytest.fixture(params=READERS)
def write(request, tamis, tmp_path):
    """Scans to a file or a stream. Returns the table that pyarrow reads there, and the bytes."""

    def write(*arguments, **options):
        path = tmp_path / request.param
        tamis.run("scan", *arguments, "--output", path, **options)
        written = path.read_bytes()
        table = READERS[request.param](written).read_all()
        table.validate(full=True)
        return table, written

    return write


def check(marked, query, table, written):
    _, all_rows, in_dictionaries = marked
    rows = [all_rows[row] for row in QUERIES[query][1]]
    assert table.to_pylist() == rows
    assert set(MARK.findall(written)) == marks_of(rows) | in_dictionaries


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.slow
def test_only_the_values_of_kept_rows(write, save, marked, query):
    check(marked, query, *write(save(marked[0], batch_rows=70), *QUERIES[query][0]))


def test_from_a_compressed_pipe_in_each_tier(tamis, save, marked, tier):
    data = save(marked[0], stream=True, compression="lz4").read_bytes()
    written = tamis.run("scan", "-", "--format=arrow", *WHERE, input=data).stdout
    check(marked, "filtered", pa.ipc.open_stream(written).read_all(), written)


@pytest.mark.parametrize("version", ["2.0", "2.1", "2.2"])
@pytest.mark.parametrize("query", ["cut", "filtered_and_cut"])
def test_from_lance(write, tmp_path, version, query):
    table, _ = marked_table(lance_shapes(version), ROWS)
    table = pa.Table.from_pylist(table.to_pylist(), table.schema)
    stored = lance.write_dataset(table, tmp_path / "in", data_storage_version=version).to_table()
    check((None, stored.to_pylist(), set()), query, *write(tmp_path / "in", *QUERIES[query][0]))


@pytest.mark.parametrize("query", ["cut", "filtered", "few"])
def test_dropped_rows_and_hidden_slots_change_no_bit(write, save, query):
    arguments, rows = QUERIES[query]
    kept, valid = np.isin(range(ROWS), rows), np.arange(ROWS) % 3 != 1

    def written(junk):
        def bits(values, shown):
            return pa.array(np.where(shown, values, junk)).buffers()[1]

        def flags(shown):
            buffers = [bits(valid, shown), bits(np.arange(ROWS) % 2 == 0, shown & valid)]
            return pa.Array.from_buffers(pa.bool_(), ROWS, buffers)

        parents = np.arange(ROWS) % 5 != 1
        kind, below = pa.struct({"flag": pa.bool_()}), [flags(kept & parents)]
        nested = pa.Array.from_buffers(kind, ROWS, [bits(parents, kept)], children=below)
        table = pa.table({"flag": flags(kept), "nested": nested, "row": range(ROWS)})
        return write(save(table), *arguments)[1]

    assert written(junk=False) == written(junk=True)


def test_a_field_that_allows_no_nulls_gets_none(write, save):
    kind = pa.struct([pa.field("n", pa.int64(), nullable=False)])
    validity = pa.array([True, False]).buffers()[1]
    column = pa.Array.from_buffers(kind, 2, [validity], children=[pa.array([7, 8])])
    table, _ = write(save(pa.table({"s": column})))
    assert table["s"].chunk(0).field("n").to_pylist() == [7, 0]


@pytest.mark.parametrize("shape", ["shuffled_view", "list_view view", "dense_union list_view int"])
def test_the_size_is_linear_in_the_rows_kept(write, save, shape):
    def size(rows, *arguments):
        table, _ = marked_table([shape], rows)
        return len(write(save(table), "--batch-size", 50, *arguments)[1])

    assert size(4000) < 1.2 * 8 * size(500)
    spread = ["--where", f"row IN {tuple(range(0, 4000, 8))}"]
    assert size(4000, *spread) < 1.2 * size(500)


def test_rows_that_share_their_content_go_on_sharing_it(write, save):
    rows, size = 1000, 20_000
    codes = np.arange(rows, dtype="int32") % 3
    _, views, *data = pa.array([c * size for c in "abc"], pa.string_view()).buffers()
    views = pa.py_buffer(np.frombuffer(views, "V16")[codes].tobytes())
    items = pa.array(np.repeat([1, 2, 3], size), "int8")
    table = pa.table(
        {
            "view": pa.Array.from_buffers(pa.string_view(), rows, [None, views, *data]),
            "list": pa.ListViewArray.from_arrays(codes * size, np.full(rows, size, "int32"), items),
            "code": codes,
        }
    )
    result, written = write(save(table), "--where", "code <> 1")
    assert result[:2] == pa.concat_tables([table[:1], table[2:3]])
    assert len(written) < 4 * size + 40 * rows


def test_copies_of_a_dictionary_are_written_once(write, save):
    def part():
        return pa.table({"d": pa.array(["#000001;", "#000002;"]).dictionary_encode()})

    paths = [save(part(), f"parts/{i}.arrow") for i in range(5)]
    table, written = write(paths[0].parent)
    assert table["d"].to_pylist() == ["#000001;", "#000002;"] * 5
    assert MARK.findall(written) == [b"#000001;", b"#000002;"]
