"""Whether the settings start an installation's hooks."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from hookgen import git, paths
from hookgen.agents import claude, copilot, launcher, settings
from hookgen.agents.agent import HookGroups, Json
from hookgen.bundle.catalogue import Answers
from hookgen.doctor import other_settings, shape
from hookgen.doctor.checks import loading
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hook import HookFile
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.installed.generated import FIX
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import installation, targets
from hookgen.install.plan import InstallPlan
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import HOOKS_FILE, Installation

INIT = "Run: hookgen init"


def check(copy: Copy) -> Iterator[Fault]:
    if copy.installation is None:
        return
    if hooks_file := copy.generated(HOOKS_FILE):
        try:
            yield from handlers(copy.installation, copy.answers, hooks_file, copy.recipes_at)
        except HookgenError as error:
            place = Place(copy.installation.own_folder)
            yield Fault("error", "recipe-problem", place, str(error), "Fix that file.")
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
            yield Fault("error", "not-installed", Place(hook.source.path), problem, INIT)


def thin_installation(setup: Setup) -> Iterator[Fault]:
    """A project that has only the configuration needs its plugin to be enabled and installed."""
    found = installation.plugin_install(setup.cwd)
    if found is None or found.root != setup.project:
        return
    if faults := list(plugin_settings(found)):
        yield from faults
        return
    id = found.plugin.id
    if any(hook.source.plugin and hook.source.plugin.id == id for hook in setup.hooks):
        return
    # This says more than the general note about a missing plugin.
    setup.missing_plugins = [other for other in setup.missing_plugins if other != id]
    place, enabled = Place(found.settings_file), setup.merged_object("enabledPlugins").get(id)
    state = "is not installed" if enabled else "is switched off"
    problem = f"{id} {state}, so none of this project's hooks runs for you."
    fix = f"Run: {found.plugin.install_command}"
    fix = fix if enabled else "Remove its `false` from enabledPlugins."
    yield Fault("warning", "plugin-missing", place, problem, fix)


def plugin_settings(project: PluginInstall) -> Iterator[Fault]:
    """Check that the committed settings enable the project's plugin."""
    file = project.root / project.settings_name
    if faults := list(_loading(shape.load(file, "project")[0])):
        yield from faults
        return
    try:
        plan = InstallPlan(project, {})
        project.put_settings(plan, project.stored())
    except HookgenError as error:
        yield Fault("error", "file-damaged", Place(project.answers_file), str(error), FIX)
        return
    if plan.items:
        problem = f"The entries that enable {project.plugin.id} are missing or out of date."
        yield Fault("error", "wiring-stale", Place(project.settings_file), problem, FIX)


def _loading(source: HookFile) -> Iterator[Fault]:
    """Yield what keeps an agent from running any hook in a settings file."""
    yield from (fault for fault in source.faults if fault.id in ("file-dropped", "agent-untrusted"))
    if source.agent is claude.AGENT and source.document.value.get("disableAllHooks") is True:
        yield loading.switched_off(source)


def handlers(
    site: Installation, answers: Answers, hooks_file: Json, recipes_at: Callable[[str], list[str]]
) -> Iterator[Fault]:
    """Compare each agent's and each package's settings with what `init` would write there."""
    for target in targets.of(site, answers):
        if target.agent is claude.AGENT:
            source = shape.load(target.path, "project")[0]
        else:
            source = other_settings.load(target.path, "project", target.agent)
        if target.is_chosen:
            yield from _loading(source)
        if source.dropped:
            continue
        wanted, present = target.wanted(hooks_file), settings.ours(source.document.value)
        for event in sorted({*wanted, *present}):
            if wanted.get(event) != present.get(event):
                state = "altered or out of date" if event in present else "missing"
                served = ", ".join(recipes_at(event))
                problem = f"The {event} hook is {state}." + (served and f" It runs {served}.")
                place = source.document.place(("hooks", event))
                yield Fault("error", "wiring-stale", place, problem, FIX)
        if present and target.is_first and site.scope != "user":
            yield from _copilot(target.path, site.root, present)


def _copilot(path: Path, root: Path, present: HookGroups) -> Iterator[Fault]:
    """Copilot CLI reads Claude Code's settings."""
    level: Level = "warning" if copilot.is_used(root) else "note"
    with suppress(HookgenError, TypeError):
        for problem, fix in copilot.rejections(present, settings.load(path)):
            yield Fault(level, "agent-rejects", Place(path), problem, fix)
        for problem, fix in copilot.obstacles(root):
            yield Fault("note", "agent-untrusted", Place(path), problem, fix)
