import json

import pytest

from tests.support.doctor import (
    SETTINGS,
    command,
    examine,
    faults,
    findings,
    managed_folder,
    on,
    write_script,
)

USER = "../../.claude/settings.json"
LOCAL = ".claude/settings.local.json"


def manage(project, value, name="managed-settings.json"):
    project.write({managed_folder(project) / name: value})


def install_plugin(project, hooks, manifest=None):
    root = project.home / ".claude/plugins/cache/shop/lint/1.0.0"
    record = {"version": 2, "plugins": {"lint@shop": [{"scope": "user", "installPath": str(root)}]}}
    project.write(
        {
            root / "hooks/hooks.json": hooks,
            root / ".claude-plugin/plugin.json": {"name": "lint", **(manifest or {})},
            project.home / ".claude/plugins/installed_plugins.json": record,
            USER: {"enabledPlugins": {"lint@shop": True}},
        }
    )
    return root


def in_force(project, **options):
    setup = examine(project, **options).setup
    return [hook.command for hook in setup.hooks if not setup.off_because(hook)]


def says(word):
    return on("Stop", command(f"echo {word}"))


def test_hooks_come_from_every_scope(project):
    root = install_plugin(
        project, says("plugin"), {"hooks": ["./more.json", says("inline")["hooks"]]}
    )
    project.write({USER: {**project.json(USER), **says("user")}, root / "more.json": says("more")})
    project.write({SETTINGS: says("project"), LOCAL: says("local")})
    skill = ".claude/skills/kit"
    project.write(
        {f"{skill}/.claude-plugin/plugin.json": {}, f"{skill}/hooks/hooks.json": says("kit")}
    )
    manage(project, says("managed"), "managed-settings.d/10-hooks.json")

    expected = "user project local managed inline plugin more kit"
    assert in_force(project) == [f"echo {word}" for word in expected.split()]
    assert faults(project) == []


def test_the_strongest_file_decides_whether_a_plugin_is_on(project):
    install_plugin(project, says("plugin"))
    project.write({LOCAL: {"enabledPlugins": {"lint@shop": False, "other@shop": True}}})
    assert in_force(project) == []
    assert faults(project) == ["note plugin-missing"]


def test_a_missing_plugin_is_shown_in_the_file_that_enables_it(project):
    project.write({LOCAL: {"enabledPlugins": {"lint@shop": False}}})
    [finding] = findings(project, {"enabledPlugins": {"other@shop": True}})
    assert (finding.place.file, finding.place.line) == (project.root / SETTINGS, 3)


def test_a_plugins_script_is_looked_for_in_the_plugin(project):
    root = install_plugin(project, on("Stop", command("${CLAUDE_PLUGIN_ROOT}/run.sh", args=[])))
    assert faults(project) == ["error script-missing"]
    write_script(project, root / "run.sh", "#!/bin/sh\n")
    assert faults(project) == []


def test_the_configuration_folder_can_be_moved(project):
    project.write({"../../elsewhere/settings.json": says("moved"), USER: says("unused")})
    env = {"CLAUDE_CONFIG_DIR": str(project.home / "elsewhere")}
    assert in_force(project, env=env) == ["echo moved"]


def test_disable_all_hooks_follows_precedence(project):
    project.write({USER: {"disableAllHooks": True}, SETTINGS: says("project")})
    manage(project, says("managed"))
    [finding] = findings(project)
    assert (finding.id, finding.place.file) == ("hooks-disabled", project.home / SETTINGS)
    assert in_force(project) == ["echo managed"]

    project.write({LOCAL: {"disableAllHooks": False}})
    assert faults(project) == []


def test_safe_mode_turns_hooks_off(project):
    assert faults(project, env={"CLAUDE_CODE_SAFE_MODE": "1"}) == ["error hooks-disabled"]


def test_managed_hooks_only_spares_forced_plugins(project):
    install_plugin(project, says("plugin"))
    manage(project, {"allowManagedHooksOnly": True, "enabledPlugins": {"lint@shop": True}})
    assert faults(project, says("project")) == ["error managed-hooks-only"]
    assert in_force(project) == ["echo plugin"]


def test_managed_hooks_only_does_nothing_in_other_files(project):
    assert faults(project, {"allowManagedHooksOnly": True, **says("a")}) == [
        "warning managed-hooks-only"
    ]
    assert in_force(project) == ["echo a"]


def test_a_start_in_a_subfolder(project):
    project.write({"api/a.py": "", SETTINGS: says("root")})
    assert faults(project, cwd="api") == ["warning subfolder"]
    project.write({f"api/{SETTINGS}": says("api"), LOCAL: says("local")})
    assert faults(project, cwd="api") == ["note subfolder"]
    assert in_force(project, cwd="api") == ["echo api", "echo local"]


def test_the_users_settings_are_not_a_project_above(new_project):
    project = new_project(git=False).write({USER: says("user")})
    assert faults(project) == []
    assert in_force(project, cwd="../..") == ["echo user"]


def test_hooks_in_a_file_that_is_never_read(project):
    assert faults(project.write({".claude/hooks.json": says("a")})) == ["warning file-not-read"]


@pytest.mark.parametrize(
    ("version", "hooks", "expected"),
    [
        ("2.1.100", on("Stop", command(args=[])), ["error client-too-old"]),
        ("2.1.170", on("PreToolUse", matcher="Edit, Write"), ["error client-too-old"]),
        ("1.0.90", on("Stop"), ["warning client-too-old"]),
        ("2.1.210", on("Stop", command(args=[])), ["warning client-too-old"]),
        ("2.1.211", on("Stop", command(args=[])), []),
        ("10.0.0", on("Stop"), []),
    ],
)
def test_a_client_that_is_too_old(project, version, hooks, expected):
    write_script(project, project.bin / "claude", f"#!/bin/sh\necho '{version} (Claude Code)'\n")
    assert faults(project, hooks) == expected


def test_the_same_hook_in_settings_and_a_plugin_runs_twice(project):
    install_plugin(project, says("same"))
    [finding] = findings(project, says("same"))
    assert finding.id == "duplicate-hook"
    assert "runs twice" in finding.problem


def test_the_same_hook_in_two_settings_files_runs_once(project):
    [finding] = findings(project.write({LOCAL: json.dumps(says("same"))}), says("same"))
    assert (finding.id, finding.place.file.name) == ("duplicate-hook", "settings.local.json")
    assert "only one" in finding.problem
