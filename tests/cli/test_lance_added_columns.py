"""A column that was added to a Lance dataset is known to be null in the older fragments."""

import lance
import pyarrow as pa
import pytest

OLD, NEW = 3000, 1000


@pytest.fixture(scope="module", params=["2.0", "2.1"])
def path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("added") / "data.lance"
    dataset = lance.write_dataset(
        pa.table({"id": range(OLD)}),
        path,
        max_rows_per_file=1000,
        data_storage_version=request.param,
    )
    dataset.delete("id < 1000 AND id % 7 = 0")
    dataset.add_columns(pa.schema({"n": pa.int64(), "s": pa.string(), "x": pa.float64()}))
    ids = range(OLD, OLD + NEW)
    new = {
        "id": ids,
        "n": [i % 10 or None for i in ids],
        "s": [f"v{i % 3}" for i in ids],
        "x": [i / 2 for i in ids],
    }
    lance.write_dataset(pa.table(new), path, mode="append")
    return path


@pytest.mark.parametrize(
    ("where", "skipped", "accepted"),
    [
        ("n = 3", OLD, 0),
        ("NOT (n = 3)", OLD, 0),
        ("s LIKE 'v1%'", OLD, 0),
        ("x > 1600.0 AND id > 5", OLD, 0),
        ("n < id", OLD, 0),
        ("n IS NOT NULL", OLD, 0),
        ("n IS NULL", 0, OLD),
        ("n IS NULL OR id = 3001", 0, OLD),
        ("n = 3 OR id < 20", 0, 0),
    ],
)
def test_older_fragments_are_settled_without_a_zonemap(tamis, path, where, skipped, accepted):
    expected = lance.dataset(path).to_table(filter=where)
    assert tamis.table(path, "--where", where) == expected
    assert tamis.count(path, "--where", where) == expected.num_rows
    stats = tamis.stats(path, "--where", where)
    assert (stats["rows_skipped"], stats["rows_accepted"]) == (skipped, accepted)
