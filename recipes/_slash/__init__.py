"""Answers `/hookgen undo`, `/hookgen allow` and `/hookgen status`, so that they cost no tokens.

SKILL.md makes `/hookgen` a command. It is closed to the model, so only a prompt starts this hook.
"""

from __future__ import annotations

import contextlib
import io
import shlex

from recipes._runtime import BadInput, Decision, Event, Options, arguments, overview, verbs

_USAGE = """\
/hookgen status    what is on in this project
/hookgen undo      take back the last turn's changes to files
/hookgen allow     add an exception for the last call that the guard stopped
/hookgen rules     have Claude turn CLAUDE.md into house rules"""


def run(event: Event, options: Options) -> Decision | None:
    if not event.slash_command:
        return None
    name, _, rest = event.slash_arguments.strip().partition(" ")
    if name == "rules":
        return Decision(
            context=f"hookgen is started with: {verbs.command(event.folder, event.cwd)}"
        )
    if name == "status":
        return Decision("block", _status(event), rule=name)
    if name in ("undo", "allow"):
        return Decision("block", _output_of(name, rest, event), rule=name)
    return Decision("block", _USAGE, rule="usage")


def _status(event: Event) -> str:
    problems = [f"Fix this: {problem}" for problem in event.config.unclear]
    if event.config.untrusted:
        problems.append(f"This repository is not trusted, because {event.config['untrusted']}.")
    return "\n".join([overview.text(event), *problems])


def _output_of(name: str, typed: str, event: Event) -> str:
    recipe = verbs.VERBS[name].recipe
    if recipe not in event.config["recipes"]:
        return f"{name} needs the recipe {recipe}. In a terminal, run: hookgen add {recipe}"
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            verbs.run(name, shlex.split(typed), event, "/hookgen")
        except (BadInput, OSError, ValueError) as error:
            print(error)
        except SystemExit:
            pass  # argparse has printed the usage.
    # The hook has read all of its input, so a verb's question always gets a no.
    shown, question, _ = output.getvalue().partition(arguments.QUESTION)
    if question:
        command = " ".join(filter(None, ["/hookgen", name, "--yes", typed]))
        return f"{shown}Nothing has changed yet. To go ahead, type: {command}"
    return shown.strip()
