"""Where the template comes from, and what `_src_path` and `_commit` record about it."""

from hookgen.bundle.source.choice import bundled, newest, recorded, requested
from hookgen.bundle.source.template import Template

__all__ = ["Template", "bundled", "newest", "recorded", "requested"]
