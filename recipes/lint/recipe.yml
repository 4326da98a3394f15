name: lint
summary: Tell Claude what the project's fast linter finds in an edit
default: true
order: 35
requires: [_checks, _journal, _tools]
needs: [changes]
runs_project_code: true
similar:
  events: [PostToolUse]
  text:
    - '\b(eslint|oxlint|flake8|pylint|shellcheck|rubocop|golangci-lint)\b'
    - 'ruff check'
    - 'biome (lint|check)'
    - '(run|make|just|yarn|pnpm) lint\b'
files:
  - __init__.py
events:
  - {event: PostToolUse, matcher: Edit|Write|NotebookEdit, timeout: 60}
options:
  exclude:
    description: Patterns of files that are never linted.
    type: array
    items: {type: string}
    default: []
  slow:
    description: Linters that take a second or more, and may run all the same.
    type: array
    items: {type: string, enum: [eslint, rubocop]}
    default: []
  linters:
    description: >-
      Pattern to the command that lints such a file, instead of the detected linter. `{file}` stands
      for its path.
    x-project: true
    type: object
    additionalProperties: {type: array, items: {type: string}, minItems: 1, x-command: true}
    default: {}
  timeout:
    description: Seconds that a linter may take.
    type: number
    minimum: 0.1
    default: 10
