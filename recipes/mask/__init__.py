"""Replaces secrets in what the model reads, and stops a commit that would add one.

No secret is stored: each event reads them again from where the user keeps them.
"""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options


def run(event: Event, options: Options) -> Decision | None:
    is_call = event.name == "PreToolUse"
    new_texts = [file.added for file in event.written] or [event.command, str(event.arguments)]
    has_mask = is_call and any("[masked:" in text for text in new_texts)
    # Most events have nothing to mask, and so need not import the rest.
    if event.result or event.so_far.reason or event.so_far.context or has_mask:
        from recipes.mask import masking

        if answer := masking.run(event, options, has_mask):
            return answer
    if is_call and "commit" in event.command:
        from recipes.mask import commits

        return commits.judge(event, options)
    return None
