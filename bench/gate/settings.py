"""Holds a build folder against CC and CFLAGS, which CMake reads only when it makes the folder."""

import os
import shlex
import shutil
from pathlib import Path

from .driver import ROOT, GateError, cached_settings


def identity(command: list[str]) -> list[str]:
    """The same for each name of a compiler. ccache tells its links apart by their names."""
    path = Path(shutil.which(command[0]) or command[0])
    target = path.resolve()
    return [path.name if target.name == "ccache" else str(target), *command[1:]]


def compiler_change(folder: Path) -> str | None:
    cached = cached_settings(folder)
    # A toolchain file names the compiler, whatever CC says.
    if "CMAKE_C_COMPILER" not in cached or "CMAKE_TOOLCHAIN_FILE" in cached:
        return None
    old = cached["CMAKE_C_COMPILER"].split(";")
    new = shlex.split(os.environ.get("CC", "")) or ["cc" if shutil.which("cc") else "gcc"]
    if identity(old) == identity(new):
        return None
    return f"the compiler {shlex.join(old)}, but {describe('CC')}"


def flags_change(folder: Path) -> str | None:
    old = cached_settings(folder).get("CMAKE_C_FLAGS")
    if old is None or old.split() == os.environ.get("CFLAGS", "").split():
        return None
    return f"{f'the flags {old!r}' if old else 'no flags'}, but {describe('CFLAGS')}"


def describe(variable: str) -> str:
    value = os.environ.get(variable)
    return f"{variable} is {repr(value) if value else 'not set'}"


def require_current(folder: Path) -> None:
    """Refuses, as the folder is also that of the tests, and may hold the user's own settings."""
    if change := compiler_change(folder) or flags_change(folder):
        name = folder.relative_to(ROOT)
        raise GateError(
            f"nothing was compared: {name} was configured with {change}. Remove that folder "
            f"(rm -r {name}); if CI caches it, put CC and CFLAGS in the cache's key"
        )
