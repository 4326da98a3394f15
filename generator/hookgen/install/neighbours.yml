# Packagers and checkers that would pick up hookgen's files. One of the patterns in `file` shows the
# tool if the text matches `has` and not `unless`. The advice is dropped once the file `where` (by
# default the one that showed it) mentions .claude.
- tool: Hatch's sdist
  file: pyproject.toml
  has: 'build-backend\s*=\s*.hatchling'
  unless: '(?m)^\[tool\.hatch\.build(\.targets\.sdist)?\]\n((?!\[).*\n)*?(include|only-include|packages)\s*='
  add: 'exclude = ["/.claude", "/.copier-answers*.yml"] under [tool.hatch.build.targets.sdist]'
- tool: The sdist of setuptools-scm
  file: pyproject.toml
  has: '(?s)^(?=.*"setuptools[-_]scm)(?!.*build-backend\s*=\s*\S(?!setuptools))'
  where: MANIFEST.in
  add: prune .claude
- tool: Maturin's sdist
  file: pyproject.toml
  has: 'build-backend\s*=\s*.maturin'
  add: 'exclude = [".claude/**/*"] under [tool.maturin]'
- tool: The sdist of scikit-build-core
  file: pyproject.toml
  has: 'build-backend\s*=\s*.scikit_build_core'
  add: 'sdist.exclude = [".claude"] under [tool.scikit-build]'
- tool: npm pack
  file: package.json
  has: '"version"\s*:'
  unless: '"private"\s*:\s*true|"files"\s*:'
  where: .claude/.npmignore
  add: '*'
- tool: cargo package
  file: Cargo.toml
  has: '(?m)^\[package\]'
  unless: '(?m)^(include\s*=|publish\s*=\s*false)'
  add: 'exclude = [".claude"] under [package]'
- tool: gem build
  file: '*.gemspec'
  has: 'ls-files'
  add: '.claude/ among the paths that spec.files rejects'
- tool: git archive
  file: .gitattributes
  has: export-ignore
  add: /.claude export-ignore
- tool: pre-commit
  file: .pre-commit-config.yaml
  has: 'id:'
  unless: '(?m)^exclude:'
  add: 'exclude: ^\.claude/|^\.copier-answers'
- tool: pre-commit
  file: .pre-commit-config.yaml
  has: '(?m)^exclude:'
  add: '|^\.claude/|^\.copier-answers at the end of the top-level exclude'
- tool: check-manifest
  file: &python-tools pyproject.toml tox.ini noxfile.py .pre-commit-config.yaml .github/workflows/*
  has: check-manifest
  where: pyproject.toml
  add: 'ignore = [".claude/**", ".copier-answers*.yml"] under [tool.check-manifest]'
- tool: check-sdist
  file: *python-tools
  has: check-sdist
  where: pyproject.toml
  add: 'git-only = [".claude", ".copier-answers*.yml"] under [tool.check-sdist]'
- tool: typos
  file: '*typos.toml pyproject.toml'
  has: 'ignore-hidden\s*=\s*false'
  add: '".claude" under extend-exclude'
- tool: cspell
  file: '*cspell*.json'
  has: '"enableGlobDot"\s*:\s*true'
  add: '".claude/hookgen" under ignorePaths'
- tool: REUSE
  file: REUSE.toml
  has: .
  add: 'an [[annotations]] table for path = ".claude/**"; the generated files are MIT'
- tool: The licence header check
  file: .licenserc.y*ml
  has: .
  add: '.claude/ under paths-ignore'
