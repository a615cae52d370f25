import json

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import run


class Dataset:
    """A Lance dataset with several fragments and deletions, its rows in Parquet, and a filter."""

    where = "id >= 900 AND id < 1100 AND mode = 'AIR'"

    def __init__(self, folder):
        self.folder, self.paths = folder, [folder / "orders.lance", folder / "orders.parquet"]
        table = pa.table({"id": range(3000), "mode": ["AIR", "RAIL", None] * 1000})
        written = lance.write_dataset(table, self.paths[0], max_rows_per_file=1000)
        written.delete("id % 7 = 0")
        pq.write_table(written.to_table(), self.paths[1], row_group_size=500, compression="zstd")
        self.rows = written.to_table(filter=self.where).to_pylist()

    def check(self, *command, flags=(), **options):
        """Given a path and the filter, the command prints pylance's rows as JSON lines."""
        for path in self.paths:
            lines = run(*command, path, *flags, self.where, cwd=self.folder, **options).splitlines()
            assert lines
            assert list(map(json.loads, lines)) == self.rows

    def check_tool(self, tool, **options):
        self.check(tool, "scan", flags=["--where"], **options)


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    return Dataset(tmp_path_factory.mktemp("data"))


@pytest.fixture
def compiler_cache(tmp_path, monkeypatch):
    """Lets a build reuse earlier ones of the same sources, though they were in other folders."""
    monkeypatch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
