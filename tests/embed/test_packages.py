"""The tarball and the .deb of the build that holds TAMIS_CLI, unpacked outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from building import BUILD, FILTER_FILE, ROOT, configure, needed, pkg_config, run

needs_dpkg = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="no dpkg-shlibdeps")


def pack(generator, folder, pattern):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    shutil.rmtree(folder / "_CPack_Packages")
    (package,) = folder.glob(pattern)
    return package


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    return pack("DEB", tmp_path_factory.mktemp("deb"), "tamis_*.deb")


@pytest.fixture(scope="module")
def deb_prefix(deb):
    run("dpkg-deb", "--raw-extract", deb, deb.with_name("root"))
    return deb.with_name("root") / "usr"


@pytest.fixture(scope="module")
def tarball_prefix(tmp_path_factory):
    tarball = pack("TGZ", tmp_path_factory.mktemp("tarball"), "tamis-*-linux-*.tar.gz")
    prefix = tmp_path_factory.mktemp("opt") / "any name"
    prefix.mkdir()
    run("tar", "--extract", "--file", tarball, "--directory", prefix, "--strip-components=1")
    return prefix


@pytest.fixture(params=["tarball", pytest.param("deb", marks=needs_dpkg)])
def prefix(request):
    return request.getfixturevalue(f"{request.param}_prefix")


def libraries(prefix):
    return next(prefix.rglob("libtamis.a")).parent


def test_the_tool(prefix, dataset):
    dataset.check_tool(prefix / "bin/tamis")


@pytest.mark.parametrize("shared", [False, True], ids=["static", "shared"])
def test_cmake(prefix, dataset, tmp_path, shared):
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DBUILD_SHARED_LIBS={shared}"]
    configure(FILTER_FILE, tmp_path, *settings)
    run("cmake", "--build", tmp_path)
    dataset.check(tmp_path / "filter_file")
    assert ("libtamis-formats" in needed(tmp_path / "filter_file")) == shared


def test_pkg_config(prefix, dataset, tmp_path):
    flags = [*pkg_config(libraries(prefix), "tamis-formats"), f"-Wl,-rpath,{libraries(prefix)}"]
    run("cc", FILTER_FILE / "filter_file.c", *flags, "-o", tmp_path / "filter_file")
    dataset.check(tmp_path / "filter_file")


def test_the_loader_refuses_libraries_of_two_releases(tarball_prefix, dataset, tmp_path):
    folder = libraries(tarball_prefix)
    flags = pkg_config(folder, "tamis-formats")
    run("cc", FILTER_FILE / "filter_file.c", *flags, "-o", tmp_path / "filter_file")
    library = (folder / "libtamis.so").read_bytes()
    release = re.search(rb"tamis_release_[0-9.]+", library)[0]
    (tmp_path / "libtamis.so.0").write_bytes(library.replace(release, release[:-1] + b"x"))

    env = {"LD_LIBRARY_PATH": f"{tmp_path}:{folder}"}
    refusal = run(tmp_path / "filter_file", dataset.paths[0], "true", env=env, status=1)
    assert f"version `{release.decode()}' not found" in refusal


def test_contents(prefix):
    for binary in [prefix / "bin/tamis", *libraries(prefix).glob("*.so")]:
        assert ".symtab" not in run("readelf", "--sections", binary)
    for name in ("libtamis.so.0", "libtamis-formats.so.0"):
        assert f"soname: [{name}]" in run("readelf", "--dynamic", libraries(prefix) / name)
    notices = (prefix / "share/doc/tamis/NOTICES").read_text()
    assert "Permission is hereby granted" in notices
    assert "Yann Collet" in notices

    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert [path for path in files if bytes(ROOT) + b"/build" in path.read_bytes()] == []


def test_the_links_of_the_installed_manual(prefix):
    manual = prefix / "share/doc/tamis"
    pages = [manual / "README.md", *manual.glob("docs/*.md")]
    assert manual / "docs/embedding.md" in pages
    for page in pages:
        for file in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / file).exists(), page


def test_the_libraries_are_small(tarball_prefix):
    sizes = {path.name: path.stat().st_size for path in libraries(tarball_prefix).glob("*.so")}
    assert sizes["libtamis.so"] < 2_250_000
    assert sizes["libtamis-formats.so"] < 725_000


@needs_dpkg
def test_the_deb_follows_debian(deb, deb_prefix):
    assert libraries(deb_prefix) == deb_prefix / "lib" / run("cc", "-print-multiarch").strip()
    assert (deb_prefix / "../DEBIAN/triggers").read_text() == "activate-noawait ldconfig\n"

    entries = run("dpkg-deb", "--field", deb, "Depends").split(",")
    architecture = run("dpkg", "--print-architecture").strip()
    packages = {entry.split()[0] for entry in entries}
    assert "tzdata" in packages
    depends = [f"{package}:{architecture}" for package in packages - {"tzdata"}]
    brought = {Path(file).name.split(".")[0] for file in run("dpkg", "-L", *depends).splitlines()}
    for binary in [deb_prefix / "bin/tamis", *libraries(deb_prefix).glob("*.so")]:
        assert needed(binary) - brought <= {"libtamis"}


@needs_dpkg
def test_cmake_finds_the_deb_through_the_link_to_usr_lib(deb_prefix, tmp_path):
    (tmp_path / "lib").symlink_to(deb_prefix / "lib")
    configure(FILTER_FILE, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}")
    assert f"{deb_prefix}/include" in (tmp_path / "build/build.ninja").read_text()
