"""The lines that hookgen keeps in git's ignore files, in a block that it can find again."""

import re
from pathlib import Path

from hookgen import documents, git
from hookgen.errors import HookgenError
from hookgen.install import own
from hookgen.install.changes import Changes
from hookgen.install.installation import Installation

_BLOCK = re.compile(rb"(?ms)(?:\r?\n)?^# hookgen\r?\n.*?^# end of hookgen\r?\n")


def keep_private(installation: Installation, changes: Changes) -> None:
    """Keep personal files out of `git status`."""
    if installation.scope == "project":
        _put(changes, installation.root / ".claude" / ".gitignore", ["hookgen.local.json"])
    elif installation.scope == "local":
        if git.ask(installation.root, "ls-files", "--", ".claude/settings.local.json"):
            raise HookgenError(
                "Git tracks .claude/settings.local.json, so local hooks would be committed. "
                "Run: git rm --cached .claude/settings.local.json"
            )
        names = ["settings.local.json", "hookgen.local.json"]
        if not (installation.root / ".claude" / "hookgen").exists():
            names += [f"recipes/{recipe.name}/" for recipe in own.recipes(installation)]
        _put(changes, _exclude_file(installation), [f"/.claude/{name}" for name in names])


def hiding_rule(installation: Installation) -> str:
    """The rule that would keep a project's hooks out of its commits, or an empty string."""
    if installation.scope != "project" or not git.top(installation.root):
        return ""
    return git.ignoring_rule(installation.root, ".claude/hookgen/")


def unignore(installation: Installation, changes: Changes) -> None:
    """Let git see hookgen's files, and still nothing else under `.claude`."""
    rule = git.ignoring_rule(installation.root, ".claude/")
    # Git does not look into an ignored folder, so such a rule becomes one about what it holds.
    lines = ["!/.claude/", "/.claude/*"] if rule and not rule.endswith(("/*", "/**")) else []
    names = ["hookgen/", "hookgen.json", "recipes/", "recipes/**", "reminders.md", "settings.json"]
    lines += [f"!/.claude/{name}" for name in (".gitignore", *names)]
    lines.append(f"!/{installation.answers_file.name}")
    _put(changes, installation.root / ".gitignore", lines)


def take_out(installation: Installation, changes: Changes) -> None:
    """Remove our blocks, but not one that still hides a personal file."""
    claude = installation.root / ".claude"
    if (claude / "hookgen.local.json").exists():
        private = []
    elif installation.scope == "local":
        private = [_exclude_file(installation)]
    else:
        private = [claude / ".gitignore"]
    if installation.scope == "project":
        private.append(installation.root / ".gitignore")
    for path in private if installation.scope in ("project", "local") else []:
        content = documents.read_bytes(path) or b""
        if _BLOCK.search(content):
            changes.put(path, _BLOCK.sub(b"", content) or None)


def _exclude_file(installation: Installation) -> Path:
    return installation.folder.parent / "info" / "exclude"


def _put(changes: Changes, path: Path, lines: list[str]) -> None:
    content = documents.read_bytes(path) or b""
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    block = newline.join(line.encode() for line in ("# hookgen", *lines, "# end of hookgen", ""))
    if block not in content:
        rest = _BLOCK.sub(b"", content)
        changes.put(path, rest + newline + block if rest else block)
