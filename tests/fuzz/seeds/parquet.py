"""Small Parquet files of every encoding and shape, and blocks of Snappy."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 40


def column(kind, value):
    return pa.array([None if i % 7 == 3 else value(i) for i in range(ROWS)], kind)


def parquet_bytes(values, **options):
    """With the columns that tests/fuzz/scans.c and parquet.c look for."""
    sink, rows = pa.BufferOutputStream(), range(len(values))
    keep = [i % 13 == 2 for i in rows]
    table = pa.table({"keep": keep, "n": pa.array(rows, pa.int32()), "x": values})
    pq.write_table(table, sink, **{"row_group_size": 30, "max_rows_per_page": 16} | options)
    return sink.getvalue().to_pybytes()


# Each column, with the encodings that it can have besides a dictionary.
NUMBERS = ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"]
STRINGS = ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"]
COLUMNS = [
    (column(pa.bool_(), lambda i: i % 3 == 0), ["PLAIN", "RLE"]),
    (column(pa.uint8(), lambda i: i // 12), NUMBERS),
    (column(pa.timestamp("us", "UTC"), lambda i: i**7), NUMBERS),
    (column(pa.float32(), lambda i: i % 5), ["PLAIN", "BYTE_STREAM_SPLIT"]),
    (column(pa.decimal128(22, 2), lambda i: Decimal(i - 9)), ["PLAIN", "DELTA_BYTE_ARRAY"]),
    (column(pa.string(), lambda i: "order " * (i % 12)), STRINGS),
    (column(pa.string_view(), lambda i: "ab" * (i % 9)), []),
    (column(pa.dictionary(pa.int8(), pa.string()), lambda i: "abc"[i % 3]), []),
    (column(pa.list_(pa.list_(pa.int16())), lambda i: [[i, None], None, []][: i % 4]), []),
    (column(pa.list_(pa.struct({"a": pa.string()}), 2), lambda i: [{"a": str(i)}, None]), []),
    (column(pa.large_list_view(pa.float64()), lambda i: [0.5] * (i % 3)), []),
    (column(pa.map_(pa.string(), pa.int64()), lambda i: [("k", i)] * (i % 2)), []),
    (column(pa.struct({"a": pa.int64(), "b": pa.null()}), lambda i: {"a": i % 2 or None}), []),
]


def parquet_seeds(*_):
    codecs = ["none", "snappy", "none", "gzip", "none", "zstd", "none", "lz4", "none", "brotli"]
    for turn, (values, encodings) in enumerate(COLUMNS):
        yield (
            f"{turn}-coded",
            parquet_bytes(values, compression=codecs[turn % len(codecs)], data_page_version="1.0"),
        )
        yield (
            f"{turn}-indexed",
            parquet_bytes(
                values,
                compression="none",
                write_page_index=True,
                bloom_filter_options={"n": {"ndv": 8}},
            ),
        )
        for encoding in encodings:
            plain = {"use_dictionary": False, "store_schema": False, "compression": "none"}
            yield (
                f"{turn}-{encoding}",
                parquet_bytes(values, column_encoding={"x": encoding}, **plain),
            )
    for unit in ["us", "ns"]:
        times = column(pa.timestamp(unit), lambda i: i**7)
        old = {"use_deprecated_int96_timestamps": True, "store_schema": False}
        yield f"int96-{unit}", parquet_bytes(times, use_dictionary=unit == "us", **old)


def page_seeds(*_):
    """Also pages so large that a scan decompresses only their start."""
    yield from parquet_seeds()
    for codec, length in [("snappy", 100), ("zstd", 2000)]:
        texts = pa.array([f"{i:{length}}" for i in range(100)])
        whole = {"row_group_size": 100, "max_rows_per_page": 100, "write_statistics": False}
        yield (
            f"long-{codec}",
            parquet_bytes(texts, compression=codec, use_dictionary=False, **whole),
        )


def snappy_seeds(*_):
    texts = [b"", bytes(900), bytes(range(256)) * 5, str([i**3 % 70 for i in range(400)]).encode()]
    texts.append(b"".join((i // 3).to_bytes(8, "little") for i in range(900)))
    texts.append(str([i**3 % 7000 for i in range(900)]).encode())
    for turn, text in enumerate(texts):
        yield str(turn), pa.compress(text, "snappy", asbytes=True)
