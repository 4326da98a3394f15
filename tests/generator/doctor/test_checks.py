from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.doctor import check_commands, lines
from hookgen.doctor.check_handlers import is_allowed
from hookgen.doctor.hooks import Hook, HookFile
from tests.support.doctor import (
    SCRIPT,
    command,
    faults,
    findings,
    group,
    http,
    on,
    write_script,
)

NEVER = ["error matcher-never-matches"]
URL = "https://hooks.example.com/claude"


def test_a_healthy_hook_of_each_type_gives_nothing(project):
    write_script(project, "hook.sh", "#!/usr/bin/env sh\nexit 2\n")
    handlers = [
        command(SCRIPT, timeout=600, onFailure="block", **{"if": "Bash(git *)"}),
        http(URL, headers={"Authorization": "Bearer ${TOKEN}"}, allowedEnvVars=["TOKEN"]),
        {"type": "mcp_tool", "server": "scan", "tool": "check", "input": {"a": "${tool_input}"}},
        {"type": "prompt", "prompt": "Is this safe? $ARGUMENTS", "model": "haiku"},
        {"type": "agent", "prompt": "Is this tested? $ARGUMENTS", "timeout": 120},
    ]
    allowed = {"allowedHttpHookUrls": [f"{URL}*"], "httpHookAllowedEnvVars": ["TOKEN"]}
    assert faults(project, {**on("PreToolUse", *handlers, matcher="Bash"), **allowed}) == []


@pytest.mark.parametrize(
    ("event", "matcher", "expected"),
    [
        *(("PreToolUse", one, []) for one in ["", "*", ".*", "Edit|Write", "Edit, Write", "Task"]),
        *(
            ("PreToolUse", one, [])
            for one in ["^Notebook", "mcp__a__.*", "mcp__a-b__c", "(?<n>Bash)"]
        ),
        *(("PreToolUse", one, NEVER) for one in ["bash", "mcp__memory", "mcp__a-b", "MultiEdit"]),
        *(("PreToolUse", one, NEVER) for one in ["Bash(git *)", "Bash:git", "*.py", "(?i)bash"]),
        *(
            ("PreToolUse", one, NEVER)
            for one in ["^bash$", "Edit Write", 'tool == "Bash"', "Wirte"]
        ),
        ("PreToolUse", "Edit|write", ["warning matcher-never-matches"]),
        ("PreToolUse", "Edit|MultiEdit", ["note matcher-never-matches"]),
        ("PreToolUse", "(Edit|(Read|Write))|Bash:git", ["warning matcher-never-matches"]),
        ("PreToolUse", "Teleport", ["note matcher-unknown"]),
        ("PreToolUse", ".*delete.*", ["note matcher-unknown"]),
        ("SessionStart", "startup|compact", []),
        ("SessionStart", "Startup", NEVER),
        ("SessionStart", "Bash", NEVER),
        ("Notification", "quota_reached", ["note matcher-unknown"]),
        ("SubagentStop", "my-reviewer", []),
        ("FileChanged", ".envrc|.env", []),
        ("Stop", "*", []),
        ("Stop", "Bash", ["warning matcher-ignored"]),
        ("UserPromptSubmit", "deploy", ["warning matcher-ignored"]),
    ],
)
def test_matchers(project, event, matcher, expected):
    assert faults(project, on(event, matcher=matcher)) == expected


@pytest.mark.parametrize(("matcher", "fix"), [("bash", '"Bash"'), ("mcp__a", '"mcp__a__.*"')])
def test_a_dead_matcher_gets_the_right_spelling(project, matcher, fix):
    assert fix in findings(project, on("PreToolUse", matcher=matcher))[0].fix


