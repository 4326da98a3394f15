"""The settings file of each chosen agent and package, and the handlers that it must hold."""

import copy
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hookgen.agents import claude, copilot, known, launcher, settings
from hookgen.agents.agent import Agent, HookGroups, Json, group
from hookgen.agents.settings import Skeleton
from hookgen.bundle.manifest import EventEntry, Recipe
from hookgen.documents import BOM
from hookgen.errors import HookgenError
from hookgen.install import own
from hookgen.install.answers import Answers
from hookgen.install.plan import InstallPlan
from hookgen.install.scopes import Installation
from recipes._health import manifests

_FIRST = claude.AGENT.project_file
# What the client's sandbox must not write. A user's own files are outside the sandbox anyway.
_READ_ONLY = {"project": settings.SHARED_PATHS, "local": settings.LOCAL_PATHS}


@dataclass(frozen=True)
class Target:
    """A settings file for an installation. If not `is_chosen`, it must lose our handlers."""

    installation: Installation
    agent: Agent
    # The folder that the agent starts in, relative to the root. Empty for the root itself.
    package: str
    is_chosen: bool

    @property
    def name(self) -> str:
        return f"{self.package}/{self.agent.project_file}".lstrip("/")

    @property
    def is_first(self) -> bool:
        """Whether it is Claude Code's file at the root."""
        return self.name == _FIRST

    @property
    def path(self) -> Path:
        if self.installation.scope == "user":
            return self.agent.user_file()
        name = self.installation.settings_name if self.is_first else self.name
        return self.installation.root / name

    def spelled(self, path: Path) -> str:
        """Return a path as a handler names it.

        Personal settings also load in a subfolder, which the client then calls the project's
        folder. So their paths are absolute.
        """
        if self.installation.scope != "project":
            return str(path)
        relative = os.path.relpath(path, self.installation.root / self.package)
        return f"{self.agent.root}/{Path(relative).as_posix()}"

    def wanted(self, hooks_file: Json | None) -> HookGroups:
        """Return the handlers of hooks.json and of the own recipes, as this file needs them."""
        if hooks_file is None or not self.is_chosen:
            return {}
        hooks: HookGroups = copy.deepcopy(hooks_file.get("hooks", {}))
        recipes = self.installation.own_recipes()
        for recipe in recipes:
            for entry in recipe.events:
                self._add_own(hooks, recipe, entry)
            for listed in recipe.handlers:
                handler = listed.handler.written()
                handler["statusMessage"] = launcher.STATUS_MARK + recipe.name
                hooks.setdefault(listed.event, []).append(group(listed.matcher, handler))
        folder = self.spelled(self.installation.folder)
        digest = manifests.digest([str(recipe.folder) for recipe in recipes])
        for event, groups in hooks.items():
            for handler in (entry["hooks"][0] for entry in groups):
                if launch := launcher.parse(handler):
                    checked = digest if event == "SessionStart" else ""
                    launch = replace(launch, folder=folder, manifests=checked, prelude="")
                    handler.update(launch.fields())
        return self.agent.translated(hooks)

    def _add_own(self, hooks: HookGroups, recipe: Recipe, entry: EventEntry) -> None:
        """Add an own recipe to the handler that the event's recipes share, in its first group."""
        event, matcher = entry.event, entry.matcher or "*"
        launches = {at: launch for at, _, _, launch in launcher.shared(hooks)}
        groups = hooks.setdefault(event, [])
        if event not in launches:
            # Every installation has a SessionStart handler, whose launcher serves any event.
            launches[event] = replace(launches["SessionStart"], event=event, own=())
            handler = {"type": "command", **launches[event].fields(), "timeout": 0}
            handler["statusMessage"] = launcher.STATUS_MARK + (entry.status_message or recipe.name)
            groups.insert(0, group("|".join(own.alternatives(matcher)), handler))
        launch, handler = launches[event], groups[0]["hooks"][0]
        started = (*launch.own, (self.spelled(recipe.folder), matcher))
        handler.update(replace(launch, own=started).fields())
        handler["timeout"] = max(handler["timeout"], entry.timeout)
        names = [*groups[0].get("matcher", "*").split("|"), *own.alternatives(matcher)]
        groups[0] = group("*" if "*" in names else "|".join(dict.fromkeys(names)), handler)


