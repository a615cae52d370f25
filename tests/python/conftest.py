"""Fixtures for the tests of the Python package, which PYTHONPATH or an install provides."""

import pytest
from helpers import available_tiers


@pytest.fixture(params=available_tiers())
def tier(request, monkeypatch):
    monkeypatch.setenv("TAMIS_ISA", request.param)
    return request.param
