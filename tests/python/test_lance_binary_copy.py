"""Datasets whose files were compacted by copying their pages."""

import lance
import pyarrow as pa
import pytest
import tamis
from helpers import read

ROWS, PER_FILE = 90, 20


def nestings(empty_rows):
    """Lists are empty in the first rows, and of other lengths in each file."""

    def items(k, make):
        return [make(k + i) for i in range(0 if k < empty_rows else 1 + k // 15 % 4)]

    def box(k):
        return {"a": k, "in": {"s": str(k)}}

    pair = pa.field(
        "item", pa.struct({"a": pa.int32()}), metadata={"lance-encoding:packed": "true"}
    )
    keys = range(ROWS)
    return pa.table(
        {
            "k": keys,
            "struct": [box(k) for k in keys],
            "list": [items(k, int) if k % 9 else None for k in keys],
            "boxes": [items(k, box) for k in keys],
            "twice": [items(k, lambda k: items(k, box)) for k in keys],
            "between": [{"l": items(k, lambda k: {"l": items(k, box)})} for k in keys],
            "packed": pa.array([items(k, lambda k: {"a": k}) for k in keys], pa.list_(pair)),
            "vector": pa.array([[k, -k] for k in keys], pa.list_(pa.float32(), 2)),
            "mode": [f"mode {k // 30}" for k in keys],
        }
    )


def data_files(dataset):
    return [file for fragment in dataset.get_fragments() for file in fragment.data_files()]


@pytest.mark.parametrize("empty_rows", [0, PER_FILE])
@pytest.mark.parametrize("format", ["2.0", "2.1", "2.2"])
def test_every_nesting(tmp_path, format, empty_rows):
    table = nestings(empty_rows)
    if empty_rows and format == "2.0":  # pylance fails to write a file without packed items.
        table = table.drop_columns("packed")
    dataset = lance.write_dataset(
        table, tmp_path, data_storage_version=format, max_rows_per_file=PER_FILE
    )
    dataset.optimize.compact_files(compaction_mode="force_binary_copy")
    (file,) = data_files(lance.dataset(tmp_path))
    columns = lance.file.LanceFileReader(str(tmp_path / "data" / file.path)).metadata().columns
    assert len(columns[0].pages) == -(-ROWS // PER_FILE)

    assert read(tamis.scan(tmp_path)) == table
    assert read(tamis.scan(tmp_path, offset=15, limit=50)) == table[15:65]
    assert read(tamis.scan(tmp_path, "k IN (3, 20, 41, 89)")) == table.take([3, 20, 41, 89])
    assert tamis.scan(tmp_path, "struct.\"in\".s = '77' AND struct IS NOT NULL").count() == 1
