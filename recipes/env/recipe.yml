name: env
summary: Load the folder's environment (direnv, mise, venv)
default: false
order: 15
runs_project_code: true
files:
  - __init__.py
  - sources.py
events:
  - {event: SessionStart, matcher: startup|resume|clear|fork, timeout: 60}
  - {event: CwdChanged, timeout: 60}
  # With no matcher it hears of every file that the recipe asked the client to watch.
  - {event: FileChanged, timeout: 60}
options:
  direnv:
    description: Load an `.envrc` that the user has allowed.
    type: boolean
    default: true
  mise:
    description: Load a mise configuration that the user has trusted.
    type: boolean
    default: true
  venv:
    description: Activate the nearest virtual environment named `.venv`, `venv` or `env`.
    type: boolean
    default: true
  node_modules:
    description: Put `node_modules/.bin` on the PATH.
    type: boolean
    default: true
  timeout:
    description: Seconds to wait for direnv, and for mise, 25 at most.
    type: number
    minimum: 0.1
    default: 10
