"""Finds credentials in text. The known formats take time in step with its length."""

from __future__ import annotations

import re

from recipes._credentials.formats import FORMATS
from recipes._credentials.placeholders import is_placeholder
from recipes._runtime import limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from recipes._runtime import Json

OWN_PATTERN = "own-pattern"
PATTERN_SECONDS = 1


class Credential:
    """A credential in a text. `kind` is a format's id, and `name` is what a message calls it.

    `secret_span` leaves out what only identifies it, such as an address's user name.
    """

    def __init__(self, kind: str, name: str, match: re.Match[str]) -> None:
        self.kind = kind
        self.name = name
        self.start, self.end = match.span()
        self.text = match[0]
        has_part = kind != OWN_PATTERN and "secret" in match.re.groupindex
        start, end = match.span("secret" if has_part else 0)
        # Of a private key, the group is only the first line.
        self.secret_span = (start, self.end if kind == "private-key" else end)


class Finder:
    """Searches by the options of `secrets`. `too_slow` names the patterns that ran out of time."""

    def __init__(self, options: Json) -> None:
        self._off = options.get("off", ())
        self._patterns = options.get("patterns", {})
        self.too_slow: set[str] = set()

    def find(self, text: str) -> Iterator[Credential]:
        """Yield the credentials in known formats, then those that the user's patterns match."""
        for kind, (name, starts, rest) in FORMATS.items():
            # Most texts hold none of the starts, and so compile no expression.
            for start in starts:
                if kind not in self._off and start in text:
                    for match in _real(text, start, rest):
                        yield Credential(kind, name, match)
        for name, pattern in self._patterns.items():
            if name in self.too_slow or pattern_fault(pattern):
                continue
            try:
                with limit.seconds(PATTERN_SECONDS):
                    matches = [match for match in re.finditer(pattern, text) if match[0]]
            except limit.TooSlow:
                self.too_slow.add(name)
                continue
            for match in matches:
                yield Credential(OWN_PATTERN, f"a credential ({name})", match)


def pattern_fault(pattern: str) -> str:
    """Why one of the user's patterns cannot be used, or an empty string."""
    try:
        return "it matches an empty text" if re.fullmatch(pattern, "") else ""
    except (re.error, OverflowError) as error:
        return str(error)


def _real(text: str, start: str, rest: str) -> Iterator[re.Match[str]]:
    # With the literal first, the search skips from one start to the next at full speed.
    literal = re.escape(start)
    new_word = rf"(?:(?<![A-Za-z0-9]{literal})|(?<=\\[nrt]{literal})|(?<=%[23][0-9A-F]{literal}))"
    # A long word that is no credential is taken whole, or each start in it would read it again.
    expression = rf"{literal}{new_word if start[0].isalpha() else ''}(?:({rest})|[\w-]{{40,}})"
    placeholders = set()
    for match in re.finditer(expression, text, re.ASCII):
        secret = match["secret" if "<secret>" in rest else 1]
        if not secret or secret in placeholders:
            continue
        if is_placeholder(secret):
            placeholders.add(secret)
        else:
            yield match
