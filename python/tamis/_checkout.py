"""The files of a lance.LanceDataset, where Tamis can be sure of them.

Its `uri` proves nothing: it may be relative to another working directory, stays the same when a
branch is checked out, and may by now be that of a dataset made anew. So a folder counts only if it
holds the very manifest that pylance has in memory.
"""

import copy
import errno
import os
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tamis import _core
from tamis._arguments import invalid
from tamis._files import State, is_settled, local_path, manifest_paths, state_of

_MANIFEST_FOOTER_SIZE = 16


@dataclass(frozen=True)
class Home:
    """The folder of a dataset or of a branch, and the manifest there as it was when compared."""

    folder: str
    manifest: str
    state: State

    def is_unchanged(self) -> bool:
        try:
            return state_of(self.manifest) == self.state
        except OSError:
            return False


def _folders(dataset: Any) -> Iterator[str]:
    """The likeliest first."""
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


def traits_of(dataset: Any) -> list[object]:
    """All that decides the rows of a version. Its data files have random names."""
    fragments = [fragment.metadata.to_json() for fragment in dataset.get_fragments()]
    fields = [(column.name(), column.id()) for column in dataset.lance_schema.fields()]
    made = dataset._ds.current_version()["timestamp"]
    return [dataset.version, made, str(dataset.schema.remove_metadata()), fields, fragments]


def _holds(dataset: Any, folder: str, manifest: str) -> bool:
    import lance

    stored = Path(manifest).read_bytes()[:-_MANIFEST_FOOTER_SIZE]
    if stored.endswith(dataset._ds.serialized_manifest()):
        return True
    # The bytes also differ where another release wrote them, or maps come in another order.
    return traits_of(lance.dataset(folder, dataset.version)) == traits_of(dataset)


def find_home(dataset: Any) -> Home | None:
    try:
        for folder in _folders(dataset):
            for manifest in filter(os.path.isfile, manifest_paths(folder, dataset.version)):
                home = Home(folder, manifest, state_of(manifest))
                if _holds(dataset, folder, manifest):
                    return home
    except (OSError, ValueError):  # pylance raises both for files that are gone or damaged
        pass
    return None


def not_at_home(dataset: Any) -> _core.Error:
    """A Fallback, so that an engine which asked for a plan runs the scan itself."""
    error = _core.Fallback(
        f"UNSUPPORTED_STORAGE: no local folder at {dataset.uri} holds version {dataset.version} "
        "of this LanceDataset, so only scans and build_zonemap() can read it, through pylance"
    )
    error.errno, error.reason = errno.ENOTSUP, "UNSUPPORTED_STORAGE"
    return error


def folder_of(dataset: Any) -> str:
    if home := find_home(dataset):
        return home.folder
    raise not_at_home(dataset)


@dataclass
class Checkout:
    """One version of a dataset, for pylance to read where Tamis cannot."""

    dataset: Any  # no one else's, so it stays at its version
    source: _core.Source | None = None

    @cached_property
    def foreign_columns(self) -> list[int]:
        """The positions of those whose type Tamis does not know, and would give as binary."""
        import pyarrow as pa

        assert self.source is not None
        ours, theirs = pa.schema(self.source.schema()), self.dataset.scanner().projected_schema
        return [i for i, kind in enumerate(ours.types) if kind != theirs.field(i).type]


@dataclass
class _Known:
    """What was found for a LanceDataset while it had this state."""

    state: tuple[object, int]
    home: Home
    checkouts: dict[object, Checkout] = field(default_factory=dict)
    other_versions: dict[int, Any] = field(default_factory=dict)  # the one last asked for


# So that a scan for each fragment reads the manifest once.
_known: "weakref.WeakKeyDictionary[Any, _Known]" = weakref.WeakKeyDictionary()


def _recall(dataset: Any) -> _Known | None:
    state = dataset._ds, dataset.version
    known = _known.pop(dataset, None)
    if not (known and known.state == state and known.home.is_unchanged()):
        home = find_home(dataset)
        known = _Known(state, home) if home else None
    if known and is_settled(known.home.state):
        _known[dataset] = known
    return known


def at_number(dataset: Any, number: int) -> Any:
    """The LanceDataset of another version; the same object while its manifest stays the same."""
    known = _recall(dataset)
    other = known.other_versions.get(number) if known else None
    if other is None or not _recall(other):
        other = dataset.checkout_version(number)
    if known:
        known.other_versions = {number: other}
    return other


def check_out(
    dataset: Any,
    options: object,
    fragment_ids: tuple[int, ...] | None,
    open_folder: Callable[[str], _core.Source],
) -> Checkout:
    """For a scan of these fragments, or of all. `options` are those of `open_folder`."""
    known = _recall(dataset)
    checkout = known.checkouts.get(options) if known else None
    if checkout and checkout.source and not checkout.source.is_stale(fragment_ids):
        return checkout
    checkout = Checkout(copy.copy(dataset))
    if not known:
        return checkout
    try:
        source = open_folder(known.home.folder)
    except _core.Error as error:
        if error.errno != errno.ENOTSUP:
            raise
        return checkout
    if known.home.is_unchanged():
        checkout.source = source
        known.checkouts[options] = checkout
    return checkout


class PylanceRows:
    """Some or all fragments of a checkout, with the face of a pyarrow dataset."""

    def __init__(self, dataset: Any, fragment_ids: tuple[int, ...] | None = None) -> None:
        self.dataset = dataset
        self.fragment_ids = None if fragment_ids is None else sorted(set(fragment_ids))
        self.schema = dataset.scanner().projected_schema
        self._fragments = None if self.fragment_ids is None else self._find(self.fragment_ids)

    def _find(self, ids: list[int]) -> list[Any]:
        """In the dataset's order, which takes a list of all of them."""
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
