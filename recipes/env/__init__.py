"""Loads the working folder's environment into the shell that runs Claude's commands."""

from __future__ import annotations

import os
import time
from shlex import quote

from recipes._runtime import BadInput, Decision, Event, Options, state, worktree
from recipes.env.sources import Environment

MAX_SECONDS = 25
# A later source builds on the earlier ones, and its programs come first on the PATH.
SOURCES = {
    "mise": Environment.add_mise,
    "direnv": Environment.add_direnv,
    "venv": Environment.add_venv,
    "node_modules": Environment.add_node_modules,
}


def run(event: Event, options: Options) -> Decision | None:
    file = os.environ.get("CLAUDE_ENV_FILE")
    if not file:
        return None
    began = time.time()
    # After a `cd` out of the project the client moves back, and only `cwd` shows that.
    folder = event.new_cwd if event.project in worktree.parents(event.new_cwd) else event.cwd
    environment = Environment(folder, event.project, min(options["timeout"], MAX_SECONDS))
    problems = []
    for name, load in SOURCES.items():
        try:
            if options[name]:
                load(environment)
        except BadInput as error:
            problems.append(f"hookgen: env: {error}")
    # Even an empty block is needed once there is an earlier one to undo.
    loaded_before = state.path(event.session, "env.json")
    if environment.changes or event.name != "SessionStart" or os.path.exists(loaded_before):
        state.write(loaded_before, True)
        _append(file, shell_text(environment.changes, began))
    # The client keeps only one list of files to watch, so include those of earlier recipes.
    earlier = event.so_far.output.get("watchPaths")
    watched = sorted(environment.watched.union(earlier if isinstance(earlier, list) else ()))
    untold = [problem for problem in problems if state.first_time(event.session, problem)]
    return Decision(message="\n".join(untold), output={"watchPaths": watched} if watched else {})


def _append(file: str, text: str) -> None:
    try:
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as target:
            target.write(os.fsencode(text))
    except OSError as error:
        raise BadInput(f"{file} cannot be written ({error.strerror})") from None


def shell_text(changes: dict[str, str | None], loaded_at: float) -> str:
    """Return shell code that undoes the block before it, and does nothing after a newer block.

    Before each command the client runs what SessionStart wrote, then what CwdChanged and
    FileChanged wrote, even if that is left from before a resume.
    """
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
    """Return the line that makes a change, and the line that takes it back."""
    before = os.environ.get(name)
    if name == "PATH" and value and value.endswith(f":{before}"):
        # The shell's PATH can hold more than the hook's, from the user's profile and other hooks.
        added = quote(value.removesuffix(str(before)))
        undo = f"case $PATH in *{added}*) PATH=${{PATH%%{added}*}}${{PATH#*{added}}};; esac"
        return f'export PATH={added}"$PATH"', undo
    return _assignment(name, value), _assignment(name, before)


def _assignment(name: str, value: str | None) -> str:
    return f"unset {name}" if value is None else f"export {name}={quote(value)}"
