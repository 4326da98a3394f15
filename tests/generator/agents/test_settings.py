import json

import pytest

from hookgen.agents import settings
from hookgen.errors import HookgenError

THEIRS = {"type": "command", "command": "echo 🎉"}


def ours(timeout=10):
    return {"type": "command", "command": ": hookgen; true", "timeout": timeout}


WANTED = {"PreToolUse": [{"matcher": "Bash", "hooks": [ours()]}], "Stop": [{"hooks": [ours()]}]}
FULL = {"model": "x", "hooks": {"Stop": [{"hooks": [THEIRS]}]}, "env": {"A": "é"}}
SAVED = {
    "missing": None,
    "empty": "",
    "blank": " \n",
    "mark only": "\ufeff",
    "braces": "{}",
    "open braces": "{\n}\n",
    "empty hooks": '{\n  "hooks": {}\n}\n',
    "empty event": '{"hooks": {"Stop": [ ]}}',
    "empty sandbox": '{"sandbox": {"filesystem": { }}}',
    "their paths": '{"sandbox": {"enabled": true, "filesystem": {"denyWrite": ["./db"]}}}',
    "one line": json.dumps(FULL),
    "tabs": json.dumps(FULL, indent="\t", ensure_ascii=False),
    "windows": "\ufeff" + json.dumps(FULL, indent=4).replace("\n", "\r\n") + "\r\n",
    "odd numbers": '{\n  "a": 1e5,\n  "b": 1.10,\n  "c": [1,2,\n 3],\n  "d": "\\u00e9\\/"\n}',
}


def edit(text, wanted=WANTED, before=None):
    editor = settings.Editor(text, before)
    editor.put_hooks(wanted)
    editor.deny_writes(settings.SHARED_PATHS if wanted else ())
    return editor.result()


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_an_edit_is_idempotent_and_can_be_undone_to_the_byte(text):
    before = settings.skeleton(text)
    edited = edit(text, before=before)
    assert settings.ours(json.loads(edited.removeprefix("\ufeff"))) == WANTED
    denied = json.loads(edited.removeprefix("\ufeff"))["sandbox"]["filesystem"]["denyWrite"]
    assert denied[-2:] == ["./.claude/hookgen", "./.claude/hookgen.json"]
    assert edit(edited, before=before) == edited
    assert edit(edited, {}, before) == text


def test_new_lines_follow_the_files_own_style():
    assert "\n " not in edit(SAVED["tabs"])
    windows = edit(SAVED["windows"])
    assert windows.startswith("\ufeff")
    assert windows.count("\n") == windows.count("\r\n")
    assert '\r\n        "PreToolUse": [\r\n' in windows


def test_the_users_keys_and_hooks_keep_their_order():
    result = json.loads(edit(SAVED["tabs"]))
    assert list(result) == ["model", "hooks", "env", "sandbox"]
    assert result["hooks"]["Stop"] == [{"hooks": [THEIRS]}, {"hooks": [ours()]}]


def test_a_changed_handler_keeps_its_place_and_duplicates_go():
    groups = [{"hooks": [ours(1)]}, {"hooks": [THEIRS]}, {"hooks": [ours(2)]}]
    result = json.loads(edit(json.dumps({"hooks": {"Stop": groups}})))
    assert result["hooks"]["Stop"] == [{"hooks": [ours()]}, {"hooks": [THEIRS]}]


def test_a_hook_that_the_user_put_in_our_group_survives():
    text = json.dumps({"hooks": {"Stop": [{"hooks": [ours(), THEIRS]}]}})
    assert json.loads(edit(text, {})) == {"hooks": {"Stop": [{"hooks": [THEIRS]}]}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  // why\n  "a": 1\n}', "line 2: the file has a comment"),
        (b'{\n  "a": 1,\n\n}', "line 2: the file has a trailing comma"),
        (b'{\n  "a": [1,\n]}', "line 2: the file has a trailing comma"),
        (b'{\n  "a": NaN\n}', "line 2: the file has a number"),
        ('{"a": 1}'.encode("utf-16-be"), "not saved as UTF-8"),
        (b"[]", "a JSON object"),
        (b'{"hooks": []}', "hooks"),
        (b'{"hooks": {"Stop": {}}}', "hooks.Stop"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_the_client_would_drop_is_refused(tmp_path, content, message):
    (tmp_path / "settings.json").write_bytes(content)
    with pytest.raises(HookgenError, match=f"settings.json.*{message}"):
        settings.load(tmp_path / "settings.json")
