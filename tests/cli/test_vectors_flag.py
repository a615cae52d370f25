"""tamis scan --vectors"""

import resource

import numpy as np
import pyarrow as pa
import pytest


@pytest.mark.parametrize(
    ("choice", "kind"),
    [("float32", pa.float32()), ("float64", pa.float64()), ("stored", pa.int8())],
)
def test_binary_with_a_descriptor_comes_out_as_lists(tamis, save, choice, kind):
    matrix = np.arange(-6, 6, dtype="int8").reshape(4, 3)
    stored = pa.array([*map(bytes, matrix[:3]), None], pa.binary(3))
    table = pa.table(
        {"k": range(4), "v": stored}, metadata={"hoodie.vector.columns": "v:VECTOR(3, INT8)"}
    )
    found = tamis.table(save(table), "--where", "k <> 1", "--vectors", choice)["v"]
    assert found.type == pa.list_(kind, 3)
    assert found.to_pylist() == [matrix[0].tolist(), matrix[2].tolist(), None]


def test_a_row_of_the_wrong_length_is_named(tamis, save):
    field = pa.field("v", pa.list_(pa.float32()), metadata={"hudi_type": "VECTOR(2)"})
    path = save(pa.table([[[1, 2]] * 5 + [[3]]], schema=pa.schema([field])), batch_rows=4)
    message = tamis.error("scan", path, "--vectors", "float32", "--format", "jsonl")
    assert message == f"{path}: column 'v', row 5: the vector has 1 elements, not 2"


@pytest.mark.filterwarnings("ignore:lance is not fork-safe")
def test_a_long_footer_is_read_once(tamis, save):
    """Reading it for each column would take minutes. Of two entries for one, the first counts."""
    names = [f"c{i}" for i in range(30_000)]
    footer = ",".join(f"{name}:VECTOR(2)" for name in names) + ",c7:VECTOR(1, DOUBLE)"
    schema = pa.schema(dict.fromkeys(names, pa.binary(8)), {"hoodie.vector.columns": footer})
    found = tamis.table(
        save(pa.Table.from_batches([], schema)),
        "--vectors",
        "stored",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20)),
    )
    assert found.schema.types == [pa.list_(pa.float32(), 2)] * len(names)
