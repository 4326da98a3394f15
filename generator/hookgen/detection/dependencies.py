"""Finds the packages that a project depends on, so that only tools it installs are proposed."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from hookgen.detection.tree import Tree, parents
from recipes import _tools

_NAME = r"@?[\w./-]+"
_GROUP_OPTION = r"--(?:group[= ]|(?=all-groups))([\w-]+)"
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


def has(tree: Tree, folder: str, package: str) -> bool:
    """Whether a folder, or one above it, depends on a package whose name matches."""
    for above in parents(folder):
        if above not in tree.dependencies:
            tree.dependencies[above] = _names(tree, above)
        if any(re.fullmatch(package, name) for name in tree.dependencies[above]):
            return True
    return False


def is_installed(tree: Tree, folder: str, program: str, *, on_path: bool = True) -> bool:
    """Whether the gate would find a program in the project's .venv or the like, or on PATH."""
    return bool(_tools.find(program, str(tree.root / folder), str(tree.root), on_path=on_path))


def _names(tree: Tree, folder: str) -> set[str]:
    texts = [sign.captured[0] for sign in tree.find_all(_LISTS, folder)]
    for file in tree.glob(folder, "pyproject.toml"):
        try:
            texts += _of_pyproject(tree, tomllib.loads(tree.text(file)))
        except (ValueError, TypeError, AttributeError, RecursionError):
            continue
    return set(re.findall(_NAME, " ".join(texts).lower()))


def _of_pyproject(tree: Tree, document: dict[str, Any]) -> Iterator[str]:
    """Yield the requirements. A group counts if uv installs it, or a task or CI asks for it."""
    project, tool = document.get("project", {}), document.get("tool", {})
    uv, poetry = tool.get("uv", {}), tool.get("poetry", {})
    groups = document.get("dependency-groups", {})
    wanted = uv.get("default-groups", ["dev"] if "dev" in groups else "all")
    asked = [sign.captured[0] for sign in tree.find_all({"@tasks": _GROUP_OPTION}, "")]
    wanted = [*groups] if wanted == "all" or "all-groups" in asked else [*wanted, *asked]
    # The list grows as the loop finds groups that these include.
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
