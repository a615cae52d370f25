"""Keeps folders open between scans that each read only some fragments.

Opening a folder takes time in proportion to its fragments, so opening it for each fragment would be
quadratic. An open source is reused only while the files that decide the scan's rows are unchanged.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tamis import _core
from tamis._files import State, is_settled, local_path, manifest_paths, state_of

_MAX_OPEN = 4


@dataclass(frozen=True)
class _Open:
    source: _core.Source
    common: dict[str, State]  # what decides which fragments there are

    def is_current(self, fragment_ids: tuple[int, ...]) -> bool:
        if self.source.is_stale(fragment_ids):
            return False
        try:
            return all(state_of(path) == state for path, state in self.common.items())
        except OSError:
            return False


_open: dict[object, _Open] = {}  # the latest last


def _folders(path: str) -> Iterator[str]:
    """Yields a folder and all below it that may hold data."""
    yield path
    for entry in os.scandir(path):
        if entry.is_dir() and ("=" in entry.name or not entry.name.startswith((".", "_"))):
            yield from _folders(entry.path)


def _of_lance(folder: str, version: int, tag: bytes | None) -> list[str]:
    """Lists the paths that decide a Lance version. The C library checks the data files itself."""
    paths = [folder]
    if tag is not None:
        paths.append(os.path.join(folder, "_refs", "tags", f"{os.fsdecode(tag)}.json"))
        with open(paths[-1], "rb") as file:
            branch = json.load(file).get("branch")
        folder = os.path.join(folder, "tree", branch) if branch else folder
    if manifests := list(filter(os.path.exists, manifest_paths(folder, version))):
        return [*paths, os.path.join(folder, "_versions"), *manifests]
    raise FileNotFoundError(folder)


def _watch(source: _core.Source, folder: str, tag: bytes | None) -> _Open:
    version = source.version()
    common = _of_lance(folder, version, tag) if version else _folders(folder)
    return _Open(source, {path: state_of(path) for path in common})


def reopen(
    place: tuple[bytes | tuple[bytes, ...], bytes | None, int, bytes | None],
    options: object,
    fragment_ids: tuple[int, ...],
    open_anew: Callable[[], _core.Source],
) -> _core.Source:
    """Returns a cached source if it is still current for these fragments, or else open_anew()."""
    path, *_, tag = place
    folder = local_path(os.fsdecode(path)) if isinstance(path, bytes) else None
    if folder is None or not os.path.isdir(folder):
        return open_anew()
    try:
        key, start, before = (os.getcwd(), place, options), time.time_ns(), state_of(folder)
    except OSError:
        return open_anew()
    known = _open.pop(key, None)
    if not (known and known.is_current(fragment_ids)):
        source = open_anew()
        try:
            known = _watch(source, folder, tag)
        except (OSError, ValueError):
            return source
        # What has not been written since before the start is what the library saw.
        states = known.common.values()
        if known.common[folder] != before or not all(is_settled(s, start) for s in states):
            return source
    _open[key] = known
    for oldest in list(_open)[:-_MAX_OPEN]:
        _open.pop(oldest, None)
    return known.source
