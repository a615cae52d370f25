"""A table with most layouts, the ways to store it, and what pyarrow makes of it."""

import json
import zoneinfo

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


def operands(rows):
    """The orders, with more to compute with."""
    hours = pa.array([1729980000 + 3600 * i for i in range(rows)], pa.timestamp("s", "UTC"))
    words = pa.array([["ÉCOLE", "Oak", "12"][i % 3] for i in range(rows)])
    return orders(rows).append_column("t", hours).append_column("word", words)


# Filters with functions, and the same as tests of a row of operands().
FUNCTIONS = {
    "choices": (
        "CASE WHEN id < 3 THEN 1e0 WHEN id < 9 THEN nullif(m.k, 5) ELSE '0' END > 0 "
        "AND coalesce(text, tint) <> 'red' AND (id, tint) NOT IN ((1, 'tan'), (7, 'x'))",
        lambda row: row["id"] in (2, 3, 4, 6, 8),
    ),
    "strings": (
        "word ILIKE 'éc%' OR upper(trim(tint, 't')) = 'AN' AND right(text, 1) < left(word, 1) "
        "OR CAST(word AS INT) = id + 1 OR CAST(id AS VARCHAR) = lower('14')",
        lambda row: (
            row["word"] == "ÉCOLE"
            or (row["tint"] == "tan" and row["text"])
            or row["id"] in (11, 14)
        ),
    ),
    "patterns": (
        "regexp_matches(text, 'numbered .*[12]$') OR regexp_full_match(word, '(?i)o.k')",
        lambda row: (row["text"] or "").endswith(("1", "2")) or row["word"] == "Oak",
    ),
    "lists": (
        "array_has_all(tags, ['a', 'bc']) OR list_contains(v, 4) OR tags[len(tags)] = 'a'",
        lambda row: row["id"] % 2 or row["id"] == 4,
    ),
    "zones": (
        "(hour(t) = 2 OR hour(t AT TIME ZONE 'Etc/GMT-9') = 25) AND t >= '2024-10-27' "
        "AND t + INTERVAL '1' MONTH <> now()",
        lambda row: row["t"].astimezone(zoneinfo.ZoneInfo("Europe/Paris")).hour == 2,
    ),
    "wide": (
        "(id * 9223372036854775807 * id + 1) % 5 = 0 OR abs(id * 3 - 9) < 2 OR id / 2e0 = v[2]",
        lambda row: (row["id"] ** 2 * (2**63 - 1) + 1) % 5 == 0 or row["id"] in (1, 3),
    ),
}


def ids_of(rows):
    return [row["id"] for row in rows]
