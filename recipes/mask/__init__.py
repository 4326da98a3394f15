"""Replaces secrets in what the model reads, and stops a commit that would add one.

No secret is stored: each event reads them again from where the user keeps them.
"""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options

MASK_START = "[masked:"


def run(event: Event, options: Options) -> Decision | None:
    if event.so_far.reason or event.so_far.context:
        from recipes.mask import results

        results.mask_other_recipes(event, options)
    if event.result:
        from recipes.mask import results

        return results.mask_result(event, options)
    if event.name != "PreToolUse":
        return None
    new_texts = [file.added for file in event.written] or [event.command, str(event.arguments)]
    if any(MASK_START in text for text in new_texts):
        from recipes.mask import edits

        if refusal := edits.judge(event, options):
            return refusal
    if "commit" in event.command:
        from recipes.mask import commits

        return commits.judge(event, options)
    return None
