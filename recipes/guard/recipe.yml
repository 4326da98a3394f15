name: guard
summary: Stop destructive commands and access to secrets
default: true
order: 40
every_copy: true
on_failure: ask
requires: [_credentials, _paths, _journal, _shell]
needs: [changes]
similar:
  events: [PreToolUse]
  text:
    - '\brm(\\+s.?| )+-\S{0,12}r'
    - '\breset\W+(s\W+)?--hard'
    - '\bpush\b.{0,20}--force'
    - 'safety-net'
    - '\bdcg\b'
files:
  - __init__.py
  - allow.py
  - cli.py
  - commands/__init__.py
  - commands/builtins.py
  - commands/databases.py
  - commands/files.py
  - commands/find.py
  - commands/git.py
  - commands/interpreters.py
  - commands/launchers.py
  - commands/phrases.py
  - commands/powershell.py
  - commands/processes.py
  - commands/programs.txt
  - commands/readers.py
  - commands/services.py
  - commands/snippets.py
  - commands/tools.py
  - commands/verbs.py
  - commands/web.py
  - effects/__init__.py
  - effects/outputs.py
  - effects/plan.py
  - effects/shell.py
  - effects/words.py
  - house/__init__.py
  - house/calls.py
  - house/changes.py
  - house/commands.py
  - house/faults.py
  - house/reads.py
  - judging.py
  - mcp.py
  - mentions.py
  - planning.py
  - policy/__init__.py
  - policy/files.py
  - policy/hooks.py
  - policy/losses.py
  - policy/places.py
  - policy/rules.py
  - policy/secrets.py
  - policy/stakes.py
  - replay.py
events:
  # Every tool: a house rule can name any, and applies with no change to the settings.
  - {event: PreToolUse, timeout: 30}
  - event: PreToolUse
    matcher: Bash
    fields: {onFailure: block}
    if: {guard_level: strict}
  # A skill's inline command fires no PreToolUse.
  - {event: PreSkillShellCommand, timeout: 30}
  - {event: UserPromptSubmit, timeout: 30}
  # The end of a call shows that the user said yes to it.
  - {event: PostToolUse, matcher: "Bash|PowerShell|Edit|Write|NotebookEdit|mcp__.*"}
  - {event: PostToolUseFailure, matcher: "Bash|PowerShell|Edit|Write|NotebookEdit|mcp__.*"}
  # The rest are for house rules.
  - {event: SessionStart, matcher: compact}
  - {event: Stop, timeout: 30}
answers:
  level: guard_level
  protect_existing: guard_protect
suggest:
  guard_protect:
    - migrations/
    - "**/db/migrate/"
    - "**/alembic/versions/"
    - "*.lock"
    - package-lock.json
    - pnpm-lock.yaml
    - go.sum
    - "*.prod.*"
    - "*.production.*"
    - prod.tfvars
    - production.tfvars
    - "**/config/**/production.*"
    - "**/config/prod.*"
    - "**/settings/production.py"
notes:
  - if: {guard_level: strict}
    text: >-
      At the strict level, Claude Code blocks commands and file tools whenever the guard cannot
      start. To repair that, run in a terminal: hookgen doctor --fix
options:
  level:
    description: How much the guard refuses and asks about.
    x-protects: true
    type: string
    enum: [relaxed, standard, strict]
    default: standard
  protect:
    description: Patterns of paths that Claude may not create, change or delete unasked.
    x-protects: true
    type: array
    items: {type: string}
    default: []
  protect_existing:
    description: Like protect, but Claude may add new files there. `init` fills it in.
    x-protects: true
    type: array
    items: {type: string}
    default: []
  except:
    description: Patterns of paths that are neither protected nor secret.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
  "off":
    description: Ids of the rules to switch off.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
  allow:
    description: Exceptions, each for one rule and one exact path, command or tool. `hookgen allow` adds them.
    x-weakens: true
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      required: [rule]
      properties:
        rule: {type: string}
        path: {type: string}
        command: {type: string}
        tool: {type: string}
  rules:
    description: House rules, each for a command, a tool, a new branch, or paths and their content.
    x-protects: true
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      properties:
        command: {description: "A program and its first words, such as git push.", type: string}
        paths: {description: Patterns of paths that may not change., type: array, items: {type: string}}
        matches: {description: A regular expression that the command or the new branch's name must hold., type: string}
        unless: {description: A regular expression that lets the command or the new branch's name pass., type: string}
        new_branch: {description: The rule is about the name of a new branch., type: boolean}
        reads: {description: Patterns of paths that may not be read., type: array, items: {type: string}}
        content: {description: A regular expression for the lines that a change adds., type: string}
        tool: {description: "A tool's name, with wildcards, such as mcp__github__merge_*.", type: string}
        branch: {description: The branch or pattern that the rule is limited to., type: string}
        decision: {description: The answer., type: string, enum: [deny, ask, warn], default: deny}
        reason: {description: What to do instead., type: string}
        id: {description: A name for the log and for `off`., type: string, default: team-rule}
        examples:
          description: Commands, paths or lines that `verify` and `doctor` try the rule on.
          type: object
          additionalProperties: false
          properties:
            stops: {type: array, items: {type: string}}
            passes: {type: array, items: {type: string}}
