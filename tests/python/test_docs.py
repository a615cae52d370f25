"""The examples in the docs run, and print what they show.

docs/contributing/development.md has the rules.
"""

import os
import re
import subprocess
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
import tamis

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("TAMIS_CLI", ROOT / "build/release/tamis")).resolve().parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]
EXAMPLES = {
    page: blocks
    for page in PAGES
    if page != "docs/spark.md"  # tests/spark has the cluster for it
    and (blocks := BLOCK.findall((ROOT / page).read_text()))
}


def expect(command, shown):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"},
    )
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), done.stdout, re.DOTALL), (
        f"$ {command}\n{done.stdout}"
    )
    assert bool(done.returncode) == shown.startswith("tamis:"), command


def run_c(code, shown):
    if "int main(" not in code:
        assert code in (ROOT / "tests/kernels/checks.c").read_text()
        return
    Path("example.c").write_text(code)
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/include"]
    link = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-ltamis-formats", "-ltamis"]
    subprocess.run(["cc", *strict, "example.c", *link], check=True)
    expect("./a.out", shown)


def run_console(session):
    assert session.startswith("$ ")
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        expect(*step.split("\n", 1))


def run_filters(lines):
    orders = duckdb.connect().from_arrow(pa.ipc.open_file("orders.arrow").read_all())
    for where in lines.splitlines():
        assert tamis.scan("orders.arrow", where).count() == len(orders.filter(where)) > 0, where


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "orders.arrow"
    subprocess.run([BUILD / "tamis-demo", path], stdout=subprocess.DEVNULL, check=True)
    return path


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples(page, orders, tmp_path, monkeypatch):
    # What ./dev demo leaves. The README starts at the root, and the other pages in that folder.
    demo = tmp_path / "build/demo"
    demo.mkdir(parents=True)
    (demo / "orders.arrow").hardlink_to(orders)
    (demo / "tamis").symlink_to(BUILD / "tamis")
    monkeypatch.chdir(tmp_path if page == "README.md" else demo)

    variables = {}
    for kind, code, shown in EXAMPLES[page]:
        assert kind == "c" or not shown
        if kind == "c":
            run_c(code, shown)
        elif kind == "console":
            run_console(code)
        elif kind == "python":
            exec(code, variables)
        elif kind == "sql":
            run_filters(code)
        else:
            assert kind in ("sh", "cmake", "yaml")
            assert not re.search(r"\btamis (scan|explain|plan|run|schema|zonemap|cpu)\b", code)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    page = ROOT / page
    prose = BLOCK.sub("", page.read_text())
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= set(re.findall(r"\]\(([^)#]*)", (ROOT / "README.md").read_text()))


@pytest.mark.parametrize("page", [page for page in PAGES if "contributing" in page])
def test_the_files_and_names_that_a_page_cites_exist(page):
    quoted = re.findall(r"`([^`\n]+)`", BLOCK.sub("", (ROOT / page).read_text()))
    headers = "".join(
        header.read_text()
        for folder in ROOT.iterdir()
        if (folder / "CMakeLists.txt").exists()
        for header in folder.rglob("*.h")
    )
    for text in quoted:
        if re.fullmatch(r"\w+/[\w/]+\.(c|h|py|txt)", text):
            assert (ROOT / text).exists(), text
        for name in re.findall(r"\btam_\w+|\bTAM_\w+", text):
            assert re.search(rf"\b{name}\b", headers), name
