"""Builds tamis-gate, for this tree or another revision, and gives it a place to run."""

import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
OUTPUT = ROOT / "build/perf-check"

# Run by this name, in a sandbox, so that no path of the machine reaches the stack or the heap.
DRIVER = "./tamis-gate"

# Every branch, as a shallow clone usually follows only one.
FETCH_HISTORY = (
    "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*', "
    "or give actions/checkout fetch-depth: 0"
)


class GateError(Exception):
    """The gate could not compare."""


def run(
    *command: str | Path, cwd: Path = ROOT, text: str = "", env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command with `text` as its input."""
    done = subprocess.run(command, cwd=cwd, input=text, env=env, capture_output=True, text=True)
    if done.returncode:
        said = [*done.stdout.splitlines(), *done.stderr.splitlines()]
        said = [line for line in said if not re.fullmatch(r"(totals: )?\d+", line)]
        heading = f"exit status {done.returncode} from {' '.join(map(str, command))}"
        raise GateError("\n".join([heading, *said[-30:]]))
    return done


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise GateError(f"{name} is not installed")


def has_history(root: Path) -> bool:
    """An export may lie inside another project's repository, whose commits are not ours."""
    return (root / ".git").exists()


def resolve(revision: str) -> str:
    if not has_history(ROOT):
        raise GateError("this tree has no git history to take a revision from")
    try:
        done = run(
            "git", "rev-parse", "--verify", "--end-of-options", revision + "^{commit}", cwd=ROOT
        )
    except GateError as error:
        if run("git", "rev-parse", "--is-shallow-repository", cwd=ROOT).stdout.strip() == "true":
            raise GateError(
                f"{revision!r} is no commit of this clone, which is shallow. Run {FETCH_HISTORY}"
            ) from None
        raise GateError(f"{revision!r} is no commit of this clone: {error}") from None
    return done.stdout.strip()


def export(commit: str) -> Path:
    """The tree of a commit. One from before the gate is given this tree's."""
    tree = OUTPUT / commit
    if tree.exists():
        return tree
    OUTPUT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=OUTPUT) as folder:
        archive, files = Path(folder, "tree.tar"), Path(folder, "tree")
        files.mkdir()
        run("git", "archive", "--output", archive, commit)
        run("tar", "-xf", archive, "-C", files)
        if not (files / "bench/gate").exists():
            shutil.copytree(HERE, files / "bench/gate")
            shutil.copy(ROOT / "bench/job.c", files / "bench")  # for the same inputs
            with (files / "CMakeLists.txt").open("a") as lists:
                lists.write("add_subdirectory(bench/gate)\n")
        files.rename(tree)
    return tree


def build(tree: Path, name: str, settings: Sequence[str]) -> Path:
    """Builds the driver in the tree's build/NAME, and returns that folder."""
    folder = tree / "build" / name
    print(f"Building {folder.relative_to(ROOT)}", flush=True)
    release = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF"]
    run("cmake", "-S", tree, "-B", folder, *release, *settings)
    run("ninja", "-C", folder, "tamis-gate")
    return folder


def cached_settings(folder: Path) -> dict[str, str]:
    """What decides how a build folder's code is compiled; nothing if it is yet to be made."""
    names = "CMAKE_(?:C_COMPILER|C_COMPILER_ARG1|C_FLAGS|TOOLCHAIN_FILE)"
    path = folder / "CMakeCache.txt"
    cache = path.read_text() if path.exists() else ""
    settings = dict(re.findall(rf"^({names}):\w+=(.*)$", cache, re.MULTILINE))
    # Of CC="ccache gcc", CMake keeps the second word apart, but takes both as a list.
    if words := settings.pop("CMAKE_C_COMPILER_ARG1", "").split():
        settings["CMAKE_C_COMPILER"] = ";".join([settings["CMAKE_C_COMPILER"], *words])
    return settings


def build_like(folder: Path, commit: str) -> Path:
    """Builds a commit's driver with the compiler and flags of a build folder."""
    settings = [f"-D{name}={value}" for name, value in cached_settings(folder).items()]
    # CMake drops the other settings when the compiler of a folder changes.
    digest = zlib.crc32(repr(settings).encode())
    return build(export(commit), f"{folder.name}-{digest:08x}", settings)


@contextmanager
def sandbox(build_folder: Path) -> Iterator[Path]:
    """A folder with the driver and its data."""
    with tempfile.TemporaryDirectory(prefix="tamis-gate-") as name:
        folder = Path(name)
        (folder / DRIVER).symlink_to(build_folder / DRIVER)
        shutil.copytree(HERE / "orders.lance", folder / "orders.lance")
        shutil.copy(HERE / "orders.parquet", folder)
        yield folder
