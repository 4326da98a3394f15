import json
import os
import time

import pytest

from tests.support.credentials import TOKEN
from tests.support.diagnosis import diagnose
from tests.support.hooks import captured


@pytest.fixture
def shop(project):
    return project.install("audit")


def trail(project):
    files = sorted(project.state.glob("audit/*/*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def change(project, content, source="local_settings", name="settings.local.json"):
    """The file is written after the handler is looked up, as in a running conversation."""
    file = project.home / name
    file.write_text(content if isinstance(content, str) else json.dumps(content))
    return project.fire("ConfigChange", source=source, file_path=str(file))


def test_real_payloads_are_recorded_without_contents_or_output(shop):
    for name in (
        "PostToolUse-Edit",
        "PostToolUse-Bash",
        "PostToolUseFailure-Bash",
        "SessionEnd-other",
    ):
        payload = {**captured(name), "cwd": str(shop.root)}
        assert shop.fire(payload["hook_event_name"], **payload).silent
    edit, command, failure, end = trail(shop)
    assert edit["tool_input"]["file_path"].endswith("a.py")
    assert edit["tool_input"]["new_string"] == "[1 characters]"
    assert command["tool_input"]["command"] == "echo [redacted]"
    assert "tool_response" not in command
    assert (failure["error"], end["reason"]) == ("Exit code 3", "other")
    assert not any(path.stat().st_mode & 0o077 for path in shop.state.glob("audit/*/*"))


def test_the_patterns_of_secrets_are_redacted_too(shop):
    shop.configure(secrets={"patterns": {"Acme": r"acme_\d+"}})
    shop.tool("Bash", "PostToolUse", command=f"deploy acme_123 {TOKEN}")
    assert trail(shop)[0]["tool_input"]["command"] == "deploy [redacted] [redacted]"


def test_switching_hooks_off_is_refused_and_recorded(shop):
    assert change(shop, '\ufeff{"disableAllHooks": true}').decision == "block"
    assert change(shop, {"disableAllHooks": False}).silent
    assert change(shop, {"disableAllHooks": True}, "policy_settings").silent
    shop.configure(audit={"keep_hooks_on": False})
    assert change(shop, {"disableAllHooks": True}).silent
    assert [record.get("refused") for record in trail(shop)] == [True, None, False, False]


def test_losing_our_handlers_is_refused_only_in_the_file_that_holds_them(shop):
    settings = shop.json(".claude/settings.json")
    assert change(shop, {**settings, "model": "opus"}, "project_settings").silent
    del settings["hooks"]["PostToolUse"]
    assert "PostToolUse is gone" in change(shop, settings, "project_settings").reason
    assert change(shop, "{,}", "project_settings").decision == "block"
    assert change(shop, "{,}", "user_settings").silent
    assert change(shop, {}, "local_settings").silent


def test_old_days_are_pruned_but_not_by_another_projects_setting(shop):
    shop.fire("SessionEnd", reason="other")
    (own,) = shop.state.glob("audit/*")
    other = own.with_name("other")
    other.mkdir()
    ages = {own / "a.jsonl": 29, own / "b.jsonl": 31, other / "c.jsonl": 31, other / "d.jsonl": 400}
    for file, days in ages.items():
        file.touch()
        os.utime(file, (0, time.time() - days * 86400))
    shop.fire("SessionEnd", reason="other")
    assert [file.exists() for file in ages] == [True, False, True, False]


def test_a_day_is_bounded(shop):
    shop.configure(audit={"max_megabytes": 0.01})
    for _ in range(10):
        shop.tool("Bash", "PostToolUse", command="x " * 900)
    assert 5000 < sum(map(len, shop.snapshot(shop.state / "audit").values())) < 12_500


def test_a_trail_that_cannot_be_written_is_reported_once(shop):
    assert diagnose(shop, "audit") == []
    shop.state.mkdir(parents=True)
    (shop.state / "audit").touch()
    assert change(shop, {"disableAllHooks": True}).decision == "block"
    assert "the trail has a gap" in shop.tool("Bash", "PostToolUse", command="ls").message
    assert shop.tool("Bash", "PostToolUse", command="ls").silent
    assert diagnose(shop, "audit")[0].startswith("error: audit cannot write")


def test_no_address_wires_no_http_handler(shop):
    assert '"http"' not in shop.read(".claude/settings.json")


def test_an_unencrypted_address_and_a_missing_token_are_diagnosed(project):
    project.install("audit", audit_url="http://audit.invalid/hook")
    assert [line.split(":")[0] for line in diagnose(project, "audit")] == ["warning", "note"]


def test_an_address_with_a_password_is_refused(project):
    with pytest.raises(ValueError, match="no password in it"):
        project.install("audit", audit_url="https://ana:pw@audit.invalid/")
