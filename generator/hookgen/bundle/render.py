"""Has copier render an installation into a scratch folder."""

import json
from functools import cache
from pathlib import Path

from hookgen.bundle.catalogue import Answers
from hookgen.bundle.source.template import Template, scratch_folder
from hookgen.errors import HookgenError


def render(
    answers_file: Path, scope: str, template: Template, answers: Answers
) -> dict[Path, bytes]:
    """Return each file's content by its path. Copier renders beside `answers_file`."""
    catalogue = template.catalogue
    if unknown := {*answers.get("recipes", ())} - catalogue.recipes.keys() - catalogue.retired:
        raise HookgenError(
            f"The template at {template.url} has no recipe {', '.join(sorted(unknown))}. "
            "To use another, run: hookgen init --template URL"
        )
    data = {
        name: value
        for name, value in answers.items()
        if not str(name).startswith("_") and name not in catalogue.computed
    }
    data["recorded_source"] = {"_src_path": template.url, "_commit": template.commit}
    data["scope"] = scope
    # Sorted as in the answers file, so that a later render from it gives the same files.
    # The inner round trip turns YAML's dates and numeric keys into text, which can be sorted.
    text = json.dumps(json.loads(json.dumps(data, default=str)), sort_keys=True)
    try:
        files = _run_copier(template.folder, answers_file.name, text)
    except HookgenError as error:
        where = f"with the answers for {answers_file}"
        raise HookgenError(f"The template cannot be rendered {where}: {error}") from None
    return {answers_file.parent / name: content for name, content in files.items()}


@cache
def _run_copier(template: Path, answers_name: str, data: str) -> dict[Path, bytes]:
    """Cached, because a plan is made again after the user has agreed to it."""
    # These take most of a second to import, which no other part of a command should pay.
    import copier
    import jinja2
    from copier.errors import CopierError

    output = scratch_folder()
    try:
        copier.run_copy(
            str(template),
            output,
            data=json.loads(data),
            answers_file=answers_name,
            defaults=True,
            quiet=True,
        )
    except (CopierError, jinja2.TemplateError, ValueError, TypeError) as error:
        raise HookgenError(str(error)) from None
    files = filter(Path.is_file, sorted(output.rglob("*")))
    return {path.relative_to(output): path.read_bytes() for path in files}
