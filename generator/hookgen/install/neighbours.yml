# Packagers and checkers that would pick up the generated folder, and honour neither the header of
# its Python files nor a configuration inside it. `file` shows the tool if it matches `has` and not
# `unless`. The advice is dropped once the file `where` (`file` if absent) mentions .claude.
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
- tool: A pre-commit hook
  file: .pre-commit-config.yaml
  has: 'id:\s*.?(pyupgrade|interrogate|pydocstyle|docformatter|add-trailing-comma|reorder-python-imports|autoflake|autopep8|insert-license|cspell)\b'
  add: 'exclude: ^\.claude/hookgen/'
- tool: cspell
  file: '*cspell*.json'
  has: '"enableGlobDot"\s*:\s*true'
  add: '".claude/hookgen" under ignorePaths'
- tool: REUSE
  file: REUSE.toml
  has: ''
  add: 'an [[annotations]] table for path = ".claude/**"; the generated files are MIT'
- tool: The licence header check
  file: .licenserc.y*ml
  has: ''
  add: '.claude/ under paths-ignore'
