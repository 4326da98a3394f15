"""Claude Code, whose handlers the other agents' are made from. `events.py` lists its events."""

from hookgen import paths
from hookgen.agents.agent import Agent
from recipes._runtime.agents.claude import TITLE

AGENT = Agent(
    name="claude",
    title=TITLE,
    project_file=".claude/settings.json",
    user_file=lambda: paths.client_folder() / "settings.json",
    signs=(".claude", "CLAUDE.md"),
    root="${CLAUDE_PROJECT_DIR}",
    translated=lambda hooks: hooks,
    takes_mark=True,
)
