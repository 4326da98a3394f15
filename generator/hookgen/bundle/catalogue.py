"""A template's recipes, questions and languages, read from its manifests."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from packaging.version import InvalidVersion, Version

from hookgen import BUNDLE, documents, schemas
from hookgen.bundle import shapes
from hookgen.errors import HookgenError, UsageError

Answers = dict[str, Any]
# An item of a list in a manifest, which may be passed on to the template or the client as it is.
Entry = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """The keys of recipe.yml that the command line reads. docs/writing-a-recipe.md has them all."""

    folder: Path
    name: str
    summary: str = ""
    default: bool = False
    retired: bool = False
    joins: str = ""
    order: float = 0
    files: list[str] = field(default_factory=list)
    requires: list[str] = field(default_factory=list)
    events: list[Entry] = field(default_factory=list)
    handlers: list[Entry] = field(default_factory=list)
    notes: list[Entry] = field(default_factory=list)
    options: dict[str, schemas.Schema] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    presets: Answers = field(default_factory=dict)
    suggest: dict[str, list[str]] = field(default_factory=dict)
    similar: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path, *, is_own: bool = False) -> "Recipe":
        path = folder / "recipe.yml"
        manifest = documents.read_yaml(path, yaml.SafeLoader if is_own else documents.FAST_YAML)
        if manifest.get("name") != folder.name:
            raise HookgenError(f"{path}: name must be {folder.name}, as the folder is called.")
        schemas.require(shapes.OWN_MANIFEST if is_own else shapes.MANIFEST, manifest, path)
        manifest |= {"folder": folder, "summary": str(manifest.get("summary") or "")}
        return cls(**{key.name: manifest[key.name] for key in fields(cls) if key.name in manifest})

    @property
    def event_names(self) -> list[str]:
        """Its events and its shared code's, less those that only some answers add."""
        entries = [*self.events, *self.handlers]
        always = [entry for entry in entries if "if" not in entry]
        names = [entry["event"] for entry in always or entries]
        for name in self.requires:
            if name.startswith("_"):
                names += Recipe.load(self.folder.parent / name).event_names
        return list(dict.fromkeys(names))

    def questions(self) -> dict[str, dict[str, Any]]:
        return documents.read_yaml(self.folder / "questions.yml", documents.FAST_YAML)

    def notes_for(self, answers: Answers) -> list[str]:
        return [note["text"].strip() for note in self.notes if _holds(note.get("if", {}), answers)]


@dataclass(frozen=True)
class Catalogue:
    version: str
    # The default of each question in copier.yml itself. An older template has fewer.
    core: Answers
    # The names in copier.yml whose values the template works out. No answer may set them.
    computed: frozenset[str]
    recipes: dict[str, Recipe]
    retired: frozenset[str]
    questions: dict[str, dict[str, Any]]
    languages: dict[str, dict[str, Any]]

    @classmethod
    def load(cls, root: Path) -> "Catalogue":
        questions = _questions_in(root / "copier.yml")
        core = {name: question.get("default") for name, question in questions.items()}
        if "hookgen_version" not in core:
            raise HookgenError("The template is not hookgen's: its copier.yml has no version.")
        every = [Recipe.load(path.parent) for path in root.glob("recipes/*/recipe.yml")]
        every.sort(key=lambda recipe: (recipe.order, recipe.name))
        for recipe in every:
            for name in recipe.files:
                if not (recipe.folder / name).is_file():
                    raise HookgenError(f"recipes/{recipe.name}/recipe.yml lists a missing {name}.")
        retired = frozenset(recipe.name for recipe in every if recipe.retired)
        offered = [recipe for recipe in every if recipe.summary and recipe.name not in retired]
        return cls(
            str(core["hookgen_version"]),
            core,
            frozenset(name for name, asked in questions.items() if asked.get("when") is False),
            {recipe.name: recipe for recipe in sorted(offered, key=lambda r: not r.default)},
            retired,
            {name: question for recipe in every for name, question in recipe.questions().items()},
            documents.read_json(root / "recipes" / "_languages" / "languages.json"),
        )

    @classmethod
    @cache
    def bundled(cls) -> "Catalogue":
        return cls.load(BUNDLE)

    @property
    def defaults(self) -> list[str]:
        return sorted(name for name, recipe in self.recipes.items() if recipe.default)

    @property
    def default_answers(self) -> Answers:
        return {name: question.get("default") for name, question in self.questions.items()}

    @property
    def options_by_answer(self) -> dict[str, tuple[str, str]]:
        """For each answer that sets an option, the recipe and the option."""
        return {
            answer: (name, option)
            for name, recipe in self.recipes.items()
            for option, answer in recipe.answers.items()
        }

    @property
    def presets(self) -> Answers:
        """Answers that differ from their defaults once `init` has looked at the project."""
        listed = (recipe.presets for recipe in self.recipes.values())
        return {name: value for presets in listed for name, value in presets.items()}

    @property
    def answer_schemas(self) -> dict[str, dict[str, Any]]:
        """For each answer that sets an option, that option's schema."""
        return {
            answer: self.recipes[name].options.get(option, {})
            for answer, (name, option) in self.options_by_answer.items()
        }

    def recipe_names(self, typed: Iterable[str]) -> list[str]:
        return [self._recipe_name(name) for name in split(typed)]

    def _recipe_name(self, name: str) -> str:
        if name not in self.recipes:
            bundled = Catalogue.bundled()
            if name in bundled.recipes and is_older(self.version, bundled.version):
                raise UsageError(
                    f"The hooks here are version {self.version}, which has no {name}. "
                    "First run: hookgen update"
                )
        return known(name, self.recipes, "recipe")

    def language_names(self, typed: Iterable[str]) -> list[str]:
        spellings = {
            spelling: name
            for name, language in self.languages.items()
            for spelling in (name, *language.get("aliases", ()))
        }
        return [spellings[known(name.lower(), spellings, "language")] for name in split(typed)]


def is_older(version: str, other: str) -> bool:
    """False if either is not a version."""
    try:
        return Version(version) < Version(other)
    except InvalidVersion:
        return False


def split(typed: Iterable[str]) -> list[str]:
    """Names from arguments that may each hold several, separated by commas."""
    return [name for text in typed for name in re.findall(r"[^,\s]+", text)]


def known(name: str, names: Collection[str], kind: str) -> str:
    """The name, or an error that suggests what was meant."""
    if name in names:
        return name
    by_lower = {choice.lower(): choice for choice in names}
    close = difflib.get_close_matches(name.lower(), by_lower, n=1)
    hint = f"Did you mean {by_lower[close[0]]}?" if close else f"Choose from: {', '.join(names)}."
    raise UsageError(f"There is no {kind} named {name!r}. {hint}")


def _questions_in(path: Path) -> dict[str, dict[str, Any]]:
    class Loader(yaml.SafeLoader):
        """Leaves out what copier would include."""

    Loader.add_constructor("!include", lambda loader, node: None)
    try:
        parts = list(yaml.load_all(documents.read_text(path), Loader))
    except yaml.YAMLError as error:
        raise HookgenError(f"The template's copier.yml is not YAML ({error}).") from None
    return {
        name: question
        for part in parts
        for name, question in (part.items() if isinstance(part, dict) else ())
        if isinstance(question, dict)
    }


def _holds(condition: Mapping[str, object], answers: Answers) -> bool:
    return all(
        answers.get(name) if value is True else answers.get(name) == value
        for name, value in condition.items()
    )
