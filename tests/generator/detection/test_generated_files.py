"""A project's own linters and formatters pass after `init` as they did before it."""

from tests.support.formatting import provide

CHECKS = [
    "ruff check --no-cache .",
    "ruff format --no-cache --check .",
    "black --check .",
    "flake8",
    "prettier --check .",
    "biome ci .",
    "deno fmt --check",
]


def test_no_tool_objects_to_what_init_writes(project):
    provide(project, "node", *{check.split()[0] for check in CHECKS})
    project.write(
        {
            "pyproject.toml": '[tool.ruff.lint]\nselect = ["ALL"]\n',
            "package.json": {"scripts": {"test": "node --test"}},
            "biome.json": {"formatter": {"indentStyle": "space"}},
        }
    )
    project.hookgen("init", "--yes")
    done = {check: project.run(*check.split(), check=False) for check in CHECKS}
    assert {check: one.stdout + one.stderr for check, one in done.items() if one.returncode} == {}
