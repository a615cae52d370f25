"""tamis.Storage: reads sources through a file system, or finds one for a URI."""

import atexit
import contextlib
import errno
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from tamis import _core
from tamis._arguments import failure, invalid, positive_or_default
from tamis._files import local_path
from tamis._filesystems import ArrowFiles, FileInfo, Files, FileVersion, FsspecFiles

# Passwords often hold a `/` or an `@` that is not escaped. S3 has no ports, and its secret keys may
# start with digits and a slash. HTTP may have a token for a user's name, and has no wildcards.
# Elsewhere, a `?` starts a query only if a name and a `=` follow.
_URI = re.compile(
    r"""(?P<scheme> (?P<http>https?) | (?P<s3>s3\w*) | [A-Za-z][\w+.-]* ) ://
    (?: (?P<login> [^/:?\[]* : (?(s3)|(?!\d+[/?])) [^@]* (?:@[^/?@]*)* | (?(http)[^/?]*|(?!)) ) @ )?
    (?P<host> [^/?]* ) (?P<path> .*? ) (?: \? (?P<query> (?(http)|[\w-]+=) .* ) )?""",
    re.DOTALL | re.VERBOSE,
)
_CHAINED = re.compile(r"::[A-Za-z][\w+.-]*://")
_ARROW_SCHEMES = ("s3", "gs", "gcs", "hdfs", "viewfs", "abfs", "abfss")
_SECRET_NAME = re.compile("key|secret|token|pass|credential|sig|auth", re.IGNORECASE)
# pyarrow's S3, gcsfs and Azure's client report a denial of access only in their messages.
_DENIAL = re.compile("AWS Error ACCESS_DENIED|^Forbidden: |AuthorizationPermissionMismatch")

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
            is_denied = isinstance(error, PermissionError) or _DENIAL.search(str(error))
            number = getattr(error, "errno", None) or (errno.EACCES if is_denied else errno.EIO)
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


def adapt(filesystem: Any, whole_uris: Mapping[str, str]) -> tuple[Files, list[str]]:
    """Returns a file system's calls, and its credentials.

    `whole_uris` has the login and the query that were taken off a path, which HTTP needs.
    """
    inner, root = filesystem, ""
    while hasattr(inner, "base_fs"):
        inner, root = inner.base_fs, inner.base_path + root
    # pyarrow's wrapper would hide the versions of files, and the folders that it fails to list.
    if type(getattr(inner, "handler", None)).__name__ == "FSSpecHandler":
        inner = inner.handler.fs
    if hasattr(inner, "cat_file"):
        files = FsspecFiles(inner, lambda path: root + whole_uris.get(path, path))
        return files, list(secrets_in(inner.storage_options))
    if not hasattr(filesystem, "open_input_file"):
        raise TypeError(f"expected a file system of pyarrow or fsspec, not {type(filesystem)}")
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
        limits: dict[str, Any] = {
            "timeout": timeout,
            "max_requests": max_requests,
            "max_bytes": max_bytes,
        }
        self._make_again = partial(Storage, filesystem, **limits)
        files, secrets = adapt(filesystem, {})
        self._handle = _core.new_storage(
            _Calls({"": files}, secrets),
            positive_or_default("max_requests", max_requests),
            positive_or_default("max_bytes", max_bytes),
            0 if timeout is None else max(round(timeout * 1000), 1),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._make_again, ()


def _login_of(uri: re.Match[str]) -> list[str]:
    return (uri["login"] or "").split(":", 1)


def _secrets_of(uri: re.Match[str]) -> Iterator[str]:
    query = uri["query"] or ""
    options = dict(option.partition("=")[::2] for option in query.split("&"))
    for secret in filter(None, [*_login_of(uri), query, *secrets_in(options)]):
        yield from (secret, unquote(secret))


def _find_filesystem(uri: re.Match[str], secrets: list[str]) -> Any:
    """Only the start of the URI is parsed, so the keys in the rest are taken as they stand."""
    login = ":".join(quote(unquote(part), safe="") for part in _login_of(uri))
    secrets += filter(None, login.split(":"))
    root = f"{uri['scheme']}://{login and login + '@'}{uri['host']}"
    root += f"?{uri['query']}" if uri["query"] else ""
    try:
        if uri["scheme"] in _ARROW_SCHEMES:
            import pyarrow.fs

            return pyarrow.fs.FileSystem.from_uri(root)[0]
        import fsspec

        return fsspec.url_to_fs(root)[0]
    except Exception as error:
        problem = redact(error, secrets)
    message = f"no file system was found for this {uri['scheme']}:// URI: {problem}"
    raise failure(errno.ENOTSUP, message, "UNSUPPORTED_STORAGE")


def without_secrets(path: str) -> str:
    uri = _URI.fullmatch(path)
    return f"{uri['scheme']}://{uri['host']}{uri['path']}" if uri else path


def _handle_for(uris: Iterable[re.Match[str]]) -> object:
    mounts: dict[str, Files] = {}
    whole_uris: dict[str, str] = {}
    options: dict[str, object] = {}
    secrets: list[str] = []
    for uri in uris:
        start, path = f"{uri['scheme']}://{uri['host']}/", without_secrets(uri.string)
        # One file system serves each host. Only HTTP takes a query with each request.
        ours = None if uri["http"] else (uri["login"], uri["query"])
        if (
            options.setdefault(start, ours) != ours
            or whole_uris.setdefault(path, uri.string) != uri.string
        ):
            raise invalid(f"{path}: its login or query differs from that of an earlier URI there")
        secrets += _secrets_of(uri)
        if start not in mounts:
            filesystem = _find_filesystem(uri, secrets)
            mounts[start], more = adapt(filesystem, whole_uris if uri["http"] else {})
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
    if any(map(_CHAINED.search, given)):
        raise invalid("for a chained URI, pass the file system and the path of fsspec.url_to_fs()")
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
