"""Puts hookgen's handlers into a settings file and takes them out, changing nothing else."""

import re
from dataclasses import replace
from pathlib import Path

from hookgen import documents
from hookgen.agents import claude, settings_file
from hookgen.agents.agent import Agent, Json, Wiring, group, handlers_of
from hookgen.agents.launcher import is_ours
from hookgen.agents.settings_file import SettingsFile
from hookgen.errors import HookgenError
from recipes._runtime.jsontext import JsonText, without_comments


def load(path: Path, agent: Agent = claude.AGENT) -> SettingsFile:
    """The file, if the agent would load it and handlers can be added to it."""
    try:
        file = settings_file.read(path, comments=agent.takes_comments)
        if fault := _shape_fault(file.value) or agent.fault(file):
            raise HookgenError(f"{path}: {fault}.")
    except HookgenError as error:
        advice = f"{agent.title} ignores the whole file until that is mended. Nothing was written."
        raise HookgenError(f"{error} {advice}") from None
    return file


def wired(settings: Json) -> Wiring:
    """Our handlers in a settings file, each in a group of its own."""
    found: Wiring = {}
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for one in groups if isinstance(groups, list) else ():
            for handler in filter(is_ours, handlers_of(one)):
                found.setdefault(event, []).append(group(one.get("matcher"), handler))
    return found


def before(file: SettingsFile, agent: Agent) -> dict[str, str]:
    """What `content` needs in order to restore a file that is about to be wired."""
    if file.has_mark and not agent.takes_mark:
        return {**skeleton(file.text), "encoding": file.encoding}
    return skeleton(file.exact)


def content(
    path: Path, agent: Agent, wanted: Wiring, before: dict[str, str], indent: str
) -> bytes | None:
    """The file with exactly these handlers of ours. None means that there should be no file."""
    # Our handlers can be taken out of a file that the agent would ignore.
    file = load(path, agent if wanted else replace(agent, fault=lambda file: ""))
    if agent.takes_mark or not (wanted or wired(file.value)):
        return file.encoded(rewired(file.exact, wanted, before, indent))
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
    hooks = document.get().get("hooks")
    places: list[tuple[str, ...]] = [()]
    if hooks is not None:
        places += [("hooks",), *(("hooks", event) for event in hooks)]
    empty = [place for place in places if document.get(place) in ({}, [])]
    return {_pointer(place): document.inside(place) for place in empty}


def rewired(text: str | None, wanted: Wiring, before: dict[str, str], indent: str) -> str | None:
    blank = text is None or _is_blank(text)
    # A file with no JSON in it may still have a byte-order mark, or comments.
    start = re.sub(r"(?<=[^\ufeff])\Z", "\n", (text or "").rstrip())
    document = JsonText(start + "{}\n" if blank else text or "", indent)
    present = wired(document.get())
    if present == wanted:
        return text
    if "hooks" not in document.get():
        document.append((), {}, key="hooks")
    for event in {**wanted, **present}:
        if present.get(event) != wanted.get(event):
            _rewire_event(document, event, wanted.get(event, []), before)
    if not document.get(["hooks"]) and "/hooks" not in before:
        document.remove(["hooks"], before.get("/", ""))
    if document.get() or "/" in before:
        return document.text
    has_comments = without_comments(document.text) != document.text
    return before.get("file", document.text if has_comments else None)


def _rewire_event(
    document: JsonText, event: str, groups: list[Json], before: dict[str, str]
) -> None:
    place = ("hooks", event)
    if event not in document.get(["hooks"]):
        document.append(["hooks"], groups, key=event)
        return
    existing = [handlers_of(one) for one in document.get(place)]
    wholly_ours = [i for i, hs in enumerate(existing) if hs and all(map(is_ours, hs))]
    for index, one in zip(wholly_ours, groups, strict=False):
        document.replace((*place, index), one)
    for one in groups[len(wholly_ours) :]:
        document.append(place, one)
    for index, handlers in reversed(list(enumerate(existing))):
        if index in wholly_ours[len(groups) :]:
            document.remove((*place, index), before.get(_pointer(place), ""))
        elif index not in wholly_ours:
            for position in reversed(range(len(handlers))):
                if is_ours(handlers[position]):
                    document.remove((*place, index, "hooks", position))
    if not document.get(place) and _pointer(place) not in before:
        document.remove(place, before.get("/hooks", ""))


def _shape_fault(settings: Json) -> str:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        return "hooks must be an object, with a list for each event"
    wrong = [name for name in hooks if name[:1].isupper() and not isinstance(hooks[name], list)]
    return f"hooks.{wrong[0]} must be a list" if wrong else ""


def _is_blank(text: str) -> bool:
    return not without_comments(text).removeprefix(documents.BOM).strip()


def _pointer(place: tuple[str, ...]) -> str:
    return "/" + "/".join(place)
