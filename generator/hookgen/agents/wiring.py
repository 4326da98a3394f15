"""Wires an installation into the settings file of each chosen agent, and unwires it."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.agents import claude, copilot, handlers, known, settings
from hookgen.agents.agent import Agent, Json, Wiring
from hookgen.bundle.catalogue import Answers, Recipe
from hookgen.errors import HookgenError

# The answer `settings_before` is the first file's skeleton, with the other files' under this key.
_OTHER_FILES = "files"


@dataclass(frozen=True)
class Site:
    """An installation in project, local or user scope, with the own recipes that it starts."""

    scope: str
    root: Path
    folder: Path
    answers: Answers
    own: Sequence[Recipe] = ()


@dataclass(frozen=True)
class Target:
    """A settings file that starts an installation or, unless `is_chosen`, once did."""

    site: Site
    agent: Agent
    # The folder that the agent starts in, relative to the root. Empty for the root itself.
    package: str
    is_chosen: bool

    @property
    def name(self) -> str:
        return f"{self.package}/{self.agent.project_file}".lstrip("/")

    @property
    def path(self) -> Path:
        if self.site.scope == "user":
            return self.agent.user_file()
        return self.site.root / (claude.LOCAL_FILE if self.site.scope == "local" else self.name)

    @property
    def is_first(self) -> bool:
        """Whether it is Claude Code's file at the root, which the answers do not name."""
        return self.name == claude.AGENT.project_file

    @property
    def read_only(self) -> Sequence[str]:
        """The paths that the client's sandbox must not write. A user's are outside it anyway."""
        if not self.is_first or self.site.scope == "user":
            return ()
        return settings.LOCAL_PATHS if self.site.scope == "local" else settings.SHARED_PATHS

    def wanted(self, hooks_file: Json | None) -> Wiring:
        if hooks_file is None or not self.is_chosen:
            return {}
        site = self.site
        return self.agent.translated(
            handlers.wanted(hooks_file, site.folder, site.own, self.spelled)
        )

    def spelled(self, path: Path) -> str:
        """A path as a handler names it.

        Personal settings also load in a subfolder, which the client then calls the project's
        folder. So their paths are absolute.
        """
        if self.site.scope != "project":
            return str(path)
        relative = os.path.relpath(path, self.site.root / self.package)
        return f"{self.agent.root}/{Path(relative).as_posix()}"


def targets(site: Site) -> Iterator[Target]:
    """The files that are chosen now, or were wired before. None of them is read."""
    chosen = site.answers.get("agents") or [known.DEFAULT]
    if unknown := [name for name in chosen if name not in known.NAMES]:
        raise HookgenError(f"{unknown[0]} is not one of the agents: {', '.join(known.NAMES)}.")
    if site.scope == "local" and chosen != [known.DEFAULT]:
        raise HookgenError(
            "Only Claude Code has a personal settings file in a project. "
            "For other agents, use --scope project or --scope user."
        )
    recorded = _recorded(site)
    packages = [_package(name) for name in site.answers.get("packages") or ()]
    for agent in known.AGENTS.values():
        suffix = f"/{agent.project_file}"
        earlier = [
            _package(name.removesuffix(suffix)) for name in recorded if name.endswith(suffix)
        ]
        has_packages = site.scope == "project" and not agent.looks_upwards
        for package in dict.fromkeys(["", *packages, *earlier] if has_packages else [""]):
            is_chosen = agent.name in chosen and package in ("", *packages)
            target = Target(site, agent, package, is_chosen)
            # A package may already link to the root's file.
            if package and target.path.resolve() == (site.root / agent.project_file).resolve():
                continue
            if is_chosen or target.is_first or target.name in recorded:
                yield target


def files(site: Site) -> list[Path]:
    return [target.path for target in targets(site)]


def before(site: Site) -> dict[str, Any]:
    """The answer `settings_before`, with the skeleton of each file that is about to be wired."""
    first, others = _first_skeleton(site), _recorded(site)
    for target in (found for found in targets(site) if found.is_chosen):
        file = settings.load(target.path, target.agent)
        if settings.wired(file.value):
            if not target.is_first:
                others.setdefault(target.name, {})
        elif target.is_first:
            first = settings.before(file, target.agent)
        else:
            others[target.name] = settings.before(file, target.agent)
    return {**first, _OTHER_FILES: others} if others else first


def contents(site: Site, hooks_file: Json | None, indent: str) -> dict[Path, bytes | None]:
    """What each file must hold to start this hooks.json or, for None, nothing of ours."""
    result = {}
    for target in targets(site):
        if target.is_chosen or _mentions_us(target.path):
            was = _first_skeleton(site) if target.is_first else _recorded(site).get(target.name, {})
            wanted = target.wanted(hooks_file)
            read_only = target.read_only if wanted else ()
            result[target.path] = settings.content(
                target.path, target.agent, wanted, was, indent, read_only
            )
    return result


def notes(site: Site, changed: Collection[Path]) -> list[str]:
    """What the user must know once these files have been written."""
    lines = []
    for target in targets(site):
        if not target.is_chosen or target.path not in changed:
            continue
        file = settings.load(target.path, target.agent)
        present = settings.wired(file.value)
        lines += [target.agent.after_change] if present else []
        if target.is_first and site.scope != "user":
            lines += map(" ".join, copilot.rejections(present, file))
    return list(dict.fromkeys(filter(None, lines)))


def _mentions_us(path: Path) -> bool:
    """A file with no handler of ours is left alone, even if it does not parse."""
    return b"hookgen" in (documents.read_bytes(path) or b"").replace(b"\0", b"")


def _package(name: object) -> str:
    path = Path(str(name))
    if path.anchor or ".." in path.parts:
        raise HookgenError(f"The package {name} must be a folder inside the project.")
    return "/".join(path.parts)


def _first_skeleton(site: Site) -> dict[str, str]:
    recorded = site.answers.get("settings_before", {})
    return {key: text for key, text in recorded.items() if key != _OTHER_FILES}


def _recorded(site: Site) -> dict[str, dict[str, str]]:
    return dict(site.answers.get("settings_before", {}).get(_OTHER_FILES, {}))
