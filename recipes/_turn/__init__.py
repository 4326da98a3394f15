"""Records where each turn began, so that other recipes can ask what it changed.

A recipe's manifest lists under `needs` what must be recorded for it:

- `changes`: the working tree at each prompt, for `changes` and the functions built on it.
- `texts`: also the text of uncommitted files, for `text_before`.
- `edits`: the worktrees that edit tools write to, for `elsewhere.changed`.
- `outcome`: when the other recipes have answered a stop, for `really_stopped`.
"""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, Json, Options, state
from recipes._turn import record
from recipes._turn.record import began as began
from recipes._turn.record import really_stopped as really_stopped
from recipes._turn.record import requested as requested
from recipes._turn.record import send_back as send_back
from recipes._turn.record import top as top

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._turn.compare import Changes
    from recipes._turn.listing import Listing

_listings: dict[Event, Listing] = {}
_changes: dict[Event, Changes] = {}
# The events that began a turn, each with the tree that was recorded, if any.
_began: dict[Event, Json | None] = {}


def run(event: Event, options: Options) -> None:
    if event.name == "PostToolUse":
        from recipes._turn import elsewhere

        elsewhere.note_edit(event)
    elif event.name == "Stop":
        record.stop(event)
    elif record.continues(event):
        record.update(event, prompt=event.turn, phase="working")
    else:
        begin(event)


def begin(event: Event) -> None:
    """Start the turn, or at SubagentStart the subagent's work, from the tree as it is now."""
    start, last, watched = time.time(), record.read(event), bool(record.needing(event, "changes"))
    asked = (event.is_wake_up and last.get("requested")) or start
    turn = {"began": start, "requested": asked, "prompt": event.turn, "watched": watched}
    state.write(record.file(event, "turn"), {**turn, "phase": "working"})
    if watched and event.name == "UserPromptSubmit" and last and last.get("phase") != "over":
        _carry(event, last["began"])
    _began[event] = _record_tree(event) if watched else None
    if record.needing(event, "texts"):
        watch_texts(event)


def watch_texts(event: Event) -> None:
    """At a prompt, for a recipe that needs `changes` and `texts` only with some options."""
    if event in _began:
        from recipes._turn import texts

        tree = _began.pop(event) or _record_tree(event)
        texts.keep(record.tree_file(event, "texts"), top(event), tree)


def current(event: Event) -> Listing:
    """The tree's listing. An event's recipes share one, unless they had changes to work on.

    Its `protected` are the ignored files that the guard protects.
    """
    if event not in _listings or (event in _changes and _changes[event].files):
        from recipes._turn import listing

        _listings[event] = found = listing.take(top(event), event.project)
        if found["ignored"]:
            from recipes._turn import protected

            found["protected"] = protected.among_ignored(event, top(event), found["ignored"])
    return _listings[event]


def changes(event: Event) -> Changes:
    """All that is known of this turn's changes, with paths from `top(event)`."""
    from recipes._turn import compare

    if event in _changes and not _changes[event].files:
        return _changes[event]
    start = began(event)
    # Claude cannot edit while it plans, so any change is someone else's.
    if start is None or event.planning:
        return compare.Changes()
    _changes[event] = compare.changes(top(event), record.tree(event, start), current(event), start)
    return _changes[event]


def changed(event: Event) -> list[str]:
    """The absolute paths that this turn wrote, committed or deleted; none without a record.

    Ignored files do not count, nor do commits that a pull, a merge or a switch of branch brought.
    """
    return _absolute(event, changes(event).files)


def already_changed(event: Event) -> set[str]:
    """The absolute paths that held uncommitted work when the turn began. None do outside git."""
    return set(_absolute(event, (_changes.get(event) or changes(event)).dirty_before))


def only_moved(event: Event, files: list[str]) -> set[str]:
    """Those of the `changed` files whose text is older than the turn, as after a rename."""
    from recipes._turn import moved

    paths = {_relative(event, file) for file in files}
    found = moved.among(top(event), _changes.get(event) or changes(event), paths)
    return set(_absolute(event, found))


def text_before(event: Event, file: str) -> str | None:
    """What one of the `changed` files held when the turn began, and "" for a new one.

    None for a binary or large file, and where the start of the turn was not recorded.
    """
    from recipes._turn import texts

    tree = (_changes.get(event) or changes(event)).before
    if not tree:
        return None
    # A worktree that the turn entered on its way has no recorded commit.
    tree = {**tree, "head": tree["head"] or (tree["reflog"] is None and current(event)["head"])}
    return texts.before(record.tree_file(event, "texts"), top(event), tree, _relative(event, file))


def set_aside(folder: str, paths: list[str]) -> None:
    """Note files that a check left in a tree. They are no turn's work until they change again."""
    from recipes._turn import compare

    compare.set_aside(folder, paths)


def take_carried(event: Event) -> set[str]:
    """The paths from `top(event)` that interrupted turns changed, for this turn to check."""
    from recipes._turn import carried

    return carried.take(record.tree_file(event, "carried"), began(event) or 0)


def _record_tree(event: Event) -> Json:
    from recipes._turn import listing

    tree = listing.marked(top(event), current(event))
    state.write(record.tree_file(event, "tree"), {"taken": time.time(), "tree": tree})
    return tree


def _carry(event: Event, start: float) -> None:
    """The turn that began at `start` never reached its Stop, so nothing has checked its work."""
    if before := record.tree(event, start):
        from recipes._turn import carried, compare

        paths = compare.changes(top(event), before, current(event), start).files
        carried.add(record.tree_file(event, "carried"), start, paths)


def _relative(event: Event, file: str) -> str:
    return os.path.relpath(file, top(event)).replace(os.sep, "/")


def _absolute(event: Event, paths: set[str]) -> list[str]:
    folder = top(event)
    return sorted(os.path.normpath(os.path.join(folder, path)) for path in paths)
