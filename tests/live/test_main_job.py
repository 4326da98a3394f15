"""`hookgen init`, then the real client, from end to end."""

import json

import pytest

from hookgen.live.model import call
from tests.support.tools import need

TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n"
THEIR_HOOK = {"type": "command", "command": "echo their-hook-ran"}
FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.ruff]\n\n[tool.pytest.ini_options]\n',
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "test_cart.py": TEST,
    "package.json": {"name": "shop", "devDependencies": {"prettier": "3"}},
    ".prettierrc": "{}\n",
    "web/app.ts": "export const name = 1;\n",
    ".gitignore": ".env\n__pycache__/\n.*_cache/\n",
    ".env": "TOKEN=1\n",
    ".claude/settings.json": {"hooks": {"SessionStart": [{"hooks": [THEIR_HOOK]}]}},
}


@pytest.fixture
def shop(new_project):
    project = new_project("我的 shop").write(FILES).commit()
    for tool in ("ruff", "pytest"):
        project.link(tool)
    return project


def write(project, name, content):
    return call("Write", file_path=str(project.root / name), content=content)


def edit(project, name, old, new):
    return call("Edit", file_path=str(project.root / name), old_string=old, new_string=new)


def assert_no_hook_error(run):
    assert run.status == 0
    assert [hook for hook in run.hooks() if hook["outcome"] != "success" or hook["stderr"]] == []
    assert [hook for hook in run.hooks() if " failed (" in hook["stdout"]] == []


def test_the_five_default_hooks(shop):
    shop.hookgen("init", "--yes")
    shop.write({".claude/reminders.md": "Prices are kept in cents.\n"})
    shop.configure(notify={"min_seconds": 0})

    run = shop.client.run(
        [
            call("Bash", command="echo TOKEN=2 > .env"),
            write(shop, ".env.production", "TOKEN=3\n"),
            write(shop, "tax.py", "rate  =  [ 1,2 ]\n"),
            call("Read", file_path=str(shop.root / "cart.py")),
            edit(shop, "cart.py", "sum(", "max("),
            "Finished.",
            edit(shop, "cart.py", "max(prices)", "sum(prices, 0)"),
            "Repaired.",
        ]
    )

    assert_no_hook_error(run)
    assert "their-hook-ran" in run.shown(0)
    assert shop.read(".env") == "TOKEN=1\n"
    assert not (shop.root / ".env.production").exists()
    assert shop.read("tax.py") == "rate = [1, 2]\n"
    assert "assert 2 == 3" in run.shown(6)
    assert len(run.requests) == 8
    assert ["Finished after" in hook["stdout"] for hook in run.hooks("Stop")] == [False, True]

    shop.client.compact(run.session)
    assert "Prices are kept in cents." in shop.client.run(["ok"], resume=run.session).shown()


@pytest.mark.slow
def test_typescript_is_formatted_by_the_projects_prettier(shop):
    shop.link("node", need("node"))
    shop.link("prettier", need("prettier"))
    shop.hookgen("init", "--yes")
    assert_no_hook_error(shop.client.run([write(shop, "web/tax.ts", "export const  a={b:1}")]))
    assert shop.read("web/tax.ts") == "export const a = { b: 1 };\n"


@pytest.mark.slow
def test_every_recipe_at_once(shop):
    shop.git("rm", "package.json", ".prettierrc", "web/app.ts")
    names = [
        recipe["name"] for recipe in json.loads(shop.hookgen("list", "--json").stdout)["recipes"]
    ]
    shop.hookgen("init", "--yes", "--recipes", ",".join(names))
    shop.hookgen("new", "no-yarn", "--event", "PreToolUse")
    shop.configure(custom={"no-yarn": {"refuse": ["yarn"]}}).commit()

    run = shop.client.run(
        [
            call("Bash", command="yarn install"),
            write(shop, "tax.py", "rate  =  1\n"),
            call("Bash", command="cd .claude && ls && cd .. && git add -A && git commit -qm Tax"),
            call("Bash", command="exit 3"),
            "Finished.",
        ],
        aside=lambda request: '{"ok": true}',
    )

    assert_no_hook_error(run)
    assert_no_hook_error(shop.client.compact(run.session))
    assert "does not use yarn" in run.shown()
    assert shop.git("show", "HEAD:tax.py") == "rate = 1\n"
    assert not [record for record in shop.log() if "error" in json.dumps(record.get("recipes"))]
    report = shop.hookgen("doctor", "--json").stdout
    assert '"warning"' not in report


@pytest.mark.slow
def test_a_broken_installation_blocks_only_at_the_strict_level(project):
    def runs_when_broken():
        project.write({".claude/hookgen/hooks.bundle": "<" * 7})
        project.client.run([call("Bash", command="touch ran")])
        return (project.root / "ran").exists()

    project.install("guard", guard_level="strict")
    assert not runs_when_broken()
    project.install("guard")
    assert runs_when_broken()
