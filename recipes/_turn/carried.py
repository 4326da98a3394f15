"""Keeps the paths that interrupted turns changed, until a later turn has checked them."""

from __future__ import annotations

from recipes._runtime import state


def add(file: str, turn: float, paths: set[str]) -> None:
    """Keep what `turn` changed, and what it had taken over from earlier turns."""
    if kept := paths | _open_to(file, turn):
        state.write(file, {"paths": sorted(kept), "taken by": None})


def take(file: str, turn: float) -> set[str]:
    """The paths, at each stop of the first turn that asks."""
    if paths := _open_to(file, turn):
        state.write(file, {"paths": sorted(paths), "taken by": turn})
    return paths


def _open_to(file: str, turn: float) -> set[str]:
    record = state.read(file)
    is_open = isinstance(record, dict) and record.get("taken by") in (None, turn)
    return set(record.get("paths", ())) if is_open else set()
