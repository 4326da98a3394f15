"""One copy of hookgen's hooks that applies here: an installation, or an enabled plugin."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen.agents import launcher, wiring
from hookgen.bundle import shapes
from hookgen.doctor.document import lenient
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.install import installation
from hookgen.install.installation import Installation
from recipes._runtime import config

_ABOUT_ITSELF = "import sys; print(*sys.version_info[:2]); print(sys.executable)"


@dataclass(frozen=True)
class Python:
    version: tuple[int, ...]
    # The interpreter itself, behind any shim.
    executable: str


@dataclass
class Copy:
    setup: Setup
    folder: Path
    # None for a plugin, which the client installs and wires.
    installation: Installation | None = None

    @property
    def scope(self) -> str:
        return self.installation.scope if self.installation else "plugin"

    def generated(self, name: str) -> dict[str, Any]:
        """A generated JSON file; empty if it is damaged."""
        value = lenient(self.folder / name)
        return value if shapes.fits(name, value) else {}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return self.generated("defaults.json")

    @property
    def recipes(self) -> list[str]:
        return _names(self.defaults.get("recipes"))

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
        file = file or self.folder / "hooks" / "hooks.json"
        return [h for h in self.setup.hooks if h.source.path == file and wiring.is_ours(h.handler)]

    @property
    def spelled(self) -> str:
        """How a handler names the folder."""
        by_scope = {
            "plugin": "${CLAUDE_PLUGIN_ROOT}",
            "project": "${CLAUDE_PROJECT_DIR}/.claude/hookgen",
        }
        return by_scope.get(self.scope, str(self.folder))

    @property
    def layers(self) -> dict[Path, bool]:
        """The configuration files in order, and whether each is personal."""
        files = config.layer_files(str(self.setup.project))
        return {Path(file): is_personal for file, is_personal in files.items()}

    @cached_property
    def disabled(self) -> list[str]:
        names: list[str] = []
        for layer in (self.defaults.get("shipped", {}), *map(lenient, self.layers)):
            listed = layer.get("disable", [])
            names = [] if listed is None else names + _names(listed)
        return names

    @cached_property
    def command(self) -> str:
        """The interpreter's name, from the generated wiring."""
        return launcher.interpreters(self.folder)[0]

    @cached_property
    def python(self) -> Python | None:
        """None if the command does not start a Python."""
        path = self.setup.merged_object("env").get("PATH") or os.environ.get("PATH")
        program = shutil.which(self.command, path=str(path or ""))
        try:
            output = subprocess.run(
                [program or self.command, "-I", "-S", "-c", _ABOUT_ITSELF],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=20,
                check=True,
            ).stdout
            version, executable = os.fsdecode(output).splitlines()
            return Python(tuple(map(int, version.split())), executable)
        except (OSError, ValueError, subprocess.SubprocessError):
            return None


def find(setup: Setup) -> list[Copy]:
    found = installation.discover(setup.cwd)
    # The hooks of a project further up do not load, and a marketplace's run only once installed.
    here = [one for one in found if one.scope in ("user", "local") or one.root == setup.project]
    copies = [Copy(setup, one.folder, one) for one in here if one.scope != "plugin"]
    ours = (hook.source.plugin for hook in setup.hooks if wiring.is_ours(hook.handler))
    roots = dict.fromkeys(plugin.root for plugin in ours if plugin)
    return copies + [Copy(setup, root) for root in roots if (root / "defaults.json").exists()]


def _names(value: object) -> list[str]:
    return [name for name in value if isinstance(name, str)] if isinstance(value, list) else []
