"""`allow`: adds the narrowest exception for the last stop, or for a command, to `guard.allow`."""

from __future__ import annotations

import argparse
import json
import os
import shutil

from recipes._runtime import BadInput, Event, Options, config, jsontext, log, state, text, worktree
from recipes._runtime.arguments import confirmed
from recipes._runtime.git import status
from recipes.guard import judging, last_stop_files, planning
from recipes.guard.policy.rules import RULES

# What these rules stop can be undone. Any other built-in rule may stop a permanent loss.
_REVERSIBLE = (
    "delete-tracked", "env-write", "hooks-missing", "kill-runtime", "main-checkout",
    "protected-path", "skip-checks",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("command", nargs="?", metavar="COMMAND", help="this command line, in quotes")
    add("--team", action="store_true", help="write to hookgen.json, not hookgen.local.json")
    add("-y", "--yes", action="store_true", help="do not ask")


def main(given: argparse.Namespace, event: Event, options: Options) -> int:
    if not event.is_on("guard"):
        raise BadInput("The guard is not on here, so there is nothing to allow.")
    if "allow" not in config.completed(event.folder, "guard", {}):
        raise BadInput("These hooks are too old to read an exception. Run: hookgen update")
    # An exception that is already personal can still be shared with --team.
    options = {**options, "allow": []}
    exceptions = _exceptions(given.command, event, options)
    path = _file(event.project, for_team=given.team)
    name = text.printable(os.path.relpath(path, event.cwd))
    old = _content(path)
    new, added = _with_exceptions(old, exceptions, name)
    if not added:
        print(f"{name} allows that already." if exceptions else "The guard does not stop that.")
        return 0
    print(f"This adds to guard.allow in {name}:")
    for exception in added:
        print(f"  {text.printable(json.dumps(exception, ensure_ascii=False))}")
    rules = sorted({exception["rule"].partition(" ")[0] for exception in added})
    if permanent := [rule for rule in rules if rule in RULES and rule not in _REVERSIBLE]:
        print(
            f"Warning: this can do harm that cannot be undone ({', '.join(permanent)}). Once it is "
            "allowed, the guard lets it through every time, until you remove the exception."
        )
    if not (given.yes or confirmed()):
        print("Nothing was changed.")
        return 1
    if _content(path) != old:
        raise BadInput(f"{name} changed meanwhile, so nothing was written. Try again.")
    _write(path, new)
    if old is None and not given.team:
        _keep_out_of_git(path)
    for rule in rules:
        log.verb_ran("allow", "guard", event.project, rule=rule)
    print("Allowed, from the next call on.")
    return 0


def _exceptions(command: str | None, event: Event, options: Options) -> list[dict[str, str]]:
    exceptions: list[dict[str, str]] | None
    if command is None:
        exceptions = state.read(last_stop_files(event)[0])
        if exceptions is None:
            raise BadInput("The guard has stopped nothing here. Name a command, in quotes.")
    else:
        call = planning.trial_call(event, "Bash", {"command": command})
        judgement = judging.Judgement(call, options)
        if not judgement.answer.verdict:
            return []
        exceptions = judgement.exceptions
    if not exceptions:
        raise BadInput(
            "That stop has no narrow exception: it is about the hooks themselves, or about too "
            "many paths. Do it yourself, or list its rule under guard.off."
        )
    return exceptions


def _file(project: str, *, for_team: bool) -> str:
    """Return the file that the hooks read, which for a worktree is the main tree's local one."""
    name = "hookgen.json" if for_team else "hookgen.local.json"
    path = os.path.join(project, ".claude", name) if for_team else config.local_file(project)
    tree = os.path.realpath(os.path.dirname(os.path.dirname(path)))
    if tree not in worktree.parents(os.path.realpath(path)):
        raise BadInput(f"{path} is a link that leads out of the project. Edit it yourself.")
    return os.path.realpath(path)


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def _write(path: str, content: bytes) -> None:
    """Replace the file in one step, because a hook may read it at any moment."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            if os.path.exists(path):
                shutil.copymode(path, draft)
            file.write(content)
        state.put_in_place(draft, path)
    finally:
        state.remove(draft)


def _keep_out_of_git(path: str) -> None:
    """Make git ignore the file. A user-scope or plugin install adds no rule to .gitignore."""
    tree = worktree.top(path)
    if tree and not status.ignored_among(tree, [path]):
        exclude = os.path.join(worktree.common_dir(tree), "info", "exclude")
        os.makedirs(os.path.dirname(exclude), exist_ok=True)
        with open(exclude, "ab") as file:
            file.write(b"\n**/.claude/hookgen.local.json\n")


def _with_exceptions(
    old: bytes | None, exceptions: list[dict[str, str]], name: str
) -> tuple[bytes, list[dict[str, str]]]:
    """Return the file's new content, with its layout and comments kept, and what it gained."""
    try:
        before = jsontext.without_trailing_commas((old or b"").decode())
        document = jsontext.JsonText(before if text.decode(old or b"").strip() else "{}\n")
        place: list[str] = []
        for key, empty in (("guard", {}), ("allow", [])):
            if key not in document.get(place):
                document.append(place, empty, key)
            place.append(key)
            if not isinstance(document.get(place), type(empty)):
                raise ValueError(f"{'.'.join(place)} has the wrong type")
    except (ValueError, TypeError) as error:
        raise BadInput(f"{name} cannot be edited ({error}). Fix it, and try again.") from None
    added = [exception for exception in exceptions if exception not in document.get(place)]
    for exception in added:
        document.append(place, exception)
    return document.text.encode(), added
