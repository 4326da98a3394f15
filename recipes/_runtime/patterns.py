"""Gitignore-style path patterns."""

from __future__ import annotations


def matches(patterns: list[str], path: str) -> bool:
    """Whether a path, relative and with forward slashes, is selected. A folder's ends in `/`."""
    return bool(selecting(patterns, path))


def selecting(patterns: list[str], path: str) -> str:
    """The pattern that selects a path, or an empty string.

    The last pattern that matches the path, or a folder above it, decides. Unlike in git, `!` can
    therefore take one file back out of a selected folder.
    """
    parts = composed(path).strip("/").split("/")
    for pattern in reversed(patterns):
        if _matches(composed(pattern).removeprefix("!").strip(), parts, path.endswith("/")):
            return "" if pattern.startswith("!") else pattern
    return ""


def composed(text: str) -> str:
    """Normalize accents: macOS may store an accented letter as two characters."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def _matches(pattern: str, parts: list[str], is_folder: bool) -> bool:
    if pattern.startswith("./"):
        pattern = pattern[1:] if len(pattern) > 2 else "*"
    if pattern.endswith("/") and not is_folder:
        parts = parts[:-1]
    wanted = pattern.strip("/").split("/")
    if "/" not in pattern.rstrip("/"):
        return any(_same(part, wanted[0]) for part in parts)
    if wanted[-1] == "**":
        wanted[-1] = "*"
    reached = {0}
    for segment in wanted:
        if segment == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _same(parts[at], segment)}
        if not reached:
            return False
    return True


def _same(name: str, segment: str) -> bool:
    # fnmatch compiles a regular expression, which is too slow for the many usual patterns.
    if "[" in segment or "?" in segment or "\\" in segment or segment.count("*") > 1:
        from fnmatch import fnmatchcase

        for special in "[*?":
            segment = segment.replace("\\" + special, "\0" + str(ord(special)))
        segment = segment.replace("\\", "").replace("[^", "[!")
        for special in "[*?":
            segment = segment.replace("\0" + str(ord(special)), f"[{special}]")
        return fnmatchcase(name, segment)
    start, star, end = segment.partition("*")
    if not star:
        return name == segment
    return name.startswith(start) and name[len(start) :].endswith(end)
