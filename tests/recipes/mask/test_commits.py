import pytest

from recipes import mask
from recipes._runtime import Event
from tests.support.credentials import OTHER_TOKEN, TOKEN

KEY = "q7Rk2vXw9LmZ4tYb8NcD"


@pytest.fixture
def shop(project, monkeypatch):
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    files = {".gitignore": ".env\n", "api/app.py": "a = 1\n", "old.py": OTHER_TOKEN}
    return project.write({**files, ".env": f"API_KEY={KEY}\n"}).commit()


def verdict(shop, line, tool="Bash", exclude=()):
    payload = shop.payload("PreToolUse", tool_name=tool, tool_input={"command": line})
    decision = mask.run(Event("PreToolUse", payload), {"show": [], "exclude": list(exclude)})
    assert not decision or not (KEY in decision.reason or TOKEN in decision.reason)
    return decision.verdict if decision else ""


def test_a_secret_file_is_stopped_whichever_way_it_is_staged(shop):
    shop.write({"api/.env.dev": "DB_PASSWORD=swordfish\n"})
    for line in (
        "git add -A && git commit -m a",
        "git add . ; git commit -m a",
        "git add . ; git commit -Sjohn@example.com -m -h",
        "pushd /; popd; git add . ; git commit -m a",
        "cd api && git add .env.* && git commit -qm a",
        "git -C api stage .env.dev && git commit",
        "git ls-files -o | xargs git add && git commit",
        'git add "$(pick)" && git commit',
        "git add -f .env && git commit",
        "git update-index --add api/.env.dev && git commit",
        "bash -c 'git add --all && git commit'",
    ):
        assert verdict(shop, line) == "deny", line
    assert verdict(shop, "git add api\\.env.dev; git commit -m 'a'", "PowerShell") == "deny"
    for line in (
        "git commit -am a",
        "git add -u && git commit",
        "git add api/app.py && git commit -m .env.dev",
        "git commit -m a && git add -A",
        "git add -A && git commit --dry-run",
        "git add -A && git reset api/.env.dev && git commit",
        "git add -A -- ':!api/.env.dev' && git commit",
    ):
        assert verdict(shop, line) == "", line
    assert verdict(shop, "git add -A && git commit", exclude=[".env.dev"]) == ""


def test_the_index_counts_and_not_the_file(shop):
    shop.write({"api/app.py": f"key = '{KEY}'"}).git("add", "-u")
    shop.write({"api/app.py": "key = None"})
    assert verdict(shop, "git commit -m a") == "deny"
    assert verdict(shop, "git commit -am a") == ""
    assert verdict(shop, "git commit -m a old.py") == ""
    assert verdict(shop, "git restore --staged api && git commit") == ""


def test_a_credential_that_is_not_known_to_be_the_users_is_asked_about(shop):
    assert verdict(shop.write({"api/app.py": TOKEN}), "git commit -am a") == "ask"


def test_what_holds_no_new_secret_passes(shop):
    shop.git("mv", "old.py", "new.py")
    shop.write({"web/.env.production": "VITE_API_URL=https://api.example.com\n"})
    shop.write({"tests/fixtures/server.key": TOKEN, ".env.example": "API_KEY=\n"})
    assert verdict(shop, "git add -A && git commit") == ""


def test_a_binary_key_store_and_a_first_commit(shop):
    shop.git("checkout", "--orphan", "fresh")
    shop.write({"old.py": "", "sign.p12": b"\0\1"})
    assert verdict(shop, "git add -A && git commit") == "deny"


@pytest.mark.xfail(strict=True, reason="the check runs before the command, and follows only git")
@pytest.mark.parametrize(
    "line", ["sh stage.sh && git commit", "cp .env settings && git add -A && git commit"]
)
def test_what_a_script_stages_or_the_line_creates_is_stopped(shop, line):
    assert verdict(shop.write({"stage.sh": "git add -f .env\n"}), line) == "deny"
