"""For each fault: doctor reports it and the real client shows it; once mended, neither does.

Starting the client is slow, so faults that cannot affect each other share one run.
"""

import json
import shlex

import pytest

from hookgen.live.model import call
from tests.support import mcp_server, receiver
from tests.support.doctor import (
    DENY,
    SCRIPT,
    SETTINGS,
    command,
    faults,
    group,
    http,
    managed_folder,
    on,
    prints,
    write_script,
)

pytestmark = pytest.mark.slow

MARK = 'touch "$CLAUDE_PROJECT_DIR"/ran"$1"'
TOUCH = call("Bash", command="touch done")


def hook_ran(project, turns=(TOUCH,), client=None, **options):
    (project.root / "ran").unlink(missing_ok=True)
    transcript = (client or project.client).run(turns, **options)
    assert transcript.requests, transcript.stderr
    return (project.root / "ran").exists()


def ids(project, settings=None, **options):
    return [fault.split()[1] for fault in faults(project, settings, **options)]


def before_bash(handler):
    return on("PreToolUse", handler, matcher="Bash")


@pytest.fixture
def project(new_project):
    project = new_project("my shop")
    write_script(project, "hook.sh", f"#!/bin/sh\n{MARK}\n")
    write_script(project, "crlf.sh", f"#!/bin/sh\r\n{MARK}\n")
    return project.write({"plain.sh": f"#!/bin/sh\n{MARK}\n", "api/a.py": ""})


def together(*settings):
    events = {}
    for event, groups in (item for one in settings for item in one["hooks"].items()):
        events[event] = events.get(event, []) + groups
    return {"hooks": events}


NEVER_RUN = {
    "mistyped-event": on("preToolUse", command(SCRIPT)),
    "wrong-nesting": {"hooks": {"Stop": [command(SCRIPT)]}},
    "bad-handler": on("Stop", command(SCRIPT, timeout="5")),
    "if-never-holds": on("Stop", command(SCRIPT, **{"if": "Bash(*)"})),
    "script-missing": before_bash(command(SCRIPT + "x")),
    "script-not-executable": before_bash(command(SCRIPT.replace("hook", "plain"))),
    "script-crlf": before_bash(command(SCRIPT.replace("hook", "crlf"))),
    "unquoted-path": before_bash(command("${CLAUDE_PROJECT_DIR}/hook.sh")),
    "program-missing": before_bash(command("sh hook.sh", args=[])),
    "variable-not-expanded": before_bash(command("$CLAUDE_PROJECT_DIR/hook.sh", args=[])),
    "variable-never-set": before_bash(command(f'[ -n "$CLAUDE_TOOL_NAME" ] && {MARK}')),
}


def test_hooks_that_never_run_beside_one_that_does(project):
    healthy = before_bash(command(f"{SCRIPT} -healthy"))
    assert ids(project, healthy) == []
    for id, settings in NEVER_RUN.items():
        assert ids(project, settings) == [id]

    assert not hook_ran(project.write({SETTINGS: together(healthy, *NEVER_RUN.values())}))
    assert (project.root / "ran-healthy").exists()


def test_hooks_that_are_disabled(project):
    settings = {**before_bash(command(SCRIPT)), "disableAllHooks": True}
    assert ids(project, settings) == ["hooks-disabled"]
    assert not hook_ran(project)


def test_a_line_in_bash_runs_only_where_sh_is_bash(project):
    [fault] = faults(project, on("Stop", command(f"[[ -n a ]] && {MARK}", shell="bash")))
    assert fault == ("warning needs-bash" if hook_ran(project, []) else "error needs-bash")


def test_matchers(project):
    matchers = ["Bash", "^Bash$", "Edit, Bash", "Ba.*", "(?<n>Bash)", "bash", "^bash$", "Edit Bash"]
    matchers += ["Bash(touch *)", "Bash:touch", "*.py", "(?i)bash", "Shell", 'tool == "Bash"']
    groups = [group(command(f"touch ran-{n}"), matcher=one) for n, one in enumerate(matchers)]
    project.write({SETTINGS: {"hooks": {"PreToolUse": groups}}}).client.run([TOUCH])

    for n, one in enumerate(groups):
        healthy = faults(project, {"hooks": {"PreToolUse": [one]}}) == []
        assert healthy == (project.root / f"ran-{n}").exists(), one["matcher"]


