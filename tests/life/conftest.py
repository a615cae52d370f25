"""Runs the C programs of this folder, from the build that has the tool in TAMIS_CLI."""

import os
import subprocess
from pathlib import Path

import pytest

HANG_SECONDS = 300

# A large quarantine has each attempt at a job fault in fresh pages.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=70:quarantine_size_mb=4"}


@pytest.fixture
def run(tmp_path):
    """Does a job of jobs.c in `tmp_path`, and returns the finished process."""
    tool = Path(os.environ.get("TAMIS_CLI", Path(__file__).parents[2] / "build/release/tamis"))
    (tmp_path / "out").mkdir()

    def run(program, job, path="", where="TRUE", column="id", threads=1, *, status=0):
        (tmp_path / "where").write_text(where)
        command = tool.resolve().parent / "tests/life" / f"test-{program}"
        done = subprocess.run(
            [command, job, path, "where", column, str(threads)],
            cwd=tmp_path,
            env=os.environ | SANITIZER_OPTIONS,
            capture_output=True,
            text=True,
            timeout=HANG_SECONDS,
        )
        assert done.returncode == status, done.stderr
        return done

    return run
