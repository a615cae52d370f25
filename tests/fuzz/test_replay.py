"""The fuzz targets on their seeds, and on the inputs with which they once found a fault."""

import os
import subprocess
from pathlib import Path

import pytest
from seeds.queries import write_sample
from seeds.write import TARGETS, write_seeds

MEMORY_LIMIT = "max_allocation_size_mb=256"  # as in ./dev fuzz
HERE = Path(__file__).parent
TOOL = Path(os.environ.get("TAMIS_CLI", HERE.parents[1] / "build/release/tamis")).resolve()


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """Returns what a target made of each file in a folder."""
    sample = write_sample(tmp_path_factory.mktemp("fuzz") / "sample.arrow")

    def replay(target, folder):
        names = sorted(path.name for path in folder.iterdir())
        done = subprocess.run(
            [TOOL.parent / "tests/fuzz/tamis-replay", target, *names],
            cwd=folder,
            env=os.environ | {"TAMIS_FUZZ_SAMPLE": str(sample), "ASAN_OPTIONS": MEMORY_LIMIT},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, f"{done.stdout[-200:]}\n{done.stderr}"
        outcomes = dict(line.split(": ", 1) for line in done.stdout.splitlines())
        assert names
        assert list(outcomes) == names
        return outcomes

    return replay


@pytest.mark.parametrize("target", TARGETS)
def test_seeds_are_accepted(replay, tmp_path, target):
    """One that is refused would not take the fuzzer where it is meant to."""
    write_seeds(tmp_path, target, TOOL)
    for name, outcome in replay(target, tmp_path).items():
        assert (outcome == "accepted") != name.startswith("stale"), (name, outcome)


@pytest.mark.parametrize("folder", sorted(HERE.glob("findings/*")), ids=lambda path: path.name)
def test_findings_do_no_harm(replay, folder):
    replay(folder.name, folder)