@pytest.mark.parametrize(
    ("event", "handler", "expected"),
    [
        ("SessionStart", http(URL), ["error handler-type"]),
        ("Notification", {"type": "prompt", "prompt": "?"}, ["error handler-type"]),
        ("Stop", command(**{"if": "Bash(*)"}), ["error if-never-holds"]),
        ("Stop", command(timeout=5000), ["warning timeout-in-milliseconds"]),
        ("Stop", command(timeout=1800), []),
        ("PreToolUse", command("exit 2", **{"async": True}), ["error async-cannot-block"]),
        ("PreToolUse", command(SCRIPT, **{"async": True}), ["error async-cannot-block"]),
        ("PreToolUse", command(SCRIPT, asyncRewake=True), ["error async-cannot-block"]),
        ("PreToolUse", command("date", **{"async": True}), ["note async-cannot-block"]),
        ("Stop", command(SCRIPT, asyncRewake=True), []),
        ("Stop", command("date", **{"async": True}), []),
        ("PostToolUse", command(SCRIPT, **{"async": True}), []),
    ],
)
def test_handler_fields(project, event, handler, expected):
    write_script(project, "hook.sh", "#!/bin/sh\ngrep -q rm && exit 2\n")
    assert faults(project, on(event, handler)) == expected


@pytest.mark.parametrize(
    ("settings", "listed", "expected"),
    [
        ({"allowedHttpHookUrls": []}, ["TOKEN"], "error url-not-allowed"),
        ({"allowedHttpHookUrls": ["https://other.example/*"]}, ["TOKEN"], "error url-not-allowed"),
        ({}, [], "error header-variable-not-allowed"),
        ({"httpHookAllowedEnvVars": ["OTHER"]}, ["TOKEN"], "error header-variable-not-allowed"),
    ],
)
def test_http_allowlists(project, settings, listed, expected):
    handler = http(URL, headers={"Authorization": "Bearer $TOKEN"}, allowedEnvVars=listed)
    assert faults(project, {**on("Stop", handler), **settings}) == [expected]


def test_allowlists_add_up_across_files(project):
    project.write({".claude/settings.local.json": {"allowedHttpHookUrls": ["http://localhost:*"]}})
    assert faults(project, {**on("Stop", http(URL)), "allowedHttpHookUrls": [URL]}) == []


@pytest.mark.parametrize(
    ("url", "pattern", "allowed"),
    [
        ("https://HOOKS.example.com./a", "https://hooks.example.com/*", True),
        ("http://localhost:8080/a", "http://localhost:*", True),
        ("https://a.example.com/x", "https://*.example.com/*", True),
        ("https://a.example.com:8443/x", "*", True),
        ("https://other.example/.example.com/", "https://*.example.com/*", False),
        ("http://hooks.example.com/a", "https://hooks.example.com/*", False),
    ],
)
def test_url_patterns(url, pattern, allowed):
    assert is_allowed(url, pattern) == allowed


