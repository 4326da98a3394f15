"""One copy of hookgen's hooks that applies here, and how much of it doctor may run."""

import os
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, git, paths, process
from hookgen.agents import launcher
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.bundle import packed, shapes, source
from hookgen.bundle.template import Template, scratch_folder, write_files
from hookgen.doctor import caution
from hookgen.doctor.findings import lenient
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, targets
from hookgen.install.answers import Answers
from hookgen.install.scopes import HOOKS_FILE, Installation, Plugin
from recipes._runtime import config, worktree

# The generated files that decide what the hooks do.
_CODE_FILES = (packed.NAME, "recipes/", "hooks/", "defaults.json")


@dataclass(frozen=True)
class Python:
    executable: str
    # The program that the repository chose, if any. doctor starts `executable` in its place.
    untried: str = ""


@dataclass(frozen=True)
class DispatchEntry:
    """A recipe's part in an event, from defaults.json."""

    event: str
    recipe: str
    matcher: str
    # Whether it has a handler to itself.
    is_alone: bool


class Copy:
    """An installation, or a plugin that is enabled, as it applies in `setup`'s folder."""

    def __init__(self, setup: Setup, installation: Installation, by_request: bool = False) -> None:
        self.setup, self.installation = setup, installation
        self.folder, self.scope = installation.folder, installation.scope
        # Whether the user asked, by a flag, for the project's code to be run.
        self.by_request = by_request
        self.answers = Answers()
        self.targets: list[targets.Target] = []
        # check_installation reports a fault in the answers.
        with suppress(HookgenError):
            self.answers = installation.answers()
            self.targets = list(targets.of(installation, self.answers))
        defaults = self.generated("defaults.json")
        self.recipes: list[str] = defaults.get("recipes", [])
        self.steps = [
            DispatchEntry(event, step["recipe"], step.get("matcher", ""), bool(step.get("alone")))
            for event, steps in defaults.get("dispatch", {}).items()
            for step in steps
            if step["recipe"] in self.recipes
        ]
        manifests = installation.own_folder.glob("*/recipe.yml")
        self.own_recipes = sorted(file.parent.name for file in manifests)
        # The file in which Claude Code finds its handlers, which may be a package's.
        self.hooks_file = installation.settings_file or self.folder / HOOKS_FILE
        if self.scope == "project":
            self.hooks_file = setup.project / CLAUDE.project_file
        self.hooks = [h for h in setup.hooks if h.is_ours and h.source.path == self.hooks_file]
        self._project = worktree.project(str(setup.project), str(setup.project))
        # The configuration files, the user's first, and whether each may be personal.
        layers = config.layer_files(self._project)
        self.layers = {Path(file): is_personal for file, is_personal in layers.items()}

    def generated(self, name: str) -> dict[str, Any]:
        """Return a generated JSON file's value, which is empty if the file is damaged."""
        value = lenient(self.folder / name).value
        return value if shapes.fits(name, value) else {}

    @cached_property
    def personal_files(self) -> list[Path]:
        """The user's configuration file, and the project's local one unless it is committed."""
        users, *projects = [path for path, is_personal in self.layers.items() if is_personal]
        # If git fails, `git-refuses` reports it.
        with suppress(git.GitFailed):
            projects = [path for path in projects if not git.tracks(path)]
        return [users, *projects]

    @cached_property
    def config(self) -> config.Config:
        """The configuration as this copy's hooks see it. Empty if the copy is damaged."""
        defaults = self.generated("defaults.json")
        if not defaults or not self.generated("config.schema.json"):
            return config.Config({})
        # The runtime tells that it runs as a plugin from this variable.
        os.environ["CLAUDE_PLUGIN_ROOT"] = str(self.folder) if self.scope == "plugin" else ""
        try:
            return config.layered(defaults, str(self.folder), self._project, [])
        finally:
            del os.environ["CLAUDE_PLUGIN_ROOT"]

    @property
    def may_run(self) -> bool:
        """Whether its files may be run as they are: the user asked, or installed them."""
        if self.by_request or self.folder.resolve().is_relative_to(paths.client_folder().resolve()):
            return True
        is_foreign = caution.is_foreign(self.folder, self.setup.cwd)
        return not is_foreign and not self.installation.in_one_repository

    @cached_property
    def template(self) -> Template | None:
        """The template that it was made from, if the user trusts it or passed a flag."""
        url = self.answers.template_url
        is_wanted = source.is_chosen(url) or (self.by_request and not looks_bundled(self.folder))
        return source.recorded(url, self.answers.commit) if is_wanted else None

    @cached_property
    def runnable(self) -> Path | None:
        """The folder to run probes from: its own, or else a fresh render with the same code.

        An untrusted folder is never run, even if its files match: it may also hold bytecode.
        """
        if self.may_run:
            return self.folder
        damaged = self.installation.damage()
        if not self.recipes or any(name.startswith(_CODE_FILES) for name in damaged):
            return None
        scratch = installation.at("project", scratch_folder())
        # The other answers are not trusted, and each probe sets its own options.
        answers = {"recipes": self.recipes}
        try:
            template = self.template or source.own()
            files = template.render(scratch.answers_file, scratch.scope, answers)
        except HookgenError:
            return None
        write_files({str(path): content for path, content in files.items()}, scratch.root)
        is_same = packed.modules(scratch.folder) == packed.modules(self.folder)
        return scratch.folder if is_same else None

    @property
    def python_commands(self) -> list[str]:
        """What the hooks try as Python, in order."""
        chosen = self.setup.variables.get("HOOKGEN_PYTHON")
        if chosen and shutil.which(chosen):
            return [chosen]
        with suppress(ValueError):
            return launcher.interpreters(self.folder)
        return []

    @cached_property
    def python(self) -> Python | None:
        """The first of `python_commands` that starts Python 3.9 or newer."""
        # A version manager's shim reads files in the working folder, which can name any program.
        cwd = self.setup.project if self.by_request else scratch_folder()
        for command in self.python_commands:
            named = self.setup.project / command if "/" in command else command
            program = shutil.which(str(named), path=self.setup.variables.get("PATH"))
            if program and not (self.by_request or self._is_users_python(program)):
                return Python(sys.executable, untried=program)
            if program and (executable := process.python_behind(Path(program).absolute(), cwd)):
                return Python(executable)
        return None

    def _is_users_python(self, program: str) -> bool:
        """Return True if the user, and not the repository, made this program their Python."""
        name = Path(program).name
        known = [sys.executable, os.environ.get("HOOKGEN_PYTHON")]
        if re.fullmatch(r"(?i)(python|pypy|py)[\d.]*(\.exe)?", name):
            known.append(shutil.which(name))
        if self.may_run:
            known += launcher.interpreters(self.folder)
        is_known = os.path.realpath(program) in map(os.path.realpath, filter(None, known))
        return is_known and not caution.is_foreign(Path(program), self.setup.cwd)


def looks_bundled(folder: Path) -> bool:
    """Return True if a folder's modules are this hookgen's. It may still be unsafe to run."""
    ours = packed.modules(BUNDLE)
    return all(code == ours.get(name) for name, code in packed.modules(folder).items())


def plugin_at(folder: Path) -> Installation:
    return Plugin(folder, folder, folder / installation.ANSWERS)


def find(setup: Setup, *, by_request: bool = False) -> list[Copy]:
    copies = []
    for found in installation.discover(setup.cwd):
        copy = Copy(setup, found, by_request)
        # A project further up applies only if it has put its handlers into this package.
        is_here = found.root == setup.project or copy.hooks_file in [t.path for t in copy.targets]
        # A plugin in its marketplace has no settings, and applies only once it is enabled.
        if found.settings_file and (is_here or not found.is_shared):
            copies.append(copy)
    for plugin in dict.fromkeys(hook.source.plugin for hook in setup.hooks if hook.is_ours):
        if plugin and (plugin.root / "defaults.json").exists():
            copies.append(Copy(setup, plugin_at(plugin.root), by_request))
    return copies
