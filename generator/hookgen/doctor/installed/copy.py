"""One copy of hookgen's hooks that applies here: an installation, or an enabled plugin."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, git, paths
from hookgen.agents import launcher
from hookgen.bundle import packed, shapes, source
from hookgen.bundle.catalogue import Answers
from hookgen.bundle.template import Template, scratch_folder, write_files
from hookgen.doctor import caution
from hookgen.doctor.document import lenient
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, targets
from hookgen.install.scopes import HOOKS_FILE, Installation
from recipes._runtime import config, worktree
from recipes._runtime.config import Config

BY_REQUEST = "If you trust this project, run: hookgen doctor --run-hooks"
_ACTING = (packed.NAME, "recipes/", "hooks/", "defaults.json")


@dataclass(eq=False)
class Copy:
    setup: Setup
    folder: Path
    # None for a plugin, which the client installs and starts.
    installation: Installation | None = None
    # Whether the user asked, by a flag, for the project's code to be run.
    by_request: bool = False

    @property
    def scope(self) -> str:
        return self.installation.scope if self.installation else "plugin"

    @property
    def is_portable(self) -> bool:
        """Whether it serves other repositories too."""
        return not (self.installation and self.installation.in_one_repository)

    @property
    def may_run(self) -> bool:
        """Whether its files may be run as they are. The client's folder is the user's own."""
        is_users = self.folder.resolve().is_relative_to(paths.client_folder().resolve())
        is_enabled = self.is_portable and not caution.is_foreign(self.folder, self.setup.cwd)
        return self.by_request or is_users or is_enabled

    def generated(self, name: str) -> dict[str, Any]:
        """A generated JSON file; empty if it is damaged."""
        value = lenient(self.folder / name)
        return value if shapes.fits(name, value) else {}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self.generated("defaults.json")

    @cached_property
    def answers(self) -> Answers:
        """Empty for a plugin, and where they cannot be read."""
        try:
            return self.installation.answers() if self.installation else {}
        except HookgenError:
            return {}

    @cached_property
    def template(self) -> Template | None:
        """The template that it was made from, if the user chose that or asked for it."""
        is_chosen = source.is_chosen(str(self.answers.get("_src_path", "")))
        is_wanted = is_chosen or (self.by_request and not looks_bundled(self.folder))
        return source.recorded(self.answers) if is_wanted else None

    @cached_property
    def runnable(self) -> Path | None:
        """Its folder, or else the same code from a template of the user's. None if neither.

        A folder that only looks right is never run: it may also hold bytecode, or a planted module.
        """
        if self.may_run:
            return self.folder
        damage = self.installation.damage() if self.installation else {}
        if not self.recipes or any(name.startswith(_ACTING) for name in damage):
            return None
        scratch = installation.at("project", scratch_folder())
        try:
            # The repository wrote the other answers, and probes bring their own options.
            template = self.template or source.own()
            files = template.render(scratch.answers_file, scratch.scope, {"recipes": self.recipes})
        except HookgenError:
            return None
        write_files({str(path): content for path, content in files.items()}, scratch.root)
        is_same = packed.modules(scratch.folder) == packed.modules(self.folder)
        return scratch.folder if is_same else None

    @property
    def recipes(self) -> list[str]:
        return list(self.defaults.get("recipes", ()))

    def events_of(self, recipe: str) -> dict[str, str]:
        """The events that the recipe runs at, each with its matcher."""
        return {
            event: step.get("matcher", "")
            for event, steps in self.defaults.get("dispatch", {}).items()
            for step in steps
            if step.get("recipe") == recipe
        }

    def recipes_at(self, event: str) -> list[str]:
        return [name for name in self.recipes if event in self.events_of(name)]

    @property
    def own_recipes(self) -> list[str]:
        folder = self.installation.own_folder if self.installation else self.folder / "own"
        return sorted(file.parent.name for file in folder.glob("*/recipe.yml"))

    @cached_property
    def hooks(self) -> list[Hook]:
        """This copy's handlers, as the client finds them."""
        file = self.installation and self.installation.settings_file
        if self.installation and self.installation.is_shared:
            file = self.setup.project / ".claude" / "settings.json"
        ours = (hook for hook in self.setup.hooks if hook.is_ours)
        return [hook for hook in ours if hook.source.path == (file or self.folder / HOOKS_FILE)]

    @property
    def spelled(self) -> str:
        """How a handler names the folder."""
        if self.installation is None:
            return launcher.PLUGIN_ROOT
        if self.installation.is_shared:
            relative = Path(os.path.relpath(self.folder, self.setup.project))
            return f"${{CLAUDE_PROJECT_DIR}}/{relative.as_posix()}"
        return str(self.folder)

    @property
    def project(self) -> str:
        """The folder whose configuration the hooks read."""
        return worktree.project(str(self.setup.project), str(self.setup.project))

    @property
    def layers(self) -> dict[Path, bool]:
        """The configuration files in order, and whether each may be personal."""
        files = config.layer_files(self.project)
        return {Path(file): is_personal for file, is_personal in files.items()}

    @cached_property
    def personal_files(self) -> list[Path]:
        """The configuration files that are not committed."""
        files = [path for path, may_be_personal in self.layers.items() if may_be_personal]
        try:
            return [path for path in files if not git.tracks(path)]
        except git.GitFailed:
            # `git-refuses` reports it.
            return files

    @cached_property
    def config(self) -> Config:
        """The configuration as this copy's hooks see it. Empty if the copy is damaged."""
        defaults = self.generated("defaults.json")
        if not defaults or not self.generated("config.schema.json"):
            return Config({})
        # The runtime knows a plugin by this variable.
        os.environ["CLAUDE_PLUGIN_ROOT"] = "" if self.installation else str(self.folder)
        try:
            return config.layered(defaults, str(self.folder), self.project, [])
        finally:
            del os.environ["CLAUDE_PLUGIN_ROOT"]

    @property
    def disabled(self) -> list[str]:
        return list(self.config.get("disable", ()))


def looks_bundled(folder: Path) -> bool:
    """Whether a folder's modules are this hookgen's. Quick, and no ground for running them."""
    ours = packed.modules(BUNDLE)
    return all(code == ours.get(name) for name, code in packed.modules(folder).items())


def find(setup: Setup, *, by_request: bool) -> list[Copy]:
    copies = []
    for found in installation.discover(setup.cwd):
        # A marketplace's plugins have no settings, and a project further up does not load.
        if found.settings_file and (not found.is_shared or _serves(found, setup.project)):
            copies.append(Copy(setup, found.folder, found, by_request))
    for plugin in dict.fromkeys(hook.source.plugin for hook in setup.hooks if hook.is_ours):
        if plugin and (plugin.root / "defaults.json").exists():
            copies.append(Copy(setup, plugin.root, None, by_request))
    return copies


def _serves(shared: Installation, project: Path) -> bool:
    """A package's settings can start the installation in the repository's root."""
    with suppress(HookgenError):
        files = [target.path for target in targets.of(shared, shared.answers())]
        if project / ".claude" / "settings.json" in files:
            return True
    return shared.root == project
