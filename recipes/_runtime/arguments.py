"""The argument parser of the verbs that recipes implement."""

from __future__ import annotations

import argparse
import re
import time
from typing import Any

QUESTION = "Go ahead? [y/N] "

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def since(age: str) -> float:
    """Return the time that lies `age` back, for an age such as `30d`."""
    match = re.fullmatch(r"([0-9]{1,6})([mhdw])", age)
    if not match:
        raise argparse.ArgumentTypeError(f"{age!r} is not an age such as 30m, 12h, 30d or 2w")
    return time.time() - int(match[1]) * _SECONDS[match[2]]


def confirmed() -> bool:
    """Ask the user to go ahead. With no input to read, the answer is no."""
    try:
        return input(QUESTION).strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


class VerbParser(argparse.ArgumentParser):
    """Takes flags and names in any order, and a flag's value even if it starts with a dash."""

    def __init__(self, program: str, summary: str) -> None:
        self.takes_value: dict[str, bool] = {}
        super().__init__(program, description=summary, allow_abbrev=False)

    def add_argument(self, *names: Any, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        for flag in action.option_strings:
            self.takes_value[flag] = action.nargs != 0
        return action

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        flags: list[str] = []
        names: list[str] = []
        words = iter(arguments)
        for word in words:
            if word == "--":
                names += words
            elif self.takes_value.get(word):
                value = next(words, None)
                flags.append(word if value is None else f"{word}={value}")
            elif word.startswith("-") and word != "-":
                flags.append(word)
            else:
                names.append(word)
        return self.parse_args([*flags, "--", *names] if names else flags)
