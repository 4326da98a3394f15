"""Removes what differs between two runs of a tool that found the same faults."""

from __future__ import annotations

import os
import re

_UNIT = r"(?:[nµum]?s|m|min|secs?|seconds?|minutes?|[kKMG]i?B|%)"
_COUNTED = r"(?:passed|passing|skipped|deselected|(?:source )?files?|tests?|items?|checks?|total)"
_VARYING = (
    # Dates and times
    r"\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,]+(?:Z|[+-]\d\d:?\d\d)?)?",
    r"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [\w ]{6,11} )?\d\d?:\d\d:\d\d(?:[.,]\d+)?",
    # Durations, sizes and progress
    rf"(?<![\w.])(?:\d+m)?\d+(?:\.\d+)? ?{_UNIT}(?![\w.]\w|\w)|\[ *\d+/\d+\]|\b\d+\.\d{{3,}}\b",
    # Places in a file
    r"(?<=[A-Za-z_>])(?::\d+)+\b|(?<=\w)\(\d+,\d+\)|^\s*>?\s*\d+(?:\s*[|│]|\))|^@@ .* @@",
    r"(?i:\b(?:lines?|ln|col(?:umn)?|pid|port|seed|worker|gw|time|elapsed)[ =:#]*\d[\d.]*)",
    # Addresses, ids and temporary files
    r"\b0x[\da-fA-F]+|\b(?=[\da-f-]*\d)[\da-f][\da-f-]{7,}\b",
    r"(?<=' )\(\d+\)(?= panicked)",
    r"(?:/tmp|/var/folders|[/\\]Temp)[/\\]\S+",
    # How much went right
    rf"\b\d+ {_COUNTED}\b",
)


def removed(line: str) -> str:
    return " ".join(re.sub("|".join(_VARYING), "#", line).split())


def without_folders(text: str, folders: tuple[str, ...]) -> str:
    """The text with paths in `folders` made relative, so that it is the same in any worktree."""
    spellings = {path for folder in folders for path in (folder, os.path.realpath(folder))}
    for folder in sorted(spellings, key=len, reverse=True):
        start = "(?:file://)?" + r"[/\\]".join(map(re.escape, re.split(r"[/\\]", folder)))
        text = re.sub(rf"(?<![\w.]){start}(?:[/\\]|(?![\w.-]))", "", text)
    return re.sub(r"(?<!\S)\.[/\\](?=[\w-])", "", text)