def test_the_name_of_an_mcp_server_alone(project):
    alone = on("PreToolUse", command(SCRIPT), matcher="mcp__memory")
    whole = on("PreToolUse", command(f"{SCRIPT} -whole"), matcher="mcp__memory__.*")
    assert (ids(project, alone), ids(project, whole)) == (["matcher-never-matches"], [])

    servers = {
        "mcpServers": {
            "memory": {"command": "python3", "args": [mcp_server.__file__, "log", "save"]}
        }
    }
    options = {"arguments": ["--mcp-config", json.dumps(servers)], "allow": ["mcp__memory__save"]}
    project.write({SETTINGS: together(alone, whole)})
    assert not hook_ran(project, [call("mcp__memory__save")], **options)
    assert (project.root / "ran-whole").exists()


def test_hooks_that_run_but_not_as_written(project):
    ignored = on("Stop", command(f"{SCRIPT} -matcher"), matcher="Edit")
    in_seconds = on("Stop", command(f"sleep 1.2; {MARK}", timeout=1000))
    assert ids(project, together(ignored, in_seconds)) == [
        "matcher-ignored",
        "timeout-in-milliseconds",
    ]
    assert hook_ran(project, [])
    assert (project.root / "ran-matcher").exists()


def test_managed_hooks_only(project):
    policy = {"allowManagedHooksOnly": True}
    assert faults(project, {**on("Stop", command(SCRIPT)), **policy})[0].startswith("warning")
    assert hook_ran(project, [])

    project.write({managed_folder(project) / "managed-settings.json": policy})
    assert faults(project) == ["error managed-hooks-only"]
    assert not hook_ran(project, [], arguments=["--managed-settings", json.dumps(policy)])


def test_a_start_in_a_subfolder(project):
    marks = command(f"touch {shlex.quote(str(project.root))}/ran")
    assert ids(project, on("Stop", marks), cwd="api") == ["subfolder"]
    client = project.client
    client.project = project.root / "api"
    assert not hook_ran(project, [], client)


def test_a_relative_path_breaks_after_cd(project):
    starting = on("SessionStart", command("./hook.sh -start"))
    assert ids(project, starting) == []
    stopping = on("Stop", command("./hook.sh"))
    compacting = on("SessionStart", command("./hook.sh"), matcher="compact")
    assert ids(project, together(starting, stopping, compacting)) == ["relative-path"] * 2

    prompts = [
        {"type": "user", "message": {"role": "user", "content": t}} for t in ("go", "/compact")
    ]
    transcript = project.client.run(
        [call("Bash", command="cd api"), "done", "<summary>Moved.</summary>"],
        "".join(f"{json.dumps(prompt)}\n" for prompt in prompts),
        arguments=["--input-format", "stream-json"],
    )

    assert [hook["exit_code"] for hook in transcript.hooks("SessionStart")] == [0, 127, 127]
    assert [hook["exit_code"] for hook in transcript.hooks("Stop")] == [127]


def test_an_ignored_script_is_not_in_a_worktree(project):
    project.write({".gitignore": "hook.sh\n"})
    assert ids(project, on("SessionStart", command(SCRIPT))) == ["script-ignored"]
    transcript = project.commit().client.run([], arguments=["--worktree", "other"])
    assert [hook["exit_code"] for hook in transcript.hooks("SessionStart")] == [127]


def test_a_handler_type_that_the_event_does_not_take(project):
    with receiver.listening() as (url, posts):
        hooks = on("SessionStart", http(url), {"type": "prompt", "prompt": "Ready?"})
        assert ids(project, hooks) == ["handler-type"] * 2
        assert project.client.run([]).asides == posts == []


