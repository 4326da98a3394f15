"""Puts hookgen's handlers into a settings file and takes them out, changing nothing else."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from hookgen.agents import claude, settings_file
from hookgen.agents.agent import Agent, HookGroups, Json, group, handlers_of
from hookgen.agents.launcher import is_ours
from hookgen.agents.settings_file import SettingsFile
from hookgen.documents import BOM
from hookgen.errors import HookgenError
from hookgen.models import InnerPath, Model, must_be
from hookgen.schemas import Key
from recipes._runtime.jsontext import JsonText, without_comments

# Claude Code's sandbox would let Bash rewrite the hooks and their configuration.
_DENY_WRITE = ("sandbox", "filesystem", "denyWrite")
TEAM_CONFIG = "./.claude/hookgen.json"
SHARED_PATHS = ("./.claude/hookgen", TEAM_CONFIG)
LOCAL_PATHS = ("./.git/hookgen", "./.claude/hookgen.local.json")


def _has_no_settings(text: str) -> bool:
    return bool(re.fullmatch(r"[\s\ufeff{}]*", without_comments(text)))


# `uninstall` writes such a text into the settings, so a clone's answers must not hide any in it.
_Filler = Annotated[str, must_be("only white space and comments", _has_no_settings)]


class Skeleton(Model):
    """What `uninstall` needs in order to restore a settings file to the byte.

    Every other key is the JSON pointer of a container that was empty, with the text inside it.
    """

    __pydantic_extra__: dict[str, _Filler] = Field(init=False)
    # The whole text, if it had no JSON in it.
    file: _Filler | None = None
    # Set if hookgen removed a byte-order mark.
    encoding: str = ""
    # In a plugin install, the keys that hookgen would have added, but that were there already.
    keys: list[str] = []
    # Where earlier plugin installs stored the pointers.
    empty: dict[str, _Filler] = {}
    # In the answer `settings_before`, the skeletons of the other agents' and packages' files.
    files: dict[InnerPath, "Skeleton"] = {}

    @property
    def containers(self) -> dict[str, str]:
        """The containers that stay when they become empty, by pointer, with the text inside."""
        return {f"/{key}": "" for key in self.keys} | self.empty | self.__pydantic_extra__


class Ignored(HookgenError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} Nothing was written.")
        self.problem = problem


def load(
    path: Path,
    agent: Agent = claude.AGENT,
    read: Callable[[Path], bytes | None] = settings_file.read_raw,
) -> SettingsFile:
    """Return the file, if the agent would load it and handlers can be added to it."""
    try:
        file = settings_file.parse(read(path), path, comments=agent.takes_comments)
        if fault := _shape_fault(file.value) or agent.fault(file):
            raise HookgenError(f"{path}: {fault}.")
    except HookgenError as error:
        consequence = f"{agent.title} ignores the whole file until that is fixed."
        raise Ignored(f"{error} {consequence}") from None
    return file


def ours(settings: Json) -> HookGroups:
    """Return our handlers in a settings file, each in a group of its own."""
    found: HookGroups = {}
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for entry in groups if isinstance(groups, list) else ():
            for handler in filter(is_ours, handlers_of(entry)):
                found.setdefault(event, []).append(group(entry.get("matcher"), handler))
    return found


def skeleton(text: str | None) -> Skeleton:
    if text is None:
        return Skeleton()
    if _is_blank(text):
        return Skeleton(file=text)
    editor = Editor(text)
    places: list[Key] = [(), ("hooks",), *_on_the_way_to(_DENY_WRITE)]
    places += [("hooks", event) for event in editor.get(("hooks",)) or ()]
    empty = [place for place in places if editor.get(place) in ({}, [])]
    inside = {_pointer(place): editor.document.inside(place) for place in empty}
    return Skeleton.model_validate(inside)


class Editor:
    """Edits the text of a settings file. None stands for no file."""

    def __init__(
        self, text: str | None, before: Skeleton | None = None, indent: str = "  "
    ) -> None:
        self._original, self._before = text, before or Skeleton()
        if text is None or _is_blank(text):
            # A file with no JSON in it may still have a byte-order mark, or comments.
            text = re.sub(r"(?<=[^\ufeff])\Z", "\n", (text or "").rstrip()) + "{}\n"
        self._unedited = text
        self.document = JsonText(text, indent)

    def result(self) -> str | None:
        text = self.document.text
        if text == self._unedited:
            return self._original
        if self.get(()) or "/" in self._before.containers:
            return text
        if self._before.file is not None:
            return self._before.file
        has_comments = without_comments(text) != text
        return text if has_comments else None

    def get(self, place: Key) -> Any:
        """Return the value at `place`, or None."""
        value = self.document.get()
        for key in place:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def create(self, place: Key, value: object) -> None:
        """Add `value`, and the objects around it that are missing."""
        for step in _on_the_way_to(place):
            parent = self.get(step[:-1])
            if isinstance(parent, dict) and step[-1] not in parent:
                self.document.append(step[:-1], value if step == place else {}, key=str(step[-1]))

    def remove(self, place: Key) -> None:
        """Remove a value, and each container that this empties, unless that was empty before."""
        parent, staying = place[:-1], self._before.containers
        self.document.remove(place, staying.get(_pointer(parent), ""))
        if parent and not self.document.get(parent) and _pointer(parent) not in staying:
            self.remove(parent)

    def put_hooks(self, wanted: HookGroups) -> None:
        """Replace hookgen's handlers with `wanted`."""
        present = ours(self.get(()))
        for event in {**wanted, **present}:
            if self.get(("hooks", event)) is None:
                self.create(("hooks", event), wanted[event])
            elif present.get(event) != wanted.get(event):
                self._put_groups(("hooks", event), wanted.get(event, []))

    def deny_writes(self, wanted: Sequence[str]) -> None:
        """Forbid the sandbox to write the `wanted` paths, and remove hookgen's other paths."""
        present = self.get(_DENY_WRITE)
        if present is None and wanted:
            self.create(_DENY_WRITE, list(wanted))
        if not isinstance(present, list):
            return
        for path in wanted:
            if path not in present:
                self.document.append(_DENY_WRITE, path)
        for index, path in reversed(list(enumerate(present))):
            if path in SHARED_PATHS + LOCAL_PATHS and path not in wanted:
                self.remove((*_DENY_WRITE, index))

    def _put_groups(self, place: Key, groups: list[Json]) -> None:
        """Replace our groups in place. A handler that the user put into one of them stays."""
        existing = [handlers_of(entry) for entry in self.get(place)]
        wholly_ours = [i for i, hooks in enumerate(existing) if hooks and all(map(is_ours, hooks))]
        for index, entry in zip(wholly_ours, groups, strict=False):
            self.document.replace((*place, index), entry)
        for entry in groups[len(wholly_ours) :]:
            self.document.append(place, entry)
        for index, handlers in reversed(list(enumerate(existing))):
            if index in wholly_ours[len(groups) :]:
                self.remove((*place, index))
            elif index not in wholly_ours:
                for position in reversed(range(len(handlers))):
                    if is_ours(handlers[position]):
                        self.document.remove((*place, index, "hooks", position))


def _on_the_way_to(place: Key) -> list[Key]:
    return [place[:length] for length in range(1, len(place) + 1)]


def _shape_fault(settings: Json) -> str:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        return "hooks must be an object, with a list for each event"
    wrong = [name for name in hooks if name[:1].isupper() and not isinstance(hooks[name], list)]
    return f"hooks.{wrong[0]} must be a list" if wrong else ""


def _is_blank(text: str) -> bool:
    return not without_comments(text).removeprefix(BOM).strip()


def _pointer(place: Key) -> str:
    return "/" + "/".join(map(str, place))
