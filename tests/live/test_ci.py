"""The commands of docs/ci.md, as they stand there, with the real client."""

import re

import pytest

from hookgen.live.model import ScriptedModel, call
from tests.support.project import CLAUDE
from tests.support.template import ROOT

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]
MANUAL = (ROOT / "docs" / "ci.md").read_text()
STRICT, VERIFIED, WITH_PLUGIN, SMOKE_TEST, OWNER = re.findall(r"(?ms)^```sh\n(.*?)^```", MANUAL)
ALLOWED = {"permissions": {"allow": ["Bash", "Write"]}}


def run(project, line, *turns):
    """Return the line's exit status, and what the model was sent."""
    for name, target in (("claude", CLAUDE), ("hookgen", None)):
        if not (project.bin / name).exists():
            project.link(name, target)
    client = project.client
    with ScriptedModel([*turns, "Done."], api=client.api) as model:
        done = project.run("sh", "-c", line, env=client.environment(model.url), check=False)
    return done.returncode, str(model.requests) if model.requests else ""


def asked_about(project):
    return call("Write", file_path=str(project.root / ".env"), content="A=1\n")


def test_an_ask_is_a_denial_and_the_strict_level_fails_closed(project):
    project.write({project.home / ".claude/settings.json": ALLOWED})
    project.hookgen("init", "--yes", "--recipes", "guard")
    assert project.tool("Write", file_path=".env", content="A=1\n").decision == "ask"
    assert run(project, VERIFIED, asked_about(project), call("Bash", command="touch a"))[0] == 0
    assert [(project.root / name).exists() for name in (".env", "a")] == [False, True]

    assert [run(project, line)[0] for line in (STRICT, OWNER, SMOKE_TEST)] == [0, 0, 0]
    (project.root / ".claude/hookgen/hooks.bundle").unlink()
    assert [run(project, line) for line in (VERIFIED, SMOKE_TEST)] == [(1, ""), (1, "")]
    _, sent = run(project, VERIFIED.partition("&&")[2], call("Bash", command="touch b"))
    assert ("hookgen cannot start" in sent, (project.root / "b").exists()) == (True, False)


@pytest.mark.parametrize("flags", ["--bare", "--setting-sources user"])
def test_these_flags_skip_the_hooks(project, flags):
    assert f"`{flags}`" in MANUAL
    assert run(project.install("guard"), f"claude -p go {flags}")[0] == 0
    assert not (project.state / "log.jsonl").exists()


def test_a_plugin_is_installed_on_request(project):
    market = project.home / "market"
    project.hookgen("plugin", market, "--name", "team", "--yes", "--recipes", "guard")
    project.hookgen("init", "--yes", "--marketplace", market, "--plugin", "team")
    project.write({project.home / ".claude/settings.json": ALLOWED})
    assert run(project, WITH_PLUGIN, asked_about(project))[0] == 0
    assert not (project.root / ".env").exists()
    assert "guard" in str(project.log())
