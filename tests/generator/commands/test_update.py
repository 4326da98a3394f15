import shutil

import pytest
import yaml

from tests.support.lifecycle import (
    INSTALLED_BUNDLE,
    REINJECT,
    SMALL,
    after_compaction,
    copier,
    runs_version_two,
)
from tests.support.template import ROOT
from tests.support.terminal import Terminal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
THEIR_HOOK = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
RETIRED = "name: notify\nsummary: Retired\norder: 95\nretired: true\n"
THEIR_FILES = {".claude/hookgen.json": '{"disable": []}\n', ".claude/reminders.md": "Cents.\n"}


def edit(project, name, old, new):
    assert old in project.read(name)
    project.write({name: project.read(name).replace(old, new, 1)})


def test_both_commands_reach_the_same_files_with_edits_in_place(project, upstream):
    project.write({".claude/settings.json": THEIR_HOOK})
    upstream.init()
    project.write(THEIR_FILES)
    edit(project, INSTALLED_BUNDLE, "Last commits", "History")
    after_compaction(project.commit())
    upstream.improve()
    upstream.edit("templates/starters/reminders.md.jinja", "Reminders", "Notes")
    upstream.edit("recipes/reinject/recipe.yml", "matcher: compact", "matcher: compact|clear")
    assert project.hookgen("update", "--check", check=False).returncode == 1

    # Plain copier leaves the settings alone, and everything says how to rewire them.
    assert "hookgen update" in copier(project, "update", "--defaults").stderr
    assert "hookgen update" in project.fire("SessionStart", source="startup").message
    assert project.hookgen("update", "--check", check=False).returncode == 1
    project.hookgen("update", "--yes")
    by_copier = project.snapshot()
    project.git("reset", "--hard")
    assert not runs_version_two(project)
    output = project.hookgen("update", "--yes").stdout

    assert project.snapshot() == by_copier
    assert runs_version_two(project)
    assert project.fire("SessionStart", source="startup").silent
    assert project.fire("SessionStart", source="clear").context
    assert "hooks.bundle were carried over" in output
    assert {name: project.read(name) for name in THEIR_FILES} == THEIR_FILES
    assert project.json(".claude/settings.json")["hooks"]["Stop"] == THEIR_HOOK["hooks"]["Stop"]
    project.hookgen("update", "--check")


def test_an_edit_that_conflicts_stops_the_update_until_it_is_forced(project, upstream):
    upstream.init()
    edit(project, INSTALLED_BUNDLE, "still hold.", "are mine.")
    edited = project.commit().snapshot()
    upstream.improve()

    done = project.hookgen("update", "--yes", check=False)
    assert done.returncode == 1
    assert all(text in done.stderr for text in (INSTALLED_BUNDLE, "copier update", "--force"))
    assert project.snapshot() == edited

    project.hookgen("update", "--force")
    assert runs_version_two(project)
    assert list(project.snapshot(project.state / "saved").values()) == [edited[INSTALLED_BUNDLE]]


def test_conflict_markers_lock_nobody_out_and_are_reported(project, upstream):
    upstream.init()
    edit(project, INSTALLED_BUNDLE, "still hold.", "are mine.")
    project.commit()
    upstream.improve()
    copier(project, "update", "--defaults")
    assert "<" * 7 in project.read(INSTALLED_BUNDLE)

    assert "conflict markers" in project.fire("SessionStart", source="startup").message
    failed = project.fire("SessionStart", source="compact")
    assert (failed.status, "doctor --fix" in failed.message) == (0, True)
    project.hookgen("doctor", "--fix")
    assert runs_version_two(project)


def test_dry_run_and_a_missing_yes_write_nothing(project, upstream):
    upstream.init()
    before = project.snapshot()
    upstream.improve()
    assert "version two" in project.hookgen("update", "--dry-run").stdout
    assert "--yes" in project.hookgen("update", check=False).stderr
    assert project.snapshot() == before


