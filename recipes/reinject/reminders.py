"""Reads the Markdown files whose text goes back to the agent."""

from __future__ import annotations

import os
import re

from recipes._runtime import BadInput, trust, worktree
from recipes._runtime.text import read

MAX_FILE_BYTES = 1_000_000


def text(path: str, project: str, *, from_repository: bool) -> str:
    """A file's text, less what CLAUDE.md also says. Raises BadInput for one that cannot be used."""
    if from_repository and os.path.exists(path) and not _may_be_read(path, project):
        raise BadInput(f"{path} leads out of the repository's files")
    known = set()
    for name in ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md")):
        try:
            known.update(_paragraphs(_read(os.path.join(project, name))))
        except BadInput:
            continue
    new = [part for part in _paragraphs(_read(path)) if part not in known or _is_title(part)]
    return "" if all(_is_title(part) and "Reminders" in part for part in new) else "\n\n".join(new)


def _may_be_read(path: str, project: str) -> bool:
    """Inside the repository but for `.git`, which can hold a password, or the user's own link."""
    top, real = os.path.realpath(worktree.top(project) or project), os.path.realpath(path)
    if top in worktree.parents(real) and ".git" not in real[len(top) :].lower().split(os.sep):
        return True
    in_claude_folder = os.path.dirname(os.path.normpath(path)) == os.path.join(project, ".claude")
    return in_claude_folder and trust.is_personal(path)


def _read(path: str) -> str:
    # A link may lead to a device or a pipe, which would never end.
    if not os.path.isfile(path):
        return ""
    try:
        content = read(path, MAX_FILE_BYTES)
    except OSError as error:
        raise BadInput(f"{path} cannot be read ({error.strerror})") from None
    if "\ufffd" in content.rstrip("\ufffd") or "\0" in content:
        raise BadInput(f"{path} is not saved as UTF-8")
    return "\n".join(content.splitlines())


def _paragraphs(text: str) -> list[str]:
    """The text without its comments, split at blank lines."""
    before, *commented = re.split(r"(?m)^<!--", text)
    rest = [part.partition("-->")[2] if "-->" in part else f"<!--{part}" for part in commented]
    lines = "\n".join(line.rstrip() for line in "".join([before, *rest]).split("\n"))
    return [part for part in re.split(r"\n{2,}", lines.strip("\n")) if part]


def _is_title(paragraph: str) -> bool:
    return paragraph.startswith("#") and "\n" not in paragraph
