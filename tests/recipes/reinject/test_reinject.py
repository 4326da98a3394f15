import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime.sections import fit
from recipes._runtime.text import length
from tests.support import agents
from tests.support.credentials import TOKEN

pytestmark = pytest.mark.usefixtures("forked")

REMINDERS = ".claude/reminders.md"


def compact(project):
    return project.fire("SessionStart", source="compact")


def test_it_gives_back_reminders_and_checks_but_no_git_status(project):
    project.install("reinject").commit("Add the cart").git("switch", "-c", "fix/totals")
    project.configure(gate={"checks": {"t": {"run": ["pytest", "-q"], "cwd": "api"}}})
    context = compact(project.write({REMINDERS: "Prices are in cents.\n", "new.py": ""})).context
    assert "in cents" in context and "`pytest -q` (in api)" in context
    assert not any(fact in context for fact in ("fix/totals", "new.py", "Add the cart"))


def test_it_gives_back_the_latest_request_word_for_word(project):
    request = "Fix  the *cart*:\n\n<!-- keep -->\n- 价格 at https://example.com/a?key=1"
    project.install("reinject").fire("UserPromptSubmit", prompt="An earlier request.")
    project.fire("UserPromptSubmit", prompt=request)
    project.fire("UserPromptSubmit", prompt=f"Use {TOKEN}.", prompt_id=project.prompt_id)
    project.fire("UserPromptSubmit", prompt="<task-notification>done")
    project.fire("UserPromptSubmit", prompt="/hookgen status")
    assert compact(project).context.endswith(f"word:\n{request}\n\nUse [masked:github-token].")
    assert TOKEN.encode() not in b"".join(project.snapshot(project.state).values())


def test_the_request_is_stored_without_the_projects_own_secrets(project):
    project.install("reinject").write({".env": "DB_PASSWORD=plum-Orchard-41\n"})
    project.fire("UserPromptSubmit", prompt="Sign in with plum-Orchard-41.")
    assert compact(project).context.endswith("Sign in with [masked:DB_PASSWORD].")
    assert b"Orchard" not in b"".join(project.snapshot(project.state).values())


def test_the_limit_in_codex_counts_bytes(project):
    project.install("reinject", agents=agents.ALL).write({REMINDERS: "价格\n" * 2000})
    project.configure(gate={"checks": {"t": {"run": "make test"}}})
    context = agents.fire(project, "codex", "SessionStart-compact").context
    assert 9000 < len(context.encode()) <= 10_000
    assert "make test" in context


def test_it_has_the_detected_checks_without_the_gate(project):
    project.write({"pyproject.toml": "[tool.ruff]\n"})
    project.hookgen("init", "--yes", "--recipes", "reinject")
    assert "ruff check" in compact(project).context


def test_a_check_that_is_off_is_left_out(project):
    checks = {"slow": {"run": "make e2e"}, "ruff": {"run": "ruff check {files}"}}
    context = compact(
        project.install("reinject").configure(gate={"checks": checks, "off": ["slow"]})
    ).context
    assert ("e2e" in context, "`ruff check .`" in context) == (False, True)


@pytest.mark.parametrize("name", ["../../key", "{home}/key", "link", "up/key", ".git/key", None])
def test_a_repository_cannot_name_a_file_outside_itself(project, name):
    project.install("reinject").write({"../../key": "PRIVATE", ".git/key": "PRIVATE"})
    (project.root / "up").symlink_to(project.home)
    (project.root / REMINDERS).unlink(missing_ok=True)
    (project.root / ("link" if name else REMINDERS)).symlink_to(project.home / "key")
    project.configure(reinject={"file": name.format(home=project.home)} if name else {})
    answer = compact(project.commit())
    assert "PRIVATE" not in answer.stdout
    assert "hookgen" in answer.message


def test_the_user_can_name_or_link_one(project):
    project.install("reinject").write({"../../a.md": "Linked.", "../../b.md": "Named."})
    (project.root / REMINDERS).unlink(missing_ok=True)
    (project.root / REMINDERS).symlink_to(project.home / "a.md")
    assert "Linked." in compact(project).context
    project.configure("hookgen.local.json", reinject={"file": str(project.home / "b.md")})
    assert "Named." in compact(project).context


def test_loaded_instructions_come_back_newest_first_and_within_the_budget(project):
    files = {"a/CLAUDE.md": "Old.\n" * 4000, "b/CLAUDE.md": "New.", "c/CLAUDE.md": "Unread."}
    project.install("reinject").write({**files, "../../key": "PRIVATE"})
    (project.root / "CLAUDE.local.md").symlink_to(project.home / "key")
    for name in ("CLAUDE.local.md", "a/CLAUDE.md", "b/CLAUDE.md"):
        path = str(project.root / name)
        assert project.fire(
            "InstructionsLoaded", load_reason="nested_traversal", file_path=path
        ).silent
    context = compact(project).context
    assert context.index("b/CLAUDE.md:\nNew.") < context.index("Old.")
    assert "Unread." not in context and "PRIVATE" not in context
    assert length(context) < 10_000


def test_it_is_silent_at_startup_and_with_nothing_to_say(new_project):
    project = new_project(git=False).install("reinject")
    assert project.fire("SessionStart", source="startup").silent
    assert compact(project).silent


def test_a_reminder_that_is_only_a_heading_is_given_back(project):
    project.install("reinject").write({REMINDERS: "# Reminders: prices are in cents\n"})
    assert "prices are in cents" in compact(project).context


def test_it_does_not_repeat_claude_md(project):
    files = {"CLAUDE.md": "Use tabs.\n\nBe brief.\n", REMINDERS: "Use tabs.\n\nCents.\n"}
    context = compact(project.install("reinject").write(files)).context
    assert ("Cents." in context, "tabs" in context, "brief" in context) == (True, False, False)


@pytest.mark.parametrize(
    "saved", ["\ufeffCafé\r\n\r\nCents.\r\n", "Café  \n\n\n\nCents.", "Café\r\rCents."]
)
def test_a_file_as_editors_save_it_reads_the_same(project, saved):
    context = compact(project.install("reinject").write({REMINDERS: saved})).context
    assert f"{REMINDERS}:\nCafé\n\nCents." in context


def test_a_file_in_another_encoding_is_named(project):
    answer = compact(project.install("reinject").write({REMINDERS: "Café".encode("utf-16")}))
    assert "reminders.md is not saved as UTF-8" in answer.message


def test_the_commits_are_cut_before_the_reminders(project):
    reminders = "\n".join(f"Fact number {number:04}." for number in range(500))
    project.install("reinject").write({REMINDERS: reminders}).commit("Long " * 500)
    context = compact(project.configure(reinject={"commits": 5})).context
    assert length(context) < 10_000
    assert reminders in context
    assert context.endswith("[cut to fit]")


@given(st.lists(st.tuples(st.text("a🎉\n", max_size=30), st.integers(0, 60)), max_size=5))
def test_any_sections_fit(bodies):
    sections = [(f"Part {i}", text * times) for i, (text, times) in enumerate(bodies)]
    text = fit(dict(sections), 2000, "claude")
    assert length(text) <= 2000
    assert all(title in text for title, body in sections if body)
    assert "cut to fit" in text or all(body in text for _, body in sections)
