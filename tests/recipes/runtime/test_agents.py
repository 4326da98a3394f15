"""The hooks under other agents, on payloads that the real clients sent."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.agents import launcher
from recipes._runtime import Decision
from recipes._runtime.agents import codex, identify, patch
from tests.support import agents, hooks
from tests.support.agents import fire

each_agent = pytest.mark.parametrize("agent", agents.OTHERS)
BEFORE = {"codex": "PreToolUse", "gemini": "BeforeTool", "copilot": "PreToolUse"}
AFTER = {"codex": "PostToolUse", "gemini": "AfterTool", "copilot": "PostToolUse"}
PROMPT = {"codex": "UserPromptSubmit", "gemini": "BeforeAgent", "copilot": "UserPromptSubmit"}
STOP = {"codex": "Stop", "gemini": "AfterAgent", "copilot": "Stop"}
RESET = {"command": "git reset --hard"}


@pytest.fixture
def shop(project):
    return project.install("guard", "gate", agents=agents.ALL).write({"a.py": "x = 1\n"}).commit()


def patch_of(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def verdict(answer):
    """Copilot's answer is its last line: those before it are shown to the user."""
    return hooks.Answer(answer.status, answer.stdout.rpartition("\n")[2]).decision


@pytest.mark.slow
@each_agent
def test_every_captured_payload_is_read_and_let_through(shop, agent):
    names = [path.stem for path in sorted((agents.PAYLOADS / agent).glob("*.json"))]
    for name in names:
        assert fire(shop, agent, name).silent, name
    assert {one["agent"] for one in shop.log() if one["phase"] == "start"} == {agent}


@pytest.mark.parametrize("path", sorted(agents.PAYLOADS.glob("*/*.json")), ids=str)
def test_an_agent_is_told_by_its_payload(path):
    assert identify(json.loads(path.read_text())) == path.parent.name


def test_claude_codes_payloads_are_its_own_even_with_new_fields():
    payloads = [json.loads(path.read_text()) for path in hooks.PAYLOADS.glob("*.json")]
    calls = [one for one in payloads if one.get("hook_event_name") == "PreToolUse"]
    payloads += [{**one, "timestamp": "now", "turn_id": "1"} for one in calls]
    payloads += [{"tool_name": "Bash", "tool_input": RESET}, {}, [1]]
    assert {identify(payload) for payload in payloads} == {"claude"}


UNKNOWN = {
    "cursor": {"cursor_version": "3.1", "hook_event_name": "preToolUse", "tool_name": "Shell"},
    "unknown": {"timestamp": "now", "tool_use_id": "1", "tool_name": "create_file"},
}


@pytest.mark.parametrize("agent", UNKNOWN)
def test_an_unknown_agent_gets_no_answer(shop, agent):
    for fields in ({}, {"tool_name": "Read"}, {"tool_name": "Bash", "tool_input": RESET}):
        payload = {"cwd": "", "tool_input": {"filePath": ".env"}, **UNKNOWN[agent], **fields}
        raw = b"\xef\xbb\xbf" + json.dumps(payload).encode()
        assert shop.fire("PreToolUse", tool_name="Bash", raw=raw).silent
    assert shop.log()[0]["agent"] == agent


@each_agent
def test_a_question_becomes_a_denial_where_a_hook_cannot_ask(shop, agent):
    shop.write({"a.py": "x = 2\n"})
    answer = fire(shop, agent, f"{BEFORE[agent]}-shell", tool_input=RESET)
    assert verdict(answer) == ("ask" if agent == "copilot" else "deny")
    assert ("Tell the user" in answer.reason) == (agent != "copilot")


@each_agent
def test_unreadable_input_is_not_let_through(shop, agent):
    answer = fire(shop, agent, f"{BEFORE[agent]}-shell", tool_input={"command": ["ls"]})
    assert verdict(answer) == ("ask" if agent == "copilot" else "deny")


@pytest.mark.parametrize(
    "last",
    [
        ["*** Add File: .env.local", "+A=1"],
        ["  *** Add File: sub/../.env.local ", "+A=1"],
        ["*** Update File: a.py", "*** Move to: .env", "@@", "-x = 1", "+x = 2"],
        ["*** Delete File: .claude/settings.json"],
    ],
)
def test_the_last_file_of_a_patch_is_guarded_too(shop, last):
    text = patch_of("*** Add File: b.py", "+y = 2", *last)
    assert fire(shop, "codex", "PreToolUse-patch-add", tool_input={"command": text}).decision
    assert verdict(fire(shop, "copilot", "PreToolUse-patch", tool_input=text))


def test_each_file_that_copilot_searches_is_guarded(shop):
    given = {"pattern": "A", "paths": ["a.py", ".env"], "output_mode": "content"}
    assert verdict(
        fire(shop.write({".env": "A=1\n"}), "copilot", "PreToolUse-grep", tool_input=given)
    )


