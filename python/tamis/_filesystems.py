"""Presents the file systems of pyarrow, fsspec and pylance with the three calls of a storage.

Several threads make these calls at once. A path is a plain one or a URI.
"""

import errno
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias

# The size, the tag and the time of the file that a read is for.
FileVersion: TypeAlias = tuple[int, int, int]

_SECOND = 10**9
_MOST_OPEN = 128


class FileInfo(NamedTuple):
    """As tamis_file_info."""

    is_folder: bool
    size: int = 0
    tag: int = 0
    modified: int = 0


class Files(Protocol):
    def stat(self, path: str) -> FileInfo: ...

    def list(self, folder: str, recursive: bool) -> Iterable[tuple[str, FileInfo]]: ...

    def read(self, path: str, version: FileVersion, start: int, size: int) -> Any: ...


def _tag(value: object) -> int:
    digest = hashlib.blake2b(str(value).strip('"').encode(), digest_size=8).digest()
    return int.from_bytes(digest) | 1


def _below(folder: str, path: str) -> str:
    return path.lstrip("/").removeprefix(folder.strip("/")).strip("/")


class ArrowFiles:
    """A pyarrow.fs.FileSystem. `inner_path` turns a path into the form that it takes.

    Its listings have no ETags, so versions are times. S3 keeps those to the second, so there the
    ETag of a file is noted when it is opened. If only that changes, it becomes the file's version.
    """

    def __init__(self, filesystem: Any, inner_path: Callable[[str], str]) -> None:
        self._filesystem, self._inner_path = filesystem, inner_path
        while hasattr(filesystem, "base_fs"):
            filesystem = filesystem.base_fs
        self._is_s3 = filesystem.type_name == "s3"
        self._etags: dict[str, tuple[FileInfo, bytes]] = {}
        self._rewritten: set[tuple[str, FileInfo]] = set()
        # For each of the latest files, a list that holds it once it is open.
        self._slot: Callable[[str, FileVersion], Any] = lru_cache(_MOST_OPEN)(lambda *_: [])

    def _tagged(self, path: str, info: FileInfo) -> FileInfo:
        if (path, info) not in self._rewritten:
            return info
        return info._replace(tag=_tag(self._etags[path][1]))

    def _info(self, facts: Any) -> FileInfo:
        if not facts.is_file:
            return FileInfo(True)
        modified = facts.mtime_ns or 0
        # A listing may give fractions of a second that a stat does not.
        modified -= modified % _SECOND if self._is_s3 else 0
        return self._tagged(facts.path, FileInfo(False, facts.size, 0, modified))

    def _open_object(self, path: str) -> tuple[Any, FileInfo]:
        file = self._filesystem.open_input_file(path)
        headers = file.metadata()
        modified = datetime.fromisoformat(headers["Last-Modified"].decode()).timestamp()
        seen = FileInfo(False, file.size(), 0, int(modified) * _SECOND), headers.get("ETag", b"")
        before = self._etags.setdefault(path, seen)
        if before[0] == seen[0] and before != seen:
            self._rewritten.add((path, seen[0]))
        self._etags[path] = seen
        return file, self._tagged(path, seen[0])

    def stat(self, path: str) -> FileInfo:
        import pyarrow.fs

        path = self._inner_path(path)
        # Opening an object asks for the same facts, and spares a read from doing so again.
        if self._is_s3 and (path in self._etags or os.path.splitext(path)[1]):
            try:
                file, info = self._open_object(path)
            except FileNotFoundError:
                pass  # it may be a folder
            else:
                self._slot(path, info[1:])[:] = [file]
                return info
        facts = self._filesystem.get_file_info(path)
        if facts.type == pyarrow.fs.FileType.NotFound:
            raise FileNotFoundError
        info = self._info(facts)
        if not (self._is_s3 or info.modified % _SECOND):
            self._slot(path, info[1:]).clear()  # its file may have been replaced unnoticed
        return info

    def list(self, folder: str, recursive: bool) -> Iterable[tuple[str, FileInfo]]:
        import pyarrow.fs

        folder = self._inner_path(folder)
        for facts in self._filesystem.get_file_info(
            pyarrow.fs.FileSelector(folder, recursive=recursive)
        ):
            if facts.is_file or not recursive:
                yield _below(folder, facts.path), self._info(facts)

    def read(self, path: str, version: FileVersion, start: int, size: int) -> Any:
        path = self._inner_path(path)
        slot = self._slot(path, version)
        if (file := next(iter(slot), None)) is None:
            if self._is_s3:
                file, _ = self._open_object(path)
            else:
                file = self._filesystem.open_input_file(path)
            slot[:] = [file]
        return file.read_at(size, start)


