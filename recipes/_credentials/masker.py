"""Finds the secrets in a text, and puts a mask in the place of each."""

from __future__ import annotations

import re

from recipes._credentials import Finder, names, sources, values
from recipes._runtime import Event, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The agent's shell, a container or a server can print variables that the hook does not have.
_VARIABLE = r"""(?<![A-Z\d_])([A-Z][A-Z\d_]*)=["']?([\w+/=.-]{16,})"""
# These fields hold an image or a document in base64, which a mask would corrupt.
_ENCODED_FIELDS = ("base64", "blob", "data")
_BASE64 = r"(?:[A-Za-z0-9+/\r\n]{500,}|[A-Za-z0-9_-]{500,})(?:=+\s*)?"


class Sighting:
    """A secret's place in a text. `is_known` if it was read from the user's files or variables."""

    def __init__(self, name: str, span: tuple[int, int], *, is_known: bool = False) -> None:
        self.name = re.sub(r"[^\w.-]", "_", name)[:80]
        self.start, self.end = span
        self.is_known = is_known


class Masker:
    """Takes the options of `mask`. `masked` maps each hidden text to the name in its mask."""

    def __init__(self, event: Event, options: Options) -> None:
        self.masked: dict[str, str] = {}
        self._shown = options.get("show", ())
        self._formats = Finder(event.config.get("secrets", {}))
        self._secrets = list(sources.secrets(event, options))
        self._shown_values = {
            secret.value for secret in self._secrets if secret.name in self._shown
        }

    def find(self, text: str) -> list[Sighting]:
        """Return the secrets in a text, in order. Two that overlap become one."""
        known = [sighting for secret in self._secrets for sighting in _places(secret, text)]
        shaped = [Sighting(found.kind, found.secret_span) for found in self._formats.find(text)]
        merged: list[Sighting] = []
        for found in sorted([*known, *_variables(text), *shaped], key=lambda found: found.start):
            if found.name in self._shown or text[found.start : found.end] in self._shown_values:
                continue
            if merged and found.start < merged[-1].end:
                merged[-1].end = max(merged[-1].end, found.end)
            else:
                merged.append(found)
        return merged

    def text(self, text: str) -> str:
        pieces, done = [], 0
        for found in self.find(text):
            hidden = text[found.start : found.end]
            self.masked.setdefault(hidden, found.name)
            # The line breaks stay, so that the line numbers of a Read are still right.
            pieces += [text[done : found.start], mask(found.name), "\n" * hidden.count("\n")]
            done = found.end
        return "".join([*pieces, text[done:]])

    def value(self, value: object) -> object:
        """Return a JSON value of the same shape, with each text in it masked."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, dict):
            return {
                key: item if _is_encoded(key, item) else self.value(item)
                for key, item in value.items()
            }
        return value


def masked_prompt(event: Event) -> str:
    """Return the prompt as it may be stored. Recipes share it through `event.shared`."""
    return Masker(event, event.config.get("mask", {})).text(event.prompt)


def mask(name: str) -> str:
    return f"[masked:{name}]"


def _places(secret: values.Secret, text: str) -> Iterator[Sighting]:
    """Yield where a known value is. A short word counts only after its name, or as a password."""
    end = 0
    while (start := text.find(secret.value, end)) >= 0:
        end = start + len(secret.value)
        before = text[max(start - len(secret.name) - 6, 0) : start]
        after = text[end : end + 1]
        is_in_address = before.endswith(":") and after == "@"
        is_labelled = secret.name in before or is_in_address
        if secret.is_distinct or (is_labelled and not after.isalnum()):
            yield Sighting(secret.name, (start, end), is_known=True)


def _variables(text: str) -> Iterator[Sighting]:
    if "=" not in text:
        return
    for match in re.finditer(_VARIABLE, text):
        name, value = match.groups()
        if names.is_secret(name) and values.looks_random(value) and not values.is_harmless(value):
            yield Sighting(name, match.span(2))


def _is_encoded(key: str, value: object) -> bool:
    return key in _ENCODED_FIELDS and isinstance(value, str) and bool(re.fullmatch(_BASE64, value))
