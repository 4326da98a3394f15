"""`${name:-default}`, `${name%suffix}` and their kin."""

from __future__ import annotations

from fnmatch import fnmatchcase

from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Parameter
from recipes.guard.effects.shell import NOT_EMPTY, UNSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.shell import Shell

# Trimming tries every cut, so its time is quadratic in this.
_LONGEST_TRIMMED = 500


def apply(part: Parameter, items: list[str] | None, argument: str, shell: Shell) -> list[str]:
    """The value of a parameter that has an operator. `items` is None if it is not set."""
    kind = part.operator.removeprefix(":")
    is_empty = items is None or (part.operator != kind and not "".join(items).strip(UNSET))
    if kind == "+":
        return [UNSET if items is None else "" if is_empty else argument]
    if kind in ("-", "=", "?"):
        if not is_empty:
            return [NOT_EMPTY] if items == [UNKNOWN] else items or []
        value = [NOT_EMPTY if kind == "?" else argument]
        if kind != "-":
            shell.variables[part.name] = value
        return value
    if items is None:
        return [UNSET]
    if kind in ("#", "##", "%", "%%"):
        return [_trimmed(item, kind, argument) for item in items]
    return [UNKNOWN]


def _trimmed(text: str, operator: str, pattern: str) -> str:
    if max(len(text), len(pattern)) > _LONGEST_TRIMMED or pattern.count("*") > 3:
        return UNKNOWN
    cuts = range(len(text) + 1)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        removed, kept = (text[:cut], text[cut:]) if "#" in operator else (text[cut:], text[:cut])
        if fnmatchcase(removed, pattern):
            # What is left of a wildcard would match more than the loop ever sees.
            return kept.replace("*", UNKNOWN)
    return text
