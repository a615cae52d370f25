"""Sources of each kind, with the rows and addresses that pyarrow or pylance says they have."""

from dataclasses import dataclass

import lance
import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

FRAGMENT = 1 << 32
SIZES = [30_000, 5, 21_000]
FILES = ["parquet", "ipc", "lance 2.0", "lance 2.2"]
KINDS = ["batches", *FILES]
DATASETS = ["parquet dataset", "ipc dataset", "pylance"]


@dataclass
class Stored:
    source: object
    rows: pa.Table  # the live ones, with a last column `_rowaddr`


def parts():
    keys = np.arange(sum(SIZES))
    table = pa.table(
        {
            "k": keys,
            "s": pa.array([f"text {k * k}" for k in keys], mask=keys % 11 == 0),
            "m": pa.StructArray.from_arrays([keys % 7, keys * 0.5], ["a", "b"]),
        }
    )
    return [table.slice(sum(SIZES[:i]), size) for i, size in enumerate(SIZES)]


def with_addresses(tables):
    return pa.concat_tables(
        table.append_column("_rowaddr", pa.array(i * FRAGMENT + np.arange(len(table)), pa.uint64()))
        for i, table in enumerate(tables)
    )


def _store_lance(kind, folder):
    version = "legacy" if kind == "pylance" else kind.split()[1]
    # The first fragment goes, so that ids are not positions.
    for part in [parts()[1], *parts()]:
        mode = "append" if (folder / "_versions").exists() else "create"
        dataset = lance.write_dataset(part, folder, mode=mode, data_storage_version=version)
    dataset.delete(f"_rowaddr < {FRAGMENT} OR k % 1000 = 7")
    rows = dataset.to_table(with_row_address=True)
    return Stored(dataset if kind == "pylance" else folder, rows)


def store(kind, folder):
    if "lance" in kind:
        return _store_lance(kind, folder)
    if kind == "batches":
        return Stored([part.to_batches()[0] for part in parts()], with_addresses(parts()))
    format = kind.split()[0]
    paths = [str(folder / f"{i}.{format}") for i in range(len(SIZES))]
    for part, path in zip(parts(), paths, strict=True):
        if format == "parquet":
            pq.write_table(part, path, row_group_size=9000, max_rows_per_page=1000)
        else:
            with pa.ipc.new_file(path, part.schema) as writer:
                writer.write_table(part, max_chunksize=9000)
    if kind in DATASETS:
        return Stored(ds.dataset(paths[::-1], format=format), with_addresses(parts()[::-1]))
    return Stored(folder, with_addresses(parts()))
