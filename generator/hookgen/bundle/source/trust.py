"""Which templates may be fetched and rendered when a committed answers file names them."""

from pathlib import Path

from hookgen import documents, git, paths
from hookgen.bundle.source import address, choice
from hookgen.errors import HookgenError


class Untrusted(HookgenError):
    def __init__(self, url: str, answers_file: Path) -> None:
        self.problem = (
            f"{paths.shown(answers_file)} names the template {address.public(url)}, "
            "which you have not used on this machine."
        )
        advice = "If you trust it, add --trust-template, or run: hookgen init --trust-template"
        super().__init__(f"{self.problem} Nothing was written. {advice}")


def is_trusted(url: str, root: Path) -> bool:
    """True for one that the user has named, hookgen's own, and a folder that is not a clone's."""
    path = address.local_path(url)
    if not url or (path and path.is_relative_to(paths.data_folder().resolve())):
        return True
    if path and not path.is_relative_to((git.top(root) or root).resolve()):
        return True
    return is_chosen(url) or _key(url) == _key(choice.bundled(dry_run=True).url)


def is_chosen(url: str) -> bool:
    """Whether the user has named this template on this machine."""
    return _key(url) in _remembered()


def remember(url: str) -> None:
    if not is_chosen(url):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with _file().open("a", encoding="utf-8") as file:
            file.write(f"{_key(url)}\n")


def _key(url: str) -> str:
    return " ".join(address.public(url).removesuffix("/").removesuffix(".git").splitlines())


def _remembered() -> list[str]:
    return documents.read_text(_file()).splitlines()


def _file() -> Path:
    return paths.data_folder() / "trusted-templates"
