"""What the tool cannot show of Lance's file format 2.0; tests/cli has the rest."""

from pathlib import Path

import lance
import numpy as np
import pyarrow as pa
import pytest
import tamis
from helpers import read


def mapped_ranges(folder):
    lines = Path("/proc/self/maps").read_text().splitlines()
    spans = [line.split()[0].split("-") for line in lines if str(folder) in line]
    return [range(int(start, 16), int(end, 16)) for start, end in spans]


def test_mapped_flat_data_is_not_copied(tmp_path):
    n = 40_000
    table = pa.table(
        {
            "number": pa.array(np.arange(n), mask=np.arange(n) % 7 == 0),
            "truth": np.arange(n) % 3 == 0,
            "text": pa.array(np.arange(n)).cast(pa.string()),
            "vector": pa.FixedSizeListArray.from_arrays(np.ones(4 * n, "f4"), 4),
        }
    )
    lance.write_dataset(table, tmp_path, data_storage_version="2.0")
    ours = read(tamis.scan(tmp_path, memory_map=True))
    assert ours == table
    files = mapped_ranges(tmp_path / "data")
    for batch in ours.to_batches():
        shared = [batch["number"].buffers()[0], *(column.buffers()[-1] for column in batch)]
        assert all(any(buffer.address in file for file in files) for buffer in shared)


@pytest.mark.parametrize("batch_size", [None, 8195])
def test_the_pages_that_pylance_cuts(tmp_path, batch_size):
    """Each column has more than the 8 MiB of a page, and the items end apart from their lists."""
    n = 30_000
    lengths = np.arange(n) % 90
    ends = np.append(0, np.cumsum(lengths))
    table = pa.table(
        {
            "id": np.arange(n),
            "list": pa.ListArray.from_arrays(ends, np.arange(ends[-1])),
            "vector": pa.FixedSizeListArray.from_arrays(np.arange(80 * n, dtype="f4"), 80),
            "text": [None if i % 11 == 0 else str(i) * 80 for i in range(n)],
        }
    )
    batches = (batch.take(np.arange(len(batch))) for batch in table.to_batches(1000))
    dataset = lance.write_dataset(batches, tmp_path, table.schema, data_storage_version="2.0")
    (file,) = (tmp_path / "data").iterdir()
    columns = lance.file.LanceFileReader(str(file)).metadata().columns
    assert all(len(column.pages) > 1 for column in columns[2:])
    for where in [None, "text LIKE '%7'"]:
        ours = read(tamis.scan(tmp_path, where, batch_size=batch_size))
        assert ours == dataset.to_table(filter=where)


def test_fields_of_a_struct_that_were_dropped_or_never_written(tmp_path):
    rows = [{"a": i, "b": str(i), "c": [i]} for i in range(50)]
    dataset = lance.write_dataset(pa.table({"s": rows}), tmp_path, data_storage_version="2.0")
    dataset.drop_columns(["s.a"])
    dataset.insert(pa.table({"s": [{"b": "7"}, {"b": None}]}))
    for where in [None, "s.b = '7'"]:
        assert read(tamis.scan(tmp_path, where)) == dataset.to_table(filter=where)
