import shutil

import pytest

from hookgen.bundle.catalogue import Recipe
from tests.support.lifecycle import Upstream
from tests.support.template import ROOT


@pytest.fixture
def whole_upstream(project):
    """With fixed dates, equal templates have equal commits, and so share their renders."""
    project.env |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    return Upstream(project)


@pytest.fixture
def upstream(whole_upstream):
    """With only a few recipes, it is much quicker to clone and to render."""
    kept = ["_runtime", "_languages", "context", "env", "notify", "reinject", "rewrite"]
    for name in kept:
        kept += {*Recipe.load(ROOT / "recipes" / name).requires} - {*kept}
    for folder in (whole_upstream.root / "recipes").glob("*/"):
        if folder.name not in kept:
            shutil.rmtree(folder)
    whole_upstream.commit()
    return whole_upstream
