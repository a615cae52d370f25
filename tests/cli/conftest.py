"""Fixtures for the tests of the command-line tool, whose path is in TAMIS_CLI."""

import functools
import json
import os
import subprocess
from pathlib import Path

import pyarrow as pa
import pytest

TIERS = ["scalar", "portable", "neon", "avx2", "avx512"]
HANG_SECONDS = 120

# A sanitizer's exit status must not pass for that of a refusal.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=70"


class Tamis:
    """Runs the tool. Arguments may be paths or numbers; options go on to subprocess.run()."""

    def __init__(self, path):
        self.path = path

    def run(self, *arguments, status=0, env=None, **options):
        """The finished process, with its output as bytes, once its exit status is checked."""
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            stderr=subprocess.PIPE,
            env=os.environ | (env or {}),
            timeout=HANG_SECONDS,
            **options,
        )
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return done

    def text(self, *arguments, **options):
        """What a command prints when all goes well."""
        done = self.run(*arguments, **options)
        assert done.stderr == b""
        return done.stdout.decode()

    def error(self, *arguments, status=1, **options):
        """The message of a command that fails, which must be one line."""
        message = self.run(*arguments, status=status, **options).stderr.decode()
        assert message.startswith("tamis: ")
        assert message.count("\n") == 1, message
        return message.removeprefix("tamis: ").removesuffix("\n")

    def table(self, *arguments, **options):
        """The output of `tamis scan`, as pyarrow reads and validates it."""
        stream = self.run("scan", "--format", "arrow", *arguments, **options).stdout
        table = pa.ipc.open_stream(stream).read_all()
        table.validate(full=True)
        return table

    def count(self, *arguments, **options):
        return int(self.text("scan", "--count", *arguments, **options))

    def stats(self, *arguments, **options):
        return json.loads(self.run("scan", "--stats", *arguments, **options).stderr)

    @functools.cached_property
    def tiers(self):
        """Those that this CPU runs."""
        return self.text("cpu").splitlines()[1].removeprefix("tiers:").split()


@pytest.fixture(scope="session")
def tamis():
    default = Path(__file__).parents[2] / "build/release/tamis"
    path = Path(os.environ.get("TAMIS_CLI", default)).resolve()
    if not path.is_file():
        pytest.exit(f"{path} is missing: build it, or set TAMIS_CLI")
    return Tamis(path)


@pytest.fixture(params=TIERS)
def tier(request, tamis, monkeypatch):
    """Repeats a test with the tool held to each tier."""
    if request.param not in tamis.tiers:
        pytest.skip(f"this CPU does not run {request.param}")
    monkeypatch.setenv("TAMIS_ISA", request.param)
    return request.param


@pytest.fixture
def save(tmp_path):
    """Saves a table with pyarrow, and returns the path. Options go to IpcWriteOptions."""

    def save(table, name="data.arrow", *, stream=False, batch_rows=None, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        new_writer = pa.ipc.new_stream if stream else pa.ipc.new_file
        with new_writer(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
            writer.write_table(table, max_chunksize=batch_rows)
        return path

    return save


def preload(tamis, name):
    sanitizer = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(tamis.path.parent / f"tests/lib{name}.so"), "ASAN_OPTIONS": sanitizer}


@pytest.fixture(scope="session")
def faults(tamis):
    """The environment that preloads faults.c."""
    return preload(tamis, "faults")


@pytest.fixture(scope="session")
def changes(tamis):
    """The environment that preloads changes.c."""
    return preload(tamis, "changes")


@pytest.fixture(scope="session")
def test_data():
    """The folder of other projects' sample files, which are not part of Tamis."""
    if not os.environ.get("TAMIS_TEST_DATA"):
        pytest.skip("TAMIS_TEST_DATA is not set")
    return Path(os.environ["TAMIS_TEST_DATA"])
