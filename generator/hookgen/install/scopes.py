"""An installation in each scope: where its files are, and what wires them in."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from hookgen import documents, git
from hookgen.agents import copilot, marketplace, wiring
from hookgen.bundle.catalogue import Answers, Recipe
from hookgen.errors import HookgenError
from hookgen.install import answers as answers_file
from hookgen.install import boundary, own, style
from hookgen.install.record import SKILL, Damage, Record, fault

HOOKS_FILE = "hooks/hooks.json"
# The generated files by name, or None for an installation that is being taken out.
Generated = Mapping[str, bytes] | None


@dataclass(frozen=True)
class Installation(ABC):
    """`root` is the repository, the client's configuration folder, or a plugin's marketplace."""

    root: Path
    folder: Path
    answers_file: Path

    scope: ClassVar[str]
    # Whether its files are committed, and so may be a stranger's.
    is_shared: ClassVar[bool] = False
    in_one_repository: ClassVar[bool] = False

    @property
    @abstractmethod
    def settings_file(self) -> Path | None: ...

    @property
    def config_file(self) -> Path:
        return self.root / ".claude" / "hookgen.json"

    @property
    def own_folder(self) -> Path:
        """Where the recipes made by `hookgen new` are."""
        return self.config_file.with_name("recipes")

    @property
    def record_file(self) -> Path:
        return self.folder / "installed.json"

    @property
    def ignore_file(self) -> Path | None:
        """The file that hides `private_patterns` from git."""
        return None

    @property
    def has_skill(self) -> bool:
        return True

    def path_of(self, name: str) -> Path:
        """Return where a generated file is. The client looks for skills beside its settings."""
        if name == SKILL and self.settings_file:
            return self.settings_file.parent / name
        return self.folder / name

    def private_patterns(self) -> list[str]:
        return []

    def check(self, path: Path) -> None:
        """Refuse a path that this installation may not read or write."""
        boundary.require_inside(self.root, path)
        if path in (self.answers_file, self.path_of(SKILL)) or path.is_relative_to(self.folder):
            boundary.require_unlinked(self.folder, path)

    def exists(self) -> bool:
        return self.answers_file.exists() or self.record_file.exists()

    def stored(self) -> Answers:
        """What the answers file holds."""
        self.check(self.answers_file)
        return answers_file.read(self.answers_file)

    def answers(self) -> Answers:
        return self.stored()

    def record(self) -> Record:
        record = Record.read(self.record_file)
        if not self.has_skill:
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
        return own.recipes(self.own_folder)

    def site(self, answers: Answers) -> wiring.Site:
        return wiring.Site(self.scope, self.root, self.folder, answers, self.own_recipes())

    def wired_files(self, answers: Answers) -> Collection[Path]:
        return wiring.files(wiring.Site(self.scope, self.root, self.folder, answers, []))

    def wiring(self, answers: Answers, generated: Generated) -> Mapping[Path, bytes | None]:
        """What each of `wired_files` should hold."""
        if generated is None:
            site = wiring.Site(self.scope, self.root, self.folder, answers, [])
            return wiring.contents(site, None, style.indent(answers))
        hooks = documents.parse_json(generated[HOOKS_FILE].decode(), self.folder / HOOKS_FILE)
        return wiring.contents(self.site(answers), hooks, style.indent(answers))

    def settings_before(self, answers: Answers) -> Answers:
        """The answer from which `uninstall` restores the wired files exactly."""
        return wiring.before(self.site(answers))

    def notes(self, answers: Answers, changed: list[Path]) -> list[str]:
        """What the user must do before the changed wiring acts."""
        return wiring.notes(self.site(answers), changed)


class Project(Installation):
    scope = "project"
    is_shared = in_one_repository = True

    @property
    def settings_file(self) -> Path:
        return self.root / ".claude" / "settings.json"

    @property
    def ignore_file(self) -> Path:
        return self.root / ".claude" / ".gitignore"

    def private_patterns(self) -> list[str]:
        # A local installation that came first has told git to hide the skill.
        return ["hookgen.local.json", f"!/{SKILL}"]


class Local(Installation):
    scope = "local"
    in_one_repository = True

    @property
    def settings_file(self) -> Path:
        return self.root / ".claude" / "settings.local.json"

    @property
    def config_file(self) -> Path:
        return self.root / ".claude" / "hookgen.local.json"

    @property
    def ignore_file(self) -> Path:
        return self.folder.parent / "info" / "exclude"

    @property
    def has_skill(self) -> bool:
        return not self._has_project

    @property
    def _has_project(self) -> bool:
        """Where both are installed, the skill and the own recipes are the project's."""
        return (self.root / ".claude" / "hookgen").exists()

    def private_patterns(self) -> list[str]:
        if git.tracks(self.settings_file):
            raise HookgenError(
                "Git tracks .claude/settings.local.json, so local hooks would be committed. "
                "Run: git rm --cached .claude/settings.local.json"
            )
        names = [self.settings_file.name, self.config_file.name, SKILL]
        names += [f"recipes/{recipe.name}/" for recipe in self.own_recipes()]
        return [f"/.claude/{name}" for name in names]

    def check(self, path: Path) -> None:
        # Nothing in the git directory comes with a clone.
        if not path.is_relative_to(self.folder) and path != self.ignore_file:
            super().check(path)

    def own_recipes(self) -> list[Recipe]:
        return [] if self._has_project else super().own_recipes()


class User(Installation):
    scope = "user"

    @property
    def settings_file(self) -> Path:
        return self.root / "settings.json"

    @property
    def config_file(self) -> Path:
        return self.root / "hookgen.json"

    def check(self, path: Path) -> None:
        """Every link here is the user's own."""


class Plugin(Installation):
    """The client wires a plugin itself, once the marketplace lists it."""

    scope = "plugin"
    is_shared = True

    @property
    def settings_file(self) -> None:
        return None

    @property
    def own_folder(self) -> Path:
        return self.folder / "own"

    def wired_files(self, answers: Answers) -> Collection[Path]:
        return [marketplace.manifest_file(self.root), self.root / "README.md"]

    def wiring(self, answers: Answers, generated: Generated) -> Mapping[Path, bytes | None]:
        if generated is None:
            return marketplace.unlisted(self.folder)
        readme = generated.get("README.md")
        return marketplace.listed(self.folder, answers["plugin"], readme, style.indent(answers))

    def settings_before(self, answers: Answers) -> Answers:
        return {}

    def notes(self, answers: Answers, changed: list[Path]) -> list[str]:
        file = self.folder / HOOKS_FILE
        hooks = documents.read_json(file).get("hooks", {}) if file in changed else {}
        return [" ".join(obstacle) for obstacle in copilot.rejections(hooks)]
