"""Judges a settings file that has just changed."""

from __future__ import annotations

import os

from recipes._runtime import BadInput, Event, config
from recipes._runtime.agents import claude


def switches_hooks_off(event: Event) -> str:
    """How the changed file switches hooks off, or an empty string."""
    source, path = event.subject, event.loaded_file
    if source == "skills" or not path:
        return ""
    holds_our_hooks = source == f"{event.config.get('scope')}_settings"
    holds_our_hooks = holds_our_hooks and not config.is_plugin()
    try:
        settings = config.read(os.path.join(event.cwd, path))
    except BadInput:
        return "the file is not JSON" if holds_our_hooks else ""
    if settings.get("disableAllHooks") is True:
        return "disableAllHooks"
    if source == "policy_settings" and settings.get("allowManagedHooksOnly") is True:
        return "allowManagedHooksOnly"
    lost = _events_without_handler(event, settings.get("hooks")) if holds_our_hooks else []
    return f"hookgen's handler for {', '.join(lost)} is gone" if lost else ""


def _events_without_handler(event: Event, hooks: object) -> list[str]:
    by_event = hooks if isinstance(hooks, dict) else {}
    return [
        name for name in event.config["dispatch"] if not claude.starts_hookgen(by_event.get(name))
    ]
