name: mask
summary: Keep secrets out of what Claude reads, and out of commits
default: true
joins: guard
# After the recipes whose messages quote a tool's output, such as the gate.
order: 92
every_copy: true
requires: [_credentials, _paths, _shell]
files:
  - __init__.py
  - commits.py
  - masking.py
events:
  - {event: PreToolUse, timeout: 30}
  - {event: PreSkillShellCommand, timeout: 30}
  - {event: PostToolUse, timeout: 30}
  - {event: PostToolUseFailure, timeout: 30}
  - {event: Stop, timeout: 10}
options:
  show:
    description: Variables and credential formats to leave unmasked, by the name in their mask.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
  exclude:
    description: Files whose credentials Claude may read and commit, such as test keys.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
