"""`json.loads` and `json.dumps`, for the code that runs at every event.

Importing `json` also imports `re`, and takes as long as starting Python. The C functions that do
its work need neither.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(raw: bytes) -> Any:
    try:
        text = raw.decode().strip(" \t\r\n")
        value, end = _json.make_scanner(_Settings)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except (StopIteration, ValueError, SystemError):
        pass
    # Other encodings, and the error for what is not JSON.
    import json

    return json.loads(raw)


def dumps(value: object) -> str:
    quote = _json.encode_basestring_ascii
    encoder = _json.make_encoder({}, _refuse, quote, None, ": ", ", ", False, False, True)
    return "".join(encoder(value, 0))


def _refuse(value: object) -> None:
    raise TypeError(f"JSON has no {type(value).__name__}")
