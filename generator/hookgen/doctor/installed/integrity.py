"""Whether the generated files are whole, and the settings start them."""

from collections.abc import Iterator

from hookgen.agents import launcher, wiring
from hookgen.doctor.checks.files import is_ignored
from hookgen.doctor.findings import Finding, Level, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError
from hookgen.install import lifecycle
from hookgen.install.installation import Installation
from hookgen.terminal import ui

FIX = "Run: hookgen doctor --fix"
MAX_LISTED = 5
_PROBLEMS = {
    "missing": "This generated file is missing.",
    "conflict": "This generated file has merge conflict markers.",
    "edited": "This generated file was changed, and no longer loads.",
}


def check(copy: Copy) -> Iterator[Finding]:
    if copy.installation is None:
        return
    yield from _damage(copy.installation)
    try:
        lifecycle.recorded_answers(copy.installation)
    except HookgenError as error:
        fix = "Restore it from git: update and --fix need it."
        yield Finding(
            "error", "file-damaged", Place(copy.installation.answers_file), str(error), fix
        )
    yield from _wiring(copy, copy.installation)
    if copy.scope == "project" and is_ignored(copy.folder / "defaults.json", copy.setup.project):
        settings_too = is_ignored(copy.folder.parent / "settings.json", copy.setup.project)
        problem = "The hooks are git-ignored, so clones and worktrees do not have them."
        fix = f"Run: git add --force {ui.shown(copy.folder)}"
        level: Level = "note" if settings_too else "warning"
        yield Finding(level, "script-ignored", Place(copy.folder), problem, fix)


def orphans(setup: Setup, copies: list[Copy]) -> Iterator[Finding]:
    """Handlers of ours whose folder is gone."""
    files = {one.installation.settings_file for one in copies if one.installation}
    for hook in setup.hooks:
        is_launcher = launcher.parse(hook.handler)
        if is_launcher and hook.source.scope != "plugin" and hook.source.path not in files:
            problem = "These hooks start a hookgen installation that is not there."
            yield Finding(
                "error", "not-installed", Place(hook.source.path), problem, "Run: hookgen init"
            )


def _damage(installation: Installation) -> Iterator[Finding]:
    broken = []
    for name, fault in installation.damage().items():
        place = Place(installation.folder / name)
        if fault == "edited" and lifecycle.loads(installation, name):
            fix = "Nothing, if you meant it. To undo it, run: hookgen update --force"
            yield Finding("note", "file-edited", place, "This generated file was edited.", fix)
        else:
            broken.append(Finding("error", "file-damaged", place, _PROBLEMS[fault], FIX))
    yield from broken[:MAX_LISTED]
    if more := broken[MAX_LISTED:]:
        problem = f"{len(more)} more generated files are missing or damaged."
        yield Finding("error", "file-damaged", Place(installation.folder), problem, FIX)


def _wiring(copy: Copy, installation: Installation) -> Iterator[Finding]:
    file = installation.settings_file
    source = next((one for one in copy.setup.sources if one.path == file), None)
    hooks_file = copy.generated("hooks/hooks.json")
    if source is None or source.dropped or not hooks_file:
        return
    try:
        wanted = wiring.wanted(installation, hooks_file)
    except HookgenError as error:
        place = Place(installation.own_folder)
        yield Finding("error", "recipe-problem", place, str(error), "Mend that recipe.yml.")
        return
    wired = wiring.wired(source.document.value)
    for event in sorted({*wanted, *wired}):
        if wanted.get(event) != wired.get(event):
            state = "out of date" if event in wired else "missing"
            served = ", ".join(copy.recipes_at(event))
            problem = f"The wiring of {event} is {state}{f' (it runs {served})' * bool(served)}."
            place = source.document.place(("hooks", event))
            yield Finding("error", "wiring-stale", place, problem, FIX)
