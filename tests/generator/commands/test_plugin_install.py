"""`init --marketplace`: the project commits its configuration, and a plugin has the hooks."""

import json

import pytest

from tests.support.template import ROOT
from tests.support.terminal import DOWN, Terminal

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
CONFIG, SETTINGS = ".claude/hookgen.json", ".claude/settings.json"
PYTHON = {"pyproject.toml": "[tool.ruff]\n\n[tool.pytest.ini_options]\n", "a.py": ""}
BY_PLUGIN = ("init", "--yes", "--marketplace", ROOT)


def market(project, recipes=("gate", "guard"), **defaults):
    """A team's marketplace, as far as `init` reads it."""
    folder = project.home / "market"
    entries = [{"name": "team", "source": "./plugins/team"}]
    files = {
        ".claude-plugin/marketplace.json": {"name": "acme", "plugins": entries},
        "plugins/team/defaults.json": {"recipes": recipes, "dispatch": {}, **defaults},
    }
    project.write({folder / name: content for name, content in files.items()})
    return folder


def serve(project, folder, url):
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "All"]):
        project.git(*arguments, cwd=folder)
    project.git("config", "--global", f"url.{folder}.insteadOf", url)


def installed(project):
    rows = json.loads(project.hookgen("list", "--json").stdout)["recipes"]
    return {row["name"] for row in rows if row["installed"]}


@pytest.mark.parametrize("packages", [0, 12, 70])
def test_it_writes_at_most_5_files_and_150_lines(project, packages):
    for number in range(packages):
        project.write({f"p{number}/{name}": text for name, text in PYTHON.items()})
    before = project.write(PYTHON).snapshot()
    project.hookgen(*BY_PLUGIN, "--agents", "claude")
    added = {name: text for name, text in project.snapshot().items() if name not in before}
    assert len(added) <= 5 and sum(text.count(b"\n") for text in added.values()) <= 150
    assert "pytest" in str(project.json(CONFIG)["gate"]["checks"])
    assert project.json(SETTINGS)["enabledPlugins"] == {"hookgen@hookgen": True}
    assert "nothing changed" in project.hookgen("init", "--yes").stdout


@pytest.mark.parametrize(
    ("typed", "url", "source"),
    [
        ("../../market", "", {"source": "directory", "path": "../../market"}),
        (
            "acme/hooks",
            "https://github.com/acme/hooks.git",
            {"source": "github", "repo": "acme/hooks"},
        ),
        (
            "https://me:token@hooks.invalid/a.git",
            "https://me:token@hooks.invalid/a.git",
            {"source": "git", "url": "https://hooks.invalid/a.git"},
        ),
    ],
)
def test_the_source_is_a_path_a_url_or_a_github_name(project, typed, url, source):
    folder = market(project, guard={"level": "strict"})
    if url:
        serve(project, folder, url)
    project.hookgen("init", "--yes", "--marketplace", typed, "--plugin", "team")
    assert project.json(SETTINGS)["extraKnownMarketplaces"] == {"acme": {"source": source}}
    assert project.json(SETTINGS)["enabledPlugins"] == {"team@acme": True}
    assert "token" not in project.read(SETTINGS)
    assert installed(project) == {"gate", "guard"}
    assert "guard" not in project.json(CONFIG)
    project.hookgen("init", "--yes", "--data", "guard_level=standard")
    assert project.json(CONFIG)["guard"] == {"level": "standard"}


def test_a_plugins_shipped_option_outranks_its_answer(project):
    shipped = {"guard": {"level": "standard"}, "gate": 5}
    folder = market(project, guard={"level": "strict"}, shipped=shipped)
    source = ("--marketplace", folder, "--plugin", "team")
    project.hookgen("init", "--yes", *source, "--data", "guard_level=strict")
    assert project.json(CONFIG)["guard"] == {"level": "strict"}


