"""Which packages of a repository use which, so that a change to one is checked in the others."""

import re

from hookgen.detection.packages import Package
from hookgen.detection.tree import Tree


class Links:
    def __init__(self, tree: Tree, packages: list[Package]) -> None:
        languages = tree.known.languages
        linked = {one: signs for one in packages if (signs := languages[one.language].get("links"))}
        named = {
            (one.language, name[1]): one
            for one, signs in linked.items()
            if one.folder and (name := re.search(signs["name"], tree.text(one.file)))
        }
        self._direct = {
            one: {
                named[key]
                for name in re.findall(signs["uses"], tree.text(one.file))
                if (key := (one.language, name)) in named
            }
            for one, signs in linked.items()
        }
        # The folders of the packages that another depends on.
        self.used = {one.folder for user, used in self._direct.items() for one in used - {user}}

    def used_by(self, user: Package) -> tuple[str, ...]:
        """The folders of the packages that `user` depends on, directly or not."""
        reached = [user]
        for package in reached:
            reached += self._direct.get(package, set()).difference(reached)
        return tuple(sorted(one.folder for one in reached[1:]))
