"""Whether the settings start an installation's hooks."""

from collections.abc import Iterator
from pathlib import Path

from hookgen import documents, git, paths
from hookgen.agents import claude, enabling, launcher, settings, wiring
from hookgen.doctor import other_agents, shape
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.installed.generated import FIX
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import thin
from hookgen.install.scopes import HOOKS_FILE, Installation
from hookgen.install.thin import Thin


def check(copy: Copy) -> Iterator[Fault]:
    if copy.installation is None:
        return
    yield from _handlers(copy, copy.installation)
    project = copy.setup.project
    if copy.installation.is_shared and git.ignores(project, copy.folder / "defaults.json"):
        settings_too = git.ignores(project, copy.folder.parent / "settings.json")
        problem = "The hooks are git-ignored, so clones and worktrees do not have them."
        fix = f"Run: git add --force {paths.shown(copy.folder)}"
        level: Level = "note" if settings_too else "warning"
        yield Fault(level, "script-ignored", Place(copy.folder), problem, fix)


def orphans(setup: Setup, copies: list[Copy]) -> Iterator[Fault]:
    """Handlers of ours whose folder is gone."""
    served = {hook.source for copy in copies for hook in copy.hooks}
    for hook in setup.hooks:
        if launcher.parse(hook.handler) and not hook.source.plugin and hook.source not in served:
            problem = "These hooks start a hookgen installation that is not there."
            yield Fault(
                "error", "not-installed", Place(hook.source.path), problem, "Run: hookgen init"
            )


def thin_installation(setup: Setup, copies: list[Copy]) -> Iterator[Fault]:
    """A project that has only the configuration needs its plugin to be enabled and installed."""
    found = thin.find(setup.cwd)
    if found is None or found.root != setup.project:
        return
    if faults := list(plugin_settings(found)):
        yield from faults
        return
    id = found.plugin_id
    plugins = {
        hook.source.plugin.id for copy in copies for hook in copy.hooks if hook.source.plugin
    }
    if id in plugins:
        return
    place, enabled = Place(found.settings_file), setup.merged_object("enabledPlugins").get(id)
    state = "is not installed" if enabled else "is switched off"
    problem = f"{id} {state}, so none of this project's hooks runs for you."
    fix = f"Run: {enabling.install_command(found.stored()['marketplace'])}"
    fix = fix if enabled else "Remove its `false` from enabledPlugins."
    yield Fault("warning", "plugin-missing", place, problem, fix)


def plugin_settings(project: Thin) -> Iterator[Fault]:
    """Check that the committed settings enable the project's plugin."""
    if faults := list(_loading(project.settings_file)):
        yield from faults
        return
    try:
        wanted = project.wiring(project.stored(), {})[project.settings_file]
    except HookgenError as error:
        yield Fault("error", "file-damaged", Place(project.answers_file), str(error), FIX)
        return
    if wanted != documents.read_bytes(project.settings_file):
        problem = f"The entries that enable {project.plugin_id} are missing or out of date."
        yield Fault("error", "wiring-stale", Place(project.settings_file), problem, FIX)


def _loading(path: Path) -> Iterator[Fault]:
    """Yield what keeps Claude Code from running any hook in a settings file."""
    source = shape.load(path, "project")[0]
    yield from (fault for fault in source.faults if fault.id == "file-dropped")
    if source.document.value.get("disableAllHooks") is True:
        place, problem = (
            source.document.place(["disableAllHooks"]),
            "disableAllHooks turns hooks off.",
        )
        yield Fault("error", "hooks-disabled", place, problem, "Remove the key.")


def _handlers(copy: Copy, installation: Installation) -> Iterator[Fault]:
    hooks_file = copy.generated(HOOKS_FILE)
    if not hooks_file:
        return
    try:
        site = installation.site(copy.answers)
        targets = [target for target in wiring.targets(site) if target.agent is claude.AGENT]
        wanted = targets[0].wanted(hooks_file)
        yield from other_agents.check(site, hooks_file)
    except HookgenError as error:
        place = Place(installation.own_folder)
        yield Fault("error", "recipe-problem", place, str(error), "Fix that file.")
        return
    for target in targets:
        yield from _loading(target.path)
    source = shape.load(targets[0].path, "project")[0]
    wired = settings.wired(source.document.value)
    for event in sorted({*wanted, *wired}) if not source.dropped else ():
        if wanted.get(event) != wired.get(event):
            state = "altered or out of date" if event in wired else "missing"
            served = ", ".join(copy.recipes_at(event))
            problem = f"The {event} hook is {state}." + (f" It runs {served}." if served else "")
            place = source.document.place(("hooks", event))
            yield Fault("error", "wiring-stale", place, problem, FIX)
