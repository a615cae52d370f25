"""The names that zonemaps get by default."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest
import tamis
from caps import save, tool
from helpers import read

# Lance's `a` and `b` are 0 to 19, in two fragments. The first release stored the zonemaps of `b`,
# and of `a` with `b`, under their default names. It may never change.
FIRST_RELEASE = Path(__file__).parent / "stored/named-by-first-release.lance"


def stored(path):
    return {row["columns"]: row["name"] for row in read(tamis.list_zonemaps(path)).to_pylist()}


@pytest.mark.parametrize(
    "names",
    [["é" * 200], ["a" + "語" * 30], [f"Column {i}" for i in range(300)], [""], ["x" * 248]],
    ids=["accents", "wide characters", "many", "empty", "a byte too long"],
)
def test_any_columns_have_a_name_that_a_rebuild_finds(tmp_path, names):
    longer = [*names[:-1], names[-1] + "2"]
    path = save(tmp_path / "data", pa.record_batch({name: [1] for name in names + longer}))
    tamis.store_zonemap(path, names)
    tamis.store_zonemap(path, longer)
    assert "1 reused" in tool("zonemap", "build", path, *(f"--column={name}" for name in longer))
    assert tamis.store_zonemap(path, names)["fragments_reused"] == 1
    found = read(tamis.list_zonemaps(path))["name"].to_pylist()
    assert len(found) == 2
    for name in found:
        tamis.drop_zonemap(path, name)


def test_the_longest_plain_name_stays_plain(tmp_path):
    path = save(tmp_path / "data", pa.record_batch({"x" * 247: [1]}))
    tamis.store_zonemap(path, "x" * 247)
    assert list(stored(path).values()) == ["x" * 247]


@pytest.mark.parametrize("lists", [(["a,b"], ["a", "b"]), (["s.x"], ['"s".x'])])
@pytest.mark.parametrize("order", [1, -1])
def test_columns_that_read_alike_get_two_names(tmp_path, lists, order):
    batch = pa.record_batch({"a": [1], "b": [1], "a,b": [1], "s": [{"x": 1}], "s.x": [1]})
    path = save(tmp_path / "data", batch)
    first, second = lists[::order]
    for columns in first, second, first, second:
        tamis.store_zonemap(path, columns)
    plain, hashed = stored(path).values()
    assert plain == lists[0][0]
    assert hashed.startswith(f"{plain}-")
    tamis.drop_zonemap(path, plain)
    assert tamis.store_zonemap(path, second)["fragments_reused"] == 1
    assert list(stored(path).values()) == [hashed]


def test_the_first_releases_zonemaps_prune_and_keep_their_names(tmp_path):
    path = shutil.copytree(FIRST_RELEASE, tmp_path / "d")
    scan = tamis.scan(path, "a = 15")
    assert (scan.count(), scan.stats["rows_skipped"]) == (1, 10)
    for columns in ["a", "b"], ["b"]:
        assert tamis.store_zonemap(path, columns)["fragments_reused"] == 2
    assert stored(path) == {"a, b": "a,b", "b": "b"}
