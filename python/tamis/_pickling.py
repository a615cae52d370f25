"""Pickles a scan as the call that made it, which another process repeats."""

import copy
import errno
import glob
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from tamis._arguments import failure
from tamis._arrow import Batches
from tamis._files import local_path
from tamis._readahead import own_filter
from tamis._source import PathLike, is_dataset, is_iceberg, is_path, is_stored

Result = TypeVar("Result")

_OF_THIS_PROCESS = ("/dev/std", "/dev/fd/", "/proc/self/")


def _refuse(source: str, advice: str) -> TypeError:
    return TypeError(f"a scan of {source} cannot be pickled: {advice}")


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was removed, so no relative path is in use
        return ""


def _absolute(given: PathLike, folder: str, may_be_pattern: bool = True) -> str:
    path = os.fsdecode(given)
    if local_path(path) != path:  # a URI
        return path
    whole = os.path.join(folder, path)
    if may_be_pattern and not os.path.lexists(whole):
        return os.path.join(glob.escape(folder), path)
    is_pipe = os.path.exists(whole) and not (os.path.isfile(whole) or os.path.isdir(whole))
    if is_pipe or whole.startswith(_OF_THIS_PROCESS):
        raise _refuse(path, "only this process can read it")
    return whole


def _without_catalog(table: Any) -> Any:
    """A catalog may hold connections, and a scan needs only the table's metadata."""
    from pyiceberg.catalog.noop import NoopCatalog

    table = copy.copy(table)
    table.catalog = NoopCatalog("pickled")
    return table


@dataclass(frozen=True, repr=False)
class Call(Generic[Result]):
    """`function(source, **options)`, where the source is from bind_source()."""

    function: Callable[..., Result]
    source: Any
    options: dict[str, Any]
    version: int | None  # that it found
    folder: str = field(default_factory=_working_folder)

    def _portable(self) -> tuple[Any, dict[str, Any]]:
        source, options = self.source, dict(self.options)
        if is_iceberg(source):
            return _without_catalog(source), options
        if is_dataset(source) and own_filter(source) is not None:
            raise _refuse("a dataset with a filter of its own", "give the filter as `where`")
        if not (is_stored(source) or is_dataset(source) or isinstance(source, Batches)):
            raise _refuse(f"a {type(source).__name__}", "a stream is read once, in one process")
        if options.get("version") is None:
            options["version"] = self.version if is_stored(source) else None
        filesystem = options.get("filesystem")
        if filesystem is None or getattr(filesystem, "type_name", None) == "local":
            if is_path(source):
                source = _absolute(source, self.folder)
            elif isinstance(source, tuple):
                source = tuple(_absolute(path, self.folder) for path in source)
            if is_path(options.get("index")):
                options["index"] = _absolute(options["index"], self.folder, may_be_pattern=False)
        return source, options

    def __reduce__(self) -> tuple[type["Call[Result]"], tuple[object, ...]]:
        return Call, (self.function, *self._portable(), self.version, "")

    def __call__(self) -> Result:
        result = self.function(self.source, **self.options)
        if (found := getattr(result, "version", None)) != self.version:
            raise failure(
                errno.ESTALE,
                f"the scan was pickled at version {self.version}, but its copy finds {found}",
            )
        return result
