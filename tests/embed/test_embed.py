"""Each way of embedding Tamis, tried on examples/. The build that holds TAMIS_CLI is installed."""

import re
from pathlib import Path

import pytest
from building import BUILD, FILTER_FILE, ROOT, configure, needed, pkg_config, run, snapshot

EXAMPLE = ROOT / "examples/filter_batch.c"
EXAMPLE_OUTPUT = "rows: 0 2\nprices: 21.50 13.25\n"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installed copy that has since been moved."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libtamis.a")).parent


@pytest.mark.parametrize("shared", [False, True])
def test_find_package(prefix, tmp_path, shared):
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DBUILD_SHARED_LIBS={shared}"]
    configure(ROOT / "examples", tmp_path, *settings)
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "filter_batch") == EXAMPLE_OUTPUT
    assert ("libtamis" in needed(tmp_path / "filter_batch")) == shared


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["shared", "static"])
def test_pkg_config(libraries, tmp_path, linking):
    flags = pkg_config(libraries, *linking, "tamis")
    run("cc", *linking, EXAMPLE, *flags, "-o", tmp_path / "example")
    assert run(tmp_path / "example", env={"LD_LIBRARY_PATH": str(libraries)}) == EXAMPLE_OUTPUT


def test_the_cmake_in_the_docs(prefix, tmp_path):
    url = snapshot(tmp_path / "tamis")
    blocks = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.DOTALL)
    assert blocks
    for number, block in enumerate(blocks):
        (tmp_path / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(engine C)
            add_executable(engine "{EXAMPLE}")
            {block.replace("<url>", url).replace("<revision>", "HEAD")}
        """)
        configure(tmp_path, tmp_path / str(number), f"-DCMAKE_PREFIX_PATH={prefix}")
        assert "libtamis.a" in (tmp_path / f"{number}/build.ninja").read_text()


def test_libtamis_needs_only_the_c_runtime(libraries):
    others = needed(libraries / "libtamis.so") - {"libc", "libm", "libpthread"}
    assert [name for name in others if not name.startswith("ld-linux")] == []


def test_the_libraries_export_what_the_headers_declare(prefix, libraries):
    headers = "".join(path.read_text() for path in prefix.glob("include/tamis/*.h"))
    declared = re.findall(r"^TAMIS_API [^(]*?(\w+)\(", headers, re.MULTILINE)
    exported = [
        line.split()[-1]
        for library in libraries.glob("*.so")
        for line in run("nm", "--dynamic", "--defined-only", library).splitlines()
    ]
    release = "tamis_release_" + re.search(r'TAMIS_VERSION "(.*)"', headers)[1]
    versions = ["tamis_0", "tamis_0", release, f"tamis_private_release@@{release}"]
    assert sorted(exported) == sorted([*(f"{name}@@tamis_0" for name in declared), *versions])


def test_the_static_libraries_keep_to_their_prefixes(libraries):
    symbols = run("nm", "--extern-only", "--defined-only", *libraries.glob("*.a"))
    names = re.findall(r"^\w+ \w (\w+)$", symbols, re.MULTILINE)
    assert {name.split("_")[0] for name in names} == {"tam", "tamis"}


@pytest.mark.parametrize("language", [["-xc", "-std=c11"], ["-xc++", "-std=c++11"]], ids=" ".join)
def test_each_header_compiles_alone(prefix, language):
    for header in prefix.glob("include/tamis/*.h"):
        command = ["cc", *language, *STRICT, "-fsyntax-only", "-I", prefix / "include", "-"]
        run(*command, input=f"#include <tamis/{header.name}>\n")


@pytest.fixture
def bare_machine(tmp_path):
    """Settings under which CMake finds SIMDe and xxHash, no other library, and no C++ compiler."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    include = tmp_path / "root/usr/include"
    include.mkdir(parents=True)
    for name, entry in [("SIMDE", "simde"), ("XXHASH", "xxhash.h")]:
        folder = re.search(rf"TAMIS_{name}_INCLUDE_DIR:PATH=(.*)", cache)[1]
        (include / entry).symlink_to(Path(folder, entry))
    return [
        f"-DCMAKE_FIND_ROOT_PATH={tmp_path / 'root'}",
        "-DCMAKE_CXX_COMPILER=absent",
        *(f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")),
    ]


@pytest.mark.parametrize(
    ("off", "advice"),
    [("BUILD_TESTING", "-DTAMIS_FORMATS=OFF"), ("TAMIS_FORMATS", "-DBUILD_TESTING=OFF")],
)
def test_a_missing_library_comes_with_advice(bare_machine, tmp_path, off, advice):
    assert advice in configure(ROOT, tmp_path / "build", *bare_machine, f"-D{off}=OFF", status=1)


def test_the_core_alone_needs_nothing_more(bare_machine, tmp_path):
    configure(ROOT, tmp_path / "build", *bare_machine, "-DBUILD_TESTING=OFF", "-DTAMIS_FORMATS=OFF")
    assert "libtamis.so" in run("ninja", "-C", tmp_path / "build", "-n")


def test_fetch_content(bare_machine, tmp_path, compiler_cache, dataset):
    url, build = snapshot(tmp_path / "tamis"), tmp_path / "build"
    configure(ROOT / "examples", build, *bare_machine, f"-DTAMIS_GIT_URL={url}", "-DTAMIS_SIMD=OFF")
    run("cmake", "--build", build)
    assert run(build / "filter_batch") == EXAMPLE_OUTPUT

    # The parent's settings are its own.
    cache = (build / "CMakeCache.txt").read_text()
    assert "\nCMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "\nBUILD_TESTING:" not in cache
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()

    # With the formats too. At the same depth, the core comes from the compiler's cache.
    build = tmp_path / "with-formats"
    configure(FILTER_FILE, build, f"-DTAMIS_GIT_URL={url}", "-DTAMIS_SIMD=OFF")
    run("cmake", "--build", build)
    dataset.check(build / "filter_file", dataset.path, dataset.where)
