"""Copier's renderer, without the work that a scratch folder does not need.

Only speed depends on these private methods: a copier that lacks them renders the same files.
"""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import jinja2
import yaml
from copier._main import Worker

from hookgen import documents


class ScratchWorker(Worker):
    def run_copy(self) -> None:
        """Copier would read every manifest with PyYAML's slow loader."""
        slow = yaml.SafeLoader
        vars(yaml)["SafeLoader"] = documents.FAST_YAML
        try:
            super().run_copy()
        finally:
            vars(yaml)["SafeLoader"] = slow

    def _sync_git_index_executable_bit(self, dst_relpath: Path, src_mode: int) -> None:
        """A scratch folder has no index. Copier would start git for each file to learn that."""

    def _render_string(self, string: str, extra_context: dict[str, Any] | None = None) -> str:
        """Copier would compile the same file name again for each file that it yields."""
        # Preprocessing is what makes the `yield` tag forget the previous name.
        self.jinja_env.preprocess(string)
        return self._compiled(string).render(**self._render_context(), **(extra_context or {}))

    @cached_property
    def _compiled(self) -> Callable[[str], jinja2.Template]:
        return cache(self.jinja_env.from_string)
