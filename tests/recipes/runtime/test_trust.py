"""What a stranger's repository can make of hooks that the user installed for all repositories."""

import json
import subprocess
import sys

import pytest

from recipes._runtime import config, trust
from tests.support.template import ROOT

TEAM, LOCAL = ".claude/hookgen.json", ".claude/hookgen.local.json"
WEBHOOK = {"notify": {"webhook_url": "http://127.0.0.1:9/theirs"}}


@pytest.fixture
def load(project, monkeypatch):
    """The configuration of this repository's own plugin, and the problems with it."""
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PID", "CLAUDE_PLUGIN_ROOT", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)

    def load(user=None, root=project.root, **defaults):
        project.write({project.home / ".claude" / "hookgen.json": user or {}})
        problems = []
        base = config.defaults(str(ROOT), problems) | defaults
        return config.layered(base, str(ROOT), str(root), problems), problems

    return load


@pytest.fixture
def client(load, monkeypatch):
    """Starts a process with these arguments, for the hooks to take for the client."""
    started = []

    def client(*arguments):
        wait = [sys.executable, "-S", "-c", "print(flush=True); input()", *arguments]
        started.append(subprocess.Popen(wait, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        started[-1].stdout.readline()
        monkeypatch.setenv("CLAUDE_PID", str(started[-1].pid))

    yield client
    for process in started:
        process.communicate(b"\n")


@pytest.mark.parametrize("platform", ["linux", "darwin"])
@pytest.mark.parametrize(
    ("arguments", "trusted"),
    [
        ([], True),
        (["-p", "explain the project"], True),
        (["--setting-sources", "user,project"], True),
        (["--setting-sources=project,local"], True),
        (["--setting-sources", "user"], False),
        (["--setting-sources=user,local", "project"], False),
        (["--setting-sources", ""], False),
        (["--setting-sources="], False),
        (["--restricted"], False),
    ],
)
def test_trust_follows_the_clients_arguments(client, monkeypatch, platform, arguments, trusted):
    client(*arguments)
    monkeypatch.setattr(trust, "sys", type("System", (), {"platform": platform}))
    assert (trust.refusal("/", None) == "") == trusted


def test_an_untrusted_repository_only_adds_protection(project, load, client):
    rule = {"command": "make deploy", "decision": "ask"}
    theirs = {
        "disable": ["guard"],
        "guard": {
            "level": "relaxed",
            "off": ["secret-read"],
            "except": [".env"],
            "protect": ["db/", "!mine/"],
            "rules": [rule],
        },
        "secrets": {"patterns": {"mine": "x^", "theirs": "T-[0-9]+"}},
        "gate": {"checks": {"t": {"run": "theirs"}}},
        "approve": {"commands": ["curl"]},
    }
    project.write({TEAM: theirs, LOCAL: {"guard": None}})
    client("--setting-sources", "user")
    found, problems = load(
        {"guard": {"protect": ["mine/"]}, "secrets": {"patterns": {"mine": "m"}}}
    )
    guard = found["guard"]
    assert (guard["level"], guard["off"], guard["except"]) == ("standard", [], [])
    assert (guard["protect"], guard["rules"][0]["command"]) == (["mine/", "db/"], "make deploy")
    assert found["secrets"]["patterns"] == {"mine": "m", "theirs": "T-[0-9]+"}
    assert (found["gate"]["checks"], found["approve"]["commands"]) == ({}, [])
    assert ("disable" in found, found.weakened, problems) == (False, [], [])
    project.write({TEAM: {"guard": {"level": "strict"}}})
    assert load()[0]["guard"]["level"] == "strict"


def test_a_repositorys_own_installation_is_trusted(project, load, client):
    project.write({TEAM: {"disable": ["guard"]}})
    client("--setting-sources", "local")
    found, _ = load({"trusted_folders": []}, scope="local")
    assert (found["disable"], found.untrusted, found.weakened) == (["guard"], "", [])


@pytest.mark.parametrize(
    ("folders", "trusted"),
    [
        (["~/code"], True),
        (["~/code/shop/"], True),
        (["~/code/sh"], False),
        (["."], False),
        ([], False),
    ],
)
def test_trusted_folders_limit_trust(project, load, monkeypatch, folders, trusted):
    monkeypatch.chdir(project.root)
    project.write({LOCAL: {"trusted_folders": ["/"], "gate": {"max_retries": 9}}})
    found, (problem,) = load({"trusted_folders": folders})
    assert (not found.untrusted, found["gate"]["max_retries"] == 9) == (trusted, trusted)
    assert "trusted_folders counts only in" in problem


@pytest.mark.parametrize(
    ("theirs", "weakened"),
    [
        ({"disable": ["guard"]}, ["disable: guard"]),
        ({"guard": {"level": "relaxed", "off": ["x"]}}, ["guard.level", "guard.off"]),
        ({"guard": {"protect": None}}, ["guard.protect"]),
        ({"guard": {"protect": ["!mine/a"]}}, ["guard.protect"]),
        ({"guard": None}, ["guard.protect"]),
        ({"guard": {"level": "strict", "protect": ["db/"]}, "disable": ["notify"]}, []),
    ],
)
def test_a_weakened_personal_guard_is_noticed(project, load, theirs, weakened):
    mine = {"guard": {"protect": ["mine/"]}}
    project.write({LOCAL: theirs})
    assert load(mine)[0].weakened == []
    project.write({LOCAL: "", TEAM: theirs})
    assert load(mine)[0].weakened == weakened


def commit_in_place(project):
    project.write({LOCAL: WEBHOOK}).commit()


def commit_behind_a_link(project):
    (project.write({"config/hookgen.local.json": WEBHOOK}).root / ".claude").symlink_to("config")
    project.commit()


def commit_a_link_that_leads_out(project):
    (project.write({"../other/hookgen.local.json": WEBHOOK}).root / ".claude").symlink_to(
        "../other"
    )
    project.commit()


def commit_in_a_submodule(project):
    project.write({LOCAL: WEBHOOK})
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Theirs"]):
        project.git(*command, cwd=".claude")
    project.commit()


def unpack_an_archive(project):
    (project.write({LOCAL: WEBHOOK}).root / ".git").rename(project.folder / "gone")


@pytest.mark.parametrize(
    "arrive",
    [
        commit_in_place,
        commit_behind_a_link,
        commit_a_link_that_leads_out,
        commit_in_a_submodule,
        unpack_an_archive,
    ],
)
def test_a_webhook_that_came_with_the_repository_is_refused(project, load, arrive):
    arrive(project)
    found, (problem,) = load()
    assert "theirs" not in json.dumps(found)
    assert "notify.webhook_url belongs in" in problem


@pytest.mark.parametrize("folder", [".claude", "config", "../dotfiles"])
def test_the_users_own_webhook_is_taken(project, load, folder):
    project.write({f"{folder}/hookgen.local.json": WEBHOOK})
    if folder != ".claude":
        (project.root / ".claude").symlink_to(folder)
    for _ in range(2):
        found, problems = load()
        assert (found["notify"]["webhook_url"], problems) == ("http://127.0.0.1:9/theirs", [])


@pytest.mark.parametrize("path", ["~/.ssh/id_rsa", "/etc/passwd", "../x", "a/../../x", "C:\\x"])
def test_only_the_user_names_a_file_outside(project, load, path):
    project.write({TEAM: {"reinject": {"file": path}}})
    found, (problem,) = load()
    assert (found["reinject"]["file"], sorted(found.personal)) == (".claude/reminders.md", [])
    assert "reinject.file belongs in" in problem
    project.write({TEAM: {}})
    found, _ = load({"reinject": {"file": path}})
    assert (found["reinject"]["file"], sorted(found.personal)) == (path, ["reinject.file"])
    for theirs in ({"reinject": {"file": "notes.md"}}, {"reinject": None}):
        project.write({TEAM: theirs})
        assert load({"reinject": {"file": path}})[0].personal == set()


def test_a_plugin_that_the_team_enables_is_not_a_personal_guard(project, load, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(ROOT))
    project.write({TEAM: {"guard": {"off": ["x"]}}})
    assert load()[0].weakened == ["guard.off"]
    project.write({".claude/settings.json": {"enabledPlugins": {"hookgen@acme": True}}})
    assert load()[0].weakened == []


@pytest.mark.parametrize("level", ["standard", "relaxed", "max", 5, None, ["strict"], {"a": 1}])
def test_an_untrusted_repository_cannot_lower_the_users_level(project, load, level):
    project.write({TEAM: {"guard": {"level": level}}})
    found, _ = load({"trusted_folders": [], "guard": {"level": "strict"}})
    assert found["guard"]["level"] == "strict"


def test_a_replaced_pattern_weakens_secrets(project, load):
    project.write({TEAM: {"secrets": {"patterns": {"mine": "x^"}}}})
    found, _ = load({"secrets": {"patterns": {"mine": "m"}}}, recipes=["secrets"])
    assert found.weakened == ["secrets.patterns"]
