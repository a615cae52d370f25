import sys

import pytest
from extension import ROOT, connect

# For its random tables.
sys.path.append(str(ROOT / "tests/python"))


@pytest.fixture
def database():
    with connect() as connection:
        yield connection
