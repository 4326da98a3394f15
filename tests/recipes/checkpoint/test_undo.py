"""Which checkpoint `undo` takes, what it says, and what it refuses to touch."""

import io
from pathlib import Path

import pytest

from tests.support import calls
from tests.support.conversation import tree
from tests.support.credentials import TOKEN
from tests.support.terminal import Terminal


def test_turns_that_changed_no_file_are_passed_over(project, claude):
    claude.turn("echo first >> a.py")
    claude.turn("echo second >> a.py")
    claude.turn("git add -A && git commit -qm Work")
    claude.turn("make --version || true")
    claude.prompt("undo that")

    claude.undo("--yes")
    assert project.read("a.py").endswith("first\n")


@pytest.mark.parametrize("next_prompt", [False, True])
def test_an_interrupted_turn_is_undone_once(project, claude, next_prompt):
    claude.turn("echo earlier >> a.py")
    before = tree(project.root)
    claude.prompt()
    claude.announce()
    project.run("rm", "a.py")
    if next_prompt:
        claude.prompt("what did you do?")
        claude.stop()

    assert "a.py  (may include someone else's save)" in claude.undo("--yes").text
    assert tree(project.root) == before
    assert "No file differs" in claude.undo("--yes").text


def test_a_prompt_typed_meanwhile_does_not_split_the_turn(project, claude):
    before = tree(project.root)
    claude.prompt()
    claude.shell("rm a.py")
    claude.prompt("and also", prompt_id=claude.prompt_id)
    claude.shell("rm .env")
    claude.stop()
    claude.undo("--yes")
    assert tree(project.root) == before


def test_paths_are_from_the_current_folder_and_select_folders(project, claude):
    claude.turn("rm a.py .env notes/draft.md; echo x | tee src/b.py src/new.py srcs")
    claude.cwd = project.root / "src"
    assert claude.undo(".", "--yes", "../.env").status == 0
    assert sorted(tree(project.root)) == [".env", ".gitignore", "src/b.py", "srcs"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["--to", "99"], "no checkpoint 99"),
        (["--to", "../about"], "no checkpoint ../about"),
        (["../other"], "is outside"),
        (["a.pyy"], "neither in the checkpoint nor on the disk"),
        (["build/app.js"], "left it out"),
        (["--project", "/nowhere"], "no checkpoints of /nowhere"),
    ],
)
def test_bad_requests_change_nothing(project, claude, arguments, text):
    project.write({"build/app.js": "1"})
    claude.turn("rm -r a.py build")
    before = tree(project.root)
    ran = claude.undo("--yes", *arguments)
    assert (ran.status, tree(project.root)) == (1, before) and text in ran.text


def test_a_dry_run_shows_the_diff_but_no_secret(project, claude):
    secrets = "echo TOKEN=hunter2 | tee .env .envrc prod.tfvars copy.txt"
    claude.turn(f"git checkout -q .; {secrets}; printf '\\033[2Jx\\n' > new.txt")
    before = tree(project.root), claude.listed()

    text = claude.undo("--dry-run").text
    assert "--- a.py\n+++ a.py\n@@ -1 +1,2 @@\n a\n+the user's edit\n" in text
    assert "-\\x1b[2Jx\n" in text and ".env" in text and "hunter2" not in text
    assert (tree(project.root), claude.listed()) == before


def test_a_dry_run_hides_a_token_in_an_address_and_nothing_after_it(claude):
    claude.turn(f"printf 'https://ci:{TOKEN}@git.shop.invalid/a\\nnext line\\n' > urls.txt")
    assert "-https[redacted]git.shop.invalid/a\n-next line\n" in claude.undo("--dry-run").text


def test_a_checkpoint_takes_back_everyones_changes_and_marks_them(project, claude):
    before = tree(project.root)
    claude.turn("rm a.py; echo x >> notes/draft.md")
    project.write({"src/b.py": "typed later\n", "notes/draft.md": "typed too\n"})
    text = claude.undo("--to", 1, "--yes").text
    marked = "(not the agent's change)\n"
    assert f"notes/draft.md  {marked}  revert    src/b.py  {marked}  recreate  a.py\n" in text
    assert "changes to 2 files would go back too" in text and tree(project.root) == before


