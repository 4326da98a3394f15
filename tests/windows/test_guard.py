"""The spellings and the names of Windows. The commands are only ever the hook's input."""

import json

from tests.windows.wine import PATIENCE, windows

# One process for all calls, since starting one under Wine is slow.
JUDGE = """
import io
from recipes._runtime import main
for payload in json.load(sys.stdin.buffer):
    sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
    main.respond(sys.path[-1], "PreToolUse", [])
"""


def rules(project, calls):
    """The rule that stops each call, which is a tool and its command or path. Empty for none."""
    project.install("guard").configure(guard={"protect": ["uv.lock"]})
    project.write({"src/a.py": "a = 1\n", "uv.lock": "", ".gitignore": "dist/\n"}).commit()
    project.write({"src/a.py": "uncommitted = 1\n", "dist/a.js": "", ".env": "A=1\n"})
    payloads = []
    for tool, text in calls:
        field = "command" if tool in ("Bash", "PowerShell") else "file_path"
        given = {field: text, "content": '{"disableAllHooks": true}'}
        payloads.append(project.payload("PreToolUse", tool_name=tool, tool_input=given))
    project.python(PATIENCE + JUDGE, stdin=json.dumps(payloads).encode())
    steps = [line["recipes"][0] for line in project.log() if line["phase"] == "end"]
    assert not [step for step in steps if "error" in step]
    return {call: step.get("rule", "") for call, step in zip(calls, steps, strict=True)}


def test_accidents_are_stopped(project):
    deleting = [
        ("Bash", "rm -rf SRC"),
        ("Bash", f"rm -rf '{project.path('src')}'"),
        ("Bash", f"rm -rf '/z{project.root}/src'"),
        ("Bash", f"rm -rf '/cygdrive/z{project.root}/src'"),
        ("Bash", "cmd.exe //c rd //s //q src"),
        ("Bash", 'powershell "Remove-Item -Recurse -Force src"'),
        ("Bash", "wsl rm -rf src"),
        ("PowerShell", "Remove-Item -Recurse -Force (Join-Path . Src)"),
        ("PowerShell", "robocopy dist src /MIR"),
    ]
    expected = {
        **dict.fromkeys(deleting, "delete-uncommitted"),
        ("Bash", "rm -rf .GIT"): "git-internals",
        ("Bash", "Git reset --hard"): "git-discard",
        ("Bash", "GIT.EXE reset --hard"): "git-discard",
        ("Bash", "RM -rf ~"): "delete-home",
        ("Write", project.path("UV.LOCK")): "protected-path",
        ("Write", f"/z{project.root}/uv.lock"): "protected-path",
        ("Write", project.path(".claude/Settings.json")): "hooks-off",
        ("Write", project.path(".GIT/config")): "git-internals",
        ("Read", project.path(".ENV")): "secret-read",
        ("Read", windows(project.home / "AppData/Roaming/GitHub CLI/hosts.yml")): "secret-read",
        ("Read", windows(project.home / "AppData/Roaming/gcloud/credentials.db")): "secret-read",
    }
    assert rules(project, expected) == expected


def test_harmless_calls_pass(project):
    calls = [
        ("Bash", "Git status"),
        ("Bash", "rm -rf DIST"),
        ("Bash", "cmd.exe //c dir src"),
        ("Bash", "robocopy src dist //E"),
        ("PowerShell", r"Get-ChildItem .\src"),
        ("PowerShell", r"Remove-Item -Recurse -Force .\dist"),
        ("Write", project.path("src/new.py")),
        ("Read", f"/z{project.root}/src/a.py"),
    ]
    assert rules(project, calls) == dict.fromkeys(calls, "")
