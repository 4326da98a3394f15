import pytest

from recipes._runtime import text as limits
from recipes.context import ticket
from tests.support.credentials import TOKEN
from tests.support.diagnosis import diagnose


@pytest.fixture
def shop(project):
    project.install("context", "reinject", "secrets").commit("Add the cart")
    project.git("switch", "-c", "feature/SHOP-12-cart")
    return project


def start(project, source="startup"):
    return project.fire("SessionStart", source=source)


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("feature/SHOP-12-cart", "SHOP-12"),
        ("SHOP-12_cart", "SHOP-12"),
        ("step-2-of-AB2-77", "AB2-77"),
        ("ana/eng-451-retry", "ENG-451"),
        ("fix/345-cart", "#345"),
        ("345-cart", "#345"),
        ("issue-345", "#345"),
        ("bugfix/gh-9", "#9"),
        ("main", ""),
        ("release/2.1", ""),
        ("release-2", ""),
        ("patch-1", ""),
        ("chore/python-3.12", ""),
        ("fix/UTF-8-names", ""),
        ("notes/2025-01-31", ""),
        ("feature/2fa", ""),
        ("dependabot/npm/lodash-4.17.21", ""),
    ],
)
def test_ticket(branch, expected):
    assert ticket(branch) == expected


def test_a_ticket_pattern_gives_its_group_or_its_match():
    assert ticket("x/t_77", r"t_(\d+)") == "77"
    assert ticket("x/t_77", r"t_\d+") == "t_77"
    assert ticket("main", r"t_\d+") == ""


def test_everything_at_the_start_and_then_only_what_changed(shop):
    first = start(shop)
    assert "Ticket in the branch's name:\nSHOP-12" in first.context
    assert "Add the cart" in first.context
    assert not first.message
    assert shop.fire("UserPromptSubmit").silent

    shop.git("switch", "-c", "tidy")
    changed = shop.fire("UserPromptSubmit").context
    assert "Branch:\ntidy" in changed
    assert "Ticket in the branch's name:\nnone" in changed
    assert "Add the cart" not in changed
    assert shop.fire("UserPromptSubmit").silent
    assert "Add the cart" in start(shop, "clear").context


def test_a_blocked_prompt_does_not_use_up_the_news(shop):
    start(shop)
    shop.commit("Add the till")
    assert shop.fire("UserPromptSubmit", prompt=TOKEN).decision == "block"
    assert "Add the till" in shop.fire("UserPromptSubmit").context


def test_commands(shop):
    once = {"run": "cat second", "title": "Sprint", "once": True}
    shop.configure(context={"commands": ["cat first", once]}).write({"first": "A1", "second": "B1"})
    assert "Output of `cat first`:\nA1\n\nSprint:\nB1" in start(shop).context
    shop.write({"first": "\x1b[31mA2", "second": "B2"})
    assert shop.fire("UserPromptSubmit").context.endswith("project:\n\nOutput of `cat first`:\nA2")


def test_a_failing_or_slow_command_is_reported_once_and_stops_nothing(shop):
    slow = {"run": "sleep 60", "timeout": 0.2}
    shop.configure(context={"commands": ["no-such-tool x", slow, "echo fine"], "ticket": "("})
    answer = start(shop)
    assert "fine" in answer.context
    for words in ("status 127", "after 0.2 seconds", "context.ticket"):
        assert words in answer.message
    assert shop.fire("UserPromptSubmit").silent
    assert [line.split(":")[0] for line in diagnose(shop, "context")] == ["error", "warning"]


def test_long_output_shares_the_limit(shop):
    shop.write({"long": "🙂" * 9000})
    shop.configure(context={"commands": ["cat long", "seq 9000", "echo the last"]})
    context = start(shop).context
    assert limits.length(context) < limits.MAX_CHARACTERS
    assert context.count("[cut to fit]") == 2
    assert context.endswith("the last")


def test_after_a_compaction_nothing_is_said_twice(shop):
    shop.configure(context={"commands": ["seq 9000"]}).write({".claude/reminders.md": "R" * 6000})
    context = start(shop, "compact").context
    assert context.count("Add the cart") == context.count("feature/SHOP-12-cart") == 1
    assert "name:\nSHOP-12" in context
    assert "R" * 6000 in context
    shop.configure(disable=["reinject"])
    assert "Add the cart" in start(shop, "compact").context


def test_the_greeting_goes_to_the_user(shop):
    shop.configure(context={"greet": True}, disable=["reinject"])
    assert start(shop).message == "hookgen is on: context, secrets\nSwitched off: reinject"
    assert not start(shop, "compact").message


def test_outside_git_and_before_the_first_commit(new_project):
    recipes = ("context", "reinject", "secrets")
    assert start(new_project("plain", git=False).install(*recipes)).silent
    empty = new_project("empty").install(*recipes)
    assert start(empty).context.endswith("Branch:\nmain")
    assert diagnose(empty, "context") == []
