"""`hookgen init --agents`, then the real Codex, Gemini CLI and Copilot CLI."""

import json

import pytest

from hookgen import BUNDLE
from hookgen.agents import copilot, settings
from hookgen.bundle.catalogue import Catalogue
from hookgen.live.codex import patch
from hookgen.live.drivers import DRIVERS
from hookgen.live.model import call
from tests.support import agents, receiver
from tests.support.waiting import until

pytestmark = pytest.mark.ci_only
each_agent = pytest.mark.parametrize("name", agents.OTHERS)
FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.ruff]\n\n[tool.pytest.ini_options]\n',
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "test_cart.py": "import cart\n\n\ndef test_total():\n    assert cart.total([1, 2]) == 3\n",
    "regen.sh": "rm draft.txt\n",
    "api/README": "A package.\n",
    ".gitignore": ".env\n__pycache__/\n.*_cache/\n",
    ".env": "TOKEN=1\n",
}


@pytest.fixture
def shop(new_project):
    # Gemini CLI itself refuses a path with a double quote.
    project = new_project("it's $HOME 商店").write(FILES).commit()
    for tool in ("ruff", "pytest"):
        project.link(tool)
    return project


def write(project, name, content):
    return call("Write", file_path=str(project.root / name), content=content)


def edit(project, name, old, new):
    return call("Edit", file_path=str(project.root / name), old_string=old, new_string=new)


def runs(project):
    starts = {one["id"]: one for one in project.log() if one["phase"] == "start"}
    return [starts[one["id"]] | one for one in project.log() if one["phase"] == "end"]


def init(project, *arguments):
    project.hookgen("init", "--yes", "--agents", ",".join(agents.ALL), *arguments)
    return project.commit()


@each_agent
def test_the_default_recipes(shop, name):
    init(shop).write({"draft.txt": "an hour of work\n"})
    right, wrong = "    return sum(prices)", "    return max(prices)"

    run = agents.real(shop, name).run(
        [
            call("Bash", command="rm draft.txt .env"),
            write(shop, ".env.production", "TOKEN=3\n"),
            write(shop, "tax.py", "rate  =  [ 1,2 ]\n"),
            write(shop, "fee.py", "fee = unknown_name\n"),
            edit(shop, "fee.py", "fee = unknown_name", "fee = 1"),
            call("Bash", command="cat draft.txt && sh regen.sh"),
            edit(shop, "cart.py", right, wrong),
            "Finished.",
            edit(shop, "cart.py", wrong, "    return min(prices)"),
            "Repaired.",
            edit(shop, "cart.py", "    return min(prices)", "    return sum(prices, 0)"),
            "Really repaired.",
        ]
    )

    assert run.status == 0, run.output
    assert shop.read(".env") == "TOKEN=1\n"
    assert not (shop.root / ".env.production").exists()
    assert shop.read("tax.py") == "rate = [1, 2]\n"
    assert "F821" in run.shown(4)
    assert "an hour of work" in run.shown(6)
    assert "assert 2 == 3" in run.shown(8)
    assert "assert 1 == 3" in run.shown(10)
    assert len(run.requests) == 12
    log = runs(shop)
    assert [one["decision"] for one in log if one["event"] == "Stop"] == ["block", "block", "pass"]
    assert {one["agent"] for one in log} == {name}
    assert [step for one in log for step in one["recipes"] if "error" in step] == []

    assert not (shop.root / "draft.txt").exists()
    shop.run("python3", ".claude/hookgen", "undo", "--yes", "draft.txt")
    assert shop.read("draft.txt") == "an hour of work\n"


@each_agent
def test_a_question_does_not_let_the_call_run(shop, name):
    init(shop, "--recipes", "guard").write({"api/README": "Uncommitted.\n"})
    run = agents.real(shop, name).run([call("Bash", command="rm api/README")])
    assert shop.read("api/README") == "Uncommitted.\n"
    assert len(run.requests) == 2
    assert name == "copilot" or "Tell the user" in run.shown()


@pytest.mark.parametrize("name", ["codex", "copilot"])
def test_every_file_of_a_patch_is_guarded_and_formatted(shop, name):
    agent = agents.real(init(shop), name, COPILOT_MODEL="gpt-5.5")
    two_files = ["*** Add File: a.py", "+a  =  1", "*** Add File: ../b.py", "+b  =  2"]
    turns = [
        patch("*** Add File: c.py", "+c = 3", "*** Add File: ../.env.local", "+A=1"),
        patch(*two_files),
        call("Bash", command="cat a.py ../b.py"),
    ]
    run = agent.run(turns, cwd=shop.root / "api", arguments=["--add-dir", str(shop.root)])
    assert "a = 1\nb = 2" in run.shown(3)
    assert not (shop.root / "api" / "c.py").exists()
    assert not (shop.root / ".env.local").exists()


@each_agent
def test_hooks_that_cannot_start_block_only_when_strict(shop, name):
    def runs_when_broken(level):
        init(shop, "--recipes", "guard", "--data", f"guard_level={level}")
        (shop.home / ".codex" / "config.toml").unlink(missing_ok=True)
        folder = shop.root / ".claude" / "hookgen"
        folder.rename(shop.folder / "away")
        run = agents.real(shop, name).run([call("Bash", command="touch ran")])
        (shop.folder / "away").rename(folder)
        # `codex exec` shows no hook's message.
        assert name == "codex" or "cannot start" in run.output + run.shown()
        return (shop.root / "ran").exists()

    assert not runs_when_broken("strict")
    assert runs_when_broken("standard")


