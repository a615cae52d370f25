"""Rows so long that the usual batch of them would not fit in an array."""

import lance
import numpy as np
import pyarrow as pa
import tamis
from helpers import read


def test_long_rows_come_a_few_at_a_time(tmp_path):
    random = np.random.default_rng(1)
    table = pa.table({"k": range(80), "image": [random.bytes(1 << 20) for _ in range(80)]})
    lance.write_dataset(table, tmp_path / "images")
    scanned = read(tamis.scan(tmp_path / "images", "k <> 40"))
    assert scanned == table.take([k for k in range(80) if k != 40])
    assert max(batch.nbytes for batch in scanned.to_batches()) <= 32 << 20
