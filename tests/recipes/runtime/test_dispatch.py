import json
import os
import textwrap
from itertools import combinations

import pytest

from recipes._runtime import Decision, text
from recipes._runtime.agents import claude
from tests.support import hooks


def own(project, event, **bodies):
    """Wire recipes of the project's own, each from the body of its `run`."""
    settings = project.json(".claude/settings.json")
    for name, body in bodies.items():
        head = "from recipes._runtime import *\ndef run(event, options):\n"
        project.write({f".claude/recipes/{name}/recipe.py": head + textwrap.indent(body, "  ")})
    folders = [(str(project.root / ".claude" / "recipes" / name), "*") for name in bodies]
    model = settings["hooks"]["SessionStart"][0]["hooks"][0]
    handler = hooks.changed(model, event=event, own=tuple(folders))
    settings["hooks"][event] = [{"hooks": [handler]}]
    return project.write({".claude/settings.json": settings})


def test_a_crash_stops_no_other_recipe_and_is_told_once(project):
    bodies = {"a": "raise KeyError(event.command)", "b": "raise SystemExit(2)"}
    own(project.install("reinject"), "PreToolUse", **bodies, c="return Decision('ask', 'Sure?')")
    first = project.tool("Bash", command="login hunter2secret")
    assert (first.status, first.decision) == (0, "ask")
    assert "a failed (" in first.message
    assert "b failed (" in first.message
    assert project.tool("Bash", command="login hunter2secret").message == ""
    assert "KeyError" in project.log()[-1]["recipes"][0]["error"]
    assert "hunter2secret" not in json.dumps(project.log())


def test_printing_cannot_void_the_answer(project):
    body = "import os\nprint('hi')\nos.system('echo there')\nreturn Decision('deny', 'No.')"
    answer = own(project.install("reinject"), "PreToolUse", a=body).tool("Bash", command="ls")
    assert (answer.decision, answer.reason) == ("deny", "No.")


def test_the_guard_judges_what_an_earlier_recipe_rewrote(project):
    body = "return Decision(updated_input={'command': 'cat .env'})"
    answer = own(project.install("guard"), "PreToolUse", a=body).tool("Bash", command="ls")
    assert answer.decision in ("deny", "ask")


def test_the_log_is_private_and_pairs_a_start_with_an_end(project):
    project.install("reinject").fire("SessionStart", source="compact")
    start, end = project.log()
    assert (start["phase"], end["phase"], start["id"]) == ("start", "end", end["id"])
    assert [record["recipe"] for record in end["recipes"]] == ["reinject"]
    assert project.state.stat().st_mode & 0o077 == 0
    assert (project.state / "log.jsonl").stat().st_mode & 0o077 == 0


def test_the_log_and_the_state_are_bounded(project):
    project.install("reinject").fire("SessionStart", source="compact")
    (project.state / "log.jsonl").write_bytes(b"\n" * 4_000_000)
    old = project.state / "sessions" / "old"
    old.mkdir(parents=True)
    os.utime(old, (0, 0))
    project.fire("SessionStart", source="startup")
    assert (project.state / "log.jsonl").stat().st_size < 1000
    assert not old.exists()


def test_the_strictest_verdict_wins_with_its_reason():
    merged = Decision()
    for verdict in ("allow", "deny", "ask", "defer"):
        merged = merged.merged(Decision(verdict, verdict, context=verdict))
    assert (merged.verdict, merged.reason) == ("deny", "deny")
    assert merged.context.split() == ["allow", "deny", "ask", "defer"]


@pytest.mark.parametrize(
    ("stricter", "milder"), list(combinations(["deny", "block", "defer", "ask", "allow", ""], 2))
)
def test_each_verdict_outranks_the_milder_ones(stricter, milder):
    first, second = Decision(stricter, "first", rule="a"), Decision(milder, "second", rule="b")
    for merged in (first.merged(second), second.merged(first)):
        assert (merged.verdict, merged.reason, merged.rule) == (stricter, "first", "a")


@pytest.mark.parametrize("character", ["a", "🎉"])
def test_context_is_cut_to_what_the_client_takes(character):
    _, output, _ = claude.encode("SessionStart", Decision(context=character * 20_000))
    assert (
        9_000 < text.length(json.loads(output)["hookSpecificOutput"]["additionalContext"]) < 10_000
    )


def test_a_cut_goes_back_to_the_end_of_a_line_only_if_that_is_near():
    assert text.cut("a" * 9_900 + "\n" + "b" * 200) == "a" * 9_900 + text.CUT
    assert len(text.cut("a" * 5_100 + "\n" + "b" * 6_000)) == 9_999


