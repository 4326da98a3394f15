import ast
import hashlib
import json
import re
import sys

import jsonschema
import pytest

from hookgen.bundle import packed
from hookgen.bundle.catalogue import Catalogue, Recipe
from scripts import derive
from tests.support.lifecycle import SMALL, after_compaction
from tests.support.template import ROOT

pytestmark = pytest.mark.usefixtures("forked")

CATALOGUE = Catalogue.load(ROOT)
FOLDERS = sorted(path.parent for path in ROOT.glob("recipes/*/recipe.yml"))
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_SHIPPED = {"recipe.yml", "questions.yml", "probes.yml", "diagnose.py", "SKILL.md"}


@pytest.fixture
def rendered(renders):
    return renders.of({"recipes": list(CATALOGUE.recipes)}) / ".claude" / "hookgen"


def test_every_recipe_file_arrives_whole_and_what_only_the_command_line_reads_does_not(rendered):
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for folder in FOLDERS
        for path in folder.rglob("*")
        if path.is_file() and path.name not in NOT_SHIPPED and "__pycache__" not in path.parts
    }
    bundled = packed.sections((rendered / packed.NAME).read_bytes())
    assert bundled.pop("LICENSE").endswith((ROOT / "LICENSE").read_bytes())
    assert bundled == sources


def test_installed_json_has_the_hash_of_every_other_file(rendered):
    files = {p.relative_to(rendered).as_posix(): p for p in rendered.rglob("*") if p.is_file()}
    record = json.loads(files.pop("installed.json").read_bytes())
    assert record["files"] == {
        n: hashlib.sha256(p.read_bytes()).hexdigest() for n, p in files.items()
    }


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_recipe_imports_only_the_standard_library_and_what_it_requires(folder):
    allowed = ["_runtime", folder.name]
    for name in allowed:
        allowed += set(Recipe.load(folder.parent / name).requires) - {*allowed}
    for path in (path for path in folder.rglob("*.py") if path.name not in NOT_SHIPPED):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 9))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for top, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                    assert top in sys.stdlib_module_names or rest[0] in allowed, path
                    is_unix_only = top in ("fcntl", "pwd", "termios", "resource")
                    assert not (is_unix_only and node.col_offset == 0), path


def test_adding_a_recipe_is_adding_one_folder(project, upstream):
    folder = upstream.root / "recipes" / "greet"
    manifest = (
        "name: greet\nsummary: Say hello\nfiles: [__init__.py]\nanswers: {word: greet_word}\n"
    )
    manifest += (
        "events: [{event: SessionStart, matcher: compact}]\noptions: {word: {type: string}}\n"
    )
    code = "from recipes._runtime import Decision\nrun = lambda e, o: Decision(context=o['word'])\n"
    question = "greet_word: {help: Word, default: hello, when: \"{{= 'greet' in recipes }}\"}\n"
    files = {"recipe.yml": manifest, "__init__.py": code, "questions.yml": question}
    project.write({folder / name: text for name, text in files.items()})
    upstream.commit()

    upstream.init("--recipes", "greet", "--data", 'greet_word={{= 1 }} $(x) "é"')

    assert after_compaction(project).context == '{{= 1 }} $(x) "é"'
    assert "Say hello" in project.hookgen("list").stdout
    assert after_compaction(project.configure(greet={"word": "hi"})).context == "hi"


@pytest.mark.parametrize("derived", [derive.manifests, derive.files])
def test_derived_files_are_current(derived):
    stale = [path for path, text in derived().items() if path.read_text() != text]
    assert not stale, "Run: python -m scripts.derive"


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_the_docs_examples_fit_the_schema_and_their_links_lead_somewhere(page):
    schema = json.loads((ROOT / "config.schema.json").read_text())
    text = page.read_text()
    for block in re.findall(r"(?ms)^```json\n(.*?)^```", text):
        example = json.loads(block)
        if isinstance(example, dict) and example.keys() & schema["properties"].keys() - {"version"}:
            jsonschema.validate(example, schema)
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    assert text.startswith("# ")


def test_a_default_installation_leaves_little_to_review(project):
    before = project.write(
        {"pyproject.toml": "[tool.ruff]\n[tool.pytest.ini_options]\n"}
    ).snapshot()
    project.hookgen("init", "--yes")
    added = {name: text for name, text in project.snapshot().items() if name not in before}
    marks = project.git("check-attr", "linguist-generated", "--", *added).splitlines()
    unmarked = [line.partition(":")[0] for line in marks if not line.endswith(": set")]
    assert len(added) <= 16
    assert not [name for name in unmarked if "/hookgen/" in name]
    assert ".claude/skills/hookgen/SKILL.md" in added
    assert sum(added[name].count(b"\n") for name in unmarked) <= 450


@pytest.mark.slow
def test_the_users_own_attributes_stay(project):
    before = project.write({".claude/.gitattributes": "*.md diff=markdown\n"}).snapshot()
    project.hookgen("init", "--yes", *SMALL)
    marks = project.git("check-attr", "--all", "--", ".claude/skills/hookgen/SKILL.md")
    assert "linguist-generated: set" in marks and "diff: markdown" in marks
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == before
