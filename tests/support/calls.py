"""Plays the agent's tool calls, with the events that the client sends around each one."""

import uuid
from contextlib import contextmanager

from tests.support.hooks import Answer


class Call:
    """`before` and `after` are the hooks' answers to the call's two events."""

    def __init__(self, project, tool, tool_input, **fields):
        self._project = project
        self._fields = {"tool_name": tool, "tool_input": tool_input, **fields}
        self._fields["tool_use_id"] = f"toolu_{uuid.uuid4().hex[:24]}"
        self.before = project.fire("PreToolUse", **self._fields)
        self.after = Answer()

    def end(self, event="PostToolUse", **fields):
        self.after = self._project.fire(event, **self._fields, **fields)
        return self.after


@contextmanager
def shell(project, command="sh script.sh", **fields):
    """What the block does to the files is the work of one shell call. `command` is not run."""
    call = Call(project, "Bash", {"command": command}, **fields)
    yield call
    call.end(tool_response={"stdout": "", "stderr": "", "interrupted": False})


def script(project, files, **fields):
    """Write {path: content} in one shell call."""
    with shell(project, **fields) as call:
        project.write(files)
    return call


def write(project, name, text, **fields):
    """Write one file with the Write tool."""
    path = project.root / name
    old = path.read_bytes().decode(errors="replace") if path.is_file() else None
    call = Call(project, "Write", {"file_path": str(path), "content": text}, **fields)
    project.write({name: text})
    call.end(tool_response={"filePath": str(path), "content": text, "originalFile": old})
    return call
