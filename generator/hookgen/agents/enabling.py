"""The entries in a project's settings that offer a plugin to everyone who opens it."""

import json
import shlex
from typing import Any

from hookgen.agents import launcher, published, settings
from hookgen.agents.agent import Wiring, group
from hookgen.documents import BOM
from hookgen.errors import HookgenError
from recipes._runtime.jsontext import JsonText

# The answer `marketplace`: its `name` and `source`, the `plugin`, and what was there `before`.
About = dict[str, Any]

# The client's own records do not say whether it will load a plugin, so this watches for the
# conversation's id in hookgen's log. The plugin's hook starts at the same moment as this one.
_UNLESS_PLUGIN_RUNS = (
    """id=$(sed -n 's/.*"session_id": *"\\([^"]*\\)".*/\\1/p'); tries=0; """
    """while [ $((tries += 1)) -le 40 ]; do """
    """grep -qsF -e "$id" "${XDG_STATE_HOME:-$HOME/.local/state}/hookgen/log.jsonl" && exit; """
    """sleep 0.1; done; """
)


def plugin_id(about: About) -> str:
    return f"{about['plugin']}@{about['name']}"


def install_command(about: About) -> str:
    source = shlex.quote(published.as_argument(about["source"]))
    install = f"claude plugin install {plugin_id(about)} --scope project"
    return f"claude plugin marketplace add {source} && {install}"


def notice(about: About) -> Wiring:
    """Return the hook that tells a teammate who has not installed the plugin."""
    message = f"hookgen: this project's hooks are off. To install them: {install_command(about)}"
    answer = shlex.quote(json.dumps({"systemMessage": message}))
    handler = {
        "type": "command",
        "command": f"{_UNLESS_PLUGIN_RUNS}printf %s {answer}",
        "timeout": 15,
        "statusMessage": f"{launcher.STATUS_MARK}looking for the plugin",
    }
    return {"SessionStart": [group("startup", handler)]}


def before(text: str | None, about: About) -> dict[str, Any]:
    """Return what `disabled` must leave: the keys that are there, or the text of an empty file."""
    value = _document(text).get()
    if not value:
        return {} if text is None else {"file": text}
    keys = [section for section, _, _ in _entries(about) if section in value]
    keys += [key for section, key, _ in _entries(about) if key in _in(value, section)]
    empty = settings.skeleton(text)
    return {"keys": keys, "empty": empty} if empty else {"keys": keys}


def enabled(text: str | None, about: About, indent: str) -> str | None:
    document = _document(text, indent)
    for section, key, wanted in _entries(about):
        present = _in(document.get(), section).get(key)
        if present is None:
            settings.create(document, (section, key), wanted)
        elif wanted is True:
            document.replace([section, key], wanted)
        elif not isinstance(present, dict) or present.get("source") != wanted["source"]:
            raise HookgenError(
                f"The settings have a marketplace named {key} from another source. "
                f"Name that source, or remove it from {section}. Nothing was written."
            )
    return settings.rewired(document.text, notice(about), {}, indent, settings.SHARED_PATHS[1:])


def disabled(text: str | None, about: About, *, keep_hooks: bool = False) -> str | None:
    """Return the settings without the plugin, or None if there should be no file."""
    if not keep_hooks:
        text = settings.rewired(text, {}, about["before"].get("empty", {}), "")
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


def _in(content: dict[str, Any], section: str) -> dict[str, Any]:
    value = content.get(section, {})
    if not isinstance(value, dict):
        raise HookgenError(f"In the settings, {section} must be an object. Nothing was written.")
    return value


def _document(text: str | None, indent: str = "  ") -> JsonText:
    text = text or ""
    is_blank = not text.removeprefix(BOM).strip()
    mark = BOM if text.startswith(BOM) else ""
    return JsonText(mark + "{}\n" if is_blank else text, indent)
