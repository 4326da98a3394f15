"""A few lines for the user on what protects this conversation."""

from __future__ import annotations

from recipes._runtime import Event
from recipes._runtime.text import listed

MAX_NAMES = 16
# The recipe, its option, and the words that introduce the option's entries.
_DETAILS = (
    ("guard", "protect", "The guard also protects"),
    ("guard", "protect_existing", "It asks before changes to existing"),
    ("guard", "off", "Guard rules that are off"),
    ("gate", "checks", "Checks before Claude stops"),
    ("approve", "tools", "Tools approved without asking"),
    ("approve", "commands", "Commands approved without asking"),
)


def text(event: Event) -> str:
    installed = event.config.installed
    lists = {
        "hookgen is on": [name for name in installed if event.is_on(name)],
        "Switched off": [name for name in installed if not event.is_on(name)],
    }
    for recipe, option, title in _DETAILS:
        if event.is_on(recipe):
            lists[title] = list(event.config[recipe][option])
    if event.is_on("guard"):
        guard = event.config["guard"]
        lists["House rules"] = [rule["id"] for rule in guard["rules"]]
        lists["Exceptions"] = [" ".join(exception.values()) for exception in guard["allow"]]
    lines = [f"{title}: {listed(names, MAX_NAMES)}" for title, names in lists.items() if names]
    return "\n".join(lines)
