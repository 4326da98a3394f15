name: gate
summary: Run the project's checks before Claude finishes
default: true
order: 60
runs_project_code: true
needs: [changes]
requires: [_checks, _credentials, _journal, _languages, _paths, _shell]
similar:
  events: [Stop]
  text:
    - '\b(pytest|mypy|pyright|tsc|eslint|vitest|jest|rspec|phpunit)\b'
    - 'ruff check'
    - 'cargo (check|clippy)'
    - '(npm|pnpm|yarn|bun|run|make|just|cargo|go|mix|dotnet) (test|check|lint|typecheck)\b'
files:
  - __init__.py
  - chosen.py
  - cli.py
  - commit.py
  - judge.py
  - own_runs.py
  - services.py
  - stop.py
  - weakened.py
events:
  - {event: Stop, timeout: 600, statusMessage: running the checks}
  - {event: SubagentStop, timeout: 600, statusMessage: running the checks, if: {gate_subagents: true}}
  - {event: PreToolUse, matcher: Bash|PowerShell, timeout: 600, statusMessage: running the checks if this commits, if: {gate_commit: true}}
  # A check that Claude runs itself need not run again.
  - {event: PostToolUse, matcher: Bash, timeout: 30}
  - {event: PostToolUseFailure, matcher: Bash, timeout: 30}
answers:
  checks: checks
  usual: gate_usual
presets:
  gate_usual: false
options:
  checks:
    description: The checks, by name. `init` fills in those that it detects.
    x-project: true
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        run:
          description: A command line for a POSIX shell, or a program and its arguments. `{files}` stands for Claude's changed files that match `paths`.
          type: [string, array]
          items: {type: string}
          minItems: 1
          x-command: true
        whole:
          description: The command for the whole project, where `run` has `{files}`. If absent, `run` with `.` for them.
          type: [string, array]
          items: {type: string}
          minItems: 1
          x-command: true
        fix:
          description: A command to run at a stop, before the check. It can have `{files}` too.
          type: [string, array]
          items: {type: string}
          minItems: 1
          x-command: true
        paths:
          description: Run it when one of these changed. Patterns from the project's top; all files but prose if absent.
          type: array
          items: {type: string}
        settings:
          description: Patterns for the files that configure it. A change to one checks the whole project.
          type: array
          items: {type: string}
        backs_up:
          description: The name of another check. This one runs only when that one is dormant, cannot run, or has only old failures.
          type: string
        must_pass:
          description: Send Claude back for failures that are older than its changes too.
          type: boolean
        prose:
          description: It reads prose, so a change to a document in its `paths` runs it too.
          type: boolean
        alone:
          description: Never run it beside another check. If absent, true for a build and for pre-commit.
          type: boolean
        report:
          description: A glob from `cwd` for the JUnit XML files that the command writes.
          type: string
        origin:
          description: Where it comes from, for `hookgen check --list`.
          type: string
        cwd:
          description: The folder to run it in, from the project's top.
          type: string
          default: .
        timeout:
          description: Seconds until it is ended.
          type: number
          minimum: 0.1
          default: 120
        cost:
          description: Lower runs first. Lint is 1, types 2 and tests 3; guessed from the name if absent.
          type: number
        env:
          description: Environment variables to set for it.
          type: object
          additionalProperties: {type: string}
        needs:
          description: It stays dormant, silently, until the project has all of these.
          type: object
          additionalProperties: false
          properties:
            files:
              description: Globs from `cwd`, of which one must match.
              type: array
              items: {type: string}
            contains:
              description: Files in `cwd`, each with a text. One of them must hold its text.
              type: object
              additionalProperties: {type: string}
            tool:
              description: A program that must be in the project or on PATH.
              type: string
            without:
              description: A program that must not be there.
              type: string
  usual:
    description: Also run each language's usual checks, where the project shows that it has them. `init` turns this off for one project.
    x-project: true
    type: boolean
    default: true
  "off":
    description: Names of checks not to run.
    type: array
    items: {type: string}
    default: []
  max_retries:
    description: How often one turn may be sent back.
    type: integer
    minimum: 0
    default: 3
  advisory:
    description: Tell the user what fails, and never send Claude back.
    type: boolean
    default: false
  before_commit:
    description: Names of the checks to run before Claude commits; all if empty. Needs the answer `gate_commit`.
    type: array
    items: {type: string}
    default: []
  report_protected:
    description: Tell the user when a secret or protected file changed during the turn.
    type: boolean
    default: true
  outside_sandbox:
    description: Start the checks even when Claude Code's sandbox is on. They then run outside it, with your full rights.
    x-personal: true
    type: boolean
    default: false
