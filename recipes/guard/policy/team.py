from __future__ import annotations

from recipes._runtime import Decision


def answers(places: object) -> list[Decision]:
    return []
