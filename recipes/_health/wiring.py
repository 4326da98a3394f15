"""Whether Claude Code's settings still start all that the installation needs."""

from __future__ import annotations

import json
import os

from recipes._health import manifests
from recipes._runtime import Event, Json, config, worktree
from recipes._runtime.agents import claude


def fault(event: Event) -> str:
    """Return what the settings lack, and the fix. Plain `copier update` does not change them."""
    scope = event.config.scope
    if scope not in ("project", "local", "user"):
        return ""
    beside, name = os.path.dirname(event.folder), "settings.json"
    if scope == "local":
        beside = os.path.join(worktree.main_tree(event.project), ".claude")
        name = "settings.local.json"
    path = os.path.join(beside, name)
    wired = config.read(path).get("hooks")
    if not isinstance(wired, dict) or not claude.starts_hookgen(wired):
        return ""
    wanted = config.read(os.path.join(event.folder, "hooks", "hooks.json")).get("hooks", {})
    for hook, groups in wanted.items():
        present = _objects(wired.get(hook))
        if not all(any(_covers(other, group) for other in present) for group in groups):
            return f"the {hook} hook in {path} is out of date. Run: hookgen update"
    # Where both are installed, the project's handlers start the own recipes.
    if scope == "local" and os.path.isdir(os.path.join(beside, "hookgen")):
        return ""
    return _changed_recipes(os.path.join(beside, "recipes"), json.dumps(wired.get("SessionStart")))


def _changed_recipes(folder: str, handlers: str) -> str:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    own = [os.path.join(folder, name) for name in names]
    digest = manifests.digest([path for path in own if os.path.isfile(f"{path}/recipe.yml")])
    if digest == handlers.partition("--manifests ")[2][: manifests.LENGTH]:
        return ""
    return f"a recipe.yml in {folder} has changed. To apply it, run: hookgen doctor --fix"


def _objects(value: object) -> list[Json]:
    """The client skips other people's malformed entries, and so must we."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _covers(wired: Json, wanted: Json) -> bool:
    """Own recipes may widen a matcher, raise a timeout and add arguments."""
    names = set(str(wired.get("matcher", "*")).split("|"))
    if "*" not in names and not names >= set(wanted.get("matcher", "*").split("|")):
        return False
    return _essence(wanted["hooks"][0]) in map(_essence, _objects(wired.get("hooks")))


def _essence(handler: Json) -> Json:
    """Return what must agree. The command and the spinner's text differ between releases."""
    return {**handler, "command": claude.starts_hookgen(handler), "timeout": 0, "statusMessage": ""}
