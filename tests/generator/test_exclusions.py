"""`init` names the exclusion for each packager or checker that would pick up the hooks."""

import json
import tarfile

import pytest

from hookgen.install.neighbours import exclusions
from tests.support.template import BIN
from tests.support.tools import need

HATCH = '[build-system]\nbuild-backend = "hatchling.build"\n[project]\nname = "a"\nversion = "1"\n'
SDIST = "[tool.hatch.build.targets.sdist]\n"
SCM = '[build-system]\nrequires = ["setuptools_scm"]\nbuild-backend = "{}"\n'


@pytest.mark.parametrize(
    ("files", "tool"),
    [
        (
            {"pyproject.toml": HATCH + '[tool.hatch.build.targets.wheel]\npackages = ["a"]\n'},
            "Hatch",
        ),
        ({"pyproject.toml": HATCH + SDIST + '\r\nonly-include = ["a"]\r\n'}, ""),
        ({"pyproject.toml": SCM.format("setuptools.build_meta")}, "setuptools-scm"),
        (
            {"pyproject.toml": SCM.format("setuptools.build_meta"), "MANIFEST.in": "prune .claude"},
            "",
        ),
        ({"pyproject.toml": SCM.format("flit_core.buildapi")}, ""),
        ({"package.json": {"version": "1.0.0", "private": True}}, ""),
        ({"package.json": {"version": "1.0.0", "files": ["dist"]}}, ""),
        ({"Cargo.toml": '[package]\nname = "a"\n'}, "cargo"),
        ({"Cargo.toml": "[workspace]\n"}, ""),
        ({"a.gemspec": "spec.files = `git ls-files`.split\n"}, "gem"),
        ({".pre-commit-config.yaml": "- id: typos\n"}, "pre-commit"),
        ({".pre-commit-config.yaml": "exclude: ^old/\n- id: typos\n"}, "at the end of"),
        ({".pre-commit-config.yaml": "exclude: ^\\.claude/\n- id: typos\n"}, ""),
        ({"pyproject.toml": "", "tox.ini": "commands = check-manifest\n"}, "check-manifest"),
        ({".github/workflows/ci.yml": "run: check-sdist\n"}, "git-only"),
        ({"_typos.toml": "[files]\nignore-hidden = false\n"}, "typos"),
    ],
)
def test_only_a_tool_that_would_take_the_folder_is_named(project, files, tool):
    notes = list(exclusions(project.write(files).root))
    assert [tool in note for note in notes] == [True] * bool(tool)


def test_the_advice_keeps_the_hooks_out_of_an_sdist(project):
    def packed():
        project.run(BIN / "hatchling", "build", "-t", "sdist", "-d", project.folder / "dist")
        with tarfile.open(project.folder / "dist" / "a-1.tar.gz") as sdist:
            return any(".claude" in name or ".copier" in name for name in sdist.getnames())

    project.install("reinject").write({"pyproject.toml": HATCH})
    (note,) = exclusions(project.root)
    assert packed()
    line, table = note.rpartition(": ")[2].split(" under ")
    project.write({"pyproject.toml": f"{HATCH}{table}\n{line}\n"})
    assert not packed() and not list(exclusions(project.root))


@pytest.mark.ci_only
def test_the_advice_keeps_the_hooks_out_of_an_npm_package(project):
    def packed():
        output = project.run(need("npm"), "pack", "--dry-run", "--json", "--offline").stdout
        return any(".claude" in file["path"] for file in json.loads(output)[0]["files"])

    project.link("node", need("node"))
    project.install("reinject").write({"package.json": {"name": "a", "version": "1.0.0"}})
    (note,) = exclusions(project.root)
    assert packed()
    project.write(dict([note.rpartition("add to ")[2].split(": ")]))
    assert not packed() and not list(exclusions(project.root))
