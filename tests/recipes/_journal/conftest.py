import pytest

from tests.support.conversation import Conversation


@pytest.fixture
def claude(project, monkeypatch):
    project.write({"a.py": "a\n", "src/b.py": "b\n", ".gitignore": ".env\nbuild/\n"}).commit()
    return Conversation(project, monkeypatch, "gate")


@pytest.fixture
def other(project, claude):
    """A second conversation in the same checkout."""
    return Conversation(project, recipe="gate")
