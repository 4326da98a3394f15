shows: the end of a long turn raises an alert
# The escape sequence goes only to the probe, which has no terminal.
options: {min_seconds: 0, terminal: osc9, desktop: false, webhook_url: false, idle: false}
passes:
  - {event: Notification, payload: {notification_type: idle_prompt, message: Claude is waiting}}
acts:
  - event: Notification
    payload: {notification_type: permission_prompt, message: Claude needs a yes}
    expect: {client: Claude needs a yes}
live:
  - expect: {client: Finished after}
