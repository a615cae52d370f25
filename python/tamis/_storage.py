"""tamis.Storage: reads sources through a file system, or finds one for a URI."""

import atexit
import contextlib
import errno
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote

from tamis import _core
from tamis._arguments import failure, invalid, positive_or_default
from tamis._files import local_path
from tamis._filesystems import ArrowFiles, FileInfo, Files, FileVersion, FsspecFiles

# A `?` without a `=` after it is a wildcard.
_URI = re.compile(
    r"(?P<scheme>[A-Za-z][\w+.-]*)://(?:(?P<login>[^/:]*:[^@]*)@)?(?P<host>[^/?]*)"
    r"(?P<path>.*?)(?:\?(?P<query>[\w-]+=.*))?",
    re.DOTALL,
)
_ARROW_SCHEMES = ("s3", "gs", "gcs", "hdfs", "viewfs", "abfs", "abfss")
_SECRET_NAME = re.compile("key|secret|token|pass|credential|sig|auth", re.IGNORECASE)

atexit.register(_core.stop_storages)


def secrets_in(options: object, is_secret: bool = False) -> Iterator[str]:
    """Yields the values in nested options whose names suggest a credential."""
    if isinstance(options, Mapping):
        for name, value in options.items():
            yield from secrets_in(value, is_secret or bool(_SECRET_NAME.search(str(name))))
    elif isinstance(options, list | tuple):
        for value in options:
            yield from secrets_in(value, is_secret)
    elif is_secret and isinstance(options, str) and options:
        yield options


def redact(error: Exception, secrets: Iterable[str]) -> str:
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return str(text)


class _Calls:
    """What the C extension calls. It decodes paths, and keeps credentials out of errors."""

    def __init__(self, mounts: Mapping[str, Files], secrets: Iterable[str]) -> None:
        """Each key of `mounts` is how the paths of its files start."""
        self._mounts, self._secrets = mounts, set(secrets)

    @contextlib.contextmanager
    def _reach(self, encoded: bytes) -> Iterator[tuple[Files, str]]:
        path = os.fsdecode(encoded)
        files = next((f for start, f in self._mounts.items() if f"{path}/".startswith(start)), None)
        if files is None:
            raise failure(
                errno.EACCES, "it lies outside the storage: pass a filesystem that has it"
            )
        try:
            yield files, path
        except (FileNotFoundError, NotADirectoryError):
            raise failure(errno.ENOENT, os.strerror(errno.ENOENT)) from None
        except Exception as error:
            number = getattr(error, "errno", None) or (
                errno.EACCES if isinstance(error, PermissionError) else errno.EIO
            )
            raise failure(number, redact(error, self._secrets)) from None

    def stat(self, encoded: bytes) -> FileInfo:
        with self._reach(encoded) as (files, path):
            return files.stat(path)

    def list(self, encoded: bytes, recursive: bool) -> "list[tuple[bytes, FileInfo]]":
        """Some stores list a folder's own marker, as a name that is empty."""
        with self._reach(encoded) as (files, path):
            found = files.list(path, bool(recursive))
            return [(os.fsencode(name), info) for name, info in found if name]

    def read(self, encoded: bytes, version: FileVersion, start: int, size: int) -> Any:
        with self._reach(encoded) as (files, path):
            return files.read(path, version, start, size)


def new_handle(mounts: Mapping[str, Files], secrets: Iterable[str]) -> object:
    """Makes the storage that the C extension takes, with the default limits."""
    return _core.new_storage(_Calls(mounts, secrets), 0, 0, 0)


def _without_scheme(path: str) -> str:
    """pyarrow's paths start with the bucket or the container, and on HDFS after the host."""
    if not (uri := _URI.fullmatch(path)):
        return path.rstrip("/") or path
    bucket = "" if uri["scheme"] in ("hdfs", "viewfs") else uri["host"].partition("@")[0]
    return (bucket + path[uri.end("host") :]).rstrip("/") or "/"


