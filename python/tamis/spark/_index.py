"""Builds a zonemap on a cluster: Spark's tasks compute the zones, and the driver commits them."""

import errno
import json
import os
import re
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from tamis import _core
from tamis._arguments import failure, invalid, names, positive_or_default
from tamis._core import Error, Zonemap
from tamis._source import PathLike, Stored, Version, open_arguments, open_path

Result = TypeVar("Result")

# Spark's own report of a task that died, which it gives only as text.
_LOST_TASK = re.compile(r"Task (\d+) in stage \S+ failed.*")


def _cannot_index(fragments: list[int], reason: object) -> str:
    if len(fragments) > 1:
        return f"cannot index fragments {fragments[0]} to {fragments[-1]}: {reason}"
    return f"cannot index {f'fragment {fragments[0]}' if fragments else 'the source'}: {reason}"


@dataclass(frozen=True)
class _Build:
    """The settings sent to every task. A task changes nothing visible, so Spark may retry it."""

    path: str | tuple[str, ...]
    index: str | None
    version: Version
    columns: tuple[str, ...]
    rows_per_zone: int
    threads: int

    def open(self) -> _core.Source:
        return open_path(self.path, self.index, self.version)

    def zones_of(self, source: _core.Source, fragments: list[int]) -> Zonemap:
        return _core.build_zonemap(
            source, self.columns, self.rows_per_zone, self.threads, fragments, None
        )

    def run_task(self, fragments: list[int], finish: Callable[..., Result]) -> Result:
        at_hand = fragments
        try:
            source = self.open()
            parts = [self.zones_of(source, [])]
            for fragment in fragments:
                at_hand = [fragment]
                parts.append(self.zones_of(source, at_hand))
            at_hand = fragments
            return finish(source, Zonemap.merge(parts))
        except Error as error:
            raise failure(error.errno, _cannot_index(at_hand, error), error.reason) from None


def _hand_back(_: _core.Source, zonemap: Zonemap) -> Zonemap:
    return zonemap


def _write_segment(source: _core.Source, zonemap: Zonemap) -> str:
    return _core.store_write_segment(source, zonemap)


def _run_tasks(
    spark: SparkSession, build: _Build, shares: list[list[int]], finish: Callable[..., Result]
) -> list[Result]:
    """Returns one result for each list of fragments, however often Spark ran its task.

    A failed task must raise, so that Spark retries it, but the driver gets only the text of the
    traceback. So the task writes its error there as JSON, after a marker that no name can imitate.
    """
    marker = f"tamis-failure-{uuid.uuid4().hex} "

    def run(share: list[int]) -> Result:
        try:
            return build.run_task(share, finish)
        except Error as error:
            raise RuntimeError(
                marker + json.dumps([error.errno, str(error), error.reason])
            ) from None

    try:
        return list(spark.sparkContext.parallelize(shares, len(shares)).map(run).collect())
    except (Py4JJavaError, PySparkException) as cause:
        report = str(cause)
        if record := report.partition(marker)[2]:
            raise failure(*json.JSONDecoder().raw_decode(record)[0]) from cause
        if lost := _LOST_TASK.search(report):
            raise failure(errno.EIO, _cannot_index(shares[int(lost[1])], lost[0])) from cause
        raise


def _share_out(fragments: list[int], tasks: int) -> list[list[int]]:
    """Divides the fragments evenly among the tasks. No fragments give one empty list."""
    count = len(fragments)
    tasks = max(1, min(tasks, count))
    return [fragments[i * count // tasks : (i + 1) * count // tasks] for i in range(tasks)]


def _absolute(path: bytes) -> str:
    """Makes a path absolute, since executors have working directories of their own."""
    text = os.fsdecode(path)
    return text if text.startswith("file:") else os.path.join(os.getcwd(), text)


def _publish_to_lance(
    build: _Build, name: str | None, compute: Callable[[], list[Zonemap]]
) -> None:
    if build.version is None:
        raise invalid(f"{build.path} is no Lance dataset, so it can have no Lance index")
    if len(build.columns) != 1:
        raise invalid(f"a Lance index has one column, not {len(build.columns)}")
    if build.index is not None:
        raise invalid("a Lance index is kept in its dataset, so it takes no `index` folder")
    import lance

    from tamis.lance import compute_zones, publish_index

    (column,) = build.columns
    dataset = lance.dataset(str(build.path), build.version)
    # Refuses a column that Lance cannot prune by, before any task is run.
    compute_zones(dataset, column, fragments=[])
    parts = compute()

    missing = {f.fragment_id for f in dataset.get_fragments() if f.physical_rows}
    for part in parts:
        missing.difference_update(pa.table(part.zones())["fragment_id"].unique().to_pylist())
    if missing:
        raise invalid(f"the zones of {column!r} are missing for fragment {min(missing)}")
    publish_index(dataset, column, parts, name, rows_per_zone=build.rows_per_zone)


def create_index(
    spark: SparkSession,
    path: Stored,
    column: str | Iterable[str],
    name: str | None = None,
    *,
    rows_per_zone: int = 8192,
    layout: Literal["consolidated", "segments"] = "consolidated",
    target: Literal["tamis", "lance"] = "tamis",
    index: PathLike | None = None,
    version: Version = None,
    tasks: int | None = None,
    threads: int = 1,
) -> None:
    """Builds a zonemap on the cluster, and commits it in place of any other of that name.

    - `target`: "tamis" stores it as store_zonemap() does. "lance" makes it an index of the dataset,
      as tamis.lance.create_index() does.
    - `layout`: "consolidated" writes one file, and "segments" a file for each task.
    - `tasks`: the most tasks to divide the fragments among; by default four for each core.
    - `threads`: the number of threads in each task.

    If a task keeps failing, the error names its fragment and nothing is committed.
    """
    if layout not in ("consolidated", "segments"):
        raise invalid(f"the layout is {layout!r}, not 'consolidated' or 'segments'")
    if target not in ("tamis", "lance"):
        raise invalid(f"the target is {target!r}, not 'tamis' or 'lance'")
    source = open_path(path, index, version)
    folder, index_folder, _, tag, storage = open_arguments(path, index, version)
    if storage is not None:
        message = "the tasks of a cluster build zonemaps only of local or mounted files"
        raise failure(errno.ENOTSUP, message, "UNSUPPORTED_STORAGE")
    build = _Build(
        _absolute(folder) if isinstance(folder, bytes) else tuple(map(_absolute, folder)),
        None if index_folder is None else _absolute(index_folder),
        # A tag may point into a branch, where numbers mean other versions.
        version if tag else source.version() or None,
        names(column),
        positive_or_default("rows_per_zone", rows_per_zone),
        positive_or_default("threads", threads),
    )
    build.zones_of(source, [])  # a wrong column fails here, and not in every task
    tasks = positive_or_default("tasks", tasks) or 4 * spark.sparkContext.defaultParallelism
    shares = _share_out(source.fragment_ids(), tasks)

    def zonemaps() -> list[Zonemap]:
        parts = _run_tasks(spark, build, shares, _hand_back)
        return parts if layout == "segments" else [Zonemap.merge(parts)]

    if target == "lance":
        _publish_to_lance(build, name, zonemaps)
    elif layout == "segments":
        _core.store_change(source, name, lambda: _run_tasks(spark, build, shares, _write_segment))
    else:
        _core.store_change(source, name, lambda: zonemaps()[0])
