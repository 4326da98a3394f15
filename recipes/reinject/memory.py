"""What a compaction drops: the user's request, and the instruction files that were loaded.

The client loads a nested CLAUDE.md or a path-scoped rule when the agent works on a file under it.
"""

from __future__ import annotations

import json

from recipes._credentials import Finder
from recipes._runtime import Event, log, state, text

MAX_FILES = 12
# The rest of the client's limit is for the reminders.
MAX_REQUEST_CHARACTERS = 6000


def record(event: Event) -> None:
    if event.subagent:
        return
    if event.loaded_file:
        # Several load at once, so each is a line of its own.
        log.append(state.path(event.session, "instructions.jsonl"), {"path": event.loaded_file})
    elif _is_request(event):
        file = state.path(event.session, "request.json")
        turn, earlier = state.read(file) or ("", "")
        # A prompt that is typed while the agent works keeps the turn's id, and adds to the request.
        prompt = f"{earlier}\n\n{event.prompt}" if turn and turn == event.turn else event.prompt
        for found in list(Finder(event.config.get("secrets", {})).find(prompt)):
            prompt = prompt.replace(found.text, f"[{found.name}]")
        state.write(file, [event.turn, text.cut(prompt, MAX_REQUEST_CHARACTERS)])


def request(event: Event) -> str:
    _, prompt = state.read(state.path(event.session, "request.json")) or ("", "")
    return "" if event.subagent else str(prompt)


def instruction_files(event: Event) -> list[str]:
    """Return the paths, newest first."""
    try:
        with open(state.path(event.session, "instructions.jsonl"), "rb") as lines:
            paths = [json.loads(line)["path"] for line in lines]
    except (OSError, ValueError):
        return []
    return list(dict.fromkeys(reversed(paths)))[:MAX_FILES]


def _is_request(event: Event) -> bool:
    if not event.prompt or event.is_wake_up or event.so_far.verdict == "block":
        return False
    # The other agents have no event after a compaction. These commands never reach the model.
    is_command = event.prompt.startswith(("/compact", "/hookgen"))
    return event.agent in ("claude", "codex") and not is_command
