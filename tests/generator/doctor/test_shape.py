import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hookgen.agents.events import HANDLER_TYPES
from hookgen.doctor import report
from tests.support.doctor import (
    DROPPED,
    LOADED,
    SETTINGS,
    command,
    examine,
    faults,
    findings,
    group,
    on,
)


@pytest.mark.parametrize("name", DROPPED)
def test_a_file_that_the_client_drops(project, name):
    assert "error file-dropped" in faults(project, DROPPED[name])


@pytest.mark.parametrize("name", LOADED)
def test_a_file_that_the_client_loads(project, name):
    result = examine(project.write({SETTINGS: LOADED[name]}))
    assert result.setup.off_because(result.setup.hooks[0]) is None


def test_a_finding_has_its_file_line_key_and_fix(project):
    [finding] = findings(project, on("Stop", command(timeout="5")))
    assert finding.place.file == project.root / SETTINGS
    assert '"timeout"' in project.read(SETTINGS).split("\n")[finding.place.line - 1]
    assert finding.place.key == "hooks.Stop[0].hooks[0].timeout"
    assert (finding.id, finding.fix) == ("bad-handler", "Make it a number, or remove it.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("preToolUse", "PreToolUse"),
        ("post_tool_use", "PostToolUse"),
        ("PreToolUes", "PreToolUse"),
        ("PreTool", "PreToolUse"),
        ("Stpo", "Stop"),
        ("UserPromptSubmitted", "UserPromptSubmit"),
        ("onFileSave", "/hooks"),
    ],
)
def test_a_mistyped_event(project, typed, meant):
    [finding] = findings(project, on(typed))
    assert (finding.level, finding.id) == ("error", "mistyped-event")
    assert meant in finding.fix


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (on("BudgetExceeded"), ["note unknown-event"]),
        (on("PostToolUseRetry"), ["note unknown-event"]),
        (on("PreModelSwitch", matcher="opus"), []),
        ({"newSetting": 1, "$schema": "x", "_comment": "x"}, ["note unknown-key"]),
        (on("Stop", command(priority=1)), ["note unknown-key"]),
        ({"hooks": {"Stop": [command()]}}, ["error wrong-nesting"]),
        ({"hooks": {"Stop": "true"}}, ["error wrong-nesting"]),
        ({"hooks": on("Stop")}, ["error wrong-nesting"]),
        ({"Stop": [group()]}, ["error wrong-nesting"]),
        ({"Hooks": {"Stop": [group()]}}, ["error wrong-nesting"]),
        ({"hooks": [{"event": "Stop", "command": "true"}]}, ["error file-dropped"]),
        (on("PreToolUse", command(matcher="Bash")), ["warning wrong-nesting"]),
        (on("PreToolUse", timeout=5), ["warning wrong-nesting"]),
        ('{"hooks": {"Stop": [], "Stop": []}}', ["error repeated-key"]),
        ("", []),
    ],
)
def test_newer_names_are_notes_and_wrong_nesting_is_not(project, value, expected):
    assert faults(project, value) == expected


WORDS = st.sampled_from(
    [
        "hooks",
        "matcher",
        "type",
        "command",
        "args",
        "url",
        "headers",
        "timeout",
        "async",
        "if",
        "PreToolUse",
        "Stop",
        "env",
        "enabledPlugins",
        "allowedHttpHookUrls",
        *HANDLER_TYPES,
    ]
)
TEXTS = WORDS | st.text("a/ $({[*|\\\"'~\0\n-", max_size=8)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(WORDS, JUNK, max_size=2), st.dictionaries(WORDS, JUNK), TEXTS, TEXTS)
@pytest.mark.slow
def test_any_settings_give_a_report(project, top, fields, line, matcher):
    value = {**on("PostToolUse", command(line), {**command(), **fields}, matcher=matcher), **top}
    result = examine(project.write({SETTINGS: value}))
    assert json.loads(json.dumps(report.as_json(result)))["ok"] == result.ok