@pytest.mark.parametrize(
    ("handler", "expected"),
    [
        (command('bash -e "${CLAUDE_PROJECT_DIR}/plain.sh"'), []),
        (command("python3", args=["-u", "${CLAUDE_PROJECT_DIR}/plain.sh"]), []),
        (command('cd "$CLAUDE_PROJECT_DIR" && ./hook.sh >> log.txt 2>&1'), []),
        (command("sh", args=["-c", SCRIPT]), []),
        (command('"$(git rev-parse --show-toplevel)/gone.sh"'), ["error script-missing"]),
        (command("python3 -m gone.py; python3 -c 'import gone.py'; echo ./gone.sh"), []),
        (command("command -v gone && gone"), []),
        (command("chmod +x /gone.sh && /gone.sh"), []),
        (command('case "$1" in a/b) date;; esac'), []),
        (command("C:/tools/gone.exe", shell="powershell"), []),
        (command('"$CLAUDE_PROJECT_DIR"/gone.sh'), ["error script-missing"]),
        (command("A=1 python3 ~/gone.py"), ["error script-missing"]),
        (command("date | sh -c '\"$CLAUDE_PROJECT_DIR\"/gone.sh'"), ["error script-missing"]),
        (command("python3", args=["${CLAUDE_PROJECT_DIR}/gone.py"]), ["error script-missing"]),
        (command("/gone.sh || true"), ["warning script-missing"]),
        (command("[ -x /gone.sh ] && /gone.sh"), ["note script-missing"]),
        (command("node_modules/.bin/gone"), ["warning script-missing"]),
        (command('"$CLAUDE_PROJECT_DIR"/plain.sh'), ["error script-not-executable"]),
        (command('"$CLAUDE_PROJECT_DIR"/crlf.sh'), ["error script-crlf"]),
        (command('sh "$CLAUDE_PROJECT_DIR"/crlf.sh'), ["warning script-crlf"]),
        (command('python3 "$CLAUDE_PROJECT_DIR"/crlf.sh'), []),
        (command('"$CLAUDE_PROJECT_DIR"/ignored.sh'), ["warning script-ignored"]),
        (command("./hook.sh"), ["warning relative-path"]),
        (command("sh hook.sh"), ["warning relative-path"]),
        (command("$CLAUDE_PROJECT_DIR/hook.sh"), ["warning unquoted-path"]),
        (command("no-such-program --fix"), ["warning program-missing"]),
        (command('"$CLAUDE_PROJECT_DIR"/odd.sh'), ["warning program-missing"]),
        (command("python3 hook.py", args=[]), ["error program-missing"]),
        (command("$CLAUDE_PROJECT_DIR/hook.sh", args=[]), ["error variable-not-expanded"]),
        (command("sh", args=["${HOME}/hook.sh"]), ["error variable-not-expanded"]),
        (command("'$CLAUDE_PROJECT_DIR/hook.sh'"), ["error variable-not-expanded"]),
        (command('cat "$CLAUDE_TOOL_FILE_PATH"'), ["error variable-never-set"]),
        (command('echo "$TOOL_INPUT"'), ["error variable-never-set"]),
        (command('"${CLAUDE_PLUGIN_ROOT}"/hook.sh'), ["error variable-never-set"]),
        (command('echo A=1 >> "$CLAUDE_ENV_FILE"'), ["error variable-never-set"]),
        (command('"$CLAUDE_PROJECT_DIR"/myth.sh'), ["warning variable-never-set"]),
        (command('FILE_PATH=$(cat); echo "$FILE_PATH" "$MY_TOKEN" "$CLAUDE_EFFORT"'), []),
        (command('read -r FILE; echo "$FILE"'), []),
        (command("timeout 5 nice -n 5 /gone.sh"), ["error script-missing"]),
        (command("hookgen trace -- /gone.sh"), ["error script-missing"]),
        (command('H="$CLAUDE_PROJECT_DIR"; python3 "$H/gone.py"'), ["error script-missing"]),
        (command('"${CLAUDE_PROJECT_DIR:-.}"/gone.sh'), ["error script-missing"]),
        (command("uv run --with rich /gone.py"), ["error script-missing"]),
        (command("uv run gone --fix; uv run python -m gone"), []),
        (command('file=$(no-such-jq .a); echo "$file"'), ["warning program-missing"]),
        (command("if true; then /gone.sh; fi"), ["note script-missing"]),
        (command("bash -c '[[ -x /gone.sh ]] && /gone.sh'"), ["note script-missing"]),
        (command("say() { date; }; say; /*/gone.sh; ~gone/a.sh; $OTHER/a.sh"), []),
        (command('cd "$(pwd)" && ./gone.sh'), []),
        (command("cat <<END\n./gone.sh\nEND"), []),
        (command("/gone.sh 'unclosed"), []),
        (command("sh", args=["${user_config.folder}/gone.sh"]), []),
    ],
    ids=lambda value: value["command"] if isinstance(value, dict) else "",
)
def test_commands(project, handler, expected):
    for name in ("hook.sh", "ignored.sh"):
        write_script(project, name, "#!/bin/sh\n# $CLAUDE_TOOL_NAME is a myth\n")
    write_script(project, project.bin / "uv", "#!/bin/sh\n")
    write_script(project, "crlf.sh", "#!/bin/sh\r\n")
    write_script(project, "odd.sh", "#!/usr/bin/env no-such-program\n")
    write_script(project, "myth.sh", '#!/bin/sh\ncat "$CLAUDE_FILE_PATHS"\n')
    project.write({"plain.sh": "true\n", ".gitignore": "ignored.sh\n"})
    assert faults(project, on("PostToolUse", handler)) == expected


@pytest.mark.parametrize(("event", "expected"), [("SessionStart", []), ("Stop", ["relative-path"])])
def test_a_relative_path_is_safe_before_any_cd(project, event, expected):
    write_script(project, "hook.sh", "#!/bin/sh\n")
    assert [one.id for one in findings(project, on(event, command("./hook.sh")))] == expected


