"""A recipe's recipe.yml and questions.yml. docs/writing-a-recipe.md explains each key."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from hookgen import documents
from hookgen.errors import HookgenError
from hookgen.models import Model, Number

# The other keys mean something only in a template, so an own recipe's are not checked.
_OWN_KEYS = ("name", "events", "handlers")


class Conditional(Model):
    """An entry that applies only to some answers."""

    condition: dict[str, Any] = Field({}, alias="if")

    def applies(self, answers: Mapping[str, Any]) -> bool:
        return all(
            answers.get(name) if value is True else answers.get(name) == value
            for name, value in self.condition.items()
        )


class EventEntry(Conditional):
    event: str
    matcher: str = ""
    timeout: Number = 10
    order: Number = 0
    status_message: str = Field("", alias="statusMessage")
    fields: dict[str, Any] = {}


class ClientHandler(Model):
    """A handler that the client runs itself. Its other keys are passed on as they are."""

    type: str


class HandlerEntry(Conditional):
    event: str
    matcher: str = ""
    handler: ClientHandler
    answers: dict[str, str] = {}


class Note(Conditional):
    text: str


class SimilarHooks(Model):
    events: list[str]
    text: list[str]


class Question(Model):
    """One of copier's questions."""

    help: str = ""
    default: Any = ""
    choices: Any = []
    when: Any = True
    ask: bool = True

    @property
    def titles(self) -> dict[Any, str]:
        """Each choice's title by its value. Copier takes a list, or a mapping by title."""
        if isinstance(self.choices, dict):
            return {value: title for title, value in self.choices.items()}
        return {value: str(value) for value in self.choices}


class Recipe(Model):
    folder: Path
    name: str
    summary: str = ""
    default: bool = False
    retired: bool = False
    joins: str = ""
    order: float = 0
    files: list[str] = []
    requires: list[str] = []
    events: list[EventEntry] = []
    handlers: list[HandlerEntry] = []
    notes: list[Note] = []
    # A JSON Schema for each option.
    options: dict[str, dict[str, Any]] = {}
    answers: dict[str, str] = {}
    presets: dict[str, Any] = {}
    suggest: dict[str, list[str]] = {}
    similar: SimilarHooks | None = None

    @classmethod
    def load(cls, folder: Path, *, is_own: bool = False) -> "Recipe":
        path = folder / "recipe.yml"
        manifest = documents.read_yaml(path, yaml.SafeLoader if is_own else documents.FAST_YAML)
        if manifest.get("name") != folder.name:
            raise HookgenError(f"{path}: name must be {folder.name}, as the folder is called.")
        summary = str(manifest.get("summary") or "")
        if is_own:
            manifest = {key: manifest[key] for key in _OWN_KEYS if key in manifest}
        return cls.read({**manifest, "folder": folder, "summary": summary}, path)

    @property
    def event_names(self) -> list[str]:
        """Its events and its shared code's, without those that only some answers add."""
        entries: list[EventEntry | HandlerEntry] = [*self.events, *self.handlers]
        always = [entry for entry in entries if not entry.condition]
        names = [entry.event for entry in always or entries]
        for name in self.requires:
            if name.startswith("_"):
                names += Recipe.load(self.folder.parent / name).event_names
        return list(dict.fromkeys(names))

    def questions(self) -> dict[str, Question]:
        path = self.folder / "questions.yml"
        listed = documents.read_yaml(path, documents.FAST_YAML)
        return {name: Question.read(entry, f"{path}, {name}") for name, entry in listed.items()}
