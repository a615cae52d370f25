"""Fixtures for the tests of the Python package, which PYTHONPATH or an install provides."""

import os

import pytest
from helpers import available_tiers
from race import s3_server

os.environ.update(s3_server.ENVIRONMENT)


@pytest.fixture(params=available_tiers())
def tier(request, monkeypatch):
    monkeypatch.setenv("TAMIS_ISA", request.param)
    return request.param


@pytest.fixture(scope="session")
def s3():
    """A server with one bucket, called `bucket`."""
    with s3_server.serve() as client:
        yield client
