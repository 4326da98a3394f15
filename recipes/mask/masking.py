"""Masks what the model is about to read, and refuses a call that would write a mask back."""

from __future__ import annotations

import os

from recipes._credentials import sources
from recipes._credentials.masker import Masker, mask
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed

MAX_FILE_BYTES = 10_000_000
_EXPLANATION = (
    "hookgen replaced secret values in this output with masks such as {example}. The files and "
    "variables still hold the real values. To use one, refer to its variable, as in $NAME. An edit "
    "has to leave the masked text out, since it matches nothing in the file."
)


def run(event: Event, options: Options, has_mask: bool) -> Decision | None:
    masker = Masker(event, options)
    # Earlier recipes can quote a tool's output, as the gate does for a failing check.
    event.so_far.reason = masker.text(event.so_far.reason)
    event.so_far.context = masker.text(event.so_far.context)
    masker.masked.clear()
    if has_mask and (written := _mask_written(event, masker)):
        reason = (
            f"hookgen stopped this call, because {written} is a mask and not the real value, which "
            "it would replace. Edit only the text around the secret, or refer to its variable by "
            "name."
        )
        return Decision("deny", reason, rule="mask-written")
    if not event.result or (event.file and sources.is_excluded(event.file, event, options)):
        return None
    return _mask_result(event, masker)


def _mask_result(event: Event, masker: Masker) -> Decision | None:
    result = masker.value(event.result)
    if os.access(event.output_file, os.R_OK | os.W_OK):
        _mask_file(event.output_file, masker)
    names = sorted(set(masker.masked.values()))
    if not names:
        return None
    if not event.can_replace_result:
        return _tell_user(event, names)
    state.write(state.path(event.session, "masks.json"), sorted({*names, *_names_given(event)}))
    is_first = state.first_time(event.session, f"masks {event.subagent}")
    return Decision(
        rule="masked",
        updated_result=result,
        context=_EXPLANATION.format(example=mask(names[0])) if is_first else "",
        details={"masked": len(masker.masked)},
    )


def _mask_written(event: Event, masker: Masker) -> str:
    """Return a mask that the call would write, or an empty string.

    Only masks that the model was shown, or that stand for a secret in the same file, count.
    """
    given = [mask(name) for name in _names_given(event)]
    for file in event.written:
        current = sources.read(file.path, MAX_FILE_BYTES)
        masks = [mask(found.name) for found in masker.find(current)]
        # A file that already quotes a mask, as documentation may, can go on doing so.
        masks += [text for text in given if text not in current]
        for text in masks:
            if text in file.added:
                return text
    call = f"{event.command} {event.arguments}"
    return next((text for text in given if text in call), "")


def _names_given(event: Event) -> list[str]:
    """Return the names in the masks that this conversation has been shown."""
    return state.read(state.path(event.session, "masks.json")) or []


def _mask_file(path: str, masker: Masker) -> None:
    """Mask the client's copy of a long output. The model gets its path, and may read it."""
    with open(path, "r+b") as file:
        whole = os.fsdecode(file.read())
        if (masked := masker.text(whole)) != whole:
            file.seek(0)
            file.write(os.fsencode(masked))
            file.truncate()


def _tell_user(event: Event, names: list[str]) -> Decision:
    untold = [name for name in names if state.first_time(event.session, f"shown {name}")]
    if not untold:
        return Decision(rule="shown")
    return Decision(
        rule="shown",
        message=f"hookgen: the model saw the value of {listed(untold)}, because no hook can mask "
        "the output of a failed call. If it is a real secret, rotate it.",
        context=f"This output holds the secret value of {listed(untold)}. Do not repeat it.",
    )
