"""The two entries in a project's settings that offer a plugin to everyone who opens it."""

from typing import Any

from hookgen.documents import BOM
from hookgen.errors import HookgenError
from recipes._runtime.jsontext import JsonText

# The answer `marketplace`: its `name` and `source`, the `plugin`, and what was there `before`.
About = dict[str, Any]


def plugin_id(about: About) -> str:
    return f"{about['plugin']}@{about['name']}"


def before(text: str | None, about: About) -> dict[str, Any]:
    """What `disabled` must leave: the keys that are there already, or the text of an empty file."""
    value = _document(text).get()
    if not value:
        return {} if text is None else {"file": text}
    keys = [section for section, _, _ in _entries(about) if section in value]
    return {"keys": keys + [key for name, key, _ in _entries(about) if key in _in(value, name)]}


def enabled(text: str | None, about: About, indent: str) -> str:
    document = _document(text, indent)
    for section, key, wanted in _entries(about):
        if section not in document.get():
            document.append((), {}, key=section)
        present = _in(document.get(), section).get(key)
        if present is None:
            document.append([section], wanted, key=key)
        elif wanted is True:
            document.replace([section, key], wanted)
        elif not isinstance(present, dict) or present.get("source") != wanted["source"]:
            raise HookgenError(
                f"The settings have a marketplace named {key} from another source. "
                f"Name that source, or remove it from {section}. Nothing was written."
            )
    return document.text


def disabled(text: str | None, about: About) -> str | None:
    """None means that there should be no file."""
    document, kept = _document(text), about["before"].get("keys", ())
    for section, key, _ in _entries(about):
        if key in _in(document.get(), section) and key not in kept:
            document.remove([section, key])
        if document.get().get(section) == {} and section not in kept:
            document.remove([section])
    return document.text if document.get() else about["before"].get("file")


def _entries(about: About) -> list[tuple[str, str, Any]]:
    return [
        ("extraKnownMarketplaces", about["name"], {"source": about["source"]}),
        ("enabledPlugins", plugin_id(about), True),
    ]


def _in(settings: dict[str, Any], section: str) -> dict[str, Any]:
    value = settings.get(section, {})
    if not isinstance(value, dict):
        raise HookgenError(f"In the settings, {section} must be an object. Nothing was written.")
    return value


def _document(text: str | None, indent: str = "  ") -> JsonText:
    text = text or ""
    is_blank = not text.removeprefix(BOM).strip()
    mark = BOM if text.startswith(BOM) else ""
    return JsonText(mark + "{}\n" if is_blank else text, indent)
