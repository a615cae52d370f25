"""Lance datasets of every encoding, and of every feature of a manifest."""

from pathlib import Path

import lance
import lance_columns as columns
import pyarrow as pa
import test_lance_v20
from lance.indices import IndexConfig

from seeds.shapes import bundle, with_keep

COLUMN_BYTES = 6000
OLDER_WRITERS = Path(__file__).parents[2] / "python/stored/older-writers"
JSON = ['{"a": [0, -1, 2.5, 1e-5, 1e300, null], "é\\n": {"c": true}}', "70000", None]


def dataset_bundle(folder, *patterns):
    """The files that match, and the latest manifest."""
    paths = [min(folder.glob("_versions/*.manifest"))]
    paths += [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return bundle(folder, paths)


def lance_columns():
    """The format, name, field and array of columns that have each encoding between them."""
    table = test_lance_v20.Columns().table(130)
    for field in table.schema:
        yield "2.0", field.name, field, table[field.name]
    # The writer uses FSST only for 32 KiB of text or more.
    yield "2.0", "symbols", table.field("fsst"), columns.Maker(0.2).text(110, words=90)
    for version, nulls, rows in ("2.1", 0, 1100), ("2.2", 0.2, 60):
        kinds = [columns.scalars, columns.strings, columns.dictionaries, columns.constants]
        kinds += [columns.nested, columns.vectors] + [columns.since_2_2] * (version == "2.2")
        for kind in kinds:
            for name, array in kind(columns.Maker(nulls), rows).items():
                if array.nbytes > 2 * COLUMN_BYTES:
                    array = pa.concat_arrays([array[: rows * COLUMN_BYTES // array.nbytes]])
                if len(array):
                    yield version, f"{kind.__name__}-{name}", pa.field("x", array.type), array
    m = columns.Maker(0.2)
    tunable = pa.table(columns.tunable(m, 40))
    for name, options in {
        "zstd": {"compression": "zstd", "bss": "on"},
        "lz4": {"compression": "lz4", "bss": "on"},
        "zipped": {"structural_encoding": "fullzip"},
        "zipped-zstd": {"structural_encoding": "fullzip", "compression": "zstd"},
    }.items():
        for field in columns.with_options(tunable, **options).schema:
            yield "2.2", f"{name}-{field.name}", field, tunable[field.name].cast(field.type)
    for name, array in {
        "fsst": m.text(700, words=12),
        "zipped-fsst": m.text(110, words=80),
        "packed": m.ints(1100, 9, "int32"),
        "runs": m.runs(1100),
        "modes": m.pick(1100, ["AIR", "RAIL"]),
        "prices": m.pick(1100, [-5, 1 << 50, 77]),
        "lists": m.lists(1100, lambda n: m.ints(n, 9, "int8")),
        "json": pa.array(JSON, pa.json_()),
    }.items():
        yield "2.2", name, pa.field("x", array.type), array
    for name, (field, array) in columns.packed_structs(m, 30, "2.2").items():
        yield "2.2", f"packed-{name}", field, array


def indexed_datasets(scratch):
    m = columns.Maker(0.2)
    arrays = [m.ints(40, 20), m.floats(40), m.text(40, words=1), m.struct(40, a=m.ints)]
    for turn, array in enumerate(arrays):
        table, folder = with_keep(pa.field("x", array.type), array), scratch / f"index-{turn}"
        dataset = lance.write_dataset(table, folder, max_rows_per_file=25)
        column = "x.a" if pa.types.is_struct(array.type) else "x"
        dataset.create_scalar_index(column, IndexConfig("zonemap", {"rows_per_zone": 8}))
        if turn % 2:
            dataset.delete("keep")
        yield folder.name, dataset_bundle(folder, "data/*", "_indices/*/*", "_deletions/*")


def lance_data_seeds(scratch, _):
    for version, name, field, array in lance_columns():
        table, folder = with_keep(field, array), scratch / f"{version}-{name}"
        if version == "2.0":
            test_lance_v20.write(folder, table, 120)
        else:
            has_two_pages = len(table) > 3 and len(name) % 3 == 0
            columns.write(folder, table, version, [len(table) - 3] * has_two_pages)
        yield folder.name, dataset_bundle(folder, "data/pages.lance")
    for version in "2.0", "2.1", "2.2":
        table = with_keep(*columns.blob_column(columns.Maker(0.2), 20))
        folder = scratch / f"{version}-blobs"
        lance.write_dataset(table, folder, data_storage_version=version)
        yield folder.name, dataset_bundle(folder, "data/*.lance")
        if version != "2.2":
            lance.write_dataset(table, folder, data_storage_version="2.2", mode="append")
            yield f"{folder.name}-mixed", dataset_bundle(folder, "data/*.lance")
    for folder in sorted(OLDER_WRITERS.iterdir()):
        yield folder.name, dataset_bundle(folder, "data/*")
    yield from indexed_datasets(scratch)


def lance_manifest_seeds(scratch, _):
    yield from indexed_datasets(scratch)
    m = columns.Maker(0.2)
    everything = ["data/*", "_deletions/*", "_refs/tags/*"]
    for version in "2.0", "2.2":
        for kind in columns.scalars, columns.dictionaries, columns.vectors, columns.nested:
            table = pa.table(kind(columns.Maker(0), 2), metadata={"made by": "the tests"})
            folder = scratch / f"{version}-{kind.__name__}"
            lance.write_dataset(table, folder, data_storage_version=version)
            yield folder.name, dataset_bundle(folder, *everything)

        array, folder = m.lists(12, m.ints), scratch / f"{version}-evolved"
        table = with_keep(pa.field("x", array.type), array)
        dataset = lance.write_dataset(
            table, folder, data_storage_version=version, max_rows_per_file=8
        )
        dataset.add_columns({"added": "NOT keep"})
        dataset.add_columns(pa.field("absent", pa.struct([("a", pa.string())])))
        dataset.delete("keep")
        dataset.tags.create("t", dataset.version)
        yield folder.name, dataset_bundle(folder, *everything)

    for name, where in {"scattered": "x % 3 > 0", "stretch": "x > 9"}.items():
        folder = scratch / f"roaring-{name}"
        table = pa.table({"x": pa.array(range(9000), pa.int16())})
        lance.write_dataset(table, folder).delete(where)
        yield folder.name, dataset_bundle(folder, *everything)

    # A clone names the dataset that it came from as a base, which gets a path of the same length.
    origin = lance.write_dataset(table.slice(0, 5), scratch / "origin")
    origin.shallow_clone(scratch / "clone", origin.version)
    path = str(scratch / "origin").encode()
    inside = "o" * (len(path) - len("/fuzz/"))
    (scratch / "origin").rename(scratch / "clone" / inside)
    clone = dataset_bundle(scratch / "clone", f"{inside}/data/*")
    yield "clone", clone.replace(path, f"/fuzz/{inside}".encode())
