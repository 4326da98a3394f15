"""What a record keeps of a tool's input: names, paths and numbers, within a bound."""

from __future__ import annotations

from recipes._credentials import names, redaction
from recipes._runtime import Event

MAX_VALUES = 60
# The endings of the names of fields that hold a place or a choice among fixed words.
_HARMLESS = ("path", "paths", "file", "files", "dir", "glob", "url", "type", "mode", "skill")
_CONTENTS = ("content", "contents", "string", "text", "source", "plan", "prompt")


class Redactor:
    """Redacts one record. With `keep_values`, a text stays unless it looks like a secret."""

    def __init__(self, event: Event, *, keep_values: bool) -> None:
        self._event = event
        self._keep_values = keep_values
        self._values_left = MAX_VALUES

    def text(self, text: str) -> str:
        return redaction.text(text, self._event.config.get("secrets", {}).get("patterns"))

    def value(self, name: str, value: object) -> object:
        self._values_left -= 1
        plain = name.lower().replace("_", "").replace("-", "")
        if value is None or isinstance(value, bool):
            return value
        if names.is_unsafe_to_log(name):
            return redaction.MARK
        if isinstance(value, str):
            return self._string(plain, value)
        if isinstance(value, (dict, list)) and self._values_left <= len(value):
            return f"[{len(value)} items]"
        if isinstance(value, dict):
            return {self.text(key): self.value(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.value(name, inner) for inner in value]
        return value

    def _string(self, name: str, value: str) -> str:
        if name.endswith(_HARMLESS) or (self._keep_values and not name.endswith(_CONTENTS)):
            return self.text(value)
        if name == "command":
            from recipes.audit import outline

            return self.text(outline.of(value, self._event.cwd))
        return f"[{len(value)} characters]"
