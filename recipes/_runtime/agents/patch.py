"""Reads the patch by which GPT models edit files, in Codex and in Copilot CLI."""

from __future__ import annotations

import os

from recipes._runtime.terms import BadInput, File, Json, native

_ACTIONS = {"*** Add File": "write", "*** Update File": "edit", "*** Delete File": "delete"}
_MOVE = "*** Move to"


def translate(event: str, payload: Json, patch: object) -> tuple[Json, list[File]]:
    """The payload as that of an edit, and every file of the patch."""
    if not isinstance(patch, str):
        raise BadInput("the input has no patch in its tool_input")
    found = files(patch, str(payload.get("cwd") or os.getcwd()), is_applied=event != "PreToolUse")
    if not found:
        raise BadInput("the patch names no file")
    return {**payload, "tool_name": "Edit", "tool_input": {"file_path": found[0].path}}, found


def files(patch: str, cwd: str, *, is_applied: bool = False) -> list[File]:
    """A file that is moved counts as edited under its new name and, beforehand, under its old."""
    sections: list[tuple[str, list[str], list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        # The agents take an indented header too.
        header, colon, name = line.strip().partition(": ")
        if colon and header in _ACTIONS:
            sections.append((_ACTIONS[header], [name], []))
        elif sections and colon and header == _MOVE:
            sections[-1][1].append(name)
        elif sections and not line.startswith("***"):
            sections[-1][2].append(line)
    found = []
    for action, names, lines in sections:
        for name in names[-1:] if is_applied else names:
            file = File(os.path.normpath(os.path.join(cwd, native(name.strip()))), action)
            if action == "write":
                file.content = "".join(f"{line[1:]}\n" for line in lines if line[:1] == "+")
            elif action == "edit":
                file.edits = _edits(lines) if any(lines) else [("", "", False)]
            found.append(file)
    return found


def _edits(lines: list[str]) -> list[tuple[str, str, bool]]:
    hunks: list[list[str]] = [[]]
    for line in "\n".join(lines).rstrip("\n").split("\n"):
        if line.startswith("@@"):
            hunks.append([])
        else:
            hunks[-1].append(line)
    return [(_side(hunk, "+"), _side(hunk, "-"), False) for hunk in hunks if hunk]


def _side(hunk: list[str], without: str) -> str:
    return "".join(f"{line[1:]}\n" for line in hunk if line[:1] != without)
