"""Tells a tool that is missing or broken from a tool that found a fault in the code."""

from __future__ import annotations

import re

MISSING, BROKEN, EMPTY = "missing", "broken", "empty"
# A tool that cannot start says so in its first lines, and a launcher such as npm in its last.
_LINES_AT_EACH_END = 40
# What sh and cmd exit with when they cannot start a program.
_NOT_STARTED = (126, 127, 9009)
# What shells, launchers and version managers print when they lack a program. `name` must be a word
# of the command: a program that only a script names may be a typing error in that script.
_ABSENT = (
    r"(?:^|: )(?P<name>[^\s:]+): (?:command )?not found$",
    r"(?i)^(?:\S+: )?command not found: (?P<name>\S+)",
    r"^'(?P<name>[^']+)' is not recognized as an internal or external command",
    r"^\S.*python[\w.]*: No module named (?P<name>[\w.]+)$",
    r"(?i)^(?:npm (?:error|ERR!)|.*ERR_PNPM_NO_SCRIPT) +missing script: \"?(?P<name>[^\s\"]+)",
    r"(?:^error:?|ERR_PNPM_\w+)\s+(?:Command|Script not found) \"(?P<name>[^\"]+)\"",
    r"^error: no such (?:sub)?command: `(?P<name>[^`]+)`",
    r"^error: '(?:cargo-)?(?P<name>\w+)(?:\.exe)?' is not installed",
    r"^error: Failed to spawn: `?(?P<name>[^`]+)",
    r"^g?make: \*\*\* No rule to make target [`'](?P<name>[^']+)'\.",
    r"^ERROR: file or directory not found: (?P<name>\S+)",
    r"No version is set for |^error: (?:rustup could not choose a version|no default toolchain)",
    r"^(?:/usr/bin/)?env: .?(?:node|python[\d.]*|ruby|php).?: No such file|: bad interpreter: ",
)
# What tools print when the project's dependencies have not been fetched.
_NOT_SET_UP = (
    r"Local package\.json exists, but node_modules missing|Couldn't find the node_modules state",
    r"Run `bundle install` to install missing gems|Could not find .* in locally installed gems",
    r"error NETSDK1004|Run \"dotnet tool restore\"",
    r"^\W*Error: (?:Module not installed|Missing required provider|Inconsistent dependency lock)",
    r"Cannot access .* in offline mode|No cached version .* offline mode|Error resolving plugin",
    r"module lookup disabled by GOPROXY=off|HTTP request, but --offline was specified",
    r"the dependency is not available, run \"mix deps\.get\"|Network access disabled by the env",
)
# What they print when their settings, their plugins or the runtime under them are wrong.
_BROKEN = (
    r"(?i)^(?:\W|error|cause|\w+ failed|Could not open file '.*')*(?:invalid configuration"
    r"|(?:failed to|could not|can't|error) (?:load|read|parse)(?:ing)? (?:\S+ )?config)",
    r"^\[error\] (?:Invalid \w+ value|Cannot find (?:package|module) )",
    r"^ruff failed$|^Oops! Something went wrong! :\(|exited because the configuration resulted",
    r"^ERROR: \S+\.(?:toml|ini|cfg):|^\S*(?:pytest|__main__\.py): error: unrecognized arguments",
    r": error: Error importing plugin |^Error: (?:unrecognized cop|obsolete parameter)",
    r"\.(?:standard|rubocop)\w*\.yml\): ",
    r"UnsupportedClassVersionError|Unsupported class file major version|invalid (?:source|target) "
    r"release|release version \d+ not supported|IllegalAccessError.*jdk\.compiler",
    r"JAVA_HOME (?:environment variable )?is (?:not|set to an invalid)|Unable to locate a Java Run",
    r"error NETSDK1045|A compatible \.NET SDK was not found|You must install (?:or update )?\.NET",
    r"go\.mod requires go >= |^ ?ERR_PNPM_UNSUPPORTED_ENGINE|Your Ruby version is .* Gemfile spec",
)
_SETTINGS_FILE = (
    r"(?<![\w.-])(?:\.\w+rc(?:\.\w+)?|[\w.-]+\.(?:config\.\w+|toml|jsonc?|ya?ml|ini|cfg))\b"
)


class Trouble:
    """Why a tool gave no verdict on the code.

    kind: MISSING, BROKEN, or EMPTY where it found nothing to work on.
    cause: the tool's own words, on one line.
    files: the names of the settings files that it mentions, since an edit to one may be the cause.
    """

    def __init__(self, kind: str, cause: str, files: list[str]) -> None:
        self.kind = kind
        self.cause = cause
        self.files = files


def of(command: str, status: int, text: str) -> Trouble | None:
    """Judge a failed command by its plain output. Return None if the code may be at fault."""
    lines = [line for line in text.split("\n") if line.strip()]
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    words = {_base_name(word) for word in re.split(r"[\s'\";&|()]+", command)}
    files = list(dict.fromkeys(re.findall(_SETTINGS_FILE, "\n".join(lines))))
    lacks_other_program = False
    for kind, expressions in ((MISSING, _ABSENT), (MISSING, _NOT_SET_UP), (BROKEN, _BROKEN)):
        for expression in expressions:
            for at, line in enumerate(lines):
                found = re.search(expression, line)
                if not found:
                    continue
                program = _base_name(found.groupdict().get("name", ""))
                if not program or program in words:
                    return Trouble(kind, cause(lines[at:] if kind == BROKEN else [line]), files)
                lacks_other_program = True
    if status in _NOT_STARTED and not lacks_other_program:
        return Trouble(MISSING, cause(lines[-1:]) or f"exit status {status}", files)
    return None


def cause(lines: list[str]) -> str:
    """Return the start of a tool's complaint, on one line."""
    return " ".join(" ".join(lines[:3]).split())[:300]


def _base_name(word: str) -> str:
    return re.split(r"[/\\]", word)[-1]
