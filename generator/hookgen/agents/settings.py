"""Puts hookgen's handlers into a settings file and takes them out, changing nothing else."""

from pathlib import Path
from typing import Any

from hookgen import documents
from hookgen.agents import wiring
from hookgen.agents.jsontext import JsonText
from hookgen.agents.wiring import Json, Wiring
from hookgen.errors import HookgenError


def read(path: Path) -> str | None:
    """The file's text, if the client would load it."""
    text = documents.read_text(path)
    try:
        _check_shape(documents.parse_json(text or "", path), path)
    except HookgenError as error:
        advice = "Claude Code ignores the whole file until that is mended. Nothing was written."
        raise HookgenError(f"{error} {advice}") from None
    return text


def require_loadable(path: Path) -> None:
    """Refuse valid JSON that the client would still drop: hooks put there would never run."""
    if not path.exists():
        return
    from hookgen.doctor import shape

    for finding in shape.load(path, "project")[0].findings:
        if finding.id == "file-dropped":
            place = f"{path}, line {finding.place.line or 1}"
            raise HookgenError(f"{place}: {finding.problem} {finding.fix} Nothing was written.")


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
    """The file with exactly these handlers of ours. None means that there should be no file."""
    blank = text is None or _is_blank(text)
    mark = documents.BOM if (text or "").startswith(documents.BOM) else ""
    document = JsonText(mark + "{}\n" if blank else text or "", indent)
    present = wiring.wired(document.get())
    if present == wanted:
        return text
    if "hooks" not in document.get():
        document.append((), {}, key="hooks")
    for event in {**wanted, **present}:
        if present.get(event) != wanted.get(event):
            _rewire_event(document, event, wanted.get(event, []), before)
    if not document.get(["hooks"]) and "/hooks" not in before:
        document.remove(["hooks"], before.get("/", ""))
    return document.text if document.get() or "/" in before else before.get("file")


def _rewire_event(
    document: JsonText, event: str, groups: list[Json], before: dict[str, str]
) -> None:
    place = ("hooks", event)
    if event not in document.get(["hooks"]):
        document.append(["hooks"], groups, key=event)
        return
    existing = [wiring.handlers_of(group) for group in document.get(place)]
    wholly_ours = [i for i, hs in enumerate(existing) if hs and all(map(wiring.is_ours, hs))]
    for index, group in zip(wholly_ours, groups, strict=False):
        document.replace((*place, index), group)
    for group in groups[len(wholly_ours) :]:
        document.append(place, group)
    for index, handlers in reversed(list(enumerate(existing))):
        if index in wholly_ours[len(groups) :]:
            document.remove((*place, index), before.get(_pointer(place), ""))
        elif index not in wholly_ours:
            for position in reversed(range(len(handlers))):
                if wiring.is_ours(handlers[position]):
                    document.remove((*place, index, "hooks", position))
    if not document.get(place) and _pointer(place) not in before:
        document.remove(place, before.get("/hooks", ""))


def _check_shape(settings: dict[str, Any], path: Path) -> None:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise HookgenError(f"{path}: hooks must be an object, with a list for each event.")
    for event, groups in hooks.items():
        if event[:1].isupper() and not isinstance(groups, list):
            raise HookgenError(f"{path}: hooks.{event} must be a list.")


def _is_blank(text: str) -> bool:
    return not text.removeprefix(documents.BOM).strip()


def _pointer(place: tuple[str, ...]) -> str:
    return "/" + "/".join(place)