def test_a_command_is_judged_in_the_folder_that_it_runs_in(shop):
    shop.configure(guard={"protect": ["sub/kept.txt"]}).write({"sub/kept.txt": "kept\n"})
    given = {"command": "echo > kept.txt"}
    assert fire(shop, "gemini", "BeforeTool-shell", tool_input=given).silent
    assert fire(
        shop, "gemini", "BeforeTool-shell", tool_input={**given, "dir_path": "sub"}
    ).decision
    outside = {"cwd": str(shop.home), "tool_input": {"command": "echo > code/shop/sub/kept.txt"}}
    assert fire(shop, "codex", "PreToolUse-shell", started_in="sub", **outside).decision == "deny"


@pytest.mark.slow
@each_agent
def test_a_repair_is_checked_although_a_prompt_follows_the_send_back(shop, agent):
    shop.configure(gate={"checks": {"two": {"run": "grep -q 2 a.py || ! echo no two"}}}).commit()

    def stop_after(text, name):
        given = {"command": "sh edit.sh"}
        fire(shop, agent, f"{BEFORE[agent]}-shell", tool_input=given)
        shop.write({"a.py": text})
        fire(shop, agent, f"{AFTER[agent]}-shell", tool_input=given)
        return fire(shop, agent, name)

    shop.write({"a.py": "x = 2\n"}).commit()
    fire(shop, agent, PROMPT[agent])
    first = stop_after("x = 3", STOP[agent])
    assert (first.decision, first.specific) == ("block", {})
    if agent != "codex":
        assert fire(shop, agent, PROMPT[agent], prompt=first.reason, timestamp="later").silent
    assert stop_after("x = 4", f"{STOP[agent]}-again").decision == "block"
    assert not verdict(stop_after("x = 22", f"{STOP[agent]}-again"))


def test_an_own_recipe_sees_each_change_in_claude_codes_terms(shop):
    body = "    return Decision(message=json.dumps([event.tool, event.tool_input]))\n"
    head = "import json\nfrom recipes._runtime import Decision\ndef run(event, options):\n"
    shop.write({"spy/recipe.py": head + body})
    for file, event in (
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
    ):
        settings = shop.json(file)
        handlers = settings["hooks"][event][0]["hooks"]
        own = ((str(shop.root / "spy"), "Write|Edit"),)
        handlers[0] = hooks.changed(handlers[0], own=own)
        assert launcher.parse(handlers[0]).own == own
        shop.write({file: settings})
    text = patch_of("*** Update File: a.py", "@@", "-x = 1", "+x = 2", "*** Add File: b.py", "+y")

    def seen(answer):
        return [json.loads(line) for line in answer.message.splitlines()]

    a, b = str(shop.root / "a.py"), str(shop.root / "b.py")
    assert seen(fire(shop, "codex", "PreToolUse-patch-add", tool_input={"command": text})) == [
        ["Edit", {"file_path": a, "old_string": "x = 1\n", "new_string": "x = 2\n"}],
        ["Write", {"file_path": b, "content": "y\n"}],
    ]
    assert seen(fire(shop, "gemini", "BeforeTool-write")) == [
        ["Write", {"file_path": b, "content": "y = 2\n"}]
    ]


def test_nothing_that_would_void_a_denial_is_sent_to_codex():
    decision = Decision("deny", "No.", terminal="\a", output={"watchPaths": []}, updated_input={})
    assert json.loads(codex.encode("PreToolUse", decision, {})[1]) == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "No.",
        }
    }


def test_background_does_not_hold_up_an_agent_that_would_wait_for_it(project):
    project.install("background").configure(background={"command": "touch ran"})
    raw = json.dumps(agents.captured(project, "copilot", "Stop")).encode()
    answer = project.fire("Stop", alone=True, raw=raw)
    assert (answer.status, "only in Claude Code" in answer.stdout) == (0, True)
    assert not (project.root / "ran").exists()


lines = st.lists(st.text("ab @*+-:é", max_size=8), min_size=1, max_size=4)


@given(kept=lines, old=lines, new=lines)
def test_a_patch_gives_the_text_that_it_makes(kept, old, new):
    marked = [m + line for m, part in ((" ", kept), ("-", old), ("+", new)) for line in part]
    text = patch_of(
        "*** Update File: a", "@@ def", *marked, "*** Add File: b", *marked[-len(new) :]
    )
    edited, added = patch.files(text, "/")

    def joined(*parts):
        return "".join(f"{line}\n" for line in parts)

    assert edited.after(joined(*kept, *old, "end")) == joined(*kept, *new, "end")
    assert (added.path, added.content) == ("/b", joined(*new))
