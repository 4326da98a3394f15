"""Checks that a command hook can start, here and for a teammate, and that its variables are set."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from hookgen import git, paths
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.agents.events import EVENTS
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hooks import Hook
from hookgen.doctor.lines import GIT_TOP, HookLine, Started
from hookgen.terminal import ui
from recipes import _shell
from recipes._shell import nodes
from recipes._shell.wrappers import SHELLS

SH = "/bin/sh"
_PLAIN_SHELLS = {"sh", "dash"}
_BASH_BUILTINS = ("source", "declare", "pushd", "shopt", "let", "mapfile", "readarray")
# A package manager fills these folders, so they are git-ignored, and empty in a new clone.
_INSTALLED = {"node_modules", ".venv", "venv", "vendor"}
_VARIABLE = re.compile(r"\$(\{)?(?P<name>[A-Za-z_]\w*)(?(1)(?P<rest>[^{}]*)\})")
# Tutorials read the event from these variables, which Claude Code never sets. It uses stdin.
_INVENTED = re.compile(
    r"CLAUDE_(TOOL|FILE|HOOK_(EVENT|INPUT|TOOL)|EVENT|NOTIFICATION|BASH_COMMAND|USER_PROMPT)\w*"
    r"|CLAUDE_(SESSION_ID|MODEL|PROMPT|COMMAND|TRANSCRIPT_PATH|(EDITED|CHANGED|MODIFIED)_FILES?)"
    r"|CLAUDE_(PROJECT_(ROOT|PATH)|WORKING_DIR|CWD)"
)
# In a script these are ordinary names, but on the command line nothing else could set them.
_INVENTED_SHORT = re.compile(
    r"TOOL_(INPUT|OUTPUT|NAME|RESULT|RESPONSE|ARGS)\w*|FILE(_?PATHS?)?|(USER_)?PROMPT|ARGUMENTS"
)
_READ_IN_SCRIPT = re.compile(r"""(?:\$\{?|\benv(?:iron)?(?:\.get)?[.(\[]["']?|getenv\(["'])(\w+)""")
_WITH_ENV_FILE = ("SessionStart", "Setup", "CwdChanged", "FileChanged")


def check(line: HookLine) -> Iterator[Fault]:
    # Codex and Gemini CLI run a line in bash, with other variables, so these two do not apply.
    if line.hook.agent is CLAUDE:
        yield from _unquoted_folders(line)
        yield from _bash_in_line(line)
    for started in line.started:
        yield from _can_start(line, started)
    yield from _unset_variables(line)


def _unquoted_folders(line: HookLine) -> Iterator[Fault]:
    # The shell does not split the value of an assignment, even after `export`.
    words = [word for call in line.parsed.calls if call.name != "export" for word in call.words]
    parts = [part for word in words for part in word.parts]
    bare = {part.name for part in parts if isinstance(part, nodes.Parameter) and not part.quoted}
    for name in bare & {"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"}:
        level: Level = "note" if line.hook.source.plugin else "warning"
        if " " in line.folders.get(name, ""):
            level = "error"
        problem = f"${name} is unquoted, so the command breaks on a path with a space in it."
        yield line.fault(level, "unquoted-path", problem, f'Quote it: \\"${name}\\".')


def _can_start(line: HookLine, started: Started) -> Iterator[Fault]:
    texts = [part.value for part in started.word.parts if isinstance(part, nodes.Text)]
    # Path.exists raises on a name that is too long, or in a folder that cannot be read.
    exists = started.path and os.path.exists(started.path)  # noqa: PTH110
    # A variable that is still in the word's literal text was not expanded.
    if use := _VARIABLE.search(" ".join(texts)):
        problem = f"{use[0]} is not expanded inside single quotes, so the path is wrong."
        fix = "Use double quotes."
        if line.has_args and len(line.parsed.scripts) == 1:
            problem = f'With "args" there is no shell, and {use[0]} is not expanded.'
            fix = "Use ${CLAUDE_PROJECT_DIR} or ${CLAUDE_PLUGIN_ROOT}, with the braces."
        yield line.fault("error", "variable-not-expanded", problem, fix)
    elif line.has_args and not started.runner and not exists and " " in "".join(texts):
        problem = 'With "args" there is no shell, so "command" must be the program alone.'
        yield line.fault("error", "program-missing", problem, 'Move the other words into "args".')
    elif started.path and exists:
        yield from _script_location(line, started, started.path)
        yield from _script_content(line, started, started.path)
    elif started.path:
        yield _missing_script(line, started, started.path)
    elif not started.fallback:
        yield from _missing_program(line, started.target)


def _missing_program(line: HookLine, name: str) -> Iterator[Fault]:
    if not shutil.which(name, path=line.environment.get("PATH")):
        problem = f"{name} is not on this shell's PATH."
        yield line.fault("warning", "program-missing", problem, "Install it, or give its path.")


def _missing_script(line: HookLine, script: Started, path: Path) -> Fault:
    level: Level = "error"
    kind = EVENTS.get(line.hook.event)
    problem = f"{paths.shown(path)} does not exist."
    fix = "Correct the path, restore the file or remove the hook."
    if ".claude" in path.parts:
        inside = Path(*path.parts[path.parts.index(".claude") :])
        if os.path.exists(line.project / inside):  # noqa: PTH110
            fix = f"This project has it. Write {_project_folder(line.hook)}/{inside}"
    if _INSTALLED & set(path.parts):
        level, fix = "warning", "Install the project's dependencies."
    if script.fallback:
        level = "warning" if script.fallback == "on failure" else "note"
    elif script.runner.startswith("python") and kind and kind.can_block:
        problem += f" Python then exits 2, which blocks every {line.hook.event}."
    return line.fault(level, "script-missing", problem, fix)


def _script_location(line: HookLine, script: Started, path: Path) -> Iterator[Fault]:
    hook, shown = line.hook, paths.shown(path)
    typed = ui.quoted(path if shown.startswith("~") else shown)
    if not (script.is_after_cd or Path(script.target).is_absolute() or _starts_at_the_top(hook)):
        problem = f"The relative path {script.target} breaks when the agent works in a subfolder."
        fix = f"Start it from the project: {_project_folder(hook)}/{Path(script.target)}"
        yield line.fault("warning", "relative-path", problem, fix)
    if not script.runner and not (path.is_file() and os.access(path, os.X_OK)):
        level: Level = "warning" if script.fallback else "error"
        problem = f"{shown} is not executable."
        yield line.fault(level, "script-not-executable", problem, f"Run: chmod +x {typed}")
    is_shared = hook.source.scope == "project" and not _INSTALLED & set(path.parts)
    if is_shared and script.fallback != "if present" and git.ignores(line.project, path):
        # If git ignores the settings too, the hook is not meant for the team.
        level = "note" if git.ignores(line.project, hook.source.path) else "warning"
        problem = f"{shown} is git-ignored, so clones and worktrees do not have it."
        yield line.fault(level, "script-ignored", problem, f"Run: git add --force {typed}")


def _starts_at_the_top(hook: Hook) -> bool:
    """Return True if the hook's working folder is always the project's."""
    if hook.agent is not CLAUDE:
        return hook.agent.name == "gemini"
    # A compaction also fires SessionStart, in whatever folder Claude is in by then.
    return hook.event in ("SessionStart", "Setup") and "compact" not in hook.matcher


def _project_folder(hook: Hook) -> str:
    return GIT_TOP if hook.agent.name == "codex" else "${CLAUDE_PROJECT_DIR}"


def _script_content(line: HookLine, script: Started, path: Path) -> Iterator[Fault]:
    text = script.content
    first_line = re.match(r"#!\s*(?:\S*/env\s+(?:-\S+\s+|\w+=\S*\s+)*)?(\S+)", text)
    interpreter = first_line[1] if first_line and not script.runner else ""
    if text.partition("\n")[0].endswith("\r") and (interpreter or script.runner in SHELLS):
        problem = "The script has CRLF line endings, and the CR becomes part of its commands."
        fix = f'Save it with LF, and add "{path.name} text eol=lf" to .gitattributes.'
        level: Level = "error" if interpreter else "warning"
        yield Fault(level, "script-crlf", Place(path, 1), problem, fix)
    elif interpreter:
        yield from _missing_program(line, interpreter)
    # A script that tests BASH_VERSION may start itself again under bash.
    if (script.runner or Path(interpreter).name) in _PLAIN_SHELLS and "BASH_VERSION" not in text:
        with suppress(_shell.ParseError):
            for syntax, offset in _bash_syntax(_shell.parse(text))[:1]:
                fix = "Run it with bash, and make its first line: #!/usr/bin/env bash"
                yield _needs_bash(Place(path, text.count("\n", 0, offset) + 1), syntax, fix)


def _bash_in_line(line: HookLine) -> Iterator[Fault]:
    wrappers = {call.name for call in line.parsed.calls if call.is_wrapper}
    # The scripts after the first are arguments of `-c`, which may belong to bash.
    scripts = line.parsed.scripts if wrappers <= _PLAIN_SHELLS else line.parsed.scripts[:1]
    for syntax, _ in _bash_syntax(*scripts)[:1]:
        fix = "Write it for sh, or move it into a script that starts with #!/usr/bin/env bash"
        yield _needs_bash(line.hook.place("command"), syntax, fix)


def _needs_bash(place: Place, syntax: str, fix: str) -> Fault:
    is_dash = Path(SH).resolve().name == "dash"
    # dash reads `&>` as `&` and `>`, so the command does run, in the background.
    level: Level = "error" if is_dash and syntax != "&>" else "warning"
    where = "here" if is_dash else "on Debian and Ubuntu"
    problem = f"This is run with sh, which {where} is dash and does not know `{syntax}`."
    return Fault(level, "needs-bash", place, problem, fix)


def _bash_syntax(*scripts: nodes.Node) -> list[tuple[str, int]]:
    """Return the syntax that dash lacks, each with its offset. The milder `&>` comes last."""
    found, offset = [], 0
    for node in chain.from_iterable(map(_shell.walk, scripts)):
        offset = getattr(node, "start", offset)
        match node:
            case nodes.Compound(kind="[[" | "((" | "select") | nodes.Substitution(kind="<(" | ">("):
                found.append((node.kind, offset))
            case nodes.Redirect(operator="<<<" | "&>" | "&>>"):
                found.append((node.operator.replace(">>", ">"), offset))
            case nodes.WordGroup(kind="array"):
                found.append(("name=(...)", offset))
            case nodes.Parameter(operator="/" | "//" | "^^" | ",," | ":" | "["):
                found.append((f"${{{node.name}{node.operator}...}}", offset))
            case nodes.Command(words=[first, *rest]):
                if first.literal in ("[", "test") and any(word.literal == "==" for word in rest):
                    found.append(("==", offset))
                elif first.literal in _BASH_BUILTINS:
                    found.append((first.literal, offset))
    return sorted(found, key=lambda pair: pair[0] == "&>")


def _unset_variables(line: HookLine) -> Iterator[Fault]:
    for use in _VARIABLE.finditer(line.text):
        name = use["name"]
        has_default = bool(re.match(r":?[-=+]", use["rest"] or ""))
        fix = _instead_of(name, line.hook, has_default)
        if fix and not _is_set(name, line):
            level: Level = "warning" if has_default else "error"
            yield _never_set(level, line.hook.place("command"), line.hook, name, fix)
    for path, text in line.scripts.items():
        first_uses: dict[str, int] = {}
        for use in _READ_IN_SCRIPT.finditer(text):
            first_uses.setdefault(use[1], use.start())
        for name, offset in first_uses.items():
            if _INVENTED.fullmatch(name) and not _is_set(name, line, text):
                place = Place(path, text.count("\n", 0, offset) + 1)
                # A script that also reads stdin probably works without the variable.
                level = "note" if re.search(r"stdin|\$\(cat\)|\bjq\b", text) else "warning"
                fix = _instead_of(name, line.hook, has_default=False)
                yield _never_set(level, place, line.hook, name, fix)


def _never_set(level: Level, place: Place, hook: Hook, name: str, fix: str) -> Fault:
    problem = f"{hook.agent.title} never sets ${name} for this hook, so it is empty."
    return Fault(level, "variable-never-set", place, problem, fix)


def _is_set(name: str, line: HookLine, script: str = "") -> bool:
    assignment = rf"(?<![\w$.{{]){name}=|\b(read|for|--arg)\b[\w -]* {name}\b"
    return name in line.environment or bool(re.search(assignment, f"{line.text}\n{script}"))


def _instead_of(name: str, hook: Hook, has_default: bool) -> str:
    """Return what to write in place of a variable, or "" if the agent may set it."""
    if name.startswith("CLAUDE_PROJECT_") and _INVENTED.fullmatch(name):
        return "Write $CLAUDE_PROJECT_DIR."
    if _INVENTED.fullmatch(name) or _INVENTED_SHORT.fullmatch(name):
        return "Read the event from stdin, as in: jq -r '.tool_input.file_path'"
    if has_default:
        return ""
    if name == "CLAUDE_PROJECT_DIR":
        return f"Write {GIT_TOP}."
    if name in ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA") and not hook.source.plugin:
        return "Only a plugin's hooks have it. Write $CLAUDE_PROJECT_DIR."
    if name == "CLAUDE_ENV_FILE" and hook.event not in _WITH_ENV_FILE:
        return f"Only these events have it: {', '.join(_WITH_ENV_FILE)}."
    return ""