def of(installation: Installation, answers: Answers) -> Iterator[Target]:
    """Yield the files that are chosen now, or were before. None of them is read."""
    chosen = answers.agents or [known.DEFAULT]
    if unknown := [name for name in chosen if name not in known.NAMES]:
        raise HookgenError(f"{unknown[0]} is not one of the agents: {', '.join(known.NAMES)}.")
    if installation.scope == "local" and chosen != [known.DEFAULT]:
        raise HookgenError(
            "Only Claude Code has a personal settings file in a project. "
            "For other agents, use --scope project or --scope user."
        )
    recorded = _skeletons(answers)
    packages = ["/".join(Path(name).parts) for name in answers.packages]
    for agent in known.AGENTS.values():
        suffix = f"/{agent.project_file}"
        earlier = [name.removesuffix(suffix) for name in recorded if name.endswith(suffix)]
        has_packages = installation.scope == "project" and not agent.looks_upwards
        at_root = (installation.root / agent.project_file).resolve()
        for package in dict.fromkeys(["", *packages, *earlier] if has_packages else [""]):
            is_chosen = agent.name in chosen and package in ("", *packages)
            target = Target(installation, agent, package, is_chosen)
            links_to_root = package and target.path.resolve() == at_root
            if not links_to_root and (is_chosen or target.name in recorded):
                yield target


def settings_before(plan: InstallPlan) -> Skeleton:
    """Return the answer from which `uninstall` restores the settings files exactly."""
    skeletons = _skeletons(plan.answers)
    for target in of(plan.installation, plan.answers):
        if not target.is_chosen:
            continue
        file = settings.load(target.path, target.agent, plan.read)
        if settings.ours(file.value):
            skeletons.setdefault(target.name, Skeleton())
        elif file.has_mark and not target.agent.takes_mark:
            skeletons[target.name] = settings.skeleton(file.text)
            skeletons[target.name].encoding = file.encoding
        else:
            skeletons[target.name] = settings.skeleton(file.exact)
    first = skeletons.pop(_FIRST)
    if skeletons:
        first.files = skeletons
    return first


def put(
    plan: InstallPlan, installation: Installation, answers: Answers, hooks_file: Json | None
) -> None:
    """Give each settings file the handlers of `hooks_file` or, for None, remove our handlers."""
    for target in of(installation, answers):
        # A file with no handler of ours is left alone, even if it does not parse.
        mentions_us = b"hookgen" in (plan.read(target.path) or b"").replace(b"\0", b"")
        if target.is_chosen or mentions_us:
            _put(plan, target, target.wanted(hooks_file), answers)


def _put(plan: InstallPlan, target: Target, wanted: HookGroups, answers: Answers) -> None:
    agent, before = target.agent, _skeletons(answers).get(target.name, Skeleton())
    # Our handlers can be taken out of a file that the agent would ignore.
    reader = agent if wanted else replace(agent, fault=lambda file: "")
    file = settings.load(target.path, reader, plan.read)
    # Such an agent cannot read a file with a byte-order mark. The mark comes back at uninstall.
    drops_mark = not agent.takes_mark and bool(wanted or settings.ours(file.value))
    text = file.text if drops_mark and file.has_mark else file.exact
    editor = settings.Editor(text, before, answers.json_style.unit)
    editor.put_hooks(wanted)
    read_only = _READ_ONLY.get(target.installation.scope, ()) if target.is_first else ()
    editor.deny_writes(read_only if wanted else ())
    text, encoding = editor.result(), "utf-8" if drops_mark else file.encoding
    had_mark = before.encoding in ("utf-8", "utf-16-le")
    if drops_mark and had_mark and not wanted and text is not None:
        text, encoding = BOM + text, before.encoding
    content = replace(file, encoding=encoding).encoded(text)
    if wanted and content != plan.read(target.path):
        plan.notes += filter(None, [agent.after_change])
        if target.is_first and target.installation.in_one_repository:
            plan.notes += map(" ".join, copilot.rejections(wanted, file))
    plan.put(target.path, content)


def _skeletons(answers: Answers) -> dict[str, Skeleton]:
    """Return the recorded skeleton of each file, by its name."""
    return {**answers.settings_before.files, _FIRST: answers.settings_before}
