import pytest

from tests.support.lifecycle import REINJECT, SMALL, copier

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
MARKETPLACE = ".claude-plugin/marketplace.json"


def version(project, name="team"):
    return project.json(f"plugins/{name}/.claude-plugin/plugin.json")["version"]


def test_the_version_follows_the_content_by_either_update(project, upstream):
    project.git("remote", "add", "origin", "https://me:token@github.com/acme/hooks.git")
    project.hookgen("plugin", ".", "--name", "team", "--yes", "--template", upstream.root, *SMALL)
    assert "claude plugin marketplace add acme/hooks\n" in project.read("README.md")
    assert '"team@team": true' in project.read("README.md")
    first = version(project.commit())
    upstream.commit()
    project.hookgen("update", "--check")

    upstream.improve()
    copier(project, "update", "--defaults")
    by_copier = project.snapshot()
    project.git("reset", "--hard")
    project.hookgen("update", "--yes")

    assert project.snapshot() == by_copier
    assert "version two" in project.bundled(REINJECT, "plugins/team")
    assert version(project) != first


def test_an_existing_marketplace_keeps_its_other_entries(project):
    other = {"name": "other", "source": "./other"}
    files = {MARKETPLACE: {"name": "acme", "owner": {"name": "A"}, "plugins": [other]}}
    before = project.write({**files, "README.md": "Ours.\n"}).snapshot()
    for name in ("team", "second", "team"):
        output = project.hookgen("plugin", ".", "--name", name, "--yes", *SMALL).stdout
    assert "up to date" in output
    entries = project.json(MARKETPLACE)["plugins"]
    assert [entry["name"] for entry in entries] == ["other", "team", "second"]
    assert "claude plugin install team@acme" in project.read("plugins/team/README.md")
    taken = project.hookgen("plugin", ".", "--name", "other", "--yes", *SMALL, check=False)
    assert "another plugin named other" in taken.stderr

    project.hookgen("uninstall", "--yes", cwd="plugins/second")
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == before


def test_it_ships_a_projects_choices_but_not_its_own_commands(project):
    project.write({"pyproject.toml": "[tool.ruff]\n"})
    project.hookgen("init", "--yes", "--recipes", "guard,gate", "--data", "guard_level=relaxed")
    project.configure(guard={"protect": ["db/"]}, gate={"checks": {"a": {"run": "./only-here"}}})
    output = project.hookgen("plugin", "../market", "--name", "team", "--yes").stdout
    defaults = project.json("../market/plugins/team/defaults.json")
    assert (defaults["recipes"], defaults["guard"]["level"]) == (["gate", "guard"], "relaxed")
    assert defaults["shipped"] == {"guard": {"protect": ["db/"]}}
    assert defaults["gate"]["checks"] == {}
    assert "gate.checks" in output


@pytest.mark.parametrize(
    "name", ["My Hooks", "a--b", "../x", "claude-hooks", "my-claude", "inline"]
)
def test_names_that_the_client_rejects_are_refused(project, name):
    done = project.hookgen("plugin", ".", "--name", name, "--yes", check=False)
    assert (done.returncode, name in done.stderr) == (2, True)
    assert project.snapshot() == {}
