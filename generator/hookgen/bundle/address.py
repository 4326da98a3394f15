"""A template's address, as git needs it and as the answers file may hold it."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_SHORTCUTS = {"gh:": "https://github.com/", "gl:": "https://gitlab.com/"}


def local_path(address: str) -> Path | None:
    """Return the folder that `address` names, or None for a remote one."""
    address = address.removeprefix("git+")
    if address.startswith("file:"):
        return Path(url2pathname(urlsplit(address).path)).resolve()
    if re.match(r"[^/\\]{2,}:", address):
        return None
    return Path(address).expanduser().resolve()


def for_git(address: str) -> str:
    if path := local_path(address):
        return str(path)
    if address[:3] in _SHORTCUTS:
        return _SHORTCUTS[address[:3]] + address[3:].lstrip("/")
    return address.removeprefix("git+")


def public(address: str) -> str:
    """Return `address` without a user name or token. `git@` stays, since it names nobody."""
    address = for_git(address)
    if "://" not in address:
        return address if local_path(address) else re.sub(r"^(?!git@)[^@/]*@", "", address)
    parts = urlsplit(address)
    user, _, host = parts.netloc.rpartition("@")
    shared = user == "git" and parts.scheme == "ssh"
    return f"{parts.scheme}://{'git@' if shared else ''}{host}{parts.path}"


def for_marketplace(address: str) -> str:
    """Return a public git address as `claude plugin marketplace add` takes it."""
    url = public(address)
    on_github = re.search(r"github\.com[:/]([^/]+/[^/]+?)(\.git)?/?$", url)
    return on_github[1] if on_github else url


def for_answers(address: str) -> str:
    """Spell `address` so that copier takes it for git, without credentials or the home folder."""
    path = local_path(address)
    if path is None:
        address = public(address)
        plain = address.endswith(".git") or address.startswith(("git@", *_SHORTCUTS.values()))
        return address if plain else f"git+{address}"
    # Copier does not expand `~` in a path that ends in .git.
    if path.name.endswith(".git"):
        return str(path)
    if (path / "HEAD").is_file():
        return f"git+{path.as_uri()}"
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
