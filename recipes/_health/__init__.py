"""At the start of a conversation: says what an update left broken, and prunes old state."""

from __future__ import annotations

import json
import os
import time

from recipes._runtime import BadInput, Decision, Event, Options, config, state, worktree

KEEP_SECONDS = 14 * 24 * 3600
KEEP_CONVERSATIONS = 200


def run(event: Event, options: Options) -> Decision | None:
    _prune()
    problems = _damaged_files(event.folder) or _stale_wiring(event)
    if not problems:
        return None
    return Decision(message=f"hookgen: {problems} Run: hookgen doctor --fix", rule="unhealthy")


def _damaged_files(folder: str) -> str:
    try:
        names = config.read(os.path.join(folder, "installed.json")).get("files", {})
    except BadInput as error:
        return f"{error}."
    for name in names:
        path = os.path.join(folder, name)
        try:
            with open(path, "rb") as file:
                if b"\n" + b"<" * 7 + b" " in b"\n" + file.read():
                    return f"{path} has merge conflict markers."
        except OSError:
            return f"{path} is missing."
    return ""


def _stale_wiring(event: Event) -> str:
    """Plain `copier update` changes hooks.json, but cannot change the settings."""
    scope = event.config.get("scope")
    if scope not in ("project", "local", "user") or os.environ.get("CLAUDE_PLUGIN_ROOT"):
        return ""
    path = os.path.join(os.path.dirname(event.folder), "settings.json")
    if scope == "local":
        main_tree = os.path.dirname(worktree.common_dir(event.project))
        path = os.path.join(main_tree, ".claude", "settings.local.json")
    wanted = config.read(os.path.join(event.folder, "hooks", "hooks.json")).get("hooks", {})
    wired = config.read(path).get("hooks")
    if not isinstance(wired, dict):
        return ""
    for name, groups in wanted.items():
        present = _objects(wired.get(name))
        for group in groups:
            if not any(_covers(other, group) for other in present):
                return f"the {name} hook in {path} is out of date."
    return ""


def _objects(value: object) -> list[Options]:
    """The client skips other people's malformed entries, and so must we."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _covers(wired: Options, wanted: Options) -> bool:
    """The project's own recipes may widen a matcher, raise a timeout and add arguments."""
    names = set(str(wired.get("matcher", "*")).split("|"))
    if "*" not in names and not names >= set(wanted.get("matcher", "*").split("|")):
        return False
    return _essence(wanted["hooks"][0]) in map(_essence, _objects(wired.get("hooks")))


def _essence(handler: Options) -> str:
    arguments = handler.get("args")
    launcher = arguments[:4] if isinstance(arguments, list) else None
    return json.dumps({**handler, "args": launcher, "timeout": 0}, sort_keys=True)


def _prune() -> None:
    try:
        with os.scandir(os.path.join(state.root(), "sessions")) as entries:
            newest_first = sorted(((e.stat().st_mtime, e.path) for e in entries), reverse=True)
    except OSError:
        return
    for rank, (changed, folder) in enumerate(newest_first):
        if rank >= KEEP_CONVERSATIONS or time.time() - changed > KEEP_SECONDS:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
