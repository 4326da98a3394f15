import pytest

from tests.support.formatting import provide


@pytest.fixture
def bare(project):
    """Every language is chosen, and nothing is configured or installed."""
    return project.install("format", "lint")


@pytest.fixture
def ruffed(bare):
    return provide(bare, "ruff").write({"ruff.toml": '[lint]\nselect = ["E", "F", "ARG"]\n'})
