"""A save while an edit waits for the user's permission, in the real client."""

import json

import pytest

from hookgen.live.model import call

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]

DECISION = {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
MINE = b"def mine( x ):pass"


@pytest.mark.parametrize("tool", ["Edit", "Write"])
@pytest.mark.parametrize(("start", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_the_save_is_neither_formatted_nor_undone(project, tool, start, end):
    file = project.root / "a.py"
    committed = start + end.join([b"first = 1", b"second = 2", b"third = 3", b""])
    saved = committed + MINE + end
    file.write_bytes(committed)
    (project.home / "saved").write_bytes(saved)
    # This hook stands for the user, who saves the file and then approves.
    answer = json.dumps({"hookSpecificOutput": DECISION})
    user = {"type": "command", "command": f"cp ~/saved '{file}'; echo '{answer}'"}
    settings = {"hooks": {"PermissionRequest": [{"hooks": [user]}]}}
    project.write({project.home / ".claude/settings.json": settings})
    project.link("ruff")
    project.install("format", "checkpoint").write({"ruff.toml": "[format]\n"}).commit()
    given = {"old_string": "first = 1", "new_string": "first = 4"}
    if tool == "Write":
        given = {"content": "first = 4\n"}

    project.client.run(
        [call("Read", file_path=str(file)), call(tool, file_path=str(file), **given), "Done."],
        allow=["Read"],
        arguments=["--permission-mode", "default"],
    )

    if tool == "Edit":
        assert file.read_bytes() == saved.replace(b"first = 1", b"first = 4")
    project.hookgen("undo", "--yes", check=False)
    assert file.read_bytes() == saved
