"""Finds the files of a lance.LanceDataset, so that Tamis can read them itself.

The dataset's `uri` is not enough: it may be relative to another working directory, it stays the
same when a branch is checked out, and the dataset there may have been replaced. So a folder is
accepted only if it holds the same manifest that pylance has in memory. Otherwise, pylance reads the
rows.
"""

import copy
import errno
import os
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tamis import _core
from tamis._arguments import failure, invalid
from tamis._files import State, is_settled, local_path, manifest_paths, state_of
from tamis._filesystems import LanceFiles
from tamis._storage import Remote, new_handle, secrets_in, without_secrets

_MANIFEST_FOOTER_SIZE = 16


@dataclass(frozen=True)
class Location:
    """The folder of a dataset or branch, its manifest file, and that file's state when checked."""

    folder: str
    manifest: str
    state: State

    def is_unchanged(self) -> bool:
        try:
            return state_of(self.manifest) == self.state
        except OSError:
            return False


def _folders(dataset: Any) -> Iterator[str]:
    """Yields the folders that may hold the dataset, the likeliest first."""
    path = local_path(str(dataset.uri))
    if path is None:
        return
    folder = os.path.expanduser(path).rstrip("/")
    folder = folder if os.path.isabs(folder) else os.path.join(os.getcwd(), folder)
    yield folder
    parts = folder.split("/tree/")
    roots = ["/tree/".join(parts[:count]) for count in range(len(parts), 0, -1)]
    yield from roots[1:]
    for name in dataset.branches.list() if hasattr(dataset, "branches") else ():
        yield from (os.path.join(root, "tree", name) for root in roots)


def fingerprint_of(dataset: Any) -> list[object]:
    """Returns all that decides a version's rows. Names of data files count, as they are random."""
    fragments = [fragment.metadata.to_json() for fragment in dataset.get_fragments()]
    fields = [(column.name(), column.id()) for column in dataset.lance_schema.fields()]
    made = dataset._ds.current_version()["timestamp"]
    return [dataset.version, made, str(dataset.schema.remove_metadata()), fields, fragments]


def _holds(dataset: Any, folder: str, manifest: str) -> bool:
    """Tests whether a manifest file describes the version that pylance has in memory."""
    import lance

    stored = Path(manifest).read_bytes()[:-_MANIFEST_FOOTER_SIZE]
    if stored.endswith(dataset._ds.serialized_manifest()):
        return True
    # The bytes also differ where another release wrote them, or maps come in another order.
    return fingerprint_of(lance.dataset(folder, dataset.version)) == fingerprint_of(dataset)


def find_location(dataset: Any) -> Location | None:
    try:
        for folder in _folders(dataset):
            for manifest in filter(os.path.isfile, manifest_paths(folder, dataset.version)):
                location = Location(folder, manifest, state_of(manifest))
                if _holds(dataset, folder, manifest):
                    return location
    except (OSError, ValueError):  # pylance raises both for files that are gone or damaged
        pass
    return None


def _find_remote(dataset: Any) -> Remote | None:
    """Returns None for a branch, and for a dataset with files in other places."""
    root, ours = without_secrets(str(dataset.uri)), dataset._ds.serialized_manifest()
    if local_path(root) is not None or dataset.base_paths():
        return None
    try:
        session = dataset.new_file_session()
    except (OSError, ValueError):
        return None
    for name in manifest_paths("", dataset.version):
        try:
            stored = session.read_range(name, 0, session.size(name))
        except (OSError, ValueError):
            continue
        # The entries of maps may come in another order.
        if Counter(stored[:-_MANIFEST_FOOTER_SIZE][-len(ours) :]) == Counter(ours):
            secrets = secrets_in(dataset.latest_storage_options())
            mount = {root.rstrip("/") + "/": LanceFiles(session, root, name, stored)}
            return Remote(root, new_handle(mount, secrets))
    return None


def not_local(dataset: Any) -> _core.Error:
    return failure(
        errno.ENOTSUP,
        f"no local folder at {without_secrets(dataset.uri)} holds version {dataset.version} of "
        "this LanceDataset, so only scans and build_zonemap() can read it: if it is remote, pass "
        "its URI",
        "UNSUPPORTED_STORAGE",
    )


