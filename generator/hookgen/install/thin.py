"""A thin installation: the project has the configuration, and a plugin has the hooks.

An answer that sets an option is kept in the configuration alone, and a recipe that is not chosen is
listed under `disable` there. The other answers are in .claude/hookgen.answers. The plugin's
manifests are not at hand, so hookgen's own say which answer sets which option.
"""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, documents, git, schemas
from hookgen.agents import enabling, published, settings
from hookgen.bundle.catalogue import Answers, Catalogue
from hookgen.errors import HookgenError
from hookgen.install import merging, style
from hookgen.install.record import Damage, Record
from hookgen.install.scopes import Generated, Project


class Thin(Project):
    @property
    def plugin_id(self) -> str:
        return enabling.plugin_id(self.stored()["marketplace"])

    @property
    def source(self) -> str:
        return published.as_argument(self.stored()["marketplace"]["source"])

    def exists(self) -> bool:
        return self.answers_file.exists()

    def stored(self) -> Answers:
        stored = super().stored()
        if self.exists() and "marketplace" not in stored:
            raise HookgenError(f"{self.answers_file} names no marketplace. Restore it from git.")
        return stored

    def answers(self) -> Answers:
        if not (stored := self.stored()):
            return {}
        about = stored["marketplace"]
        return self.configured({**about["answers"], **stored, "recipes": about["recipes"]})

    def configured(self, answers: Answers) -> Answers:
        """The answers with the configuration laid over them, as the hooks would lay it."""
        self.check(self.config_file)
        config = documents.read_json(self.config_file)
        schema = documents.read_json(BUNDLE / "config.schema.json")
        schemas.require(schema, {"disable": config.get("disable")}, self.config_file)
        off = config.get("disable") or ()
        result = {**answers, "recipes": [name for name in answers["recipes"] if name not in off]}
        for answer, (recipe, option) in Catalogue.bundled().options_by_answer.items():
            section = config.get(recipe)
            if isinstance(section, dict) and section.get(option) is not None:
                value = section[option]
                schemas.require(schema, {recipe: {option: value}}, self.config_file)
                result[answer] = _without_nulls(merging.merged({}, value, answers.get(answer, {})))
        return result

    def record(self) -> Record:
        return Record.of({"written_once": self.stored().get("written_once")})

    def damage(self) -> dict[str, Damage]:
        return {}

    def wired_files(self, answers: Answers) -> Collection[Path]:
        return [self.settings_file]

    def wiring(self, answers: Answers, generated: Generated) -> Mapping[Path, bytes | None]:
        file, about = settings.load(self.settings_file), answers["marketplace"]
        if generated is None:
            return {self.settings_file: file.encoded(enabling.disabled(file.exact, about))}
        text = enabling.enabled(file.exact, about, style.indent(answers))
        return {self.settings_file: file.encoded(text)}

    def notes(self, answers: Answers, changed: list[Path]) -> list[str]:
        return []


def at(root: Path) -> Thin:
    return Thin(root, root / ".claude" / "hookgen", root / ".claude" / "hookgen.answers")


def find(cwd: Path) -> Thin | None:
    """The nearest one, up to the top of the repository."""
    tree = git.top(cwd)
    folders = [
        folder for folder in (cwd, *cwd.parents) if tree is None or folder.is_relative_to(tree)
    ]
    return next((project for project in map(at, folders) if project.exists()), None)


def _without_nulls(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}