def test_a_teammate_without_the_source_updates_from_their_own_hookgen(project, upstream):
    upstream.improve()
    upstream.init()
    shutil.rmtree(upstream.root)
    assert "hookgen update" in project.hookgen("add", "notify", check=False).stderr
    assert "cannot be reached" in project.hookgen("update", "--yes").stdout
    assert "still hold." in after_compaction(project).context


def test_a_teammate_with_the_same_version_can_add_without_the_source(project, whole_upstream):
    whole_upstream.init()
    shutil.rmtree(whole_upstream.root)
    project.hookgen("add", "notify")
    assert yaml.safe_load(project.read(".copier-answers.yml"))["_src_path"] == "~/upstream"


def test_an_older_version_is_refused(project, upstream):
    upstream.release("99.0.0")
    upstream.init()
    shutil.rmtree(upstream.root)
    before = project.snapshot()
    done = project.hookgen("update", "--force", check=False)
    assert (done.returncode, "99.0.0" in done.stderr) == (1, True)
    assert project.snapshot() == before


def test_a_template_that_lags_behind_hookgen_is_named_with_the_way_forward(project, upstream):
    shutil.rmtree(upstream.root / "recipes" / "env")
    upstream.release("0.0.1")
    upstream.init()
    assert "First run: hookgen update" in project.hookgen("add", "env", check=False).stderr
    advice = project.hookgen("update", "--yes").stdout
    assert "has only 0.0.1" in advice and f"hookgen init --template {ROOT}\n" in advice


def test_a_tag_older_than_the_recorded_commit_is_passed_over(project, upstream):
    upstream.commit()
    upstream.init()
    upstream.git("tag", "v0.0.1", "HEAD~1")
    upstream.improve()
    project.hookgen("update", "--yes")
    assert runs_version_two(project)


def test_a_newer_tag_wins_over_unreleased_work(project, upstream):
    upstream.init()
    upstream.improve()
    upstream.git("tag", "v90.0.0")
    upstream.edit(REINJECT, "version two", "unreleased")
    project.hookgen("update", "--yes")
    assert runs_version_two(project)


def test_an_uncommitted_template_is_recorded_at_a_commit_that_exists(project, upstream):
    upstream.edit(REINJECT, "word for word", "verbatim", commit=False)
    upstream.init()
    copier(project.commit(), "update", "--defaults")
    assert "verbatim" in after_compaction(project).context
    upstream.improve(commit=False)
    project.hookgen("update", "--yes")
    assert runs_version_two(project)


@pytest.mark.parametrize("command", ["copier", "hookgen"])
def test_a_retired_recipe_resets_no_other_nor_another_templates_answers(project, upstream, command):
    theirs = "_src_path: elsewhere\npython: '3.12'\nrecipes: [soup]\n"
    project.write({".copier-answers.yml": theirs})
    upstream.init("--recipes", "notify,reinject")
    project.commit()
    shutil.rmtree(upstream.root / "recipes" / "notify")
    project.write({upstream.root / "recipes/notify/recipe.yml": RETIRED})
    upstream.commit()
    if command == "copier":
        copier(project, "update", "--defaults", "-a", ".copier-answers.hookgen.yml")
    else:
        project.hookgen("update", "--yes")
    assert "Notification" not in project.json(".claude/hookgen/hooks/hooks.json")["hooks"]
    assert project.bundled("recipes/notify/__init__.py") is None
    assert after_compaction(project).context
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == {".copier-answers.yml": theirs.encode()}


def test_a_deleted_script_is_reported_and_restored(project):
    project.hookgen("init", "--yes", *SMALL)
    (project.root / INSTALLED_BUNDLE).unlink()
    assert "doctor --fix" in project.fire("SessionStart", source="startup").message
    project.hookgen("doctor", "--fix")
    assert after_compaction(project).context


def test_autocrlf_shows_no_false_changes(project, upstream):
    project.git("config", "core.autocrlf", "true")
    upstream.init()
    project.commit()
    shutil.rmtree(project.root / ".claude")
    (project.root / ".copier-answers.yml").unlink()
    project.git("checkout", ".")
    assert b"\r\n" in project.snapshot()[".claude/settings.json"]
    assert b"\r\n" not in project.snapshot()[INSTALLED_BUNDLE]
    project.hookgen("update", "--check")


