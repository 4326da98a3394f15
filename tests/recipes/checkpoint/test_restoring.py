"""Whatever a turn does to the files, an undo gives them back."""

import shutil
import subprocess

import pytest

from tests.support.conversation import Conversation, tree

pytestmark = pytest.mark.slow

WIPE = "git checkout -q . && git clean -fdxq"


@pytest.mark.parametrize(
    "script",
    [
        WIPE,
        "git reset -q --hard && git stash -aq && git stash drop -q && git gc -q --prune=now",
        "rm -rf .git src a.py notes .env",
        "rm -rf .git && git init -q && echo x > src/b.py && git add -Af && git commit -qm New",
        "git commit -qam A --amend && git rm -rq src && git commit -qm B --amend"
        " && git reflog expire --expire=now --all && git gc -q --prune=now",
        "git switch -q --orphan empty 2>&1 || git checkout -qf --orphan empty; git rm -rfq .",
        "echo x | tee -a a.py src/b.py .env new.py",
        "chmod 777 a.py .env && chmod +x src/b.py",
        "rm -r src && echo x > src && rm a.py && mkdir -p a.py/x && echo x > a.py/x/y",
        "rm a.py && mkdir -p a.py/empty",
        "mv src old && ln -s old src",
        "rm a.py && ln -s notes a.py",
        "rm -r src a.py && ln -s notes src && ln -s src/b.py a.py",
        "mv a.py A.PY && mv notes 'n w' && echo x > 'n w/-深 \"\n.md'",
        pytest.param(
            "rm -r src && ln -s src src",
            marks=pytest.mark.xfail(reason="git status overlooks files behind a link to itself"),
        ),
        "printf 'b\\r\\n' > src/b.py",
        "echo broken > .git/index && rm a.py src/b.py",
        "touch .git/index.lock && rm a.py src/b.py",
    ],
)
def test_an_undo_and_its_own_undo(project, claude, script):
    before = tree(project.root)
    claude.turn(script)
    after = tree(project.root)

    ran = claude.undo("--yes")
    assert (ran.status, tree(project.root)) == (0, before), ran.text

    number = claude.listed()[0]["id"]
    assert f"To undo this undo: hookgen undo --to {number}\n" in ran.text
    assert (claude.undo("--to", number, "--yes").status, tree(project.root)) == (0, after)


def test_a_project_that_is_gone_comes_back_with_its_history(project, claude):
    before, log = tree(project.root), project.git("log")
    claude.prompt()
    claude.announce()
    shutil.rmtree(project.root)
    claude.cwd = project.home

    ran = claude.undo("--project", project.root, "--yes")
    assert tree(project.root) == before

    assert "The repository is gone" in ran.text
    subprocess.run(ran.text.splitlines()[-1], shell=True, env=project.env, check=True)
    assert (project.git("log"), project.git("branch")) == (log, "* main\n")
    assert project.git("status", "-s") == " M a.py\n?? notes/\n"


def test_the_branch_stays_and_the_command_to_move_it_is_printed(project, claude):
    start = project.git("rev-parse", "HEAD")
    claude.turn("git switch -qc topic && echo x >> src/b.py && git commit -qm Work src")
    made = project.git("rev-parse", "HEAD")

    command = claude.undo("--yes").text.splitlines()[-1]
    assert (project.read("src/b.py"), project.git("rev-parse", "HEAD")) == ("b\n", made)

    project.run("sh", "-c", command)
    assert project.git("rev-parse", "HEAD", "topic") == start + made
    assert project.git("status", "-sb") == "## main\n M a.py\n?? notes/\n"


def test_line_ends_and_filters_are_those_of_a_checkout(project, claude):
    project.git("config", "filter.caps.smudge", "tr a-z A-Z")
    project.git("config", "filter.caps.clean", "tr A-Z a-z")
    project.write({".gitattributes": "* text=auto\n*.bat eol=crlf\n*.up filter=caps\n"})
    project.write({"run.bat": "x\r\n", "loud.up": "LOUD\n"}).commit().write(
        {"mixed.txt": "1\r\n2\n"}
    )
    before = tree(project.root)
    claude.turn("rm run.bat loud.up mixed.txt .gitattributes")
    claude.undo("--yes")
    assert tree(project.root) == before


@pytest.mark.parametrize(
    "damage", ["git clean -ffdxq; git submodule -q deinit -f lib", "rm -rf ./*"]
)
def test_submodules_and_nested_repositories(project, new_project, claude, damage):
    library = new_project("library").write({"x.py": "x\n", "y.py": "y\n", ".gitignore": ".env\n"})
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.git("commit", "-qm", "Library")
    project.git("config", "submodule.lib.ignore", "all")
    for folder in ("tools/inner", "data/inner"):
        project.git("clone", "-q", library.root, folder)
        project.write({f"{folder}/x.py": "edited\n", f"{folder}/new.py": "new\n"})
    project.write({"lib/x.py": "edited\n", "lib/.env": "B=2\n"})
    before = tree(project.root)

    assert "lib/x.py" in claude.turn(damage)
    claude.undo("--yes")
    assert tree(project.root) == before


