"""One recipe's part in one event."""

from __future__ import annotations

from recipes._runtime.event import Json

DEFAULT_TIMEOUT = 10


class RecipeStep:
    """Built from an entry under `dispatch` in defaults.json, with the manifest's settings."""

    def __init__(self, entry: Json) -> None:
        self.recipe: str = entry["recipe"]
        # Set for an own recipe, which the project wrote.
        self.folder: str = entry.get("folder", "")
        self.matcher: str = entry.get("matcher", "*")
        self.timeout = float(entry.get("timeout", DEFAULT_TIMEOUT))
        self.is_alone = bool(entry.get("alone"))
        self.runs_in_every_copy = bool(entry.get("every_copy"))
        self.runs_project_code = bool(entry.get("runs_project_code"))
        self.asks_on_failure = entry.get("on_failure") == "ask"
