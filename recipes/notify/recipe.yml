name: notify
summary: Tell me when Claude needs me, or has finished a long turn
default: true
order: 95
requires: [_journal]
similar:
  events: [Notification, Stop]
  text:
    - 'notify-send'
    - 'terminal-notifier'
    - 'display notification'
    - '\b(afplay|paplay|aplay|ntfy|BurntToast)\b'
    - 'hooks\.slack\.com'
    - 'api\.pushover\.net'
files:
  - __init__.py
  - delivery.py
  - display.py
  - webhook.py
events:
  - event: Notification
    matcher: permission_prompt|idle_prompt|elicitation_dialog|elicitation_url_dialog|agent_needs_input
    timeout: 10
  - {event: Stop, timeout: 10}
  - {event: Interrupt, timeout: 10}
  - {event: StopFailure, timeout: 10}
options:
  permission:
    description: Alert when Claude waits for a permission or an answer.
    type: boolean
    default: true
  idle:
    description: Alert when Claude has waited a minute for a prompt, unless `finished` just did.
    type: boolean
    default: true
  finished:
    description: Alert when a long turn ends, and no background work is pending.
    type: boolean
    default: true
  failed:
    description: Alert when an API error ends a turn.
    type: boolean
    default: true
  min_seconds:
    description: How long a turn must last to count as long.
    type: number
    minimum: 0
    default: 30
  terminal:
    description: The escape sequence to send, or false for none.
    type: [string, boolean]
    enum: [auto, osc9, osc99, osc777, bell, true, false]
    default: auto
  desktop:
    description: Show a desktop notification. `auto` does unless the terminal shows its own.
    type: [string, boolean]
    enum: [auto, true, false]
    default: auto
  sound:
    description: Play the system's sound, or the sound file at this path.
    type: [string, boolean]
    default: false
    x-personal: true
  command:
    description: A command of yours to run. It gets the alert as JSON on stdin, and in `HOOKGEN_TITLE` and `HOOKGEN_MESSAGE`.
    type: [string, array]
    items: {type: string}
    x-command: true
    x-personal: true
  webhook_url:
    description: Where to post alerts, or false. `HOOKGEN_WEBHOOK_URL` is used when it is unset.
    type: [string, boolean]
    x-personal: true
  webhook_token:
    description: A bearer token for the webhook, as ntfy takes. `HOOKGEN_WEBHOOK_TOKEN` is used when it is unset.
    type: string
    x-personal: true
  webhook_format:
    description: The shape of the post. `auto` goes by the host's name.
    type: string
    enum: [auto, ntfy, slack, discord, telegram, teams, json]
    default: auto