def test_a_source_that_cannot_be_reached_is_taken_on_trust(project):
    output = project.hookgen("init", "--yes", "--marketplace", f"file://{project.home}/gone").stdout
    assert "cannot be reached" in output
    assert project.json(SETTINGS)["enabledPlugins"] == {"hookgen@hookgen": True}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--marketplace", "nowhere"], "is not a folder"),
        (["--marketplace", "."], "is not a marketplace"),
        (["--marketplace", ROOT, "--plugin", "hookgn"], "Did you mean hookgen?"),
        (["--marketplace", ROOT, "--recipes", "secrets"], "does not have secrets"),
        (["--marketplace", ROOT, "--data", "gate_commit=true"], "gate_commit cannot be set here"),
        (["--marketplace", ROOT, "--agents", "codex"], "its own hook settings"),
        (["--marketplace", ROOT, "--scope", "user"], "another scope"),
        (["--plugin", "team"], "needs --marketplace"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(project, arguments, message):
    done = project.hookgen("init", "--yes", *arguments, check=False)
    assert (done.returncode > 0, message in done.stderr, project.snapshot()) == (True, True, {})


def test_every_verb_works_or_says_why_not(project):
    project.write(PYTHON).hookgen(*BY_PLUGIN)
    first, every = project.snapshot(), installed(project)
    project.hookgen("remove", "gate", "reinject")
    assert project.json(CONFIG)["disable"] == ["gate", "reinject"]
    assert installed(project) == every - {"gate", "reinject"}
    project.hookgen("add", "gate", "reinject")
    assert project.snapshot()[CONFIG] == first[CONFIG]
    assert "claude plugin update hookgen@hookgen" in project.hookgen("update", "--check").stdout
    for verb in (["add", "secrets"], ["new", "mine", "--event", "Stop"]):
        assert "hookgen init --vendor" in project.hookgen(*verb, check=False).stderr
    assert "pytest" in project.hookgen("check", "--list").stdout
    assert json.loads(project.hookgen("undo", "--list", "--json").stdout) == []
    assert json.loads(project.hookgen("explain", "--json", "rm -rf ~").stdout)["enabled"]


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "{ }\n",
        '{"hooks": { }, "sandbox": {"filesystem": {"denyWrite": []}}}',
        '\ufeff{\r\n\t"enabledPlugins": {},\r\n\t"model": "x"\r\n}'.encode("utf-16-le"),
        '{"enabledPlugins": {"other@shop": true, "hookgen@hookgen": true}}',
    ],
)
def test_uninstall_leaves_the_repository_as_it_was(project, settings):
    before = project.write({**PYTHON, **({SETTINGS: settings} if settings else {})}).snapshot()
    project.hookgen(*BY_PLUGIN)
    project.hookgen("remove", "notify")
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == before


def test_a_configuration_that_a_person_wrote_is_edited_in_place_and_kept(project):
    mine = '{\n    "guard": {"protect": [ "db/" ]}\n}\n'
    project.write({**PYTHON, CONFIG: mine}).hookgen(*BY_PLUGIN)
    assert '"protect": [ "db/" ]' in project.read(CONFIG)
    config = project.json(CONFIG)
    config["gate"]["checks"]["pytest"]["run"] = "pytest -x"
    project.write({CONFIG: config}).hookgen("init", "--yes")
    project.hookgen("uninstall", "--yes")
    assert project.json(CONFIG) == config


def test_one_command_moves_each_way(project, new_project):
    answers = ("--recipes", "gate,guard", "--data", "guard_level=relaxed")
    project.write(PYTHON).hookgen("init", "--yes", *answers)
    vendored = project.snapshot()
    direct = new_project("direct").write(PYTHON)
    direct.hookgen(*BY_PLUGIN, *answers)

    project.hookgen(*BY_PLUGIN)
    assert project.snapshot().keys() == direct.snapshot().keys()
    assert [project.json(name) for name in (CONFIG, SETTINGS)] == [
        direct.json(name) for name in (CONFIG, SETTINGS)
    ]
    project.hookgen("init", "--yes", "--vendor")
    assert project.json(SETTINGS) == json.loads(vendored[SETTINGS])
    assert project.snapshot() | {SETTINGS: b""} == vendored | {SETTINGS: b""}

    project.hookgen("new", "mine", "--event", "Stop")
    assert "does not have mine" in project.hookgen(*BY_PLUGIN, check=False).stderr


def test_the_prompt_offers_it_where_the_template_is_public(project, whole_upstream):
    files = (".claude-plugin/marketplace.json", "defaults.json")
    project.write({whole_upstream.root / name: (ROOT / name).read_bytes() for name in files})
    serve(project, whole_upstream.root, "https://hooks.invalid/a.git")
    terminal = Terminal(project, "init", "--template", "https://hooks.invalid/a.git")
    assert terminal.answer("five small files", DOWN).finish(keep_pressing="\r") == 0
    assert project.json(SETTINGS)["enabledPlugins"] == {"hookgen@hookgen": True}
    assert not (project.root / ".claude" / "hookgen").exists()
