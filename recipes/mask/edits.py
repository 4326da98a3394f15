"""Refuses a call that would put a mask where the real value belongs."""

from __future__ import annotations

from recipes._credentials import sources
from recipes._runtime import Decision, Event, Options
from recipes.mask import results
from recipes.mask.masker import Masker, mask

MAX_FILE_BYTES = 10_000_000


def judge(event: Event, options: Options) -> Decision | None:
    """Text that only looks like a mask passes, and so does a mask that the file already has."""
    given = results.masks_given(event)
    for file in event.written:
        current = sources.read(file.path, MAX_FILE_BYTES)
        in_file = [mask(found.name) for found in Masker(event, options).find(current)]
        for text in (*in_file, *given):
            if text in file.added and (text in in_file or text not in current):
                return _refusal(text)
    for text in given:
        if text in event.command or text in str(event.arguments):
            return _refusal(text)
    return None


def _refusal(text: str) -> Decision:
    reason = (
        f"hookgen stopped this call, because {text} is a mask and not the real value, which it "
        "would replace. Edit only the text around the secret, or refer to its variable by name."
    )
    return Decision("deny", reason, rule="mask-written")
