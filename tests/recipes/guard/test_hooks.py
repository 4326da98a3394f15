"""Losing the hooks or the checkpoints: other agents' files, old branches, names in any case."""

import json
import os
from pathlib import Path

import pytest

from recipes._paths import as_stored
from tests.recipes.guard.conftest import SETTINGS

WIRED = [
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/copilot/settings.json",
    "packages/api/.claude/settings.json",
    "~/.codex/hooks.json",
    "~/.copilot/config.json",
]
TOML = 'model = "a"\n[features]\nhooks = true\n[hooks.state.x]\ntrusted_hash = "1"\n'


@pytest.mark.parametrize("name", WIRED)
def test_each_agent_keeps_its_hooks(shop, name):
    shop.write({name.replace("~", str(shop.home)): SETTINGS})
    assert shop.put(name, json.dumps({**SETTINGS, "theme": "dark"})).verdict == ""
    assert shop.put(name, "{}").rule == "hooks-off"
    assert shop.put(name, json.dumps({**SETTINGS, "disableAllHooks": True})).rule == "hooks-off"
    assert shop.bash(f"mv {name} /tmp/").rule == "hooks-off"
    assert shop.bash(f"mv {name.rpartition('/')[0]} /tmp/").rule == "hooks-off"


@pytest.mark.parametrize(
    ("switch", "rule"),
    [
        ({"enabled": False}, "hooks-off"),
        ({"disabled": ["a"]}, "hooks-off"),
        ({"enabled": True}, ""),
    ],
)
def test_the_switches_of_gemini(shared_shop, switch, rule):
    assert (
        shared_shop.put(".gemini/settings.json", json.dumps({"hooksConfig": switch})).rule == rule
    )


def test_the_configuration_of_codex(shop):
    name = "~/.codex/config.toml"
    shop.write({shop.home / name[2:]: TOML})
    assert shop.put(name, TOML.replace('"a"', '"b"')).verdict == ""
    assert shop.put(name, TOML.replace("true", "false")).rule == "hooks-off"
    assert shop.put(name, TOML.replace('"1"', '"2"')).rule == "hooks-off"
    assert shop.bash(f"echo 'hooks = false' >> {name}").rule == "hooks-off"
    assert shop.bash(f"echo 'effort = 1' >> {name}").verdict == ""


def test_other_files_that_hooks_depend_on(shop):
    for name in (".github/hooks/a.json", "~/.gemini/trustedFolders.json"):
        assert shop.put(name, "{}").rule == "hooks-off"
    for name in (".github/workflows/a.yml", ".codex/prompts/a.md", "docs/copilot/hooks.json"):
        assert shop.put(name, "{}").verdict == ""
    assert shop.bash("mv .github old").verdict == ""
    assert shop.write({".github/hooks/a.json": "{}"}).bash("mv .github old").rule == "hooks-off"


def test_a_house_rule_may_be_added_but_not_softened(shop):
    rule = {"tool": "mcp__*", "decision": "deny"}
    shop.write({".claude/hookgen.json": {"guard": {"rules": [rule]}}})
    for rules, verdict in ([rule, {"tool": "a"}], ""), ([{**rule, "decision": "warn"}], "ask"):
        text = json.dumps({"guard": {"rules": rules}})
        assert shop.put(".claude/hookgen.json", text).verdict == verdict


def test_the_store_of_checkpoints_is_kept_wherever_it_is(shop, tmp_path):
    shop.env["XDG_STATE_HOME"] = str(tmp_path / "cache")
    shop.write({tmp_path / "cache/hookgen/checkpoints/a/b": "", tmp_path / "cache/other/a": ""})
    for path in ("", "/hookgen", "/hookgen/checkpoints/a", "/*"):
        assert shop.bash(f"rm -rf $XDG_STATE_HOME{path}").rule == "checkpoints"
    assert shop.bash("rm -rf $XDG_STATE_HOME/other $XDG_STATE_HOME/hookgen/sessions").verdict == ""


def test_leaving_the_hooks_behind_is_told_and_at_strict_asked(shop):
    shop.git("branch", "old")
    shop.git("update-ref", "refs/remotes/origin/theirs", "old")
    assert shop.bash("git switch old", level="strict").rule == ""
    assert shop.bash("git stash -u").rule == "hooks-missing"
    shop.commit().git("branch", "new")
    leaving = ["switch old", "checkout -b a old", "checkout HEAD~1", "switch theirs"]
    for line in [*leaving, "sparse-checkout set src", "sparse-checkout init", "switch --orphan a"]:
        told = shop.bash(f"git {line}")
        assert (told.verdict, told.rule) == ("", "hooks-missing"), line
        assert "no hook runs" in told.message
        assert shop.bash(f"git {line}", level="strict").verdict == "ask"
    staying = [
        "switch new",
        "switch -c a",
        "checkout old -- README.md",
        "switch missing",
        "stash -u",
    ]
    for line in [*staying, "sparse-checkout set src .claude", "sparse-checkout add a"]:
        assert shop.bash(f"git {line}", level="strict").rule == "", line
    assert "no hook runs" in shop.bash("git switch old; npm publish").message


@pytest.fixture
def any_case(monkeypatch):
    """Makes look-ups ignore case, as the usual file systems of macOS and Windows do."""

    def found(path):
        folder, name = os.path.split(path)
        if not name:
            return path
        folder = Path(found(folder))
        try:
            names = [one.name for one in folder.iterdir()]
        except OSError:
            names = []
        return str(folder / next((n for n in names if n.lower() == name.lower()), name))

    for name, real in (("lstat", os.lstat), ("stat", os.stat)):

        def folding(path, *args, real=real, **options):
            return real(found(path) if isinstance(path, str) else path, *args, **options)

        monkeypatch.setattr(os, name, folding)


def answers_in_other_cases(shop):
    shop.write({"uv.lock": ""})
    return [
        shop.bash("rm -rf SRC").rule,
        shop.bash("rm -rf .GIT").rule,
        shop.put(".GIT/config").rule,
        shop.put(".claude/Settings.json", "{}").rule,
        shop.put(".CLAUDE/Settings.Local.json", '{"disableAllHooks": true}').rule,
        shop.put("UV.LOCK", protect=["uv.lock"]).rule,
    ]


def test_names_are_compared_as_the_file_system_does(shop, any_case):
    assert as_stored(f"{shop.root}/SRC/App.PY/New") == f"{shop.root}/src/app.py/New"
    assert answers_in_other_cases(shop) == [
        "delete-uncommitted",
        *["git-internals"] * 2,
        *["hooks-off"] * 2,
        "protected-path",
    ]


def test_case_tells_names_apart_where_the_file_system_does(shop):
    if (shop.root / "SRC").exists():
        pytest.skip("this file system ignores case")
    assert answers_in_other_cases(shop) == [""] * 6
