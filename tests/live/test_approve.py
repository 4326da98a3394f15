import json
import subprocess
import threading

import pytest

from hookgen.live.model import ScriptedModel, call

pytestmark = pytest.mark.slow


def test_only_a_listed_command_runs(project):
    asks = {"command": "touch d", "decision": "ask", "reason": "Look first."}
    project.install("approve", "guard")
    project.configure(approve={"commands": ["touch"]}, guard={"rules": [asks]})
    lines = ["touch a", "touch b && mkdir c", "touch d", "touch e > f"]
    turns = [call("Bash", command=line) for line in lines]
    project.client.run(turns, allow=(), arguments=["--permission-mode", "default"])
    assert [name for name in "abcdef" if (project.root / name).exists()] == ["a"]


def test_a_plan_is_approved(project):
    """The client offers ExitPlanMode only to a host that could answer. This one never does."""
    project.install("approve", "guard").configure(approve={"tools": ["ExitPlanMode"]})
    options = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
    options += ["--permission-mode=plan", "--permission-prompt-tool=stdio"]
    prompt = {"type": "user", "message": {"role": "user", "content": "go"}}
    answered = threading.Event()
    with (
        ScriptedModel([call("ExitPlanMode"), lambda _: answered.set() or "done"]) as model,
        subprocess.Popen(
            [project.client.binary, *options],
            cwd=project.root,
            env=project.client.environment(model.url),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        ) as client,
    ):
        client.stdin.write(json.dumps(prompt).encode() + b"\n")
        client.stdin.flush()
        answered.wait(60)
    assert "User has approved" in json.dumps(model.requests[-1]["messages"])
