"""`tamis plan` and `tamis run`: how a descriptor may be spelled, and when to fall back."""

import codecs
import json
import os

import lance
import pyarrow as pa
import pytest

TABLE = pa.table({"id": range(30), "city": ["Oslo", "Tromsø 🏔", None] * 10})
SECRET = "hunter2"
ABSENT = object()


def schema(**types):
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    return json.dumps({"type": "struct", "fields": fields})


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    path = tmp_path_factory.mktemp("descriptor") / "a table.lance"
    lance.write_dataset(TABLE, path, max_rows_per_file=10)
    return path


@pytest.fixture
def text(dataset):
    """A descriptor as another engine would write it, with some fields changed."""

    def text(**changes):
        fields = {
            "descriptorVersion": 1,
            "datasetUri": str(dataset),
            "resolvedVersion": 1,
            "sparkReadSchemaJson": schema(id="long", city="string"),
            "projectedReadSchemaJson": schema(id="long"),
            "pushedFilterSql": "(city == 'Tromsø 🏔') AND (id > 10)",
            "batchSize": 0,
            "storageOptions": {"aws_secret_access_key": SECRET},
            "splits": [{"splitIndex": 0, "fragmentIds": [0, 1]}],
        } | changes
        kept = {key: value for key, value in fields.items() if value is not ABSENT}
        return json.dumps(kept, indent=1, ensure_ascii=False)

    return text


def ids(tamis, descriptor, *flags):
    lines = tamis.text("run", "-", *flags, input=descriptor).splitlines()
    return [json.loads(line)["id"] for line in lines]


def test_splits_add_up_to_the_scan(tamis, dataset, tmp_path):
    path = tmp_path / "plan.json"
    path.write_text(tamis.text("plan", dataset, "--where", "city = 'Oslo'"))
    parts = [tamis.text("run", path, "--split", split) for split in range(3)]
    assert "".join(parts) == tamis.text("run", path)
    assert [json.loads(line) for line in "".join(parts).splitlines()] == TABLE[::3].to_pylist()
    assert tamis.text("run", path, "--count", "--threads", 2) == "10\n"
    assert "no split 3" in tamis.error("run", path, "--split", 3)

    done = tamis.run("run", path, "--split", 1, "--stats", "--output", tmp_path / "out.arrow")
    assert json.loads(done.stderr)["fragments_total"] == 1
    assert pa.ipc.open_file(tmp_path / "out.arrow").read_all() == TABLE[12:20:3]


@pytest.mark.parametrize("offset", [0, 2])
def test_a_whole_run_has_the_limit_once(tamis, dataset, offset):
    window = ["--limit", 5, "--offset", offset]
    plan = tamis.text("plan", dataset, "--where", "city = 'Oslo'", *window).encode()
    assert ids(tamis, plan) == list(range(0, 30, 3))[offset:][:5]
    assert tamis.text("run", "-", "--count", input=plan) == "5\n"


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode() + b"\r\n",
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_encodings(tamis, text, tmp_path, encode):
    assert ids(tamis, encode(text())) == [13, 16, 19]
    (tmp_path / "plan").write_bytes(encode(text()))
    explained = tamis.text("explain", tmp_path / "plan", "--split", 0)
    assert "2 fragments" in explained
    assert SECRET not in explained
    assert tamis.text("explain", tmp_path / "plan") == explained
    assert "--where" in tamis.error("explain", tmp_path / "plan", "--where", "id = 1", status=2)


