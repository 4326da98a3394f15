"""hookgen explain: what the guard would answer to a command, and why."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from hookgen import BUNDLE
from hookgen.bundle import inquiry
from hookgen.install import installation
from hookgen.terminal import options, ui

_ANSWERS = {
    "pass": ("The guard has no objection.", "green"),
    "ask": ("The guard would ask you first.", "yellow"),
    "deny": ("The guard would refuse it.", "red"),
}
_ABOUT_PATHS = ("protected-path", "secret-read", "secret-write")


def command(
    line: Annotated[str, typer.Argument(metavar="COMMAND", help="A command line, in quotes.")],
    as_json: options.Json = False,
) -> None:
    """Show what the guard would answer to a command, and why. Runs nothing."""
    cwd = Path.cwd()
    folders = [one.folder for one in installation.discover(cwd)]
    folder = next((one for one in folders if (one / "recipes" / "guard").is_dir()), BUNDLE)
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
    report = inquiry.ask(folder, "guard.explain", cwd, **call)
    report["enabled"] = report["enabled"] and folder in folders
    if as_json:
        ui.print_json(report)
    else:
        _show(report, is_installed=folder in folders)


def _show(report: dict[str, Any], *, is_installed: bool) -> None:
    ui.say("Commands", "bold")
    ui.table([[shlex.join(words)] for words in report["commands"]] or [["none"]])
    ui.heading("Effects")
    ui.table([_effect_row(effect) for effect in report["effects"]] or [["none that it knows of"]])
    sentence, colour = _ANSWERS[report["decision"]]
    ui.heading("Answer")
    ui.say(f"  {report['decision']}: {sentence} The level is {report['level']}.", colour)
    if rule := report["rule"]:
        ui.say(f"  {report['reason']}")
    elif any(effect["kind"] in ("risk", "delete") for effect in report["effects"]):
        ui.say("  As things stand it would lose nothing that the rules in force protect.")
    ui.heading("To change it, in .claude/hookgen.json")
    ui.table(_changes(rule))
    if not is_installed:
        ui.note("The guard is not installed here, so nothing is stopped. Run: hookgen init")
    elif not report["enabled"]:
        ui.note("The guard is switched off here, so nothing is stopped.")


def _effect_row(effect: dict[str, Any]) -> list[str]:
    if effect["kind"] == "risk":
        return ["risk", effect["rule"]]
    paths = ", ".join(ui.shown(Path(path)) for path in effect["paths"])
    return [effect["kind"], paths + (" (recursive)" if effect["recursive"] else "")]


def _changes(rule: str | None) -> list[list[str]]:
    if not rule:
        return [["stop it", '"guard": {"rules": [{"command": "...", "reason": "..."}]}']]
    changes = [["drop the rule", f'"guard": {{"off": ["{rule}"]}}']]
    if rule in _ABOUT_PATHS:
        changes.append(["free one path", '"guard": {"except": ["PATTERN"]}'])
    return changes