def folder_of(dataset: Any) -> str:
    if location := find_location(dataset):
        return location.folder
    raise not_local(dataset)


@dataclass
class Checkout:
    """One version of a LanceDataset. `source` reads its files, or is None if only pylance can."""

    dataset: Any  # a private copy, so that it stays at its version
    source: _core.Source | None = None

    @cached_property
    def foreign_columns(self) -> list[int]:
        """The positions of columns whose type Tamis does not know, and would deliver as binary."""
        import pyarrow as pa

        assert self.source is not None
        ours, theirs = pa.schema(self.source.schema()), self.dataset.scanner().projected_schema
        return [i for i, kind in enumerate(ours.types) if kind != theirs.field(i).type]


@dataclass
class _CacheEntry:
    """What is known of a LanceDataset object, valid while its `state` stays the same."""

    state: tuple[object, int]
    location: Location | Remote
    checkouts: dict[object, Checkout] = field(default_factory=dict)
    other_versions: dict[int, Any] = field(default_factory=dict)  # the one last asked for

    def is_unchanged(self) -> bool:
        """A remote location holds the manifest itself."""
        return isinstance(self.location, Remote) or self.location.is_unchanged()


# With this cache, a scan for each fragment reads the manifest only once.
_cache: "weakref.WeakKeyDictionary[Any, _CacheEntry]" = weakref.WeakKeyDictionary()


def _cache_entry(dataset: Any) -> _CacheEntry | None:
    state = dataset._ds, dataset.version
    entry = _cache.pop(dataset, None)
    if not (entry and entry.state == state and entry.is_unchanged()):
        location = find_location(dataset) or _find_remote(dataset)
        entry = _CacheEntry(state, location) if location else None
    if entry and (isinstance(entry.location, Remote) or is_settled(entry.location.state)):
        _cache[dataset] = entry
    return entry


def at_number(dataset: Any, number: int) -> Any:
    """Returns the LanceDataset of another version; the same object while that is unchanged."""
    entry = _cache_entry(dataset)
    other = entry.other_versions.get(number) if entry else None
    if other is None or not _cache_entry(other):
        other = dataset.checkout_version(number)
    if entry:
        entry.other_versions = {number: other}
    return other


def check_out(
    dataset: Any,
    options: object,
    fragment_ids: tuple[int, ...] | None,
    open_folder: Callable[[str | Remote], _core.Source],
) -> Checkout:
    """Returns a Checkout for scans of these fragments, or of all if `fragment_ids` is None.

    `options` is the cache key for the options that `open_folder` uses.
    """
    entry = _cache_entry(dataset)
    if not entry:
        return Checkout(copy.copy(dataset))
    place = entry.location if isinstance(entry.location, Remote) else entry.location.folder
    checkout = entry.checkouts.get(options)
    # Asking a remote store would take a request for each file.
    if (
        checkout
        and checkout.source
        and (isinstance(place, Remote) or not checkout.source.is_stale(fragment_ids))
    ):
        return checkout
    checkout = Checkout(copy.copy(dataset))
    try:
        source = open_folder(place)
    except _core.Error as error:
        if error.errno != errno.ENOTSUP:
            raise
        return checkout
    if entry.is_unchanged():
        checkout.source = source
        entry.checkouts[options] = checkout
    return checkout


class PylanceRows:
    """Presents some or all fragments of a LanceDataset with the interface of a pyarrow dataset."""

    def __init__(self, dataset: Any, fragment_ids: tuple[int, ...] | None = None) -> None:
        self.dataset = dataset
        self.fragment_ids = None if fragment_ids is None else sorted(set(fragment_ids))
        self.schema = dataset.scanner().projected_schema
        self._fragments = None if self.fragment_ids is None else self._find(self.fragment_ids)

    def _find(self, ids: list[int]) -> list[Any]:
        """Returns the fragments in the dataset's order. For several, it must list them all."""
        found = {
            number: self.dataset.get_fragment(number) if number >= 0 else None for number in ids
        }
        for number, fragment in found.items():
            if fragment is None:
                raise invalid(f"the source has no fragment {number}")
        if len(ids) < 2:
            return list(found.values())
        return [each for each in self.dataset.get_fragments() if each.fragment_id in found]

    def scanner(self, **options: object) -> Any:
        return self.dataset.scanner(fragments=self._fragments, **options)
