"""At the start of a conversation: says what an update left broken, and prunes old state."""

from __future__ import annotations

import json
import os
import time

from recipes._health import manifests
from recipes._runtime import BadInput, Decision, Event, Json, Options, config, state, worktree
from recipes._runtime.agents import claude
from recipes._runtime.text import has_conflict_markers

KEEP_SECONDS = 14 * 24 * 3600
# Past this many, the oldest conversations go sooner, but never one that may still be open.
KEEP_CONVERSATIONS = 200
MAY_BE_OPEN_SECONDS = 7 * 24 * 3600


def run(event: Event, options: Options) -> Decision | None:
    _prune(event.session)
    if damage := _damaged_files(event.folder):
        return Decision(message=f"hookgen: {damage} Run: hookgen doctor --fix", rule="unhealthy")
    outdated = _outdated_settings(event)
    if outdated and state.first_time(event.session, outdated):
        return Decision(message=f"hookgen: {outdated}", rule="unhealthy")
    return None


def _damaged_files(folder: str) -> str:
    try:
        names = config.read(os.path.join(folder, "installed.json")).get("files", {})
    except BadInput as error:
        return f"{error}."
    for name in names:
        path = os.path.join(folder, name)
        try:
            with open(path, "rb") as file:
                if has_conflict_markers(file.read()):
                    return f"{path} has merge conflict markers."
        except OSError:
            return f"{path} is missing."
    return ""


def _outdated_settings(event: Event) -> str:
    """Return what the settings lack, and the fix. Plain `copier update` does not change them."""
    scope = event.config.scope
    if scope not in ("project", "local", "user"):
        return ""
    beside, name = os.path.dirname(event.folder), "settings.json"
    if scope == "local":
        beside = os.path.join(worktree.main_tree(event.project), ".claude")
        name = "settings.local.json"
    path = os.path.join(beside, name)
    installed = config.read(path).get("hooks")
    if not isinstance(installed, dict) or not claude.starts_hookgen(installed):
        return ""
    wanted = config.read(os.path.join(event.folder, "hooks", "hooks.json")).get("hooks", {})
    for hook, groups in wanted.items():
        present = _objects(installed.get(hook))
        if not all(any(_covers(other, group) for other in present) for group in groups):
            return f"{path} lacks the {hook} hook that this version needs. Run: hookgen update"
    # Where both are installed, the project's handlers start the own recipes.
    if scope == "local" and os.path.isdir(os.path.join(beside, "hookgen")):
        return ""
    return _changed_recipes(
        os.path.join(beside, "recipes"), json.dumps(installed.get("SessionStart"))
    )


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


def _covers(installed: Json, wanted: Json) -> bool:
    """Own recipes may widen a matcher, raise a timeout and add arguments."""
    names = set(str(installed.get("matcher", "*")).split("|"))
    if "*" not in names and not names >= set(wanted.get("matcher", "*").split("|")):
        return False
    return _comparable(wanted["hooks"][0]) in map(_comparable, _objects(installed.get("hooks")))


def _comparable(handler: Json) -> Json:
    """Return what must agree. The command and the spinner's text differ between releases."""
    return {**handler, "command": claude.starts_hookgen(handler), "timeout": 0, "statusMessage": ""}


def _prune(current: str) -> None:
    try:
        with os.scandir(os.path.join(state.root(), "sessions")) as entries:
            folders = [(entry.stat().st_mtime, entry.path) for entry in entries]
    except OSError:
        return
    resumed = os.path.dirname(state.path(current, "any"))
    for rank, (changed, folder) in enumerate(sorted(folders, reverse=True)):
        limit = KEEP_SECONDS if rank < KEEP_CONVERSATIONS else MAY_BE_OPEN_SECONDS
        if time.time() - changed > limit and folder != resumed:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
