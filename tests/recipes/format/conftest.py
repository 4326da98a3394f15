import pytest

from tests.support.formatting import RUFF, provide


@pytest.fixture
def bare(project):
    """Every language is chosen, and nothing is configured or installed."""
    return project.install("format")


@pytest.fixture
def ruffed(bare):
    return provide(bare, "ruff").write(RUFF)
