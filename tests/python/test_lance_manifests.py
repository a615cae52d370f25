"""Names beyond ASCII and deletions inside the manifest of a Lance dataset, against pylance."""

import errno
import struct

import lance
import pyarrow as pa
import pytest
import tamis
from helpers import read

ROARING_COOKIE = struct.pack("<I", 12346)


def keys(start, stop):
    return pa.table({"k": pa.array(range(start, stop), pa.int32())})


@pytest.mark.parametrize("name", ["été", "日本語-1.0", "x²"])
def test_tags_and_branches_beyond_ascii(tmp_path, name):
    path = tmp_path / name
    dataset = lance.write_dataset(keys(0, 5), path)
    dataset.insert(keys(5, 9))
    dataset.tags.create(name, 1)
    branch = lance.write_dataset(keys(9, 12), dataset.create_branch(f"{name}/b"), mode="append")
    dataset.tags.create(f"on-{name}", (f"{name}/b", branch.version))

    assert read(tamis.scan(path / "tree" / name / "b")) == branch.to_table() == keys(0, 12)
    for tag in [name, f"on-{name}"]:
        expected = lance.dataset(path, version=tag)
        assert read(tamis.scan(path, version=tag)) == expected.to_table()
        assert read(tamis.scan(path / "tree" / name / "b", version=tag)) == expected.to_table()
        assert read(tamis.scan(expected)) == expected.to_table()
        assert read(tamis.run(tamis.plan(path, version=tag))) == expected.to_table()
    with pytest.raises(tamis.Error, match=f"no tag '{name}{name}'"):
        tamis.scan(path, version=name + name)


def with_inline_deletions(path, table, **options):
    dataset = lance.write_dataset(table, path, **options)
    dataset.update_config({"lance.deletions.inline_max_bytes": "20000"})
    return dataset


@pytest.mark.parametrize("format", ["2.0", "2.2"])
def test_inline_deletions(tmp_path, monkeypatch, format):
    path = tmp_path / "t"
    options = {"max_rows_per_file": 70_000, "data_storage_version": format}
    dataset = lance.write_dataset(keys(0, 280_000), path, **options)
    dataset.delete("k IN (0, 69999) OR k > 70000 AND k < 140000 AND k % 3 = 0")
    dataset.update_config({"lance.deletions.inline_max_bytes": "1000"})
    assert dataset.optimize.inline_deletions() == 1  # the other fragment keeps its file
    dataset.update_config({"lance.deletions.inline_max_bytes": "20000"})
    dataset.delete("k = 7 OR k > 140000 AND k < 210000 AND k % 2 = 0 OR k > 250000")
    inline = [bool(f.metadata.deletion_file.inline) for f in dataset.get_fragments()]
    assert inline == [True, False, True, True]
    for file in (path / "_deletions").glob("0-*"):
        file.unlink()

    for where in [None, "k < 10 OR k > 205000"]:
        assert read(tamis.scan(path, where)) == dataset.to_table(filter=where)
        assert tamis.scan(path, where).count() == dataset.count_rows(where)
    window = {"offset": 120_000, "limit": 40_000}
    assert read(tamis.scan(path, **window)) == dataset.to_table(**window)
    assert read(tamis.scan(dataset.shallow_clone(tmp_path / "c", dataset.version))) == (
        dataset.to_table()
    )

    monkeypatch.chdir(tmp_path)
    scan = tamis.scan("t")
    monkeypatch.chdir("/")
    assert read(scan) == dataset.to_table()


@pytest.mark.parametrize(
    ("at", "value", "message"),
    [(0, 1, "cut short or malformed"), (16, 99, "holds 99, which is out of range")],
)
def test_damaged_inline_deletions(tmp_path, at, value, message):
    with_inline_deletions(tmp_path, keys(0, 10)).delete("k = 4")
    manifest = min((tmp_path / "_versions").glob("*.manifest"))
    content = bytearray(manifest.read_bytes())
    content[content.rindex(ROARING_COOKIE) + at] = value
    manifest.write_bytes(content)
    with pytest.raises(tamis.Error, match=f"manifest: .* of fragment 0: .*{message}") as caught:
        list(tamis.scan(tmp_path))
    assert caught.value.errno == errno.EINVAL
