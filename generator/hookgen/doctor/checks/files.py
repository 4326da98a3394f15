"""Scripts and programs that a command hook cannot start, here or on a teammate's machine."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from hookgen import git, paths
from hookgen.agents.events import EVENTS
from hookgen.doctor import lines
from hookgen.doctor.findings import Finding, Level, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.launches import Launch, head, launches
from hookgen.doctor.setup import Setup
from hookgen.terminal import ui
from recipes._shell.nodes import Parameter, Text
from recipes._shell.wrappers import SHELLS

# What a package manager makes is ignored by design, and absent until someone installs.
_INSTALLED = {"node_modules", ".venv", "venv", "vendor"}
_FOLDER_VARIABLES = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")


def check(setup: Setup) -> Iterator[Finding]:
    for hook in setup.hooks:
        yield from _unquoted(hook, setup)
        for launch in launches(hook, setup):
            if any(lines.unexpanded(launch.word)):
                continue  # The variables check explains this one.
            if "args" in hook.handler and _is_whole_line(launch, setup):
                problem = 'With "args" there is no shell, so "command" must be the program alone.'
                fix = 'Move the other words into "args".'
                yield hook.finding("error", "program-missing", "command", problem, fix)
            elif launch.is_path:
                yield from _script(hook, launch, setup)
            elif not launch.optional:
                yield from _program(hook, launch.target, setup)


def _is_whole_line(launch: Launch, setup: Setup) -> bool:
    typed = "".join(part.value for part in launch.word.parts if isinstance(part, Text))
    return not launch.runner and " " in typed and not _exists(launch.path(setup.project))


def _exists(path: Path) -> bool:
    # Path.exists raises on a name that is too long, or in a folder that cannot be read.
    return os.path.exists(path)  # noqa: PTH110


def _unquoted(hook: Hook, setup: Setup) -> Iterator[Finding]:
    calls = lines.parsed(hook, setup).calls
    # The shell does not split the value of an assignment, even after `export`.
    words = [word for call in calls if call.name != "export" for word in call.words]
    parts = [part for word in words for part in word.parts]
    bare = {part.name for part in parts if isinstance(part, Parameter) and not part.quoted}
    for name in bare.intersection(_FOLDER_VARIABLES):
        breaks_here = " " in setup.placeholders(hook).get(name, "")
        level: Level = "error" if breaks_here else "note" if hook.source.plugin else "warning"
        where = "the space in this path" if breaks_here else "a path with a space in it"
        problem = f"${name} is unquoted, so the command breaks on {where}."
        fix = f'Put it in double quotes: \\"${name}\\".'
        yield hook.finding(level, "unquoted-path", "command", problem, fix)


def _program(hook: Hook, name: str, setup: Setup) -> Iterator[Finding]:
    if not shutil.which(name, path=setup.environment(hook).get("PATH")):
        problem = f"{name} is not on this shell's PATH."
        fix = "Install it, or give its whole path."
        yield hook.finding("warning", "program-missing", "command", problem, fix)


def _script(hook: Hook, launch: Launch, setup: Setup) -> Iterator[Finding]:
    path = Path(os.path.normpath(launch.path(setup.project)))
    if not _exists(path):
        yield _missing(hook, launch, path, setup.project)
        return
    if not (launch.folder or Path(launch.target).is_absolute() or _is_before_any_cd(hook)):
        problem = f"The relative path {launch.target} breaks as soon as Claude changes folder."
        fix = f"Start it from the project: ${{CLAUDE_PROJECT_DIR}}/{Path(launch.target)}"
        yield hook.finding("warning", "relative-path", "command", problem, fix)
    if not launch.runner and not (path.is_file() and os.access(path, os.X_OK)):
        problem = f"{paths.shown(path)} is not executable."
        fix = f"Run: chmod +x {_typed(path)}"
        level: Level = "warning" if launch.optional else "error"
        yield hook.finding(level, "script-not-executable", "command", problem, fix)
    yield from _first_line(hook, launch, path, setup)
    yield from _ignored(hook, launch, path, setup)


def _is_before_any_cd(hook: Hook) -> bool:
    """A compaction also fires SessionStart, in whatever folder Claude is in by then."""
    return hook.event in ("SessionStart", "Setup") and "compact" not in hook.matcher


def _missing(hook: Hook, launch: Launch, path: Path, project: Path) -> Finding:
    level: Level = "error"
    problem = f"{paths.shown(path)} does not exist."
    fix = "Correct the path, restore the file or remove the hook."
    if ".claude" in path.parts:
        inside = Path(*path.parts[path.parts.index(".claude") :])
        if _exists(project / inside):
            fix = f"This project has it. Write ${{CLAUDE_PROJECT_DIR}}/{inside}"
    if _INSTALLED & set(path.parts):
        level, fix = "warning", "Install the project's dependencies."
    if launch.optional:
        level = "warning" if launch.optional == "on failure" else "note"
    elif launch.runner.startswith("python") and _can_block(hook):
        problem += f" Python then exits 2, which blocks every {hook.event}."
    return hook.finding(level, "script-missing", "command", problem, fix)


def _can_block(hook: Hook) -> bool:
    return hook.event in EVENTS and EVENTS[hook.event].can_block


def _first_line(hook: Hook, launch: Launch, path: Path, setup: Setup) -> Iterator[Finding]:
    line = head(path, 512).partition(b"\n")[0].decode(errors="replace")
    has_interpreter = not launch.runner and line.startswith("#!")
    if line.endswith("\r") and (has_interpreter or launch.runner in SHELLS):
        problem = "The script has CRLF line endings, and the CR becomes part of its commands."
        fix = f'Save it with LF, and add "{path.name} text eol=lf" to .gitattributes.'
        level: Level = "error" if has_interpreter else "warning"
        yield Finding(level, "script-crlf", Place(path, 1), problem, fix)
    elif has_interpreter:
        words = [word for word in line[2:].split() if word[0] != "-" and "=" not in word]
        for name in words[1:2] if words and words[0].endswith("/env") else words[:1]:
            yield from _program(hook, name, setup)


def _ignored(hook: Hook, launch: Launch, path: Path, setup: Setup) -> Iterator[Finding]:
    shared = hook.source.scope == "project" and not _INSTALLED & set(path.parts)
    if shared and launch.optional != "if present" and is_ignored(path, setup.project):
        # Settings that are ignored too are one person's, and so is their script.
        level: Level = "note" if is_ignored(hook.source.path, setup.project) else "warning"
        problem = f"{paths.shown(path)} is git-ignored, so clones and worktrees do not have it."
        fix = f"Run: git add --force {_typed(path)}"
        yield hook.finding(level, "script-ignored", "command", problem, fix)


def is_ignored(path: Path, project: Path) -> bool:
    return git.ask(project, "check-ignore", "--", str(path)) is not None


def _typed(path: Path) -> str:
    shown = paths.shown(path)
    return ui.quoted(path if shown.startswith("~") else shown)
