"""Compares an edit as it was proposed with what its file holds afterwards.

While an edit waits for permission, the user may save its file, and may then approve or refuse it.
"""

from __future__ import annotations

from recipes._runtime import File, state, text

MAX_BYTES = 1_000_000
MAX_LINES = 50


def new_lines(file: File) -> list[str]:
    """Return a hash of each line that the edit would add. Empty if none, or if that is unknown."""
    old = text.read_or_empty(file.path, MAX_BYTES)
    existing = set(_lines(old))
    added = [line for line in _lines(_result(file, old) or "") if line not in existing]
    return [state.key(line) for line in added[:MAX_LINES]]


def was_refused(file: str, hashes: list[str]) -> bool:
    """Whether the file has none of the lines that `new_lines` found before the edit."""
    lines = _lines(text.read_or_empty(file, MAX_BYTES))
    return bool(hashes) and set(hashes).isdisjoint(map(state.key, lines))


def saved_meanwhile(file: File, old: bytes) -> bytes | None:
    """Return the bytes that a finished edit replaced, if the agent names others than `old`."""
    # An agent reports text with LF line ends, and cannot report bytes that are not UTF-8.
    known = text.decode(old).replace("\r\n", "\n")
    reported = (file.before or "").removeprefix("\ufeff").replace("\r\n", "\n")
    if not reported or reported == known or "\ufffd" in known + reported:
        return None
    if b"\r\n" in old:
        reported = reported.replace("\n", "\r\n")
    return reported.encode("utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8", "replace")


def has_other_changes(file: File, old: bytes) -> bool:
    """Whether the file now holds other lines than the edit would make of `old`."""
    expected = _result(file, text.decode(old))
    if expected is None or not file.edits:
        return False
    # A patch's hunk may fit in several places, so the order of the lines is not compared.
    return sorted(_lines(expected)) != sorted(_lines(text.read_or_empty(file.path)))


def _result(file: File, old: str) -> str | None:
    """An edit that names no old text, as of a notebook's cell, does not say where it goes."""
    return file.after(old) if all(replaced for replaced, _, _ in file.edits) else None


def _lines(content: str) -> list[str]:
    """Drop all spaces, since the agent or another hook's formatter may change those."""
    lines = ["".join(line.split()) for line in content.splitlines()]
    return [line for line in lines if line]
