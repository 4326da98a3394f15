"""What a recipe's diagnose.py returns to `hookgen doctor`."""

from __future__ import annotations

from typing import TypedDict


class Diagnosis(TypedDict):
    # "error", "warning" or "note".
    level: str
    problem: str
    fix: str


def diagnosis(level: str, problem: str, fix: str) -> Diagnosis:
    return {"level": level, "problem": problem, "fix": fix}
