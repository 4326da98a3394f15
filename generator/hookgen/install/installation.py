"""Finds the installations that apply in a folder."""

import re
from pathlib import Path
from typing import Literal

from hookgen import documents, git, paths
from hookgen.errors import HookgenError
from hookgen.install import merging
from hookgen.install.answers import Answers
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation, Local, Plugin, Project, User
from recipes._runtime import worktree

ANSWERS = ".copier-answers.yml"
# What `--scope` takes.
Scope = Literal["project", "local", "user"]


class NotInstalled(HookgenError):
    pass


def at(scope: str, root: Path, plugin: str = "") -> Installation:
    """Return the installation that a scope has, or would have, in a repository or marketplace."""
    if scope == "user":
        folder = paths.client_folder() / "hookgen"
        return User(folder.parent, folder, folder / ANSWERS)
    if scope == "local":
        tree = git.top(root)
        if tree is None:
            raise HookgenError(f"Local scope lives in .git, and {root} has none. Run: git init")
        folder = Path(worktree.common_dir(str(tree)), "hookgen")
        return Local(git.main_tree(tree), folder, folder / ANSWERS)
    names = [ANSWERS, ".copier-answers.hookgen.yml", f".copier-answers.hookgen-{plugin}.yml"]
    free = next((name for name in names if not (root / name).exists()), names[-1])
    new = _committed(root / free, plugin)
    return next((each for each in _answered_in(root) if each.folder == new.folder), new)


def every(cwd: Path, scope: str | None = None) -> list[Installation]:
    """Return the installations that apply in `cwd`, nearest first, in one scope or in all."""
    tree, user = git.top(cwd), at("user", cwd)
    found: list[Installation] = []
    for folder in (cwd, *cwd.parents):
        here = dict.fromkeys(
            [at("project", folder), *_answered_in(folder), PluginInstall.at(folder)]
        )
        found += [each for each in here if each.folder != user.folder]
        if folder == tree:
            break
    found.sort(key=lambda each: not cwd.is_relative_to(each.folder))
    found += [at("local", cwd), user] if tree else [user]
    return [each for each in found if each.exists() and scope in (None, each.scope)]


def discover(cwd: Path) -> list[Installation]:
    """Return the installations that apply in `cwd` and have a generated folder."""
    return [found for found in every(cwd) if not isinstance(found, PluginInstall)]


def plugin_install(cwd: Path) -> PluginInstall | None:
    return next((found for found in every(cwd) if isinstance(found, PluginInstall)), None)


def nearest(cwd: Path, scope: Scope | None) -> list[Installation]:
    """Return the installations that a command acts on: one, or a marketplace's plugins."""
    found = every(cwd, scope)
    if not found:
        option = f" --scope {scope}" if scope else ""
        raise NotInstalled(f"No hookgen hooks are installed here. Run: hookgen init{option}")
    first = found[0]
    if not isinstance(first, Plugin) or cwd.is_relative_to(first.folder):
        return [first]
    return [each for each in found if isinstance(each, Plugin) and each.root == first.root]


def single(cwd: Path, scope: Scope | None) -> Installation:
    first, *others = nearest(cwd, scope)
    if others:
        raise HookgenError(f"{first.root} has several plugins. Go into the one that you mean.")
    return first


def _committed(answers_file: Path, plugin: str) -> Installation:
    root = answers_file.parent
    if plugin:
        return Plugin(root, root / "plugins" / plugin, answers_file)
    return Project(root, root / ".claude" / "hookgen", answers_file)


def _answered_in(root: Path) -> list[Installation]:
    found = []
    for file in filter(Path.is_file, sorted(root.glob(".copier-answers*.yml"))):
        # Searched as text, because another template's answers need not parse.
        text = documents.skim(file)
        if not re.search(r"(?m)^hookgen_format:", text):
            continue
        scope = re.findall(r"(?m)^scope:\W*(\w+)", text)
        if scope == ["plugin"]:
            name = Answers.parse(merging.sides(text)[0], file).plugin.name
            if not name:
                raise HookgenError(f"{file}: plugin has no name.")
            found.append(_committed(file, name))
        elif scope not in (["user"], ["local"]):
            found.append(_committed(file, ""))
    return found
