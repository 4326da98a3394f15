"""Loads a settings or plugin file as its agent does, and reports what the agent would ignore."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from hookgen import documents
from hookgen.agents import launcher, settings
from hookgen.agents.agent import Agent, Json
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.agents.events import EVENTS, HANDLER_TYPES, UNDOCUMENTED_EVENTS
from hookgen.doctor.findings import Document, Fault, Level, Place, dig
from hookgen.documents import Unreadable
from hookgen.errors import HookgenError
from hookgen.schemas import Key, Schema, likely_meant, violations
from recipes._runtime.agents import claude, codex, gemini

HookScope = Literal["user", "project", "local", "managed", "plugin"]
# What Claude Code is known to accept: its settings, its handlers and its tools.
_CLIENT = documents.read_yaml(Path(__file__).with_name("client.yml"), documents.FAST_YAML)
SETTINGS = {key: kind["schema"] for kind in _CLIENT["plain_settings"] for key in kind["keys"]}
SETTINGS |= _CLIENT["settings"]
TOOLS: list[str] = _CLIENT["tools"]
# Names that match no tool, each with the tool that does that job.
NOT_TOOLS: dict[str, str] = _CLIENT["not_tools"]
_GROUP: Schema = _CLIENT["group"]
_HANDLERS: dict[str, Schema] = _CLIENT["handlers"]
# Claude Code runs only one of two handlers that agree on all of these.
_IDENTITY = ("type", "command", "args", "url", "prompt", "server", "tool", "input", "if")
# If a hook for one of these is malformed, Claude Code drops the whole file.
GUARDING_EVENTS = ("PreToolUse", "PermissionRequest")
_EVENT_NAMES = (*EVENTS, *UNDOCUMENTED_EVENTS)
# Another agent's names for Claude Code's events, and the events that only it has.
_RENAMED_EVENTS = {"codex": codex.EVENTS, "gemini": gemini.EVENTS}
_OWN_EVENTS = {"gemini": ("BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress")}
# Settings whose keys are the user's own names, so one called PreToolUse is not a hook.
_MAPS_OF_NAMES = ("env", "enabledPlugins", "extraKnownMarketplaces", "mcpServers", "pluginConfigs")
# People start a key with one of these to write a comment.
_REMARKS = ("_", "$", "//", "#", "comment", "description")
_DROPPED = "so Claude Code ignores the whole file and all its hooks."
_NESTING = 'Nest it as {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]}}.'
# After a backslash, JavaScript reads each of these as the letter itself.
_PLAIN_LETTERS = "aceghijklmopqyzACEFGHIJKLMNOPQRTUVXYZ"


@dataclass(frozen=True)
class EnabledPlugin:
    id: str
    root: Path


class Hook:
    """One well-formed handler. Only the fields of its `type` have been checked."""

    def __init__(self, source: "HookFile", key: Key, event: str, matcher: str, raw: Json) -> None:
        self.source = source
        self.key = key
        self.event = event
        self.matcher = matcher
        self.agent = source.agent
        self.matches_all = matcher in ("", "*", ".*")
        self.matcher_place = source.place(*key[:-2], "matcher")
        self.is_ours = launcher.is_ours(raw)
        self.launch = launcher.parse(raw)
        identity = [source.plugin, *map(raw.get, _IDENTITY)]
        self.identity = json.dumps(identity, sort_keys=True, default=str)
        self.type: str = raw["type"]
        self.status_message: str = raw.get("statusMessage", "")
        self.condition: str = raw.get("if", "")
        # Only Claude Code's handlers are checked against a schema.
        self.timeout = raw["timeout"] if isinstance(raw.get("timeout"), int | float) else None
        self.blocks_on_failure = raw.get("onFailure") == "block"
        self.command: str = raw.get("command", "")
        self.args: list[str] | None = raw.get("args")
        self.is_powershell = raw.get("shell") == "powershell"
        self.is_async = bool(raw.get("async"))
        self.rewakes = bool(raw.get("asyncRewake"))
        self.url: str = raw.get("url", "")
        self.headers: dict[str, str] = raw.get("headers", {})
        self.allowed_variables: list[str] = raw.get("allowedEnvVars", [])
        self.mcp_tool = f"{raw.get('server')} {raw.get('tool')}"
        self.prompt: str = raw.get("prompt", "")

    @property
    def exact_names(self) -> list[str] | None:
        """The names that the matcher lists, or None if the client reads it as an expression."""
        # These two events take only | between names, and no hyphen in a name.
        if self.event in ("FileChanged", "StopFailure") and re.search("[-, ]", self.matcher):
            return None
        names = claude.exact_names(self.matcher) if self.matcher else None
        return None if names is None else [name for name in names if name]

    def matches(self, name: str) -> bool:
        if self.matches_all:
            return True
        if (names := self.exact_names) is not None:
            return name in names
        with suppress(re.error):
            return expression(self.matcher).search(name) is not None
        return False

    def place(self, *field: str) -> Place:
        return self.source.place(*self.key, *field)


class HookFile(Document):
    """`hooks` has the well-formed hooks, even if the file is `dropped` for another reason."""

    def __init__(
        self,
        path: Path,
        scope: HookScope = "project",
        agent: Agent = CLAUDE,
        plugin: EnabledPlugin | None = None,
    ) -> None:
        super().__init__(path)
        self.scope, self.agent, self.plugin = scope, agent, plugin
        self.hooks: list[Hook] = []
        self.faults: list[Fault] = []
        self.dropped = False

    def load(self) -> Self:
        if self.agent is CLAUDE:
            _load_claudes(self)
        else:
            _load_other_agents(self)
        return self

    def report(self, level: Level, id: str, key: Key, problem: str, fix: str) -> None:
        self.faults.append(Fault(level, id, self.place(*key), problem, fix))

    def drop(self, place: Place, problem: str, fix: str) -> None:
        self.dropped = True
        self.faults.append(Fault("error", "file-dropped", place, problem, fix))

    def skip(self, id: str, key: Key, problem: str, fix: str, *, fatal: bool) -> None:
        """Report an entry that Claude Code refuses, along with the whole file if `fatal`."""
        # Claude Code never drops managed settings over one entry.
        if fatal and self.scope != "managed":
            self.drop(self.place(*key), f"{problem}, {_DROPPED}", fix)
        else:
            self.report("error", id, key, f"{problem}, so Claude Code skips this entry.", fix)


def require_loadable(path: Path) -> None:
    """Refuse settings that Claude Code would drop: hooks put there would never run."""
    for fault in HookFile(path).load().faults:
        if fault.id == "file-dropped":
            place = f"{path}, line {fault.place.line or 1}"
            raise HookgenError(f"{place}: {fault.problem} {fault.fix} Nothing was written.")


def expression(pattern: str) -> re.Pattern[str]:
    """Compile a JavaScript expression. Differences that cannot affect a tool's name are ignored."""
    if re.search(r"\(\?[a-zA-Z]+\)|\(\?P|(?<!\\)[*+?]\+", pattern):
        raise re.error("JavaScript has no such syntax")
    pattern = re.sub(r"\(\?<\w+>", "(", pattern)
    pattern = re.sub(r"\\(.)", lambda m: m[1] if m[1] in _PLAIN_LETTERS else m[0], pattern)
    return re.compile(pattern.replace("[^]", ".").replace("[[", r"[\["))


