"""Scaffolds Claude Code hooks. Its commands and file formats are public; its modules are not."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
# The folder with this hookgen's copier.yml, recipes/ and templates/: in a wheel, or in a clone.
BUNDLE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]

# `import recipes` must find the bundled code, never a folder of that name in a user's project.
_recipes = ModuleSpec("recipes", None, is_package=True)
_recipes.submodule_search_locations = [str(BUNDLE / "recipes")]
sys.modules.setdefault("recipes", module_from_spec(_recipes))
