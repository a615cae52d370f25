"""A damaged index of Lance's never stops a scan."""

import os
import random

import lance
import pyarrow as pa
import pytest
from lance.indices import IndexConfig


@pytest.mark.parametrize("part", ["file", "list"])
def test_random_damage(tamis, tmp_path, part):
    """TAMIS_DAMAGE_ROUNDS asks for more."""
    table = pa.table({"text": [f"{i:03}" for i in range(300)]})
    dataset = lance.write_dataset(table, tmp_path, max_rows_per_file=100)
    dataset.create_scalar_index("text", IndexConfig("zonemap", {"rows_per_zone": 10}))
    scan = ["scan", tmp_path, "--where", "text = '150'"]
    assert tamis.stats(*scan[1:])["rows_read"] == 10

    if part == "file":
        (file,) = tmp_path.glob("_indices/*/zonemap.lance")
        whole = file.read_bytes()
        places = range(len(whole))
    else:
        file = min(tmp_path.glob("_versions/*.manifest"))
        whole = file.read_bytes()
        places = range(4 + int.from_bytes(whole[:4], "little"))
        assert whole.index(b"ZoneMapIndexDetails") in places

    chance = random.Random(20)
    warned = 0
    for _ in range(int(os.environ.get("TAMIS_DAMAGE_ROUNDS", "20"))):
        damaged = bytearray(whole)
        for at in chance.sample(places, 2):
            damaged[at] = chance.choice([0, 255, damaged[at] ^ 1 << chance.randrange(8)])
        file.write_bytes(damaged)
        warned += b"not used" in tamis.run(*scan).stderr
    assert warned