def _load_claudes(file: HookFile) -> None:
    try:
        file.read()
    except Unreadable as error:
        problem = f"The file {error.cause}, {_DROPPED}"
        file.drop(Place(file.path, error.line), problem, "Make it plain JSON, in UTF-8.")
    if not file.plugin:
        for fault in violations({"properties": SETTINGS}, file.value):
            file.skip("bad-setting", fault.key, fault.problem, fault.fix, fatal=True)
    for key in file.repeated:
        if key[0] == "hooks":
            problem = f'"{key[-1]}" is given twice, and only the last one counts.'
            level: Level = "error" if len(key) <= 2 else "warning"
            file.report(level, "repeated-key", key, problem, "Merge the two into one.")
    events = file.value.get("hooks")
    if file.path.name != "plugin.json":
        _check_other_keys(file)
        _load_events(file, ("hooks",), events)
    # A plugin's manifest holds hooks, paths of files that hold them, or a list of either.
    elif isinstance(events, dict):
        _load_events(file, ("hooks",), events)
    elif isinstance(events, list):
        for index, part in enumerate(events):
            _load_events(file, ("hooks", index), dig(part))


def _check_other_keys(file: HookFile) -> None:
    for name, value in file.value.items():
        if name in ("hooks", *_MAPS_OF_NAMES):
            continue
        fatal = _has_misplaced_guard({name: value})
        is_misspelt = isinstance(value, dict) and name.lower() in ("hook", "hooks")
        if fatal or is_misspelt or name in _EVENT_NAMES:
            problem = f'The hooks under "{name}" are outside "hooks"'
            file.skip("wrong-nesting", (name,), problem, _NESTING, fatal=fatal)
        elif not file.plugin and name not in SETTINGS:
            _unknown_key(file, (), name, SETTINGS)


