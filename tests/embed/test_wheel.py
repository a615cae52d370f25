"""The Python package as users get it: built by pip from a git URL, and installed elsewhere."""

import sys
import zipfile

from building import run, snapshot

PROGRAM = """
import duckdb, polars, pyarrow, tamis
batch = pyarrow.record_batch({"n": [1, 2, 3]})
scan = tamis.scan(batch, "n >= 2")
print(tamis.__file__, tamis.isa())
print(pyarrow.array(tamis.Filter("n >= 2", batch.schema).mask(batch)).to_pylist())
print(pyarrow.table(scan)["n"].to_pylist(), polars.DataFrame(scan)["n"].to_list())
print(duckdb.sql("SELECT sum(n) FROM scan").fetchall()[0][0])
"""


def test_a_wheel_from_a_git_url(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    url = "git+" + snapshot(tmp_path / "repository")
    quick = "--config-settings=cmake.define.TAMIS_SIMD=OFF"  # other suites test the vector tiers
    run(*pip, "wheel", "--no-build-isolation", quick, "--wheel-dir", tmp_path, url)

    (wheel,) = tmp_path.glob("tamis-*-cp311-abi3-*.whl")
    files = zipfile.ZipFile(wheel).namelist()
    assert {"tamis/py.typed", "tamis/_core.pyi", "tamis/_core.abi3.so"} <= set(files)
    assert {"tamis/spark/__init__.py", "tamis/spark/DefaultSource.java"} <= set(files)
    assert all(name.startswith(("tamis/", "tamis-")) for name in files)

    site = tmp_path / "site"
    run(*pip, "install", "--no-index", "--target", site, wheel)
    lines = run(sys.executable, "-c", PROGRAM, cwd=site, env={"PYTHONPATH": ""}).splitlines()
    assert lines == [
        f"{site}/tamis/__init__.py scalar",
        "[False, True, True]",
        "[2, 3] [2, 3]",
        "5",
    ]
