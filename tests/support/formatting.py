"""A project with the format recipe, and the edits and turns that make it run."""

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
    """Write a file as Claude's Write tool does, and send the event that follows."""
    path = project.root / name
    before = path.read_text(errors="replace") if path.is_file() else None
    project.write({name: text})
    return project.fire(
        "PostToolUse",
        tool_name="Write",
        tool_input={"file_path": str(path)},
        tool_response={"originalFile": before},
        **fields,
    )


def turn(project, files, **fields):
    """A whole turn in which a shell command writes these files."""
    project.fire("UserPromptSubmit")
    project.write(files)
    return project.fire("Stop", **fields)


def long_module(quote):
    return "".join(f"name_{number} = {quote}text{quote}\n" for number in range(20))
