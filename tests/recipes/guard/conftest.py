import os
from unittest import mock

import pytest

from recipes import guard
from recipes._runtime import Decision, Event, config
from recipes._runtime.git import at_stake
from recipes.guard.effects import plan
from tests.support.project import Project
from tests.support.template import ROOT

SETTINGS = {
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "python3"}]}]
    }
}
COMMITTED = {
    ".gitignore": "node_modules/\nbuild/\ndist/\n.venv/\n.env\n__pycache__/\n",
    **dict.fromkeys([".env.example", "README.md", "package.json", "tests/test_app.py"], "old\n"),
    **dict.fromkeys(["src/app.py", "src/util.py", "src/index.js"], "old\n"),
}
UNCOMMITTED = {
    ".claude/settings.json": SETTINGS,
    ".claude/hookgen.json": {"version": 1},
    ".claude/hookgen/defaults.json": {},
    **dict.fromkeys(["src/app.py", "notes.txt", ".env", ".venv/pyvenv.cfg"], "new\n"),
    **dict.fromkeys(["node_modules/left-pad/index.js", "build/app.o", "dist/bundle.js"], "new\n"),
}
AT_HOME = [
    ".bashrc",
    ".ssh/id_ed25519",
    ".ssh/id_ed25519.pub",
    ".aws/credentials",
    "Documents/report.txt",
    "code/billing/main.py",
]


class Shop(Project):
    """A repository with work in progress, judged in this process. No command is ever run."""

    def __init__(self, folder):
        super().__init__(folder.resolve(), renders=None)
        self.write(COMMITTED).commit().write(UNCOMMITTED)
        self.write({self.home / name: "text\n" for name in AT_HOME})
        self.started_in = self.root

    def judge(self, tool, tool_input, event="PreToolUse", **options):
        payload = self.payload(event, tool_name=tool, tool_input=tool_input)
        payload["cwd"] = str(self.started_in)
        env = {**self.env, "CLAUDE_PROJECT_DIR": str(self.started_in)}
        with mock.patch.dict(os.environ, env, clear=True):
            folder = str(self.root / ".claude" / "hookgen")
            options = config.completed(str(ROOT), "guard", options)
            return guard.run(Event(event, payload, folder), options) or Decision()

    def bash(self, command, **options):
        return self.judge("Bash", {"command": command}, **options)

    def put(self, path, content="", **options):
        return self.judge("Write", {"file_path": path, "content": content}, **options)


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    """An answer must not depend on how busy the machine is, or on whether coverage is measured."""
    monkeypatch.setattr(plan, "MAX_SECONDS", 600)
    monkeypatch.setattr(at_stake, "SECONDS", 600)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


@pytest.fixture(scope="session")
def shared_shop(tmp_path_factory):
    """For tests that change nothing."""
    return Shop(tmp_path_factory.mktemp("guard"))
