"""Matches a phrase, such as `s3 rm --recursive`, against the arguments of a command."""

from __future__ import annotations


def fits(phrase: list[str], words: list[str]) -> bool:
    """Whether the arguments have the phrase's options anywhere, and start with its other words.

    In a phrase, `|` separates spellings, `*` is a wildcard, `...` skips any operands, and `!` marks
    a word that must be absent. `--name=value` also fits `--name value`. An operand straight after
    an option may be its value, so it can be passed over.
    """
    wanted = [part for part in phrase if not part.startswith(("-", "!"))]
    if any(_has_option(part[1:], words) for part in phrase if part.startswith("!")):
        return False
    if not all(_has_option(part, words) for part in phrase if part.startswith("-")):
        return False
    reached = {0}
    for before, word in zip(["", *words], words):
        if len(wanted) in reached or not reached:
            break
        if word.startswith("-"):
            continue
        may_be_value = before.startswith("-") and "=" not in before
        kept = {at for at in reached if may_be_value or wanted[at] == "..."}
        places = [at + (wanted[at] == "...") for at in reached]
        reached = kept | {at + 1 for at in places if at < len(wanted) and _same(word, wanted[at])}
    return len(wanted) in reached


def _same(word: str, spellings: str) -> bool:
    if "*" not in spellings:
        return word in spellings.split("|")
    from fnmatch import fnmatchcase

    return any(fnmatchcase(word, spelling) for spelling in spellings.split("|"))


def _has_option(spellings: str, words: list[str]) -> bool:
    given = set(words)
    for word, following in zip(words, [*words[1:], ""]):
        if not word.endswith("=false"):
            given.update((word.partition("=")[0], f"{word}={following}"))
        if word[:1] == "-" and word[1:].isalpha() and len(word) < 6:
            given.update("-" + letter for letter in word[1:])
    return any(_same(word, spellings) for word in given)
