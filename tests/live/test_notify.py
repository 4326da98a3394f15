import pytest

from hookgen.live.model import call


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

    # Under -p the client does not wait for this event's hooks, so another hook holds it.
    wait = f"until grep -q notify {shop.state}/log.jsonl; do sleep 0.1; done"
    hooks = {"SessionEnd": [{"hooks": [{"type": "command", "command": wait, "timeout": 30}]}]}
    shop.write({".claude/settings.local.json": {"hooks": hooks}})
    shop.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    shop.client.run([hang_up] * 5)
    assert alerts(shop) == ["failed"]


@pytest.mark.parametrize(("command", "at_once"), [("serve", True), ("test", False)])
def test_pending_work_holds_the_alert_back_and_a_server_does_not(shop, command, at_once):
    shop.write({command: f"until grep -q notify {shop.state}/log.jsonl; do sleep 0.1; done"})
    done = shop.client.run([call("Bash", command=f"sh {command}", run_in_background=True), "ok"])
    assert ("Finished" in done.hooks("Stop")[0]["stdout"]) == at_once
    assert alerts(shop) == ["finished"]
