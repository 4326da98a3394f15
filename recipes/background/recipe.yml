name: background
summary: Run slow checks in the background; wake Claude if one fails
default: false
order: 70
runs_project_code: true
needs: [changes, outcome]
requires: [_checks, _journal]
files:
  - __init__.py
  - stop.py
events:
  - {event: UserPromptSubmit, timeout: 10}
  - {event: Stop, timeout: 3600, alone: true, fields: {asyncRewake: true}}
answers:
  command: background_command
options:
  command:
    description: One slow command line, run after a change to any file but prose. It is the check named `slow`.
    x-project: true
    type: string
    default: ""
  checks:
    description: Further slow checks, by name, with the same settings as the gate's.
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
          default: 1800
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
  max_wakes:
    description: How often Claude may be woken before the user writes again.
    type: integer
    minimum: 0
    default: 2
  outside_sandbox:
    description: Start the checks even when Claude Code's sandbox is on. They then run outside it, with your full rights.
    x-personal: true
    type: boolean
    default: false
