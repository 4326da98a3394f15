name: _health
order: 0
every_copy: true
files:
  - __init__.py
  - manifests.py
events:
  - {event: SessionStart, matcher: startup|resume, timeout: 10}
