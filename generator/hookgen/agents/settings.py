"""Puts hookgen's handlers into a settings file and takes them out, changing nothing else."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.agents import claude, settings_file
from hookgen.agents.agent import Agent, Json, Wiring, group, handlers_of
from hookgen.agents.launcher import is_ours
from hookgen.agents.settings_file import SettingsFile
from hookgen.errors import HookgenError
from hookgen.schemas import Key
from recipes._runtime.jsontext import JsonText, without_comments

# Claude Code's sandbox would let Bash rewrite the hooks and their configuration.
_DENY_WRITE = ("sandbox", "filesystem", "denyWrite")
SHARED_PATHS = ("./.claude/hookgen", "./.claude/hookgen.json")
LOCAL_PATHS = ("./.git/hookgen", "./.claude/hookgen.local.json")


def load(path: Path, agent: Agent = claude.AGENT) -> SettingsFile:
    """The file, if the agent would load it and handlers can be added to it."""
    try:
        file = settings_file.read(path, comments=agent.takes_comments)
        if fault := _shape_fault(file.value) or agent.fault(file):
            raise HookgenError(f"{path}: {fault}.")
    except HookgenError as error:
        advice = f"{agent.title} ignores the whole file until that is fixed. Nothing was written."
        raise HookgenError(f"{error} {advice}") from None
    return file


def wired(settings: Json) -> Wiring:
    """Our handlers in a settings file, each in a group of its own."""
    found: Wiring = {}
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for entry in groups if isinstance(groups, list) else ():
            for handler in filter(is_ours, handlers_of(entry)):
                found.setdefault(event, []).append(group(entry.get("matcher"), handler))
    return found


def before(file: SettingsFile, agent: Agent) -> dict[str, str]:
    """What `content` needs in order to restore a file that is about to be wired."""
    if file.has_mark and not agent.takes_mark:
        return {**skeleton(file.text), "encoding": file.encoding}
    return skeleton(file.exact)


def content(
    path: Path,
    agent: Agent,
    wanted: Wiring,
    before: dict[str, str],
    indent: str,
    read_only: Sequence[str] = (),
) -> bytes | None:
    """Return the file with exactly these entries of ours, or None if there should be no file."""
    # Our handlers can be taken out of a file that the agent would ignore.
    file = load(path, agent if wanted else replace(agent, fault=lambda file: ""))
    if agent.takes_mark or not (wanted or wired(file.value)):
        return file.encoded(rewired(file.exact, wanted, before, indent, read_only))
    # The agent would ignore a file with a mark, so that is gone for as long as the file is wired.
    text = rewired(file.exact and file.text, wanted, before, indent)
    encoding = None if wanted else before.get("encoding")
    if text is not None and encoding in ("utf-8", "utf-16-le"):
        return replace(file, encoding=encoding).encoded(documents.BOM + text)
    return replace(file, encoding="utf-8").encoded(text)


def skeleton(text: str | None) -> dict[str, str]:
    """What is empty in a file before `init`, which taking our handlers out cannot tell.

    `file` is a text with no JSON in it. Any other key is a JSON pointer to an empty container,
    with the white space in it.
    """
    if text is None:
        return {}
    if _is_blank(text):
        return {"file": text}
    document = JsonText(text)
    places: list[Key] = [(), ("hooks",), *_on_the_way_to(_DENY_WRITE)]
    places += [("hooks", event) for event in _at(document, ("hooks",)) or ()]
    empty = [place for place in places if _at(document, place) in ({}, [])]
    return {_pointer(place): document.inside(place) for place in empty}


def rewired(
    text: str | None,
    wanted: Wiring,
    before: dict[str, str],
    indent: str,
    read_only: Sequence[str] = (),
) -> str | None:
    """Return `text` with these handlers, and with these paths closed to the sandbox."""
    blank = text is None or _is_blank(text)
    # A file with no JSON in it may still have a byte-order mark, or comments.
    start = re.sub(r"(?<=[^\ufeff])\Z", "\n", (text or "").rstrip())
    document = JsonText(start + "{}\n" if blank else text or "", indent)
    untouched, present = document.text, wired(document.get())
    for event in {**wanted, **present}:
        if present.get(event) != wanted.get(event):
            _rewire_event(document, event, wanted.get(event, []), before)
    _deny_writes(document, read_only, before)
    if document.text == untouched:
        return text
    if document.get() or "/" in before:
        return document.text
    has_comments = without_comments(document.text) != document.text
    return before.get("file", document.text if has_comments else None)


def _rewire_event(
    document: JsonText, event: str, groups: list[Json], before: dict[str, str]
) -> None:
    place = ("hooks", event)
    if _at(document, place) is None:
        create(document, place, groups)
        return
    existing = [handlers_of(entry) for entry in document.get(place)]
    wholly_ours = [i for i, hs in enumerate(existing) if hs and all(map(is_ours, hs))]
    for index, entry in zip(wholly_ours, groups, strict=False):
        document.replace((*place, index), entry)
    for entry in groups[len(wholly_ours) :]:
        document.append(place, entry)
    for index, handlers in reversed(list(enumerate(existing))):
        if index in wholly_ours[len(groups) :]:
            _remove(document, (*place, index), before)
        elif index not in wholly_ours:
            for position in reversed(range(len(handlers))):
                if is_ours(handlers[position]):
                    document.remove((*place, index, "hooks", position))


def _deny_writes(document: JsonText, wanted: Sequence[str], before: dict[str, str]) -> None:
    present = _at(document, _DENY_WRITE)
    if present is None and wanted:
        create(document, _DENY_WRITE, list(wanted))
    if not isinstance(present, list):
        return
    ours = SHARED_PATHS + LOCAL_PATHS
    if wanted and present and present != list(wanted) and all(path in ours for path in present):
        document.replace(_DENY_WRITE, list(wanted))
        return
    for path in wanted:
        if path not in present:
            document.append(_DENY_WRITE, path)
    for index, path in reversed(list(enumerate(present))):
        if path in ours and path not in wanted:
            _remove(document, (*_DENY_WRITE, index), before)


def _at(document: JsonText, place: Key) -> Any:
    """Return the value at `place`, or None."""
    value = document.get()
    for key in place:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _on_the_way_to(place: Key) -> list[Key]:
    return [place[:length] for length in range(1, len(place) + 1)]


def create(document: JsonText, place: Key, value: object) -> None:
    """Add `value`, and the objects around it that are missing."""
    parent = document.get()
    for step in _on_the_way_to(place):
        if not isinstance(parent, dict):
            return
        if step[-1] not in parent:
            document.append(step[:-1], value if step == place else {}, key=str(step[-1]))
        parent = document.get(step)


def _remove(document: JsonText, place: Key, before: dict[str, str]) -> None:
    """Remove a value, and each container that this empties, unless that was empty before."""
    parent = place[:-1]
    document.remove(place, before.get(_pointer(parent), ""))
    if parent and not document.get(parent) and _pointer(parent) not in before:
        _remove(document, parent, before)


def _shape_fault(settings: Json) -> str:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        return "hooks must be an object, with a list for each event"
    wrong = [name for name in hooks if name[:1].isupper() and not isinstance(hooks[name], list)]
    return f"hooks.{wrong[0]} must be a list" if wrong else ""


def _is_blank(text: str) -> bool:
    return not without_comments(text).removeprefix(documents.BOM).strip()


def _pointer(place: Key) -> str:
    return "/" + "/".join(map(str, place))
