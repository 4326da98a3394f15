"""Masks a tool's result, or tells the user what could not be masked."""

from __future__ import annotations

import os

from recipes._credentials import sources
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.text import listed
from recipes.mask.masker import Masker, mask

_EXPLANATION = (
    "hookgen replaced secret values in this output with masks such as {example}. The files and "
    "variables still hold the real values. To use one, refer to its variable, as in $NAME. An edit "
    "has to leave the masked text out, since it matches nothing in the file."
)


def mask_result(event: Event, options: Options) -> Decision | None:
    if event.file and sources.is_excluded(event.file, event, options):
        return None
    masker = Masker(event, options)
    result = masker.value(event.result)
    if event.output_file:
        _mask_file(event.output_file, masker)
    names = sorted(set(masker.masked.values()))
    if not names:
        return None
    if not event.can_replace_result:
        return _tell_user(event, names)
    _remember(event, names)
    is_first = state.first_time(event.session, f"masks {event.subagent}")
    return Decision(
        rule="masked",
        updated_result=result,
        context=_EXPLANATION.format(example=mask(names[0])) if is_first else "",
        details={"masked": len(masker.masked)},
    )


def mask_other_recipes(event: Event, options: Options) -> None:
    """Mask what earlier recipes tell the model, such as a failing check's output."""
    masker = Masker(event, options)
    event.so_far.reason = masker.text(event.so_far.reason)
    event.so_far.context = masker.text(event.so_far.context)


def masks_given(event: Event) -> list[str]:
    """Return the masks that this conversation has been shown."""
    return [mask(name) for name in state.read(_names_file(event)) or ()]


def _remember(event: Event, names: list[str]) -> None:
    state.write(_names_file(event), sorted({*names, *(state.read(_names_file(event)) or ())}))


def _names_file(event: Event) -> str:
    return state.path(event.session, "masks.json")


def _mask_file(path: str, masker: Masker) -> None:
    """Mask the client's copy of a long output. The model gets its path, and may read it."""
    if not os.access(path, os.R_OK | os.W_OK):
        return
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
