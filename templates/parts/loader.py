"""Imports the recipes from hooks.bundle, in which a `#### FILE` line names each one.

Compiled modules are cached by their content, outside the project. An index, kept
under the bundle's size and times, lets a hook find them without reading the bundle.
"""

from __future__ import annotations

import marshal
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

KEEP_SECONDS = 30 * 24 * 3600
# A module's file is named as one in a zip archive is, and keeps its own line numbers.
PREFIX = "hooks.bundle/"


class Cache:
    """Values by name. One that is lost or damaged is made again."""

    def __init__(self) -> None:
        """Use no folder at all if there is no home: a relative one is the project's."""
        base = os.environ.get("XDG_CACHE_HOME", "")
        if not os.path.isabs(base):
            base = os.path.expanduser(os.path.join("~", ".cache"))
        if not os.path.isabs(base):
            base = os.devnull
        self.folder = os.path.join(base, "hookgen", sys.implementation.cache_tag or "")

    def get(self, name: str) -> Any:
        """Return the stored value, or None."""
        try:
            with open(os.path.join(self.folder, name), "rb") as file:
                return marshal.loads(file.read())  # nosec B302
        except (OSError, EOFError, ValueError, TypeError):
            return None

    def put(self, name: str, value: Any) -> None:
        """Store a value whole or not at all."""
        draft = os.path.join(self.folder, f"{os.getpid()}-{name}")
        try:
            os.makedirs(self.folder, 0o700, exist_ok=True)
            with open(draft, "wb") as file:
                file.write(marshal.dumps(value))
            os.replace(draft, os.path.join(self.folder, name))
        except OSError:
            return

    def prune(self) -> None:
        """Delete old values."""
        try:
            for entry in list(os.scandir(self.folder)):
                if time.time() - entry.stat().st_mtime > KEEP_SECONDS:
                    os.unlink(entry.path)
        except OSError:
            return


class Bundle:
    """The finder and loader of every module under `recipes`."""

    def __init__(self, path: str) -> None:
        """Raise OSError if there is no bundle at `path`."""
        self.path = path
        self.cache = Cache()
        self.sources: dict[str, bytes] = {}
        stat = os.stat(path)
        stamp = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        index = "-".join(map(str, stamp))
        self.digests: dict[str, str] = self.cache.get(index)
        if self.digests is None:
            self.digests = {name: self._digest(name) for name in self._sources()}
            self.cache.prune()
            self.cache.put(index, self.digests)

    def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
        """Return how to import `module`, if it is in the bundle."""
        name = self._file_of(module)
        if name not in self.digests:
            return None
        is_package = name.endswith("/__init__.py")
        # This is ModuleSpec, without the time that it takes to import importlib.
        spec_type: Any = type(__spec__)
        spec: ModuleSpec = spec_type(module, self, origin=PREFIX + name, is_package=is_package)
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make the module in its usual way."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's code."""
        exec(self.get_code(module.__name__), vars(module))  # nosec B102

    def get_code(self, module: str) -> Any:
        """Return a module's compiled code."""
        name = self._file_of(module)
        return self._cached(name, lambda source: compile(source, PREFIX + name, "exec", 0, True))

    def get_source(self, module: str) -> str:
        """Return a module's text, for tracebacks."""
        return self._sources().get(self._file_of(module), b"").decode()

    def get_data(self, path: str) -> Any:
        """Return the bytes of a data file."""
        name = path.replace(os.sep, "/").removeprefix(PREFIX)
        if name not in self.digests:
            raise FileNotFoundError(f"{self.path} has no {name}")
        return self._sources()[name] if name.endswith(".py") else self._cached(name, bytes)

    def _file_of(self, module: str) -> str:
        stem = module.replace(".", "/")
        return f"{stem}.py" if f"{stem}.py" in self.digests else f"{stem}/__init__.py"

    def _cached(self, name: str, make: Callable[[bytes], object]) -> Any:
        value = self.cache.get(self.digests[name])
        if value is None:
            value = make(self._sources()[name])
            # The digest is taken again, since the bundle may have changed meanwhile.
            self.cache.put(self._digest(name), value)
        return value

    def _digest(self, name: str) -> str:
        import hashlib

        return hashlib.sha256(name.encode() + b"\n" + self._sources()[name]).hexdigest()

    def _sources(self) -> dict[str, bytes]:
        if not self.sources:
            with open(self.path, "rb") as file:
                text = file.read().replace(b"\r\n", b"\n")
            for section in text.split(b"\n#### FILE ")[1:]:
                name, _, source = section.partition(b"\n")
                self.sources[name.decode(errors="replace")] = source
        return self.sources


_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
sys.meta_path.insert(0, Bundle(os.path.join(_FOLDER, "hooks.bundle")))
# Python must not fall back on modules that an earlier release left beside this file.
__path__: list[str] = []
