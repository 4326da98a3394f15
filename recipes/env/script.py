"""The shell text that applies an environment.

Before each command the client runs what SessionStart wrote, then what CwdChanged and FileChanged
wrote, even if that is left from before a resume. So a block undoes the one before it, and stands
aside for a newer one.
"""

from __future__ import annotations

import os
from shlex import quote


def block(changes: dict[str, str | None], loaded_at: float) -> str:
    steps = [_step(name, value) for name, value in changes.items() if value != os.environ.get(name)]
    stamp = int(loaded_at * 1000)
    undo = "\n".join(undo for _, undo in steps)
    lines = [
        "\n# hookgen env",
        f'if [ "${{_hookgen_loaded_at:-0}}" -le {stamp} ]; then',
        'eval "${_hookgen_undo:-}"',
        *(apply for apply, _ in steps),
        f"_hookgen_undo={quote(undo)}",
        f"_hookgen_loaded_at={stamp}",
        "fi\n",
    ]
    return "\n".join(lines)


def _step(name: str, value: str | None) -> tuple[str, str]:
    """The line that makes a change, and the line that takes it back."""
    before = os.environ.get(name)
    if name == "PATH" and value and value.endswith(f":{before}"):
        # The shell's PATH can hold more than the hook's, from the user's profile and other hooks.
        added = quote(value.removesuffix(str(before)))
        undo = f"case $PATH in *{added}*) PATH=${{PATH%%{added}*}}${{PATH#*{added}}};; esac"
        return f'export PATH={added}"$PATH"', undo
    return _assignment(name, value), _assignment(name, before)


def _assignment(name: str, value: str | None) -> str:
    return f"unset {name}" if value is None else f"export {name}={quote(value)}"
