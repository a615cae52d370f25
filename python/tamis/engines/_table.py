"""A source that is opened once, and scanned under the filters of other libraries."""

import contextlib
import inspect
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from tamis import _core
from tamis._arguments import names
from tamis._parameters import Encoded, encode
from tamis._scan import Scan, scan
from tamis._source import SourceLike, open_for_scans
from tamis.engines._filtered import narrow
from tamis.engines._predicate import Predicate, as_predicate
from tamis.engines._translation import Translation

_OPENING = tuple(inspect.signature(open_for_scans).parameters)[1:]
# scan() refuses these for a source that is already open.
_SPENT_BY_OPENING = ("version", "filesystem")


def _enclosed(where: str, plan: "partial[Scan]") -> str:
    """Puts a valid filter in parentheses. It may end in a semicolon, and in a comment."""
    for end in len(where), *(i for i in reversed(range(len(where))) if where[i] == ";"):
        with contextlib.suppress(_core.Error):
            plan(where=(text := f"({where[:end]}\n)"))
            return text
    return f"({where}\n)"


class Table:
    """The rows of `scan(source, **options)`."""

    def __init__(self, source: SourceLike, options: dict[str, Any]) -> None:
        arguments = inspect.signature(scan).bind(source, **options)
        arguments.apply_defaults()
        given: dict[str, Any] = {
            name: tuple(value) if isinstance(value, Iterator) else value
            for name, value in arguments.arguments.items()
            if name != "source"
        }
        opened: Any = open_for_scans(source, **{k: v for k, v in given.items() if k in _OPENING})
        self._options = {k: v for k, v in given.items() if k not in _SPENT_BY_OPENING}
        self._options |= {"index": given["index"] is not False, "params": encode(given["params"])}
        self._plan = partial(scan, opened, **self._options)
        self._latest: Scan | None = None

    @property
    def stats(self) -> dict[str, int]:
        return self._latest.stats if self._latest else {}

    @property
    def schema(self) -> _core.Schema:
        return self._plan().schema

    def _entries(self, columns: Sequence[str] | None) -> Sequence[str] | None:
        """Returns the entries of the option `columns` that make up these columns."""
        if self._options["columns"] is None or columns is None:
            return self._options["columns"] if columns is None else columns
        made = {
            entry: self._plan(columns=[entry]).schema.names[0]
            for entry in names(self._options["columns"])
        }
        return [entry for name in columns for entry in made if made[entry] == name]

    def _start(
        self, pushed: Translation, columns: Sequence[str] | None, limit: int | None, **more: Any
    ) -> Scan:
        where, params = self._options["where"], self._options["params"]
        if pushed.where is not None:
            own = [] if where is None else [_enclosed(where, self._plan)]
            where = " AND ".join([*own, pushed.where])
            params = Encoded([*params, *encode(dict(pushed.params))])
        limits = [rows for rows in (limit, self._options["limit"]) if rows is not None]
        return self._plan(
            where=where,
            params=params,
            columns=self._entries(columns),
            limit=min(limits, default=None),
            **more,
        )

    def _takes_filters(self) -> bool:
        """Tests whether a further filter may join the table's own, which precedes its limit."""
        options = self._options
        has_text = isinstance(options["where"], str | None)
        return has_text and options["limit"] is None and not options["offset"]

    def translate(self, predicate: Predicate) -> Translation:
        """Returns the part of a filter on this table's rows that scan() can take."""
        if not self._takes_filters():
            return Translation()
        taken = [name.lower() for name, _ in self._options["params"]]
        prefix = "v" * max(map(len, taken), default=0) + "v"
        try:
            schema = self._start(Translation(), predicate.columns, None).schema
            return predicate.translate(schema, prefix)
        except (_core.Error, RecursionError):  # An unknown column is the library's to report.
            return Translation()

    def scan(
        self,
        columns: Sequence[str] | None = None,
        pushed: Translation | None = None,
        limit: int | None = None,
        **more: Any,
    ) -> Scan:
        """Plans a scan of top-level columns. `more` has options of scan() to override."""
        self._latest = self._start(pushed or Translation(), columns, limit, **more)
        return self._latest

    def scan_where(
        self, expression: Any, columns: Sequence[str] | None, limit: int | None, **more: Any
    ) -> Scan:
        """Plans a scan of exactly the rows that pass an expression of pyarrow or Polars."""
        predicate = as_predicate(expression)
        pushed = self.translate(predicate)
        if pushed.is_exact:
            return self.scan(columns, pushed, limit, **more)
        start = partial(self._start, pushed, limit=None, **more)
        self._latest = narrow(start, predicate, columns=columns, limit=limit)
        return self._latest


def scan_where(source: SourceLike, where: Any, **options: Any) -> Scan:
    """Implements scan() for an expression of pyarrow or Polars."""
    predicate = as_predicate(where)
    # These apply to the rows that pass.
    late = "columns", "limit", "offset", "vectors", "widen_structs"
    output = {name: options.pop(name) for name in late}
    table = Table(source, options)
    pushed = table.translate(predicate)
    if pushed.is_exact:
        return table.scan(pushed=pushed, **output)
    return narrow(partial(table.scan, pushed=pushed), predicate, **output)
