"""Has an expression's own library test the rows of a scan, where no filter can stand for it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tamis import _core
from tamis._addressed import ADDRESS, ROW_ID
from tamis._arguments import names
from tamis._scan import Scan, scan
from tamis._take import take
from tamis.engines._predicate import Predicate


def _passing(predicate: Predicate, reading: Scan) -> Iterator[_core.Array]:
    for batch, rows in predicate.evaluate(reading):
        if len(rows) == len(batch):
            yield batch
        elif len(rows):
            yield from take(batch, rows, threads=1)


class _Planner:
    """Each run has two scans: one reads, and the other picks its output from the rows that pass.

    Nothing that a plan holds may lead back to the plan. Python cannot collect a cycle through it,
    so a run that is abandoned would keep its threads and its files.
    """

    def __init__(
        self, read: Callable[[bool], Scan], predicate: Predicate, output: dict[str, Any]
    ) -> None:
        self.read, self._predicate = read, predicate
        self._output: dict[str, Any] = output | {"threads": 1}
        self.reading = read(False)

    def pick(self, rows: Any, **changes: Any) -> _core.Plan:
        return scan(rows, **self._output | changes)._plan

    def plan_run(self, only_counts: bool) -> _core.Plan:
        self.reading = reading = self.read(only_counts)
        rows = _core.stream_of_iterator(reading.schema, _passing(self._predicate, reading))
        return self.pick(rows, columns=(), vectors=None) if only_counts else self.pick(rows)


class _FilteredScan(Scan):
    def __init__(self, planner: _Planner) -> None:
        self._planner = planner
        empty = _core.source_of_batches(planner.reading.schema, ())
        super().__init__(planner.pick(empty), planner.plan_run, planner.reading.version)

    @property
    def stats(self) -> dict[str, int]:
        return self._planner.reading.stats | {"rows_out": super().stats["rows_out"]}

    def explain(self) -> str:
        reading = self._planner.read(False).explain()
        return f"{reading}\nThe expression's own library then tests each row.\n"


def keep_passing(
    start: Callable[..., Scan], predicate: Predicate, columns: Iterable[str] | None, **output: Any
) -> Scan:
    """Returns the rows of `start(columns=..)` that pass. `output` has further options of scan()."""
    stored = start(columns=None).schema.names
    wanted = None if columns is None else names(columns)
    named = dict.fromkeys([*(wanted or ()), *(predicate.columns or ())])
    added = [name for name in (ADDRESS, ROW_ID) if name in named and name not in stored]
    tested = stored if predicate.columns is None else predicate.columns
    # Without a column there would be no rows to test.
    tested = [name for name in tested if name in stored or name in added] or stored[:1]

    def read(only_counts: bool) -> Scan:
        if predicate.columns is None or (wanted is None and not only_counts):
            return start(columns=[*stored, *added] if added else None)
        return start(columns=tested if only_counts else [*tested, *(wanted or ())])

    predicate.check(read(True).schema)
    output["columns"] = stored if wanted is None and added else wanted
    return _FilteredScan(_Planner(read, predicate, output))
