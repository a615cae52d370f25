"""The cache of clean results never hides a finding."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "support/tidy.py"
SETTINGS = "{Checks: '-*,misc-unused-parameters', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
CLEAN = "static inline int twice(int x) { return x + x; }\n"
FAULTY = "static inline int twice(int x) { return 2; }\n"

pytestmark = pytest.mark.skipif(not shutil.which("clang-tidy"), reason="no clang-tidy")


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "a clone"
    (root / "build").mkdir(parents=True)
    (root / ".clang-tidy").write_text(SETTINGS)
    (root / "a.h").write_text(CLEAN)
    (root / "a.c").write_text(f'#ifdef FAULT\n{FAULTY}#else\n#include "a.h"\n#endif\n')
    (root / "b.c").write_text("int b(int x) { return x - x; }\n")
    assert tidy(root) == "0 unchanged, 2 clean, 0 with findings"
    return root


def tidy(root, flags=""):
    commands = [
        {
            "directory": f"{root}/build",
            "command": f'cc {flags} -o x.o -c "{file}"',
            "file": str(file),
        }
        for file in sorted(root.glob("*.c"))
    ]
    (root / "build/compile_commands.json").write_text(json.dumps(commands))
    command = [sys.executable, SCRIPT, "build", root.with_name("cache")]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    summary = done.stdout.splitlines()[-1].removeprefix("Files: ")
    assert (done.returncode == 0) == summary.endswith(" 0 with findings")
    return summary


def test_another_clone_checks_nothing_again(project):
    clone = project.rename(project.with_name("another clone"))
    assert tidy(clone) == "2 unchanged, 0 clean, 0 with findings"


@pytest.mark.parametrize(
    ("file", "text"), [("a.c", FAULTY), ("a.h", FAULTY), ("a.h", '#include "absent.h"\n')]
)
def test_a_finding_shows_every_time(project, file, text):
    (project / file).write_text(text)
    for _ in range(2):
        assert tidy(project) == "1 unchanged, 0 clean, 1 with findings"


def test_other_flags_check_again(project):
    assert tidy(project, "-DFAULT") == "0 unchanged, 1 clean, 1 with findings"


def test_other_settings_check_again(project):
    (project / ".clang-tidy").write_text(SETTINGS.replace("-*,", "-*,misc-redundant-expression,"))
    assert tidy(project) == "0 unchanged, 1 clean, 1 with findings"
