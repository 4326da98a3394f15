"""What the recipe does at a prompt, before a call, and at a stop."""

from __future__ import annotations

import os
import time

from recipes import _turn
from recipes._runtime import Decision, Event, Json, Options, state, worktree
from recipes._runtime.text import listed
from recipes._turn import listing
from recipes.checkpoint import links, turns
from recipes.checkpoint.capture import MEGABYTE, Capture
from recipes.checkpoint.store import Store

DAY = 24 * 3600
MAX_LABEL = 200
MAX_TOLD = 200
_KINDS = {"UserPromptSubmit": "prompt", "PreToolUse": "command", "Stop": "stop"}


def run(event: Event, options: Options) -> Decision:
    above_home = worktree.parents(os.path.realpath(os.path.expanduser("~")))
    # Where the home folder is a repository, a project with no .git seems to be part of it.
    in_dotfiles = os.path.realpath(_turn.top(event)) in above_home
    store = Store(event.started_in if in_dotfiles else _turn.top(event))
    if store.top in above_home:
        return _once(event, "home", "no checkpoints are taken of your whole home folder.")
    found = listing.take(store.top, store.top) if in_dotfiles else _turn.current(event)
    try:
        with store:
            return _take(event, options, store, found)
    except OSError as error:
        cause = f"{error.strerror or error}, in {store.folder}"
        risk = "Until that is mended, new work cannot be brought back."
        return _once(event, "failed", f"no checkpoint was taken ({cause}). {risk}")


def _take(event: Event, options: Options, store: Store, found: listing.Listing) -> Decision:
    kind, began = _KINDS[event.name], _turn.began(event)
    turn = turns.current(store, event.session, began, at_prompt=kind == "prompt")
    prompt = turn["prompt"] if turn else _redacted(event, event.prompt)
    command = _redacted(event, event.command or event.subject) if kind == "command" else ""
    try:
        capture = Capture(store, found, options, copy=True)
        number = capture.save({"kind": kind, "prompt": prompt, "command": command})
    except OSError:
        # The copies of half a checkpoint must not keep the disk full.
        state.remove(store.path("signatures"))
        _prune(store, options)
        raise
    turn = turn or turns.begin(store, event.session, began, prompt, number)
    turn.update(seen=time.time(), end=number if kind == "stop" else None)
    news = _left_out(store, capture)
    # Slow links must not hold up a prompt. They are made before the first command instead.
    can_wait = kind == "prompt" and links.would_be_slow(store)
    if not (can_wait or links.keep(store, capture.heads)) and _is_news(store, "links"):
        news.append(
            f"hookgen: checkpoints cannot link to git's objects from {store.folder}, which may be "
            "on another disk. They keep uncommitted work, but committed files depend on .git. "
            "To mend that, set XDG_STATE_HOME to a folder on the project's disk."
        )
    gone = ""
    if kind == "stop" and options["report_vanished"] and turn["start"] != number:
        from recipes.checkpoint import vanished

        gone = vanished.notice(event, store, turn, capture.state)
    keep_for = options["keep_days"] * DAY
    store.about.update(options=options, expires=time.time() + max(keep_for, turns.LIVE_SECONDS))
    is_full = store.about["bytes"] > options["max_total_mb"] * MEGABYTE
    if is_full or store.about["pruned"] < time.time() - min(keep_for, DAY):
        _prune(store, options)
    rule = "vanished" if gone else "left-out" if news else ""
    message = "\n".join(filter(None, [gone, *news]))
    return Decision(message=message, rule=rule, details={"checkpoint": str(number)})


def _redacted(event: Event, text: str) -> str:
    if not text:
        return ""
    from recipes._credentials import redaction

    return redaction.text(text, event.config.get("secrets", {}).get("patterns"), MAX_LABEL)


def _left_out(store: Store, capture: Capture) -> list[str]:
    by_reason: Json = {}
    for path, reason in capture.left_out.items():
        # A limit on the total is told once, whichever files it leaves out.
        topic = reason if reason.startswith(("past", "not reached")) else f"{reason} {path}"
        if reason:
            by_reason.setdefault(reason, {}).setdefault(topic, []).append(path or "./")
    news = []
    for reason, topics in by_reason.items():
        paths = [path for topic in topics if _is_news(store, topic) for path in topics[topic]]
        if paths:
            news.append(f"hookgen: checkpoints leave out {listed(paths)} ({reason}).")
    return news


def _is_news(store: Store, topic: str) -> bool:
    """True the first time that a topic comes up in a worktree, for up to MAX_TOLD topics."""
    told, key = store.about["told"], state.key(topic)
    if key in told or len(told) >= MAX_TOLD:
        return False
    told.append(key)
    return True


def _prune(store: Store, options: Options) -> None:
    from recipes.checkpoint import prune

    prune.run(store, options["max_total_mb"] * MEGABYTE, time.time() - options["keep_days"] * DAY)


def _once(event: Event, rule: str, text: str) -> Decision:
    is_news = state.first_time(event.session, f"checkpoint {rule}")
    return Decision(message=f"hookgen: {text}" if is_news else "", rule=rule)
