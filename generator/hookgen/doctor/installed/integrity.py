"""Whether the generated files are whole, and the settings start them."""

from collections.abc import Iterator

from hookgen import git, paths
from hookgen.agents import launcher, settings, wiring
from hookgen.doctor import other_agents
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import lifecycle, repair, thin
from hookgen.install.scopes import HOOKS_FILE, Installation
from hookgen.terminal import ui

FIX = "Run: hookgen doctor --fix"
MAX_LISTED = 5
_PROBLEMS = {
    "missing": "This generated file is missing.",
    "conflict": "This generated file has merge conflict markers.",
    "edited": "This generated file was changed, and no longer loads.",
}


def check(copy: Copy) -> Iterator[Fault]:
    if copy.installation is None:
        return
    yield from _damage(copy, copy.installation)
    try:
        lifecycle.recorded_answers(copy.installation)
    except HookgenError as error:
        place = Place(copy.installation.answers_file)
        fix = "Restore it from git: update and --fix need it."
        yield Fault("error", "file-damaged", place, str(error), fix)
    yield from _wiring(copy, copy.installation)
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
    try:
        id, source = found.plugin_id, found.source
    except HookgenError as error:
        yield Fault("error", "file-damaged", Place(found.answers_file), str(error), FIX)
        return
    plugins = {
        hook.source.plugin.id for copy in copies for hook in copy.hooks if hook.source.plugin
    }
    if id in plugins:
        return
    place, enabled = Place(found.settings_file), setup.merged_object("enabledPlugins").get(id)
    if enabled is None:
        problem = f"No settings in force enable {id}, the plugin that has this project's hooks."
        yield Fault("error", "wiring-stale", place, problem, FIX)
        return
    state = "is not installed" if enabled else "is switched off"
    problem = f"{id} {state}, so none of this project's hooks runs for you."
    add = f"claude plugin marketplace add {ui.quoted(source)}"
    fix = f"Run: {add} && claude plugin install {ui.quoted(id)}"
    fix = fix if enabled else "Remove its `false` from enabledPlugins."
    yield Fault("warning", "plugin-missing", place, problem, fix)


def _damage(copy: Copy, installation: Installation) -> Iterator[Fault]:
    broken = []
    for name, fault in copy.damage.items():
        place = Place(installation.path_of(name))
        if fault == "edited" and repair.loads(installation, name):
            fix = "Nothing, if you meant it. To undo it, run: hookgen update --force"
            yield Fault("note", "file-edited", place, "This generated file was edited.", fix)
        else:
            broken.append(Fault("error", "file-damaged", place, _PROBLEMS[fault], FIX))
    yield from broken[:MAX_LISTED]
    if more := broken[MAX_LISTED:]:
        problem = f"{len(more)} more generated files are missing or damaged."
        yield Fault("error", "file-damaged", Place(installation.folder), problem, FIX)


def _wiring(copy: Copy, installation: Installation) -> Iterator[Fault]:
    hooks_file = copy.generated(HOOKS_FILE)
    if not hooks_file:
        return
    try:
        site = installation.site(copy.answers)
        wanted = next(wiring.targets(site)).wanted(hooks_file)
        yield from other_agents.check(site, hooks_file)
    except HookgenError as error:
        place = Place(installation.own_folder)
        yield Fault("error", "recipe-problem", place, str(error), "Mend that file.")
        return
    file = installation.settings_file
    source = next((one for one in copy.setup.sources if one.path == file), None)
    if source is None or source.dropped:
        return
    wired = settings.wired(source.document.value)
    for event in sorted({*wanted, *wired}):
        if wanted.get(event) != wired.get(event):
            state = "out of date" if event in wired else "missing"
            served = ", ".join(copy.recipes_at(event))
            problem = f"The wiring of {event} is {state}{f' (it runs {served})' * bool(served)}."
            place = source.document.place(("hooks", event))
            yield Fault("error", "wiring-stale", place, problem, FIX)
