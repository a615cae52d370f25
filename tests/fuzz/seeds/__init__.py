"""Small, valid inputs for the fuzz targets, from the generators of the other tests."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
sys.path += [str(TESTS / "cli"), str(TESTS / "python")]
