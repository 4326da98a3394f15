"""Fits titled sections of text into an agent's limit on context."""

from __future__ import annotations

from functools import partial

from recipes._runtime import agents
from recipes._runtime.text import cut

# Every section keeps its title and its first line or so.
_LEAST = 250


def fit(sections: dict[str, str], room: int, agent: str) -> str:
    """Join the bodies under their titles, most important first, and cut from the end."""
    length = partial(agents.context_length, agent)
    texts = [f"{title}:\n{body}" for title, body in sections.items() if body]
    for index, text in enumerate(texts):
        reserved = sum(min(length(later), _LEAST) + 2 for later in texts[index + 1 :])
        texts[index] = cut(text, room - reserved, length)
        room -= length(texts[index]) + 2
    return "\n\n".join(texts)
