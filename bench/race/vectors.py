"""From a column of embeddings to a float32 matrix. Whoever can reuse an output buffer gets one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import tamis

from race.contest import TAMIS, Entrant, Workload
from race.data import MILLION, Setting

DIMENSION = 32
PERCENTS_SELECTED = [100, 50, 1]


def _as_matrix(result: Any) -> Any:
    if isinstance(result, pl.Series):
        return result.to_numpy()
    if isinstance(result, pa.Array):
        return np.asarray(result.flatten()).reshape(-1, DIMENSION)
    return np.asarray(result)


def _idioms(matrix: Any, selected: Any) -> Iterator[tuple[str, str, Any]]:
    column = pa.FixedSizeListArray.from_arrays(matrix.ravel(), DIMENSION)
    series, narrow = pl.Series(column), pa.list_(pa.float32(), DIMENSION)
    out = np.empty((selected.sum(), DIMENSION), np.float32)
    decode = partial(tamis.decode_vectors, tamis.Array(column), out=np.empty_like(out))

    def into_out(rows: Any) -> Any:
        np.copyto(out, rows)
        return out

    if selected.all():
        yield TAMIS, "out=", decode
        yield "NumPy", "copyto", partial(into_out, matrix)
        yield "pyarrow", "cast", partial(column.cast, narrow)
        yield "Polars", "cast", partial(series.cast, pl.Array(pl.Float32, DIMENSION))
        return

    bitmap, polars_bitmap, taken = pa.array(selected), pl.Series(selected), matrix[selected]
    yield TAMIS, "out=", partial(decode, selection=tamis.Array(bitmap))
    yield (
        "NumPy",
        "take, copyto",
        lambda: into_out(matrix.take(np.flatnonzero(selected), 0, taken, "clip")),
    )
    yield "pyarrow", "filter, cast", lambda: column.filter(bitmap).cast(narrow)
    yield (
        "Polars",
        "filter, cast",
        lambda: series.filter(polars_bitmap).cast(pl.Array(pl.Float32, DIMENSION)),
    )


def _enter(rows: int, element: str, percent: int) -> list[Entrant]:
    random = np.random.default_rng(percent)
    matrix = random.standard_normal((rows, DIMENSION), np.float32).astype(element)
    selected = random.random(rows) < percent / 100
    expected = matrix[selected].astype(np.float32)
    return [
        Entrant(*entry, lambda result: np.array_equal(_as_matrix(result), expected))
        for entry in _idioms(matrix, selected)
    ]


def workloads(setting: Setting) -> Iterator[Workload]:
    """A million vectors are already far beyond the caches."""
    for element in ["float16", "float64"] if setting.rows <= MILLION else []:
        for percent in PERCENTS_SELECTED:
            name = f"{element}, " + ("dense" if percent == 100 else f"{percent}% selected")
            yield Workload(name, partial(_enter, setting.rows, element, percent))
