"""Plays turns through the `checkpoint` recipe and runs `undo`, all in this process."""

import contextlib
import io
import json
import os
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from recipes import _turn, checkpoint
from recipes._runtime import BadInput, Decision, Event, config, verbs
from recipes.checkpoint.store import Store
from tests.support.template import ROOT


@dataclass
class Ran:
    status: int
    text: str


def enter(project, monkeypatch):
    """Give this process, and the git that it starts, the project's environment and no other."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in {**project.env, "CLAUDE_PROJECT_DIR": str(project.root)}.items():
        monkeypatch.setenv(name, value)


class Conversation:
    def __init__(self, project, monkeypatch):
        self.project = project
        self.options = {}
        self.cwd = project.root
        enter(project, monkeypatch)

    def event(self, name, **fields):
        payload = self.project.payload(name, **{"cwd": str(self.cwd), **fields})
        event = Event(name, payload, str(self.project.root / ".claude" / "hookgen"))
        options = config.completed(str(ROOT), "checkpoint", dict(self.options))
        event.config = {"recipes": ["checkpoint"], "checkpoint": options}
        return event

    def send(self, name, **fields):
        """What the user is told."""
        event = self.event(name, **fields)
        if name != "PreToolUse":
            _turn.run(event, {})
        decision = checkpoint.run(event, event.config["checkpoint"]) or Decision()
        assert not decision.verdict and not decision.context
        return decision.message

    def prompt(self, text="go", **fields):
        # Keeps what came before the turn clear of the tick in which it begins.
        time.sleep(0.03)
        return self.send("UserPromptSubmit", prompt=text, **fields)

    def announce(self, command):
        return self.send("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def shell(self, script):
        self.announce(script)
        self.project.run("sh", "-ec", script, cwd=self.cwd)

    def turn(self, script, prompt="go"):
        """A whole turn. Returns what the user is told at its end."""
        self.prompt(prompt)
        self.shell(script)
        return self.send("Stop")

    def undo(self, *arguments):
        event = self.event("")
        with contextlib.redirect_stdout(text := io.StringIO()), contextlib.redirect_stderr(text):
            try:
                status = verbs.run("undo", list(map(str, arguments)), event)
            except BadInput as error:
                return Ran(1, str(error))
        return Ran(status, text.getvalue())

    def listed(self):
        return json.loads(self.undo("--list", "--json").text)

    @property
    def store(self):
        return Store(str(self.cwd))

    def stored_bytes(self):
        """What the store takes on the disk. A link to one of git's objects takes nothing."""
        files = (file.lstat() for file in Path(self.store.folder).rglob("*") if file.is_file())
        return sum(status.st_size for status in files if status.st_nlink == 1)


def tree(top):
    """Each file's mode and bytes, and each link's target."""
    found = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
        for path in (Path(folder, name) for name in folders + files if name != ".git"):
            name = path.relative_to(top).as_posix()
            if path.is_symlink():
                found[name] = str(path.readlink())
            elif path.is_file():
                found[name] = (oct(stat.S_IMODE(path.stat().st_mode)), path.read_bytes())
    return found
