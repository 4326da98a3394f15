"""Tells which of a project's packagers and checkers need an exclusion for the generated folder."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from hookgen import documents


def exclusions(root: Path) -> Iterator[str]:
    for row in yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes()):
        found = (file for pattern in row["file"].split() for file in sorted(root.glob(pattern)))
        file = next((file for file in found if _shows(row, documents.skim(file))), None)
        if file is None:
            continue
        where = row.get("where", file.name)
        text = documents.skim(root / where)
        is_excluded = ".claude" in text or (".claude" in where and (root / where).is_file())
        if not is_excluded:
            advice = f"To keep them out, add to {where}: {row['add']}"
            yield f"{row['tool']} would pick up the hooks. {advice}"


def _shows(row: dict[str, str], text: str) -> bool:
    is_exempt = "unless" in row and re.search(row["unless"], text)
    return bool(re.search(row["has"], text)) and not is_exempt
