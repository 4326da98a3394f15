"""Has copier render an installation into a scratch folder."""

import json
from functools import cache
from pathlib import Path
from typing import ClassVar, Protocol

from hookgen.bundle.catalogue import Answers
from hookgen.bundle.source.template import Template, scratch_folder
from hookgen.errors import HookgenError


class Destination(Protocol):
    """Copier renders into the folder that holds the answers file."""

    scope: ClassVar[str]

    @property
    def answers_file(self) -> Path: ...


def render(destination: Destination, template: Template, answers: Answers) -> dict[Path, bytes]:
    """Each file's content, by the path that it would have."""
    unknown = set(answers.get("recipes", ())) - {*template.catalogue.recipes}
    if unknown := unknown - template.catalogue.retired:
        raise HookgenError(
            f"The template at {template.url} has no recipe {', '.join(sorted(unknown))}. "
            "To use another, run: hookgen init --template URL"
        )
    data = {name: value for name, value in answers.items() if not str(name).startswith("_")}
    data["recorded_source"] = {"_src_path": template.url, "_commit": template.commit}
    data["scope"] = destination.scope
    # The answers file sorts its keys, and a later render from it must give the same files.
    text = json.dumps(json.loads(json.dumps(data, default=str)), sort_keys=True)
    return dict(_copied(template.folder, destination.answers_file, text))


@cache
def _copied(template: Path, answers_file: Path, data: str) -> dict[Path, bytes]:
    """Remembered, because a plan is made again after the user has agreed to it."""
    # These take most of a second to import, which no other part of a command should pay.
    import jinja2
    from copier.errors import CopierError

    from hookgen.bundle.worker import ScratchWorker

    output = scratch_folder()
    try:
        with ScratchWorker(
            src_path=str(template),
            dst_path=output,
            data=json.loads(data),
            answers_file=Path(answers_file.name),
            defaults=True,
            quiet=True,
        ) as worker:
            worker.run_copy()
    except (CopierError, jinja2.TemplateError, ValueError, TypeError) as error:
        where = f"with the answers for {answers_file}"
        raise HookgenError(f"The template cannot be rendered {where}: {error}") from None
    return {
        answers_file.parent / path.relative_to(output): path.read_bytes()
        for path in sorted(output.rglob("*"))
        if path.is_file()
    }
