"""The interface that recipes are written against. docs/writing-a-recipe.md describes it."""

from recipes._runtime.decision import Decision
from recipes._runtime.errors import BadInput
from recipes._runtime.event import Event, Json, Options
from recipes._runtime.facts import File

__all__ = ["BadInput", "Decision", "Event", "File", "Json", "Options"]
