"""The interface that recipes are written against. docs/writing-a-recipe.md describes it."""

from recipes._runtime.decision import Decision
from recipes._runtime.event import BadInput, Event, Options

__all__ = ["BadInput", "Decision", "Event", "Options"]