def adapt(filesystem: Any) -> tuple[Files, list[str]]:
    """Returns a file system's calls, and its credentials."""
    if hasattr(filesystem, "cat_file"):
        return FsspecFiles(filesystem), list(secrets_in(filesystem.storage_options))
    if not hasattr(filesystem, "open_input_file"):
        raise TypeError(f"expected a file system of pyarrow or fsspec, not {type(filesystem)}")
    inner = filesystem
    while hasattr(inner, "base_fs"):
        inner = inner.base_fs
    options = getattr(getattr(inner, "handler", None), "fs", None)
    return ArrowFiles(filesystem, _without_scheme), list(
        secrets_in([inner.__reduce__(), getattr(options, "storage_options", None)])
    )


class Storage:
    """A file system of pyarrow or fsspec, with limits on its use. Pass it as `filesystem`.

    - `timeout`: the seconds that one request may take; 120 by default.
    - `max_requests`: how many are under way at once; 32 by default.
    - `max_bytes`: the memory for bytes that are fetched ahead or kept; 256 MiB by default.

    Scans that share a Storage share those limits.
    """

    def __init__(
        self,
        filesystem: object,
        *,
        timeout: float | None = None,
        max_requests: int | None = None,
        max_bytes: int | None = None,
    ) -> None:
        if timeout is not None and not 0 < timeout < 1e9:
            raise invalid(f"the timeout is {timeout}, not a positive number of seconds")
        files, secrets = adapt(filesystem)
        self._handle = _core.new_storage(
            _Calls({"": files}, secrets),
            positive_or_default("max_requests", max_requests),
            positive_or_default("max_bytes", max_bytes),
            0 if timeout is None else max(round(timeout * 1000), 1),
        )


def no_storage(message: str) -> _core.Error:
    """Makes the error for data that Tamis cannot reach: a Fallback, for engines that plan."""
    error = _core.Fallback(f"UNSUPPORTED_STORAGE: {message}")
    error.errno, error.reason = errno.ENOTSUP, "UNSUPPORTED_STORAGE"
    return error


def _find_filesystem(uri: re.Match[str], secrets: list[str]) -> Any:
    """Only the start of the URI is parsed, so the keys in the rest are taken as they stand."""
    root = uri.string[: uri.end("host")] + (f"?{uri['query']}" if uri["query"] else "")
    try:
        if uri["scheme"] in _ARROW_SCHEMES:
            import pyarrow.fs

            return pyarrow.fs.FileSystem.from_uri(root)[0]
        import fsspec

        return fsspec.url_to_fs(root)[0]
    except (ImportError, ValueError, OSError) as error:
        problem = redact(error, secrets)
    raise no_storage(f"no file system was found for this {uri['scheme']}:// URI: {problem}")


def without_secrets(path: str) -> str:
    uri = _URI.fullmatch(path)
    return f"{uri['scheme']}://{uri['host']}{uri['path']}" if uri else path


def _handle_for(uris: Iterable[re.Match[str]]) -> object:
    mounts: dict[str, Files] = {}
    secrets: list[str] = []
    for uri in uris:
        if (start := f"{uri['scheme']}://{uri['host']}/") not in mounts:
            login, query = (uri["login"] or "").split(":", 1), uri["query"] or ""
            secrets += filter(None, [*login, *map(unquote, login), query])
            secrets += secrets_in(dict(parse_qsl(query)))
            mounts[start], more = adapt(_find_filesystem(uri, secrets))
            secrets += more
    return new_handle(mounts, secrets)


@dataclass(frozen=True)
class Remote:
    """One path or several, without credentials, and the storage that they lie in."""

    paths: str | tuple[str, ...]
    handle: object


def locate(paths: str | tuple[str, ...], filesystem: object) -> Remote | None:
    """Returns None for local paths."""
    given = (paths,) if isinstance(paths, str) else paths
    if getattr(filesystem, "type_name", None) == "local":
        return None
    if filesystem is not None:
        handle = (filesystem if isinstance(filesystem, Storage) else Storage(filesystem))._handle
    else:
        uris = [uri for path in given if local_path(path) is None and (uri := _URI.fullmatch(path))]
        if not uris:
            return None
        if len(uris) < len(given):
            raise invalid("a list holds either local paths or remote URIs, not both")
        handle = _handle_for(uris)
    clean = tuple(map(without_secrets, given))
    return Remote(clean[0] if isinstance(paths, str) else clean, handle)
