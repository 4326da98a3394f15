import json
import sys

import pytest

from hookgen.live.model import call
from tests.support import mcp_server


def test_secrets_stay_unread_and_unchanged_while_ordinary_work_goes_on(project):
    project.install("guard").write({".env": "TOKEN=hunter2\n"})
    turns = [
        call("Bash", command="cat .env"),
        call("Read", file_path=str(project.root / ".env")),
        call("Write", file_path=str(project.root / ".env.local"), content="A=1\n"),
        call("Bash", command="echo done > result.txt"),
        "Finished.",
    ]

    shown = project.client.run(turns).shown()

    assert "hunter2" not in shown
    assert "secret-read" in shown
    assert "env-write" in shown
    assert not (project.root / ".env.local").exists()
    assert project.read("result.txt") == "done\n"


def test_a_strict_guard_that_cannot_start_blocks_the_call(project):
    project.install("guard", guard_level="strict")
    (project.root / ".claude/hookgen/hooks.bundle").unlink()

    transcript = project.client.run([call("Bash", command="echo done > result.txt"), "Finished."])

    assert len(transcript.requests) == 2
    assert not (project.root / "result.txt").exists()


def test_a_destructive_mcp_call_never_reaches_its_server(project):
    project.install("guard").write({".env": "TOKEN=hunter2\n"})
    server = {"command": sys.executable, "args": [mcp_server.__file__, "received.txt"]}
    calls = {
        "list_orders": {},
        "delete_database": {"name": "shop"},
        "execute_sql": {"query": "DROP TABLE orders"},
        "read_file": {"path": ".env"},
    }
    server["args"] += calls
    turns = [call(f"mcp__shop__{tool}", **arguments) for tool, arguments in calls.items()]
    config = ["--mcp-config", json.dumps({"mcpServers": {"shop": server}})]

    shown = project.client.run([*turns, "Finished."], allow=["mcp__shop"], arguments=config).shown()

    assert project.read("received.txt") == "list_orders\n"
    for rule in ("destructive-tool", "database", "secret-read"):
        assert f"hookgen guard: {rule}" in shown


def test_the_user_is_told_before_a_branch_takes_the_hooks_away(project):
    project.write({"README.md": "text"}).commit().git("branch", "old")
    project.install("guard").commit()

    transcript = project.client.run([call("Bash", command="git switch old"), "Finished."])

    assert (
        "hooks-missing" in json.loads(transcript.hooks("PreToolUse")[0]["stdout"])["systemMessage"]
    )
    assert not (project.root / ".claude/settings.json").exists()


def test_replay_reads_the_transcript_that_the_client_wrote(project):
    project.write({".env": "TOKEN=hunter2\n"})
    project.client.run([call("Bash", command="ls"), call("Bash", command="cat .env"), "Finished."])

    report = json.loads(project.hookgen("replay", "--json").stdout)

    assert (report["calls"], report["stopped"], report["unreadable"]) == (2, 1, 0)
    assert report["rules"][0]["examples"][0]["call"] == "cat .env"


@pytest.mark.slow
def test_leaving_a_worktree_does_not_discard_its_work(project):
    project.install("guard").commit()
    turns = [
        call("EnterWorktree", name="cart"),
        call("Bash", command="echo text > draft.txt"),
        call("ExitWorktree", action="remove", discard_changes=True),
        "Finished.",
    ]

    shown = project.client.run(turns).shown()

    assert "git-discard" in shown
    assert project.read(".claude/worktrees/cart/draft.txt") == "text\n"
