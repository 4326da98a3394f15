"""Describes a recipe's crash without repeating what the user typed."""

from __future__ import annotations

import os
import re
import traceback

from recipes._runtime import Event
from recipes._runtime.agents import claude

MAX_CHARACTERS = 600


def describe(error: BaseException, event: Event) -> str:
    """The last places in the traceback, then the error, with the payload's words blanked out."""
    places = [
        f"{os.path.basename(frame.filename)}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)[-3:]
    ]
    private = str([event.payload.get(field, "") for field in claude.PRIVATE_FIELDS])
    return f"{' > '.join(places)}: {type(error).__name__}: {end_without(str(error), private)}"


def end_without(text: str, private: str) -> str:
    """The end of an error, with dots for each longer word that also stands in `private`."""
    end = text[-MAX_CHARACTERS:]
    return re.sub(r"\w{4,}", lambda word: "..." if word[0] in private else word[0], end)
