"""A project with the format recipe, and the edits and turns that make it run."""

from tests.support import calls
from tests.support.tools import need

MESSY, TIDY = "x=[1,2 ]\n", "x = [1, 2]\n"
RUFF = {"ruff.toml": "[format]\n"}


def provide(project, *programs):
    """Put real programs on the project's PATH, and nothing that lies beside them."""
    for name in programs:
        script(project.bin / name, f'exec "{need(name)}" "$@"')
    return project


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    # It may be a link to a real program.
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def edit(project, name, text, **fields):
    """Write text or bytes with Claude's Write tool, and return the answer to the call's end."""
    content = text if isinstance(text, str) else text.decode(errors="replace")
    given = {"file_path": str(project.root / name), "content": content}
    call = calls.Call(project, "Write", given, **fields)
    project.write({name: text})
    return call.end(tool_response={})


def turn(project, files, **fields):
    """A whole turn in which a shell command writes these files."""
    project.fire("UserPromptSubmit")
    calls.script(project, files)
    return project.fire("Stop", **fields)


def long_module(quote):
    return "".join(f"name_{number} = {quote}text{quote}\n" for number in range(20))
