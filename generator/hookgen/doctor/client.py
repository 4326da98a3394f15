"""Which Claude Code is installed, and whether it is new enough for the hooks."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hookgen import process
from hookgen.doctor import caution
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.errors import HookgenError

Release = tuple[int, ...]
# Before this version, auto mode could overrule a hook's `ask`.
OLDEST = (2, 1, 211)
_UPDATE = "Run: claude update"


@dataclass(frozen=True)
class ClaudeCode:
    path: Path
    version: Release | None


def find(given: Path | None, cwd: Path, *, by_request: bool) -> ClaudeCode | None:
    found = shutil.which(given.absolute() if given and given.exists() else given or "claude")
    if given and not found:
        raise HookgenError(f"{given} is not a program. Give --claude the path of Claude Code.")
    if not found:
        return None
    may_start = given or by_request or not caution.is_foreign(Path(found), cwd)
    path = Path(found).absolute()
    return ClaudeCode(path, _version(str(path)) if may_start else None)


def dotted(version: Release) -> str:
    return ".".join(map(str, version))


def check(client: ClaudeCode | None, setup: Setup) -> Iterator[Fault]:
    if client is None or client.version is None:
        cause = "there is no claude on this PATH"
        if client:
            cause = "it did not say, or is the project's own program"
        problem = f"Claude Code's version is not checked: {cause}."
        place = Place(client.path if client else None)
        yield Fault("note", "client-unknown", place, problem, "Run: hookgen doctor --claude PATH")
        return
    version = dotted(client.version)
    needs = [need for hook in setup.hooks for need in _needs(hook) if need[0] > client.version]
    if needs:
        needed, reason = max(needs)
        problem = f"Claude Code {version} is too old: {reason} {dotted(needed)} or newer."
        yield Fault("error", "client-too-old", Place(client.path), problem, _UPDATE)
    elif client.version < OLDEST:
        problem = f"Claude Code {version} is older than {dotted(OLDEST)}, the oldest hookgen knows."
        yield Fault("warning", "client-too-old", Place(client.path), problem, _UPDATE)


def _needs(hook: Hook) -> Iterator[tuple[Release, str]]:
    if hook.is_ours:
        yield OLDEST, "hookgen's hooks need"
    if "args" in hook.handler:
        yield (2, 1, 139), 'a handler with "args" needs'
    if hook.exact_names and "," in hook.matcher:
        yield (2, 1, 191), "a matcher with commas needs"


def _version(program: str) -> Release | None:
    with TemporaryDirectory(prefix="hookgen-") as home:
        # A client from npm finds node on the PATH.
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        env = {**kept, "HOME": home}
        done = process.run([program, "--version"], cwd=Path(home), env=env, timeout=20)
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", done.text)
    return match and tuple(map(int, match.groups()))
