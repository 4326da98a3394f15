"""Fits titled sections of text into an agent's limit on context."""

from __future__ import annotations

from recipes._runtime import agents
from recipes._runtime.text import CUT

# Every section keeps its title and its first line or so.
_LEAST = 250


def fit(sections: dict[str, str], room: int, agent: str) -> str:
    """Join the bodies under their titles, most important first, and cut from the end."""
    texts = [f"{title}:\n{body}" for title, body in sections.items() if body]
    for index, text in enumerate(texts):
        later = [min(agents.context_length(agent, rest), _LEAST) + 2 for rest in texts[index + 1 :]]
        texts[index] = _cut(text, room - sum(later), agent)
        room -= agents.context_length(agent, texts[index]) + 2
    return "\n\n".join(texts)


def _cut(text: str, room: int, agent: str) -> str:
    """Keep the longest start that fits, up to a line's end unless that loses most of it."""
    if agents.context_length(agent, text) <= room:
        return text
    start = text[: max(room, 0)]
    while start and (excess := agents.context_length(agent, start + CUT) - room) > 0:
        # No character counts for more than four.
        start = start[: -max(excess // 4, 1)]
    lines = start.rpartition("\n")[0]
    return (lines if len(lines) > len(start) // 2 else start) + CUT
