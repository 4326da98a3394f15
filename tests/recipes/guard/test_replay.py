"""`hookgen replay`. The commands in these transcripts are data, and are never run."""

import json
import re
import tracemalloc
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from recipes._runtime import Event
from recipes.guard.replay import Transcripts
from tests.support.credentials import samples
from tests.support.terminal import Terminal


def entry(cwd, command, days_ago=0, session="first", tool="Bash"):
    given = {"command": command} if isinstance(command, str) else command
    block = {"type": "tool_use", "id": str(uuid.uuid4()), "name": tool, "input": given}
    moment = datetime.now(UTC) - timedelta(days=days_ago)
    fields = {"type": "assistant", "cwd": str(cwd), "sessionId": session}
    time = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return json.dumps({**fields, "timestamp": time, "message": {"content": [block]}})


def record(project, started_in, lines, name="first.jsonl"):
    path = project.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(started_in)) / name
    project.write({path: "\n".join(lines) + "\n"})
    return path


def replay(project, *arguments):
    return json.loads(project.hookgen("replay", "--json", *arguments).stdout)


def counts(report):
    return [(tally["rule"], tally["decision"], tally["count"]) for tally in report["rules"]]


def test_it_works_before_init_and_runs_nothing(project):
    commands = ["touch made", "npm publish", "npm publish", "cargo publish", "git push -f \x1b[2J"]
    record(project, project.root, [entry(project.root, command) for command in commands])
    before = project.snapshot()

    screen = project.hookgen("replay").stdout

    assert "would have stopped 4 of 5 calls in 1 conversation" in screen
    assert screen.index("publish (ask): 3 calls") < screen.index("git-force-push (ask): 1 call")
    assert screen.count("npm publish") == 1
    assert "hookgen init" in screen
    assert "\x1b" not in screen
    assert project.snapshot() == before


def test_the_generated_folder_applies_house_rules_and_masks_secrets(project):
    rules = [
        {"command": "pip", "id": "use-uv"},
        {"paths": ["a.txt"], "decision": "warn", "id": "mind-a"},
    ]
    project.install("guard").configure(guard={"rules": rules})
    project.write({"api/.env": "INDEX_TOKEN=x7Kq92LmZp\n"})
    key = samples()["anthropic-key"]
    write = {"file_path": "a.txt", "content": "hunter2"}
    lines = [f"pip install {key} x7Kq92LmZp", "DB_PASSWORD=hunter2 pip list"]
    lines = [entry(project.root, line) for line in lines]
    record(project, project.root, [*lines, entry(project.root, write, tool="Write")])

    output = project.run("python3", ".claude/hookgen", "replay", "--json").stdout

    report = json.loads(output)
    assert counts(report) == [("use-uv", "deny", 2), ("mind-a", "warn", 1)]
    assert (report["stopped"], report["enabled"]) == (2, True)
    assert key[20:] not in output
    assert "hunter2" not in output
    assert "x7Kq92LmZp" not in output


def test_it_takes_subfolders_worktrees_and_subagents_once_and_no_neighbour(project):
    project.commit().git("worktree", "add", "../elsewhere")
    root, first = project.root, entry(project.root, "npm publish")
    record(project, root, [first])
    record(project, root, [first], "forked.jsonl")
    record(project, root, [entry(root, "npm publish")], "first/subagents/agent-a.jsonl")
    for folder in (root / "api", root.parent / "elsewhere", root.parent / "shop-old"):
        record(project, folder, [entry(folder, "npm publish", session=folder.name)])
    report = replay(project)
    assert (report["conversations"], report["calls"]) == (3, 4)


def test_since_leaves_out_older_calls_and_damaged_lines_are_counted(project):
    root = project.root
    damaged = [entry(root, "ls")[:-9], '["tool_use"]', entry(root, {}), entry(root, [1])]
    record(project, root, [entry(root, "npm publish", 40), *damaged, entry(root, "reboot", 2)])
    report = replay(project, "--since", "30d")
    assert (counts(report), report["unreadable"]) == ([("system", "ask", 1)], 4)
    assert project.hookgen("replay", "--since", "soon", check=False).returncode == 2


def test_a_terminal_shows_progress_and_where_nothing_was_found(project):
    record(project, project.root, ["{}"])
    terminal = Terminal(project, "replay")
    assert terminal.finish() == 0
    assert b"Reading transcript 1 of 1" in terminal.raw
    assert terminal.text.startswith("Found no past conversations")


@pytest.mark.slow
def test_100_mb_are_read_in_bounded_memory(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project.home / ".claude"))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    lines = [entry(project.root, "echo " + "a" * 100_000) for _ in range(1000)]
    path = record(project, project.root, lines)
    tracemalloc.start()
    count = sum(1 for _ in Transcripts(Event("", {"cwd": str(project.root)}), 0).calls())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    path.unlink()
    assert count == 1000
    assert peak < 5_000_000
