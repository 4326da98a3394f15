"""The lines that hookgen keeps in git's ignore and attributes files, in a block of their own."""

import re
from pathlib import Path

from hookgen import git
from hookgen.errors import HookgenError
from hookgen.install.changes import Changes
from hookgen.install.record import SKILL
from hookgen.install.scopes import Installation, Local, Project

ATTRIBUTES = ".claude/.gitattributes"
_BLOCK = re.compile(rb"(?ms)(?:\r?\n)?^# hookgen\r?\n(.*?)^# end of hookgen\r?\n")


def keep_private(installation: Installation, changes: Changes) -> None:
    """Keep personal files out of `git status`."""
    if isinstance(installation, Project):
        # A local installation that came first has told git to hide the skill.
        _put(changes, _private_list(installation), ["hookgen.local.json", f"!/{SKILL}"])
    elif isinstance(installation, Local):
        name = installation.settings_name
        if git.tracks(installation.root / name):
            raise HookgenError(
                f"Git tracks {name}, so local hooks would be committed. Run: git rm --cached {name}"
            )
        names = [name, installation.config_name, f".claude/{SKILL}"]
        names += [f".claude/recipes/{recipe.name}/" for recipe in installation.own_recipes()]
        _put(changes, _private_list(installation), [f"/{name}" for name in names])


def hiding_rule(project: Installation, path: str = ".claude/hookgen/") -> str:
    """Return the rule that would keep a project's hooks out of its commits, or an empty string."""
    return git.ignoring_rules(project.root, path).get(path, "")


def unignore(project: Installation, changes: Changes) -> None:
    """Let git see hookgen's files, and still nothing else under `.claude`."""
    file, rule = project.root / ".gitignore", hiding_rule(project, ".claude/")
    if block := _BLOCK.search(changes.read(file) or b""):
        hides_folder = b"!/.claude/" in block[1].splitlines()
    else:
        hides_folder = bool(rule) and not rule.endswith(("/*", "/**"))
    # Git applies no exception inside an ignored folder, so ignore the folder's contents instead.
    lines = ["!/.claude/", "/.claude/*"] if hides_folder else []
    names = ["hookgen/", "hookgen.json", "recipes/", "recipes/**", "reminders.md", "settings.json"]
    lines += [f"!/.claude/{name}" for name in (".gitattributes", ".gitignore", *names)]
    lines += ["!/.claude/skills/", "/.claude/skills/*", "!/.claude/skills/hookgen/"]
    lines.append(f"!/{project.answers_file.relative_to(project.root).as_posix()}")
    _put(changes, file, lines)


def is_unignored(project: Installation) -> bool:
    file = project.root / ".gitignore"
    return file.is_file() and bool(_BLOCK.search(file.read_bytes()))


def take_out(installation: Installation, changes: Changes) -> None:
    """Remove our blocks, but not one that still hides a personal file."""
    if installation.in_one_repository and not (installation.root / Local.config_name).exists():
        remove_block(changes, _private_list(installation))
    if isinstance(installation, Project) and is_unignored(installation):
        remove_block(changes, installation.root / ".gitignore")


def copy_block(changes: Changes, path: Path, rendered: bytes) -> None:
    """Put the block of a rendered file into `path`, which may hold the user's lines too."""
    if block := _BLOCK.search(rendered):
        _put(changes, path, block[1].decode().splitlines())


def remove_block(changes: Changes, path: Path) -> None:
    if _BLOCK.search(content := changes.read(path) or b""):
        changes.put(path, _BLOCK.sub(b"", content) or None)


def _private_list(installation: Installation) -> Path:
    if isinstance(installation, Local):
        return installation.folder.with_name("info") / "exclude"
    return installation.root / ".claude" / ".gitignore"


def _put(changes: Changes, path: Path, lines: list[str]) -> None:
    content = changes.read(path) or b""
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    block = newline.join(line.encode() for line in ("# hookgen", *lines, "# end of hookgen", ""))
    if found := _BLOCK.search(content):
        # The block keeps its place, so that the user's later lines still override it.
        start = content.index(b"# hookgen", found.start())
        changes.put(path, content[:start] + block + content[found.end() :])
    else:
        changes.put(path, content + newline + block if content else block)
