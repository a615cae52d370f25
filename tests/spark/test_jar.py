"""The jar of a package that was built without PySpark, or without a JDK."""

import zipfile
from pathlib import Path

import pytest
import tamis
from tamis.spark import _jar, jar_path

JAVA = Path(__file__).parents[2] / "engines/spark/java"


def files(jar):
    return {name for name in zipfile.ZipFile(jar).namelist() if not name.endswith(("/", ".java"))}


def test_sources_are_compiled_once(tmp_path, monkeypatch):
    whole = jar_path()
    with zipfile.ZipFile(tmp_path / "tamis-spark-sources.jar", "w") as sources:
        for name in files(whole):
            if not name.endswith(".class"):
                sources.writestr(name, zipfile.ZipFile(whole).read(name))
        for source in JAVA.rglob("*.java"):
            sources.write(source, source.relative_to(JAVA))
    monkeypatch.setattr(_jar, "_PACKAGE", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    assert files(jar_path()) == files(whole)
    monkeypatch.delattr(_jar, "_compile")
    assert Path(jar_path()).is_relative_to(tmp_path / "cache")


def test_a_build_without_a_jdk_says_how_to_get_the_jar(tmp_path, monkeypatch):
    monkeypatch.setattr(_jar, "_PACKAGE", tmp_path)
    with pytest.raises(tamis.Error, match="no jar for Spark: install a JDK"):
        jar_path()
