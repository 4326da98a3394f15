"""Reads hooks.bundle, the one file into which the chosen recipes are rendered."""

from pathlib import Path

from hookgen import documents

NAME = "hooks.bundle"
_LAST = "LICENSE"


def sections(content: bytes) -> dict[str, bytes]:
    """Return each file in a bundle by its name, as templates/parts/loader.py finds them."""
    found = {}
    for section in content.replace(b"\r\n", b"\n").split(b"\n#### FILE ")[1:]:
        name, _, source = section.partition(b"\n")
        found[name.decode(errors="replace")] = source
    return found


def modules(folder: Path) -> dict[str, bytes]:
    """Return the recipes' modules in an installation, or in a plugin that is a whole template."""
    if content := documents.read_bytes(folder / NAME):
        return {name: text for name, text in sections(content).items() if name.endswith(".py")}
    files = {path.relative_to(folder).as_posix(): path for path in folder.glob("recipes/**/*.py")}
    return {name: documents.read_bytes(path) or b"" for name, path in files.items()}


def has_recipe(folder: Path, recipe: str) -> bool:
    return f"recipes/{recipe}/__init__.py" in modules(folder)


def require_whole(content: bytes) -> None:
    """Raise SyntaxError or ValueError if the bundle is cut short, or a module does not compile."""
    found = sections(content)
    if _LAST not in found:
        raise ValueError("the bundle is cut short")
    for name, source in found.items():
        if name.endswith(".py"):
            compile(source, name, "exec", dont_inherit=True)
