"""Copies uncommitted work before anything can destroy it. cli.py puts it back."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options


def run(event: Event, options: Options) -> Decision | None:
    if event.name == "PreToolUse" and not _may_write(event):
        return None
    from recipes.checkpoint import hook

    return hook.run(event, options)


def _may_write(event: Event) -> bool:
    """A call that the guard asks about may still run, so only a refusal rules one out."""
    if event.kind not in ("shell", "mcp") or event.so_far.verdict == "deny":
        return False
    if event.shell != "bash":
        return True
    from recipes._shell.reading import only_reads

    return not only_reads(event.command)
