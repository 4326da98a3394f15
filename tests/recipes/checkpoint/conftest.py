import pytest

from tests.support.conversation import Conversation

COMMITTED = {
    "a.py": "a\n",
    "src/b.py": "b\n",
    ".gitignore": ".env\n*.db\n*.log\nbuild/\ndata/\nnode_modules/\n",
}
UNCOMMITTED = {
    "a.py": "a\nthe user's edit\n",
    "notes/draft.md": "one\ntwo\nthree\n",
    ".env": "A=1\n",
}


@pytest.fixture
def claude(project, monkeypatch):
    """A conversation in a repository that has an edit, an untracked file and an ignored one."""
    project.write(COMMITTED).commit().write(UNCOMMITTED)
    (project.root / ".env").chmod(0o600)
    return Conversation(project, monkeypatch)
