"""Commands that must succeed, and a git repository of the project."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command, status=0, env=None, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | (env or {}), **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def snapshot(repository):
    """Commits the working tree in a new repository, and returns its URL."""
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "build"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for command in ["init", "add .", "commit --no-gpg-sign --no-verify --message=snapshot"]:
        run(*git, *command.split())
    return repository.as_uri()
