"""Tests that reach a database or a service start switched off."""

import pytest

from hookgen.detection import detect

WORKFLOW = ".github/workflows/ci.yml"
APP = {
    "api/pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n",
    "api/test_a.py": "",
    "web/package.json": {"scripts": {"test": "jest"}},
}
COMPOSE = {"compose.yml": "services:\n  db:\n    image: postgres:18\n"}
DRIVER = {"api/requirements.txt": "psycopg[binary]\n"}


def ci(*before, **job):
    steps = [*before, {"run": "ruff check\npytest", "working-directory": "api"}]
    return {WORKFLOW: {"on": "push", "jobs": {"api": {"steps": steps, **job}}}}


@pytest.mark.parametrize(
    "files",
    [
        ci(services={"db": {"image": "postgres"}}),
        ci({"run": "docker compose up -d db"}),
        ci({"uses": "supercharge/redis-github-action@1"}),
        COMPOSE | {"api/app/core/config.py": "POSTGRES_SERVER: str"},
        COMPOSE | DRIVER,
        DRIVER | {".env": "DATABASE_URL=postgresql://localhost/app"},
        COMPOSE | DRIVER | ci(),
        ci({"run": "brew services start postgresql"}),
        ci(env={"DATABASE_URL": "postgresql://localhost/app"}),
        {"api/.env": "DATABASE_URL=postgresql+pg8000://localhost/app"},
        DRIVER | {"docker/dev/compose.yml": "image: timescale/timescaledb\nports: [5432:5432]"},
    ],
)
def test_only_the_tests_that_reach_a_service_are_unticked(new_project, files):
    found = detect(new_project(git=False).write(APP | files).root)
    assert list(found.cautions(found.languages)) == ["api-pytest"]
    assert {"api-ruff", "web-test"} < found.checks(found.languages).keys()


@pytest.mark.parametrize(
    "files",
    [
        COMPOSE,
        DRIVER,
        ci(env={"TOKEN": "${{ secrets.GITHUB_TOKEN }}"}),
        COMPOSE | {"api/settings.py": 'DATABASE_URL = "sqlite://"'},
        {"api/.pre-commit-config.yaml": "# Refuses postgres:// addresses.\nrepos: []\n"},
    ],
)
def test_one_sign_alone_is_not_enough(new_project, files):
    found = detect(new_project(git=False).write(APP | files).root)
    assert found.cautions(found.languages) == {}


@pytest.mark.parametrize("other", ["pytest", "pytest -x"])
@pytest.mark.parametrize("env", [{}, {"KEY": "${{ secrets.API_KEY }}"}])
def test_a_job_without_the_service_does_not_make_the_tests_safe(new_project, other, env):
    files = ci(services={"db": {"image": "postgres"}}, env=env)
    files[WORKFLOW]["jobs"]["old"] = {"steps": [{"run": other, "working-directory": "api"}]}
    found = detect(new_project(git=False).write(APP | files).root)
    ticked = found.checks(found.languages).keys() - found.cautions(found.languages).keys()
    assert ticked - {"api-ruff"} == {"web-test"}
    assert env or "api-ruff" in ticked


def test_an_address_at_the_top_counts_for_all_where_no_client_is_known(new_project):
    found = detect(new_project(git=False).write(APP | {".env": "DB=mysql://localhost/a"}).root)
    assert found.cautions(found.languages).keys() == {"api-pytest", "web-test"}


def test_tests_that_need_a_secret_are_not_proposed_again_from_the_table(new_project):
    files = APP | ci(env={"KEY": "${{ secrets.API_KEY }}"})
    found = detect(new_project(git=False).write(files).root)
    ticked = found.checks(found.languages).keys() - found.cautions(found.languages).keys()
    assert ticked == {"web-test"}


@pytest.mark.slow
def test_init_leaves_them_off_and_says_why_even_if_they_were_on(project):
    def installed():
        done = project.hookgen("init", "--yes", "--recipes", "gate")
        checks = project.json(".claude/hookgen/defaults.json")["gate"]["checks"]
        return set(checks), " ".join((done.stdout + done.stderr).split())

    project.write(APP)
    assert "api-pytest" in installed()[0]
    project.write(COMPOSE | DRIVER)
    names, said = installed()
    assert names == {"api-ruff", "web-test"}
    assert "api-pytest is off: compose.yml starts a service" in said
    assert installed()[0] == names
