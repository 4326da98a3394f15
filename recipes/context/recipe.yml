name: context
summary: Tell Claude the branch, its ticket and the last commits
default: false
order: 45
files:
  - __init__.py
events:
  - {event: SessionStart, timeout: 30}
  - {event: UserPromptSubmit, timeout: 30}
options:
  commits:
    description: How many of the last commits to list.
    type: integer
    minimum: 0
    default: 5
  ticket:
    description: >-
      A regular expression that finds the ticket in a branch's name; its first group, if it has one.
      Without it, names such as `feature/SHOP-12-cart` and `fix/345-cart` are understood.
    type: string
  commands:
    description: Commands whose output Claude is told. They run together, in the project's top folder.
    x-project: true
    type: array
    default: []
    items:
      type: [string, object]
      required: [run]
      additionalProperties: false
      properties:
        run:
          description: A line for the shell.
          type: string
        title:
          description: What Claude is told that the output is.
          type: string
        timeout:
          description: Seconds to wait for it, 20 at most.
          type: number
          minimum: 0.1
          default: 5
        once:
          description: Run it when a conversation starts, and not again at each prompt.
          type: boolean
          default: false
  greet:
    description: Show the user the protections in force when Claude Code starts.
    type: boolean
    default: false
