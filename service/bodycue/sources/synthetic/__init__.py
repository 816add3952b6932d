"""A synthetic performer, animated by joint angles that we wrote, for demos and for tests that need no recordings."""

from bodycue.sources.synthetic.moves import MOVES
from bodycue.sources.synthetic.performer import perform
from bodycue.sources.synthetic.programme import PROGRAMME, show

__all__ = ["MOVES", "PROGRAMME", "perform", "show"]
