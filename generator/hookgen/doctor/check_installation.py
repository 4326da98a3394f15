"""Checks that hookgen's own files are as released, and that the agents' settings start them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hookgen import git, paths
from hookgen.agents import copilot, launcher, settings
from hookgen.agents.agent import HookGroups, Json, handlers_in
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.bundle import packed
from hookgen.doctor import check_loading
from hookgen.doctor.copies import Copy, DispatchEntry
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hooks import HookFile
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import release, repair, targets
from hookgen.install.answers import Answers
from hookgen.install.changes import FileChange
from hookgen.install.installation import plugin_install
from hookgen.install.plan import InstallPlan
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.record import Damage
from hookgen.install.scopes import HOOKS_FILE, Installation
from hookgen.terminal import ui
from recipes._runtime.text import listed

INIT = "Run: hookgen init"
FIX = "Run: hookgen doctor --fix"
BY_REQUEST = "If you trust this project, run: hookgen doctor --run-hooks"
MAX_LISTED = 10
_DAMAGED = {
    "missing": "This generated file is missing.",
    "conflict": "This generated file has merge conflict markers.",
    "edited": "This generated file was changed, and no longer loads.",
}
_TO_ACCEPT = "To accept it, pass --allow-edits."


def files(installation: Installation, *, trusted: bool = False) -> Iterator[Fault]:
    """Compare the generated files with what their release renders."""
    try:
        differences = release.differences(installation, trusted=trusted)
    except release.Unproven as error:
        problem = f"{error} So they cannot be compared with it."
        yield Fault("warning", "not-verified", Place(installation.folder), problem, error.fix)
        for name, damage in list(installation.damage().items())[:MAX_LISTED]:
            yield _changed_file(installation, name, damage)
        return
    except HookgenError as error:
        fix = "Restore it from git: update and --fix need it."
        yield Fault("error", "file-damaged", Place(installation.answers_file), str(error), fix)
        return
    for found in differences[:MAX_LISTED]:
        yield _changed_file(installation, found.name, found.damage, found.change)
    # With a damaged record, every file would count as a stray.
    strays = release.strays(installation) if installation.record().files else []
    for path in strays[:MAX_LISTED]:
        problem = "hookgen did not generate this file, but it is among the hooks."
        yield Fault("error", "file-edited", Place(path), problem, f"Delete it. {_TO_ACCEPT}")


def _changed_file(
    installation: Installation, name: str, damage: Damage, change: FileChange | None = None
) -> Fault:
    path = installation.path_of(name)
    if damage != "edited" or not repair.loads(installation, name):
        return Fault("error", "file-damaged", Place(path), _DAMAGED[damage], FIX)
    problem = "This generated file differs from what hookgen renders."
    if change and name == packed.NAME:
        old, new = packed.sections(change.old or b""), packed.sections(change.new or b"")
        if modules := sorted({module for module, _ in old.items() ^ new.items()}):
            problem += f" Changed: {listed(modules)}."
    fix = f"{_TO_ACCEPT} To undo it, run: hookgen update --force"
    diff = change.diff(paths.shown(path)) if change else ""
    return Fault("error", "file-edited", Place(path), problem, fix, diff)


def hook_settings(copy: Copy) -> Iterator[Fault]:
    if copy.scope != "plugin" and (hooks_file := copy.generated(HOOKS_FILE)):
        try:
            yield from handlers(copy.installation, copy.answers, hooks_file, copy.steps)
        except HookgenError as error:
            place = Place(copy.installation.own_folder)
            yield Fault("error", "recipe-problem", place, str(error), "Fix that file.")


def handlers(
    site: Installation, answers: Answers, hooks_file: Json, steps: Sequence[DispatchEntry] = ()
) -> Iterator[Fault]:
    """Compare each agent's and each package's settings with what `init` would write there."""
    for target in targets.of(site, answers):
        source = HookFile(target.path, agent=target.agent).load()
        if target.is_chosen:
            yield from _not_loaded(source)
        if source.dropped:
            continue
        wanted, present = target.wanted(hooks_file), settings.ours(source.value)
        needs_update = any(map(launcher.is_from_first_release, handlers_in(present)))
        fix = "Run: hookgen update" if needs_update else FIX
        for event in sorted({*wanted, *present}):
            if wanted.get(event) != present.get(event):
                state = "altered or out of date" if event in present else "missing"
                problem = f"The {event} hook is {state}."
                if served := [step.recipe for step in steps if step.event == event]:
                    problem += f" It runs {', '.join(served)}."
                yield Fault("error", "wiring-stale", source.place("hooks", event), problem, fix)
        if present and target.is_first and site.scope != "user":
            yield from _copilot(target.path, site.root, present)


def _not_loaded(source: HookFile) -> Iterator[Fault]:
    """Yield what keeps an agent from running any hook in a settings file."""
    for fault in source.faults:
        if fault.id in ("file-dropped", "hooks-disabled", "agent-untrusted"):
            yield fault
    if source.agent is CLAUDE and source.value.get("disableAllHooks") is True:
        yield check_loading.switched_off(source)


def _copilot(path: Path, root: Path, present: HookGroups) -> Iterator[Fault]:
    """Check Claude Code's settings for Copilot CLI, which reads them too."""
    level: Level = "warning" if copilot.is_used(root) else "note"
    with suppress(HookgenError, TypeError):
        for problem, fix in copilot.rejections(present, settings.load(path)):
            yield Fault(level, "agent-rejects", Place(path), problem, fix)
        for problem, fix in copilot.obstacles(root):
            yield Fault("note", "agent-untrusted", Place(path), problem, fix)


