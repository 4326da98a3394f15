import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.agents import launcher, settings
from hookgen.agents.launcher import Launch
from hookgen.doctor import check_installation
from hookgen.errors import HookgenError
from hookgen.install import installation, targets
from hookgen.install.answers import Answers
from hookgen.install.plan import InstallPlan
from tests.support import agents

pytestmark = pytest.mark.slow

CLAUDE, CODEX, GEMINI = ".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"
THEIRS = {"hooks": [{"type": "command", "command": "echo theirs"}]}


class Installed:
    """A rendered folder, whose hook settings `connect` writes as `init` does."""

    def __init__(self, project, rendered):
        self.project, self.answers = project, Answers()
        self.hooks_file = json.loads((rendered / ".claude/hookgen/hooks/hooks.json").read_text())

    def connect(self, scope="project", **answers):
        self.answers = Answers.read(self.answers.written() | answers, "answers")
        plan = InstallPlan(installation.at(scope, self.project.root), self.answers)
        self.answers.settings_before = targets.settings_before(plan)
        return self._apply(plan, self.hooks_file)

    def disconnect(self):
        return self._apply(InstallPlan(installation.at("project", self.project.root)), None)

    def findings(self):
        target = installation.at("project", self.project.root)
        found = check_installation.handlers(target, self.answers, self.hooks_file)
        return [f"{fault.level} {fault.id}" for fault in found]

    def _apply(self, plan, hooks_file):
        targets.put(plan, plan.installation, self.answers, hooks_file)
        self.notes = plan.apply().notes
        return [change.path for change in plan.items]


@pytest.fixture
def installed(project, renders, monkeypatch):
    monkeypatch.setenv("HOME", str(project.home))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)
    return Installed(project, renders.of({}))


SAVED = {
    "nothing": {},
    "their hooks": {
        CLAUDE: {"hooks": {"Stop": [THEIRS]}},
        CODEX: {"description": "Ours", "hooks": {"Stop": [THEIRS]}},
        GEMINI: {"hooks": {"AfterAgent": [THEIRS]}, "ui": {}},
        "api/.claude/settings.json": {"model": "x"},
    },
    "empty": {CLAUDE: "{}", CODEX: '{"hooks": {}}\n', GEMINI: " \n"},
    "encodings": {
        CLAUDE: '\ufeff{\r\n  "model": "é"\r\n}\r\n'.encode("utf-16-le"),
        "api/.claude/settings.json": b'{"model": "caf\xe9"}',
    },
    "marks": {CODEX: "\ufeff{}", GEMINI: '\ufeff{"ui": {}}'.encode("utf-16-le")},
    "comments": {GEMINI: '// Ours\n{\n  /* a, } */\n  "ui": {"a": "http://b"} // Dark, "yes"\n}\n'},
    "only comments": {GEMINI: "// Later", "api/.gemini/settings.json": "{\n  // Later\n}\n"},
}


@pytest.mark.parametrize("files", SAVED.values(), ids=SAVED)
def test_every_file_is_written_once_and_restored_to_the_byte(project, installed, files):
    before = project.write(files).snapshot()
    assert len(installed.connect(agents=agents.ALL, packages=["api"])) == 5
    assert (installed.connect(), set(installed.findings()) - {"note agent-rejects"}) == ([], set())
    assert not project.read(CODEX).startswith("\ufeff")
    installed.disconnect()
    assert project.snapshot() == before

    installed.connect()
    installed.connect(agents=["claude"], packages=[])
    assert {name for name, text in project.snapshot().items() if text != before.get(name)} == {
        CLAUDE
    }


def test_a_package_that_links_to_the_roots_settings_is_left_alone(project, installed):
    project.write({"api/README": "", CLAUDE: {}})
    (project.root / "api" / ".claude").symlink_to("../.claude")
    assert installed.connect(packages=["api"]) == [project.root / CLAUDE]


def test_gemini_gets_its_own_names_and_milliseconds(project, installed):
    installed.hooks_file["hooks"]["PreToolUse"][0]["matcher"] = "Edit|Write"
    installed.connect(agents=["gemini"])
    hooks = project.json(GEMINI)["hooks"]
    assert hooks["BeforeTool"][0]["matcher"] == "write_file|replace"
    assert "matcher" not in hooks["AfterTool"][0], "a pattern cannot be translated"
    assert hooks["AfterAgent"][0]["hooks"][0]["timeout"] == 600_000
    assert "matcher" not in hooks["SessionStart"][0]
    assert not (project.root / CLAUDE).exists()


