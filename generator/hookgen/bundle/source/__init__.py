"""Where the template comes from, and what `_src_path` and `_commit` record about it."""

from hookgen.bundle.source.choice import newest, own, recorded, requested
from hookgen.bundle.source.template import Template

__all__ = ["Template", "newest", "own", "recorded", "requested"]
