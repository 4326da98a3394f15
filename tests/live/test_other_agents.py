"""`hookgen init --agents`, then the real Codex, Gemini CLI and Copilot CLI."""

import pytest

from hookgen.live.model import call
from tests.support import agents

pytestmark = pytest.mark.ci_only
each_agent = pytest.mark.parametrize("name", agents.OTHERS)
FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.ruff]\n\n[tool.pytest.ini_options]\n',
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n",
    "regen.sh": "rm draft.txt\n",
    "api/README": "A package.\n",
    ".gitignore": ".env\n__pycache__/\n.*_cache/\n",
    ".env": "TOKEN=1\n",
}


@pytest.fixture
def shop(new_project):
    project = new_project("""it's "$HOME" 商店""").write(FILES).commit()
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
