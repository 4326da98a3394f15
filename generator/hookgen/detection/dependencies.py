"""What a project's own set-up installs, so that no other tool is proposed."""

import re
import shutil
import tomllib
from collections.abc import Iterator
from typing import Any

from hookgen.detection.tree import Tree, parents

_NAME = r"@?[\w./-]+"
# The files that list dependencies, each with an expression for the text that holds their names.
_LISTS = {
    "package.json": r'[dD]ependencies"\s*:\s*\{([^}]*)',
    "composer.json": r'"require(?:-dev)?"\s*:\s*\{([^}]*)',
    "*requirements*.txt": r"^([\w.-]+)",
    "requirements/*.txt": r"^([\w.-]+)",
    "Pipfile": r"^\"?([\w.-]+)\"? *=",
    "setup.py": r"[\"']([\w.-]+)",
    "setup.cfg": r"^[ \t]+([\w.-]+)",
    "environment.y*ml": r"- +([\w.-]+)",
    "Gemfile": r"^\s*gem\W+([\w-]+)",
    "*.gemspec": r"dependency\W+([\w-]+)",
    "*mise.toml": r"^\"?(?:\w+:)?([\w-]+)\"? *=",
    ".tool-versions": r"^([\w-]+)",
    "@tasks": r"\b(?:pip3?|pipx|uv tool|gem|npm) +(?:install|i) (.*)",
}
_PROGRAM_FOLDERS = (".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts", "node_modules/.bin")


def has(tree: Tree, folder: str, package: str) -> bool:
    """Whether a folder, or one above it, depends on a package whose name matches."""
    for above in parents(folder):
        if above not in tree.dependencies:
            tree.dependencies[above] = _names(tree, above)
        if any(re.fullmatch(package, name) for name in tree.dependencies[above]):
            return True
    return False


def is_in_project(tree: Tree, folder: str, program: str) -> bool:
    """Whether a program is in the project's .venv or node_modules, listed or not."""
    return any(
        (tree.root / at / place / name).exists()
        for at in parents(folder)
        for place in _PROGRAM_FOLDERS
        for name in (program, f"{program}.exe")
    )


def is_installed(tree: Tree, folder: str, program: str) -> bool:
    return is_in_project(tree, folder, program) or bool(shutil.which(program))


def _names(tree: Tree, folder: str) -> set[str]:
    texts = list(tree.every(folder, _LISTS))
    for file in tree.glob(folder, "pyproject.toml"):
        try:
            texts += _of_pyproject(tree, tomllib.loads(tree.text(file)))
        except (ValueError, TypeError, AttributeError, RecursionError):
            continue
    return set(re.findall(_NAME, " ".join(texts).lower()))


def _of_pyproject(tree: Tree, document: dict[str, Any]) -> Iterator[str]:
    """A group counts if it is installed by default, or if a task or CI asks for it."""
    project, tool = document.get("project", {}), document.get("tool", {})
    uv, poetry = tool.get("uv", {}), tool.get("poetry", {})
    groups = document.get("dependency-groups", {})
    wanted = uv.get("default-groups", ["dev"] if "dev" in groups else "all")
    asked = list(tree.every("", {"@tasks": r"--(?:group[= ]|(?=all-groups))([\w-]+)"}))
    wanted = [*groups] if wanted == "all" or "all-groups" in asked else [*wanted, *asked]
    for name in wanted:
        included = [
            item.get("include-group") for item in groups.get(name, ()) if isinstance(item, dict)
        ]
        wanted += set(included) - set(wanted)
    lists = [
        project.get("dependencies", ()),
        *project.get("optional-dependencies", {}).values(),
        *(groups.get(name, ()) for name in wanted),
        uv.get("dev-dependencies", ()),
        *tool.get("pdm", {}).get("dev-dependencies", {}).values(),
        poetry.get("dependencies", ()),
        poetry.get("dev-dependencies", ()),
        *(group.get("dependencies", ()) for group in poetry.get("group", {}).values()),
    ]
    yield from (item for listed in lists for item in listed if isinstance(item, str))
