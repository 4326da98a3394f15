"""What `undo` prints."""

from __future__ import annotations

import difflib
import os
import shlex
import time

from recipes import _credentials, _paths
from recipes._journal.contents import content
from recipes._journal.records import Checkpoint
from recipes._runtime import Json
from recipes._runtime.text import counted, printable
from recipes.checkpoint import survival
from recipes.checkpoint.restore import Restoration

MAX_LISTED = 30
MAX_QUOTED = 60


def with_state_folder(command: str) -> str:
    """The agent may have been started with a state folder that the user's shell does not know."""
    folder = os.environ.get("XDG_STATE_HOME", "")
    is_needed = os.path.isabs(folder) and os.name != "nt"
    return f"XDG_STATE_HOME={shlex.quote(folder)} {command}" if is_needed else command


def moment(checkpoint: Checkpoint) -> str:
    """Say which prompt or command a checkpoint came before."""
    prompt, command = quoted(checkpoint.prompt), quoted(checkpoint.command)
    return {
        "prompt": f"before the prompt {prompt}",
        "command": f"before {command}" + (f", for {prompt}" if checkpoint.prompt else ""),
        "stop": "after the turn" + (f" {prompt}" if checkpoint.prompt else ""),
        "undo": "before an undo",
    }[checkpoint.kind]


def when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))


def as_json(checkpoint: Checkpoint, differing: int) -> Json:
    return {
        "id": str(checkpoint.number),
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(checkpoint.time)),
        "kind": checkpoint.kind,
        "prompt": checkpoint.prompt,
        "command": checkpoint.command,
        "branch": checkpoint.branch,
        "commit": checkpoint.heads.get("", ""),
        "files": differing,
    }


def table(rows: list[tuple[Checkpoint, int]]) -> list[str]:
    lines = [f"{'ID':>4}  {'When':19}  {'Differ':>9}  Moment"]
    for found, differing in rows:
        files = counted(differing, "file")
        lines.append(f"{found.number:>4}  {when(found.time)}  {files:>9}  {moment(found)}")
    return lines


def summary(restorations: list[Restoration], marks: dict[str, str]) -> list[str]:
    """The paths with a mark come first, so that none of them is cut off."""
    ordered = sorted(restorations, key=lambda found: (found.path not in marks, found.path))
    lines = []
    for found in ordered[:MAX_LISTED]:
        mark = f"  ({marks[found.path]})" if found.path in marks else ""
        lines.append(f"  {found.verb:8}  {printable(found.path)}{mark}")
    if len(ordered) > MAX_LISTED:
        lines.append(f"  and {len(ordered) - MAX_LISTED:,} more")
    return lines


def diff(top: str, restoration: Restoration, secret_digests: set[str]) -> list[str]:
    """Show the file as it is against the file as it would be. A secret's text is not shown."""
    name, now, wanted = printable(restoration.path), restoration.now, restoration.wanted
    if restoration.moves:
        return [f"{printable(os.path.relpath(restoration.source, top))} moves back to {name}"]
    lines = [
        f"--- {name if now.exists else os.devnull}",
        f"+++ {name if wanted.exists else os.devnull}",
    ]
    if now.exists and wanted.exists and now.mode != wanted.mode:
        lines.append(f"mode {now.mode} becomes {wanted.mode}")
    if _paths.may_hold_secrets(restoration.path) or secret_digests & {now.digest, wanted.digest}:
        return [*lines, "(it holds secrets, so its text is not shown)"]
    old = content(os.path.join(top, restoration.path)) if now.exists else b""
    new = content(restoration.source) if wanted.exists else b""
    if not (survival.is_text(old) and survival.is_text(new)):
        return [*lines, "(binary or large)"]
    hunks = list(difflib.unified_diff(_shown_lines(old), _shown_lines(new), lineterm=""))[2:]
    if old != new and not hunks:
        lines.append("(only line ends or secrets differ)")
    return lines + [printable(line, keep="\t") for line in hunks]


def quoted(text: str) -> str:
    line = printable(" ".join(text.split()))
    return f'"{line if len(line) <= MAX_QUOTED else line[: MAX_QUOTED - 3] + "..."}"'


def _shown_lines(data: bytes) -> list[str]:
    """A credential in a format that hookgen knows is hidden in any file."""
    text = data.decode("utf-8", "replace")
    for found in sorted(_credentials.Finder({}).find(text), key=lambda found: -found.start):
        text = text[: found.start] + "[redacted]" + text[found.end :]
    return text.splitlines()
