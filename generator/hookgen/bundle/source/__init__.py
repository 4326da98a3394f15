"""Where the template comes from, and what `_src_path` and `_commit` record about it."""

from hookgen.bundle.source.choice import bundled, newest, own, recorded, requested
from hookgen.bundle.source.template import FOR_THIN, Template

__all__ = ["FOR_THIN", "Template", "bundled", "newest", "own", "recorded", "requested"]
