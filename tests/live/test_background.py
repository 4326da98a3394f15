import json
import subprocess

import pytest

from hookgen.live.model import ScriptedModel, call
from tests.support.checks import noted, runs
from tests.support.waiting import until

pytestmark = pytest.mark.slow

STREAMS = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]


def finished(project):
    ends = [line for line in project.log() if line["phase"] == "end"]
    steps = [line["recipes"][0] for line in ends if line["recipes"]]
    return [step.get("rule") for step in steps if step["recipe"] == "background"]


def test_an_idle_claude_is_woken_by_a_failure_but_not_for_ever(project):
    check = noted(
        "e2e", 'until test -e "$HOME/go"; do sleep 0.05; done; echo cart is empty; test ! -e a.py'
    )
    project.install("background", "gate").configure(background={"checks": {"e2e": check}}).commit()
    script = (turn for n in range(9) for turn in (call("Bash", command=f"echo {n} > a.py"), "done"))
    with (
        ScriptedModel(script) as model,
        # Plain -p would wait for the hook. With its input held open the client idles, as it does
        # for a person.
        subprocess.Popen(
            [project.client.binary, *STREAMS, "--allowedTools", "Bash"],
            cwd=project.root,
            env=project.client.environment(model.url),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as client,
    ):
        prompt = {"type": "user", "message": {"role": "user", "content": "go"}}
        print(json.dumps(prompt), file=client.stdin, flush=True)
        next(line for line in client.stdout if json.loads(line)["type"] == "result")
        assert finished(project) == []

        (project.home / "go").touch()
        until(lambda: len(finished(project)) == 3, 60)
        client.communicate(timeout=30)

    assert finished(project) == ["check-failed", "check-failed", "let-go"]
    assert "cart is empty" in json.dumps(model.requests[2]["messages"])
    assert len(model.requests) == 6 and runs(project) == ["e2e"] * 3
