"""Which languages a project is written in, and the folders that hold its packages."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import translate

from hookgen.detection.tree import Tree, parents
from recipes._languages import Language, Manager

# A language with no manifest counts from this share of the source files.
MINIMUM_SHARE = 0.05
# In a project with this many source files, a manifest with no source below it is no package.
ESTABLISHED = 20


@dataclass(frozen=True)
class Package:
    """One language in one folder. `file` is its manifest or, without one, a source file.

    `name` is what other packages call it, and `uses` are the names that it depends on.
    """

    language: Language
    folder: str
    file: str
    manager: Manager
    manager_file: str
    name: str
    uses: set[str]


def find(tree: Tree) -> list[Package]:
    """Return the packages in the order of the languages, and for each from the root down."""
    folders = _main_folders(tree)
    sources = _sources(tree, folders)
    manifests = _manifests(tree, folders)
    total = sum(len(files) for files in sources.values())
    found = []
    for name, language in tree.known.languages.items():
        at_folder = manifests[name]
        if at_folder and not sources[name] and _belongs_to_other(tree, name, manifests, sources):
            continue
        if total >= ESTABLISHED and at_folder.keys() - {""}:
            places = {file.rpartition("/")[0] for file in sources[name]}
            with_code = {"", *(above for place in places for above in parents(place))}
            at_folder = {folder: file for folder, file in at_folder.items() if folder in with_code}
        enough = len(sources[name]) >= MINIMUM_SHARE * total or not language.markers
        if not at_folder and sources[name] and enough:
            at_folder = {"": sources[name][0]}
        found += [_package(tree, language, folder, file) for folder, file in at_folder.items()]
    return found


def used_by(user: Package, packages: list[Package]) -> list[str]:
    """Return the folders of the packages that `user` depends on, directly or not."""
    others = {item.name: item for item in packages if item.language == user.language}
    others.pop(user.name, None)
    reached = [user]
    for package in reached:
        reached += [others.pop(name) for name in package.uses if name in others]
    return sorted(package.folder for package in reached[1:])


def _package(tree: Tree, language: Language, folder: str, file: str) -> Package:
    name, uses = "", set()
    if language.links:
        uses = set(re.findall(language.links.uses, tree.text(file)))
        if folder and (found := re.search(language.links.name, tree.text(file))):
            name = found[1]
    return Package(language, folder, file, *_manager(tree, language, folder), name, uses)


def _main_folders(tree: Tree) -> list[str]:
    """Leave out hidden folders, tests, examples, and the likes of a Flutter app's android/."""
    aside = set(tree.known.layout.aside)
    shells = tuple(
        f"{folder}/"
        for folder in tree.names
        for manifest, names in tree.known.layout.shells.items()
        if folder.rpartition("/")[2] in names
        and manifest in tree.names.get(posixpath.dirname(folder), ())
    )
    return [
        folder
        for folder in tree.names
        if aside.isdisjoint(folder.split("/"))
        and "/." not in f"/{folder}"
        and not f"{folder}/".startswith(shells)
    ]


def _sources(tree: Tree, folders: list[str]) -> dict[str, list[str]]:
    by_suffix = {
        pattern.removeprefix("*."): name
        for name, language in tree.known.languages.items()
        for pattern in language.files
    }
    # A Gradle script is written in Kotlin whatever it builds.
    skipped = (".gradle.kts", *(pattern.lstrip("*") for pattern in tree.known.layout.generated))
    sources: dict[str, list[str]] = defaultdict(list)
    for folder in folders:
        for name in tree.names[folder]:
            _, dot, suffix = name.rpartition(".")
            if dot and suffix in by_suffix and not name.endswith(skipped):
                sources[by_suffix[suffix]].append(f"{folder}/{name}" if folder else name)
    return sources


def _manifests(tree: Tree, folders: list[str]) -> dict[str, dict[str, str]]:
    """Return, for each language, its packages' folders and the manifest in each."""
    languages = tree.known.languages
    patterns = {pattern for language in languages.values() for pattern in language.markers}
    is_marker = re.compile("|".join(translate(pattern) for pattern in patterns)).match
    found: dict[str, dict[str, str]] = {name: {} for name in languages}
    for folder in (place for place in folders if any(map(is_marker, tree.names[place]))):
        for name, language in languages.items():
            if language.one_build and any(above in found[name] for above in parents(folder)):
                continue
            if sign := tree.find(language.markers, folder):
                found[name][folder] = sign.file
    return found


def _belongs_to_other(
    tree: Tree, name: str, manifests: dict[str, dict[str, str]], sources: dict[str, list[str]]
) -> bool:
    """Whether another language owns these manifests, as Java and Kotlin share build.gradle."""
    order = list(manifests)
    markers = tree.known.languages[name].markers.keys()
    return any(
        manifests[other].keys() >= manifests[name].keys()
        and (sources[other] or order.index(other) < order.index(name))
        for other, language in tree.known.languages.items()
        if other != name and markers & language.markers.keys()
    )


def _manager(tree: Tree, language: Language, folder: str) -> tuple[Manager, str]:
    """Return a manager and the file that shows it. A lock file further up beats a bare manifest."""
    fallbacks = []
    for above in parents(folder):
        for manager in language.managers:
            if sign := tree.find(manager.signs, above):
                is_manifest = posixpath.basename(sign.file) in language.markers
                if not is_manifest or manager is not language.managers[-1]:
                    return manager, sign.file
                fallbacks.append((manager, sign.file))
    return fallbacks[0] if fallbacks else (Manager(), "")