def orphans(setup: Setup, copies: list[Copy]) -> Iterator[Fault]:
    """Report handlers of ours whose folder is gone."""
    served = {hook.source for copy in copies for hook in copy.hooks}
    for hook in setup.hooks:
        if hook.launch and not hook.source.plugin and hook.source not in served:
            problem = "These hooks start a hookgen installation that is not there."
            yield Fault("error", "not-installed", Place(hook.source.path), problem, INIT)


def plugins(setup: Setup) -> Iterator[Fault]:
    """Report missing plugins. It is a warning if the project takes its hooks from one."""
    project, ours = plugin_install(setup.cwd), ""
    if project and project.root == setup.project:
        ours = project.plugin.id
        in_force = {hook.source.plugin.id for hook in setup.hooks if hook.source.plugin}
        if faults := list(plugin_settings(project)):
            yield from faults
        elif ours not in in_force:
            state, fix = "switched off", "Remove its `false` from enabledPlugins."
            if setup.merged("enabledPlugins").get(ours):
                state = "not installed"
                fix = f"Run: {project.plugin.install_command}"
            problem = f"{ours} is {state}, so none of this project's hooks runs for you."
            yield Fault("warning", "plugin-missing", Place(project.settings_file), problem, fix)
    for id in setup.missing_plugins:
        if id == ours:
            continue
        place = setup.enabling(id)[-1].place("enabledPlugins", id)
        problem = f"The plugin {id} is enabled but not installed, so its hooks are not checked."
        yield Fault("note", "plugin-missing", place, problem, f"Run: claude plugin install {id}")


def plugin_settings(project: PluginInstall) -> Iterator[Fault]:
    """Check that the committed settings enable the project's plugin."""
    if faults := list(_not_loaded(HookFile(project.root / project.settings_name).load())):
        yield from faults
        return
    try:
        plan = InstallPlan(project)
        project.put_settings(plan, project.stored())
    except HookgenError as error:
        yield Fault("error", "file-damaged", Place(project.answers_file), str(error), FIX)
        return
    if plan.items:
        problem = f"The entries that enable {project.plugin.id} are missing or out of date."
        yield Fault("error", "wiring-stale", Place(project.settings_file), problem, FIX)


def python(copy: Copy) -> Iterator[Fault]:
    first = next((hook for hook in copy.hooks if hook.type == "command"), None)
    place = first.place("command") if first else Place(copy.folder / HOOKS_FILE)
    if copy.python is None:
        names = " or ".join(copy.python_commands)
        problem = f"No Python 3.9 or newer starts as {names}, so none of the recipes runs."
        fix = "Install it, or run: hookgen init --yes --data python=COMMAND"
        yield Fault("error", "interpreter-unusable", place, problem, fix)
    elif program := copy.python.untried:
        problem = f"The project chooses {program} as Python, so doctor did not start it."
        yield Fault("warning", "not-tried", place, problem, BY_REQUEST)


def repository(copy: Copy) -> Iterator[Fault]:
    """Report that git ignores the hooks, or refuses the whole repository."""
    project = copy.setup.project
    if copy.scope == "project" and git.ignores(project, copy.folder / "defaults.json"):
        is_personal = git.ignores(project, copy.folder.parent / "settings.json")
        level: Level = "note" if is_personal else "warning"
        problem = "The hooks are git-ignored, so clones and worktrees do not have them."
        fix = f"Run: git add --force {paths.shown(copy.folder)}"
        yield Fault(level, "script-ignored", Place(copy.folder), problem, fix)
    try:
        if tree := git.top(project):
            git.require_usable(tree)
    except git.GitFailed as error:
        # The key's name is the one part of git's message that is not translated.
        if "safe.directory" in str(error):
            problem = (
                "Git refuses this repository, because another user owns it. So the guard asks "
                "wherever work could be lost, and the other recipes cannot see what changed."
            )
            typed = ui.quoted(tree)
            fix = f"If you trust it, run: git config --global --add safe.directory {typed}"
            yield Fault("error", "git-refuses", Place(tree), problem, fix)
