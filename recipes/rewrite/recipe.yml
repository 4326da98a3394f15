name: rewrite
summary: Change Claude's commands by rules that you write
default: false
order: 20
# Each installation's guard has to see the rewritten command, not only the first one's.
every_copy: true
requires: [_shell]
files:
  - __init__.py
  - rules.py
events:
  - {event: PreToolUse, matcher: Bash|Monitor|PowerShell, timeout: 10}
  - {event: PreSkillShellCommand, timeout: 10}
options:
  rules:
    description: The changes to make, in order. Each rule sees what the one before it made.
    type: array
    default: []
    items:
      type: object
      required: [command]
      additionalProperties: false
      properties:
        command:
          description: A program and any subcommands, such as `git commit`.
          type: string
        add_args:
          description: Arguments to put right after those words, unless the command has them.
          type: array
          items: {type: string}
        replace:
          description: Words to put in place of those words, such as `pnpm` or `uv pip`.
          type: string
        unless:
          description: Leave the command alone if it has one of these arguments.
          type: array
          items: {type: string}