@pytest.mark.parametrize(
    "changes",
    [
        dict.fromkeys(["scanId", "limit", "offset", "batchSize", "storageOptions", "tableId"]),
        {"namespaceImpl": "dir", "notes": {"big": 2**70}, "datasetIdentity": None},
        {"pushedAggregation": None, "topN": False, "topNSortOrders": [], "fullTextQuery": ""},
        {"limit": 2**63 - 1, "offset": 0, "resolvedVersion": 1.0},
        {"projectedReadSchemaJson": json.loads(schema(id="long", city="varchar(9)"))},
        {"projectedReadSchemaJson": schema(id={"type": "udt", "sqlType": "long"})},
        {"sparkReadSchemaJson": schema(v="variant", city="string collate UTF8_BINARY")},
        {"splits": [{"fragmentIds": []}, {"fragmentIds": [1]}]},
    ],
)
def test_spellings(tamis, text, changes):
    assert ids(tamis, text(**changes).encode()) == [13, 16, 19]


@pytest.mark.parametrize("prefix", ["file:", "file://", "file://localhost"])
def test_file_uris(tamis, text, dataset, prefix):
    uri = prefix + dataset.as_uri().removeprefix("file://")
    assert ids(tamis, text(datasetUri=uri).encode()) == [13, 16, 19]
    assert json.loads(tamis.text("plan", uri))["datasetUri"] == str(dataset)


COLLATED = {"name": "city", "type": "string", "metadata": {"__COLLATIONS": {"city": "icu.de"}}}
TWO_SPLITS = [{"fragmentIds": [0]}, {"fragmentIds": [1]}]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"descriptorVersion": 2, "splits": 4}, "UNSUPPORTED_DESCRIPTOR_VERSION"),
        ({"descriptorVersion": ABSENT}, "UNSUPPORTED_DESCRIPTOR_VERSION"),
        ({"pushedAggregation": "count(*)"}, "UNKNOWN_FIELD"),
        ({"topNSortOrders": [{"column": "id"}], "resolvedVersion": None}, "UNKNOWN_FIELD"),
        ({"token": SECRET}, "UNKNOWN_FIELD"),
        ({"splits": [{"fragmentIds": [0], "rowRanges": [[0, 4]]}]}, "UNKNOWN_FIELD"),
        ({"files": [{"fragmentId": 0}]}, "UNSAFE_V1_STATE"),
        ({"resolvedVersion": ABSENT, "splits": None}, "MISSING_RESOLVED_VERSION"),
        ({"resolvedVersion": -1}, "MISSING_RESOLVED_VERSION"),
        ({"resolvedVersion": 0}, "MISSING_RESOLVED_VERSION"),
        ({"splits": None}, "MISSING_SPLIT_STATE"),
        ({"splits": [{"splitIndex": 0}]}, "MISSING_SPLIT_STATE"),
        ({"splits": [None]}, "UNSAFE_V1_STATE"),
        ({"splits": [{"fragmentIds": [-1]}]}, "UNSAFE_V1_STATE"),
        ({"splits": [{"fragmentIds": [None]}]}, "UNSAFE_V1_STATE"),
        ({"splits": [{"fragmentIds": [1]}] * 2}, "UNSAFE_V1_STATE"),
        ({"splits": [{"splitIndex": 0, "fragmentIds": []}] * 2}, "UNSAFE_V1_STATE"),
        ({"splits": TWO_SPLITS, "offset": 1}, "UNSAFE_V1_STATE"),
        ({"datasetUri": None}, "UNSAFE_V1_STATE"),
        ({"sparkReadSchemaJson": None}, "UNSAFE_V1_STATE"),
        ({"projectedReadSchemaJson": ABSENT}, "UNSAFE_V1_STATE"),
        ({"pushedFilterSql": "lower(city) = 'oslo'"}, "UNSUPPORTED_FILTER"),
        ({"pushedFilterSql": "(city == [B@1b6d3586)"}, "UNSUPPORTED_FILTER"),
        ({"pushedFilterSql": "_distance < 5"}, "UNSUPPORTED_FILTER"),
        ({"floatOrder": "total"}, "UNSUPPORTED_FILTER"),
        ({"sparkReadSchemaJson": schema(city="string collate UTF8_LCASE")}, "UNSUPPORTED_FILTER"),
        ({"sparkReadSchemaJson": {"type": "struct", "fields": [COLLATED]}}, "UNSUPPORTED_FILTER"),
        ({"projectedReadSchemaJson": schema(id="variant")}, "UNSUPPORTED_TYPE"),
        ({"projectedReadSchemaJson": schema(id="integer")}, "UNSUPPORTED_TYPE"),
        ({"projectedReadSchemaJson": schema(city="binary")}, "UNSUPPORTED_TYPE"),
        ({"projectedReadSchemaJson": schema(ID="long")}, "SCHEMA_MISMATCH"),
        ({"datasetUri": f"s3://me:{SECRET}@bucket/t.lance"}, "UNSUPPORTED_STORAGE"),
        ({"datasetUri": os.devnull}, "UNSUPPORTED_STORAGE"),
    ],
)
def test_fallbacks(tamis, text, changes, reason):
    done = tamis.run("run", "-", input=text(**changes).encode(), status=3)
    assert done.stderr.startswith(f"tamis: {reason}: ".encode())
    assert SECRET.encode() not in done.stderr
    assert not done.stdout


