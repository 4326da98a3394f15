"""Nothing is lost to a second command, to the client, or to another branch."""

import pytest
import yaml

from hookgen.bundle.template import Template
from tests.support.forked import Forked
from tests.support.lifecycle import SMALL, after_compaction
from tests.support.terminal import Terminal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
SETTINGS = ".claude/settings.json"


def recipes(project):
    answered = yaml.safe_load(project.read(".copier-answers.yml"))["recipes"]
    assert project.json(".claude/hookgen/defaults.json")["recipes"] == answered
    return answered


def test_a_permission_saved_while_uninstall_waits_stays(project):
    project.hookgen("init", "--yes", "--scope", "local", *SMALL)
    terminal = Terminal(project, "uninstall").wait_for("Go ahead?")
    file, permissions = ".claude/settings.local.json", {"permissions": {"allow": ["Bash(ls)"]}}
    project.write({file: project.json(file) | permissions})
    assert terminal.answer("Go ahead?", "y").finish() == 0
    assert project.json(file) == permissions


def test_commands_at_once_all_count(project):
    commands = [Forked(project, "init", "--yes", *SMALL) for _ in range(2)]
    assert [command.wait().returncode for command in commands] == [0, 0]
    verbs = [("add", "notify"), ("add", "env"), ("remove", "reinject")]
    commands = [Forked(project, *verb) for verb in verbs]
    assert [command.wait().returncode for command in commands] == [0, 0, 0]
    assert recipes(project) == ["env", "notify"]
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == {}


@pytest.mark.parametrize(
    ("settings", "committed"),
    [({}, False), ({"permissions": {"allow": []}}, True)],
    ids=["a key added twice", "markers committed"],
)
def test_doctor_gives_the_union_of_two_branches(project, upstream, settings, committed):
    upstream.init(project=project.write({SETTINGS: settings}))
    project.commit().git("switch", "-c", "other")
    for branch, recipe, allowed in (("other", "notify", "Read"), ("main", "env", "Edit")):
        project.git("switch", branch)
        project.hookgen("add", recipe)
        settings = project.json(SETTINGS) | {"permissions": {"allow": [allowed]}}
        project.write({SETTINGS: settings}).commit()
    assert "CONFLICT" in project.git("merge", "other", check=False)
    assert "doctor --fix" in project.hookgen("add", "context", check=False).stderr
    if committed:
        project.commit()

    project.hookgen("doctor", "--fix")

    assert recipes(project) == ["env", "notify", "reinject"]
    assert sorted(project.json(SETTINGS)["permissions"]["allow"]) == ["Edit", "Read"]
    assert {"CwdChanged", "Notification"} < project.json(SETTINGS)["hooks"].keys()
    assert "up to date" in project.hookgen("update", "--check").stdout


def test_a_key_that_both_branches_added_alike_is_kept_once(project):
    project.hookgen("init", "--yes", *SMALL, "--agents", "claude,gemini")
    gemini, answers = ".gemini/settings.json", ".copier-answers.yml"
    conflict = f"{'<' * 7} a\nscope: project\n{'=' * 7}\nscope: project\n{'>' * 7} b\n"
    rest = project.read(gemini).removeprefix("{")
    project.write(
        {
            gemini: '{\n  // Ours.\n  "ui": {"a": 1},\n  "ui": {"a": 1},' + rest,
            answers: project.read(answers).replace("scope: project\n", conflict),
        }
    )
    project.hookgen("doctor", "--fix")
    assert project.read(gemini) == '{\n  // Ours.\n  "ui": {"a": 1},' + rest


def test_doctor_leaves_a_real_disagreement_to_the_user(project):
    conflict = f'{{\n{"<" * 7} a\n"model": "x"\n{"=" * 7}\n"model": "y"\n{">" * 7} b\n}}\n'
    before = project.install("reinject").write({SETTINGS: conflict}).snapshot()
    assert "disagree on model" in project.hookgen("doctor", "--fix", check=False).stdout
    assert project.snapshot() == before


@pytest.mark.parametrize("verb", [["doctor", "--fix"], ["update", "--force"]])
def test_truncated_bytecode_is_deleted(project, verb):
    project.hookgen("init", "--yes", *SMALL)
    after_compaction(project)
    cached = list((project.root / ".claude").rglob("*.pyc"))
    for file in cached:
        file.write_bytes(file.read_bytes()[:40])
    project.hookgen(*verb)
    assert cached and not any(file.exists() and file.stat().st_size == 40 for file in cached)
    assert "still hold" in after_compaction(project).context


def test_a_permission_saved_while_the_template_renders_stays(project, monkeypatch):
    project.hookgen("init", "--yes", *SMALL)
    render, permissions = Template.render, {"permissions": {"allow": ["Bash(ls)"]}}

    def render_and_save(*arguments):
        project.write({SETTINGS: project.json(SETTINGS) | permissions})
        return render(*arguments)

    monkeypatch.setattr(Template, "render", render_and_save)
    project.hookgen("add", "notify")
    assert project.json(SETTINGS)["permissions"] == permissions["permissions"]
    assert "Notification" in project.json(SETTINGS)["hooks"]
