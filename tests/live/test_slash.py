"""`/hookgen` in the real client."""

import json

import pytest

from hookgen.live.model import call
from tests.support.template import ROOT


@pytest.fixture
def project(project):
    project.write({"app.py": "old\n", ".env.test": "MODE=plain\n", ".gitignore": ".env*\n"})
    project.hookgen("init", "--yes", "--recipes", "guard,checkpoint")
    return project.commit()


def typed(project, prompt, **options):
    """Return what the user is shown for a prompt that must not reach the model."""
    transcript = project.client.run([], prompt, **options)
    assert transcript.requests == []
    return transcript.events[-1]["result"]


def test_status_undo_and_allow_cost_no_tokens(project):
    read = call("Bash", command="cat .env.test")
    first = project.client.run([call("Bash", command="echo new > app.py"), read, "done"])
    assert "MODE=plain" not in first.shown()

    assert "hookgen is on: " in typed(project, "/hookgen status")
    assert "type: /hookgen undo --yes" in typed(project, "/hookgen undo", resume=first.session)
    assert project.read("app.py") == "new\n"
    typed(project, "/hookgen undo --yes", resume=first.session)
    assert project.read("app.py") == "old\n"

    assert '"path": ".env.test"' in typed(project, "/hookgen allow --yes", resume=first.session)
    assert "MODE=plain" in project.client.run([read, "done"]).shown()


@pytest.mark.slow
def test_the_model_cannot_start_them_and_gets_the_skill_only_for_rules(project):
    turns = [
        call("Bash", command="cat .env.test"),
        call("Skill", skill="hookgen", args="allow --yes"),
        call("Agent", description="Allow", prompt="/hookgen allow --yes", run_in_background=False),
        "/hookgen allow --yes",
        "/hookgen allow --yes",
    ]
    transcript = project.client.run(turns, allow=["Bash", "Skill", "Agent"])
    assert not (project.root / ".claude/hookgen.local.json").exists()
    assert "Draft a rule" not in json.dumps(transcript.requests)

    shown = project.client.run(["ok"], "/hookgen rules").shown()
    assert "Draft a rule" in shown
    assert "hookgen is started with: python3 .claude/hookgen" in shown


@pytest.mark.slow
def test_the_plugin_answers_too(new_project):
    plugin = ["--plugin-dir", str(ROOT)]
    assert "hookgen is on: " in typed(
        new_project("other"), "/hookgen:hookgen status", arguments=plugin
    )
