"""Codex, which runs a hook only after the user has trusted that very handler."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from hookgen import documents, git
from hookgen.agents import launcher
from hookgen.agents.agent import Agent, HookGroups, Json, Obstacle, group, handlers_of
from hookgen.agents.settings_file import SettingsFile
from hookgen.errors import HookgenError
from hookgen.schemas import TEXT, list_of, object_with, violations
from recipes._runtime.agents.codex import EVENTS, TITLE

_DEFAULT_SECONDS = 600
# Codex starts hooks in the user's own shell, and zsh has no `command .` in its native mode.
_ANY_SHELL = "emulate sh 2>/dev/null; "
# Codex gives a hook no project folder, so the handler looks upwards from its working folder.
_FIND_TOP = (
    'top=$PWD; until [ -z "$top" ] || [ -f "$top/.codex/hooks.json" ]; do top=${top%/*}; done; '
)
_ROOT = "${top}"
_REVIEW = "Start codex here, and trust the hooks in /hooks."
# One handler that does not fit, whoever wrote it, makes Codex ignore the whole file.
_HANDLER = {
    **object_with(
        "type",
        type={"enum": ["command", "mcp_tool", "prompt", "agent"]},
        command=TEXT,
        timeout={"type": ["integer", "null"]},
    ),
    "if": object_with("type", type={"const": "command"}),
    "then": object_with("command"),
}
_GROUP = object_with(matcher={"type": ["string", "null"]}, hooks=list_of(_HANDLER))
_FILE = object_with(hooks=object_with(**dict.fromkeys(EVENTS.values(), list_of(_GROUP))))


def _translated(hooks: HookGroups) -> HookGroups:
    """Leave out matchers and short timeouts: if they changed, Codex would need new trust."""
    result: HookGroups = {}
    for event, _, handler, launch in launcher.shared(hooks):
        if event in EVENTS:
            prelude = _ANY_SHELL + (_FIND_TOP if launch.folder.startswith(_ROOT) else "")
            launch = replace(launch, agent="codex", prelude=prelude, manifests="")
            entry = {"type": "command", **launch.fields()}
            if handler["timeout"] > _DEFAULT_SECONDS:
                entry["timeout"] = handler["timeout"]
            if launch.strict:
                entry["onFailure"] = "block"
            result.setdefault(EVENTS[event], []).append(group(None, entry))
    return result


def _fault(file: SettingsFile) -> str:
    if re.search("[\udc80-\udcff]", file.text):
        return "the file is not saved as UTF-8"
    extra = sorted(file.value.keys() - {"hooks", "description"})
    if extra:
        return f'"{extra[0]}" is not allowed at the top, only "hooks" and "description"'
    # JSON Schema would take the float 5.0 for a whole number, which Codex does not.
    value = json.loads(file.text.strip() or "{}", parse_float=Decimal)
    fault = next(violations(_FILE, value), None)
    return f"at {'.'.join(map(str, fault.key))}, {fault.problem}" if fault else ""


def _off_switches(path: Path, file: SettingsFile) -> Iterator[Obstacle]:
    if _hooks_feature(path.parent) is False:
        yield (
            "Codex's hooks are switched off.",
            f"Set features.hooks to true in {path.with_name('config.toml')}.",
        )


def _hooks_feature(folder: Path) -> object:
    """Return what the config.toml in `folder` sets, or None. `codex_hooks` is the older name."""
    features = _config(folder).get("features", {})
    return features.get("hooks", features.get("codex_hooks"))


def _obstacles(path: Path, file: SettingsFile) -> Iterator[Obstacle]:
    if not _home().is_dir():
        return
    users, project = _config(_home()), path.parents[1]
    if _hooks_feature(path.parent) is None:
        yield from _off_switches(_home() / "hooks.json", file)
    tree = git.top(project) or project
    folders = (project, tree, git.main_tree(tree) if git.top(project) else tree)
    levels = [
        users.get("projects", {}).get(str(folder), {}).get("trust_level") for folder in folders
    ]
    if path.parent != _home() and next(filter(None, levels), "") != "trusted":
        yield "Codex does not trust this project, so it runs none of its hooks.", _REVIEW
    elif skipped := list(_untrusted(path, file, users.get("hooks", {}).get("state", {}))):
        names = ", ".join(dict.fromkeys(skipped))
        yield f"Codex skips the hooks for {names}: they are new, changed or switched off.", _REVIEW


def _untrusted(path: Path, file: SettingsFile, states: Json) -> Iterator[str]:
    """Yield each event whose handler is not trusted. Codex stores trust by file and position."""
    for event, groups in file.value.get("hooks", {}).items():
        name = re.sub(r"\B([A-Z])", r"_\1", event).lower()
        for index, entry in enumerate(groups):
            for position, handler in enumerate(handlers_of(entry)):
                state = states.get(f"{path}:{name}:{index}:{position}", {})
                if launcher.is_ours(handler) and (
                    state.get("enabled") is False
                    or state.get("trusted_hash") != _hash(name, entry, handler)
                ):
                    yield event


def _hash(event: str, entry: Json, handler: Json) -> str:
    """Compute Codex's `trusted_hash` for a handler. A test compares it with the real client's."""
    seconds = 1 if event in ("session_end", "interrupt") else _DEFAULT_SECONDS
    whole = {"async": False, "timeout": seconds, **handler}
    identity = {**entry, "event_name": event, "hooks": [whole]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _config(folder: Path) -> Json:
    path = folder / "config.toml"
    try:
        return tomllib.loads(documents.skim(path))
    except tomllib.TOMLDecodeError as error:
        raise HookgenError(f"{path}: not TOML ({error}).") from None


def _home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()


AGENT = Agent(
    name="codex",
    title=TITLE,
    project_file=".codex/hooks.json",
    user_file=lambda: _home() / "hooks.json",
    signs=(".codex",),
    root=_ROOT,
    translated=_translated,
    looks_upwards=True,
    fault=_fault,
    off_switches=_off_switches,
    obstacles=_obstacles,
    after_change=f"Codex skips a new or changed hook until each user trusts it. {_REVIEW}",
)
