"""What CMake makes of the libraries and generators that it finds."""

import re
import shutil

import pytest
from building import ROOT, configure

PLAIN = ["-DBUILD_TESTING=OFF", "-DTAMIS_SIMD=OFF"]


def numbered(prefix, last):
    def macros(version):
        parts = zip(["MAJOR", "MINOR", last], version.split("."), strict=True)
        return "".join(f"#define {prefix}_VERSION_{part}    {value}\n" for part, value in parts)

    return macros


def quoted(prefix):
    return lambda version: f'#define {prefix}_VERSION\t"{version}"\n'


def pcre2_macros(version):
    major, minor = version.split(".")
    return f"#define PCRE2_MAJOR  {major}\n#define PCRE2_MINOR  {minor}\n"


# Each library's header, how that states a version, one that is too old, and the oldest to pass.
LIBRARIES = {
    "SIMDe": ("simde/simde-common.h", numbered("SIMDE", "MICRO"), "0.7.0", "0.7.2"),
    "xxHash": ("xxhash.h", numbered("XXH", "RELEASE"), "0.7.4", "0.8.0"),
    "zstd": ("zstd.h", numbered("ZSTD", "RELEASE"), "1.3.8", "1.4.0"),
    "lz4": ("lz4.h", numbered("LZ4", "RELEASE"), "1.7.5", "1.8.0"),
    "jansson": ("jansson.h", quoted("JANSSON"), "2.7", "2.11"),
    "protobuf-c": ("protobuf-c/protobuf-c.h", quoted("PROTOBUF_C"), "0.15", "1.0.0"),
    "pcre2-8": ("pcre2.h", pcre2_macros, "10.31", "10.32"),
}


def prefix_with(prefix, header, text):
    path = prefix / "include" / header
    path.parent.mkdir(parents=True)
    path.write_text(f"/* The licence. */\n{text}")
    return f"-DCMAKE_PREFIX_PATH={prefix}"


def unwrapped(message):
    return " ".join(message.split())


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_that_is_too_old_is_named(tmp_path, name):
    header, macros, old, oldest = LIBRARIES[name]
    build = tmp_path / "build"
    setting = prefix_with(tmp_path / "old", header, macros(old))
    message = unwrapped(configure(ROOT, build, *PLAIN, setting, status=1))
    path = tmp_path / "old/include" / header
    assert f"needs {name} {oldest} or later, but {path} is of version {old}." in message

    # Following the advice works in the same build folder.
    configure(ROOT, build, *PLAIN, prefix_with(tmp_path / "new", header, macros(oldest)))
    assert str(tmp_path / "new/include") in (build / "build.ninja").read_text()


def test_the_docs_give_the_oldest_versions():
    page = (ROOT / "docs/install.md").read_text().lower()
    for name, (*_, oldest) in LIBRARIES.items():
        assert re.search(rf"^\| {name.lower()} \| {oldest} \|", page, re.MULTILINE), name


def test_protoc_with_a_plugin_stands_in_for_protoc_c(tmp_path):
    """As conda-forge ships protobuf-c: the system's own protoc-c comes later in the search."""
    (tmp_path / "bin").mkdir()
    # The program acts as a plugin unless it is called protoc-c.
    (tmp_path / "bin/protoc-gen-c").symlink_to(shutil.which("protoc-gen-c"))
    configure(ROOT, tmp_path / "build", *PLAIN, f"-DCMAKE_PREFIX_PATH={tmp_path}")
    assert f"={tmp_path}/bin/protoc-gen-c\n" in (tmp_path / "build/CMakeCache.txt").read_text()
    generated = tmp_path / "build/generated/formats/lance/lance.pb-c.h"
    assert "tam_lance__manifest__unpack" in generated.read_text()
