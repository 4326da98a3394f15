"""Lets the user choose, edit, add and try the gate's checks."""

import sys
from collections.abc import Collection
from pathlib import Path

from hookgen import process
from hookgen.interview import offers
from hookgen.interview.offers import Items
from hookgen.terminal import ui
from hookgen.terminal.prompts import Prompts

# No check has these names, which start with a space.
_CHANGE, _ADD, _DONE = " change", " add", " done"


def choose(
    prompts: Prompts, question: str, items: Items, ticked: Collection[str], cautions: dict[str, str]
) -> Items:
    """`cautions` are the reasons why some of the checks are not ticked."""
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
        _edit(prompts, checks, _new_name(prompts) if name == _ADD else name)
    return dict(sorted(checks.items()))


def offer_trial(prompts: Prompts, root: Path, checks: Items) -> None:
    """Offer to run the checks, once the hooks are installed."""
    if prompts.silent or not checks:
        return
    if prompts.confirm("Try the checks now? This runs the project's code.", default=False):
        process.start([sys.executable, "-P", "-m", "hookgen", "check"], cwd=root).wait()
    else:
        ui.say("To try them later, run: hookgen check")


def _titles(checks: Items) -> dict[str, str]:
    return {name: offers.title(name, check) for name, check in checks.items()}


def _new_name(prompts: Prompts) -> str:
    return "-".join(prompts.text("Its name:", "").split())


def _edit(prompts: Prompts, checks: Items, name: str) -> None:
    """An empty command removes the check."""
    if not name:
        return
    before = checks.get(name, {})
    run = prompts.text("Its command:", offers.command(before))
    if not run:
        checks.pop(name, None)
    elif run != offers.command(before):
        # What belonged to the old command does not fit the new one.
        kept = {key: before[key] for key in ("paths", "cwd", "cost", "env") if key in before}
        if "settings" in before:
            key = "settings" if "{files}" in run else "paths"
            kept[key] = kept.get(key, []) + before["settings"]
        checks[name] = {"run": run, **kept}
