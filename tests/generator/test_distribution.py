"""hookgen as users install it: from a wheel, a git URL or a clone, into a fresh environment."""

import shutil

import pytest
import yaml

from tests.support.distribution import install, wheel
from tests.support.lifecycle import SMALL, copier, runs_version_two
from tests.support.template import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def checkout(whole_upstream):
    upstream = whole_upstream
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, upstream.root)
    for name in ("config.schema.json", "defaults.json"):
        shutil.copy(ROOT / name, upstream.root)
    shutil.copytree(ROOT / "generator", upstream.root / "generator")
    upstream.commit()
    return upstream


def source_of(project):
    return yaml.safe_load(project.read(".copier-answers.yml"))["_src_path"]


def test_from_a_wheel_with_the_checkout_gone(project, checkout):
    old = wheel(project, checkout.root)
    checkout.improve()
    checkout.release("99.0.0")
    new = wheel(project, checkout.root)
    shutil.rmtree(checkout.root)

    hookgen = install(project, old)
    assert "deny" in project.run(hookgen, "explain", "rm -rf ~").stdout
    output = project.run(hookgen, "init", "--yes", "--recipes", "guard,reinject").stdout
    assert "hookgen update" in output
    assert project.tool("Read", file_path=".env").decision == "deny"
    assert source_of(project.commit()) == "~/.local/share/hookgen/template"

    project.run(install(project, new), "list")
    copier(project, "update", "--defaults")
    assert runs_version_two(project)
    project.git("reset", "--hard")
    project.run(hookgen, "update", "--yes")
    assert runs_version_two(project)

    bundle = project.run(hookgen.with_name("python"), "-c", "import hookgen; print(hookgen.BUNDLE)")
    project.run(hookgen, "init", "--yes", "--template", bundle.stdout.strip())
    assert source_of(project) == "~/.local/share/hookgen/template"

    project.git("reset", "--hard")
    teammate = {"HOME": str(project.folder / "teammate")}
    project.run(hookgen, "update", "--yes", env=teammate)
    assert runs_version_two(project)
    project.run(hookgen, "update", "--check")
    refused = project.run(install(project, old), "update", "--yes", env=teammate, check=False)
    assert (refused.returncode, "is older" in refused.stderr) == (1, True)


@pytest.mark.parametrize("spelling", ["git+file://{}", "{}"], ids=["git URL", "clone"])
def test_from_a_repository(project, checkout, spelling):
    hookgen = install(project, spelling.format(checkout.root))
    project.run(hookgen, "init", "--yes", *SMALL)
    # Plain copier's updates from this source are in test_update.py.
    assert source_of(project.commit()) == "~/upstream"
    checkout.improve()
    project.run(hookgen, "update", "--yes")
    assert runs_version_two(project)


def test_a_clone_records_its_public_remote_without_the_token(project, checkout):
    served = project.folder / "served.git"
    project.git("clone", "--bare", checkout.root, served)
    project.git("config", "--global", f"url.{served}.insteadOf", "https://hooks.invalid/a.git")
    checkout.git("remote", "add", "origin", "https://me:token@hooks.invalid/a.git")
    checkout.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.run(install(project, checkout.root), "init", "--yes", *SMALL)
    assert source_of(project) == "https://hooks.invalid/a.git"
