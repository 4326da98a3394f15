"""Lets the user choose, edit, add and try the gate's checks."""

import shlex
import sys
from collections.abc import Collection
from pathlib import Path

from hookgen import process
from hookgen.detection.proposal import CheckOptions
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts

Checks = dict[str, CheckOptions]
# No check has these names, which start with a space.
_CHANGE, _ADD, _DONE = " change", " add", " done"


def choose(
    prompts: Prompts,
    question: str,
    items: Checks,
    ticked: Collection[str],
    cautions: dict[str, str],
) -> Checks:
    """Return the checks that the user wants. `cautions` say why some are not ticked."""
    for name, reason in cautions.items():
        if name not in ticked and "backs_up" not in items[name]:
            remedy = "Run hookgen init without --yes to tick it" if prompts.silent else "Tick it"
            ui.note(
                f"The check {name} is off: {reason}, so it could change real data. "
                f"{remedy} if that is safe."
            )
    titles = _titles(items) | {_CHANGE: "(tick this to edit or add a check)"}
    chosen = prompts.several(question, titles, ticked)
    checks = {name: items[name] for name in chosen if name != _CHANGE}
    while _CHANGE in chosen:
        ways = {_ADD: "Add a check", **_titles(checks), _DONE: "Done"}
        name = prompts.one("Which check should change?", ways, _DONE if checks else _ADD)
        if name == _DONE:
            break
        if name == _ADD:
            name = "-".join(prompts.text("Its name:", "").split())
        if name:
            _edit(prompts, checks, name)
    return dict(sorted(checks.items()))


def offer_trial(prompts: Prompts, root: Path, checks: Checks) -> None:
    """Offer to run the checks, once the hooks are installed."""
    if prompts.silent or not checks:
        return
    if prompts.confirm("Try the checks now? This runs the project's code.", default=False):
        process.start([sys.executable, "-P", "-m", "hookgen", "check"], cwd=root).wait()
    else:
        ui.say("To try them later, run: hookgen check")


def _titles(checks: Checks) -> dict[str, str]:
    titles = {}
    for name, check in checks.items():
        when = f" (for when {check['backs_up']} stops early)" if "backs_up" in check else ""
        titles[name] = f"{name}: {_command(check)}{when}"
    return titles


def _command(check: CheckOptions) -> str:
    run = check.get("run", "")
    return run if isinstance(run, str) else shlex.join(run)


def _edit(prompts: Prompts, checks: Checks, name: str) -> None:
    """Ask for a check's command. An empty one removes the check."""
    before = checks.get(name, {})
    run = prompts.text("Its command:", _command(before))
    if not run:
        checks.pop(name, None)
    elif run != _command(before):
        # Keys such as `fix` and `whole` describe the old command, so they are dropped.
        kept: CheckOptions = {
            key: before[key] for key in ("paths", "cwd", "cost", "env") if key in before
        }
        if "settings" in before:
            key = "settings" if "{files}" in run else "paths"
            kept[key] = kept.get(key, []) + before["settings"]
        checks[name] = {"run": run, **kept}