def test_a_template_that_fails_to_render_changes_nothing(project, upstream):
    upstream.init()
    before = project.snapshot()
    upstream.edit("templates/files/hooks.bundle.jinja", "{%% for", "{%% fro")
    done = project.hookgen("update", "--yes", check=False)
    assert (done.returncode, "cannot be rendered" in done.stderr) == (1, True)
    assert project.snapshot() == before


def test_a_new_default_recipe_is_offered_until_the_user_decides(project, upstream):
    def recipes():
        return project.json(".claude/hookgen/defaults.json")["recipes"]

    upstream.init()
    for name in ("env", "context", "rewrite"):
        upstream.edit(f"recipes/{name}/recipe.yml", "default: false", "default: true")
    assert "hookgen add context env rewrite" in project.hookgen("update", "--yes").stdout
    assert recipes() == ["reinject"]
    project.hookgen("remove", "rewrite")

    terminal = Terminal(project, "update").answer("Add these new recipes?", " ")
    assert terminal.finish(keep_pressing="\r") == 0
    assert recipes() == ["env", "reinject"]
    assert "New recipes" not in project.hookgen("update", "--yes").stdout


def test_a_new_default_recipe_that_joins_an_installed_one_is_added_once(project, upstream):
    upstream.init()
    upstream.edit("recipes/env/recipe.yml", "default: false", "default: true\njoins: reinject")
    assert "not added" not in project.hookgen("update", "--yes").stdout
    assert project.json(".claude/hookgen/defaults.json")["recipes"] == ["env", "reinject"]
    project.hookgen("remove", "env")
    project.hookgen("update", "--yes")
    assert project.json(".claude/hookgen/defaults.json")["recipes"] == ["reinject"]


def test_a_launcher_with_windows_line_ends_is_restored(project):
    project.hookgen("init", "--yes", *SMALL)
    before, launcher = project.snapshot(), ".claude/hookgen/hooks/launch.sh"
    project.write({launcher: before[launcher].replace(b"\n", b"\r\n")})
    project.hookgen("doctor", "--fix")
    assert project.snapshot() == before


@pytest.mark.parametrize(("lost", "is_kept"), [("__main__.py", True), ("installed.json", False)])
def test_a_repair_replaces_an_edit_only_when_the_record_is_lost(project, lost, is_kept):
    edited = INSTALLED_BUNDLE
    project.hookgen("init", "--yes", *SMALL)
    edit(project, edited, "Last commits", "History")
    mine = project.snapshot()[edited]
    (project.root / ".claude/hookgen" / lost).unlink()
    project.hookgen("doctor", "--fix", "--allow-edits")
    assert (project.snapshot()[edited] == mine) == is_kept
    assert list(project.snapshot(project.state / "saved").values()) == [mine] * (not is_kept)


@pytest.mark.parametrize("verb", [["update", "--force"], ["doctor", "--fix"]])
def test_a_deleted_folder_comes_back_as_released_and_not_as_committed(project, verb):
    project.hookgen("init", "--yes", *SMALL)
    released = project.read(INSTALLED_BUNDLE)
    project.write({INSTALLED_BUNDLE: released + "# Edited.\n"}).commit()
    project.git("rm", "-rq", ".claude/hookgen")
    project.hookgen(*verb, check=False)
    assert project.read(INSTALLED_BUNDLE) == released


def test_the_ignore_block_is_brought_up_to_date_in_its_place(project):
    project.write({".gitignore": ".claude/\n"}).hookgen("init", "--yes", "--unignore", *SMALL)
    current = project.read(".gitignore") + "!/.claude/commands/\n"
    project.write({".gitignore": current.replace("!/.claude/.gitattributes\n", "")})
    project.hookgen("update", "--yes")
    assert project.read(".gitignore") == current
