"""The same command is an accident or not, by what the repository holds."""

import shutil

import pytest


@pytest.mark.parametrize("command", ["git reset --hard", "git checkout .", "git clean -fd"])
def test_discarding_passes_once_there_is_nothing_to_lose(shop, command):
    assert shop.bash(command).verdict == "ask"
    assert shop.commit().bash(command).verdict == ""


def test_bringing_back_a_deleted_file_loses_nothing(shop):
    (shop.root / "README.md").unlink()
    assert shop.bash("git restore README.md").verdict == ""


def test_commits_are_at_stake_only_when_no_other_name_reaches_them(shop):
    shop.commit()
    assert shop.bash("git reset --hard HEAD~1").rule == "git-history"
    shop.git("branch", "kept")
    assert shop.bash("git reset --hard HEAD~1").verdict == ""
    assert shop.bash("git branch -D kept").verdict == ""


def test_a_folder_is_disposable_once_git_ignores_it(shop):
    shop.write({"drafts/草稿 one.md": "text"})
    assert shop.bash("rm -rf drafts").rule == "delete-uncommitted"
    assert shop.write({".gitignore": "drafts/\n"}).bash("rm -rf drafts").verdict == ""


def test_a_tracked_folder_named_like_build_output_is_kept(shop):
    shop.write({"out/main.c": "text"}).commit()
    assert shop.bash("rm -rf out").rule == "delete-tracked"


def test_links_are_followed_where_the_command_follows_them(shop):
    (shop.root / "build" / "docs").symlink_to(shop.home / "Documents")
    (shop.root / "harmless.txt").symlink_to(".env")
    assert shop.bash("rm -rf build/docs").verdict == ""
    assert shop.bash("rm -rf build/docs/").rule == "delete-outside"
    assert shop.bash("rm -rf build/docs/..").rule == "delete-home"
    assert shop.bash("cat harmless.txt").rule == "secret-read"
    assert shop.put("harmless.txt").rule == "secret-write"


def test_build_output_of_a_neighbouring_repository_passes(shop):
    shop.git("init", cwd="../billing")
    shop.write({"../billing/.gitignore": "site/\n", "../billing/site/a.html": ""})
    assert shop.bash("rm -rf ../billing/site").verdict == ""
    assert shop.bash("rm -rf ../billing/main.py").rule == "delete-outside"


def test_without_git_names_decide(shop):
    shutil.rmtree(shop.root / ".git")
    assert shop.bash("rm -rf node_modules").verdict == ""
    assert shop.bash("rm -rf src").verdict == "ask"


def test_a_git_that_cannot_answer_means_asking(shop):
    shop.commit().env["PATH"] = str(shop.bin)
    assert shop.bash("git reset --hard").verdict == "ask"


def test_a_template_may_become_a_missing_environment_file(shop):
    assert shop.bash("cp .env.example .env").verdict == "deny"
    (shop.root / ".env").unlink()
    assert shop.bash("cp .env.example .env").verdict == ""
    assert shop.bash("cp notes.txt .env").verdict == "ask"


@pytest.mark.parametrize(
    "command", ["git show HEAD:src/app.py > src/app.py", "git diff | git apply -R"]
)
def test_overwriting_passes_once_the_edit_is_committed(shop, command):
    assert shop.bash(command).rule == "git-discard"
    assert shop.commit().bash(command).verdict == ""


def test_an_envrc_is_secret_when_git_ignores_it(shop):
    shop.write({".envrc": "use flake\n"})
    assert shop.bash("cat .envrc").verdict == shop.put(".envrc").verdict == ""
    shop.write({".gitignore": ".envrc\n"})
    assert shop.bash("cat .envrc").rule == "secret-read"
    assert shop.put(".envrc").rule == "secret-write"
    assert shop.bash("source .envrc; direnv allow").verdict == ""