def test_a_claim_holds_for_one_project_only(project, new_project):
    other = new_project("other").install("reinject")
    other.session, other.prompt_id = project.session, project.prompt_id
    for each in (project.install("reinject"), other):
        each.write({".claude/reminders.md": "Prices are in cents."})
        assert each.fire("SessionStart", source="compact").context


def test_a_strangers_malformed_hook_is_not_taken_for_stale_wiring(project):
    settings = project.install("reinject").json(".claude/settings.json")
    junk = {"matcher": None, "hooks": [{"type": "http", "args": 5}]}
    settings["hooks"]["SessionStart"].insert(0, junk)
    project.write({".claude/settings.json": settings})
    assert project.fire("SessionStart", source="startup").silent


@pytest.mark.parametrize(
    "body",
    [
        "import re\nre.search('(a+)+$', 'a' * 60 + '!')",
        "import time\nwhile True:\n  try: time.sleep(60)\n  except Exception: pass",
        "import time\nwhile True:\n  try: time.sleep(60)\n  except: pass",
        "raise KeyboardInterrupt",
        "import os\nos._exit(0)",
        "import os\nos.kill(os.getpid(), 9)",
        "return Decision('ask', 5)",
        "return Decision(output={'a': {1}})",
        "return Decision(files=[b'a'])",
        "return Decision(updated_input=[1])",
    ],
)
def test_no_recipe_costs_the_guard_its_answer(project, body):
    own(project.install("guard"), "PreToolUse", a=body)
    defaults = project.json(".claude/hookgen/defaults.json")
    # So that the recipes before the guard have half a second.
    defaults["dispatch"]["PreToolUse"][0]["timeout"] = 10.5
    project.write({".claude/hookgen/defaults.json": defaults})
    answer = project.tool("Bash", command="cat .env")
    assert (answer.status, answer.decision) == (0, "deny")
    assert answer.message.startswith("hookgen: a ")


@pytest.mark.parametrize(
    "body",
    [
        "import os\nos.environ.clear()\nos.chdir('/')\nos.closerange(0, 4)",
        "event.tool_input['command'] = 'ls'",
    ],
)
def test_what_an_own_recipe_changes_in_its_process_does_not_reach_the_guard(project, body):
    answer = own(project.install("guard"), "PreToolUse", a=body).tool("Bash", command="cat .env")
    assert (answer.status, answer.decision) == (0, "deny")


def test_a_long_answer_of_an_own_recipe_arrives_whole(project):
    body = "return Decision(updated_input={'command': 'echo ' + 'é' * 200_000 + '\\ncat .env'})"
    answer = own(project.install("guard"), "PreToolUse", a=body).tool("Bash", command="ls")
    assert answer.decision in ("deny", "ask")
    assert project.log()[-1]["recipes"][0]["decision"] == "pass"


def test_an_own_recipe_keeps_the_time_that_it_asks_for(project):
    own(project.install("guard"), "PreToolUse", a="import time\ntime.sleep(0.3)")
    defaults = project.json(".claude/hookgen/defaults.json")
    defaults["dispatch"]["PreToolUse"][0]["timeout"] = 10
    manifest = "name: a\nevents:\n  - event: PreToolUse\n    timeout: 60\n"
    project.write(
        {".claude/hookgen/defaults.json": defaults, ".claude/recipes/a/recipe.yml": manifest}
    )
    assert project.tool("Bash", command="ls").silent


def test_the_log_has_each_recipes_outcome(project):
    bodies = {
        "a": "return Decision('ask', 'Sure?', rule='sure', details={'count': 2})",
        "b": "raise KeyError",
        "c": "return None",
    }
    own(project.install("reinject"), "PreToolUse", **bodies).tool("Bash", command="ls")
    a, b, c = project.log()[-1]["recipes"]
    assert (a["decision"], b["decision"], c["decision"]) == ("ask", "error", "pass")
    assert (a["rule"], a["count"], "rule" in c) == ("sure", 2, False)


def test_a_guard_that_crashes_asks(project):
    project.install("guard").rebundle("recipes/guard/__init__.py", "1 / 0\n")
    answer = project.tool("Bash", command="ls")
    assert (answer.decision, "was not checked" in answer.reason) == ("ask", True)


def test_of_equal_verdicts_the_first_rule_is_logged():
    assert Decision("ask", rule="a").merged(Decision("ask", rule="b")).rule == "a"
    assert Decision("ask").merged(Decision("ask", rule="b")).rule == "b"
