"""The agents that hookgen can drive."""

from hookgen.live.claude import Claude
from hookgen.live.codex import Codex
from hookgen.live.copilot import Copilot
from hookgen.live.driver import Driver
from hookgen.live.gemini import Gemini

DRIVERS: tuple[type[Driver], ...] = (Claude, Codex, Gemini, Copilot)
TITLES = {driver.name: driver.title for driver in DRIVERS}