class FsspecFiles:
    """An fsspec.AbstractFileSystem. It caches listings, which would hide a change.

    `whole_path` turns a path into the form that it takes.
    """

    _STORES = ("s3", "s3a", "gs", "gcs", "abfs")
    _TAGS = ("ETag", "etag", "generation")
    _TIMES = ("mtime", "LastModified", "last_modified", "updated", "created")

    def __init__(self, filesystem: Any, whole_path: Callable[[str], str]) -> None:
        self._filesystem, self._whole_path = filesystem, whole_path
        names = getattr(getattr(filesystem, "fs", None), "protocol", filesystem.protocol)
        # Elsewhere find() walks the folders, and silently leaves out any that it fails to list.
        self._lists_by_prefix = (names if isinstance(names, str) else names[0]) in self._STORES

    def _info(self, facts: Mapping[str, Any]) -> FileInfo:
        # An object whose key ends in a slash marks a folder.
        if facts["type"] == "directory" or facts["name"].endswith("/"):
            return FileInfo(True)
        if facts["size"] is None:  # as over HTTP without a Content-Length
            raise OSError(errno.EIO, "the file system does not give the file's size")
        tag, time = (
            next(filter(None, map(facts.get, keys)), 0) for keys in (self._TAGS, self._TIMES)
        )
        time = time.timestamp() if isinstance(time, datetime) else time
        if isinstance(time, int | float):
            return FileInfo(False, facts["size"], tag and _tag(tag), int(time * _SECOND))
        return FileInfo(False, facts["size"], _tag(tag or time))

    def stat(self, path: str) -> FileInfo:
        path = self._whole_path(path)
        self._filesystem.invalidate_cache(path)
        return self._info(self._filesystem.info(path))

    def list(self, folder: str, recursive: bool) -> Iterable[tuple[str, FileInfo]]:
        filesystem, folder = self._filesystem, self._whole_path(folder)
        filesystem.invalidate_cache(folder)
        if recursive and self._lists_by_prefix:
            found = filesystem.find(folder, detail=True).values()
        else:
            found = filesystem.ls(folder, detail=True)
        inner = filesystem._strip_protocol(folder)
        return ((_below(inner, facts["name"]), self._info(facts)) for facts in found)

    def read(self, path: str, version: FileVersion, start: int, size: int) -> Any:
        path = self._whole_path(path)
        return self._filesystem.cat_file(path, start=start, end=start + size)


class LanceFiles:
    """The files of one version of a LanceDataset, through its own connection and credentials.

    pylance tells only their sizes. But Lance never writes a file again, so its name is its version.
    """

    def __init__(self, session: Any, root: str, manifest: str, manifest_bytes: bytes) -> None:
        self._session, self._root = session, root
        self._manifest, self._manifest_bytes = manifest, manifest_bytes

    def stat(self, path: str) -> FileInfo:
        name = _below(self._root, path)
        if name in ("", "_versions"):
            return FileInfo(True)
        if name == self._manifest:
            return FileInfo(False, len(self._manifest_bytes), _tag(name))
        if name.startswith("_versions/"):
            raise FileNotFoundError
        try:
            size = self._session.size(name)
        except OSError:
            if self._session.contains(name):
                raise
            raise FileNotFoundError from None
        return FileInfo(False, size, 0 if name.endswith(".zonemap") else _tag(name))

    def list(self, folder: str, recursive: bool) -> Iterable[tuple[str, FileInfo]]:
        """Only the names are right, which is all that is used of the folders of a dataset."""
        folder = _below(self._root, folder)
        found = self._session.list_with_delimiter(folder).objects
        return ((_below(folder, path), FileInfo(False)) for path in found)

    def read(self, path: str, version: FileVersion, start: int, size: int) -> Any:
        name = _below(self._root, path)
        if name == self._manifest:
            return self._manifest_bytes[start : start + size]
        return self._session.read_range(name, start, size)
