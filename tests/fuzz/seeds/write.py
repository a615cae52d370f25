"""Usage: python -m seeds.write FOLDER TOOL TARGET...

Writes FOLDER/sample.arrow; and for each target, FOLDER/TARGET/* and FOLDER/TARGET.dict.
"""

import re
import sys
import tempfile
from pathlib import Path

from seeds import TESTS, datasets, folders, ipc, parquet, queries, vectors, zones

# The seeds of each target, and the sources whose quoted words may mean something in its input.
TARGETS = {
    "filter": (queries.filter_seeds, "filter/**/*.c"),
    "ipc": (ipc.ipc_seeds, "vector/type.[ch]"),
    "lance-manifest": (datasets.lance_manifest_seeds, "formats/lance/*.c"),
    "lance-data": (datasets.lance_data_seeds, "formats/lance/*/*.c"),
    "parquet-footer": (parquet.parquet_seeds, "formats/parquet/[iw]*.c"),
    "parquet-pages": (parquet.page_seeds, "formats/parquet/format.h"),
    "snappy": (parquet.snappy_seeds, "formats/parquet/format.h"),
    "folder": (folders.folder_seeds, "formats/folder/[pst]*.c"),
    "zonemap": (queries.zonemap_seeds, "arrow/format.c"),
    "descriptor": (queries.descriptor_seeds, "formats/descriptor/*.[ch]"),
    "vector": (vectors.vector_seeds, "vector/*.[ch]"),
    "tzif": (zones.tzif_seeds, "functions/tzif.h"),
}


def write_seeds(folder, target, tool):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, seed in TARGETS[target][0](Path(scratch), tool):
            (folder / name).write_bytes(seed)


def write_dictionary(path, target):
    text = "".join(source.read_text() for source in TESTS.parent.glob(TARGETS[target][1]))
    words = set(re.findall(r'(?<!include )"[\w.:+<=>|!-]{2,40}"', text, re.ASCII))
    if target == "filter":  # its tables have several names in a string
        for names in re.findall(r'(?:\{|\] = )"([a-z_ \[\]]+)"', text):
            words |= {f'"{name}"' for name in names.split()}
    path.write_text("".join(f"{word}\n" for word in sorted(words)))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    queries.write_sample(folder / "sample.arrow")
    for target in sys.argv[3:]:
        write_seeds(folder / target, target, sys.argv[2])
        write_dictionary(folder / f"{target}.dict", target)
