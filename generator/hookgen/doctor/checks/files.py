"""Scripts and programs that a command hook cannot start, here or on a teammate's machine."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from hookgen import git, paths
from hookgen.agents.events import EVENTS
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.launches import Started
from hookgen.doctor.lines import GIT_TOP, HookLine, script_text, unexpanded
from hookgen.terminal import ui
from recipes._shell.nodes import Parameter, Text
from recipes._shell.wrappers import SHELLS

# What a package manager makes is ignored by design, and absent until someone installs.
_INSTALLED = {"node_modules", ".venv", "venv", "vendor"}
_FOLDER_VARIABLES = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")


def check(line: HookLine) -> Iterator[Fault]:
    if line.hook.agent == "claude":
        yield from _unquoted(line)
    for launch in line.launches:
        if any(unexpanded(launch.word)):
            continue  # The variables check explains this one.
        if line.has_args and _is_whole_line(launch, line.project):
            problem = 'With "args" there is no shell, so "command" must be the program alone.'
            fix = 'Move the other words into "args".'
            yield line.fault("error", "program-missing", problem, fix)
        elif launch.is_path:
            yield from _script(line, launch)
        elif not launch.optional:
            yield from _program(line, launch.target)


def _is_whole_line(launch: Started, project: Path) -> bool:
    typed = "".join(part.value for part in launch.word.parts if isinstance(part, Text))
    return not launch.runner and " " in typed and not _exists(launch.path(project))


def _exists(path: Path) -> bool:
    # Path.exists raises on a name that is too long, or in a folder that cannot be read.
    return os.path.exists(path)  # noqa: PTH110


def _unquoted(line: HookLine) -> Iterator[Fault]:
    calls = line.parsed.calls
    # The shell does not split the value of an assignment, even after `export`.
    words = [word for call in calls if call.name != "export" for word in call.words]
    parts = [part for word in words for part in word.parts]
    bare = {part.name for part in parts if isinstance(part, Parameter) and not part.quoted}
    for name in bare.intersection(_FOLDER_VARIABLES):
        breaks_here = " " in line.folders.get(name, "")
        level: Level = "error" if breaks_here else "note" if line.hook.source.plugin else "warning"
        where = "the space in this path" if breaks_here else "a path with a space in it"
        problem = f"${name} is unquoted, so the command breaks on {where}."
        fix = f'Put it in double quotes: \\"${name}\\".'
        yield line.fault(level, "unquoted-path", problem, fix)


def _program(line: HookLine, name: str) -> Iterator[Fault]:
    if not shutil.which(name, path=line.environment.get("PATH")):
        problem = f"{name} is not on this shell's PATH."
        fix = "Install it, or give its whole path."
        yield line.fault("warning", "program-missing", problem, fix)


def _script(line: HookLine, launch: Started) -> Iterator[Fault]:
    path = Path(os.path.normpath(launch.path(line.project)))
    if not _exists(path):
        yield _missing(line, launch, path)
        return
    if not (launch.folder or Path(launch.target).is_absolute() or _starts_at_the_top(line.hook)):
        problem = f"The relative path {launch.target} breaks when the agent works in a subfolder."
        fix = f"Start it from the project: {_top(line)}/{Path(launch.target)}"
        yield line.fault("warning", "relative-path", problem, fix)
    if not launch.runner and not (path.is_file() and os.access(path, os.X_OK)):
        problem = f"{paths.shown(path)} is not executable."
        fix = f"Run: chmod +x {_typed(path)}"
        level: Level = "warning" if launch.optional else "error"
        yield line.fault(level, "script-not-executable", problem, fix)
    yield from _first_line(line, launch, path)
    yield from _ignored(line, launch, path)


def _starts_at_the_top(hook: Hook) -> bool:
    if hook.agent != "claude":
        return hook.agent == "gemini"
    # A compaction also fires SessionStart, in whatever folder Claude is in by then.
    return hook.event in ("SessionStart", "Setup") and "compact" not in hook.matcher


def _missing(line: HookLine, launch: Started, path: Path) -> Fault:
    level: Level = "error"
    kind = EVENTS.get(line.hook.event)
    problem = f"{paths.shown(path)} does not exist."
    fix = "Correct the path, restore the file or remove the hook."
    if ".claude" in path.parts:
        inside = Path(*path.parts[path.parts.index(".claude") :])
        if _exists(line.project / inside):
            fix = f"This project has it. Write {_top(line)}/{inside}"
    if _INSTALLED & set(path.parts):
        level, fix = "warning", "Install the project's dependencies."
    if launch.optional:
        level = "warning" if launch.optional == "on failure" else "note"
    elif launch.runner.startswith("python") and kind and kind.can_block:
        problem += f" Python then exits 2, which blocks every {line.hook.event}."
    return line.fault(level, "script-missing", problem, fix)


def _top(line: HookLine) -> str:
    return GIT_TOP if line.hook.agent == "codex" else "${CLAUDE_PROJECT_DIR}"


def _first_line(line: HookLine, launch: Started, path: Path) -> Iterator[Fault]:
    first = script_text(path).partition("\n")[0]
    has_interpreter = not launch.runner and first.startswith("#!")
    if first.endswith("\r") and (has_interpreter or launch.runner in SHELLS):
        problem = "The script has CRLF line endings, and the CR becomes part of its commands."
        fix = f'Save it with LF, and add "{path.name} text eol=lf" to .gitattributes.'
        level: Level = "error" if has_interpreter else "warning"
        yield Fault(level, "script-crlf", Place(path, 1), problem, fix)
    elif has_interpreter:
        words = [word for word in first[2:].split() if word[0] != "-" and "=" not in word]
        for name in words[1:2] if words and words[0].endswith("/env") else words[:1]:
            yield from _program(line, name)


def _ignored(line: HookLine, launch: Started, path: Path) -> Iterator[Fault]:
    shared = line.hook.source.scope == "project" and not _INSTALLED & set(path.parts)
    if shared and launch.optional != "if present" and git.ignores(line.project, path):
        # Settings that are ignored too are one person's, and so is their script.
        level: Level = "note" if git.ignores(line.project, line.hook.source.path) else "warning"
        problem = f"{paths.shown(path)} is git-ignored, so clones and worktrees do not have it."
        fix = f"Run: git add --force {_typed(path)}"
        yield line.fault(level, "script-ignored", problem, fix)


def _typed(path: Path) -> str:
    shown = paths.shown(path)
    return ui.quoted(path if shown.startswith("~") else shown)
