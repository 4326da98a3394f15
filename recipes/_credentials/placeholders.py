"""Tells what documentation puts in a credential's place from a credential, which is random."""

from __future__ import annotations

_WORDS = (
    "example your placeholder redacted dummy fake sample changeme replace insert "
    "password secret token here test"
)
# Matching in any case would find these words in too many real tokens.
_SPELLINGS = [
    *(spelled for word in _WORDS.split() for spelled in (word, word.upper(), word.title())),
    *("xxxxx", "XXXXX", "*****", "..."),
]


def is_placeholder(secret: str) -> bool:
    start = secret[:120]
    return any(word in start for word in _SPELLINGS) or _is_typed_run(start) or _is_phrase(start)


def _is_typed_run(text: str) -> bool:
    """Mostly runs such as 0000, 1234 and abcd."""
    codes = text.lower().encode("ascii", "replace")
    steps = sum(0 <= after - before <= 1 for before, after in zip(codes, codes[1:]))
    return steps > 0.7 * len(codes) or len(set(codes)) < 4


def _is_phrase(text: str) -> bool:
    """Words in one case, such as put-the-key-in-this-place."""
    words = text.replace("_", "-").split("-")
    return (
        len(words) > 3 and all(map(str.isalpha, words[1:])) and text in (text.lower(), text.upper())
    )
