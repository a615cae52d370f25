"""Commands that must succeed, and a git repository of the project."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("TAMIS_CLI", ROOT / "build/release/tamis")).resolve().parent
FILTER_FILE = Path(__file__).with_name("filter_file")


def run(*command, status=0, env=None, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | (env or {}), **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def configure(source, build, *settings, **options):
    return run("cmake", "-GNinja", "-S", source, "-B", build, *settings, **options)


def pkg_config(libraries, *arguments):
    env = {"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    return shlex.split(run("pkg-config", "--cflags", "--libs", *arguments, env=env))


def needed(path):
    """The libraries that a binary names, without their versions."""
    return set(re.findall(r"\(NEEDED\).*\[([^.]*)", run("readelf", "--dynamic", path)))


def snapshot(repository):
    """Commits the working tree in a new repository, and returns its URL."""
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "build"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for command in ["init", "add .", "commit --no-gpg-sign --no-verify --message=snapshot"]:
        run(*git, *command.split())
    return repository.as_uri()
