import json

import lance
import pyarrow as pa
import pytest
from building import run


class Dataset:
    """A Lance dataset with several fragments and deleted rows, and a filter of it."""

    where = "id >= 900 AND id < 1100 AND mode = 'AIR'"

    def __init__(self, path):
        table = pa.table({"id": range(3000), "mode": ["AIR", "RAIL", None] * 1000})
        written = lance.write_dataset(table, path, max_rows_per_file=1000)
        written.delete("id % 7 = 0")
        self.path, self.rows = path, written.to_table(filter=self.where).to_pylist()

    def check(self, *command, **options):
        """The command prints, as JSON lines, the rows that pylance finds."""
        lines = run(*command, cwd=self.path.parent, **options).splitlines()
        assert lines
        assert list(map(json.loads, lines)) == self.rows


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    return Dataset(tmp_path_factory.mktemp("data") / "orders.lance")


@pytest.fixture
def compiler_cache(tmp_path, monkeypatch):
    """Lets a build reuse earlier ones of the same sources, though they were in other folders."""
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
