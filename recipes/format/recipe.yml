name: format
summary: Run the project's own formatter on what Claude changes
default: true
order: 30
requires: [_journal, _tools]
needs: [changes]
runs_project_code: true
similar:
  events: [PostToolUse, Stop]
  text:
    - 'prettier\b(?!.*--check)'
    - '\bblack\b(?!.*--check)'
    - '(ruff|biome|dotnet|mix|dart) format'
    - 'biome check.*--write'
    - '(gofmt|goimports|gofumpt|rustfmt|shfmt|oxfmt|clang-format|swiftformat|stylua|csharpier|php-cs-fixer)\b'
    - '(cargo|deno|dprint|terraform|go|make|just) fmt'
    - '(run|make|just|yarn|pnpm) format\b'
files:
  - __init__.py
  - pre_commit.py
  - scope.py
  - work.py
events:
  - {event: PostToolUse, matcher: Edit|Write|NotebookEdit, timeout: 60}
  - {event: Stop, timeout: 600}
options:
  exclude:
    description: Patterns of files that are never formatted.
    type: array
    items: {type: string}
    default: []
  formatters:
    description: >-
      Pattern to the command that rewrites such a file in place, instead of the detected formatter.
      `{file}` stands for the path of a copy.
    x-project: true
    type: object
    additionalProperties: {type: array, items: {type: string}, minItems: 1, x-command: true}
    default: {}
  defer:
    description: Patterns of files whose formatter waits for the end of the turn.
    type: array
    items: {type: string}
    default: []
  at_stop:
    description: At the end of a turn, also format the files that it changed through a shell.
    type: boolean
    default: true
  skip_unformatted:
    description: Leave alone a file that was not formatted before the edit.
    type: boolean
    default: true
  timeout:
    description: Seconds that a formatter may take. One that waits for Stop gets four times as long.
    type: number
    minimum: 0.1
    default: 15
