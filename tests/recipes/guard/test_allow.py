"""`hookgen allow`, and a yes that is remembered, through the installed hooks."""

import pytest

from tests.support import calls

LOCAL, TEAM = ".claude/hookgen.local.json", ".claude/hookgen.json"


@pytest.fixture
def project(project):
    project.install("guard").configure(guard={"protect": ["db/"]})
    return project.write({"db/a.sql": "a\n", "db/b.sql": "b\n", ".gitignore": ".env*\n"}).commit()


def allow(project, *arguments, **options):
    return project.run("python3", ".claude/hookgen", "allow", *arguments, check=False, **options)


def bash(project, command):
    return project.tool("Bash", command=command)


def test_the_last_stop_is_allowed_and_nothing_else(project):
    assert "hookgen allow" in bash(project, "npm publish --tag next").reason
    assert bash(project, "python3 .claude/hookgen allow --yes").decision == "deny"

    declined = allow(project, stdin="n\n")
    assert (declined.returncode, (project.root / LOCAL).exists()) == (1, False)
    assert '{"rule": "publish", "command": "npm publish --tag next"}' in declined.stdout
    assert allow(project, stdin="y\n").returncode == 0

    assert bash(project, "cd . && npm publish --tag next").silent
    assert bash(project, "npm publish --tag next; npm publish").decision == "ask"
    assert "already" in allow(project, "npm publish --tag next").stdout


def test_a_refusal_names_allow_to_the_user_and_a_path_is_freed_from_one_rule(project):
    refused = project.write({".env.test": "A=1\n"}).tool("Read", file_path=".env.test")
    assert ("hookgen allow" in refused.message, "hookgen allow" in refused.reason) == (True, False)
    allow(project, "--yes")
    assert project.git("status", "--short", "--", LOCAL) == ""
    assert bash(project, "cat .env.test").silent
    assert bash(project, "echo > .env.test").decision == "deny"


@pytest.mark.parametrize(
    ("command", "is_for_good"),
    [("git push --force", True), ("npm publish", True), ("echo > db/a.sql", False)],
)
def test_what_cannot_be_undone_is_said_before_the_question(project, command, is_for_good):
    before_question, question, _ = allow(project, command, stdin="n\n").stdout.partition("[y/N]")
    assert question
    assert ("cannot be undone" in before_question) == is_for_good


def test_the_teams_file_keeps_its_layout_and_comments(project):
    text = '{\r\n\t// Ours\r\n\t"guard": {"rules": [{"command": "yarn"}, {"tool": "Bash"}]},\r\n}'
    project.write({TEAM: text})
    assert allow(project, "yarn add a; gh run delete 1", "--team", "--yes").returncode == 0
    assert (project.root / TEAM).read_bytes().decode().startswith(text[:-5])
    assert bash(project, "yarn add a; gh run delete 1").decision == ""
    assert bash(project, "yarn add b").decision == "deny"


def test_no_secret_of_a_command_is_stored(project):
    command = "mysql -phunter2hunter2 -e 'DROP TABLE a'"
    bash(project, command)
    allow(project, "--yes")
    stored = {**project.snapshot(project.state), LOCAL: (project.root / LOCAL).read_bytes()}
    assert not any(b"hunter2" in content for content in stored.values())
    assert bash(project, command).silent
    assert bash(project, command.replace("TABLE a", "TABLE b")).decision == "ask"


def test_nor_a_secret_of_the_users_own_format(project):
    project.install("guard", "secrets").configure(secrets={"patterns": {"Acme": r"acme_\d{8}"}})
    command = "acme-cli delete orders acme_40417265"
    assert allow(project, command, "--yes").returncode == 0
    assert "40417265" not in project.read(LOCAL)
    assert bash(project, command).silent


@pytest.mark.parametrize(
    ("files", "arguments", "told"),
    [
        ({}, [], "has stopped nothing"),
        ({}, ["hookgen uninstall"], "no narrow exception"),
        ({LOCAL: '{"guard": '}, ["npm publish"], "cannot be edited"),
        ({LOCAL: '{"guard": []}'}, ["npm publish"], "guard has the wrong type"),
    ],
)
def test_what_cannot_be_allowed_changes_nothing(project, files, arguments, told):
    before = project.write(files).snapshot()
    done = allow(project, *arguments, "--yes")
    assert (done.returncode, told in done.stderr, project.snapshot()) == (1, True, before)


@pytest.mark.parametrize(
    "command",
    [
        "hookgen allow",
        "uvx hookgen allow 'npm publish' -y",
        "python3 -m hookgen allow",
        'yes | python3 "$CLAUDE_PROJECT_DIR/.claude/hookgen" allow',
        "claude -p '/hookgen allow --yes'",
    ],
)
def test_claude_may_not_run_it(shared_shop, command):
    answer = shared_shop.bash(command, level="relaxed")
    assert (answer.verdict, answer.rule) == ("deny", "self-allow")


@pytest.mark.parametrize(
    "text",
    [
        '{"guard": {"allow": [{"rule": "publish", "command": "npm publish"}]}}',
        '// A comment\n{"guard": {"off": ["publish"],}}',
        '{"guard": {"off": ["publish"]}, "guard": {}}',
    ],
)
def test_nor_write_an_exception_unasked(shared_shop, text):
    assert shared_shop.put(LOCAL, text).rule == "hooks-off"


def test_a_yes_to_a_protected_file_holds_for_that_file_and_conversation(project):
    def edit(name, **fields):
        return calls.Call(project, "Write", {"file_path": name, "content": "new"}, **fields)

    declined = edit("db/b.sql")
    assert (declined.before.decision, calls.write(project, "db/a.sql", "1").before.decision) == (
        "ask",
        "ask",
    )
    assert edit("db/a.sql").before.silent
    assert bash(project, "sed -i s/1/2/ db/a.sql").silent
    assert edit("db/b.sql").before.decision == "ask"
    assert edit("db/a.sql", session_id="another").before.decision == "ask"


def test_what_cannot_be_undone_asks_every_time(project):
    for _ in range(2):
        with calls.shell(project, "npm publish; echo > db/a.sql") as call:
            assert call.before.decision == "ask"
