"""Loads a settings or plugin file as the client does: what it keeps, skips, or drops whole."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.agents.events import EVENTS, HANDLER_TYPES, UNDOCUMENTED_EVENTS
from hookgen.doctor import document
from hookgen.doctor.document import Document
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.doctor.hook import EnabledPlugin, Hook, HookFile, Scope
from hookgen.documents import Unreadable
from hookgen.errors import HookgenError
from hookgen.schemas import Key, likely_meant, violations

_EVENT_NAMES = (*EVENTS, *UNDOCUMENTED_EVENTS)
# Rather than run without one of these hooks, the client drops the file that holds it.
_GUARDING = ("PreToolUse", "PermissionRequest")
_MAPS_OF_NAMES = ("env", "enabledPlugins", "extraKnownMarketplaces", "mcpServers", "pluginConfigs")
_REMARKS = ("_", "$", "//", "#", "comment", "description")
_NESTING = (
    'Nest it as {{"hooks": {{"{}": [{{"hooks": [{{"type": "command", "command": "..."}}]}}]}}}}.'
)


@cache
def client_schemas() -> dict[str, Any]:
    """Return what Claude Code is known to accept: its settings, its handlers and its tools."""
    return documents.read_yaml(Path(__file__).with_name("client.yml"), documents.FAST_YAML)


@cache
def settings_schema() -> dict[str, Any]:
    schemas = client_schemas()
    plain = {key: kind["schema"] for kind in schemas["plain_settings"] for key in kind["keys"]}
    return {"properties": {**plain, **schemas["settings"]}}


def load(
    path: Path, scope: Scope, plugin: EnabledPlugin | None = None
) -> tuple[HookFile, list[Hook]]:
    """The file, and its well-formed hooks, even if the client drops it for another reason."""
    try:
        source = HookFile(scope, document.read(path), plugin)
    except Unreadable as error:
        problem = (
            f"The file {error.cause}, so Claude Code ignores the whole file and all its hooks."
        )
        fix = "Make it plain JSON, in UTF-8."
        finding = Fault("error", "file-dropped", Place(path, error.line), problem, fix)
        return HookFile(scope, Document(path, {}), plugin, True, [finding]), []
    return source, list(_SettingsWalk(source).hooks())


def require_loadable(path: Path) -> None:
    """Refuse settings that the client would drop: hooks put there would never run."""
    for finding in load(path, "project")[0].faults:
        if finding.id == "file-dropped":
            place = f"{path}, line {finding.place.line or 1}"
            raise HookgenError(f"{place}: {finding.problem} {finding.fix} Nothing was written.")


class _SettingsWalk:
    def __init__(self, source: HookFile) -> None:
        self.source = source
        self.value = source.document.value
        self.is_manifest = source.path.name == "plugin.json"

    def hooks(self) -> Iterator[Hook]:
        if self.source.plugin is None:
            for fault in violations(settings_schema(), self.value):
                self._fault("bad-setting", fault.key, fault.problem, fault.fix, fatal=True)
        self._repeated_keys()
        if self.is_manifest:
            yield from self._inline_hooks()
            return
        for name, value in self.value.items():
            if name != "hooks" and name not in _MAPS_OF_NAMES:
                self._other_key(name, value)
        yield from self._events(("hooks",), self.value.get("hooks", {}))

    def _inline_hooks(self) -> Iterator[Hook]:
        """A plugin's manifest holds hooks, paths of files that hold them, or a list of either."""
        declared = self.value.get("hooks")
        parts = enumerate(declared) if isinstance(declared, list) else [(None, declared)]
        for index, part in parts:
            key: Key = ("hooks",) if index is None else ("hooks", index)
            if isinstance(part, dict):
                yield from self._events(key, part)

    def _repeated_keys(self) -> None:
        for key in self.source.document.repeated:
            if key[0] == "hooks":
                problem = f'"{key[-1]}" is given twice, and only the last one counts.'
                level: Level = "error" if len(key) <= 2 else "warning"
                self._add(level, "repeated-key", key, problem, "Merge the two into one.")

    def _other_key(self, name: str, value: object) -> None:
        fatal = _hides_guard({name: value})
        if fatal or name in _EVENT_NAMES or (isinstance(value, dict) and _is_hooks_slip(name)):
            problem = f'The hooks under "{name}" are outside "hooks"'
            fix = _NESTING.format(name if name in _EVENT_NAMES else "EVENT")
            self._fault("wrong-nesting", (name,), problem, fix, fatal)
        elif self.source.plugin is None and name not in settings_schema()["properties"]:
            self._unknown_key((name,), settings_schema()["properties"])

    def _events(self, key: Key, events: object) -> Iterator[Hook]:
        if not isinstance(events, dict) or isinstance(events.get("hooks"), list):
            problem = '"hooks" must be an object whose keys are events'
            if events not in (None, []):
                fatal = isinstance(events, list | dict)
                self._fault("wrong-nesting", key, problem, _NESTING.format("EVENT"), fatal)
            return
        for event, groups in events.items():
            if event not in _EVENT_NAMES:
                self._unknown_event((*key, event), event, groups)
            elif isinstance(groups, list):
                for index, group in enumerate(groups):
                    yield from self._group((*key, event, index), event, group)
            elif groups is not None:
                problem = f"{event} must be a list of matcher groups"
                fix = _NESTING.format(event)
                self._fault("wrong-nesting", (*key, event), problem, fix, event in _GUARDING)

    def _unknown_event(self, key: Key, name: str, value: object) -> None:
        fatal = _hides_guard(value, groups_allowed=isinstance(value, list))
        if fatal or (name == "hooks" and value):
            problem = f'"{name}" is not an event, but holds hooks'
            self._fault("wrong-nesting", key, problem, _NESTING.format("EVENT"), fatal)
        elif name.startswith(_REMARKS) or not value:
            return
        elif (meant := _event_meant(name)) or not re.fullmatch(r"[A-Z][A-Za-z0-9]+", name):
            problem = f'"{name}" is not an event, so its hooks never run.'
            fix = f'Write "{meant}".' if meant else "Use an event that /hooks in Claude Code lists."
            self._add("error", "mistyped-event", key, problem, fix)
        else:
            problem = f'"{name}" is not an event that hookgen knows, so its hooks are not checked.'
            fix = "If /hooks in Claude Code does not list it, they never run."
            self._add("note", "unknown-event", key, problem, fix)

    def _group(self, key: Key, event: str, group: Any) -> Iterator[Hook]:
        schema = client_schemas()["group"]
        faults = list(violations(schema, group))
        fatal = event in _GUARDING or _hides_guard(group, groups_allowed=True)
        for fault in faults:
            if fault.key == ("matcher",):
                fix = 'Write one string, such as "Edit|Write".'
                self._fault("bad-handler", (*key, "matcher"), fault.problem, fix, fatal)
            else:
                problem = f'Each entry of {event} must be an object with a "hooks" list'
                self._fault("wrong-nesting", key, problem, _NESTING.format(event), fatal)
        if faults:
            return
        self._extra_keys(key, group, schema, client_schemas()["handlers"]["command"])
        for index, handler in enumerate(group["hooks"]):
            if self._is_sound((*key, "hooks", index), handler, event in _GUARDING):
                matcher = group.get("matcher", "")
                yield Hook(self.source, (*key, "hooks", index), event, matcher, handler)

    def _is_sound(self, key: Key, handler: Any, fatal: bool) -> bool:
        if not isinstance(handler, dict) or handler.get("type") not in HANDLER_TYPES:
            problem = 'A handler must be an object with a known "type"'
            fix = f'Give it "type": one of {", ".join(HANDLER_TYPES)}.'
            self._fault("bad-handler", key, problem, fix, fatal)
            return False
        schema = client_schemas()["handlers"][handler["type"]]
        faults = list(violations(schema, handler))
        for fault in faults:
            self._fault("bad-handler", (*key, *fault.key), fault.problem, fault.fix, fatal)
        self._extra_keys(key, handler, schema, client_schemas()["group"])
        return not faults

    def _extra_keys(self, key: Key, entry: dict[str, Any], schema: Any, other_level: Any) -> None:
        for name in (name for name in entry if name not in schema["properties"]):
            if name in other_level["properties"]:
                problem = f'"{name}" has no effect at this level.'
                fix = (
                    'Put "matcher" beside the "hooks" list, and other keys in a handler inside it.'
                )
                self._add("warning", "wrong-nesting", (*key, name), problem, fix)
            else:
                self._unknown_key((*key, name), schema["properties"])

    def _unknown_key(self, key: Key, known: dict[str, Any]) -> None:
        name = str(key[-1])
        if not name.startswith(_REMARKS):
            meant = likely_meant(name, known)
            problem = f'"{name}" is not a key that hookgen knows here.'
            fix = f'If you meant "{meant}", write that.' if meant else ""
            fix = fix or "Claude Code ignores it, unless it is newer than hookgen."
            self._add("note", "unknown-key", key, problem, fix)

    def _fault(self, id: str, key: Key, problem: str, fix: str, fatal: bool) -> None:
        # The client keeps what it can of an administrator's file.
        if fatal and self.source.scope != "managed":
            self.source.dropped = True
            problem += ", so Claude Code ignores the whole file and all its hooks."
            self._add("error", "file-dropped", key, problem, fix)
        else:
            self._add("error", id, key, f"{problem}, so Claude Code skips this entry.", fix)

    def _add(self, level: Level, id: str, key: Key, problem: str, fix: str) -> None:
        place = self.source.document.place(key)
        self.source.faults.append(Fault(level, id, place, problem, fix))


def _is_hooks_slip(name: str) -> bool:
    return name.lower() in ("hook", "hooks")


def _event_meant(name: str) -> str | None:
    """A known event plus a whole capitalised word is more likely a new event than a slip."""
    cut_short = (event for event in _EVENT_NAMES if len(name) > 5 and event.startswith(name))
    meant = likely_meant(name, _EVENT_NAMES) or next(cut_short, None)
    if meant and name.startswith(meant) and name[len(meant) :][:1].isupper():
        return None
    return meant


def _hides_guard(value: object, groups_allowed: bool = False) -> bool:
    """Whether the client suspects a PreToolUse hook in here, where it would not look for one."""
    if isinstance(value, list):
        return any(_hides_guard(item, groups_allowed) for item in value)
    if not isinstance(value, dict):
        return False
    if any(value.get(event) not in (None, []) for event in _GUARDING):
        return True
    if isinstance(value.get("hooks"), list) and value["hooks"]:
        return not groups_allowed
    return any(
        _hides_guard(inner, groups_allowed or name in _EVENT_NAMES) for name, inner in value.items()
    )
