"""Tamis against itself on encoded columns: pairs of jobs that should cost the same."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import tamis

from race.contest import time_in_turns
from race.data import MILLION, Setting, generated, lineitem

DICTIONARY_SIZE = 100_000
LIKE = "text LIKE '%special%requests%'"

Pair = tuple[str, Callable[[], object], Callable[[], object]]


def _mask_each(test: tamis.Filter, batches: list[tamis.Array]) -> None:
    for batch in batches:
        test.mask(batch)


def _dictionary_pairs(folder: Path) -> Iterator[Pair]:
    """A count, and a mask of the same rows."""
    values = pc.unique(lineitem(folder)["l_comment"])[:DICTIONARY_SIZE]
    codes = np.random.default_rng(0).integers(0, DICTIONARY_SIZE, MILLION, np.int32)
    batch = pa.record_batch({"text": pa.DictionaryArray.from_arrays(codes, values)})
    like = tamis.Filter(LIKE, batch.schema)
    mask = partial(like.mask, tamis.Array(batch))
    scan = partial(tamis.scan, where=LIKE, threads=1)
    for rows in [1, 1024, 16_384, MILLION]:
        yield f"LIKE, `batch_size={rows}`", scan(batch, batch_size=rows).count, mask
    for rows in [1024, 16_384]:
        table = pa.Table.from_batches(pa.table(batch).to_batches(rows))
        name, parts = f"LIKE, input in batches of {rows:,}", [*map(tamis.Array, table.to_batches())]
        yield name, scan(table).count, mask
        yield f"{name}, against a mask of each", scan(table).count, partial(_mask_each, like, parts)


def _struct_pairs(folder: Path) -> Iterator[Pair]:
    """A count by a field of a struct, and by the same values as a top-level column."""
    modes = generated(Setting(folder, MILLION, 1), ["mode"])
    table = modes.append_column("box", modes.to_struct_array())
    for version in ("2.0", "2.2"):
        path = folder / f"modes-{version}-{lance.__version__}.lance"
        if not path.exists():
            lance.write_dataset(table, path, data_storage_version=version)
        scan = partial(tamis.scan, path, threads=1)
        name = f"`box.mode = 'RAIL'`, Lance {version}"
        yield name, scan("box.mode = 'RAIL'").count, scan("mode = 'RAIL'").count


def measure(folder: Path) -> Iterator[dict[str, Any]]:
    for name, job, reference in [*_dictionary_pairs(folder), *_struct_pairs(folder)]:
        seconds, reference_seconds = time_in_turns([job, reference])
        yield {"name": name, "seconds": seconds, "ratio": seconds / reference_seconds}
