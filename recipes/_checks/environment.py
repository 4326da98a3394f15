"""The variables that a check gets, so that it uses the project's tools and the right code."""

from __future__ import annotations

import os
import re

from recipes import _tools
from recipes._checks.check import Check, text_of, within
from recipes._runtime import process, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.tree_copy import TreeCopy

# pre-commit and prek have no offline mode, so the programs that they download with are stopped.
_NO_DOWNLOADS = {
    **_tools.OFFLINE,
    "GIT_ALLOW_PROTOCOL": "file",
    "PIP_NO_INDEX": "1",
    "UV_OFFLINE": "1",
    "CARGO_NET_OFFLINE": "true",
    "npm_config_offline": "true",
}
# A run on a copy must not install it anywhere.
_IN_A_COPY = {
    "UV_NO_SYNC": "1",
    "PIP_REQUIRE_VIRTUALENV": "1",
    "pnpm_config_verify_deps_before_run": "false",
}
# These keep their environments outside the project, under a name made from its path.
_ASK_FOR_ENVIRONMENT = {"poetry": ["env", "info", "--path"], "pipenv": ["--venv"]}
_ENVIRONMENT_NAMES = (".venv", "venv", "node_modules", "vendor")
_SITES = ("lib/python*/site-packages", "Lib/site-packages")
_QUOTED_PATH = r"""['"]((?:/|[A-Za-z]:\\\\)[^'"\n]+)['"]"""


def variables(check: Check, copy: TreeCopy | None) -> dict[str, str]:
    """Return what to add to the hook's own variables, for a run in the real tree or on `copy`."""
    env = {"CI": "true", **_tools.environment(check.folder, check.project), **check.env}
    home = (_managed_environment(check) if copy else "") or _python_home(check)
    is_redirected = copy is not None and _is_virtual(home)
    if roots := _import_roots(check, home, bool(copy), is_redirected):
        inherited = env.get("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [*roots, inherited]))
    if copy is None:
        return env
    if check.rewrites_files:
        env = {**_NO_DOWNLOADS, **env}
    if is_redirected:
        copy.add_environment(home)
        # uv and poetry would make an empty environment in the copy, or use the real one.
        env = {"VIRTUAL_ENV": home, "UV_PROJECT_ENVIRONMENT": home, **env}
    # With a shared build folder, cargo would take the real tree's build for the copy's.
    env["CARGO_TARGET_DIR"] = os.path.join(check.folder, "target")
    # So would golangci-lint with a shared cache, and then read `nolint` from the real files.
    env["GOLANGCI_LINT_CACHE"] = f"{copy.root}-golangci-cache"
    return {name: copy.moved(value) for name, value in {**os.environ, **env, **_IN_A_COPY}.items()}


def needs_a_copy(check: Check) -> bool:
    """Whether the check rewrites files, or has an environment that leads to another worktree."""
    home = _python_home(check)
    if check.rewrites_files or (_is_virtual(home) and worktree.same_in(check.top, home)):
        return True
    # A command at the top of a workspace goes into its packages.
    below = within(check.folder, "*/", "*/*/") if worktree.is_linked(check.top) else []
    folders = [folder for folder in [*check.folders_above, *below] if "node_modules" not in folder]
    return any(borrowed_by(folder, check.top) for folder in folders)


def borrowed_by(folder: str, top: str) -> dict[str, str]:
    """Return the environments, by name, that `folder` lacks and the main worktree has there."""
    main = worktree.main_tree(top)
    found = {}
    for name in _ENVIRONMENT_NAMES if main != top else ():
        here = os.path.join(folder, name)
        there = os.path.join(main, os.path.relpath(here, top))
        is_own = _has_packages(here) and os.path.realpath(here) != os.path.realpath(there)
        if _has_packages(there) and not is_own:
            found[name] = there
    return found


def last_install(check: Check) -> float:
    """Return when a package was last added to or removed from the check's environments."""
    folders = within(_python_home(check), *_SITES)
    for folder in check.folders_above:
        folders += within(folder, "node_modules/.*lock*", "node_modules/.modules.yaml")
    return max(map(os.path.getmtime, folders), default=0.0)


def _has_packages(folder: str) -> bool:
    """A node_modules with only hidden caches in it, as some tools make, does not count."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return any(name.startswith((".bin", ".pnpm")) or not name.startswith(".") for name in names)


def _is_virtual(home: str) -> bool:
    return bool(within(home, "pyvenv.cfg"))


def _python_home(check: Check) -> str:
    program = check.find("python") or check.find("python3")
    return os.path.dirname(os.path.dirname(program))


def _managed_environment(check: Check) -> str:
    for name, question in _ASK_FOR_ENVIRONMENT.items():
        if f"{name} run" in check.shown and (program := check.find(name)):
            return process.run([program, *question], check.folder, 20).text.strip()
    return ""


def _import_roots(check: Check, home: str, on_a_copy: bool, is_redirected: bool) -> list[str]:
    """Return the folders of this tree whose code the Python at `home` would take from elsewhere.

    A plain `pip install .` holds a copy. An editable install may lead to another worktree.
    """
    roots = []
    for site in within(home, *_SITES):
        roots += _installed_copies(site)
        for path in [] if is_redirected else _editable_roots(site):
            if on_a_copy or worktree.same_in(check.top, path):
                roots.append(path)
    here = (worktree.same_in(check.top, root) or os.path.realpath(root) for root in roots)
    inside = os.path.realpath(check.top) + os.sep
    return [root for root in here if (root + os.sep).startswith(inside)]


def _editable_roots(site: str) -> list[str]:
    roots: list[str] = []
    for file in within(site, "*.pth"):
        roots += filter(os.path.isabs, (text_of(file) or "").splitlines())
    for file in within(site, "_*editable*.py"):
        for path in re.findall(_QUOTED_PATH, text_of(file) or ""):
            package = path.replace("\\\\", "\\").removesuffix(os.sep + "__init__.py")
            roots.append(os.path.dirname(package))
    return roots


def _installed_copies(site: str) -> list[str]:
    roots = []
    for file in within(site, "*.dist-info/direct_url.json"):
        origin = text_of(file) or ""
        url = re.search(r'"file://(?:/(?=\w:))?([^"]+)"', origin)
        if url and '"dir_info"' in origin and not re.search(r'"editable": ?true', origin):
            from urllib.parse import unquote

            source = unquote(url[1])
            roots += within(source, "src") or [source]
    return roots
