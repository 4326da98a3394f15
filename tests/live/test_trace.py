import json

import pytest

from hookgen.live.model import call
from tests.support.template import BIN


@pytest.mark.slow
def test_the_log_tells_a_pass_a_block_and_a_timeout_apart(project):
    script = "case $(cat) in *blocked*) echo Not that >&2; exit 2;; *slow*) sleep 60;; esac"
    command = f'"{BIN}/hookgen" trace -- sh "$CLAUDE_PROJECT_DIR/check.sh"'
    handler = {"type": "command", "command": command, "timeout": 3}
    settings = {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}
    project.write({"check.sh": script, ".claude/settings.json": settings})

    run = project.client.run([call("Bash", command=f"touch {n}") for n in ("a", "blocked", "slow")])

    assert "Not that" in run.shown()
    assert not (project.root / "blocked").exists()
    runs = json.loads(project.hookgen("log", "--json").stdout)
    assert [one["decision"] for one in runs] == ["pass", "deny", "killed"]
    assert {(one["hook"], one["tool"]) for one in runs} == {("check.sh", "Bash")}