ALLOWING = [
    "{url}",
    "*",
    "http://127.0.0.1:*",
    "{origin}/*",
    "{origin}",
    "http://127.0.0.1*",
    "http://*/hook",
    "*://127.0.0.1:*",
]
NOT_ALLOWING = [
    "http://127.0.0.1/*",
    "https://127.0.0.1:*",
    "127.0.0.1:*",
    "{origin}/other",
    "{origin}/",
    "http://127.*.1/hook",
    "*/hook",
    "*127.0.0.1*",
    "http://*:1",
]


@pytest.mark.parametrize("patterns", [*([one] for one in ALLOWING), NOT_ALLOWING], ids=str)
def test_allowed_urls(project, patterns):
    with receiver.listening() as (url, posts):
        allowed = [one.format(url=url, origin=url.removesuffix("/hook")) for one in patterns]
        found = ids(project, {**on("Stop", http(url)), "allowedHttpHookUrls": allowed})
        project.client.run([])
    assert (found, len(posts)) == (
        (["url-not-allowed"], 0) if patterns is NOT_ALLOWING else ([], 1)
    )


def test_header_variables(project):
    names = ["LISTED", "NOT_BY_HOOK", "NOT_BY_SETTINGS"]
    with receiver.listening() as (url, posts):
        headers = {"Probe": " ".join(f"${name}" for name in names)}
        handler = http(url, headers=headers, allowedEnvVars=["LISTED", "NOT_BY_SETTINGS"])
        settings = {**on("Stop", handler), "httpHookAllowedEnvVars": names[:2]}
        assert ids(project, settings) == ["header-variable-not-allowed"] * 2
        project.env.update({name: name.lower() for name in names})
        project.client.run([])
    assert "Probe: listed\n" in posts[0]


def test_duplicates(project):
    same = on("SessionStart", command(SCRIPT), command(SCRIPT))
    respelled = on("Stop", command(SCRIPT), command('"${CLAUDE_PROJECT_DIR}/hook.sh"'))
    assert ids(project, together(same, respelled)) == ["duplicate-hook"] * 2
    transcript = project.client.run([])
    assert [len(transcript.hooks(event)) for event in ("SessionStart", "Stop")] == [1, 2]


@pytest.mark.parametrize("line", [prints({"hookSpecificOutput": DENY}), "echo Blocked >&2; exit 2"])
def test_a_refusal_that_blocks(project, line):
    assert ids(project, before_bash(command(line)), run_hooks=True) == []
    project.client.run([TOUCH])
    assert not (project.root / "done").exists()


def test_refusals_that_do_not_block(project):
    handlers = [
        ("async-cannot-block", command("echo Blocked >&2; exit 2", **{"async": True})),
        ("exit-1-does-not-block", command("echo Blocked >&2; exit 1")),
        ("text-around-json", command(f"echo Hello; {prints({'hookSpecificOutput': DENY})}")),
        ("decision-misplaced", command(prints({"permissionDecision": "deny"}))),
        ("decision-misplaced", command(prints({"decision": "deny"}))),
        (
            "decision-misplaced",
            command(prints({"hookSpecificOutput": {"permissionDecision": "deny"}})),
        ),
    ]
    for id, handler in handlers:
        assert ids(project, before_bash(handler), run_hooks=True) == [id]
    project.write({SETTINGS: together(*(before_bash(handler) for _, handler in handlers))})
    project.client.run([TOUCH])
    assert (project.root / "done").exists()


def test_an_installed_plugin_is_found_where_the_client_runs_it(project):
    entries = {
        "name": "shop",
        "owner": {"name": "Dev"},
        "plugins": [{"name": "a", "source": "./a"}],
    }
    project.write({"m/.claude-plugin/marketplace.json": entries})
    project.write({"m/a/.claude-plugin/plugin.json": {"name": "a", "version": "1.0.0"}})
    project.write({"m/a/hooks/hooks.json": on("Stop", command(SCRIPT))})
    project.client.command("plugin", "marketplace", "add", "./m")
    project.client.command("plugin", "install", "a@shop")

    assert ids(project, on("Stop", command(SCRIPT))) == ["duplicate-hook"]
    assert len(project.client.run([]).hooks("Stop")) == 2