@pytest.fixture
def sh_is(project, monkeypatch):
    return lambda name: monkeypatch.setattr(check_commands, "SH", str(project.bin / name))


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ('[[ -n "$A" ]] && date', "error"),
        ("if [ a == b ]; then date; fi", "error"),
        ('cat <<< "$A"', "error"),
        ("cat <(date)", "error"),
        ("a=(1 2); date", "error"),
        ('echo "${A//a/b}"', "error"),
        ("sh -c '[[ -n a ]]'", "error"),
        ("date &> /dev/null", "warning"),
        ("date &> /dev/null; sh -c 'source a'", "error"),
        ("bash -c '[[ -n a ]]'", None),
        ('[ "${A:-a}" = "${B##*/}" ] && echo "[[ $((1 + 1)) ]]" 2>&1', None),
    ],
)
def test_syntax_that_dash_lacks(project, sh_is, line, level):
    sh_is("dash")
    assert faults(project, on("Stop", command(line))) == [f"{level} needs-bash"] * bool(level)
    sh_is("bash")
    assert faults(project) == ["warning needs-bash"] * bool(level)


@pytest.mark.parametrize(
    ("first_line", "runner", "numbers"),
    [
        ("#!/bin/sh", "", [3]),
        ("#!/usr/bin/env sh", "", [3]),
        ("#!/bin/bash", "sh ", [3]),
        ("#!/bin/bash", "", []),
        ("#!/bin/sh", "bash ", []),
    ],
)
def test_a_bash_script_that_sh_runs(project, first_line, runner, numbers):
    write_script(project, "hook.sh", f"{first_line}\n# [[ a ]]\n[[ -n a ]] && exit 2\n")
    found = findings(project, on("Stop", command(runner + SCRIPT)))
    assert [(one.id, one.place.line) for one in found] == [("needs-bash", n) for n in numbers]


@given(st.lists(st.text("a /'\"$\\;|&#<({}~\n", max_size=6), max_size=5))
def test_arguments_reach_the_program_as_they_are_written(arguments):
    source = HookFile(Path("settings.json"), "project")
    hook = Hook(source, (), "Stop", "", command("a", args=arguments))
    [call] = lines.HookLine(hook, Path("/"), {}).parsed.calls
    assert call.args == arguments


def test_an_unquoted_path_is_an_error_where_it_has_a_space(new_project):
    project = new_project("my shop")
    write_script(project, "hook.sh", "#!/bin/sh\n")
    assert faults(project, on("Stop", command("$CLAUDE_PROJECT_DIR/hook.sh"))) == [
        "error unquoted-path"
    ]
    assert faults(project, on("Stop", command("${CLAUDE_PROJECT_DIR}/hook.sh", args=[]))) == []


def test_a_path_from_the_authors_machine_gets_the_portable_spelling(project):
    write_script(project, ".claude/hooks/a.sh", "#!/bin/sh\n")
    [finding] = findings(project, on("Stop", command("/Users/dev/shop/.claude/hooks/a.sh")))
    assert finding.fix.endswith("${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh")


def test_a_variable_from_the_settings_is_set(project):
    hooks = on("Stop", command('echo "$CLAUDE_MODEL"'))
    assert faults(project, {**hooks, "env": {"CLAUDE_MODEL": "mine"}}) == []


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (group(command(SCRIPT), matcher="Write"), ["warning duplicate-hook"]),
        (group(command("${CLAUDE_PROJECT_DIR}/hook.sh", args=[])), ["warning duplicate-hook"]),
        (group(command(SCRIPT), matcher="Bash"), []),
        (group(command(f"{SCRIPT} --strict"), matcher="Write"), []),
        (group(command(SCRIPT, **{"if": "Write(*.py)"}), matcher="Write"), []),
    ],
)
def test_duplicates(project, second, expected):
    write_script(project, "hook.sh", "#!/bin/sh\n")
    first = group(command(SCRIPT), matcher="Edit|Write")
    assert faults(project, {"hooks": {"PreToolUse": [first, second]}}) == expected
