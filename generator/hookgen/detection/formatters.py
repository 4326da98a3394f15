"""The formatters that a project shows. The format recipe weighs the same signs for each file."""

from __future__ import annotations

from collections.abc import Iterator

from hookgen.detection.packages import Package
from hookgen.detection.tree import Tree, parents


def find(tree: Tree, packages: list[Package]) -> Iterator[tuple[str, str]]:
    """Each formatter's name, and the file that shows it."""
    languages = tree.known.languages
    contests = [(package.folder, languages[package.language].formatters) for package in packages]
    contests += [("", [name]) for name, entry in tree.known.formatters.items() if "files" in entry]
    for folder, names in contests:
        winner = next(_shown(tree, folder, names), None)
        if winner:
            yield winner


def _shown(tree: Tree, folder: str, names: list[str]) -> Iterator[tuple[str, str]]:
    table = tree.known.formatters
    for above in parents(folder):
        for strength in ("signs", "hints"):
            for name, formatter in table.items():
                if name in names and (sign := tree.sign(above, formatter.get(strength, {}))):
                    for other in formatter.get("yields_to", ()):
                        shown = (
                            tree.sign(place, table[other]["signs"]) for place in parents(above)
                        )
                        yield from ((other, found.file) for found in shown if found)
                    yield name, sign.file
