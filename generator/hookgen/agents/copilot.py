"""Copilot CLI, which needs no wiring of its own: it reads Claude Code's settings and plugins."""

from hookgen.agents.agent import Json, Wiring


def rejections(wiring: Wiring) -> list[str]:
    """A warning for each of these handlers over which Copilot ignores the file that holds them."""
    found = (one["hooks"][0] for groups in wiring.values() for one in groups)
    lines = [
        f"Copilot CLI ignores all the hooks, the guard too, because of {cause} in "
        f"{handler.get('statusMessage', '').removeprefix('hookgen: ')}."
        for handler in found
        if (cause := _unsupported(handler))
    ]
    return list(dict.fromkeys(lines))


def _unsupported(handler: Json) -> str:
    kind = handler.get("type")
    if kind == "http":
        return "" if str(handler.get("url")).startswith("https://") else "an http:// address"
    return "" if kind == "command" else f"a handler of type {kind}"
