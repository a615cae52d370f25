"""Scans on an S3 server, against pyarrow and pylance on the same one."""

import errno
import json
import pickle
import traceback
from types import SimpleNamespace

import boto3
import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from race.s3_server import KEY, SECRET

ROWS = 200_000
RANDOM = np.random.default_rng(0)
TABLE = pa.table(
    {
        "id": np.arange(ROWS),
        "price": RANDOM.random(ROWS),
        "skipped": RANDOM.random(ROWS),
        "name": [f"customer {n}" for n in RANDOM.integers(0, 10**9, ROWS)],
    }
)
FILTERS = {
    "id BETWEEN 70000 AND 71000": (pc.field("id") >= 70000) & (pc.field("id") <= 71000),
    "price < 0.001": pc.field("price") < 0.001,
}
COLUMNS = ["id", "name"]


@pytest.fixture(scope="module")
def stored(s3):
    for i in range(4):
        part = TABLE.slice(i * ROWS // 4, ROWS // 4)
        path = f"bucket/parquet/part={i}/rows.parquet"
        pq.write_table(part, path, row_group_size=20_000, filesystem=s3.filesystem())
    lance.write_dataset(
        TABLE, "s3://bucket/t.lance", max_rows_per_file=ROWS // 4, storage_options=s3.options
    )
    return s3


def open_lance(s3, name="t.lance"):
    return lance.dataset(f"s3://bucket/{name}", storage_options=s3.options)


def traffic(s3, read):
    """Returns what was read, and the ranges and the bytes that this took."""
    s3.control()
    table = read()
    sizes = [size for kind, _, size in s3.control() if kind == "read"]
    return table, len(sizes), sum(sizes)


@pytest.mark.parametrize("where", FILTERS)
def test_parquet_takes_no_more_ranges_or_bytes_than_pyarrow(stored, where):
    place = {"source": "bucket/parquet", "filesystem": stored.filesystem()}
    theirs = traffic(stored, lambda: ds.dataset(**place).to_table(COLUMNS, FILTERS[where]))
    ours = traffic(stored, lambda: pa.table(tamis.scan(where=where, columns=COLUMNS, **place)))
    assert ours[0] == theirs[0]
    assert 0 < ours[1] <= theirs[1]
    assert 0 < ours[2] <= theirs[2]


@pytest.mark.parametrize("where", FILTERS)
@pytest.mark.parametrize("by_uri", [False, True])
def test_lance_takes_no_more_ranges_than_pylance_and_about_its_bytes(stored, where, by_uri):
    def scan():
        source = stored.uri("bucket/t.lance") if by_uri else open_lance(stored)
        planned = tamis.scan(source, where, COLUMNS)
        table = pa.table(planned)
        assert planned.stats["fragments_total"] == 4  # and not pylance's batches
        return table

    theirs = traffic(stored, lambda: open_lance(stored).to_table(COLUMNS, where))
    ours = traffic(stored, scan)
    assert ours[0] == theirs[0]
    assert 0 < ours[1] <= theirs[1]
    assert 0 < ours[2] <= theirs[2] + 2000  # the padding between merged ranges, and a manifest


def test_partitions_patterns_and_lists(stored):
    stored.control()
    assert tamis.scan(stored.uri("bucket/parquet"), "part = 0", ["id"]).count() == ROWS // 4
    assert {path for kind, path, _ in stored.control() if kind == "read"} == {
        "/bucket/parquet/part=0/rows.parquet"
    }
    paths = [f"bucket/parquet/part={i}/rows.parquet" for i in (1, 2)]
    for source in (stored.uri("bucket/parquet/part=[12]/*.parquet"), list(map(stored.uri, paths))):
        found = pa.table(tamis.scan(source))
        assert found.drop_columns("part") == TABLE.slice(ROWS // 4, ROWS // 2)


def test_a_lance_dataset_with_deletions_tags_branches_and_an_index(s3):
    options = {"max_rows_per_file": 500, "storage_options": s3.options}
    dataset = lance.write_dataset(TABLE.slice(0, 2000), "s3://bucket/d.lance", **options)
    dataset.tags.create("whole", 1)
    dataset.delete("id % 3 = 0")
    dataset.create_scalar_index("id", "ZONEMAP")
    branch = dataset.create_branch("other")
    branch.delete("id < 1000")
    uri = s3.uri("bucket/d.lance")
    for source in (uri, dataset):
        planned = tamis.scan(source, "id > 1700")
        assert pa.table(planned) == dataset.to_table(filter="id > 1700")
        assert planned.stats["fragments_read"] == 1
        assert tamis.scan(source, version="whole").count() == 2000
    assert pa.table(tamis.scan(branch)) == branch.to_table()


def test_a_descriptor_holds_no_credentials_and_runs_with_the_file_system(stored):
    for name in ("parquet", "t.lance"):
        text = tamis.plan(stored.uri(f"bucket/{name}"), "price < 0.001", COLUMNS).to_json()
        assert json.loads(text)["datasetUri"] == f"s3://bucket/{name}"
        assert not any(secret in text for secret in (KEY, SECRET, stored.host))
        descriptor = pickle.loads(pickle.dumps(tamis.Descriptor.from_json(text)))
        storage = tamis.Storage(stored.filesystem())
        parts = [tamis.run(descriptor, i, filesystem=storage) for i in descriptor.split_indexes]
        expected = TABLE.filter(FILTERS["price < 0.001"]).select(COLUMNS)
        assert pa.concat_tables(map(pa.table, parts)) == expected


def test_errors_and_plans_hold_no_credentials(stored):
    source = stored.uri("bucket/missing.parquet")
    with pytest.raises(tamis.Error, match=r"^s3://bucket/missing\.parquet: ") as caught:
        tamis.scan(source)
    assert caught.value.errno == errno.ENOENT
    with pytest.raises(tamis.Error, match="no file system") as refused:
        tamis.scan(source + "&no_such_option=1")
    plan = tamis.scan(stored.uri("bucket/parquet"), "id < 5").explain()
    shown = "".join(
        traceback.format_exception(caught.value) + traceback.format_exception(refused.value)
    )
    assert not any(secret in shown + plan for secret in (KEY, SECRET))


def test_an_object_that_is_written_again_at_once_with_the_same_size(s3):
    def write(first):
        table = pa.table({"n": np.arange(first, first + 50_000)})
        options = {"compression": "none", "use_dictionary": False}
        pq.write_table(table, "bucket/twice.parquet", filesystem=s3.filesystem(), **options)

    write(0)
    planned = tamis.scan(s3.uri("bucket/twice.parquet"))
    write(7)
    with pytest.raises(tamis.Error, match=r"twice\.parquet.*changed") as caught:
        list(planned)
    assert caught.value.errno == errno.ESTALE


def test_a_storage_goes_on_after_an_object_is_written_again_within_a_second(s3):
    class OneSecond:
        """The server's file system, on which no time passes."""

        type_name, inner = "s3", s3.filesystem()
        get_file_info = inner.get_file_info

        def open_input_file(self, path):
            file = self.inner.open_input_file(path)
            headers = {**file.metadata(), "Last-Modified": b"2020-01-01T00:00:00Z"}
            return SimpleNamespace(size=file.size, read_at=file.read_at, metadata=lambda: headers)

    storage, path, scans = tamis.Storage(OneSecond()), "bucket/often.parquet", []
    for first in (0, 7, 9):
        table = pa.table({"n": np.arange(first, first + 50_000)})
        options = {"compression": "none", "use_dictionary": False}
        pq.write_table(table, path, filesystem=s3.filesystem(), **options)
        scans.append(tamis.scan(path, filesystem=storage))
    assert pa.table(scans.pop()) == table
    for earlier in scans:
        with pytest.raises(tamis.Error, match="changed"):
            list(earlier)


def test_access_to_one_prefix_of_a_bucket_is_enough(s3):
    filesystem = s3.filesystem()
    filesystem.create_dir("guarded")
    for name in "mine", "_theirs":
        pq.write_table(TABLE[:10], f"guarded/{name}/t.parquet", filesystem=filesystem)
    denial = {"Effect": "Deny", "Principal": "*", "Action": "s3:*"}
    denial["Resource"] = ["arn:aws:s3:::guarded/_*", "arn:aws:s3:::guarded/.*hoodie*"]
    boto3.client("s3", endpoint_url=s3.options["endpoint"]).put_bucket_policy(
        Bucket="guarded", Policy=json.dumps({"Version": "2012-10-17", "Statement": [denial]})
    )
    assert pa.table(tamis.scan(s3.uri("guarded/mine"))) == TABLE[:10]
    for name in "_delta_log", "_theirs/t.parquet":
        with pytest.raises(tamis.Error, match="ACCESS_DENIED") as caught:
            tamis.scan(s3.uri(f"guarded/{name}"))
        assert caught.value.errno == errno.EACCES


def test_a_password_need_not_be_escaped(stored):
    uri = stored.uri("bucket/parquet").replace(SECRET, "12/dummy+secret@value")
    assert tamis.scan(uri).count() == ROWS


def test_one_bucket_in_a_list_has_one_set_of_options(stored):
    first, second = (stored.uri(f"bucket/parquet/part={i}") for i in (1, 2))
    with pytest.raises(tamis.Error, match="differ"):
        tamis.scan([first, second + "&connect_timeout=9"])
