"""What `init` prints: what it found, and afterwards its warnings and the next step."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookgen import git, process
from hookgen.install import neighbours, targets
from hookgen.install.plan import InstallPlan
from hookgen.install.plugin_install import PluginInstall
from hookgen.install.scopes import Installation, Project
from hookgen.paths import shown
from hookgen.terminal import ui
from recipes._runtime.text import listed

_MAX_FINDINGS = 24
_PYTHONS = ("python3", "python", "py")


def findings(rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        ui.say("Found no project files yet. Each language you choose gets its usual tools.")
        return
    ui.say("Found", "bold")
    ui.table(rows[:_MAX_FINDINGS])
    if len(rows) > _MAX_FINDINGS:
        ui.say(f"  and {len(rows) - _MAX_FINDINGS} more")


def interpreter(named: str, *, was_typed: bool) -> None:
    """Warn if the hooks' Python does not start. An unusual one in a clone's answers is not run."""
    if not was_typed and named not in _PYTHONS:
        ui.note(f"The answers say to start the hooks with {named}, which was not tried.")
    elif not any(map(process.python_behind, _PYTHONS if named == _PYTHONS[0] else [named])):
        ui.note(f"{named} does not start Python 3.9 or newer here: no hook will run.")


def for_the_team(plan: InstallPlan, packages: list[str], *, is_personal: bool) -> Iterator[str]:
    """Yield what could keep a project's hooks from teammates, or get in their way."""
    target, answers = plan.installation, plan.answers
    if not isinstance(target, Project):
        return
    if advice := subfolder_advice(target, packages):
        yield " ".join(advice)
    if isinstance(target, PluginInstall):
        path = target.plugin.source.get("path", "./")
        if not path.startswith("./"):
            yield f"Teammates need the marketplace at {path} too. A git URL would serve them all."
    else:
        yield from neighbours.exclusions(target.root)
        if is_personal:
            yield "Plain copier cannot reach this copy of hookgen. To update, run: hookgen update"
    if not git.top(target.root):
        yield "This is not a git repository, and copier update needs one. Run: git init"
        return
    names = [file.name for file in targets.of(target, answers) if file.path.exists()]
    for name, rule in git.ignoring_rules(target.root, *names).items():
        yield f"Git ignores {name} ({rule}), so teammates must run: hookgen doctor --fix"


def subfolder_advice(target: Installation | None, packages: list[str]) -> tuple[str, str] | None:
    """Return the problem and the fix for those of `packages` in which no hook would load."""
    served = target.answers().packages if target else []
    bare = [name for name in packages if name not in served]
    if not bare:
        return None
    problem = f"A conversation started in a subfolder ({listed(bare, 3)}) gets no hooks from here."
    if target is None:
        fix = "repeat the hooks in that folder's .claude/settings.json."
    elif isinstance(target, PluginInstall):
        fix = f"run: claude plugin install {target.plugin.id} --scope user"
    else:
        answer = ",".join([*served, *bare[:3]])
        fix = f"run: hookgen init --yes --data {ui.quoted(f'packages={answer}')}"
    return problem, f"Start Claude at the top, or {fix}"


def next_step(target: Installation) -> None:
    ui.say(f"Options go in {shown(target.config_file)}, and override these answers.")
    elsewhere = target.in_one_repository and not Path.cwd().is_relative_to(target.root)
    move = f"cd {ui.quoted(target.root)} && " if elsewhere else ""
    commit = "commit these files, then " if target.is_shared else ""
    if isinstance(target, PluginInstall):
        source = target.plugin.address
        source = str((target.root / source).resolve()) if source.startswith(".") else source
        ui.say("Claude Code offers the plugin to each teammate who trusts the folder.")
        ui.say(f"Next: {commit}install it, and see the hooks work with:", "bold")
        ui.command(f"claude plugin marketplace add {ui.quoted(source)}")
        ui.command(f"{move}claude plugin install {target.plugin.id} --scope project")
    else:
        if target.in_one_repository:
            ui.note(
                "Until the hooks are committed, `git clean` in a script deletes them, and they "
                "cannot warn you of lost work. `hookgen undo` restores the hooks and the work."
            )
        ui.say(f"Next: {commit}see the hooks work with:", "bold")
    ui.command(f"{move}{_program()} doctor --live")


def _program() -> str:
    """Return the command that starts hookgen, which may not be on PATH."""
    if shutil.which("hookgen"):
        return "hookgen"
    script = Path(sys.argv[0]).absolute()
    if script.name == "__main__.py":
        return f"{ui.quoted(sys.executable)} -m hookgen"
    return ui.quoted(script)
