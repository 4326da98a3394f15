"""What `undo` prints."""

from __future__ import annotations

import difflib
import json
import os
import time

from recipes import _paths
from recipes._credentials import redaction
from recipes._journal.contents import content
from recipes._journal.records import Checkpoint
from recipes._runtime.text import counted, printable
from recipes.checkpoint import survival
from recipes.checkpoint.restore import Restoration

MAX_LISTED = 30
MAX_QUOTED = 60


def see_list(command: str) -> str:
    return f"To see the checkpoints: {command} --list"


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


def as_json(rows: list[tuple[Checkpoint, int]]) -> str:
    entries = [
        {
            "id": str(checkpoint.number),
            "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(checkpoint.time)),
            "kind": checkpoint.kind,
            "prompt": checkpoint.prompt,
            "command": checkpoint.command,
            "branch": checkpoint.branch,
            "commit": checkpoint.heads.get("", ""),
            "files": differing,
        }
        for checkpoint, differing in rows
    ]
    return json.dumps(entries, indent=2)


def table(rows: list[tuple[Checkpoint, int]], command: str) -> str:
    lines = [f"{'ID':>4}  {'When':19}  {'Differ':>9}  Moment"]
    for checkpoint, differing in rows:
        taken, files = when(checkpoint.time), counted(differing, "file")
        lines.append(f"{checkpoint.number:>4}  {taken}  {files:>9}  {moment(checkpoint)}")
    return "\n".join([*lines, "", f"To go back to one: {command} --to ID [PATH...]"])


def summary(restorations: list[Restoration], marks: dict[str, str]) -> list[str]:
    """List the files. Those with a mark come first, so that a long list does not hide them."""
    ordered = sorted(restorations, key=lambda entry: (entry.path not in marks, entry.path))
    lines = []
    for entry in ordered[:MAX_LISTED]:
        mark = f"  ({marks[entry.path]})" if entry.path in marks else ""
        lines.append(f"  {entry.verb:8}  {printable(entry.path)}{mark}")
    if len(ordered) > MAX_LISTED:
        lines.append(f"  and {len(ordered) - MAX_LISTED:,} more")
    return lines


def diff(top: str, restoration: Restoration, secret_digests: set[str]) -> list[str]:
    """Show the file as it is against the file as it would be. A secret's text is not shown."""
    name, now, wanted = printable(restoration.path), restoration.now, restoration.wanted
    if restoration.is_move:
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
    return redaction.known_formats(data.decode("utf-8", "replace")).splitlines()
