"""Claude Code, whose wiring the other agents' is made from. `events.py` lists its events."""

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
    translated=lambda wiring: wiring,
    takes_mark=True,
)
LOCAL_FILE = ".claude/settings.local.json"
