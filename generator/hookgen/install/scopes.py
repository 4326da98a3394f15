"""An installation in each scope: where its files are, and what they hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from hookgen import documents
from hookgen.bundle.manifest import Recipe
from hookgen.errors import HookgenError
from hookgen.install import boundary, own
from hookgen.install.answers import Answers
from hookgen.install.record import SKILL, Damage, Record, fault

HOOKS_FILE = "hooks/hooks.json"


@dataclass(frozen=True)
class Installation:
    """`root` is the repository, the client's configuration folder, or a plugin's marketplace."""

    root: Path
    folder: Path
    answers_file: Path

    scope: ClassVar[str]
    # Whether its files are committed, and so may be a stranger's.
    is_shared: ClassVar[bool] = False
    in_one_repository: ClassVar[bool] = False
    # Relative to the root. A plugin has no settings: the client reads its hooks.json.
    settings_name: ClassVar[str] = ""
    config_name: ClassVar[str] = ".claude/hookgen.json"

    @property
    def settings_file(self) -> Path | None:
        return self.root / self.settings_name if self.settings_name else None

    @property
    def config_file(self) -> Path:
        return self.root / self.config_name

    @property
    def own_folder(self) -> Path:
        """Where the recipes made by `hookgen new` are."""
        return self.config_file.with_name("recipes") if self.settings_name else self.folder / "own"

    @property
    def record_file(self) -> Path:
        return self.folder / "installed.json"

    @property
    def defers_to_project(self) -> bool:
        """Whether the skill and the own recipes belong to a project installation beside this."""
        return self.scope == "local" and (self.root / ".claude" / "hookgen").exists()

    def path_of(self, name: str) -> Path:
        """Return where a generated file is. The client looks for skills beside its settings."""
        if name == SKILL and self.settings_file:
            return self.settings_file.parent / name
        return self.folder / name

    def check(self, path: Path) -> None:
        """Refuse a path that this installation may not read or write."""
        boundary.require_inside(self.root, path)
        if path in (self.answers_file, self.path_of(SKILL)) or path.is_relative_to(self.folder):
            boundary.require_unlinked(self.folder, path)

    def exists(self) -> bool:
        return self.answers_file.exists() or self.record_file.exists()

    def stored(self) -> Answers:
        """Return what the answers file holds."""
        self.check(self.answers_file)
        return Answers.parse(documents.read_text(self.answers_file), self.answers_file)

    def answers(self) -> Answers:
        """Return the answers in force. A plugin install keeps some in its configuration."""
        return self.stored()

    def required_answers(self) -> Answers:
        if answers := self.answers():
            return answers
        raise HookgenError(f"{self.answers_file} is missing. Run: hookgen init")

    def record(self) -> Record:
        record = Record.read(self.record_file)
        if self.defers_to_project:
            record.files.pop(SKILL, None)
        return record

    def damage(self) -> dict[str, Damage]:
        """Return the fault of each generated file that has one, by its name in the record."""
        # With no hashes, the record itself is damaged.
        hashes = self.record().files or {self.record_file.name: ""}
        faults = {}
        for name, expected in hashes.items():
            if found := fault(name, documents.read_bytes(self.path_of(name)), expected):
                faults[name] = found
        return faults

    def own_recipes(self) -> list[Recipe]:
        return [] if self.defers_to_project else own.recipes(self.own_folder)


class Project(Installation):
    scope = "project"
    is_shared = in_one_repository = True
    settings_name = ".claude/settings.json"


class Local(Installation):
    scope = "local"
    in_one_repository = True
    settings_name = ".claude/settings.local.json"
    config_name = ".claude/hookgen.local.json"

    def check(self, path: Path) -> None:
        # Nothing in the git directory comes with a clone.
        if not path.is_relative_to(self.folder) and path.parent != self.folder.with_name("info"):
            super().check(path)


class User(Installation):
    scope = "user"
    settings_name = "settings.json"
    config_name = "hookgen.json"

    def check(self, path: Path) -> None:
        """Allow every path: no clone can put a link in the client's folder."""


class Plugin(Installation):
    """A plugin's folder in the marketplace that publishes it."""

    scope = "plugin"
    is_shared = True
