"""Whether a program that is given secrets lets their values through to its output."""

from __future__ import annotations

import os
import re

from recipes._credentials.names import is_secret
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.shell import ENVIRONMENT, SECRET, Process
from recipes.guard.effects.words import holds_secret

_GREPS = ("grep", "egrep", "fgrep", "rg", "findstr")
_PASS_ON = (
    "awk base32 base64 bat cat column cut fold gawk head hexdump jq json.tool less more nl od "
    "paste rev sed sort strings tac tail tee tr uniq xxd yq"
)
_SOUNDS_SECRET = r"(?i)secret|token|passw|key|credential|auth|aws|stripe|openai|anthropic"
_GREP_VALUED = "-e -f -m -A -B -C -g -t"
_FEW_CHARACTERS = 12


def passed_on(call: Process) -> str:
    """Return what a filter prints of a secret or the environment, or "" if it gets neither."""
    if call.name not in (*_GREPS, *_PASS_ON.split()):
        return ""
    text = call.stdin()
    if SECRET not in text and ENVIRONMENT not in text:
        return ""
    if hides(call):
        return UNKNOWN
    given = Arguments(call.args, _GREP_VALUED)
    if call.name not in _GREPS or ENVIRONMENT not in text or given.has("-v"):
        return "".join(mark for mark in (ENVIRONMENT, SECRET) if mark in text)
    pattern = "|".join(given.values("-e") or given.operands[:1])
    words = re.findall(r"\w+", pattern.upper())
    held = (name for name in os.environ if holds_secret(name))
    is_held = any(word in name.upper() for name in held for word in words)
    is_named = any(map(is_secret, words)) or re.search(_SOUNDS_SECRET, pattern)
    return SECRET if is_held or is_named else UNKNOWN


def hides(step: Process) -> bool:
    """Whether the program prints names, a count or a few characters, and no whole value."""
    check = _HIDERS.get(step.name)
    return bool(check and check(step.args))


def _grep(words: list[str]) -> bool:
    given = Arguments(words, _GREP_VALUED)
    if given.has("-q -c -l -L --quiet --silent --count --files-with-matches --files-without-match"):
        return True
    pattern = "".join((given.values("-e") or given.operands)[:1])
    return given.has("-o") and bool(re.fullmatch(r"\^(\[\^#?=#?\]|[^=.]){1,80}=?", pattern))


def _cut(words: list[str]) -> bool:
    given = Arguments(words, "-d -f -c")
    shows_names = given.values("-d") == ["="] and given.values("-f") == ["1"]
    return shows_names or _shows_few_characters(given)


def _shows_few_characters(given: Arguments) -> bool:
    count = "".join(given.values("-c")).rpartition("-")[2]
    return not given.operands and count.isdecimal() and int(count[:9]) <= _FEW_CHARACTERS


def _sed(words: list[str]) -> bool:
    return any(re.search(r"(?:^|; ?)s(.)\(?=\)?\.[*+]\$?\1[^&]{0,40}\1", word) for word in words)


def _awk(words: list[str]) -> bool:
    given = Arguments(words, "-F -v")
    program = "".join(given.operands[:1])
    return given.values("-F") == ["="] and set(re.findall(r"\$\w+", program)) == {"$1"}


def _jq(words: list[str]) -> bool:
    program = "".join(Arguments(words).operands[:1])
    return bool(re.search(r"\b(?:keys(?:\[\])?|length|metadata[.\w]*)\s*$", program))


_HIDERS = {
    **dict.fromkeys(_GREPS, _grep),
    **dict.fromkeys(("wc", "md5sum", "sha1sum", "sha256sum", "shasum", "ssh-add"), lambda _: True),
    **dict.fromkeys(("jq", "yq"), _jq),
    "head": lambda words: _shows_few_characters(Arguments(words, "-c")),
    "cut": _cut,
    "sed": _sed,
    "awk": _awk,
}
