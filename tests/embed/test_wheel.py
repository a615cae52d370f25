"""The Python package as users get it, from a git URL and from the sdist, installed elsewhere."""

import os
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

from building import needed, run, snapshot

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
BUILD_FLAGS = [
    "--no-build-isolation",
    "--no-index",
    "--no-cache-dir",
    "--config-settings=build-dir=build",  # the same for both, for the compiler's cache
    "--config-settings=cmake.define.TAMIS_SIMD=OFF",  # other suites test the vector tiers
]
PEERS = """
import duckdb, polars, pyarrow, tamis
batch = pyarrow.record_batch({"n": [1, 2, 3]})
scan = tamis.scan(batch, "n >= 2")
print(tamis.__file__, tamis.isa())
print(pyarrow.array(tamis.Filter("n >= 2", batch.schema).mask(batch)).to_pylist())
print(pyarrow.table(scan)["n"].to_pylist(), polars.DataFrame(scan)["n"].to_list())
print(duckdb.sql("SELECT sum(n) FROM scan").fetchall()[0][0])
"""
FILTER_FILE = """
import json, sys, pyarrow, tamis
for row in pyarrow.table(tamis.scan(*sys.argv[1:])).to_pylist():
    print(json.dumps(row))
"""


def check_installed(site, dataset):
    env = {"PYTHONPATH": str(site)}
    assert run(sys.executable, "-c", PEERS, cwd=site.parent, env=env).splitlines() == [
        f"{site}/tamis/__init__.py scalar",
        "[False, True, True]",
        "[2, 3] [2, 3]",
        "5",
    ]
    dataset.check(sys.executable, "-c", FILTER_FILE, env=env)
    dataset.check_tool(site / "bin/tamis", env=env)


def repair(wheel):
    """As `./dev package` does."""
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    run("auditwheel", "repair", "--wheel-dir", wheel.with_name("repaired"), wheel, env=env)
    (repaired,) = wheel.with_name("repaired").glob("tamis-*-cp311-abi3-manylinux_*.whl")
    return repaired


def check_self_contained(site):
    bundled = list(site.glob("tamis.libs/*"))
    binaries = [site / "tamis/_core.abi3.so", site / "tamis/bin/tamis", *bundled]
    others = set().union(*map(needed, binaries)) - {path.name.split(".")[0] for path in bundled}
    assert {name for name in others if not name.startswith("ld-linux")} <= {"libc", "libm"}
    if shutil.which("dpkg"):
        notices = (site / "tamis/NOTICES").read_text()
        assert "Petri Lehtinen" in notices  # Jansson
        assert "University of Cambridge" in notices  # PCRE2


def make_sdist(repository, folder):
    for junk in ("data.arrow", "venv/pyvenv.cfg", "python/.env", "python/tamis/__pycache__/a.pyc"):
        (repository / junk).parent.mkdir(exist_ok=True)
        (repository / junk).touch()
    run(sys.executable, "-m", "build", "--sdist", "-n", "-o", folder, repository, cwd=folder)
    (sdist,) = folder.glob("tamis-*.tar.gz")
    with tarfile.open(sdist) as archive:
        files = {name.partition("/")[2] for name in archive.getnames()}
    committed = set(run("git", "-C", repository, "ls-files").splitlines())
    assert files - committed == {"PKG-INFO"}
    assert [name for name in files if name.startswith("tests/") or "__pycache__" in name] == []
    return sdist


# One test, as the second build comes from the cache of the first.
def test_from_a_git_url_and_from_the_sdist(tmp_path, compiler_cache, dataset):
    url = snapshot(tmp_path / "repository")
    run(*PIP, "install", *BUILD_FLAGS, "--target", tmp_path / "from-git", f"git+{url}")
    check_installed(tmp_path / "from-git", dataset)

    sdist = make_sdist(tmp_path / "repository", tmp_path)
    run(*PIP, "wheel", *BUILD_FLAGS, "--wheel-dir", tmp_path, sdist)
    (wheel,) = tmp_path.glob("tamis-*-cp311-abi3-*.whl")
    files = zipfile.ZipFile(wheel).namelist()
    assert {"tamis/py.typed", "tamis/_core.pyi", "tamis/_core.abi3.so", "tamis/NOTICES"} <= set(
        files
    )
    assert "tamis/spark/__init__.py" in files
    assert ("tamis/tamis-spark-sources.jar" in files) == bool(shutil.which("javac"))
    assert all(name.startswith(("tamis/", "tamis-")) for name in files)

    run(*PIP, "install", "--no-index", "--target", tmp_path / "from-wheel", repair(wheel))
    check_self_contained(tmp_path / "from-wheel")
    check_installed(tmp_path / "from-wheel", dataset)
