import pytest

from hookgen.detection import detect

USES = {"app": ["lib", "far"], "lib": ["core"], "core": ["lib"], "other": []}


def npm(name, *uses):
    manifest = {"name": name, "scripts": {"test": "node --test"}}
    return {"package.json": {**manifest, "dependencies": dict.fromkeys(uses, "workspace:*")}}


def python(name, *uses):
    project = f'[project]\nname = "{name}"\ndependencies = {[f"{one}>=1" for one in uses]}\n'
    return {"pyproject.toml": project + "[tool.pytest.ini_options]\n", "test_a.py": ""}


def go(name, *uses):
    required = "".join(f"require {one} v0.0.0\n" for one in uses)
    return {"go.mod": f"module {name}\n{required}", "main_test.go": "package main\n"}


@pytest.mark.parametrize("manifest", [npm, python, go])
def test_a_packages_tests_also_watch_the_packages_that_it_uses(project, manifest):
    for name, uses in USES.items():
        project.write({f"{name}/{file}": text for file, text in manifest(name, *uses).items()})
    found = detect(project.root)
    tests = [check for check in found.checks(found.languages).values() if check["cost"] == 3]
    watched = {check["cwd"]: check["paths"] for check in tests}
    assert (watched["app"], watched["other"]) == (["/app/", "/core/", "/lib/"], ["/other/"])


@pytest.mark.parametrize("folder", ["web", "package"])
def test_a_packages_tests_also_watch_the_lock_file_above_it(project, folder):
    project.write({"package-lock.json": "{}", f"{folder}/package.json": npm("a")["package.json"]})
    (check,) = detect(project.root).checks(["javascript"]).values()
    assert check["paths"] == [f"/{folder}/", "/package-lock.json"]
