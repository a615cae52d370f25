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
    common: dict[str, State]  # what decides the fragments and the schema
    files: list[tuple[str, State]]  # those of IPC, by fragment id

    def is_current(self, fragment_ids: tuple[int, ...]) -> bool:
        if self.source.is_stale(fragment_ids):
            return False
        chosen = [self.files[i] for i in fragment_ids if 0 <= i < len(self.files)]
        try:
            return all(state_of(path) == state for path, state in [*self.common.items(), *chosen])
        except OSError:
            return False


_open: dict[object, _Open] = {}  # the latest last


def _below(path: str) -> Iterator[tuple[str, bool]]:
    """Yields (path, is_folder) for a path and all below it, in the C library's order."""
    is_folder = os.path.isdir(path)
    yield path, is_folder
    for name in sorted(os.listdir(path), key=os.fsencode) if is_folder else ():
        if not name.startswith((".", "_")):
            yield from _below(os.path.join(path, name))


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
    if version := source.version():
        common, files = _of_lance(folder, version, tag), []
    else:
        listed = list(_below(folder))
        files = [path for path, is_folder in listed if not is_folder]
        common = [path for path, is_folder in listed if is_folder] + files[:1]
    return _Open(
        source,
        {path: state_of(path) for path in common},
        [(path, state_of(path)) for path in files],
    )


def reopen(
    place: tuple[bytes, bytes | None, int, bytes | None],
    options: object,
    fragment_ids: tuple[int, ...],
    open_anew: Callable[[], _core.Source],
) -> _core.Source:
    """Returns a cached source if it is still current for these fragments, or else open_anew()."""
    path, *_, tag = place
    folder = local_path(os.fsdecode(path))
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
        states = [*known.common.values(), *(state for _, state in known.files)]
        if known.common[folder] != before or not all(is_settled(s, start) for s in states):
            return source
    _open[key] = known
    for oldest in list(_open)[:-_MAX_OPEN]:
        _open.pop(oldest, None)
    return known.source
