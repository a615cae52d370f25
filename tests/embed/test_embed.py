"""Each way of embedding Tamis, tried on examples/. The build that holds TAMIS_CLI is installed."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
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
    assert run(tmp_path / "engine_vectors").splitlines() == ["row 0: 250", "row 5: 640"]
    assert ("libtamis" in needed(tmp_path / "filter_batch")) == shared


def test_a_storage_of_the_engines_own(libraries, tmp_path):
    program, rows = tmp_path / "own_storage", pa.table({"n": range(9), "s": list("aAbBcCaAb")})
    pq.write_to_dataset(rows, tmp_path / "rows", partition_cols=["n"])
    flags = pkg_config(libraries, "tamis-formats")
    run(
        "cc",
        *STRICT,
        ROOT / "examples/own_storage.c",
        *flags,
        f"-Wl,-rpath,{libraries}",
        "-o",
        program,
    )
    assert run(program, tmp_path, "vault://rows", "n > 0 AND lower(s) = 'a'") == "3 rows\n"
    assert run(program, tmp_path, "vault://gone", "TRUE", status=1).startswith("vault://gone: ")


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
    public = [name for name in exported if not re.fullmatch(rf"tam_\w+@@{release}", name)]
    versions = ["tamis_0", "tamis_0", release]
    assert sorted(public) == sorted([*(f"{name}@@tamis_0" for name in declared), *versions])


def symbols(library, *flags):
    return set(re.findall(r"^[\w ]+ \w (\w+)", run("nm", *flags, library), re.MULTILINE))


def test_libtamis_formats_holds_no_copy_of_the_core(libraries):
    core = symbols(libraries / "libtamis.a", "--extern-only", "--defined-only")
    formats = libraries / "libtamis-formats.so"
    held = symbols(formats, "--defined-only")
    assert "tam_range_scalar" in core
    assert "tam_decompress" in held  # so it is not stripped
    assert core & held == set()
    assert "tam_arena_alloc" in symbols(formats, "--undefined-only")


@pytest.mark.parametrize("flags", [[], ["-fvisibility=hidden"]], ids=["default", "hidden"])
def test_a_host_library_exports_nothing_of_a_static_tamis(libraries, tmp_path, flags, dataset):
    """The host is linked with no flag that hides symbols, and takes in every object."""
    source, host = tmp_path / "host.c", tmp_path / "libhost.so"
    program = (FILTER_FILE / "filter_file.c").read_text()
    source.write_text(f'__attribute__((visibility("default"))) int main(int, char **);\n{program}')
    others = [f for f in pkg_config(libraries, "--static", "tamis-formats") if "-ltamis" not in f]
    archives = ["-Wl,--whole-archive", *libraries.glob("*.a"), "-Wl,--no-whole-archive"]
    run("cc", "-shared", "-fPIC", *flags, source, *archives, *others, "-o", host)
    assert symbols(host, "--dynamic", "--defined-only") == {"main"}

    run("cc", host, "-o", tmp_path / "program")
    dataset.check(tmp_path / "program")


def test_a_wholly_static_program_reads_files(libraries, tmp_path, dataset):
    flags = pkg_config(libraries, "--static", "tamis-formats")
    run("cc", "-static", FILTER_FILE / "filter_file.c", *flags, "-o", tmp_path / "program")
    dataset.check(tmp_path / "program")


def test_the_static_libraries_keep_to_their_prefixes(libraries):
    names = [
        n for a in libraries.glob("*.a") for n in symbols(a, "--extern-only", "--defined-only")
    ]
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
    dataset.check(build / "filter_file")
