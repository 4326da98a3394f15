"""A check that detection proposes, and how proposals become the gate's configuration."""

import re
from dataclasses import dataclass, field

from hookgen.detection.knowledge import Entry, Knowledge

LINT, TYPES, TESTS = 1, 2, 3


@dataclass(frozen=True)
class Proposal:
    """`file` is the evidence, and `keys` are the check's further keys in the configuration.

    `takes` are the files that `{files}` may stand for, if not all of the language's. `watches` are
    further patterns that call for it. `apart` are the subfolders that have such a check of their
    own, and `uses` the folders of the packages that it depends on.
    """

    language: str
    folder: str
    name: str
    run: str
    cost: int
    file: str = ""
    keys: Entry = field(default_factory=dict)
    takes: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()


def as_options(known: Knowledge, proposals: list[Proposal]) -> dict[str, Entry]:
    """The value of `gate.checks`. Languages that share a command share its check."""
    checks: dict[str, Entry] = {}
    names: dict[tuple[str, str], str] = {}
    for one in proposals:
        name = full_name(one.folder, one.name)
        name = f"{name}-{one.language}" if name in checks else name
        name = names.setdefault((one.folder, one.run), name)
        check = checks.setdefault(name, {"run": one.run, "paths": [], "cost": one.cost, **one.keys})
        for key, patterns in _patterns(known, one).items():
            check[key] = list(dict.fromkeys(check.get(key, []) + patterns))
        if one.folder:
            check["cwd"] = one.folder
        if one.file and "origin" in known.check_keys:
            check["origin"] = one.file
    # An installation may be pinned to a template whose gate knows fewer keys.
    return {
        name: check
        for name, check in checks.items()
        if known.check_keys >= {*check, *check.get("needs", ())}
    }


def full_name(folder: str, name: str) -> str:
    return f"{folder}-{name}".lstrip("-").replace("/", "-").replace(":", "-")


def anchored(folder: str) -> str:
    return "/" + re.sub(r"[\[*?]", r"\\\g<0>", folder) + "/"


def _patterns(known: Knowledge, one: Proposal) -> dict[str, list[str]]:
    """A package's whole folder. At the shared root, the language's files and the tests' data."""
    language = known.languages[one.language]
    settings = [*language.get("also", []), *language["markers"], *one.watches]
    apart = [f"!{anchored(folder)}" for folder in one.apart]
    if one.takes == ("*",):
        return {"paths": ["*"], "settings": list(one.watches)}
    if "{files}" in one.run:
        within = f"{anchored(one.folder)}**/" if one.folder else ""
        files = [within + pattern for pattern in one.takes or language["files"]]
        return {"paths": files + apart, "settings": [within + name for name in settings] + apart}
    if one.folder:
        return {"paths": [*map(anchored, (one.folder, *one.uses)), *apart]}
    data = known.places.get("test_data", []) if one.cost == TESTS else []
    return {"paths": [*language["files"], *settings, *data, *apart]}
