"""Zonemaps."""

from collections.abc import Iterable

from tamis import _core
from tamis._arguments import names, positive_or_default
from tamis._source import SourceLike, is_dataset, open_source, read_dataset, without_rows


def _open_columns(source: SourceLike, columns: tuple[str, ...]) -> _core.Source:
    if not is_dataset(source):
        return open_source(source)
    draft = _core.Plan(without_rows(source), columns=columns)
    return read_dataset(source, draft.reads_column)


def build_zonemap(
    source: SourceLike,
    columns: Iterable[str],
    rows_per_zone: int = 8192,
    threads: int | None = None,
) -> _core.Zonemap:
    """Finds the bounds of some columns in each zone of rows, for scan() to skip zones by.

    A zonemap of data in memory holds only for that same data.
    """
    columns = names(columns)
    zone = positive_or_default("rows_per_zone", rows_per_zone)
    crew = positive_or_default("threads", threads)
    return _core.build_zonemap(_open_columns(source, columns), columns, zone, crew)
