name: approve
summary: Answer the permission prompt for commands that you list
default: false
order: 85
requires: [guard, _shell]
files:
  - __init__.py
events:
  - {event: PermissionRequest, timeout: 10}
options:
  tools:
    description: Tools to approve, by their exact names, such as `ExitPlanMode`.
    type: array
    items: {type: string}
    default: []
  commands:
    description: Commands to approve, by their first words, such as `npm test`.
    type: array
    items: {type: string}
    default: []
  exact:
    description: Approve a command only with no arguments beyond those of its entry.
    type: boolean
    default: false
