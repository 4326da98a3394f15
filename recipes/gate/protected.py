"""Names the protected files that a turn changed. The guard cannot see what a script writes."""

from __future__ import annotations

from recipes import _paths
from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._journal.tracker import Turn
from recipes._paths import agreed
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed

# Package managers own these.
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")


def told(event: Event, journal: Journal, turn: Turn) -> Decision:
    options = event.config.get("guard", {})
    found = []
    for change in turn.changes:
        inner = "".join(journal.in_project([change.path]))
        if _is_protected(change, inner, options) and not agreed.covers(event, change.file):
            found.append(change.path)
    if not found or not state.first_time(event.session, f"protected {turn.began} {found}"):
        return Decision()
    message = f"hookgen: protected files changed during this turn: {listed(found)}. Review them."
    return Decision(rule="protected-changed", message=message)


def _is_protected(change: Change, inner: str, options: Options) -> bool:
    """`inner` is its path from the project's top, or empty if it lies outside."""
    if _paths.is_secret(change.path) and not _paths.is_excepted(options, inner or change.path):
        from recipes._credentials import files

        if not files.is_ordinary(change.file):
            return True
    if inner and _paths.protecting(options, inner):
        return True
    existed = change.before.exists and not change.ignored and not change.path.endswith(_LOCK_FILES)
    return bool(existed and inner and _paths.protecting(options, inner, "protect_existing"))