@pytest.mark.parametrize("name", ["codex", "copilot"])
def test_the_plugin(shop, name):
    shop.hookgen("plugin", "../a market", "--name", "kit", "--yes")
    shop.configure(gate={"checks": {"tests": {"run": "pytest -q"}}}).commit()
    agent = agents.real(shop, name)
    for words in (["marketplace", "add", str(shop.root.parent / "a market")], None):
        done = agent.command(
            "plugin", *words or ["add" if name == "codex" else "install", "kit@kit"]
        )
        assert done.returncode == 0, done.stderr
    turns = [
        write(shop, ".env.production", "TOKEN=3\n"),
        write(shop, "tax.py", "rate  =  1\n"),
        edit(shop, "cart.py", "    return sum(prices)", "    return max(prices)"),
    ]

    run = agent.run(turns)

    assert not (shop.root / ".env.production").exists()
    assert shop.read("tax.py") == "rate = 1\n"
    assert "assert 2 == 3" in run.shown()
    assert {one["agent"] for one in runs(shop)} == {name}
    assert name != "codex" or {hook["trustStatus"] for hook in agent.hooks()} == {"trusted"}


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_user_scope(shop, name):
    agent = agents.real(shop, name)
    agent.command("--version")
    shop.hookgen("init", "--yes", "--scope", "user", "--agents", name, "--recipes", "guard")
    agent.run([write(shop, ".env.production", "TOKEN=3\n"), write(shop, "a.txt", "a\n")])
    assert [(shop.root / file).exists() for file in (".env.production", "a.txt")] == [False, True]


@each_agent
def test_started_in_a_wired_package(shop, name):
    init(shop, "--recipes", "guard", "--data", "packages=api")
    turns = [write(shop, "api/.env", "TOKEN=3\n"), write(shop, "api/a.txt", "a\n")]
    assert "cannot start" not in agents.real(shop, name).run(turns, cwd=shop.root / "api").output
    assert [(shop.root / "api" / file).exists() for file in (".env", "a.txt")] == [False, True]


def test_doctor_agrees_with_codex_on_which_hooks_it_trusts(shop):
    def untrusted():
        findings = json.loads(shop.hookgen("doctor", "--json").stdout)["findings"]
        return [one["problem"] for one in findings if one["id"] == "agent-untrusted"]

    init(shop, "--recipes", "guard,audit,notify", "--data", "guard_level=strict")
    codex = agents.real(shop, "codex")
    codex.command("--version")
    assert untrusted() == []

    said = shop.hookgen("new", "mine", "--event", "PreToolUse").stdout
    changed = {one["eventName"] for one in codex.hooks() if one["trustStatus"] != "trusted"}
    assert changed == {"preToolUse"}
    assert "for PreToolUse:" in untrusted()[0]
    assert "/hooks" in said


@pytest.mark.parametrize(
    ("answers", "is_rejected"),
    [
        ({"review_type": "prompt"}, True),
        ({"review_type": "agent"}, True),
        ({"audit_url": "http://127.0.0.1:9/audit"}, True),
        ({"audit_url": "https://127.0.0.1:9/audit"}, False),
    ],
)
def test_hookgen_knows_which_settings_copilot_rejects(shop, answers, is_rejected):
    recipes = [one for one in Catalogue.load(BUNDLE).recipes if one != "review"]
    shop.install(*recipes, *["review"] * ("review_type" in answers), **answers).commit()
    agents.real(shop, "copilot").run([write(shop, ".env.production", "TOKEN=3\n")])
    assert (shop.root / ".env.production").exists() == is_rejected
    assert (
        bool(copilot.rejections(settings.ours(shop.json(".claude/settings.json")))) == is_rejected
    )


@each_agent
def test_doctor_live_proves_the_recipes(project, name):
    [driver] = [one for one in DRIVERS if one.name == name]
    project.link(name, agents.real(project, name).binary)
    agent = "claude" if name == "copilot" else name
    project.hookgen("init", "--yes", "--agents", agent, "--recipes", ",".join(driver.recipes))
    result = json.loads(project.hookgen("doctor", "--live", "--json", check=False).stdout)
    outcomes = {one["recipe"]: (one["agent"], one["status"]) for one in result["recipes"]}
    assert [one["detail"] for one in result["recipes"] if one["status"] != "ok"] == []
    assert outcomes == dict.fromkeys(driver.recipes, (name, "ok"))


@each_agent
def test_every_recipe_at_once_and_an_alert_at_the_end(shop, name):
    recipes = [one for one in Catalogue.load(BUNDLE).recipes if one != "review"]
    shop.install(*recipes, agents=agents.ALL).commit()
    with receiver.listening() as (url, posts):
        options = {"webhook_url": url, "min_seconds": 0, "desktop": False}
        shop.configure("hookgen.local.json", notify=options)
        run = agents.real(shop, name).run([write(shop, "a.txt", "a\n"), call("Bash", command="ls")])
        until(lambda: posts)
    assert "Finished after" in posts[0]
    assert (len(run.requests), "Failed" in run.output) == (3, False)
    assert [step for one in runs(shop) for step in one["recipes"] if "error" in step] == []
