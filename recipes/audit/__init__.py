"""Keeps a redacted trail of what happened, and refuses a change that switches hooks off.

The trail has a folder for each project, and in it a file for each day.
"""

from __future__ import annotations

import os
import time

from recipes._credentials import names, redaction
from recipes._runtime import BadInput, Decision, Event, Options, config, log, state, worktree
from recipes._runtime.agents import claude

FORMAT = 1
MAX_DAYS = 366
MAX_VALUES = 60
# A longer number may be an account's or a card's.
MAX_NUMBER = 1_000_000
# A record has these fields of the payload, and `tool_input`, under the same names.
_KEPT = (
    "cwd", "permission_mode", "agent_id", "agent_type", "tool_name", "tool_use_id", "duration_ms",
    "is_interrupt", "source", "file_path", "memory_type", "load_reason", "trigger_file_path",
    "parent_file_path", "reason",
)  # fmt: skip
# A field whose name has one of these endings holds a path, an address or a fixed word.
_HARMLESS = ("path", "paths", "file", "files", "dir", "glob", "url", "type", "mode", "skill")
# These hold whole texts, which even `keep_values` drops.
_CONTENTS = ("content", "contents", "string", "text", "source", "plan", "prompt")


def run(event: Event, options: Options) -> Decision:
    record = _record(event, Redactor(event, keep_values=options["keep_values"]))
    decision = Decision()
    if event.name == "ConfigChange" and (how := _switches_hooks_off(event)):
        # The client applies managed settings whatever a hook says.
        refused = options["keep_hooks_on"] and event.subject != "policy_settings"
        record.update(hooks_off=how, refused=refused)
        if refused:
            reason = f"hookgen: this change switches hooks off ({how}). See audit.keep_hooks_on."
            decision = Decision("block", reason, rule="hooks-off")
    folder = trail_folder(event.project)
    file = os.path.join(folder, time.strftime("%Y-%m-%d.jsonl", time.gmtime()))
    if event.name == "SessionEnd" or not os.path.exists(file):
        _prune(folder, min(options["keep_days"], MAX_DAYS))
    # A full file is renamed and a new one begun, so each of the two gets half of the limit.
    is_written = log.append(file, record, int(options["max_megabytes"] * 500_000))
    # The warning is given once, so keep it for a tool event: the client shows no other's message.
    if not is_written and event.kind and state.first_time(event.session, file):
        decision.message = f"hookgen: audit: {file} cannot be written, so the trail has a gap."
    return decision


def trail_folder(project: str) -> str:
    """Return the folder of a project's trail, which all worktrees of a repository share."""
    tree = worktree.top(project)
    top = os.path.realpath(worktree.main_tree(tree) if tree else project)
    return os.path.join(state.root(), "audit", f"{os.path.basename(top)[:40]}-{state.key(top)}")


def _prune(here: str, keep_days: int) -> None:
    """Remove old days. Other projects may keep theirs longer, so they get the highest limit."""
    for project, _, days in os.walk(os.path.dirname(here)):
        oldest = time.time() - (keep_days if project == here else MAX_DAYS) * 24 * 3600
        try:
            for file in (os.path.join(project, day) for day in days):
                if os.path.getmtime(file) < oldest:
                    state.remove(file)
            if project != here and os.path.getmtime(project) < oldest:
                os.rmdir(project)
        except OSError:
            continue


def _record(event: Event, redactor: Redactor) -> dict[str, object]:
    record: dict[str, object] = {
        "v": FORMAT,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "session_id": event.session[:100],
        "agent": event.agent,
    }
    for name in _KEPT:
        if isinstance(value := event.payload.get(name), (str, int, float)):
            record[name] = redactor.text(value) if isinstance(value, str) else value
    if event.kind:
        record["tool_input"] = redactor.value("", event.tool_input)
    if event.error:
        # The lines after the first are the command's output.
        record["error"] = redactor.text(event.error.partition("\n")[0])
    return record


class Redactor:
    """Keeps a record's names, paths and numbers. With `keep_values`, all that looks harmless."""

    def __init__(self, event: Event, *, keep_values: bool) -> None:
        self._event = event
        self._keep_values = keep_values
        self._values_left = MAX_VALUES

    def text(self, text: str) -> str:
        return redaction.text(text, self._event.config.get("secrets", {}).get("patterns"))

    def value(self, name: str, value: object) -> object:
        self._values_left -= 1
        plain = name.lower().replace("_", "").replace("-", "")
        if value is None or isinstance(value, bool):
            return value
        if names.is_unsafe_to_log(name):
            return redaction.MARK
        if isinstance(value, str):
            return self._string(plain, value)
        if isinstance(value, (dict, list)) and self._values_left <= len(value):
            return f"[{len(value)} items]"
        if isinstance(value, dict):
            return {self.text(key): self.value(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.value(name, inner) for inner in value]
        is_small = isinstance(value, (int, float)) and abs(value) <= MAX_NUMBER
        return value if is_small or self._keep_values else redaction.MARK

    def _string(self, name: str, value: str) -> str:
        if name.endswith(_HARMLESS) or (self._keep_values and not name.endswith(_CONTENTS)):
            return self.text(value)
        if name == "command":
            from recipes.audit import outline

            return self.text(outline.of(value, self._event.cwd))
        return f"[{len(value)} characters]"


def _switches_hooks_off(event: Event) -> str:
    """Return how the changed settings file switches hooks off, or an empty string."""
    source = event.subject
    if source == "skills" or not event.loaded_file:
        return ""
    holds_our_hooks = source == f"{event.config.scope}_settings"
    try:
        settings = config.read(os.path.join(event.cwd, event.loaded_file))
    except BadInput:
        return "the file is not JSON" if holds_our_hooks else ""
    if settings.get("disableAllHooks") is True:
        return "disableAllHooks"
    if source == "policy_settings" and settings.get("allowManagedHooksOnly") is True:
        return "allowManagedHooksOnly"
    hooks = settings["hooks"] if isinstance(settings.get("hooks"), dict) else {}
    lost = [name for name in event.config["dispatch"] if not claude.starts_hookgen(hooks.get(name))]
    return f"hookgen's handler for {', '.join(lost)} is gone" if lost and holds_our_hooks else ""
