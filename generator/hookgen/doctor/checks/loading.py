"""What keeps whole files of hooks from loading."""

import os
from collections.abc import Iterator
from contextlib import suppress

from hookgen import BUNDLE, detection, paths
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.doctor import shape
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hook import HookFile
from hookgen.doctor.setup import Setup, projects_around
from hookgen.errors import HookgenError
from hookgen.install import installation
from hookgen.terminal import welcome

_BRING_HOOKS = ("hooks", "enabledPlugins")


def check(setup: Setup) -> Iterator[Fault]:
    for source in setup.sources + setup.other_sources:
        yield from source.faults
    yield from disabled(setup)
    yield from _managed_only(setup)
    yield from _subfolder(setup)
    yield from _packages(setup)
    yield from _stray_files(setup)
    for id in setup.missing_plugins:
        place = setup.enabling(id)[-1].document.place(("enabledPlugins", id))
        problem = f"The plugin {id} is enabled but not installed, so its hooks are not checked."
        yield Fault("note", "plugin-missing", place, problem, f"Run: claude plugin install {id}")


def disabled(setup: Setup) -> Iterator[Fault]:
    if source := setup.switched_on("disableAllHooks"):
        yield switched_off(source)
    for name in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
        if os.environ.get(name, "").lower() in ("1", "true"):
            problem = f"{name} is set in this shell, and turns hooks off."
            yield Fault("error", "hooks-disabled", Place(), problem, f"Run: unset {name}")


def switched_off(source: HookFile) -> Fault:
    place = source.document.place(["disableAllHooks"])
    fix = "Ask your administrator." if source.scope == "managed" else "Remove the key."
    return Fault("error", "hooks-disabled", place, "disableAllHooks turns hooks off.", fix)


def _managed_only(setup: Setup) -> Iterator[Fault]:
    source = setup.switched_on("allowManagedHooksOnly")
    if source is None:
        return
    level: Level = "warning"
    problem = "allowManagedHooksOnly counts only in managed settings; here it does nothing."
    fix = "Remove the key."
    if source.scope == "managed":
        blocked = any(setup.off_because(hook) == "managed-hooks-only" for hook in setup.hooks)
        level = "error" if blocked else "note"
        problem = "allowManagedHooksOnly lets only your organization's hooks run."
        fix = "Ask your administrator to enable yours as a managed plugin."
    place = source.document.place(["allowManagedHooksOnly"])
    yield Fault(level, "managed-hooks-only", place, problem, fix)


def _subfolder(setup: Setup) -> Iterator[Fault]:
    here = setup.cwd / ".claude" / "settings.json"
    has_ours = any(hook.source.path == here and hook.is_ours for hook in setup.hooks)
    for folder in projects_around(setup.cwd):
        file = folder / ".claude" / "settings.json"
        hooks = shape.load(file, "project")[1] if folder != setup.cwd else []
        # `init` can put the project's hookgen handlers into a package's settings too.
        if any(not (has_ours and hook.is_ours) for hook in hooks):
            # A package with settings of its own is a place where people mean to start.
            level: Level = "warning" if folder == setup.project else "note"
            problem = "Started in this subfolder, Claude Code does not load the project's hooks."
            fix = f"Start it in {paths.shown(folder)}, or install the hooks with --scope user."
            yield Fault(level, "subfolder", Place(file), problem, fix)


def _packages(setup: Setup) -> Iterator[Fault]:
    shared = [source for source in setup.sources if source.scope == "project"]
    has_hooks = any(source.document.value.get(key) for source in shared for key in _BRING_HOOKS)
    if setup.cwd != setup.project or not has_hooks:
        return
    packages = detection.detect(setup.project, BUNDLE).packages
    # What is wrong with the answers is reported with the installation.
    with suppress(HookgenError):
        target = next(iter(installation.every(setup.project, "project")), None)
        if target is None:
            packages = [p for p in packages if not (setup.cwd / p / CLAUDE.project_file).exists()]
        if advice := welcome.subfolder_advice(target, packages):
            yield Fault("note", "subfolder", Place(shared[0].path), *advice)


def _stray_files(setup: Setup) -> Iterator[Fault]:
    """Tutorials put hooks in files that the client reads only in a plugin."""
    read = {source.path for source in setup.sources}
    for name in ("hooks.json", "hooks/hooks.json"):
        file = setup.project / ".claude" / name
        if file not in read and not setup.hooks and shape.load(file, "project")[1]:
            problem = "Claude Code does not read hooks from this file."
            fix = "Move them into .claude/settings.json."
            yield Fault("warning", "file-not-read", Place(file), problem, fix)
