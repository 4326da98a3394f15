"""The lines that hookgen keeps in git's ignore files, in a block that it can find again."""

import re
from pathlib import Path

from hookgen import git
from hookgen.install.changes import Changes
from hookgen.install.scopes import Installation, Project

_BLOCK = re.compile(rb"(?ms)(?:\r?\n)?^# hookgen\r?\n.*?^# end of hookgen\r?\n")


def keep_private(installation: Installation, changes: Changes) -> None:
    """Keep personal files out of `git status`."""
    if file := installation.ignore_file:
        _put(changes, file, installation.private_patterns())


def hiding_rule(project: Project) -> str:
    """The rule that would keep a project's hooks out of its commits, or an empty string."""
    return _rule_for(project, ".claude/hookgen/")


def unignore(project: Installation, changes: Changes) -> None:
    """Let git see hookgen's files, and still nothing else under `.claude`."""
    rule = _rule_for(project, ".claude/")
    # Git does not look into an ignored folder, so such a rule becomes one about what it holds.
    lines = ["!/.claude/", "/.claude/*"] if rule and not rule.endswith(("/*", "/**")) else []
    names = ["hookgen/", "hookgen.json", "recipes/", "recipes/**", "reminders.md", "settings.json"]
    lines += [f"!/.claude/{name}" for name in (".gitignore", *names)]
    lines += ["!/.claude/skills/", "/.claude/skills/*", "!/.claude/skills/hookgen/"]
    lines.append(f"!/{project.answers_file.relative_to(project.root).as_posix()}")
    _put(changes, project.root / ".gitignore", lines)


def is_unignored(project: Installation) -> bool:
    file = project.root / ".gitignore"
    return file.is_file() and bool(_BLOCK.search(file.read_bytes()))


def take_out(installation: Installation, changes: Changes) -> None:
    """Remove our blocks, but not one that still hides a personal file."""
    files = []
    if not (installation.root / ".claude" / "hookgen.local.json").exists():
        files.append(installation.ignore_file)
    if isinstance(installation, Project) and is_unignored(installation):
        files.append(installation.root / ".gitignore")
    for path in filter(None, files):
        if _BLOCK.search(content := changes.read(path) or b""):
            changes.put(path, _BLOCK.sub(b"", content) or None)


def _rule_for(project: Installation, path: str) -> str:
    return git.ignoring_rules(project.root, path).get(path, "")


def _put(changes: Changes, path: Path, lines: list[str]) -> None:
    content = changes.read(path) or b""
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    block = newline.join(line.encode() for line in ("# hookgen", *lines, "# end of hookgen", ""))
    if block not in content:
        rest = _BLOCK.sub(b"", content)
        changes.put(path, rest + newline + block if rest else block)
