"""What a call would do, and the parts of a shell that work it out."""

from recipes.guard.effects.plan import Effect as Effect
from recipes.guard.effects.plan import Plan as Plan
from recipes.guard.effects.shell import Call as Call