def test_the_list(project, claude):
    command = "API_TOKEN=hunter2hunter2 rm a.py .env"
    claude.turn(command, prompt="Tidy \x1b up", shown=command)
    newest, oldest = claude.listed()
    assert [(one["kind"], one["files"]) for one in (newest, oldest)] == [
        ("stop", 0),
        ("command", 2),
    ]
    assert oldest["command"] == "API_TOKEN=[redacted] rm a.py .env"

    row = claude.undo("--list").text.splitlines()[2]
    assert row.endswith('2 files  before "API_TOKEN=[redacted] rm a.py .env", for "Tidy \\x1b up"')
    assert not any(b"hunter2" in data for _, data in tree(project.state).values())


def test_a_value_from_a_secret_file_that_the_user_pastes_is_not_in_the_label(project, claude):
    project.write({".env": "DB_PASSWORD=plum-tree-77\n"})
    claude.turn("rm a.py", prompt="Log in with plum-tree-77 and tidy up")
    assert {row["prompt"] for row in claude.listed()} == {
        "Log in with [masked:DB_PASSWORD] and tidy up"
    }


def test_without_an_answer_nothing_changes(project, claude, monkeypatch):
    claude.turn("rm a.py")
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    ran = claude.undo()
    assert ran.status == 1 and "--yes" in ran.text and not (project.root / "a.py").exists()


def test_a_file_saved_while_the_question_waits_is_kept(project, claude):
    claude.turn("git checkout -q . && rm .env")
    terminal = Terminal(project, "undo").wait_for("Go ahead?")
    project.write({"a.py": "saved meanwhile\n"})

    assert terminal.answer("Go ahead?", "y").finish() == 1
    assert "a.py is left as it is: it changed while the undo was waiting" in terminal.text
    assert (project.read("a.py"), project.read(".env")) == ("saved meanwhile\n", "A=1\n")


def test_a_file_too_large_to_copy_is_neither_deleted_nor_replaced(project, claude):
    claude.options = {"max_file_mb": 0.001}
    claude.turn("seq 1000 | tee a.py > new.txt; rm .env")
    ran = claude.undo("--yes")
    assert ran.status == 1 and "a.py is left as it is" in ran.text
    assert project.read("a.py") == project.read("new.txt") and project.read(".env") == "A=1\n"


def test_a_damaged_copy_is_not_put_in_place(project, claude):
    claude.turn("echo x > a.py")
    for file in Path(claude.store.path("objects")).iterdir():
        file.write_bytes(file.read_bytes().replace(b"the user's", b"THE USER'S"))
    ran = claude.undo("--yes")
    assert (ran.status, project.read("a.py")) == (1, "x\n")
    assert "its copy in the store is missing or damaged" in ran.text


def test_a_file_saved_after_the_plan_is_made_is_kept(project, claude, monkeypatch):
    claude.turn("echo x > a.py")
    monkeypatch.setattr("builtins.input", lambda _: project.write({"a.py": "saved\n"}) and "y")
    assert (claude.undo().status, project.read("a.py")) == (1, "saved\n")


def test_what_cannot_be_copied_is_not_replaced(project, claude):
    claude.turn("rm a.py && mkfifo a.py")
    assert "a.py is left as it is: it cannot be read" in claude.undo("--yes").text
    assert (project.root / "a.py").is_fifo()


def test_a_file_that_is_right_already_is_not_written(project, claude):
    project.write({".gitattributes": "*.bat eol=crlf\n"})
    (project.root / "run.bat").write_bytes(b"rem\r\n")
    project.commit()
    claude.turn("rm -rf .git")
    assert "No file differs" in claude.undo("--to", "1", "--yes").text


def test_the_draft_of_a_killed_undo_is_not_in_the_way(project, claude):
    claude.turn("rm a.py && echo half > .hookgen-undo")
    assert claude.undo("--yes", "a.py").status == 0


def test_a_missing_copy_costs_only_its_own_file(project, claude):
    claude.turn("git commit -qam Work && rm .env")
    Path(claude.store.path("objects", claude.store.checkpoint(1).files["a.py"].split()[1])).unlink()
    (project.root / "a.py").unlink()

    ran = claude.undo("--to", "1", "--yes")
    assert (ran.status, project.read(".env")) == (
        1,
        "A=1\n",
    ) and "a.py is left as it is" in ran.text


