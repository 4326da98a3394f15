import os
import time

import pytest

from recipes import _turn
from recipes._runtime import Event
from tests.support.conversation import enter


class Turns:
    """Sends events to the module in this process, as the runtime would."""

    def __init__(self, project):
        self.project = project
        needs = {"changes": ["gate"], "texts": ["gate"]}
        self.config = {"recipes": ["gate"], "needs": needs}

    def event(self, name, **fields):
        event = Event(name, self.project.payload(name, **fields))
        event.config = self.config
        return event

    def send(self, name, **fields):
        _turn.run(self.event(name, **fields), {})

    def prompt(self, **fields):
        # Keeps what came before the turn clear of the tick in which it begins.
        time.sleep(0.03)
        self.send("UserPromptSubmit", **fields)

    def changed(self, ask=_turn.changed, **fields):
        event = self.event("Stop", **fields)
        return sorted(os.path.relpath(path, event.project) for path in ask(event))


@pytest.fixture
def turns_in(monkeypatch):
    def start(project):
        enter(project, monkeypatch)
        return Turns(project)

    return start


@pytest.fixture
def turns(project, turns_in):
    project.write({"a.py": "a\n", "src/b.py": "b\n", ".gitignore": ".env\nbuild/\n"}).commit()
    return turns_in(project)
