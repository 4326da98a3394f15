"""Tells which of a project's packagers and checkers need an exclusion for the generated folder."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from hookgen import documents


def exclusions(root: Path) -> Iterator[str]:
    table = yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())
    for row in table:
        for file in sorted(filter(Path.is_file, root.glob(row["file"])))[:1]:
            text, where = documents.skim(file), row.get("where", file.name)
            applies = re.search(row["has"], text) and not re.search(row.get("unless", "(?!)"), text)
            is_done = (root / where).is_file() and ".claude" in where + documents.skim(root / where)
            if applies and not is_done:
                yield (
                    f"{row['tool']} would pick up .claude/hookgen/. "
                    f"To keep it out, add to {where}: {row['add']}"
                )
