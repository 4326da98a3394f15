import copy
import json

import pytest

from recipes._runtime import config
from tests.support import hooks

BASE = {"gate": {"checks": {"lint": {"run": ["ruff", "check"], "paths": ["*.py"]}}}}
USER, TEAM, LOCAL = (
    "../../.claude/hookgen.json",
    ".claude/hookgen.json",
    ".claude/hookgen.local.json",
)
SCHEMA = ".claude/hookgen/config.schema.json"


def without_defaults(value, schema):
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        inner = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
        if (item := without_defaults(item, inner)) != inner.get("default"):
            kept[key] = item
    return kept


@pytest.fixture
def load(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.home))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    project.install("reinject")

    def load(files, root=project.root):
        project.write(files)
        problems = []
        folder = str(project.root / ".claude" / "hookgen")
        merged = config.layered(copy.deepcopy(BASE), folder, str(root), problems)
        assert (merged.weakened, merged.untrusted) == ([], "")
        return without_defaults(merged, project.json(SCHEMA)), problems

    return load


def test_lists_add_up_and_later_values_win(load):
    merged, problems = load(
        {
            USER: {"disable": ["notify"], "gate": {"max_retries": 1}},
            TEAM: {"version": 1, "disable": ["format"], "gate": {"checks": {"t": {"run": "t"}}}},
            LOCAL: {"disable": ["reinject"], "gate": {"max_retries": 5}},
        }
    )
    assert (merged["disable"], problems) == (["notify", "format", "reinject"], [])
    assert (merged["gate"]["max_retries"], list(merged["gate"]["checks"])) == (5, ["lint", "t"])


def test_a_command_is_replaced_and_patterns_are_added_to(load):
    merged, _ = load({TEAM: {"gate": {"checks": {"lint": {"run": ["flake8"], "paths": ["x/"]}}}}})
    assert merged["gate"]["checks"]["lint"] == {"run": ["flake8"], "paths": ["*.py", "x/"]}


def test_null_clears_what_came_before(load):
    local = {"disable": None, "gate": {"checks": {"lint": None}}}
    assert load({TEAM: {"disable": ["gate"]}, LOCAL: local}) == ({}, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(load, encoding):
    text = json.dumps({"guard": {"protect": ["données/"]}}, indent="\t", ensure_ascii=False)
    merged, problems = load({TEAM: text.replace("\n", "\r\n").encode(encoding)})
    assert (merged["guard"], problems) == ({"protect": ["données/"]}, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"disable": ["guard"]\n', "not JSON"),
        (b'{"disable": ["\xe9"]}', "not UTF-8"),
        (b"[]", "JSON object"),
        (b'{"version": 2, "disable": ["guard"]}', "not version 1"),
        (b'{"disable": "guard"}', "disable is not of type array"),
        (b'{"disable": ["Notify "]}', "is not a recipe's name"),
        (b'{"gate": {"checks": {"lint": {"timeout": Infinity}}}}', "not a number"),
        (b'{"disabel": ["guard"]}', "disabel is not an option"),
        (b" " * 1_000_001, "larger than"),
        (b"[" * 100_000, "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_changes_nothing(load, content, cause):
    merged, (problem,) = load({TEAM: content})
    assert {key: value for key, value in merged.items() if value} == BASE
    assert "hookgen.json" in problem
    assert cause in problem


def test_a_whole_number_may_have_a_point(load):
    merged, problems = load({TEAM: '{"version": 1.0, "reinject": {"commits": 3.0}}'})
    assert (repr(merged["reinject"]["commits"]), problems) == ("3", [])


def test_one_bad_value_does_not_cost_the_others(load):
    merged, problems = load({TEAM: {"guard": {"protect": ["a", 5], "level": "max"}}})
    assert merged["guard"] == {"protect": ["a"]}
    assert len(problems) == 2


def test_a_worktree_uses_the_main_trees_personal_file(load, project):
    project.write({LOCAL: {"disable": ["notify"]}, ".gitignore": "*.local.json\n"}).commit()
    project.git("worktree", "add", "../feature")
    assert load({}, project.root.parent / "feature")[0]["disable"] == ["notify"]


def test_a_manifests_defaults_reach_the_recipe_at_every_depth(load, project):
    schema = project.json(SCHEMA)
    schema["properties"]["gate"]["properties"]["max_retries"]["default"] = 7
    project.write({SCHEMA: schema, TEAM: {"gate": {"max_retries": None}}})
    folder = str(project.root / ".claude" / "hookgen")
    gate = config.layered(copy.deepcopy(BASE), folder, str(project.root), [])["gate"]
    assert (gate["max_retries"], gate["checks"]["lint"]["cwd"]) == (7, ".")


def test_an_empty_command_is_refused(load):
    merged, (problem,) = load({TEAM: {"gate": {"checks": {"lint": {"run": []}}}}})
    assert (merged, "run is empty" in problem) == (BASE, True)


def test_a_lost_schema_is_told_and_leaves_the_guard_its_defaults(project):
    project.install("guard").configure(disable=["guard"]).write({SCHEMA: "{}"})
    answer = project.tool("Bash", command="cat .env")
    assert answer.decision == "deny"
    assert "config.schema.json is missing or incomplete" in answer.message


@pytest.mark.parametrize(("recipe", "decision"), [("guard", "deny"), ("reinject", "")])
def test_lost_defaults_leave_the_guard_on_where_there_is_one(project, recipe, decision):
    project.install(recipe)
    (handler,) = project.json(".claude/settings.json")["hooks"]["SessionStart"][0]["hooks"]
    project.write({".claude/hookgen/defaults.json": "{}"})
    payload = project.payload("PreToolUse", tool_name="Read", tool_input={"file_path": ".env"})
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root)}
    before_call = hooks.changed(handler, event="PreToolUse")
    answer = hooks.start(before_call, json.dumps(payload).encode(), project.root, env)
    assert (answer.decision, "defaults.json" in answer.message) == (decision, True)
