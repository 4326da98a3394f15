"""Recognises by its name what a build or a tool makes. That git ignores a file is not enough."""

from __future__ import annotations

_FOLDERS = frozenset({
    "node_modules", "__pycache__", "build", "_build", "dist", "out", "target", "obj", "coverage",
    "htmlcov", "tmp", ".tmp", "temp", "cache", "caches", "venv", ".venv", ".tox", ".nox", ".next",
    ".nuxt", ".turbo", ".vite", ".svelte-kit", ".gradle", ".terraform", ".dart_tool", ".build",
    ".hypothesis", ".nyc_output", ".ipynb_checkpoints", "deriveddata", "pods", "cmakefiles", "_npx",
    "test-results", "playwright-report", ".ds_store", "thumbs.db", ".coverage", "nohup.out",
})  # fmt: skip
_ENDINGS = (
    ".cache", "_cache", "-cache", "_cacache", ".egg-info", ".pyc", ".pyo", ".o", ".class", ".tmp",
    ".swp", ".orig", ".rej", ".bak", ".tsbuildinfo", "~",
)  # fmt: skip
_SYSTEM_CACHES = ("/var/lib/apt/lists", "/.m2/repository/", "/.cargo/registry", "/go/pkg/mod")
_INSTALLED = ("vendor", "deps", "bin", "bower_components", ".yarn", ".direnv", "log", "logs")
_REBUILT = (".log", ".pid", ".so", ".dylib", ".dll", ".a", ".d", ".map")
_SCRATCH = ("tmp", ".tmp", "temp")
_BACKUPS = (".bak", ".orig", "~")


def is_generated(path: str) -> bool:
    """Pass only the part of a path below the project or the home folder."""
    path = path.replace("\\", "/").lower()
    in_folder = any(part in _FOLDERS or part.endswith(_ENDINGS) for part in path.split("/"))
    return in_folder or any(cache in "/" + path for cache in _SYSTEM_CACHES)


def is_build_output(path: str) -> bool:
    """For a path that git ignores: whether a build, an install or a running program remakes it.

    Scratch folders and backups, such as `tmp/` and `.env.bak`, can hold a person's only copy.
    """
    parts = path.rstrip("/").lower().split("/")
    is_installed = parts[-1] in _INSTALLED and path.endswith("/")
    kept = [part for part in parts if part not in _SCRATCH and not part.endswith(_BACKUPS)]
    return is_installed or parts[-1].endswith(_REBUILT) or is_generated("/".join(kept))
