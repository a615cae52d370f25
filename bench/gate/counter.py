"""Counts each case: the instructions of AVX2 under callgrind and of NEON under qemu, and the
modelled cycles of AVX-512."""

import os
import platform
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from . import loops
from .driver import DRIVER, HERE, ROOT, GateError, cached_settings, program, run, sandbox
from .selection import Selection

# The tiers that run the benchmarks. The cases of the other are its functions; see loops.py.
EMULATED = ("avx2", "neon")
TIERS = (*EMULATED, "avx512")

# The cases of scans.c. Unlike kernels they allocate, so their counts depend on the heap's state.
ALLOCATING = ("filter/", "scan/", "zonemap/")

# Above these sizes glibc copies with `rep movsb`, which callgrind counts once for each byte, or
# with stores that it chooses by the size of the cache.
TUNABLES = ":".join(
    f"glibc.cpu.x86_{name}_threshold={1 << 30}"
    for name in ("rep_movsb", "rep_stosb", "non_temporal")
)


@dataclass(frozen=True)
class Count:
    instructions: int
    rows: int


@dataclass(frozen=True)
class Counts:
    toolchain: str
    cases: dict[str, Count]
    # The slots that a lower tier fills. Counts alone would miss a new one, as a scalar loop can
    # take fewer instructions and yet more time.
    fallbacks: tuple[str, ...] = ()

    def only(self, selection: Selection) -> "Counts":
        return replace(self, cases={k: v for k, v in self.cases.items() if k in selection})


def parse_counts(cases: list[str], log: str, rows: str) -> dict[str, Count]:
    """The log has a total at each mark: one before a case, and then the case's own."""
    totals = re.findall(r"^totals: (\d+)$", log, re.MULTILINE)[1::2]
    if len(totals) != len(cases) or "0" in totals:
        raise GateError(f"expected {len(cases)} counts above zero, but the counter gave {totals}")
    return {
        case: Count(int(total), int(n))
        for case, total, n in zip(cases, totals, rows.split(), strict=True)
    }


class Emulator:
    """Runs the driver on a CPU that is the same everywhere, and without the user's environment."""

    def __init__(self, tier: str, folder: Path) -> None:
        self.tier, self.folder = tier, folder
        if tier == "avx2":
            # On any CPU with AVX2, valgrind poses as the same Haswell. Debian wraps it in a script,
            # whose shell would put the folder's path in the environment.
            valgrind = shutil.which("valgrind.bin") or program("valgrind")
            self.command = [valgrind, "--quiet", "--command-line-only=yes"]
            self.env = {"GLIBC_TUNABLES": TUNABLES}
        else:
            self.command = [program("qemu-aarch64"), "-cpu", "neoverse-n1"]
            self.env = {}
            if platform.machine() != "aarch64":
                (folder / "arm").symlink_to(ROOT / "build/arm64-root")
                libraries = "arm/usr/lib/aarch64-linux-gnu:arm/lib/aarch64-linux-gnu"
                self.command += ["-L", "/usr/aarch64-linux-gnu"]
                self.command += ["-E", f"LD_LIBRARY_PATH={libraries}"]
        if libraries := os.environ.get("LD_LIBRARY_PATH", ""):
            self.env["LD_LIBRARY_PATH"] = libraries

    def ask(self, question: str) -> list[str]:
        tool = ["--tool=none"] if self.tier == "avx2" else []
        done = run(*self.command, *tool, DRIVER, question, cwd=self.folder, env=self.env)
        return done.stdout.splitlines()

    def count(self, cases: list[str]) -> dict[str, Count]:
        if self.tier == "avx2":
            tool = ["--tool=callgrind", "--dump-before=gate_mark", "--combine-dumps=yes"]
            tool += ["--dump-line=no", "--callgrind-out-file=log"]
        else:
            tool = ["-plugin", self.build_plugin()]
        (self.folder / "log").unlink(missing_ok=True)
        lines = "".join(f"{self.tier} {case}\n" for case in cases)
        done = run(*self.command, *tool, DRIVER, "count", cwd=self.folder, text=lines, env=self.env)
        log = (self.folder / "log").read_text() if self.tier == "avx2" else done.stderr
        return parse_counts(cases, log, done.stdout)

    def build_plugin(self) -> str:
        banner = run(self.command[0], "--version").stdout
        version = 1 if re.search(r"version [0-8]\.", banner) else 2
        flags = ["-O2", "-Wall", "-Wextra", "-shared", "-fPIC", f"-DPLUGIN_VERSION={version}"]
        run(program("gcc"), *flags, HERE / "qemu_counter.c", "-o", self.folder / "counter.so")
        return "./counter.so"


def describe_system(build_folder: Path) -> str:
    """Distributions give one version of a compiler different defaults."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    flags = cached_settings(build_folder).get("CMAKE_C_FLAGS", "")
    return " ".join([release.get("ID", "linux"), release.get("VERSION_ID", ""), *flags.split()])


def parse_fallbacks(slots: list[str]) -> tuple[str, ...]:
    if idle := [line for line in slots if line.startswith("idle: ")]:
        raise GateError("\n  ".join(["a table in bench/ needs a case for each of these:", *idle]))
    return tuple(sorted(line.removeprefix("fallback: ") for line in slots))


def processes(cases: list[str], selection: Selection) -> list[list[str]]:
    """What each process runs. A case that allocates always comes after the same others, chosen or
    not, so that it finds the same heap. A process for each would add half a second a case."""
    chosen = selection.among(cases)
    kernels = [case for case in chosen if not case.startswith(ALLOCATING)]
    allocating = [case for case in cases if case.startswith(ALLOCATING)]
    while allocating and allocating[-1] not in chosen:
        allocating.pop()
    return [each for each in (kernels, allocating) if each]


def model(build_folder: Path, selection: Selection) -> Counts:
    cycles = loops.model(build_folder)
    toolchain = f"{loops.toolchain(build_folder)}, {describe_system(build_folder)}"
    return Counts(toolchain, {case: Count(cycles[case], 1) for case in selection.among([*cycles])})


def count(tier: str, build_folder: Path, selection: Selection) -> Counts:
    if tier not in EMULATED:
        return model(build_folder, selection)
    cases: dict[str, Count] = {}
    with sandbox(build_folder) as folder:
        emulator = Emulator(tier, folder)
        toolchain = f"{emulator.ask('toolchain')[0]}, {describe_system(build_folder)}"
        fallbacks = parse_fallbacks(emulator.ask("slots"))
        for each in processes(emulator.ask("cases"), selection):
            cases |= emulator.count(each)
    return Counts(toolchain, cases, fallbacks).only(selection)
