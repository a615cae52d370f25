"""A LanceDataset is the dataset that pylance would read, wherever that is."""

import errno
import shutil

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
import tamis.lance
from helpers import read

K = pc.field("k")


def rows(start, stop):
    return pa.table({"k": range(start, stop), "Odd name": [f"s{k}" for k in range(start, stop)]})


def write(uri, table=None, **options):
    dataset = lance.write_dataset(table or rows(0, 30), uri, max_rows_per_file=10, **options)
    dataset.delete("k = 12")
    return dataset


def by_uri(prefix):
    def make(tmp_path, monkeypatch):
        monkeypatch.setenv("HOME", str(tmp_path))
        write(tmp_path / "a b")
        return lance.dataset(prefix.format(tmp_path))

    return make


def relative(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write("d")


def beside_a_namesake(tmp_path, monkeypatch):
    dataset = relative(tmp_path, monkeypatch)
    write(tmp_path / "other/d", rows(5, 35))
    monkeypatch.chdir(tmp_path / "other")
    return dataset


def on_a_branch(tmp_path, monkeypatch):
    main = write(tmp_path)
    main.create_branch("side/b").delete("k = 3")
    main.delete("k = 4")
    return main.checkout_version(("side/b", None))


def detached(tmp_path, monkeypatch):
    main = write(tmp_path)
    main.create_branch("side")
    append = lance.LanceOperation.Append(lance.fragment.write_fragments(rows(0, 3), main.uri))
    return main.commit(main, append, main.version, detached=True)


def with_metadata(tmp_path, monkeypatch):
    write(tmp_path, rows(0, 30).replace_schema_metadata({f"key{i}": "v" for i in range(20)}))
    return lance.dataset(tmp_path)


NATIVE = {
    "home": by_uri("~/a b"),
    "file": by_uri("file://{}/a%20b"),
    "object store": by_uri("file-object-store://{}/a%20b"),
    "relative": relative,
    "branch": on_a_branch,
    "detached": detached,
    "metadata": with_metadata,
}
FOREIGN = {
    "namesake": beside_a_namesake,
    "memory": lambda *_: write("memory://d"),
    "legacy": lambda tmp_path, _: write(tmp_path, data_storage_version="legacy"),
}


@pytest.fixture(params=[*NATIVE, *FOREIGN])
def kind(request):
    return request.param


@pytest.fixture
def handle(kind, tmp_path, monkeypatch):
    return (NATIVE | FOREIGN)[kind](tmp_path, monkeypatch)


def test_scans_give_pylances_rows(handle):
    whole = handle.to_table()
    scan = tamis.scan(handle, "k < 15")
    assert (read(scan), scan.version) == (whole.filter(K < 15), handle.version)
    assert tamis.scan(handle, "k < 15").count() == whole.filter(K < 15).num_rows
    assert tamis.scan(handle).count() == whole.num_rows
    assert read(tamis.scan(handle, None, "Odd name", 3, 9)) == whole.select(["Odd name"])[9:12]
    loaded = pa.table(tamis.load(handle, "SELECT k FROM t", where="k > 8"))
    assert loaded["k"].to_pylist() == whole.filter(K > 8)["k"].to_pylist()


def test_fragments_keep_their_ids(handle):
    first, _, third, *_ = handle.get_fragments()
    expected = pa.concat_tables([first.to_table(), third.to_table()])
    assert read(tamis.scan(handle, fragments=[2, 0, 2])) == expected
    assert tamis.scan(handle, "k > 0", fragments=[]).count() == 0
    with pytest.raises(tamis.Error, match="no fragment 9"):
        tamis.scan(handle, fragments=[9])


def test_a_zonemap_prunes(handle):
    scan = tamis.scan(handle, "k = 25", zonemap=tamis.build_zonemap(handle, "k", 5))
    assert read(scan) == handle.to_table(filter="k = 25")
    assert scan.stats["rows_skipped"] >= 20


@pytest.mark.parametrize("kind", NATIVE)
def test_local_files_are_read_by_tamis(handle, kind):
    assert "a stream" not in tamis.scan(handle).explain()
    tamis.store_zonemap(handle, "k")
    assert tamis.scan(handle, "k = 25").explain().count("zonemap 'k' on k: skips") == 1
    if kind != "detached":  # which no descriptor can pin
        assert read(tamis.run(tamis.plan(handle))).to_pylist() == handle.to_table().to_pylist()


@pytest.mark.parametrize("kind", FOREIGN)
def test_what_needs_the_files_is_refused(handle):
    for call in tamis.store_zonemap, tamis.lance.compute_zones:
        with pytest.raises(tamis.Error) as refusal:
            call(handle, "k")
        assert refusal.value.errno == errno.ENOTSUP
    with pytest.raises(tamis.Fallback):
        tamis.plan(handle)


@pytest.mark.parametrize("kind", ["home", "object store", "relative", *FOREIGN])
def test_an_index_lands_in_the_handles_dataset(handle):
    indexed = tamis.lance.create_index(handle, "k", rows_per_zone=5)
    assert [index.name for index in indexed.describe_indices()] == ["k_idx"]
    assert indexed.to_table(filter="k = 25") == rows(25, 26)
    assert indexed.version == handle.version + 1


def test_an_index_is_not_written_into_a_copy(tmp_path, monkeypatch):
    dataset = relative(tmp_path, monkeypatch)
    shutil.copytree("d", "other/d")
    monkeypatch.chdir("other")
    assert tamis.lance.create_index(dataset, "k").to_table(filter="k = 25") == rows(25, 26)
    assert not list(tmp_path.glob("other/d/_indices/*"))


@pytest.mark.parametrize("kind", ["relative", *FOREIGN])
def test_versions_and_tags_are_the_handles(handle):
    handle.tags.create("first", 1)
    assert read(tamis.scan(handle, version=1)) == read(tamis.scan(handle, version="first"))
    assert read(tamis.scan(handle, version=1)) == rows(0, 30)
    with pytest.raises(tamis.Error, match="version 9") as refusal:
        tamis.scan(handle, version=9)
    assert refusal.value.errno == errno.ENOENT


@pytest.mark.parametrize("kind", ["relative", *FOREIGN])
def test_a_scan_stays_at_its_version_and_the_next_follows_the_handle(handle):
    before, scan = handle.to_table(), tamis.scan(handle)
    handle.delete("k < 5")
    assert (read(scan), read(tamis.scan(handle))) == (before, handle.to_table())


def test_a_dataset_made_anew_is_not_the_handles(tmp_path):
    old = write(tmp_path / "d")
    assert read(tamis.scan(old)) == old.to_table()
    shutil.rmtree(tmp_path / "d")
    new = write(tmp_path / "d", rows(5, 35))
    assert new.version == old.version
    with pytest.raises(tamis.Error, match="ot found"):
        list(tamis.scan(old, "k > 0"))
    with pytest.raises(tamis.Fallback, match="UNSUPPORTED_STORAGE"):
        tamis.plan(old)
    assert read(tamis.scan(new)) == new.to_table()


def test_columns_that_tamis_refuses_are_read_by_pylance(tmp_path):
    deep = pa.array([5, 6])
    for _ in range(9):
        deep = pa.FixedSizeListArray.from_arrays(deep, 1)
    table = pa.table({"k": [1, 2], "pair": pa.StructArray.from_arrays([[1, 3], deep], "ab")})
    dataset = lance.write_dataset(table, tmp_path, data_storage_version="2.1")
    with pytest.raises(tamis.Error, match="not supported"):
        list(tamis.scan(tmp_path))
    assert read(tamis.scan(dataset, "k = 2")) == table[1:]
    assert read(tamis.scan(dataset, "pair.a = 3", "pair")) == table[1:].select(["pair"])
    assert "a stream" not in tamis.scan(dataset, "k = 2", "k").explain()


def test_a_subclass_with_a_scanner_of_its_own_is_asked(tmp_path):
    class Low(lance.LanceDataset):
        def scanner(self, **options):
            return super().scanner(**options | {"filter": "k < 3"})

    write(tmp_path)
    assert read(tamis.scan(Low(tmp_path))) == rows(0, 3)
