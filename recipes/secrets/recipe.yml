name: secrets
summary: Stop credentials in prompts and edits to tracked files
default: false
order: 10
every_copy: true
requires: [_credentials, _shell]
similar:
  events: [UserPromptSubmit, PreToolUse]
  text:
    - '\b(gitleaks|trufflehog|detect-secrets|ggshield)\b'
files:
  - __init__.py
  - shell.py
events:
  - {event: UserPromptSubmit, timeout: 10}
  - {event: PreToolUse, matcher: Bash|Monitor|PowerShell|Edit|Write|NotebookEdit, timeout: 10}
  - {event: PreSkillShellCommand, timeout: 10}
options:
  "off":
    description: Formats to let pass, by the id that a refusal names, such as `google-key`.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
  exclude:
    description: Files that may hold credentials, such as test fixtures.
    x-weakens: true
    type: array
    items: {type: string}
    default: []
  patterns:
    description: Formats of your own, as a name and a regular expression. `mask` and `audit` hide them too.
    x-protects: true
    type: object
    additionalProperties: {type: string}
    default: {}
