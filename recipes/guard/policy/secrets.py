"""Whether touching a path with a secret's name shows or changes a secret."""

from __future__ import annotations

import os
import re

from recipes import _paths
from recipes._shell.arguments import Arguments
from recipes.guard.effects.plan import Effect, Step
from recipes.guard.policy.places import FIXTURES, Places


def rule_for(effect: Effect, path: str, places: Places) -> str:
    relative = places.relative(path)
    if places.temporary_root(path) or not FIXTURES.isdisjoint(relative.split("/")):
        return ""
    if _paths.is_excepted(places.options, relative or path):
        return ""
    if path.endswith(".envrc") and not _is_private(path):
        return ""
    if effect.kind == "read":
        # Some projects call their virtual environment .env.
        is_code = os.path.isdir(path) and os.path.exists(os.path.join(path, "pyvenv.cfg"))
        return "" if is_code or _is_hidden(effect.call, places) else "secret-read"
    if effect.kind == "permissions":
        return "permissions" if effect.mode.endswith(("777", "666")) else ""
    is_new = not os.path.lexists(path)
    if (effect.only_creates and is_new) or os.path.exists(os.path.join(path, "pyvenv.cfg")):
        return ""
    was_made = effect.kind == "delete" and is_new and path in places.plan.made
    return "" if was_made else "secret-write"


def _is_private(path: str) -> bool:
    """An .envrc is as often a shared setup as a store of tokens, which git is told to ignore."""
    if not os.path.isfile(path):
        return False
    from recipes.guard.policy import repository

    return not repository.files_at_stake(os.path.dirname(path), [path])


def _is_hidden(call: Step | None, places: Places) -> bool:
    """Whether this command, or one that it is piped to, keeps the values off the screen."""
    if call and call.name == "while":
        return any(other.name in ("export", "declare") for other in places.plan.calls)
    while call:
        hides = _HIDERS.get(call.name)
        if hides and hides(call.args):
            return True
        call = call.piped_to
    return False


def _grep(words: list[str]) -> bool:
    given = Arguments(words, "-e -f -m -A -B -C -g -t")
    if given.has("-q -c -l -L --quiet --silent --count --files-with-matches --files-without-match"):
        return True
    pattern = "".join((given.values("-e") or given.operands)[:1])
    return given.has("-o") and bool(re.fullmatch(r"\^(\[\^#?=#?\]|[^=.]){1,80}=?", pattern))


def _cut(words: list[str]) -> bool:
    given = Arguments(words, "-d -f")
    return given.values("-d") == ["="] and given.values("-f") == ["1"]


def _sed(words: list[str]) -> bool:
    return any(re.search(r"(?:^|; ?)s(.)\(?=\)?\.[*+]\$?\1[^&]{0,40}\1", word) for word in words)


def _awk(words: list[str]) -> bool:
    given = Arguments(words, "-F -v")
    program = "".join(given.operands[:1])
    return given.values("-F") == ["="] and set(re.findall(r"\$\w+", program)) == {"$1"}


_HIDERS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg"), _grep),
    **dict.fromkeys(("wc", "md5sum", "sha1sum", "sha256sum", "shasum", "ssh-add"), lambda _: True),
    "cut": _cut,
    "sed": _sed,
    "awk": _awk,
}
