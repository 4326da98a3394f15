"""Answers the command line's questions about a recipe, with the configuration that a hook sees.

Started with `<folder> <recipe>.<module>` and a payload on stdin. Nothing is logged.
"""

from __future__ import annotations

import json
import sys
from importlib import import_module

from recipes._runtime import config
from recipes._runtime.event import Event


def main() -> None:
    folder, module = sys.argv[1:]
    payload = json.load(sys.stdin.buffer)
    event = Event(payload.get("hook_event_name", ""), payload, folder)
    event.config = config.layered(config.defaults(folder, []), folder, event.project, [])
    options = event.config.get(module.partition(".")[0], {})
    json.dump(import_module(f"recipes.{module}").report(event, options), sys.stdout)