def test_fallbacks_in_planning(tamis, dataset, tmp_path):
    old = lance.write_dataset(TABLE, tmp_path / "old.lance", data_storage_version="legacy")
    os.mkfifo(tmp_path / "pipe")
    for arguments, reason in [
        ((dataset, "--where", "id / 2 = 0"), "UNSUPPORTED_FILTER"),
        ((old.uri,), "UNSUPPORTED_FORMAT"),
        ((tmp_path / "pipe",), "UNSUPPORTED_STORAGE"),
        (("-",), "UNSUPPORTED_STORAGE"),
    ]:
        assert tamis.error("plan", *arguments, status=3).startswith(reason + ": ")


def nested(depth):
    return {"type": "array", "elementType": nested(depth - 1)} if depth else "long"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"limit": "5"}, '"limit" must be a whole number'),
        ({"limit": 2**64}, '"limit" must be a whole number'),
        ({"offset": -1}, '"offset" is negative'),
        ({"pushedFilterSql": ["id > 1"]}, '"pushedFilterSql" must be a string'),
        ({"splits": {}}, '"splits" must be an array'),
        ({"splits": [{"fragmentIds": [0.5]}]}, "must be whole numbers"),
        ({"splits": [{"fragmentIds": [9]}]}, "no fragment 9"),
        ({"resolvedVersion": 9}, "version 9"),
        ({"datasetIdentity": "12"}, '"datasetIdentity" must be 32 hexadecimal digits'),
        ({"datasetIdentity": "0" * 32}, "not the one that the scan was planned on"),
        ({"resolvedVersion": 0, "files": [{"name": "a"}]}, '"files"[0]: it needs'),
        ({"projectedReadSchemaJson": "{"}, "projectedReadSchemaJson is not valid JSON"),
        ({"projectedReadSchemaJson": schema(id=None)}, "field 'id': a type is missing"),
        ({"projectedReadSchemaJson": schema(id=nested(64))}, "nested more than 64"),
    ],
)
def test_malformed_fields(tamis, text, changes, message):
    assert message in tamis.error("run", "-", input=text(**changes).encode())


def test_malformed_json_is_never_quoted(tamis, text):
    whole = text()
    for damaged in [
        whole.replace(f'"{SECRET}"', SECRET),
        whole.replace(SECRET, SECRET + "\\q"),
        whole.replace(SECRET, SECRET + "\n"),
        whole[: whole.index(SECRET) + len(SECRET)],
        whole.replace('"batchSize"', '"pushedFilterSql"'),
        "[" * 200,
        "",
    ]:
        message = tamis.error("run", "-", input=damaged.encode())
        assert message.startswith("standard input: the descriptor is not valid JSON: line ")
        assert "hunter" not in message


def test_the_size_limit(tamis, text):
    assert ids(tamis, text().encode().ljust(64 << 20)) == [13, 16, 19]
    assert "longer than 64 MiB" in tamis.error("run", "/dev/zero")
