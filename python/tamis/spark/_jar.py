"""Finds the jar of the data source, which lies beside the extension."""

import errno
import hashlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pyspark

from tamis import _core
from tamis._arguments import failure

_PACKAGE = Path(_core.__file__).parent
_NAME = "tamis-spark.jar"
_NEEDS_JDK = "a JDK of Java 17 or later (default-jdk-headless on Debian)"


def _compile(sources: Path, jar: Path) -> None:
    """Makes the whole jar from one that has Java sources in place of classes."""
    home = os.environ.get("JAVA_HOME")
    javac = (home and shutil.which(f"{home}/bin/javac")) or shutil.which("javac")
    if not javac:
        raise failure(errno.ENOENT, f"the jar for Spark is compiled at first use, by {_NEEDS_JDK}")
    spark_jars = Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent, "jars")

    jar.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jar.parent) as scratch, zipfile.ZipFile(sources) as packed:
        tree = Path(scratch, "tree")
        packed.extractall(tree)
        flags = ["--release", "17", "-encoding", "UTF-8", "-proc:none", "-cp", f"{spark_jars}/*"]
        done = subprocess.run(
            [javac, *flags, *tree.rglob("*.java")], capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise failure(errno.EINVAL, f"cannot compile the jar for Spark: {done.stderr}")
        os.replace(shutil.make_archive(str(tree), "zip", tree), jar)


def jar_path() -> str:
    """Returns the path of the jar, as for Spark's `--jars`.

    pip builds the package from source before it installs PySpark. The first call then compiles the
    jar's classes, and keeps the result in the user's cache.
    """
    if (_PACKAGE / _NAME).exists():
        return str(_PACKAGE / _NAME)
    sources = _PACKAGE / "tamis-spark-sources.jar"
    if not sources.exists():
        raise failure(
            errno.ENOENT,
            f"this build of tamis has no jar for Spark: install {_NEEDS_JDK} and then tamis again, "
            "with `pip install --force-reinstall --no-cache-dir`, "
            "or use the wheel that `./dev package` makes",
        )
    key = hashlib.sha256(sources.read_bytes() + pyspark.__version__.encode()).hexdigest()[:32]
    jar = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tamis", key, _NAME)
    if not jar.exists():
        _compile(sources, jar)
    return str(jar)
