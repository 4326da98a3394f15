"""The steps of `hookgen init`."""

import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from hookgen import detection, git, paths
from hookgen.agents import settings
from hookgen.bundle import source
from hookgen.bundle.catalogue import Answers
from hookgen.errors import HookgenError
from hookgen.install import ignores, installation, lifecycle, style
from hookgen.install.installation import Installation, Scope
from hookgen.interview import flags, interpreter
from hookgen.interview.questions import Interview
from hookgen.terminal import report, ui
from hookgen.terminal.prompts import Prompts

_MAX_FINDINGS = 24


@dataclass(frozen=True)
class Request:
    folder: Path | None
    scope: Scope | None
    template: str | None
    recipes: list[str] | None
    languages: list[str] | None
    data: list[str] | None
    git_init: bool | None
    unignore: bool
    dry_run: bool


def set_up(request: Request, prompts: Prompts) -> None:
    target, unignore = _visible(_target(request), request, prompts)
    assert target.settings_file
    settings_text = settings.read(target.settings_file)
    settings.require_loadable(target.settings_file)
    previous = target.answers()
    if request.template:
        template = source.requested(request.template, dry_run=request.dry_run)
    elif previous:
        template = lifecycle.pinned(target, dry_run=request.dry_run)
    else:
        template = source.own(dry_run=request.dry_run)
    given = flags.given(template.catalogue, request.data, request.recipes, request.languages)
    start_git = _wants_git(target, request, prompts)
    found = None if target.scope == "user" else _detect(target.root)
    if not previous:
        previous = {"settings_before": settings.skeleton(settings_text)}
    answers = Interview(template.catalogue, prompts, found, given, previous).everything()
    if found:
        answers["json_style"] = style.detect(target.root)

    plan = lifecycle.plan(target, template, answers)
    if unignore:
        ignores.unignore(target, plan.changes)
    if request.dry_run:
        ui.heading("Files")
        report.preview(plan)
        return
    plan.apply()
    if start_git:
        git.run(target.root, "init")
    if not plan.changes.items:
        ui.say(f"\nNothing is new in {target.scope} scope, so nothing changed.")
        if target.scope == "local" and not request.scope:
            ui.say("To install for the team as well, run: hookgen init --scope project")
        return
    ui.heading(f"Installed {', '.join(answers['recipes']) or 'no recipes'}")
    report.summary(plan)
    ui.say()
    report.edits(plan)
    report.notes(template.catalogue, answers["recipes"], answers)
    _warn(target, template, found, answers)
    _next_step(target)


def _target(request: Request) -> Installation:
    start = (request.folder or Path.cwd()).resolve()
    if start.exists() and not start.is_dir():
        raise HookgenError(f"{start} is not a folder.")
    known = [one for one in installation.discover(start) if one.scope in ("project", "local")]
    for one in known:
        if request.scope in (None, one.scope) and (request.folder is None or one.root == start):
            return one
    root = start if request.folder else git.top(start) or start
    target = installation.at(request.scope or "project", root)
    if target.scope == "project" and target.folder == paths.client_folder().resolve() / "hookgen":
        raise HookgenError(
            f"{root} is your home folder. Go into a project or, for hooks in every project, "
            "run: hookgen init --scope user"
        )
    return target


def _visible(target: Installation, request: Request, prompts: Prompts) -> tuple[Installation, bool]:
    """Hooks that git ignores reach no teammate, and `copier update` would delete them."""
    rule = ignores.hiding_rule(target) if target.root.exists() else ""
    if not rule or request.unignore:
        return target, bool(rule)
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
        return installation.at("local", target.root), False
    return target, True


def _wants_git(target: Installation, request: Request, prompts: Prompts) -> bool:
    if target.scope != "project" or git.top(target.root):
        return False
    if request.git_init is not None:
        return request.git_init
    return not prompts.silent and prompts.confirm("This is not a git repository. Run git init?")


def _detect(root: Path) -> detection.Detection:
    found = detection.detect(root)
    for problem in found.problems:
        ui.note(problem)
    if not found.findings:
        ui.say("Found no project files yet. Each language you choose gets its usual tools.")
        return found
    ui.say("Found", "bold")
    rows = [(finding.kind, finding.value, finding.file) for finding in found.findings]
    ui.table(rows[:_MAX_FINDINGS])
    if len(rows) > _MAX_FINDINGS:
        ui.say(f"  and {len(rows) - _MAX_FINDINGS} more")
    return found


def _warn(
    target: Installation,
    template: source.Template,
    found: detection.Detection | None,
    answers: Answers,
) -> None:
    if not interpreter.works(answers["python"]):
        ui.note(f"{answers['python']} does not start Python 3.9 or newer here: no hook will run.")
    if target.scope != "project":
        return
    if found and found.packages:
        ui.note(
            f"Claude Code started in a subfolder, such as {found.packages[0]}, loads no project "
            "hooks. Start it at the top, or use --scope local or --scope user."
        )
    if not git.top(target.root):
        ui.note("This is not a git repository, and copier update needs one. Run: git init")
    elif rule := git.ignoring_rule(target.root, ".claude/settings.json"):
        ui.note(f"Git ignores the settings ({rule}), so teammates must run: hookgen doctor --fix")
    if template.is_personal:
        ui.note("The template is on this machine only, so teammates update with: hookgen update")


def _next_step(target: Installation) -> None:
    configuration = {
        "project": target.root / ".claude" / "hookgen.json",
        "local": target.root / ".claude" / "hookgen.local.json",
        "user": target.root / "hookgen.json",
    }[target.scope]
    ui.say(f"Options go in {ui.shown(configuration)}")
    commit = "commit these files, then " if target.scope == "project" else ""
    # After the README's first command, hookgen is not on PATH and the project is elsewhere.
    program = "hookgen" if shutil.which("hookgen") else str(Path(sys.argv[0]).absolute())
    elsewhere = target.scope != "user" and not Path.cwd().is_relative_to(target.root)
    move = f"cd {shlex.quote(str(target.root))} && " if elsewhere else ""
    ui.say(f"Next: {commit}see the hooks work with:", "bold")
    ui.command(f"{move}{shlex.quote(program)} doctor --live")
