"""One copy of hookgen's hooks that applies here: an installation, or an enabled plugin."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen import git, paths
from hookgen.agents import launcher
from hookgen.bundle import shapes
from hookgen.bundle.catalogue import Answers
from hookgen.doctor import caution
from hookgen.doctor.document import lenient
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.install.scopes import HOOKS_FILE, Installation
from recipes._runtime import config, worktree


@dataclass(eq=False)
class Copy:
    setup: Setup
    folder: Path
    # None for a plugin, which the client installs and wires.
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
    def damage(self) -> Mapping[str, str]:
        return self.installation.damage() if self.installation else {}

    @property
    def recipes(self) -> list[str]:
        listed = self.defaults.get("recipes")
        return [one for one in listed if isinstance(one, str)] if isinstance(listed, list) else []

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

    @property
    def personal_files(self) -> list[Path]:
        """The configuration files that are not committed."""
        return [path for path, may_be in self.layers.items() if may_be and not git.tracks(path)]

    @cached_property
    def config(self) -> dict[str, Any]:
        """The configuration as this copy's hooks see it. Empty if the copy is damaged."""
        defaults = self.generated("defaults.json")
        if not defaults or not self.generated("config.schema.json"):
            return {}
        # The runtime knows a plugin by this variable.
        os.environ["CLAUDE_PLUGIN_ROOT"] = "" if self.installation else str(self.folder)
        try:
            return config.layered(defaults, str(self.folder), self.project, [])
        finally:
            del os.environ["CLAUDE_PLUGIN_ROOT"]

    @property
    def disabled(self) -> list[str]:
        return list(self.config.get("disable", ()))


def find(setup: Setup, *, by_request: bool) -> list[Copy]:
    # A marketplace's plugins have no settings, and the hooks of a project further up do not load.
    wired = [one for one in installation.discover(setup.cwd) if one.settings_file]
    here = [one for one in wired if not one.is_shared or _serves(one, setup.project)]
    ours = (hook.source.plugin for hook in setup.hooks if hook.is_ours)
    roots = dict.fromkeys(plugin.root for plugin in ours if plugin)
    return [Copy(setup, one.folder, one, by_request) for one in here] + [
        Copy(setup, root, None, by_request) for root in roots if (root / "defaults.json").exists()
    ]


def _serves(one: Installation, project: Path) -> bool:
    """A package's folder can be wired to the installation in the repository's root."""
    try:
        packages = one.wired_files(one.answers())
    except HookgenError:
        packages = []
    return one.root == project or project / ".claude" / "settings.json" in packages
