"""Tells `hookgen doctor` which program a shell line starts, without running the line."""

from __future__ import annotations

import os
import re
import shutil

from recipes._shell import ParseError, calls

_SHELL_WORDS = (
    r"[.:]|break|builtin|case|cd|command|continue|declare|echo|eval|exec|exit|export|false|for|if|"
    r"kill|local|popd|printf|pushd|pwd|read|return|set|shift|shopt|source|test|time|trap|true|type|"
    r"ulimit|umask|unset|until|wait|while"
)


def is_shell_word(word: str) -> bool:
    """Return True for a keyword or a builtin, which the shell does not look for on the PATH."""
    return bool(re.fullmatch(_SHELL_WORDS, word))


def first_program(line: str) -> str:
    """Return the program that `line` starts first, or "" if only running it would tell."""
    try:
        started = calls.of(line)
    except ParseError:
        return ""
    # A `[[` test is not among the calls, and may check that the program exists.
    if not started or "PATH=" in line or "[[" in line:
        return ""
    word = started[0].words[0].literal
    return started[0].program if word and not is_shell_word(word) else ""


def is_installed(program: str, project: str) -> bool:
    return bool(shutil.which(os.path.join(project, program) if "/" in program else program))