def test_a_named_file_comes_back_where_a_file_has_taken_its_folders_place(project, claude):
    claude.turn("rm -r notes && echo x > notes && echo x > new.txt")
    assert claude.undo("--yes", "notes/draft.md").status == 0
    assert (project.read("notes/draft.md"), project.read("new.txt")) == ("one\ntwo\nthree\n", "x\n")


@pytest.mark.parametrize("kept", [True, False])
def test_a_link_never_leads_a_write_out_of_the_project(project, claude, kept):
    outside = project.home / "outside"
    outside.mkdir()
    (outside / "b.py").write_text("not ours\n")
    claude.options = {} if kept else {"exclude": ["/src", "!/src/"]}
    claude.turn(f"rm -r src a.py; ln -s {outside} src; ln -s {outside}/b.py a.py")
    before = tree(outside)

    claude.undo("--yes")
    claude.undo("--yes", "src/b.py")
    assert tree(outside) == before and "the user's edit" in project.read("a.py")
    assert (project.root / "src").is_symlink() != kept


@pytest.mark.parametrize("name", ["..", ".git"])
def test_a_crafted_commit_cannot_name_a_path_outside_the_files(project, claude, name):
    blob = project.git("hash-object", "-w", "--stdin", stdin="planted\n").strip()
    inner = project.git("mktree", stdin=f"100644 blob {blob}\tplanted\n").strip()
    crafted = project.git("mktree", stdin=f"040000 tree {inner}\t{name}\n").strip()
    good = project.git("rev-parse", "HEAD").strip()
    project.git("update-ref", "HEAD", project.git("commit-tree", "-m", "X", crafted).strip())
    claude.turn(f"git update-ref HEAD {good}; rm a.py")

    claude.undo("--yes")
    assert not (project.root / name / "planted").exists()


def test_the_command_line_runs_none_of_the_clones_code(project, claude):
    project.install("checkpoint")
    claude.turn("rm a.py")
    for file in (project.root / ".claude" / "hookgen").rglob("*.py"):
        file.write_text("raise SystemExit('the clone ran')")
    project.write({"recipes/__init__.py": "raise SystemExit('the clone ran')"})
    project.hookgen("undo", "a.py", "--yes")
    assert "the user's edit" in project.read("a.py")


def test_the_command_line_works_from_a_folder_that_was_deleted(project, claude):
    before = tree(project.root)
    claude.prompt()
    claude.announce()
    project.link("hookgen")
    project.run("sh", "-c", 'rm -rf "$PWD" && hookgen undo --yes')
    assert tree(project.root) == before


def test_the_generated_folder_runs_by_itself(project):
    project.install("checkpoint").write({"draft.md": "mine\n"})
    assert project.fire("UserPromptSubmit").silent
    with calls.shell(project):
        (project.root / "draft.md").unlink()
    command = project.fire("Stop").message.splitlines()[-1].strip()
    assert command == "python3 .claude/hookgen undo --to 1 draft.md"

    done = project.run("sh", "-c", command, stdin="y\n")
    assert project.read("draft.md") == "mine\n"
    assert "To undo this undo: python3 .claude/hookgen undo --to 2" in done.stdout

    project.rebundle("recipes/checkpoint/__init__.py", None)
    missing = project.run("python3", ".claude/hookgen", "undo", check=False)
    assert missing.returncode == 1 and "hookgen add checkpoint" in missing.stderr
    assert project.run("python3", ".claude/hookgen", "redo", check=False).returncode == 2


@pytest.mark.parametrize("answer", ["y", "n"])
def test_forget_deletes_the_store_after_a_question(claude, monkeypatch, answer):
    claude.turn("rm a.py")
    monkeypatch.setattr("builtins.input", lambda _: answer)
    assert claude.undo("--forget").status == (answer == "n")
    assert Path(claude.store.folder).exists() == (answer == "n")
    assert claude.undo("--forget", "--yes").status == 0 and claude.listed() == []