def _load_events(file: HookFile, key: Key, events: object) -> None:
    if events in (None, []):
        return
    if not isinstance(events, dict) or isinstance(events.get("hooks"), list):
        problem = '"hooks" must be an object whose keys are events'
        file.skip("wrong-nesting", key, problem, _NESTING, fatal=isinstance(events, list | dict))
        return
    for event, groups in events.items():
        if event not in _EVENT_NAMES:
            fatal = _has_misplaced_guard(groups, groups_allowed=isinstance(groups, list))
            if fatal or (event == "hooks" and groups):
                problem = f'"{event}" is not an event, but holds hooks'
                file.skip("wrong-nesting", (*key, event), problem, _NESTING, fatal=fatal)
            elif groups and not event.startswith(_REMARKS):
                _unknown_event(file, key, event, _EVENT_NAMES)
        elif isinstance(groups, list):
            for index, group in enumerate(groups):
                _load_group(file, (*key, event, index), event, group)
        elif groups is not None:
            problem = f"{event} must be a list of matcher groups"
            fatal = event in GUARDING_EVENTS
            file.skip("wrong-nesting", (*key, event), problem, _NESTING, fatal=fatal)


def _load_group(file: HookFile, key: Key, event: str, group: Any) -> None:
    fatal = event in GUARDING_EVENTS or _has_misplaced_guard(group, groups_allowed=True)
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        problem = f'Each entry of {event} must be an object with a "hooks" list'
        file.skip("wrong-nesting", key, problem, _NESTING, fatal=fatal)
    elif _fits(file, key, group, _GROUP, fatal):
        fatal = event in GUARDING_EVENTS
        for index, handler in enumerate(group["hooks"]):
            at = (*key, "hooks", index)
            kind = dig(handler, "type", kind=str)
            if kind not in HANDLER_TYPES:
                problem = 'A handler must be an object with a known "type"'
                fix = f'Give it "type": one of {", ".join(HANDLER_TYPES)}.'
                file.skip("bad-handler", at, problem, fix, fatal=fatal)
            elif _fits(file, at, handler, _HANDLERS[kind], fatal):
                file.hooks.append(Hook(file, at, event, group.get("matcher", ""), handler))


def _fits(file: HookFile, key: Key, entry: Json, schema: Schema, fatal: bool) -> bool:
    """Report what is wrong with a group or a handler. Return True if the client loads it."""
    faults = list(violations(schema, entry))
    for fault in faults:
        file.skip("bad-handler", (*key, *fault.key), fault.problem, fault.fix, fatal=fatal)
    other_level = _HANDLERS["command"] if schema is _GROUP else _GROUP
    for name in entry:
        if name in other_level["properties"]:
            problem = f'"{name}" has no effect at this level.'
            fix = 'Put "matcher" beside the "hooks" list, and other keys in a handler inside it.'
            file.report("warning", "wrong-nesting", (*key, name), problem, fix)
        elif name not in schema["properties"]:
            _unknown_key(file, key, name, schema["properties"])
    return not faults


