"""Makes Iceberg tables, with the kinds of files that pyiceberg reads but does not write."""

import json
import struct
import uuid
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.manifest import (
    DataFile,
    DataFileContent,
    FileFormat,
    ManifestContent,
    ManifestWriterV2,
)
from pyiceberg.table import StaticTable
from pyiceberg.table.snapshots import Operation
from pyiceberg.table.update.snapshot import _FastAppendFiles
from pyiceberg.typedef import Record
from pyroaring import BitMap


def new_catalog(warehouse, **properties):
    catalog = SqlCatalog("test", uri="sqlite:///:memory:", warehouse=warehouse, **properties)
    catalog.create_namespace("db")
    return catalog


def with_id(name, kind, number, nullable=True):
    return pa.field(name, kind, nullable, {"PARQUET:field_id": str(number)})


class _DeleteManifestWriter(ManifestWriterV2):
    def content(self):
        return ManifestContent.DELETES

    @property
    def _meta(self):
        return {**super()._meta, "content": "deletes"}


class _AddDeletes(_FastAppendFiles):
    """Commits delete files of one partition spec."""

    def new_manifest_writer(self, spec):
        return _DeleteManifestWriter(
            self.spec(self._added_data_files[0].spec_id),
            self._transaction.table_metadata.schema(),
            self.new_manifest_output(),
            self._snapshot_id,
            self._compression,
        )

    def _summary(self, properties):
        added, self._added_data_files = self._added_data_files, []
        summary = super()._summary(properties)
        self._added_data_files = added
        return summary


def commit_file(table, payload, rows, partition=(), spec_id=None, **members):
    """Adds bytes, or an Arrow table as Parquet, with only these members in its manifest entry."""
    if isinstance(payload, pa.Table):
        sink = pa.BufferOutputStream()
        pq.write_table(payload, sink, row_group_size=50)
        payload = sink.getvalue().to_pybytes()
    path = f"{table.location()}/data/{uuid.uuid4()}"
    with table.io.new_output(path).create() as stream:
        stream.write(payload)
    members = {"content": DataFileContent.DATA, "file_format": FileFormat.PARQUET, **members}
    file = DataFile.from_args(
        file_path=path,
        partition=Record(*partition),
        record_count=rows,
        file_size_in_bytes=len(payload),
        **members,
    )
    file.spec_id = table.spec().spec_id if spec_id is None else spec_id
    is_data = file.content == DataFileContent.DATA
    producer = _FastAppendFiles if is_data else _AddDeletes
    operation = Operation.APPEND if is_data else Operation.DELETE
    with table.transaction() as transaction, producer(operation, transaction, table.io) as commit:
        commit.append_data_file(file)
    return path


def as_version_3(table, **types):
    """A local table in that version of the format, with these types for some of its columns."""
    path = Path(table.metadata_location.removeprefix("file://"))
    metadata = json.loads(path.read_text()) | {"format-version": 3, "next-row-id": 0}
    for field in metadata["schemas"][-1]["fields"]:
        field["type"] = types.get(field["name"], field["type"])
    path = path.with_name("v3.metadata.json")
    path.write_text(json.dumps(metadata))
    return StaticTable.from_metadata(str(path))


def data_files(table):
    return [task.file for task in table.scan().plan_files()]


def _deletion_vectors(positions):
    """A Puffin file with a blob for each data file."""
    body, blobs = b"PFA1", []
    for file, rows in positions.items():
        vector = b"\xd1\xd3\x39\x64" + struct.pack("<qi", 1, 0) + BitMap(rows).serialize()
        blob = struct.pack(">i", len(vector)) + vector + struct.pack(">I", zlib.crc32(vector))
        properties = {"referenced-data-file": file.file_path, "cardinality": str(len(rows))}
        blobs.append(
            {"type": "deletion-vector-v1", "fields": [], "snapshot-id": -1, "sequence-number": -1}
            | {"offset": len(body), "length": len(blob), "properties": properties}
        )
        body += blob
    footer = json.dumps({"blobs": blobs}).encode()
    return body + b"PFA1" + footer + struct.pack("<ii", len(footer), 0) + b"PFA1"


def delete_positions(table, positions, as_vectors=False, **members):
    """Commits one delete file. `positions` has the rows of data files of one partition."""
    pairs = sorted((file.file_path, row) for file, rows in positions.items() for row in rows)
    schema = pa.schema(
        [
            with_id("file_path", pa.string(), 2147483546, nullable=False),
            with_id("pos", pa.int64(), 2147483545, nullable=False),
        ]
    )
    payload = pa.table(list(map(list, zip(*pairs, strict=True))), schema)
    if as_vectors:
        payload, members = _deletion_vectors(positions), {"file_format": FileFormat.PUFFIN}
    first = next(iter(positions))
    members = {"content": DataFileContent.POSITION_DELETES, **members}
    return commit_file(table, payload, len(pairs), first.partition, first.spec_id, **members)


def text_of(data):
    """The rows in a form that tells NaN and the two zeros apart, and ignores the offsets' width."""
    return [repr(row) for row in pa.table(data).to_pylist()]
