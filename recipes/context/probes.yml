shows: Claude is told the last commits
passes:
  - {event: SessionStart, payload: {source: clear}, expect: &told {client: Start the probe}}
  # Nothing has changed since, so there is nothing to tell.
  - {event: UserPromptSubmit, payload: {prompt: Go on.}}
acts:
  - {event: UserPromptSubmit, payload: {prompt: Begin.}, expect: *told}
live:
  # The client lists commits too, but under another heading.
  - expect: {model: The project's current state}
