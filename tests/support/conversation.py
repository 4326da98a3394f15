"""Plays a conversation through the journal and `checkpoint`, and runs `undo`, in this process."""

import contextlib
import io
import json
import os
import stat
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from recipes import _journal, checkpoint
from recipes._journal import Journal
from recipes._journal.store import Store
from recipes._runtime import BadInput, Decision, Event, config, verbs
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
    """`heard` is all that the agent was told. `options` are those of `checkpoint`."""

    def __init__(self, project, monkeypatch=None, recipe="checkpoint"):
        self.project = project
        self.recipe = recipe
        self.session = str(uuid.uuid4())
        self.prompt_id = ""
        self.options = {}
        self.config = {}
        self.cwd = project.root
        self.heard = []
        if monkeypatch:
            enter(project, monkeypatch)

    def event(self, name, **fields):
        common = {"session_id": self.session, "prompt_id": self.prompt_id, "cwd": str(self.cwd)}
        payload = {**common, "hook_event_name": name, **fields}
        event = Event(name, payload, str(self.project.root / ".claude" / "hookgen"))
        values = {
            "recipes": [self.recipe],
            "needs": {"changes": [self.recipe]},
            "checkpoint": config.completed(str(ROOT), "checkpoint", dict(self.options)),
            **self.config,
        }
        event.config = config.Config(values)
        return event

    def send(self, name, so_far=None, **fields):
        """Returns what the user is told."""
        event = self.event(name, **fields)
        event.so_far = so_far or Decision()
        decision = _journal.run(event, {}) or Decision()
        if self.recipe == "checkpoint":
            answer = checkpoint.run(event, event.config["checkpoint"])
            decision = decision.merged(answer or Decision())
        assert not decision.verdict and not (name == "Stop" and decision.context)
        self.heard += filter(None, [decision.context])
        return decision.message

    def prompt(self, text="go", **fields):
        # Keeps what came before the turn clear of the clock's tick in which it begins.
        time.sleep(0.03)
        self.prompt_id = fields.get("prompt_id") or str(uuid.uuid4())
        return self.send("UserPromptSubmit", prompt=text, **fields)

    def stop(self, **fields):
        return self.send("Stop", **fields)

    def begin(self, tool, tool_input, so_far=None, **fields):
        """Send the start of a call. Returns the fields for `end`."""
        fields = {"tool_use_id": str(uuid.uuid4()), **fields}
        fields.update(tool_name=tool, tool_input=tool_input)
        self.told_before = self.send("PreToolUse", so_far, **fields)
        return fields

    def end(self, call, **fields):
        return self.send("PostToolUse", **call, **fields)

    def announce(self, command="sh script.sh", **fields):
        return self.begin("Bash", {"command": command}, **fields)

    def shell(self, script, shown="sh script.sh", **fields):
        """Run a script in one call, whose command line is `shown`."""
        call = self.announce(shown, **fields)
        self.project.run("sh", "-ec", script, cwd=self.cwd)
        return self.end(call)

    def write(self, name, text, **fields):
        call = self.begin("Write", {"file_path": str(self.cwd / name), "content": text}, **fields)
        self.project.write({self.cwd / name: text})
        return self.end(call)

    def turn(self, script, prompt="go", **fields):
        """A whole turn. Returns what the user is told at its end."""
        self.prompt(prompt)
        self.shell(script, **fields)
        return self.stop()

    def journal(self, name="Stop", **fields):
        return self.event(name, **fields).shared(Journal)

    def changes(self, **fields):
        return {change.path: change for change in self.journal(**fields).turn.changes}

    def changed(self, **fields):
        """The turn's changed paths that git does not ignore."""
        return [path for path, change in self.changes(**fields).items() if not change.ignored]

    def undo(self, *arguments, session=""):
        event = self.event("", session_id=session)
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
