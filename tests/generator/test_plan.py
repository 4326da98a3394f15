"""Writing files, with no template: what is kept, saved, tidied away and refused."""

import pytest

from hookgen.errors import HookgenError
from hookgen.install import changes, installation, lifecycle
from hookgen.install.changes import Outdated
from hookgen.install.plan import InstallPlan, carry_out
from hookgen.install.record import Record, digest
from recipes._runtime import state


@pytest.fixture
def target(project, monkeypatch):
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    return installation.at("project", project.root)


def test_only_unedited_files_are_deleted_and_emptied_folders_go(project, target):
    names = ["same", "crlf", "edited", "linked", "gone", "deep/er/same"]
    files = {"same": "a\n", "crlf": "a\r\n", "edited": "b\n", "deep/er/same": "a\n"}
    files |= {"deep/__pycache__/a.pyc": "", "../recipes/mine/__pycache__/a.pyc": ""}
    project.write({target.folder / name: text for name, text in files.items()})
    project.write({"real": "a\n", "web/.claude/settings.json": ""})
    (target.folder / "linked").symlink_to(project.root / "real")
    plan = InstallPlan(target)
    kept = plan.delete({target.folder / name: digest(b"a\n") for name in names})
    plan.put(project.root / "web/.claude/settings.json", None)
    plan.apply()
    assert [path.name for path in kept] == ["edited", "linked"]
    assert sorted(path.name for path in target.folder.iterdir()) == ["edited", "linked"]
    assert project.read("real") == "a\n"
    assert not (project.root / "web").exists() and not list(project.root.rglob("*.pyc"))


def test_bytecode_behind_a_link_is_not_ours(project, target):
    project.write({"../other/__pycache__/a.pyc": "", ".claude/a": ""})
    target.own_folder.symlink_to(project.root.parent / "other")
    InstallPlan(target).apply()
    assert (project.root / "../other/__pycache__/a.pyc").exists()


def test_an_overwritten_file_is_saved_privately_and_keeps_its_mode(project, target):
    file = target.folder / "a" / "b.py"
    project.write({file: "mine", ".claude/settings.json": "theirs"})
    file.chmod(0o751)
    plan = InstallPlan(target)
    for path in (file, target.settings_file):
        plan.overwrite(path, "new")
    plan.apply()
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o751)
    assert [copy.read_text() for copy in plan.saved.values()] == ["mine", "theirs"]
    assert plan.saved[file].stat().st_mode & 0o777 == 0o600


def test_a_draft_left_by_a_kill_is_taken_over_and_never_followed(project, target):
    project.write({"precious": "keep", ".claude/a": ""})
    (project.root / ".claude/.settings.json.hookgen").symlink_to("../precious")
    plan = InstallPlan(target)
    plan.put(target.settings_file, "new")
    plan.apply()
    assert project.snapshot() == {
        "precious": b"keep",
        ".claude/a": b"",
        ".claude/settings.json": b"new",
    }
    assert target.settings_file.stat().st_mode == (project.root / "precious").stat().st_mode


@pytest.mark.parametrize("saves", [1, 2])
def test_a_save_during_planning_gets_one_more_try(project, target, saves):
    texts = ["b", "a"][:saves]

    def make():
        plan = InstallPlan(target)
        plan.put(target.settings_file, (plan.read(target.settings_file) or b"") + b"!")
        if texts:
            project.write({target.settings_file: texts.pop()})
        return plan

    if saves == 1:
        carry_out(make)
    else:
        with pytest.raises(Outdated):
            carry_out(make)
    assert project.read(target.settings_file) == ("b!" if saves == 1 else "b")


def test_the_lock_is_held_while_planning_and_no_longer(project, target):
    def is_free():
        return state.acquire_lock(str(project.state / "install.lock"), 0) is not None

    carry_out(lambda: pytest.fail("no lock") if is_free() else InstallPlan(target))
    assert is_free()


@pytest.mark.parametrize("name", ["../a", ".git/hooks/a", ".GIT/config", "web/.git/config"])
def test_a_path_outside_the_working_tree_is_refused(project, target, name):
    with pytest.raises(HookgenError, match="outside"):
        InstallPlan(target).put(project.root / name, "new")


def test_a_link_is_followed_out_only_while_it_is_untracked(project, target):
    project.write({"../dotfiles/a": "", "inside/a": ""})
    for name, place in (("near", "inside"), ("theirs", "../dotfiles")):
        (project.root / name).symlink_to(place)
    project.commit()
    (project.root / "mine").symlink_to("../dotfiles")
    for name in ("near", "mine"):
        target.check(project.root / name / "a")
    with pytest.raises(HookgenError, match="theirs is a symbolic link"):
        target.check(project.root / "theirs" / "a")


def test_a_generated_file_may_be_the_users_link_but_not_a_committed_one(project, target):
    project.write({"drafts/a": "", target.folder / "b": ""})
    (target.folder / "recipes").symlink_to(project.root / "drafts")
    project.commit()
    (target.folder / "mine").symlink_to(project.root / "drafts")
    target.check(target.folder / "mine" / "a")
    with pytest.raises(HookgenError, match="recipes is a symbolic link"):
        target.check(target.folder / "recipes" / "a")


def test_outside_git_no_link_counts_as_the_users(new_project):
    root = new_project("archive", git=False).write({"../file": ""}).root
    (root / "link").symlink_to("../file")
    with pytest.raises(HookgenError, match="run git init"):
        installation.at("project", root).check(root / "link")


def test_an_emptied_project_folder_stays(new_project, target):
    project = new_project("archive", git=False).write({".claude/a": ""})
    plan = InstallPlan(installation.at("project", project.root))
    plan.put(project.root / ".claude" / "a", None)
    plan.apply()
    assert list(project.root.iterdir()) == []


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/a", "..\\a", "C:a", "\\a", "", ".", "a\0"])
def test_the_record_drops_a_name_that_leads_out(name):
    hashes = {name: "x", "a..b/c": "y"}
    record = Record.of({"files": hashes, "written_once": hashes})
    assert record.files == record.written_once == {"a..b/c": "y"}


def test_a_folder_that_is_a_committed_link_gets_no_plan(project, target):
    project.write({"../other/__pycache__/a.pyc": "", ".claude/a": ""})
    target.folder.symlink_to(project.root.parent / "other")
    project.commit()
    with pytest.raises(HookgenError, match="symbolic link"):
        InstallPlan(target)


def test_a_save_after_the_settings_were_planned_is_not_lost(project, target):
    project.install("reinject")
    plan = lifecycle.removal(target)
    project.write({target.settings_file: "theirs"})
    with pytest.raises(Outdated):
        plan.apply()
    assert project.read(target.settings_file) == "theirs"


def test_the_answers_are_written_first_and_the_record_last(project, target):
    old, new = target.folder / "old", target.folder / "new"
    project.write({old: "old"})
    plan = InstallPlan(target)
    order = [target.answers_file, new, target.settings_file, old, target.record_file]
    for path in reversed(order):
        plan.put(path, None if path == old else "new")
    assert [change.path for change in plan.items] == order


def test_a_failed_write_leaves_no_draft(project, target, monkeypatch):
    plan = InstallPlan(target)
    plan.put(project.root / "a", "new")
    monkeypatch.setattr(changes.Path, "replace", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        plan.apply()
    assert project.snapshot() == {}


def test_it_works_where_the_lock_cannot_be_made(project, target):
    project.write({project.state: "a file"})
    plan = InstallPlan(target)
    plan.put(project.root / "a", "new")
    carry_out(lambda: plan)
    assert project.read("a") == "new"
