"""Which packages of a repository use which, so that a change to one is checked in the others."""

import re

from hookgen.detection.packages import Package
from hookgen.detection.tree import Tree


def used_by(tree: Tree, user: Package, packages: list[Package]) -> tuple[str, ...]:
    """The subfolders of the packages that `user` depends on, directly or not."""
    links = tree.known.languages[user.language].get("links")
    if not links:
        return ()
    named = {
        name[1]: one
        for one in packages
        if one.language == user.language
        and one.folder
        and (name := re.search(links["name"], tree.text(one.file)))
    }
    reached = [user]
    for package in reached:
        names = dict.fromkeys(re.findall(links["uses"], tree.text(package.file)))
        reached += [named[name] for name in names if name in named and named[name] not in reached]
    return tuple(sorted(one.folder for one in reached[1:]))
