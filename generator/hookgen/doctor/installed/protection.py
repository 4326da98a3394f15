"""What leaves a user with less protection than they would think."""

from collections.abc import Iterator

from hookgen import git, paths
from hookgen.doctor import document
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.installed.copy import Copy
from hookgen.terminal import ui
from recipes.guard.policy.rules import RULES


def check(copy: Copy) -> Iterator[Fault]:
    # The hooks take no `disable` or `guard.off` from a repository that they do not trust.
    ignored = list(copy.layers)[1:] if copy.config.untrusted else []
    yield from (fault for fault in guard_off(copy) if fault.place.file not in ignored)
    yield from _trust(copy)
    yield from _ownership(copy)


def guard_off(copy: Copy) -> Iterator[Fault]:
    """Switching the guard off is a warning in a personal file, and an error for a whole team."""
    if "guard" not in copy.recipes:
        return
    problem = "The guard is switched off, so no destructive command is stopped."
    shipped = copy.defaults.get("shipped", {})
    files = {copy.folder / "defaults.json": shipped}
    files |= {path: document.lenient(path) for path in copy.layers}
    for path, layer in files.items():
        level: Level = "warning" if path in copy.personal_files else "error"
        section, listed = layer.get("guard"), layer.get("disable")
        off = section.get("off") if isinstance(section, dict) else None
        if isinstance(listed, list) and "guard" in listed:
            place = document.read(path).place(("disable", listed.index("guard")))
            fix = 'Remove "guard" from "disable". To drop one rule only, name it in guard.off.'
            if level == "error" or "guard" in copy.disabled:
                yield Fault(level, "guard-off", place, problem, fix)
        elif level == "error" and isinstance(off, list) and all(rule in off for rule in RULES):
            place = document.read(path).place(("guard", "off"))
            yield Fault(level, "guard-off", place, problem, "Take rules out of guard.off.")
    if "PreToolUse" not in copy.events_of("guard"):
        problem = "The guard is installed, but this file does not run it before tool calls."
        place = Place(copy.folder / "defaults.json", key="dispatch.PreToolUse")
        yield Fault("error", "guard-off", place, problem, "Run: hookgen update --force")


def _trust(copy: Copy) -> Iterator[Fault]:
    users_file, shared_file, *_ = [*copy.layers, None]
    if reason := copy.config.untrusted:
        problem = (
            f"The hooks in {paths.shown(copy.folder)} do not trust this repository, because "
            f"{reason}. Its configuration can only add protection, and its formatters and checks "
            "do not run."
        )
        fix = "Nothing, if you meant it. To trust it, add its folder to trusted_folders."
        yield Fault("note", "repository-untrusted", Place(users_file), problem, fix)
    if options := copy.config.weakened:
        problem = f"This repository's configuration weakens your guard: {', '.join(options)}."
        fix = (
            "Set those back in .claude/hookgen.local.json or, to follow only the repositories "
            "that you list, set trusted_folders in ~/.claude/hookgen.json."
        )
        yield Fault("warning", "guard-weakened", Place(shared_file), problem, fix)


def _ownership(copy: Copy) -> Iterator[Fault]:
    tree = git.top(copy.setup.project)
    try:
        if tree:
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
