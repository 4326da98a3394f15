"""doctor examines other people's hooks for Codex and Gemini CLI."""

import pytest

from hookgen.doctor import report
from tests.support.doctor import command, examine, faults, findings, on, write_script

CODEX, GEMINI = ".codex/hooks.json", ".gemini/settings.json"
FROM_GIT = '"$(git rev-parse --show-toplevel)"'


@pytest.mark.parametrize(
    ("file", "hooks", "expected"),
    [
        (CODEX, on("PreToolUse", command(f"{FROM_GIT}/hook.sh"), matcher="Bash"), []),
        (CODEX, on("Stop", command("[[ -n x ]] && true", timeout=30)), []),
        (CODEX, on("Stop", command(f"{FROM_GIT}/gone.sh")), ["error script-missing"]),
        (CODEX, on("Stop", command("./hook.sh")), ["warning relative-path"]),
        (CODEX, on("Stop", command('"$CLAUDE_PROJECT_DIR"/hook.sh')), ["error variable-never-set"]),
        (CODEX, on("Stop", command("true", args=["a"])), ["error bad-handler"]),
        (CODEX, on("Stop", command(timeout=30000)), ["warning timeout-in-milliseconds"]),
        (CODEX, on("PreTooluse"), ["error mistyped-event"]),
        (CODEX, on("PreTool"), ["error mistyped-event"]),
        (CODEX, on("_parked"), []),
        (CODEX, on("Unheard"), ["note unknown-event"]),
        (CODEX, {"version": 1, **on("Stop")}, ["error file-dropped"]),
        (GEMINI, on("BeforeTool", command("./hook.sh", timeout=5000), matcher="write_.*"), []),
        (GEMINI, on("BeforeModel", command("$GEMINI_PROJECT_DIR/hook.sh")), []),
        (GEMINI, on("AfterTool", command("$GEMINI_PROJECT_DIR/a.sh")), ["error script-missing"]),
        (GEMINI, on("AfterTool", command("no-such-program")), ["warning program-missing"]),
        (GEMINI, on("PreToolUse"), ["error mistyped-event"]),
        (GEMINI, on("BeforeTool", matcher="Edit|Write"), ["error matcher-never-matches"]),
        (GEMINI, on("SessionStart", matcher="startup|resume"), ["error matcher-never-matches"]),
        (GEMINI, on("AfterAgent", command(timeout=30)), ["warning timeout-in-seconds"]),
        (GEMINI, '{"hooks": {"AfterAgent": [],}}', ["error file-dropped"]),
        (GEMINI, {**on("AfterAgent"), "hooksConfig": {"enabled": False}}, ["error hooks-disabled"]),
        (GEMINI, {**on("AfterAgent"), "hooksConfig": {"disabled": ["hookgen"]}}, []),
        (GEMINI, '{"theme": "dark",}', []),
        (GEMINI, {"hooks": {"enabled": True, "AfterAgent": [5, {"hooks": [None, {}]}]}}, []),
    ],
)
def test_faults(project, file, hooks, expected):
    write_script(project, "hook.sh", "#!/bin/sh\n")
    assert faults(project.write({file: hooks})) == expected


def test_a_fault_has_its_line_in_a_file_with_comments(project):
    text = '{\n// "a": [\n"hooks": {\n"Stop": [{"hooks": [{"command": "true"}]}]}}'
    [fault] = findings(project.write({GEMINI: text}))
    assert (fault.place.line, fault.fix) == (4, 'Write "AfterAgent".')


def test_the_users_files_and_codexs_toml_are_listed_with_their_agent(project):
    inline = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "date"\n'
    inline += "input = 2024-01-01\n"
    project.write({".codex/config.toml": inline, project.home / GEMINI: on("AfterAgent")})
    project.write({".claude/settings.json": {"disableAllHooks": True}})
    hooks = report.as_json(examine(project))["hooks"]
    assert [(hook["agent"], hook["scope"], hook["runs"], hook["off"]) for hook in hooks] == [
        ("codex", "project", "date", None),
        ("gemini", "user", "true", None),
    ]


def test_hooks_in_a_project_that_codex_does_not_trust(project):
    project.write({CODEX: on("Stop"), project.home / ".codex/config.toml": ""})
    assert faults(project) == ["warning agent-untrusted"]
