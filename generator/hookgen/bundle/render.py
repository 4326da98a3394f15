"""Has copier render an installation into a scratch folder."""

import json
from pathlib import Path

from hookgen.bundle.catalogue import Answers
from hookgen.bundle.source.template import Template, scratch_folder
from hookgen.errors import HookgenError
from hookgen.install.installation import Installation


def render(installation: Installation, template: Template, answers: Answers) -> dict[Path, bytes]:
    """Each file's content, by the path that it would have."""
    # These take most of a second to import, which no other part of a command should pay.
    import jinja2
    from copier.errors import CopierError

    from hookgen.bundle.worker import ScratchWorker

    unknown = set(answers.get("recipes", ())) - {*template.catalogue.recipes}
    if unknown := unknown - template.catalogue.retired:
        raise HookgenError(
            f"The template at {template.url} has no recipe {', '.join(sorted(unknown))}. "
            "To use another, run: hookgen init --template URL"
        )
    # The answers file sorts its keys, and a later render from it must give the same files.
    data = json.loads(json.dumps(answers, sort_keys=True, default=str))
    data = {name: value for name, value in data.items() if not name.startswith("_")}
    data["recorded_source"] = {"_src_path": template.url, "_commit": template.commit}
    data["scope"] = str(installation.scope)
    output = scratch_folder()
    try:
        with ScratchWorker(
            src_path=str(template.folder),
            dst_path=output,
            data=data,
            answers_file=Path(installation.answers_file.name),
            defaults=True,
            quiet=True,
        ) as worker:
            worker.run_copy()
    except (CopierError, jinja2.TemplateError, ValueError, TypeError) as error:
        where = f"with the answers for {installation.answers_file}"
        raise HookgenError(f"The template cannot be rendered {where}: {error}") from None
    return {
        installation.destination / path.relative_to(output): path.read_bytes()
        for path in sorted(output.rglob("*"))
        if path.is_file()
    }
