"""What `hookgen doctor` knows about a shell, so that it does not look for its words on PATH."""

from __future__ import annotations

import re

_SHELL_WORDS = (
    r"[.:]|break|builtin|case|cd|command|continue|declare|echo|eval|exec|exit|export|false|for|if|"
    r"kill|local|popd|printf|pushd|pwd|read|return|set|shift|shopt|source|test|time|trap|true|type|"
    r"ulimit|umask|unset|until|wait|while"
)


def is_shell_word(word: str) -> bool:
    """Whether the word is a keyword or a builtin."""
    return bool(re.fullmatch(_SHELL_WORDS, word))
