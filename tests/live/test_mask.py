"""No request to the model holds a planted secret."""

import json
import sys

import pytest

from hookgen.live.model import call
from tests.support import agents
from tests.support.credentials import TOKEN

API_KEY = "q7Rk2vXw9LmZ4tYb8NcD"
PASSWORD = "plum-Orchard-41"
VARIABLE = "5be1f09c77d3a2e846b0"
PLANTED = (API_KEY, PASSWORD, VARIABLE, TOKEN)
FILES = {
    ".gitignore": ".env\n",
    ".env": f"PORT=3000\nAPI_KEY={API_KEY}\n",
    "api/.env": f"DATABASE_URL=postgres://shop:{PASSWORD}@localhost/shop\n",
    "show.sh": '. ./.env; echo "calling port $PORT with $API_KEY"\n',
    "app.log": f"login {PASSWORD} ok\npush with {TOKEN}\n",
    "config.py": f'KEY = "{API_KEY}"\nDEBUG = False\n',
}


@pytest.fixture
def shop(project):
    project.env["DEPLOY_TOKEN"] = VARIABLE
    return project.install("mask", agents=agents.ALL).write(FILES)


def leaks(shop):
    return [
        call("Bash", command="grep -r -e API_KEY= -e DATABASE_URL= .env api"),
        call("Bash", command="sh show.sh"),
        call("Bash", command="printenv"),
        call("Read", file_path=str(shop.root / "app.log")),
    ]


def assert_masked(shop, run):
    sent = json.dumps(run.requests)
    stored = b"".join(shop.snapshot(shop.state).values()).decode(errors="replace")
    assert [secret for secret in PLANTED if secret in sent + stored] == []
    assert "calling port 3000 with [masked:API_KEY]" in run.shown()
    assert "login [masked:DATABASE_URL.password] ok" in run.shown()
    assert "push with [masked:github-token]" in run.shown()


def test_claude_code(shop):
    config = str(shop.root / "config.py")
    turns = [
        *leaks(shop),
        call("Grep", pattern="KEY", path=config, output_mode="content"),
        call("Bash", command="sh show.sh; seq 20000; sh show.sh"),
        call("Read", file_path=config),
        call("Write", file_path=config, content='KEY = "[masked:API_KEY]"\nDEBUG = None\n'),
        call("Edit", file_path=config, old_string="False", new_string="True"),
    ]
    run = shop.client.run(turns, allow=("Bash", "Read", "Grep", "Edit", "Write"))
    assert_masked(shop, run)
    assert "DEPLOY_TOKEN=[masked:DEPLOY_TOKEN]" in run.shown()
    assert shop.read("config.py") == f'KEY = "{API_KEY}"\nDEBUG = True\n'
    [saved] = shop.home.glob(".claude/projects/*/*/tool-results/*")
    assert saved.read_text().count("[masked:API_KEY]") == 2


@pytest.mark.slow
def test_a_failed_command_is_reported_to_the_user(shop):
    run = shop.client.run([call("Bash", command="sh show.sh; false")])
    assert "the model saw the value of API_KEY" in run.hooks("PostToolUseFailure")[0]["stdout"]


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [1, 5000])
def test_an_mcp_tool(shop, repeats):
    server = [sys.executable, str(agents.PAYLOADS.parents[1] / "support/mcp_server.py")]
    env = {"ANSWER": f"the key is {API_KEY}\n", "REPEATS": str(repeats)}
    shop_server = {"command": server[0], "args": [server[1], "notes", "fetch"], "env": env}
    shop.write({"mcp.json": {"mcpServers": {"shop": shop_server}}})
    tool = "mcp__shop__fetch"
    run = shop.client.run([call(tool)], allow=[tool], arguments=["--mcp-config", "mcp.json"])
    assert shop.read("notes") == "fetch\n"
    assert API_KEY not in json.dumps(run.requests)
    assert repeats > 1 or "the key is [masked:API_KEY]" in run.shown()


@pytest.mark.ci_only
@pytest.mark.parametrize("name", agents.OTHERS)
def test_another_agent(shop, name):
    turns = [
        *leaks(shop),
        call("Bash", command="sh show.sh; false"),
        call("Bash", command="sh show.sh; seq 20000; sh show.sh"),
        call(
            "Edit",
            file_path=str(shop.root / "config.py"),
            old_string="DEBUG = False",
            new_string="DEBUG = True",
        ),
    ]
    run = agents.real(shop.commit(), name).run(turns)
    assert "hookgen replaced secret values" in run.shown()
    assert_masked(shop, run)
