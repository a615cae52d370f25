"""memory_map=True, which no open source of the default kind may stand in for, nor the reverse."""

from pathlib import Path

import lance
import pyarrow as pa
import pytest
import tamis
from caps import save
from helpers import read

BATCH = pa.record_batch({"k": range(50_000)})


@pytest.mark.parametrize("kind", ["file", "fragments", "handle", "descriptor"])
def test_batches_point_into_files_only_if_asked(tmp_path, kind):
    if kind in ("file", "fragments"):
        save(tmp_path / "data", BATCH)
    else:
        dataset = lance.write_dataset(BATCH, tmp_path, data_storage_version="2.0")
    descriptor = tamis.plan(tmp_path)
    start = {
        "file": lambda **options: tamis.scan(tmp_path / "data", **options),
        "fragments": lambda **options: tamis.scan(tmp_path, fragments=[0], **options),
        "handle": lambda **options: tamis.scan(dataset, **options),
        "descriptor": lambda **options: tamis.run(descriptor, **options),
    }[kind]
    for memory_map in False, True, False:
        table = read(start(memory_map=memory_map))
        address = table["k"].chunk(0).buffers()[1].address
        maps = [
            line
            for line in Path("/proc/self/maps").read_text().splitlines()
            if str(tmp_path) in line
        ]
        spans = [[int(end, 16) for end in line.split()[0].split("-")] for line in maps]
        assert table.to_pydict() == BATCH.to_pydict()
        assert any(low <= address < high for low, high in spans) == memory_map


def test_zonemaps_are_built_from_mapped_files(tmp_path):
    path = save(tmp_path / "data", BATCH)
    assert tamis.store_zonemap(path, "k", memory_map=True)["rows_read"] == len(BATCH)
    assert (
        read(tamis.build_zonemap(path, "k", memory_map=True).zones())["max"][-1].as_py() == 49_999
    )
