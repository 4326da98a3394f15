import pytest

from tests.support.credentials import OTHER_TOKEN, TOKEN
from tests.support.diagnosis import diagnose


@pytest.fixture
def shop(project):
    return project.install("secrets").write({".gitignore": ".env\nbuild/\n", "api/app.py": "k=1\n"})


def write(project, name, content=TOKEN):
    return project.tool("Write", file_path=str(project.root / name), content=content)


def test_a_prompt_with_a_credential_is_blocked_and_never_repeated(shop):
    answer = shop.fire("UserPromptSubmit", prompt=f"deploy\nwith {TOKEN}")
    assert answer.decision == "block"
    assert "line 2 of your prompt holds a GitHub token" in answer.reason
    assert answer.specific["suppressOriginalPrompt"] is True
    kept = b"".join(shop.snapshot(shop.state).values()).decode()
    assert TOKEN[4:12] not in answer.stdout + answer.stderr + kept


def test_ordinary_work_is_silent(shop):
    assert shop.fire("UserPromptSubmit", prompt="add a task-list").silent
    assert write(shop, "README.md", "TOKEN=ghp_" + "x" * 36).silent
    assert shop.tool("Bash", command="echo hi > notes").silent


def test_each_file_tool_is_stopped(shop):
    file = str(shop.root / "api/app.py")
    for answer in (
        write(shop, "new/folder/-é :[a].py"),
        shop.tool("Edit", file_path=file, old_string="1", new_string=TOKEN),
        shop.tool("NotebookEdit", notebook_path=file, new_source=TOKEN),
    ):
        assert answer.decision == "deny"
        assert TOKEN[4:12] not in answer.stdout


def test_files_that_git_would_not_track_pass(shop):
    for name in (".env", "api/.env", "build/new/key", "../outside", ".git/config"):
        assert write(shop, name).silent, name


def test_an_ignored_name_counts_if_it_is_tracked_or_links_to_a_tracked_file(shop):
    shop.write({".env": ""}).git("add", "-f", ".env")
    (shop.root / "api/.env").symlink_to("app.py")
    assert write(shop, ".env").decision == "deny"
    assert write(shop, "api/.env").decision == "deny"


def test_only_a_credential_that_is_new_to_the_file_is_stopped(shop):
    shop.write({"old.py": TOKEN})
    assert write(shop, "old.py", f"# note\n{TOKEN}").silent
    assert shop.tool("Bash", command=f"sed -i s/{TOKEN}/gone/ old.py").silent
    assert write(shop, "old.py", f"{TOKEN} {OTHER_TOKEN}").decision == "deny"


def test_a_credential_at_the_end_of_a_large_file_is_found(shop):
    assert write(shop, "big.txt", "task-list eyJ-" * 700_000 + f"\n{TOKEN}").decision == "deny"


def test_command_lines_that_write_it_into_a_tracked_file_are_stopped(shop):
    for line in (
        "echo KEY=@ >> api/app.py",
        "cat > new.py <<'EOF'\nkey = '@'\nEOF",
        "timeout 60 echo @ > new.py",
        "echo @ | sudo -u ci nice -n 5 tee new.py",
        "timeout 60 bash -c 'cd . && echo @ >> new.py'",
        "printf '%s' @ | sudo tee -a new.py >/dev/null",
        "cd api && sed -i 's/1/@/' app.py",
        'export K=@; echo "key=$K" > "$PWD/new.py"',
        "{ echo a; echo @; } > new.py",
        "bash -lc 'echo @ > new.py'",
        "echo @ > .env; echo @ > new.py",
    ):
        assert shop.tool("Bash", command=line.replace("@", TOKEN)).decision == "deny", line


def test_command_lines_that_only_use_it_pass(shop):
    for line in (
        "echo KEY=@ >> .env && echo done > notes",
        "cd build && echo @ > key",
        "echo @ | gh auth login --with-token 2> errors",
        "GH_TOKEN=@ gh pr list > pulls.txt",
        "curl -H 'Authorization: Bearer @' $URL > out.json",
        "echo @ > /dev/null",
    ):
        assert shop.tool("Bash", command=line.replace("@", TOKEN)).silent, line


def test_an_unreadable_line_with_a_credential_is_asked_about(shop):
    assert shop.tool("Bash", command=f"echo {TOKEN} > 'new.py").decision == "ask"


def test_options(shop):
    patterns = {"Acme key": r"acme_\d{8}"}
    shop.configure(secrets={"exclude": ["fixtures/"], "patterns": patterns})
    assert write(shop, "api/fixtures/key").silent
    assert "Acme key" in write(shop, "key", "acme_40417265").reason
    shop.configure(secrets={"off": ["github-token"]})
    assert write(shop, "key").silent


def test_a_broken_pattern_is_reported_once_and_the_rest_still_work(shop):
    shop.configure(secrets={"patterns": {"acme": "("}, "off": ["githb"]})
    answer = shop.fire("UserPromptSubmit", prompt=TOKEN)
    assert answer.decision == "block"
    assert "secrets.patterns.acme is ignored" in answer.message
    assert shop.fire("UserPromptSubmit").silent
    assert [line.split(":")[0] for line in diagnose(shop, "secrets")] == ["error", "warning"]


def test_a_slow_pattern_is_named_and_skipped(shop):
    shop.configure(secrets={"patterns": {"runs": "(a+)+b"}})
    assert "secrets.patterns.runs took too long" in shop.tool("Bash", command="a" * 60).message
    assert "secrets.patterns.runs can take too long" in diagnose(shop, "secrets")[0]


def test_powershell_and_a_skills_inline_command(shop):
    for line in (
        "'KEY=§' > api\\app.py",
        "Set-Content -Value '§' -Path new.py",
        '$key = "§"; Add-Content new.py $key',
        "@'\nit's §\n'@ | Out-File -Encoding utf8 new.py",
    ):
        assert shop.tool("PowerShell", command=line.replace("§", TOKEN)).decision == "deny", line
    assert shop.tool("PowerShell", command=f"Add-Content .\\.env 'KEY={TOKEN}'").silent
    assert shop.tool("PowerShell", command=f"$env:GH_TOKEN = '{TOKEN}'; gh pr list").silent
    inline = shop.tool("Bash", "PreSkillShellCommand", command=f"echo {TOKEN} > new.py")
    assert inline.decision == "deny"