def _unknown_key(file: HookFile, key: Key, name: str, known: Collection[str]) -> None:
    if not name.startswith(_REMARKS):
        problem = f'"{name}" is not a key that hookgen knows here.'
        fix = "Claude Code ignores it, unless it is newer than hookgen."
        if meant := likely_meant(name, known):
            fix = f'If you meant "{meant}", write that.'
        file.report("note", "unknown-key", (*key, name), problem, fix)


def _unknown_event(file: HookFile, key: Key, name: str, known: Collection[str]) -> None:
    cut_short = (event for event in known if len(name) > 5 and event.startswith(name))
    meant = _RENAMED_EVENTS.get(file.agent.name, {}).get(name)
    meant = meant or likely_meant(name, known) or next(cut_short, "")
    # A known event plus a capitalised word, as in PostToolUseRetry, is more likely new than a typo.
    if re.fullmatch(rf"{meant}[A-Z][A-Za-z0-9]+", name):
        problem = f'"{name}" is not an event that hookgen knows, so its hooks are not checked.'
        fix = f"If /hooks in {file.agent.title} does not list it, they never run."
        file.report("note", "unknown-event", (*key, name), problem, fix)
    else:
        problem = f'"{name}" is not an event of {file.agent.title}, so its hooks never run.'
        fix = f'Write "{meant}".' if meant else "Use an event that /hooks lists."
        file.report("error", "mistyped-event", (*key, name), problem, fix)


def _has_misplaced_guard(value: object, groups_allowed: bool = False) -> bool:
    """Return True if Claude Code takes `value` for a PreToolUse hook that is in the wrong place."""
    if isinstance(value, list):
        return any(_has_misplaced_guard(item, groups_allowed) for item in value)
    if not isinstance(value, dict):
        return False
    if any(value.get(event) not in (None, []) for event in GUARDING_EVENTS):
        return True
    if dig(value, "hooks", kind=list):
        return not groups_allowed
    return any(
        _has_misplaced_guard(inner, groups_allowed or name in _EVENT_NAMES)
        for name, inner in value.items()
    )


def _load_other_agents(file: HookFile) -> None:
    try:
        loaded = settings.load(file.path, file.agent)
        file.read(comments=file.agent.takes_comments)
    except HookgenError as error:
        problem = error.problem if isinstance(error, settings.Ignored) else str(error)
        file.drop(Place(file.path), problem, "Correct the file.")
        return
    if loaded.has_mark:
        problem = f"{file.agent.title} ignores a file that begins with a byte-order mark."
        fix = "Save it as UTF-8 without one, or run: hookgen doctor --fix"
        file.drop(Place(file.path), problem, fix)
    elif file.value.get("hooks"):
        # These read people's settings, which may have any shape.
        with suppress(AttributeError, TypeError, HookgenError):
            for problem, fix in file.agent.off_switches(file.path, loaded):
                file.report("error", "hooks-disabled", (), problem, fix)
            for problem, fix in file.agent.obstacles(file.path, loaded):
                file.report("warning", "agent-untrusted", (), problem, fix)
    load_other_agents_hooks(file)


def load_other_agents_hooks(file: HookFile) -> None:
    """Add the command handlers in a file of Codex or Gemini CLI, except hookgen's own."""
    known = [*_RENAMED_EVENTS[file.agent.name].values(), *_OWN_EVENTS.get(file.agent.name, ())]
    for event, groups in dig(file.value, "hooks").items():
        for index, group in enumerate(dig(groups, kind=list)):
            for position, handler in enumerate(dig(group, "hooks", kind=list)):
                if not dig(handler, "command", kind=str) or launcher.is_ours(handler):
                    continue
                key = ("hooks", event, index, "hooks", position)
                matcher = str(group.get("matcher") or "")
                file.hooks.append(Hook(file, key, event, matcher, {**handler, "type": "command"}))
                if event not in known and not event.startswith(_REMARKS):
                    _unknown_event(file, ("hooks",), event, known)
