"""Detects changes to a file from its inode, size and time stamps, and finds local Lance paths.

Time stamps are coarse, so two quick writes may get the same one. A file's state is called settled
once it is old enough that any further write would change it.
"""

import hashlib
import os
import re
import time
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

State: TypeAlias = tuple[int, int, int, int]  # inode, size, times of modification and of change

_SECOND = 10**9
# Kernels stamp files by a clock that ticks every 10 ms or sooner, and FAT keeps even seconds.
TICK, _COARSEST_TICK = 20_000_000, 2 * _SECOND
# Lance has three names for the local file system.
_LOCAL_SCHEMES = ("file", "file-object-store", "file+uring")


def time_to_settle(stamp: int, now: int) -> int:
    """Returns the nanoseconds for which a second write might still get the same time stamp."""
    return stamp + (TICK if stamp % _SECOND else _COARSEST_TICK + TICK) - now


def state_of(path: str | bytes) -> State:
    facts = os.stat(path)
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def content_on_tmpfs(path: str) -> bytes | None:
    """Hashes a file if it is on tmpfs, where a store through a mapping changes no time stamp."""
    device = os.stat(path).st_dev
    if os.major(device):
        return None
    mount = rb"(?m)^\d+ \d+ 0:%d .* - (tmp|ram|hugetlb)fs " % os.minor(device)
    if not re.search(mount, Path("/proc/self/mountinfo").read_bytes()):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def is_settled(state: State, now: int | None = None) -> bool:
    """Tests whether any write since `now` would change the state."""
    now = time.time_ns() if now is None else now
    *_, modified, changed = state
    # Anyone may set the time of modification, also into the future.
    return time_to_settle(changed, now) <= 0 and not 0 < time_to_settle(modified, now) <= (
        _COARSEST_TICK + TICK
    )


def local_path(uri: str) -> str | None:
    """Returns the path that a URI names, or None if it is not on the local file system."""
    scheme, colon, rest = uri.partition(":")
    if colon and scheme.lower() in _LOCAL_SCHEMES:
        return unquote(rest.removeprefix("//").removeprefix("localhost"), errors="surrogateescape")
    return None if rest.startswith("//") else uri


def manifest_paths(folder: str, version: int) -> list[str]:
    """Lists where a Lance version's manifest may be: under both naming schemes, or detached."""
    names = f"{2**64 - 1 - version:020}", f"{version}", f"d{version}"
    return [os.path.join(folder, "_versions", f"{name}.manifest") for name in names]
