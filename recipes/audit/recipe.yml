name: audit
summary: Keep a redacted trail of tool calls and settings changes
default: false
order: 90
requires: [_credentials, _shell]
files:
  - __init__.py
  - outline.py
events:
  - {event: ConfigChange, timeout: 10}
  - {event: InstructionsLoaded, timeout: 10}
  - {event: PostToolUse, timeout: 10}
  - {event: PostToolUseFailure, timeout: 10}
  - {event: SessionEnd, timeout: 5}
handlers:
  - &forward
    event: ConfigChange
    if: {audit_url: true}
    answers: {url: audit_url}
    handler:
      type: http
      timeout: 5
      headers: {Authorization: "Bearer $HOOKGEN_AUDIT_TOKEN"}
      allowedEnvVars: [HOOKGEN_AUDIT_TOKEN]
  - {<<: *forward, event: InstructionsLoaded}
  - {<<: *forward, event: PostToolUse}
  - {<<: *forward, event: PostToolUseFailure}
  - {<<: *forward, event: SessionEnd}
notes:
  - if: {audit_url: true}
    text: >-
      audit sends whole payloads to its address, unredacted, with commands and file contents.
      Set HOOKGEN_AUDIT_TOKEN before you start Claude Code.
options:
  keep_hooks_on:
    description: Refuse, for the running conversation, a settings change that switches hooks off.
    type: boolean
    default: true
  keep_values:
    description: Keep the values in commands and tool calls, less those that look like secrets.
    type: boolean
    default: false
    x-personal: true
  keep_days:
    description: How many days of the trail to keep, 366 at most.
    type: integer
    minimum: 1
    default: 30
  max_megabytes:
    description: The most that one day of a project's trail may take. Its oldest records go first.
    type: number
    minimum: 0.01
    default: 10
