"""Variables that are empty, or not expanded, when the hook runs."""

import re
from collections.abc import Iterator

from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.lines import GIT_TOP, VARIABLE, HookLine, unexpanded

# Tutorials read the event from these. The client sends it on stdin, and sets none of them.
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
_FROM_STDIN = "Read the event from stdin, as in: jq -r '.tool_input.file_path'"


def check(line: HookLine) -> Iterator[Fault]:
    yield from _never_set(line)
    yield from _not_expanded(line)
    yield from _in_scripts(line)


def _is_assigned(name: str, text: str) -> bool:
    pattern = rf"(?<![\w$.{{]){name}=|\b(read|for|--arg)\b[\w -]* {name}\b"
    return re.search(pattern, text) is not None


def _never_set(line: HookLine) -> Iterator[Fault]:
    for use in VARIABLE.finditer(line.text):
        name = use["name"]
        has_fallback = bool(re.match(r":?[-=+]", use["rest"] or ""))
        fix = _why_unset(name, line.hook, has_fallback)
        if fix and name not in line.environment and not _is_assigned(name, line.text):
            level: Level = "warning" if has_fallback else "error"
            problem = f"{line.hook.title} never sets ${name} for this hook, so it is empty."
            yield line.fault(level, "variable-never-set", problem, fix)


def _why_unset(name: str, hook: Hook, has_fallback: bool) -> str:
    if name.startswith("CLAUDE_PROJECT_") and _INVENTED.fullmatch(name):
        return "Write $CLAUDE_PROJECT_DIR."
    if _INVENTED.fullmatch(name) or _INVENTED_SHORT.fullmatch(name):
        return _FROM_STDIN
    if has_fallback:
        return ""
    if name == "CLAUDE_PROJECT_DIR":
        return f"Write {GIT_TOP}."
    if name in ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA") and not hook.source.plugin:
        return "Only a plugin's hooks have it. Write $CLAUDE_PROJECT_DIR."
    if name == "CLAUDE_ENV_FILE" and hook.event not in _WITH_ENV_FILE:
        return f"Only these events have it: {', '.join(_WITH_ENV_FILE)}."
    return ""


def _not_expanded(line: HookLine) -> Iterator[Fault]:
    for launch in line.launches:
        for use in unexpanded(launch.word):
            problem = f"{use} is not expanded inside single quotes, so the path is wrong."
            fix = "Use double quotes."
            if line.has_args and len(line.parsed.scripts) == 1:
                problem = f'With "args" there is no shell, and {use} is not expanded.'
                fix = "Only ${CLAUDE_PROJECT_DIR} and ${CLAUDE_PLUGIN_ROOT} are, spelled just so."
            yield line.fault("error", "variable-not-expanded", problem, fix)


def _in_scripts(line: HookLine) -> Iterator[Fault]:
    for path, text in line.scripts.items():
        uses = [use for use in _READ_IN_SCRIPT.finditer(text) if _INVENTED.fullmatch(use[1])]
        for name, use in {use[1]: use for use in reversed(uses)}.items():
            if name not in line.environment and not _is_assigned(name, f"{line.text}\n{text}"):
                place = Place(path, text.count("\n", 0, use.start()) + 1)
                # A script that also reads its input keeps the variable as a fallback.
                level: Level = "note" if re.search(r"stdin|\$\(cat\)|\bjq\b", text) else "warning"
                problem = f"{line.hook.title} never sets ${name}, so it is empty."
                fix = _why_unset(name, line.hook, has_fallback=False)
                yield Fault(level, "variable-never-set", place, problem, fix)
