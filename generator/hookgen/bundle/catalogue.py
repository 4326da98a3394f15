"""A template's recipes, questions and languages."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from packaging.version import InvalidVersion, Version

from hookgen import BUNDLE, documents, schemas
from hookgen.bundle.manifest import Question, Recipe
from hookgen.errors import HookgenError, UsageError
from hookgen.models import Model

# Answers as copier takes them. Each template decides which questions there are.
AnswersByName = dict[str, Any]


class LanguageNames(Model):
    title: str
    aliases: list[str] = []


@dataclass(frozen=True)
class AnsweredOption:
    """An option of hookgen.json whose default is an answer."""

    recipe: str
    name: str
    schema: schemas.Schema

    def value_in(self, config: dict[str, Any]) -> Any:
        section = config.get(self.recipe)
        return section.get(self.name) if isinstance(section, dict) else None

    def set_in(self, config: dict[str, Any], value: object) -> None:
        """Set the option or, for None, remove it."""
        if not isinstance(config.get(self.recipe), dict):
            config[self.recipe] = {}
        section = config[self.recipe]
        section[self.name] = value
        if value is None:
            del section[self.name]
        if not section:
            del config[self.recipe]


@dataclass(frozen=True)
class Catalogue:
    version: str
    # The recipes that count as offered already, if the answers do not list any.
    offered: list[str]
    # The names in copier.yml whose values the template works out. No answer may set them.
    computed: frozenset[str]
    recipes: dict[str, Recipe]
    retired: frozenset[str]
    questions: dict[str, Question]
    languages: dict[str, LanguageNames]

    @classmethod
    def load(cls, root: Path) -> "Catalogue":
        core = _questions_in(root / "copier.yml")
        if "hookgen_version" not in core:
            raise HookgenError("The template is not hookgen's: its copier.yml has no version.")
        every = [Recipe.load(path.parent) for path in root.glob("recipes/*/recipe.yml")]
        every.sort(key=lambda recipe: (recipe.order, recipe.name))
        questions = {}
        for recipe in every:
            questions.update(recipe.questions())
            for name in recipe.files:
                if not (recipe.folder / name).is_file():
                    raise HookgenError(f"recipes/{recipe.name}/recipe.yml lists a missing {name}.")
        listed = [recipe for recipe in every if recipe.summary and not recipe.retired]
        listed.sort(key=lambda recipe: not recipe.default)
        table = root / "recipes" / "_languages" / "languages.json"
        languages = documents.read_json(table)
        return cls(
            version=str(core["hookgen_version"].default),
            offered=list(core.get("offered", Question()).default),
            computed=frozenset(name for name in core if core[name].when is False),
            recipes={recipe.name: recipe for recipe in listed},
            retired=frozenset(recipe.name for recipe in every if recipe.retired),
            questions=questions,
            languages={name: LanguageNames.read(languages[name], table) for name in languages},
        )

    @classmethod
    def bundled(cls) -> "Catalogue":
        return cls.load(BUNDLE)

    @property
    def defaults(self) -> list[str]:
        return sorted(name for name, recipe in self.recipes.items() if recipe.default)

    @property
    def default_answers(self) -> AnswersByName:
        return {name: question.default for name, question in self.questions.items()}

    @property
    def presets(self) -> AnswersByName:
        """The answers that `init` gives unasked, once it has looked at the project."""
        listed = (recipe.presets for recipe in self.recipes.values())
        return {name: value for presets in listed for name, value in presets.items()}

    @property
    def options_by_answer(self) -> dict[str, AnsweredOption]:
        return {
            answer: AnsweredOption(recipe.name, option, recipe.options.get(option, {}))
            for recipe in self.recipes.values()
            for option, answer in recipe.answers.items()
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
            for spelling in (name, *language.aliases)
        }
        return [spellings[known(name.lower(), spellings, "language")] for name in split(typed)]


def is_older(version: str, other: str) -> bool:
    """Return False if either text is not a version."""
    try:
        return Version(version) < Version(other)
    except InvalidVersion:
        return False


def split(typed: Iterable[str]) -> list[str]:
    """Return the names in arguments that may each hold several, separated by commas."""
    return [name for text in typed for name in re.findall(r"[^,\s]+", text)]


def known(name: str, names: Collection[str], kind: str) -> str:
    """Return `name` if it is among `names`, or raise an error that suggests what was meant."""
    if name in names:
        return name
    meant = schemas.likely_meant(name, names)
    hint = f"Did you mean {meant}?" if meant else f"Choose from: {', '.join(names)}."
    raise UsageError(f"There is no {kind} named {name!r}. {hint}")


def _questions_in(path: Path) -> dict[str, Question]:
    class Loader(yaml.SafeLoader):
        """Leaves out what copier would include."""

    Loader.add_constructor("!include", lambda loader, node: None)
    try:
        parts = list(yaml.load_all(documents.read_text(path), Loader))
    except yaml.YAMLError as error:
        raise HookgenError(f"The template's copier.yml is not YAML ({error}).") from None
    return {
        name: Question.read(entry, path)
        for part in parts
        if isinstance(part, dict)
        for name, entry in part.items()
        if isinstance(entry, dict)
    }
