import json
import subprocess

import pytest

from hookgen.live.model import ScriptedModel, call
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def shop(project):
    options = {"min_seconds": 0, "terminal": "osc9", "desktop": False}
    return project.install("notify").configure(notify=options)


def alerts(project):
    steps = (step for record in project.log() for step in record.get("recipes", ()))
    return [step["rule"] for step in steps if step["recipe"] == "notify" and "rule" in step]


def test_an_api_error_raises_an_alert(shop):
    def hang_up(request):
        raise ConnectionAbortedError

    streams = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
    with (
        ScriptedModel([hang_up] * 5) as model,
        # With its input held open the client stays, as it does for a person.
        subprocess.Popen(
            [shop.client.binary, *streams],
            cwd=shop.root,
            env={**shop.client.environment(model.url), "CLAUDE_CODE_MAX_RETRIES": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
        ) as client,
    ):
        prompt = {"type": "user", "message": {"role": "user", "content": "go"}}
        print(json.dumps(prompt), file=client.stdin, flush=True)
        assert until(lambda: (shop.state / "log.jsonl").exists() and alerts(shop)) == ["failed"]


@pytest.mark.parametrize(("command", "at_once"), [("serve", True), ("test", False)])
def test_pending_work_holds_the_alert_back_and_a_server_does_not(shop, command, at_once):
    shop.write({command: f"until grep -q notify {shop.state}/log.jsonl; do sleep 0.1; done"})
    done = shop.client.run([call("Bash", command=f"sh {command}", run_in_background=True), "ok"])
    assert ("Finished" in done.hooks("Stop")[0]["stdout"]) == at_once
    assert alerts(shop) == ["finished"]
