"""Asks the user, or with `--yes` takes each default. Ctrl-C passes through as KeyboardInterrupt."""

import os
import sys
from collections.abc import Collection, Mapping
from typing import Any

from hookgen.errors import HookgenError, UsageError
from hookgen.terminal import ui


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def need_terminal() -> None:
    if not has_terminal():
        raise UsageError("There is no terminal to ask questions in. Pass --yes to go ahead.")


def require_yes(question: str, *, default: bool) -> None:
    need_terminal()
    if not Prompts(silent=False).confirm(question, default=default):
        raise HookgenError("Nothing was written.")


class Prompts:
    def __init__(self, *, silent: bool) -> None:
        self.silent = silent

    def several(self, text: str, titles: Mapping[str, str], ticked: Collection[str]) -> list[str]:
        if self.silent or not titles:
            return [name for name in titles if name in ticked]
        from questionary import Choice

        choices = [Choice(title, name, checked=name in ticked) for name, title in titles.items()]
        hint = "(space ticks, enter accepts)"
        chosen = list(
            _ask("checkbox", text, choices=choices, instruction=hint, erase_when_done=True)
        )
        # In place of questionary's "done (3 selections)".
        ui.say(f"? {text} {', '.join(map(str.strip, chosen)) or 'none'}", "bold")
        return chosen

    def one(self, text: str, titles: Mapping[Any, str], default: object) -> Any:
        if self.silent:
            return default
        from questionary import Choice

        choices = [Choice(title, value) for value, title in titles.items()]
        return _ask("select", text, choices=choices, default=default, instruction=" ")

    def confirm(self, text: str, *, default: bool = True) -> bool:
        if self.silent:
            return default
        return bool(_ask("confirm", text, default=default, auto_enter=False))

    def text(self, text: str, default: str) -> str:
        return default if self.silent else str(_ask("text", text, default=default)).strip()


def _ask(kind: str, text: str, **options: Any) -> Any:
    # Slow to import, and not needed with `--yes`.
    import questionary

    if os.environ.get("NO_COLOR"):
        options["color_depth"] = "DEPTH_1_BIT"
    # Ticked rows are in reverse video by default, which hides where the pointer is.
    style = questionary.Style([("selected", "noreverse"), ("highlighted", "bold")])
    try:
        return getattr(questionary, kind)(text, style=style, **options).unsafe_ask()
    except EOFError:
        raise KeyboardInterrupt from None
