"""Which files a process holds open."""

import contextlib
import os
import shutil


def open_paths(pid="self"):
    found = []
    for fd in os.listdir(f"/proc/{pid}/fd"):
        # Another thread may have closed it since.
        with contextlib.suppress(FileNotFoundError):
            found.append(os.readlink(f"/proc/{pid}/fd/{fd}"))
    return found


def unopened_copy(path):
    """pylance closes files on threads of its own, some time after its call has returned. Whatever
    is open of a copy, though, was opened by the code under test."""
    copy = shutil.copytree if path.is_dir() else shutil.copyfile
    return copy(path, path.resolve().with_name("unopened"))
