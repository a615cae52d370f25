"""A table with most layouts, the ways to store it, and what pyarrow makes of it."""

import json

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

FORMATS = ["zstd", "lz4", "2.0", "2.1", "parquet"]

WHERE = "m.k IN (1, 5, 40) AND tint <> 'red' AND (text LIKE '%1%' OR id < 9 OR text IS NULL)"


def passing(table):
    """The rows of which WHERE is true."""
    text = pc.field("text")
    return table.filter(
        pc.field("m", "k").isin([1, 5, 40])
        & (pc.field("tint") != "red")
        & (pc.match_substring(text, "1") | (pc.field("id") < 9) | text.is_null())
    )


def orders(rows, period=7):
    ids = range(rows)
    columns = {
        "id": ids,
        "m": [{"k": i % period} for i in ids],
        "text": [None if i % 5 == 0 else f"the order numbered {i}" for i in ids],
        "tint": pa.array([["red", "tan", "teal"][i % 3] for i in ids]).dictionary_encode(),
        "tags": [None if i % 4 == 0 else ["a", None, "bc"][: i % 4] for i in ids],
        "v": pa.array([[i, 0.5] for i in ids], pa.list_(pa.float32(), 2)),
    }
    return pa.table(columns)


def save_ipc(table, path, batch_rows=None, new=pa.ipc.new_file, **options):
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=batch_rows)
    return path


def save(table, folder, format, fragments=2):
    """As a folder of Parquet or compressed IPC files, or as a Lance dataset of that version."""
    path, rows = folder / "data", -(-len(table) // fragments)
    if format[0].isdigit():
        lance.write_dataset(table, path, max_rows_per_file=rows, data_storage_version=format)
        return path
    path.mkdir()
    for i in range(fragments):
        part = table.slice(i * rows, rows)
        if format == "parquet":
            pq.write_table(part, path / f"{i:02}.parquet", max_rows_per_page=-(-rows // 3))
        else:
            save_ipc(part, path / f"{i:02}.arrow", compression=format)
    return path


def rows_of(done):
    """The JSON lines that a job answers with."""
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
