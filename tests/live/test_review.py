import json

import pytest

from hookgen.live.model import call

pytestmark = pytest.mark.slow

REASON = "The migration is still a stub."


def verdict(request):
    """A reviewer that objects whenever its instructions allow it to."""
    asked = json.dumps(request["messages"]).replace("\\", "")
    assert "If stop_hook_active is true" in asked
    return {"ok": True} if '"stop_hook_active":true' in asked else {"ok": False, "reason": REASON}


def test_a_model_sends_claude_back_once(project):
    seen = project.install("review").client.run(
        ["done", "now really done"], aside=lambda request: json.dumps(verdict(request))
    )
    assert len(seen.requests) == 2 and len(seen.asides) == 2
    assert REASON in seen.shown()


def test_an_agent_sends_claude_back_once(project):
    def agent(request):
        return call("StructuredOutput", **verdict(request))

    project.install("review", review_type="agent")
    seen = project.client.run(["done", agent, "now really done", agent])

    assert len(seen.requests) == 4 and not seen.asides
    assert REASON in seen.shown(2)
