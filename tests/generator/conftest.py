import pytest

from tests.support.project import Project


@pytest.fixture
def forked(monkeypatch):
    """Makes `project.hookgen` fork, which saves most of a second at each call."""
    from tests.support.forked import hookgen

    monkeypatch.setattr(Project, "hookgen", hookgen)