def test_codex_keeps_its_trust_through_a_change_of_recipes_or_the_user_is_told(project, installed):
    installed.connect(agents=agents.ALL)
    assert "/hooks" in "".join(installed.notes)
    group = installed.hooks_file["hooks"]["PostToolUse"][0]
    group["matcher"], group["hooks"][0]["timeout"] = "Write", 5
    changed = installed.connect()
    assert (len(changed), installed.notes) == (2, [])


def test_a_file_of_an_agent_that_is_not_chosen_may_hold_anything(project, installed):
    project.write({CODEX: {"version": 1}, GEMINI: "{"})
    assert installed.connect() == [project.root / CLAUDE]
    with pytest.raises(HookgenError, match=r'hooks.json: "version".*Codex ignores'):
        installed.connect(agents=["codex"])


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ({"timeout": "5"}, "whole number"),
        ({"timeout": 5.0}, "whole number"),
        ({"type": "http"}, '"type" must be'),
        ({"command": None}, '"command" must be'),
    ],
)
def test_a_handler_that_makes_codex_ignore_ours_is_named(project, installed, slip, cause):
    installed.connect(agents=["codex"])
    theirs = {"hooks": [THEIRS["hooks"][0] | slip]}
    settings = project.json(CODEX)
    settings["hooks"]["Stop"].insert(0, theirs)
    project.write({CODEX: settings})
    with pytest.raises(HookgenError, match=rf"hooks\.Stop\.0\.hooks\.0.*{cause}.*Codex ignores"):
        installed.connect()
    installed.disconnect()
    assert project.json(CODEX) == {"hooks": {"Stop": [theirs]}}


def test_user_scope_uses_each_agents_own_folder_and_local_scope_cannot(project, installed):
    changed = installed.connect("user", agents=agents.ALL)
    assert changed == [project.home / name for name in (CLAUDE, CODEX, GEMINI)]
    with pytest.raises(HookgenError, match="--scope project"):
        installed.connect("local")


@pytest.mark.parametrize(
    "answers",
    [{"packages": ["../other"]}, {"settings_before": {"files": {f"/etc/{CLAUDE}": {}}}}],
)
def test_answers_cannot_name_a_file_outside_the_project(installed, answers):
    with pytest.raises(HookgenError, match="inside the project"):
        installed.connect(**answers)


def test_what_makes_copilot_reject_the_settings_is_told(project, installed):
    review = {"type": "prompt", "prompt": "Done?", "statusMessage": "hookgen: review"}
    installed.hooks_file["hooks"]["Stop"].append({"hooks": [review]})
    installed.connect()
    [note] = installed.notes
    assert "Copilot" in note and "hookgen remove review" in note
    assert installed.findings() == ["note agent-rejects"]
    (project.home / ".copilot").mkdir()
    assert installed.findings() == ["warning agent-rejects"]


def test_doctor_finds_stale_settings_broken_files_and_missing_trust(project, installed):
    installed.connect(agents=agents.ALL)
    project.write({CODEX: {"hooks": {}}, GEMINI: "{"})
    assert set(installed.findings()) == {"error wiring-stale", "error file-dropped"}
    project.write({GEMINI: "{}"})
    installed.connect()
    trust = project.home / ".gemini" / "trustedFolders.json"
    project.write({trust: {}, project.home / ".codex" / "config.toml": ""})
    assert installed.findings() == ["warning agent-untrusted"] * 2
    project.write({trust: {str(project.root): "TRUST_PARENT"}})
    assert installed.findings() == ["warning agent-untrusted"]


@pytest.mark.parametrize("answers", [{}, {"recipes": ["guard"], "guard_level": "strict"}])
def test_the_template_writes_each_line_as_the_command_line_would(project, renders, answers):
    for groups in settings.ours(Installed(project, renders.of(answers)).hooks_file).values():
        handler = groups[0]["hooks"][0]
        assert launcher.parse(handler).fields() == {"command": handler["command"]}
        assert handler["command"].startswith(": hookgen")


words = st.text("a /'\"$;`\\|*é\n-", min_size=1, max_size=10)


@given(words, st.lists(st.tuples(words, words), max_size=2), st.booleans())
def test_a_handler_reads_back_as_what_it_starts(folder, own, strict):
    launch = Launch(
        f"${{CLAUDE_PROJECT_DIR}}/{folder}", "PreToolUse", own=tuple(own), strict=strict
    )
    assert launcher.parse(launch.fields()) == launch


def test_a_users_own_launch_script_is_not_ours():
    assert not launcher.is_ours({"command": '. "$CLAUDE_PROJECT_DIR/.claude/hooks/launch.sh"'})
