"""A build folder that CMake made under another CC or CFLAGS is never taken for a current one."""

import shutil
import subprocess

import pytest
from gate import settings, timer
from gate.driver import GateError


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Has CMake make build/NAME with one environment, and leaves another."""
    monkeypatch.setattr(settings, "ROOT", tmp_path)
    monkeypatch.setattr(timer, "ROOT", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(p C)")

    def set_environment(variables):
        for name in ("CC", "CFLAGS"):
            monkeypatch.delenv(name, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    def run(name, then, now):
        folder = tmp_path / "build" / name
        set_environment(then)
        quick = ["-GNinja", "-DCMAKE_C_COMPILER_FORCED=ON"]
        subprocess.run(["cmake", "-S", tmp_path, "-B", folder, *quick], check=True)
        set_environment(now)
        return folder

    return run


@pytest.mark.parametrize(
    ("then", "now", "message"),
    [
        ({}, {"CFLAGS": "-O1"}, "no flags, but CFLAGS is '-O1'"),
        ({"CFLAGS": "-O1"}, {}, "the flags '-O1', but CFLAGS is not set"),
        ({}, {"CC": "clang"}, "but CC is 'clang'"),
        ({"CC": "gcc -fwrapv"}, {}, "gcc -fwrapv, but CC is not set"),
    ],
)
def test_a_change_is_refused_until_the_folder_is_removed(configure, then, now, message):
    folder = configure("release", then, now)
    with pytest.raises(GateError, match=f"{message}.*rm -r build/release"):
        settings.require_current(folder)
    shutil.rmtree(folder)
    settings.require_current(folder)


@pytest.mark.parametrize("variables", [{}, {"CC": "gcc -fwrapv", "CFLAGS": " -O1  -DA='b c' "}])
def test_the_same_settings_pass(configure, variables):
    folder = configure("release", variables, variables)
    assert settings.compiler_change(folder) is None
    assert settings.flags_change(folder) is None


def test_the_timed_build_follows_the_compiler(configure, monkeypatch):
    monkeypatch.setattr(timer, "build", lambda *_: None)
    folder = configure("timed", {}, {})
    timer.build_timed()
    assert folder.exists()
    monkeypatch.setenv("CC", "clang")
    timer.build_timed()
    assert not folder.exists()
