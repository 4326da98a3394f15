"""Which packages of a repository use which, so that a change to one is checked in the others."""

import re

from hookgen.detection.packages import Package
from hookgen.detection.tree import Tree


class Links:
    def __init__(self, tree: Tree, packages: list[Package]) -> None:
        named: dict[tuple[str, str], Package] = {}
        wanted: dict[Package, list[tuple[str, str]]] = {}
        for package in packages:
            if signs := tree.known.languages[package.language].get("links"):
                text = tree.text(package.file)
                wanted[package] = [(package.language, n) for n in re.findall(signs["uses"], text)]
                if package.folder and (name := re.search(signs["name"], text)):
                    named[package.language, name[1]] = package
        self._direct = {
            user: {named[key] for key in keys if key in named} - {user}
            for user, keys in wanted.items()
        }
        # The folders of the packages that another depends on.
        self.used = {package.folder for used in self._direct.values() for package in used}

    def used_by(self, user: Package) -> tuple[str, ...]:
        """The folders of the packages that `user` depends on, directly or not."""
        reached = [user]
        for package in reached:
            reached += self._direct.get(package, set()).difference(reached)
        return tuple(sorted(package.folder for package in reached[1:]))
