import json
import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes.env import shell_text
from tests.support.diagnosis import diagnose
from tests.support.tools import need

VENV = {"pyvenv.cfg": "", "bin/python": ""}
ORDER = ("SessionStart", "CwdChanged", "FileChanged")


@pytest.fixture
def shop(new_project):
    return new_project("it's a $(shop)").install("env")


def fire(project, event="SessionStart", folder=".", **fields):
    """As the client does, gives each event a file of its own, and clears two of them at a `cd`."""
    cwd = os.path.normpath(project.root / folder)
    if event == "CwdChanged":
        fields.setdefault("new_cwd", cwd)
        for name in ORDER[1:]:
            (project.home / name).write_text("")
    env = {"CLAUDE_ENV_FILE": str(project.home / event), **fields.pop("env", {})}
    return project.fire(event, cwd=cwd, env=env, **fields)


def variables(project):
    """What a command would see."""
    files = [project.home / name for name in ORDER]
    text = "".join(file.read_text() for file in files if file.exists())
    printed = project.run("bash", "-euc", f"{text}\nenv -0").stdout
    return dict(entry.split("=", 1) for entry in printed.split("\0") if entry)


def venv(folder):
    return {f"{folder}/{name}": text for name, text in VENV.items()}


def test_a_folder_with_nothing_to_load_writes_nothing(shop):
    shop.link("direnv", need("direnv"))
    assert fire(shop).specific["watchPaths"] == [str(shop.root / ".envrc")]
    assert fire(shop.configure(env={"direnv": False})).silent
    assert not (shop.home / "SessionStart").exists()
    assert shop.fire("SessionStart", source="startup").silent
    assert diagnose(shop, "env") == []


def test_a_venv_and_node_modules_lead_the_path_once(shop):
    shop.write({**venv(".venv"), "node_modules/.bin/tool": "", "web/package.json": "{}"})
    (shop.home / "SessionStart").write_text("export PATH=/other/hook:$PATH")
    fire(shop, folder="web")
    fire(shop, folder="web", source="resume")
    added = [
        shop.root / name for name in ("web/node_modules/.bin", "node_modules/.bin", ".venv/bin")
    ]
    assert variables(shop)["PATH"] == ":".join(map(str, [*added, "/other/hook", shop.env["PATH"]]))
    assert variables(shop)["VIRTUAL_ENV"] == str(shop.root / ".venv")


def test_moving_on_undoes_the_first_folder(shop):
    shop.write({**venv("api/.venv"), **venv("jobs/venv")})
    fire(shop, folder="api")
    fire(shop, "CwdChanged", "jobs")
    assert variables(shop)["PATH"] == f"{shop.root}/jobs/venv/bin:{shop.env['PATH']}"
    fire(shop, "CwdChanged")
    assert variables(shop)["PATH"] == shop.env["PATH"]
    assert "VIRTUAL_ENV" not in variables(shop)


def test_a_resume_wins_over_the_last_folder_of_the_run_before(shop):
    shop.write(venv("api/.venv"))
    fire(shop, "CwdChanged", "api")
    fire(shop, source="resume")
    assert "VIRTUAL_ENV" not in variables(shop)


def test_a_cd_that_the_client_takes_back_keeps_the_environment(shop):
    shop.write(venv(".venv"))
    fire(shop, "CwdChanged", new_cwd=str(shop.home))
    assert "VIRTUAL_ENV" in variables(shop)


def test_a_source_can_be_switched_off(shop):
    fire(shop.write({**venv(".venv"), "package.json": "{}"}).configure(env={"venv": False}))
    assert variables(shop)["PATH"] == f"{shop.root}/node_modules/.bin:{shop.env['PATH']}"


def test_direnv_is_loaded_only_while_it_is_allowed(shop):
    shop.link("direnv", need("direnv"))
    envrc = (
        "touch ran\nexport NOTE='a \"b\" $(c)\n`d`'\nunset LANG\nPATH_add bin\nwatch_file extra\n"
    )
    shop.write({".envrc": envrc, "sub/file": ""})
    assert "direnv allow" in fire(shop).message
    assert not fire(shop).message
    assert "not allowed" in diagnose(shop, "env")[0]
    assert not (shop.root / "ran").exists()

    shop.run("direnv", "allow")
    assert diagnose(shop, "env") == []
    watched = fire(shop, folder="sub").specific["watchPaths"]
    assert {str(shop.root / ".envrc"), str(shop.root / "extra")} <= set(watched)
    assert variables(shop)["NOTE"] == 'a "b" $(c)\n`d`'
    assert variables(shop)["PATH"].startswith(f"{shop.root}/bin:")
    assert "LANG" not in variables(shop)
    assert not (shop.home / "SessionStart").stat().st_mode & 0o077

    fire(shop.write({".envrc": "export NOTE=edited"}), "FileChanged")
    assert "NOTE" not in variables(shop)
    assert variables(shop)["LANG"] == "C.UTF-8"


def test_a_slow_envrc_does_not_stop_the_other_sources(shop):
    shop.link("direnv", need("direnv"))
    shop.write({".envrc": "sleep 60", **venv(".venv")}).configure(env={"timeout": 0.3})
    shop.run("direnv", "allow")
    assert "took too long" in fire(shop).message
    assert "VIRTUAL_ENV" in variables(shop)


def test_mise_is_loaded_only_once_trusted_even_in_ci(shop):
    shop.link("mise", need("mise"))
    shop.env["MISE_OFFLINE"] = "1"
    shop.write({"mise.toml": f"[env]\nNOTE = {json.dumps('a $b; c')}\n"})
    assert "mise trust" in fire(shop, env={"CI": "true"}).message
    assert "NOTE" not in variables(shop)
    assert "not allowed" in diagnose(shop, "env")[0]
    shop.run("mise", "trust")
    assert not fire(shop).message
    assert variables(shop)["NOTE"] == "a $b; c"


@settings(max_examples=40)
@given(st.text("a '\"\\$`()!*?[]{};&|#~\né", min_size=1), st.sampled_from(["sh", "bash"]))
def test_any_value_stays_text_and_is_undone(value, shell):
    path = os.environ["PATH"]
    show = 'printf "%s\\0" "${NOTE-unset}" "$PATH"'
    loaded = shell_text({"NOTE": value, "PATH": f"/{value}:{path}"}, 1)
    text = f"{loaded}{show}{shell_text({}, 2)}{show}"
    printed = subprocess.check_output([shell, "-c", text], env={"PATH": path}, text=True)
    assert printed.split("\0") == [value, f"/{value}:{path}", "unset", path, ""]