def test_the_printed_commands_bring_back_a_submodules_history(project, new_project, claude):
    library = new_project("library").write({"x.py": "x\n"}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.git("commit", "-qm", "Library")
    claude.turn("rm -rf .git a.py")

    for line in claude.undo("--yes").text.splitlines():
        if " && " in line:
            project.run("sh", "-c", line)
    assert project.git("log", "--format=%H", cwd="lib") == library.git("log", "--format=%H")


def test_a_repository_cloned_in_the_turn_stays_whole(project, new_project, claude):
    library = new_project("library").write({"x.py": "x\n"}).commit()
    claude.turn(f"git clone -q {library.root} clone && rm a.py")
    claude.undo("--yes")
    assert project.git("status", "-s", cwd="clone") == ""


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_overlooks(project, claude, flag):
    project.git("update-index", flag, "a.py")
    claude.turn("echo a > a.py")
    claude.undo("--yes")
    assert "the user's edit" in project.read("a.py")


@pytest.mark.parametrize("setup", ["true", "git init -q", "git init -q --object-format=sha256"])
def test_outside_git_and_in_young_repositories(new_project, monkeypatch, setup):
    project = new_project(git=False).write({"a.py": "a\n", "src/b.py": "b\n"})
    project.run("sh", "-c", setup)
    if "sha256" in setup:
        project.commit()
    claude, before = Conversation(project, monkeypatch), tree(project.root)
    claude.turn("rm -rf src .git; echo x | tee a.py c.py")
    claude.undo("--yes")
    assert tree(project.root) == before


def test_each_worktree_has_its_own_checkpoints(project, claude):
    linked = project.root / ".claude" / "worktrees" / "w"
    project.git("worktree", "add", "-q", linked)
    (linked / "mine.py").write_text("mine\n")
    claude.turn("rm a.py")
    claude.cwd = linked
    assert "no checkpoints" in claude.undo("--yes").text

    assert f"--project {linked} mine.py" in claude.turn("rm mine.py")
    claude.undo("--yes")
    assert (linked / "mine.py").exists() and not (project.root / "a.py").exists()


@pytest.mark.parametrize(
    "damage", ["rm .gitignore", "rm -rf .git", "echo > .gitignore; git add -A"]
)
def test_what_was_left_out_is_not_taken_for_new(project, claude, damage):
    claude.options = {"max_file_mb": 0.001, "exclude": ["*.raw"]}
    project.write({"build/app.js": "1", "node_modules/x/i.js": "1", "run.log": "1", "a.raw": "1"})
    project.write({"big.bin": "x" * 2000, "src/b.py": "y" * 2000})
    before = tree(project.root)
    claude.turn(f"{damage}; rm a.py")
    claude.undo("--yes")
    assert tree(project.root) == before


def test_the_agents_permissions_come_back_but_never_go_back(project, claude):
    file = ".claude/settings.local.json"
    project.write({file: "1"})
    claude.turn(f"echo 2 > {file}; rm a.py")
    claude.undo("--yes")
    assert project.read(file) == "2\n"

    claude.turn(WIPE)
    claude.undo("--yes")
    assert project.read(file) == "2\n"


def test_the_repository_is_never_written(project, claude):
    project.git("update-index", "--split-index")
    project.write({".git/hooks/post-index-change": "#!/bin/sh\ntouch $GIT_DIR/ran\n"})
    project.run("chmod", "+x", ".git/hooks/post-index-change")
    before = tree(project.root / ".git")
    claude.turn("rm -r a.py src")
    assert claude.undo("--yes").status == 0
    assert tree(project.root / ".git") == before


def test_a_folder_of_clones_is_kept_by_their_commits(new_project, monkeypatch):
    folder = new_project("work", git=False).write({"todo.md": "x\n"})
    new_project("work/api").write({"a.py": "a\n", "b.py": "b\n"}).commit().write({"b.py": "c\n"})
    claude, before = Conversation(folder, monkeypatch), tree(folder.root)
    claude.turn("rm -rf api todo.md")
    assert claude.store.checkpoint(1).files.keys() == {"todo.md", "api/b.py"}
    claude.undo("--yes")
    assert tree(folder.root) == before


def test_a_file_whose_name_is_left_out_by_now_still_comes_back(project, claude):
    project.write({"plan.bak": "1", "same.bak": "1"})
    before = tree(project.root)
    claude.turn("echo '*.bak' >> .gitignore; echo 2 > plan.bak")
    assert (claude.undo("--yes").status, tree(project.root)) == (0, before)


@pytest.mark.parametrize("how", ["--shared", "--depth=1 --no-local"])
def test_a_clone_that_borrows_objects_or_lacks_history(project, claude, how):
    project.run("sh", "-ec", f"mv .git ../o.git; git clone -q {how} ../o.git ../c; mv ../c/.git .")
    before = tree(project.root)
    claude.turn("rm -rf .git src")
    assert (claude.undo("--yes").status, tree(project.root)) == (0, before)


@pytest.mark.parametrize("damage", ["rm -rf .git", "git config filter.lfs.smudge false"])
def test_a_filter_that_cannot_run_costs_only_its_own_files(project, claude, damage):
    project.git("config", "filter.lfs.clean", "tr A-Z a-z")
    project.git("config", "filter.lfs.required", "true")
    project.write({".gitattributes": "*.up filter=lfs\n", "a.up": "LOUD\n"}).commit()
    claude.turn(f"{damage}; rm -r a.up src")
    ran = claude.undo("--yes")
    assert ran.status == 1 and "a.up is left as it is" in ran.text
    assert project.read("src/b.py") == "b\n" and not (project.root / "a.up").exists()
