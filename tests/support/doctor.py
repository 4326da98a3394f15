"""Builds settings, and runs doctor in this process as if it were started in a scratch project."""

import json
import os
import re
import shlex
from functools import cache
from unittest import mock

from hookgen.doctor import examination, setup
from tests.support.template import ROOT

SETTINGS = ".claude/settings.json"
SCRIPT = '"$CLAUDE_PROJECT_DIR"/hook.sh'
DENY = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}


def command(line="true", **fields):
    return {"type": "command", "command": line, **fields}


def prints(value):
    return f"echo {shlex.quote(json.dumps(value))}"


def http(url, **fields):
    return {"type": "http", "url": url, **fields}


def group(*handlers, **fields):
    return {**fields, "hooks": list(handlers or [command()])}


def on(event, *handlers, **fields):
    return {"hooks": {event: [group(*handlers, **fields)]}}


def write_script(project, name, text, mode=0o755):
    project.write({name: text})
    (project.root / name).chmod(mode)


def managed_folder(project):
    return project.folder / "managed"


@cache
def documented_ids():
    manual = (ROOT / "docs" / "troubleshooting.md").read_text()
    section = manual[manual.index("## Findings") : manual.index("## doctor --json")]
    return re.findall(r"`(\S+)`", " ".join(re.findall(r"(?m)^- (.*?):", section)))


def examine(project, cwd=".", env=None, prove=False, **options):
    with (
        mock.patch.dict(os.environ, {**project.env, **(env or {})}, clear=True),
        mock.patch.object(setup, "MANAGED_FOLDER", managed_folder(project)),
    ):
        result = examination.Examination((project.root / cwd).resolve(), **options)
        if prove:
            list(result.try_recipes())
    assert {fault.id for fault in result.findings} <= set(documented_ids())
    result.accepted.append("client-unknown")
    return result


def findings(project, settings=None, **options):
    if settings is not None:
        project.write({SETTINGS: settings})
    return examine(project, **options).findings


def faults(project, settings=None, **options):
    """Each finding as "level id"."""
    return [f"{one.level} {one.id}" for one in findings(project, settings, **options)]


def _canary(events=None, **settings):
    """Settings with a hook that shows whether the client loaded them."""
    return {
        **settings,
        "hooks": {"SessionStart": [group(command("touch loaded"))], **(events or {})},
    }


def _text(before="", after="", encoding="utf-8"):
    hooks = (
        '"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch loaded"}]}]}'
    )
    return f"{{\n{before}{hooks}{after}\n}}".encode(encoding)


# Both doctor and the real client are held to these two tables.
DROPPED = {
    "comment": _text("// ours\n"),
    "trailing comma": _text(after=","),
    "NaN": _text('"x": NaN,'),
    "big-endian UTF-16": b"\xfe\xff" + _text(encoding="utf-16-be"),
    "over 2 MiB": _text(" " * 2_100_000),
    "mistyped key": _canary(model=5),
    "null key": _canary(env=None),
    "unknown choice": _canary(permissions={"defaultMode": "always"}),
    "status line without a type": _canary(statusLine={"command": "date"}),
    "group without a list": _canary({"PreToolUse": group()}),
    "handler without a group": _canary({"PreToolUse": [command()]}),
    "permission handler without a group": _canary({"PermissionRequest": [command()]}),
    "list as matcher": _canary({"PreToolUse": [group(matcher=["Bash"])]}),
    "no type": _canary({"PreToolUse": [group({"command": "true"})]}),
    "unknown type": _canary({"PreToolUse": [group({"type": "script", "command": "true"})]}),
    "no prompt": _canary({"PreToolUse": [group({"type": "prompt"})]}),
    "timeout as text": _canary({"PreToolUse": [group(command(timeout="5"))]}),
    "timeout of zero": _canary({"PreToolUse": [group(command(timeout=0))]}),
    "variable as URL": _canary({"PreToolUse": [group(http("${ADDRESS}/hook"))]}),
    "variable as port": _canary({"PreToolUse": [group(http("http://127.0.0.1:${PORT}/"))]}),
    "event at the top": _canary(PreToolUse=[group()]),
    "parked under another key": _canary(_off={"PreToolUse": [group()]}),
    "group under another key": _canary(parked=[group()]),
    "hooks inside hooks": _canary({"hooks": {"PreToolUse": [group()]}}),
}
LOADED = {
    "byte-order mark": _text(encoding="utf-8-sig"),
    "little-endian UTF-16": b"\xff\xfe" + _text(encoding="utf-16-le"),
    "Latin-1 in a string": _text('"x": "café",', encoding="latin-1"),
    "CRLF": _text().replace(b"\n", b"\r\n"),
    "unknown key": _canary(newSetting=5),
    "lenient keys": _canary(theme=5, env={"PreToolUse": 1}, permissions={"allow": [5]}),
    "unknown event": _canary({"preToolUse": [group()]}),
    "null event": _canary({"PreToolUse": None}),
    "malformed Stop": _canary({"Stop": [command()], "PostToolUse": group()}),
    "Stop at the top": _canary(Stop=[group()]),
    "Stop parked": _canary(_off={"Stop": [group()]}),
    "extra fields": _canary({"PreToolUse": [group(command(note=1), description="x")]}),
}
