"""Decides where `init` puts the hooks: the scope, and the generated folder or a plugin."""

from dataclasses import dataclass
from pathlib import Path

from hookgen import git, paths
from hookgen.bundle import address
from hookgen.bundle.template import Template
from hookgen.errors import HookgenError
from hookgen.install import ignores, installation
from hookgen.install.installation import Scope
from hookgen.install.scopes import Installation, Project
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts


@dataclass(frozen=True)
class Placement:
    """An installation, and what must be done to git for its files to be committed."""

    target: Installation
    unignore: bool = False
    git_init: bool = False


def existing_or_new(folder: Path | None, scope: Scope | None) -> Installation:
    start = (folder or Path.cwd()).resolve()
    if start.exists() and not start.is_dir():
        raise HookgenError(f"{start} is not a folder.")
    for found in installation.every(start, scope):
        if found.in_one_repository and (folder is None or found.root == start):
            return found
    root = start if folder else git.top(start) or start
    target = installation.at(scope or "project", root)
    if target.is_shared and target.folder == paths.client_folder().resolve() / "hookgen":
        raise HookgenError(
            f"{root} is your home folder. Go into a project or, for hooks in every project, "
            "run: hookgen init --scope user"
        )
    return target


def in_git(
    target: Installation, prompts: Prompts, *, unignore: bool, git_init: bool | None
) -> Placement:
    """Make sure that git can track the hooks. If it ignores them, no teammate gets them."""
    if not isinstance(target, Project):
        return Placement(target)
    if not git.top(target.root):
        if git_init is None and not prompts.silent:
            git_init = prompts.confirm("This is not a git repository. Run git init?")
        return Placement(target, git_init=bool(git_init))
    target.check(target.folder)
    rule = ignores.hiding_rule(target)
    if not rule or unignore:
        return Placement(target, unignore=bool(rule))
    problem = f"Git ignores .claude/hookgen/ ({rule}), so the hooks could not be committed."
    if prompts.silent:
        raise HookgenError(
            f"{problem} Nothing was written.\n"
            "To share them with the team, run: hookgen init --unignore\n"
            "To keep them to yourself, run: hookgen init --scope local"
        )
    ui.say(problem)
    ways = {
        "local": "Keep them to myself (local scope)",
        "project": "Share them: add exceptions to .gitignore",
    }
    if prompts.one("What should happen?", ways, "local") == "local":
        return Placement(installation.at("local", target.root))
    return Placement(target, unignore=True)


def offered_marketplace(template: Template, prompts: Prompts) -> str:
    """Offer the template's repository as a marketplace. Return "" if the user declines."""
    if template.is_personal or prompts.silent:
        return ""
    source = address.for_marketplace(template.url)
    ways = {
        "": "Commit the hooks: teammates install nothing",
        source: f"Commit five small files: teammates install the plugin from {source}",
    }
    return str(prompts.one("How should the hooks reach the team?", ways, ""))
