"""The argument parser of the verbs that recipes implement."""

from __future__ import annotations

import argparse
from typing import Any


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
        flags, names = [], []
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
