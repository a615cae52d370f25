"""A source that is opened once, and scanned under the filters of other libraries."""

import contextlib
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from tamis import _core
from tamis._arguments import names
from tamis._checkout import Checkout
from tamis._parameters import Encoded, encode
from tamis._pickling import Call
from tamis._scan import Scan, scan
from tamis._source import SourceLike, bind_source, open_for_scans
from tamis.engines._filtered import keep_passing
from tamis.engines._predicate import Predicate, as_predicate

_SCANNING = inspect.signature(scan)
_OPENING = inspect.signature(open_for_scans).parameters
# scan() refuses these for a source that is already open.
_SPENT_BY_OPENING = ("source", "version", "filesystem")


def _version_of(opened: Any) -> int | None:
    if isinstance(opened, Checkout):
        return int(opened.dataset.version)
    return opened.version() or None if isinstance(opened, _core.Source) else None


@dataclass(frozen=True)
class Table:
    """The rows of `scan(opened, **options)`. `pushed` has further filters on them."""

    opened: Any
    options: dict[str, Any]
    open_again: Call["Table"]
    pushed: tuple[str, ...] = ()
    latest: list[Scan] = field(default_factory=list)  # shared with the narrowed tables

    @classmethod
    def open(cls, source: SourceLike, **options: Any) -> Self:
        bound = _SCANNING.bind(source, **options)
        bound.apply_defaults()
        given: dict[str, Any] = bound.arguments
        given |= {k: tuple(v) for k, v in options.items() if isinstance(v, Iterator)}
        given["source"], kept = bind_source(source, given["filesystem"])
        given["params"] = encode(given["params"])
        opened = open_for_scans(**{k: v for k, v in given.items() if k in _OPENING})
        again = Call(Table.open, kept, {k: given[k] for k in options}, _version_of(opened))
        given["index"] = given["index"] is not False
        return cls(opened, {k: v for k, v in given.items() if k not in _SPENT_BY_OPENING}, again)

    def __reduce__(self) -> tuple[Any, ...]:
        """Only for a table that open() gave, as a narrowed one lasts for one scan."""
        return Call.__call__, (self.open_again,)

    @property
    def version(self) -> int | None:
        return _version_of(self.opened)

    @property
    def stats(self) -> dict[str, int]:
        return self.latest[0].stats if self.latest else {}

    @property
    def schema(self) -> _core.Schema:
        return self._plan().schema

    def _plan(self, **changes: Any) -> Scan:
        return scan(self.opened, **self.options | changes)

    def _entries(self, columns: Sequence[str] | None) -> Sequence[str] | None:
        """Returns the entries of the option `columns` that make up these top-level columns."""
        own = self.options["columns"]
        if own is None or columns is None:
            return own if columns is None else columns
        made = {entry: self._plan(columns=[entry]).schema.names[0] for entry in names(own)}
        return [entry for name in columns for entry in made if made[entry] == name]

    def _enclosed(self, where: str) -> str:
        """Puts a valid filter in parentheses. It may end in a semicolon, and in a comment."""
        for end in len(where), *(i for i in reversed(range(len(where))) if where[i] == ";"):
            with contextlib.suppress(_core.Error):
                self._plan(where=(text := f"({where[:end]}\n)"))
                return text
        return f"({where}\n)"

    def narrowed(self, predicate: Predicate) -> tuple[Self, bool]:
        """Returns a table with at least the rows that pass, and whether it has no others."""
        where, params = self.options["where"], self.options["params"]
        # A further filter must not come before the table's limit, nor change what its own one sees.
        is_cut = self.options["limit"] is not None or self.options["offset"]
        if is_cut or not isinstance(where, str | None):
            return self, False
        prefix = f"v{len(self.pushed)}_"
        while any(name.lower().startswith(prefix) for name, _ in params):
            prefix += "_"
        try:
            schema = self._plan(where=None, columns=self._entries(predicate.columns)).schema
            text, values, is_exact = predicate.translate(schema, prefix)
        except (_core.Error, RecursionError):  # An unknown column is the library's to report.
            return self, False
        if text is None:
            return self, False
        options = self.options | {"params": Encoded([*params, *encode(dict(values))])}
        return replace(self, options=options, pushed=(*self.pushed, text)), is_exact

    def _start(self, columns: Sequence[str] | None, limit: int | None = None, **more: Any) -> Scan:
        where = self.options["where"]
        if self.pushed:
            where = " AND ".join(
                [*([] if where is None else [self._enclosed(where)]), *self.pushed]
            )
        limits = [rows for rows in (limit, self.options["limit"]) if rows is not None]
        return self._plan(
            where=where, columns=self._entries(columns), limit=min(limits, default=None), **more
        )

    def _keep_passing(self, predicate: Predicate, more: dict[str, Any], **output: Any) -> Scan:
        """Batches are filled after the predicate has dropped its rows."""
        output |= {name: (self.options | more)[name] for name in ("batch_size", "full_batches")}
        more = more | {"full_batches": False}
        return keep_passing(partial(self._start, **more), predicate, **output)

    def scan(
        self,
        columns: Sequence[str] | None = None,
        limit: int | None = None,
        expression: Any = None,
        **more: Any,
    ) -> Scan:
        """Plans a scan of the rows that pass an expression of pyarrow or Polars, if one is given.

        `more` has options of scan() that override the table's.
        """
        predicate = None if expression is None else as_predicate(expression)
        table, is_exact = self.narrowed(predicate) if predicate else (self, True)
        if is_exact or not predicate:
            result = table._start(columns, limit, **more)
        else:
            result = table._keep_passing(predicate, more, columns=columns, limit=limit)
        self.latest[:] = [result]
        return result


def scan_where(source: SourceLike, where: Any, **options: Any) -> Scan:
    """Implements scan() for an expression of pyarrow or Polars."""
    predicate = as_predicate(where)
    # These apply to the rows that pass.
    late = "columns", "limit", "offset", "vectors", "widen_structs"
    output = {name: options.pop(name) for name in late}
    table, is_exact = Table.open(source, **options).narrowed(predicate)
    return table._start(**output) if is_exact else table._keep_passing(predicate, {}, **output)
